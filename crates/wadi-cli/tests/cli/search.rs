//! A search finds every job, and says what it passes over.

use crate::{Folder, job};

const VOLUME: &str = "id = \"db\"\ntype = \"csi\"\nplugin_id = \"nfs\"\ncapability {\n  access_mode = \"a\"\n}\n";

fn with_image(image: &str) -> String {
    job("", "\"a\"").replace(r#"config { image = "app" }"#, &format!("config {{\nimage = \"{image}\"\n}}"))
}

fn with_count(count: &str) -> String {
    job("", "\"a\"").replace("    task ", &format!("count = {count}\n    task "))
}

#[test]
fn a_job_is_found_under_any_name_and_however_broken() {
    let good = job("# A comment.", "\"a\"");
    let folder = Folder::with(&[
        ("a.job", &good),
        ("plain", &good),
        ("c.nomad.tpl", &good.replace("destination", "destinaton")),
        ("bad.hcl", "job \"demo\"\n  group \"a\" {}\n}\n"),
        ("README.md", &format!("# Jobs\n```hcl\n{good}```\n")),
        ("notes.txt", "The job \"a\" is fine."),
    ]);
    let ran = folder.run("check --verbose").exits(1).says("ok      a.job").says("ok      plain");
    ran.says("FAILED  bad.hcl")
        .says("FAILED  c.nomad.tpl")
        .says("skipped README.md")
        .says("2 passed, 2 failed, 1 skipped");
}

#[test]
fn a_file_that_another_tool_expands_is_named_and_neither_passed_nor_mended() {
    for (name, text, tool) in [
        ("a.nomad.tpl", job("", "\"$${attr.cpu.arch} ${name}\""), "Terraform"),
        ("a.nomad.tftpl", job("", "\"a\""), "Terraform"),
        ("given.nomad", job("", "\"a\""), "Terraform"),
        ("a.nomad", with_count("${count_of_app}"), "Terraform"),
        ("a.hcl", with_image("app:${release}"), "envsubst"),
        ("a.nomad", with_count("[[ .app.count ]]"), "Levant"),
        ("a.nomad", with_image("app:[[ env `TAG` ]]"), "Levant"),
        ("a.nomad.j2", job("", "\"a\""), "Jinja"),
        ("a.nomad", with_count("{{ count | default(1) }}"), "Jinja"),
        ("a.nomad", job("{% set a = 1 %}", "\"a\""), "Jinja"),
    ] {
        let terraform = r#"locals { spec = templatefile("${path.module}/given.nomad", {}) }"#;
        let folder = Folder::with(&[(name, &text), ("good.tpl", "a"), ("main.tf", terraform)]);
        let ran = folder.run("check --unsafe-fixes").exits(0).says("1 passed, 0 failed, 1 skipped");
        ran.says(&format!("skipped {name}: ")).says(tool);
        folder.run(&format!("check {name} --unsafe-fixes")).exits(1).says("[unexpanded-file]").says(tool);
        assert_eq!(folder.read(name), text);
    }
}

#[test]
fn a_job_that_only_resembles_such_a_file_is_checked() {
    let script = "<<EOT\nif [[ -f a ]] && [[ ./a -nt b ]]; then echo ${name}; fi\n[[inputs.cpu]]\n{% raw %%}\nEOT";
    let brackets = "\"[[ env `A` ]]\"\nleft_delimiter = \"[[\"\nright_delimiter = \"]]\"";
    for text in [
        job("", script),
        job("", brackets),
        job("locals { a = [[\"b\"]] }", "\"a\""),
        job("", "{{ key \"a\" }}"),
        with_count("${var.count}"),
        with_image("app:{{ key `tag` }}"),
        with_image("app:${NOMAD_META_tag}-${attr.cpu.arch}"),
        format!("variable \"tag\" {{ default = 1 }}\n{}", with_image("app:${tag}")),
    ] {
        let json = Folder::with(&[("a.nomad", &text)]).run("check --json").json();
        assert_eq!(json["results"][0]["path"], "a.nomad", "{text}");
    }
}

#[test]
fn another_kind_of_file_is_named_as_what_it_is() {
    for (text, what) in [
        (VOLUME, "a volume specification"),
        ("namespace \"default\" {\n  policy = \"read\"\n}\n", "a Nomad ACL policy"),
        ("path \"secret/*\" {\n  capabilities = [\"read\"]\n}\n", "a Vault policy"),
        ("data_dir = \"/opt\"\nclient {\n}\n", "an agent's configuration"),
        ("tags = {\n  a = 1\n}\n", "a file of variables"),
        ("\n", "empty"),
    ] {
        let folder = Folder::with(&[("a.hcl", text), ("good.tpl", "a")]);
        folder.run("check").exits(0).says("1 skipped").never_says(what);
        folder.run("check --verbose").says(what);
        for command in ["check", "render"] {
            assert_eq!(folder.run(&format!("{command} a.hcl")).exits(1).says(what).err.matches("error[").count(), 1);
        }
    }
}

#[test]
fn an_empty_file_is_not_ok() {
    let folder = Folder::with(&[("a.nomad", ""), ("b.tpl", "\u{feff}\r\n")]);
    folder.run("check").exits(1).says("[empty-file]").says("0 passed, 1 failed, 1 skipped");
    folder.run("check b.tpl").exits(1).says("[empty-file]");
}

#[test]
fn the_template_of_a_skipped_job_is_skipped_with_it() {
    let jobspec = job("", r#"file("a.tpl")"#);
    let files = [("wadi.toml", "exclude = \"a.nomad\""), ("a.nomad", &jobspec), ("a.tpl", "{{"), ("good.tpl", "a")];
    Folder::with(&files).run("check -v").exits(0).says("skipped a.tpl: it belongs to a job").says("2 skipped");
}
