use crate::{Folder, SPLIT, STORES, job};

const VARIABLES: &str = "variable \"a\" { type = string }\nvariable \"b\" { type = string }";

#[test]
fn a_job_takes_variables_in_either_spelling() {
    let jobspec = job(VARIABLES, r#""${var.a} ${var.b} {{ key \"name\" }}""#);
    let folder = Folder::with(&[("app.nomad.hcl", &jobspec), ("vars/b.hcl", "b = \"2\"\n")]);
    for options in ["--var a=1 --var-file vars/b.hcl", "-var=a=1 -var-file=vars/b.hcl"] {
        let ran = folder.run(&format!("render {options} app.nomad.hcl --stores stores.json")).exits(0);
        assert_eq!(ran.out, "==> app/main/local/out.txt <==\n1 2 Tim\n\n");
    }
    folder.run("render app.nomad.hcl -var a=1 -var b=3 --stores stores.json --out out").exits(0);
    assert_eq!(folder.read("out/app/main/local/out.txt"), "1 3 Tim");
}

#[test]
fn a_job_brings_the_files_that_it_names_and_no_others() {
    let data = r#"join(" ", [file("./one.tpl"), file("../shared/two.tpl"), file("conf/${var.a}.tpl"), file("four")])"#;
    let folder = Folder::with(&[
        ("jobs/app.nomad", &job(VARIABLES, data)),
        ("jobs/one.tpl", "1"),
        ("shared/two.tpl", "2"),
        ("jobs/conf/three.tpl", "3"),
        ("four", "4"),
        ("jobs/private.key", "plum"),
    ]);
    let link = folder.run("link jobs/app.nomad -var a=three -var b=").exits(0).says("jobs/one.tpl").out;
    assert!(folder.pipe(&link, "render -").exits(0).out.contains("\n1 2 3 4\n"));
    assert!(!folder.pipe(&link, "link -").exits(0).out.contains("plum"));
}

#[test]
fn a_template_of_a_job_is_checked_once_and_fixed_in_its_own_file() {
    let folder = Folder::with(&[("jobs/app.nomad.hcl", &job("", r#"file("a.tpl")"#)), ("jobs/a.tpl", SPLIT)]);
    folder.run("check jobs --stores stores.json").exits(1).says("--> jobs/a.tpl:1:44").says("0 passed, 1 failed");
    folder.run("check jobs --stores stores.json --fix").exits(0);
    assert_eq!(folder.read("jobs/a.tpl"), SPLIT.replace(".csv", ".csv.Value"));
}

#[test]
fn a_computed_path_is_found_among_the_quoted_texts() {
    let locals = r#"locals {
  path  = "a.tpl"
  other = ".env"
}"#;
    let data = r#"join(" ", concat([file(local.path)], [for name in fileset("conf", "*.tpl") : name]))"#;
    let files = [
        ("app.nomad", &*job(locals, data)),
        ("a.tpl", "1"),
        ("conf/b.tpl", ""),
        ("conf/c.key", "plum"),
        (".env", "plum"),
    ];
    let folder = Folder::with(&files);
    assert!(folder.run("render app.nomad").exits(0).out.contains("\n1 b.tpl\n"));
    assert!(!folder.pipe(&folder.run("link app.nomad").out, "link -").exits(0).out.contains("plum"));
}

#[test]
fn each_job_of_a_folder_is_checked_with_the_file_that_its_pattern_comes_to() {
    let jobspec = |name| job(&format!("variable \"n\" {{ default = \"{name}\" }}"), r#"file("${var.n}.tpl")"#);
    let folder = Folder::with(&[
        ("a.nomad", &jobspec("good")),
        ("b.nomad", &jobspec("bad")),
        ("c.nomad", &jobspec("absent")),
        ("good.tpl", r#"{{ key "name" }}"#),
        ("bad.tpl", SPLIT),
        ("unread.tpl", "{{"),
    ]);
    // Standard input can be read only once.
    let ran = folder.pipe(STORES, "check . --stores -").exits(1);
    ran.says("ok      a.nomad").says("--> bad.tpl:1:44").says("no file `absent.tpl`").says("1 passed, 2 failed");
}

#[test]
fn a_job_that_can_do_without_a_file_still_gets_it() {
    let data = r#"try(file("${var.a}.tpl"), "fine")"#;
    let folder = Folder::with(&[("a.nomad", &job(VARIABLES, data)), ("bad.tpl", SPLIT)]);
    folder.run("check a.nomad -var a=bad -var b= --stores stores.json").exits(1).says("--> bad.tpl:1:44");
}

#[cfg(unix)]
#[test]
fn a_huge_file_or_a_dangling_link_matters_only_if_it_is_read() {
    let folder = pack("\"a\"");
    std::fs::write(folder.path("web.nomad"), job(VARIABLES, r#"file("web/${var.a}")"#)).unwrap();
    std::fs::write(folder.path("web/notes"), "text").unwrap();
    std::fs::File::create(folder.path("web/picture.png")).unwrap().set_len(17 << 20).unwrap();
    std::os::unix::fs::symlink("nowhere", folder.path("web/dangling")).unwrap();
    let options = "--var b=2 --var csv=3";
    folder.run(&format!("check web --var a=notes {options}")).exits(0);
    folder.run("check web.nomad --var a=notes --var b=2").exits(0);
    folder.run("render web.nomad --var a=notes --var b=2").exits(0);
    folder.run("check web.nomad --var a=picture.png --var b=2").exits(1).says("larger than the limit of 16 MiB");
    std::os::unix::fs::symlink("nowhere", folder.path("web/templates/b.tpl")).unwrap();
    folder.run(&format!("check web --var a=notes {options}")).exits(2).says("cannot read web/templates/b.tpl");
}

#[test]
fn a_file_that_nomad_would_not_find_from_here_draws_a_warning() {
    let [beside, from_here] = ["a.tpl", "jobs/a.tpl"].map(|path| job("", &format!(r#"file("{path}")"#)));
    let files = [("jobs/beside.nomad", &*beside), ("jobs/here.nomad", &from_here), ("jobs/a.tpl", "a")];
    let folder = Folder::with(&files);
    folder.run("render jobs/beside.nomad").exits(0).says("[file-beside-jobspec]").says("jobs/beside.nomad:9:29");
    folder.run("check jobs/beside.nomad --deny-warnings").exits(1);
    folder.run("check jobs/here.nomad --deny-warnings").exits(0);
    Folder::with(&[("a.nomad", &beside), ("a.tpl", "a")]).run("check . --deny-warnings").exits(0);
}

fn pack(data: &str) -> Folder {
    Folder::with(&[
        ("web/metadata.hcl", "app { url = \"\" }\npack {\n  name = \"web\"\n  version = \"1.0.0\"\n}\n"),
        ("web/variables.hcl", &format!("{VARIABLES}\nvariable \"csv\" {{ type = string }}\n")),
        ("web/templates/web.nomad.tpl", &job("", data)),
        ("b.hcl", "b = \"2\"\n"),
    ])
}

#[test]
fn a_pack_renders_its_jobspec_and_the_files_of_its_tasks() {
    let folder = pack(r#""[[ var "a" . ]] [[ var "b" . ]] [[ var "csv" . ]]""#);
    std::fs::write(folder.path("web/logo.png"), b"\xff").unwrap();
    let options = "--stores stores.json --var a=1 -f b.hcl --var-source nomad:///nomad/jobs/example";
    folder.run(&format!("render web {options} --out out")).exits(0);
    assert!(folder.read("out/web/web.nomad").contains(r#""1 2 plum,fig""#));
    assert_eq!(folder.read("out/web/web.nomad.tasks/app/main/local/out.txt"), "1 2 plum,fig");
}

#[test]
fn a_pack_renders_but_fails_its_check_when_its_job_fails() {
    let folder = pack(&format!("<<EOT\n{SPLIT}\nEOT"));
    let options = "--stores stores.json --var a=1 --var b=2 --var csv=3";
    folder.run(&format!("render web {options}")).exits(0);
    folder.run(&format!("check . {options}")).exits(1).says("--> web/templates/web.nomad.tpl:10:44");
}

#[test]
fn a_pack_takes_the_options_of_nomad_pack() {
    let folder = pack(r#""[[ var "a" . ]] [[ var "b" . ]] [[ var "csv" . | printf "%v" ]]""#);
    std::fs::write(folder.path("a.hcl"), "a = \"1\"\nb = \"0\"\n").unwrap();
    let render =
        |options: &str| folder.run(&format!("render web --stores stores.json -f a.hcl,b.hcl --no-format {options}"));
    assert!(render("--var-source consul:///none,nomad:///nomad/jobs/example").exits(0).out.contains("1 2 plum,fig"));
    render("").exits(1).says("missing required variable");
    render("--env NOMAD_PACK_ALLOW_UNSET_VARS=yes").exits(1);
    for allowed in ["--allow-unset-vars", "--env NOMAD_PACK_ALLOW_UNSET_VARS=true"] {
        assert!(render(allowed).exits(0).out.contains("1 2 <nil>"));
    }
    render("--allow-unset-vars --ignore-missing-vars --var other=1").exits(1).says("no variable named");
}
