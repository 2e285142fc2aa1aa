//! `wadi test`.

use std::fs;

use crate::{Folder, job};

const SNAPSHOT: &str = "wadi-snapshots/jobs/a.nomad/default.snap";

fn writing(lines: &str) -> String {
    job("", &format!("<<EOT\n{lines}\nEOT")).replace("      template {", "env { TIER = \"test\" }\ntemplate {")
}

#[test]
fn a_changed_line_or_variable_fails_until_the_snapshot_is_updated() {
    let folder = Folder::with(&[("jobs/a.nomad", &writing("one\ntwo\nthree"))]);
    folder.run("test").exits(1).says(&format!("there is no {SNAPSHOT}")).says("wadi test --update");
    folder.run("test --update").exits(0).says("1 snapshot written");
    folder.write(SNAPSHOT, &format!("\u{feff}{}\r\n", folder.read(SNAPSHOT).replace('\n', "\r\n")));
    folder.run("test").exits(0).says("ok      jobs/a.nomad");

    folder.write("jobs/a.nomad", &writing("one\nthree").replace("\"test\"", "\"live\""));
    let ran = folder.run("test").exits(1).says("@@ file app/main/local/out.txt\n");
    ran.says("   | one\n-  | two\n   | three\n").says("-  | TIER=test\n+  | TIER=live");
    folder.run("test --update").exits(0);
    folder.run("test").exits(0);
}

#[test]
fn only_a_stale_snapshot_of_the_given_paths_is_removed() {
    let folder = Folder::with(&[("jobs/a.nomad", &writing("a")), ("b.tpl", "b"), ("c.tpl", "c")]);
    folder.run("test --update").exits(0);
    folder.write("wadi-snapshots/mine.snap", "not Wadi's");
    fs::remove_file(folder.path("jobs/a.nomad")).unwrap();
    folder.run("test b.tpl --update").exits(0);
    folder.run("test").exits(1).says("no input or data set has this snapshot");
    folder.write("c.tpl", "{{");
    folder.run("test --update").exits(1).says(&format!("removed {SNAPSHOT}")).says("`failed`, not `rendered`");
    assert!(!folder.path("wadi-snapshots/jobs").exists() && folder.path("wadi-snapshots/mine.snap").exists());
    assert!(folder.read("wadi-snapshots/c.tpl/default.snap").contains("| c"));
}

#[test]
fn each_data_set_has_its_own_snapshot_and_status() {
    let project = r#"
        stores = ["stores.json"]
        snapshots = "tests/snapshots"
        [[tests]]
        name = "live"
        paths = ["*.nomad"]
        [[tests]]
        name = "empty cluster"
        paths = ["a.nomad"]
        stores = []
        expect = "blocked"
    "#;
    let folder = Folder::with(&[("wadi.toml", project), ("a.nomad", &writing(r#"{{ key "name" }}"#))]);
    folder.run("test --update").exits(0).says("2 passed");
    assert!(folder.read("tests/snapshots/a.nomad/live.snap").contains("| Tim"));
    assert!(folder.read("tests/snapshots/a.nomad/empty cluster.snap").contains("waits for: kv.block(name)"));
    folder.run("test --assume-data").exits(1).says("a.nomad (empty cluster): its status is `rendered`, not `blocked`");
}

#[test]
fn a_diff_hides_a_secret_even_when_its_template_is_gone() {
    let lines = "{{ with nomadVar `nomad/jobs/example` }}list={{ .csv }};\nloud={{ .csv.Value | toUpper }}{{ end }}";
    let folder = Folder::with(&[("jobs/a.nomad", &writing(lines))]);
    folder.run("test --stores stores.json --update").exits(0).says("wadi import --mask").never_says("plum");
    folder.write("other.json", &folder.read("stores.json").replace("plum", "pear"));
    folder.run("test --stores other.json").exits(1).says("+  | list=⟦secret⟧;").never_says("pear");
    folder.write("jobs/a.nomad", &writing("none"));
    folder.run("test").exits(1).says("-  | loud=⟦secret⟧").never_says("plum").never_says("FIG");
    folder.run("test --show-secrets").exits(1).says("PLUM,FIG");
}
