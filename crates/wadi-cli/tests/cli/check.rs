use crate::{Folder, SPLIT, job, scenario};

#[test]
fn a_folder_is_searched_and_every_input_reported() {
    let folder = Folder::with(&[
        ("t/good.tpl", "a"),
        ("t/bad.ctmpl", SPLIT),
        ("t/s.json", &scenario("a")),
        ("t/.git/x.tpl", "{{"),
    ]);
    let ran = folder.run("check . --stores stores.json").exits(1);
    ran.says("FAILED  t/bad.ctmpl").says("ok      t/good.tpl").says("ok      t/s.json").says("2 passed, 1 failed");
    folder.run("check t/good.tpl absent.tpl").exits(2).says("1 passed, 1 failed");
    Folder::with(&[]).run("check .").exits(2).says("holds no template");
}

#[test]
fn json_names_the_files_on_disk() {
    let json =
        Folder::with(&[("t/a.tpl", SPLIT)]).run("check t/a.tpl absent.tpl --stores stores.json --json").exits(2).json();
    let (checked, unread) = (&json["results"][0], &json["results"][1]);
    assert_eq!((&json["passed"], &checked["status"]), (&false.into(), &"failed".into()));
    assert_eq!(checked["diagnostics"][0]["file"], "t/a.tpl");
    assert_eq!(checked["diagnostics"][0]["fixes"][0]["edits"][0]["file"], "t/a.tpl");
    assert!(unread["error"].as_str().unwrap().starts_with("cannot read absent.tpl"));
}

#[test]
fn an_annotation_is_one_line_whatever_the_text() {
    let folder = Folder::with(&[("a,b.tpl", "\n{{ sprig_fail \"100%\\n::stop-commands::x\" }}")]);
    let out = folder.run("check a,b.tpl --format github").exits(1).out;
    assert!(out.starts_with("::error file=a%2Cb.tpl,line=2,col=") && out.contains("100%25%0A::stop"), "{out}");
    assert_eq!(out.lines().count(), 1);
}

#[test]
fn warnings_fail_only_when_denied() {
    let folder = Folder::with(&[("s.json", &scenario("a").replace("\"stores\"", "\"store\""))]);
    folder.run("check s.json").exits(0).says("warning[");
    folder.run("check s.json --deny-warnings").exits(1);
}

#[test]
fn fix_mends_every_place_and_keeps_the_rest() {
    let twice = format!("{SPLIT}\r\n{SPLIT}");
    let folder = Folder::with(&[("a.tpl", &twice), ("s.json", &scenario(SPLIT))]);
    folder.run("check a.tpl s.json --stores stores.json --env ONLY=here --fix").exits(0).says("fixed   a.tpl");
    assert_eq!(folder.read("a.tpl"), twice.replace(".csv", ".csv.Value"));
    assert!(folder.read("s.json").contains(".csv.Value") && !folder.read("s.json").contains("ONLY"));
}

#[test]
fn fix_makes_up_no_data_and_needs_a_file() {
    let blocked = scenario(r#"{{ key "something/else" }}"#);
    let folder = Folder::with(&[("s.json", &blocked)]);
    folder.run("check s.json --fix").exits(1);
    assert_eq!(folder.read("s.json"), blocked);
    folder.pipe(&scenario(SPLIT), "check - --fix").exits(2).says("no file to write");
}

#[test]
fn a_fix_that_guesses_waits_for_its_own_flag() {
    let unjoined = r#"{{ split "," "a,b" }}"#;
    let unset = job("variable \"a\" { type = string }", "var.a");
    let folder = Folder::with(&[("a.tpl", unjoined), ("b.nomad", &unset)]);
    folder.run("check --fix").exits(1).says("which --unsafe-fixes applies").never_says("fixed ");
    assert_eq!((folder.read("a.tpl"), folder.read("b.nomad")), (unjoined.into(), unset));
    folder.run("check a.tpl --unsafe-fixes").exits(0).says("fixed   a.tpl");
    assert!(folder.read("a.tpl").contains("join"));
}

#[test]
fn the_short_format_has_one_line_for_each_problem_and_json_the_ends() {
    let folder = Folder::with(&[("t/a.tpl", SPLIT), ("s.json", &scenario(SPLIT))]);
    let out = folder.run("check t/a.tpl s.json absent.tpl --stores stores.json --format short").exits(2).out;
    let lines: Vec<_> = out.lines().collect();
    assert!(lines[0].starts_with("t/a.tpl:1:44: error[nomad-var-item-not-string]: "), "{out}");
    assert!(lines[1].starts_with("s.json:1:1: error[") && lines[1].ends_with("(at main.tpl:1:44)"), "{out}");
    assert!(lines[2].starts_with("absent.tpl:1:1: error[unusable-input]: cannot read") && lines.len() == 3, "{out}");
    let found = &folder.run("check s.json --json").json()["results"][0]["diagnostics"][0];
    assert_eq!((&found["end_line"], &found["end_column"], &found["safe_fixes"][0]), (&1.into(), &48.into(), &0.into()));
}

#[test]
fn standard_input_stands_in_for_a_file() {
    let folder = Folder::with(&[("jobs/app.nomad", "on disk"), ("jobs/a.tpl", SPLIT)]);
    let unsaved = job("", r#"file("a.tpl")"#);
    let check =
        |more| folder.pipe(&unsaved, &format!("check --stores stores.json --stdin-filename jobs/app.nomad {more}"));
    check("-").exits(1).says("--> jobs/a.tpl:1:44").says("FAILED  jobs/app.nomad");
    folder
        .pipe(SPLIT, "check --stores stores.json --stdin-filename jobs/a.tpl - --fix")
        .exits(2)
        .says("no file to write");
    assert_eq!((folder.read("jobs/app.nomad"), folder.read("jobs/a.tpl")), ("on disk".into(), SPLIT.into()));
}

#[test]
fn a_problem_that_groups_share_is_printed_once_under_the_file_s_own_name() {
    let groups = job("", r#""{{ nope }}""#).replace(
        r#"group "app" {"#,
        "dynamic \"group\" {\nfor_each = [\"a\", \"b\", \"c\"]\nlabels = [group.value]\ncontent {",
    );
    let folder = Folder::with(&[("three.nomad", &format!("{groups}}}\n")), ("open.nomad", "job \"a\" {\n")]);
    let ran = folder.run("check three.nomad").exits(1).says("in groups `a`, `b`, `c`");
    assert_eq!(ran.err.matches("error[").count(), 1);
    for command in ["check", "check --format github", "check --json", "render"] {
        folder.run(&format!("{command} open.nomad")).exits(1).never_says("job.nomad.hcl");
    }
}

#[test]
fn actions_that_never_ran_are_counted() {
    let folder = Folder::with(&[("a.tpl", "{{ range service `db` }}{{ .Address }}:{{ .Port }}{{ end }}")]);
    folder.run("check --verbose").exits(0).says("never ran: a.tpl:1:25").says("actions never ran");
    folder.run("check --assume-data").exits(0).never_says("never ran");
}

#[test]
fn a_hint_that_many_inputs_draw_is_shown_a_few_times() {
    let folder = Folder::with(&[]);
    (0..5).for_each(|number| folder.write(&format!("{number}.tpl"), "{{ range service `db` }}{{ end }}"));
    let ran = folder.run("check").exits(0).says("2 more of the hint `empty-list`");
    assert_eq!(ran.err.matches("hint[empty-list]").count(), 3);
    assert_eq!(folder.run("check --verbose").err.matches("hint[empty-list]").count(), 5);
    assert_eq!(folder.run("check --format short").out.lines().count(), 5);
}
