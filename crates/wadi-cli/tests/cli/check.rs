use crate::{Folder, SPLIT, scenario};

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
