//! `wadi.toml`, and where a variable's value comes from.

use crate::{Folder, job};

const LIST: &str = r#"{{ split "," "a,b" }}"#;

#[test]
fn after_init_a_bare_check_passes() {
    let folder = Folder::with(&[
        ("jobs/a.nomad", &job("variable \"tag\" {}", r#"file("a.tpl")"#)),
        ("jobs/a.tpl", r#"{{ key "name" }} {{ key "absent" }}"#),
    ]);
    folder.run("init").exits(0).says("wrote wadi.toml").says("found 1 job");
    folder.run("check --deny-warnings").exits(0).says("1 passed, 0 failed").never_says("hint");
    assert!(folder.start(&[], "jobs", "", "render a.nomad").exits(0).out.contains("Tim"));
    folder.run("check --no-assume-data").exits(1);
    folder.run("check --no-project").exits(1);
    folder.write("wadi.toml", "# mine");
    folder.run("init").exits(2).says("exists already");
    assert_eq!(folder.read("wadi.toml"), "# mine");
}

#[test]
fn every_line_that_init_comments_out_is_valid() {
    let is_setting = |line: &&str| line.starts_with('[') || line.contains(" = ") && !line.contains('`');
    let lines = include_str!("../../src/wadi.example.toml").lines().map(|line| line.trim_start_matches("# "));
    let text = lines.filter(is_setting).collect::<Vec<_>>().join("\r\n");
    let files = [("wadi.toml", &*format!("\u{feff}{text}")), ("a.tpl", "a"), ("config/app.conf.tpl", "b")];
    Folder::with(&files).run("check a.tpl").exits(0);
}

#[test]
fn sections_apply_by_glob_and_options_override_them() {
    let project = r#"
        exclude = ["old", "*.draft.nomad"]
        env.TIER = "test"
        clock = 2030-01-02T03:04:05Z
        placement.node_meta = { rack = "r1", zone = "z1" }
        vars = { count = 2, names = ["${a}"] }

        [[jobs]]
        paths = ["live/**"]
        stores = ["stores.json"]
        placement.node_meta.rack = "r2"
    "#;
    let variables = "variable \"count\" { type = number }\nvariable \"names\" { type = list(string) }";
    let template = "${var.count} ${var.names[0]} {{ env `TIER` }} {{ env `meta.rack` }} {{ env `meta.zone` }} \
                    {{ keyOrDefault `name` `nobody` }} {{ timestamp `2006` }}";
    let jobspec = job(variables, &format!("\"{template}\""));
    let mut files = vec![("wadi.toml", project), ("old/a.nomad", "{"), ("live/b.draft.nomad", "{")];
    let plain = job("", "\"a\"");
    files.extend([("a.nomad", &*jobspec), ("live/deep/a.nomad", &jobspec), ("plain.nomad", &plain)]);
    let folder = Folder::with(&files);
    let rendered =
        |arguments: &str| folder.run(&format!("render {arguments}")).exits(0).out.lines().nth(1).unwrap().to_owned();
    assert_eq!(rendered("a.nomad"), "2 ${a} test r1 z1 nobody 2030");
    assert_eq!(rendered("live/deep/a.nomad --var count=3 --env TIER=own"), "3 ${a} own r2 z1 Tim 2030");
    folder
        .run("check -v")
        .exits(0)
        .says("3 passed, 0 failed, 2 skipped")
        .says("skipped old: the project file excludes");
    folder.run("check old").exits(1);
}

#[test]
fn a_variable_takes_the_strongest_value() {
    let names = ["a", "b", "c", "d", "e", "f"];
    let variables = names.map(|name| format!("variable \"{name}\" {{ default = \"default\" }}\n")).concat();
    let setting = |from: usize, value: &str| {
        names[from..].iter().map(|name| format!("{name} = \"{value}\"\n")).collect::<String>()
    };
    let folder = Folder::with(&[
        ("a.nomad", &job(&variables, &format!("\"{}\"", names.map(|name| format!("${{var.{name}}}")).join(" ")))),
        ("wadi.toml", &format!("var_files = [\"project.hcl\"]\n[vars]\n{}", setting(3, "project"))),
        ("project.hcl", &setting(2, "project-file")),
        ("own.hcl", &setting(4, "own-file")),
    ]);
    let keys = ["b", "c", "d", "e", "f", "undeclared"].map(|name| format!("NOMAD_VAR_{name}"));
    let env: Vec<_> = keys.iter().map(|key| (key.as_str(), "env")).collect();
    let out = folder.start(&env, "", "", "render a.nomad -var-file own.hcl -var f=own").exits(0).out;
    assert!(out.contains("default env project-file project own-file own\n"), "{out}");
}

#[test]
fn an_allowed_code_is_not_reported_and_an_idle_setting_is() {
    let project = "deny_warnings = true\nvars.tga = 1\n[[jobs]]\npaths = [\"a.tpl\", \"gone\"]\n\
                   allow = [\"list-printed\", \"unknown-function\"]\n[[tests]]\nname = \"a\"\npaths = \"b.tpl\"\nvars.later = 1";
    let folder = Folder::with(&[("wadi.toml", project), ("a.tpl", LIST), ("b.tpl", LIST)]);
    folder.run("check a.tpl").exits(0).never_says("list-printed").never_says("hint");
    let ran = folder.run("check").exits(1).says("1 failed only for warnings").never_says("`list-printed` is allowed");
    let ran = ran.says("wadi.toml:2:1: hint[unused-setting]: no job or pack declares the variable `tga`");
    ran.says("no input matches `gone`").says("`unknown-function` is allowed, but").never_says("later");
    folder.write("a.tpl", "{{ nope }}");
    folder.run("check a.tpl").exits(1).says("error[unknown-function]");
}

#[test]
fn a_mistake_in_the_project_file_is_named_once_with_its_line() {
    for (text, cause) in [
        ("\nstroes = []", "wadi.toml:2: unknown key `stroes`; did you mean `stores`?"),
        ("assume-data = true", "did you mean `assume_data`?"),
        ("[placement]\nnode_mta = {}", "wadi.toml:2: unknown key `node_mta`; did you mean `node_meta`?"),
        ("[[jobs]]\npaths = \"a\"\nexclude = []", "wadi.toml:3: unknown key `exclude`; it belongs at the top"),
        ("[[jobs]]\nacl = true", "expected `paths`"),
        ("[[tests]]\nname = \"../a\"\npaths = []", "wadi.toml:2: expected a name of letters"),
        ("[[tests]]\nname = \"a\"\npaths = []\nexpect = \"ok\"", "wadi.toml:4: expected \"rendered\""),
        ("acl = \"yes\"", "wadi.toml:1: in `acl`"),
        ("assume_data = \"yes\"", "wadi.toml:1: in `assume_data`"),
        ("mode = \"job\"", "unknown key `mode`"),
        ("stores = [1]", "expected text"),
        ("exclude = [\"a/***\"]", "`a/***`"),
        ("\n\nstores = [", "wadi.toml:3: "),
    ] {
        let ran =
            Folder::with(&[("wadi.toml", text), ("a.tpl", "a"), ("b.tpl", "b")]).run("check").exits(2).says(cause);
        assert_eq!(ran.err.matches("wadi.toml").count(), 1);
    }
}
