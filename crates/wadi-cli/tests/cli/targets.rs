//! `--target`, the project file's `target`, and `--upgrade-to`.

use super::{Folder, job};

const UUID: &str = "{{ sprig_uuidv4 | len }}";

#[test]
fn the_option_goes_before_the_project_file_and_the_verdict_names_the_target() {
    let folder = Folder::with(&[("id.tpl", UUID)]);
    folder.run("check id.tpl").exits(1).says("was removed in Nomad 1.10.2").says("checked as Nomad 1.11");
    folder.write("wadi.toml", "target = \"nomad-1.9\"\n");
    folder.run("check id.tpl").exits(0).says("checked as Nomad 1.9");
    assert_eq!(folder.run("check id.tpl --json").json()["results"][0]["target"], "nomad-1.9");
    folder.run("check id.tpl --target nomad-2.0").exits(1).says("checked as Nomad 2.0 (read from its source)");
    folder.run("render id.tpl --target vault-agent").exits(1).says("Vault Agent, which would retry for ever");
}

#[test]
fn an_unknown_target_is_refused_with_the_list() {
    let folder = Folder::with(&[("id.tpl", UUID)]);
    folder.run("check --target nomad-1.6").exits(2).says("nomad-1.7, nomad-1.8");
    folder.write("wadi.toml", "\ntarget = \"1.9\"\n");
    folder.run("check id.tpl").exits(2).says("wadi.toml:2: expected one of the targets nomad-1.7");
}

#[test]
fn an_upgrade_lists_only_what_changes_and_says_why() {
    let folder = Folder::with(&[
        ("id.nomad", &job("", &format!("\"{UUID}\""))),
        ("plain.nomad", &job("", "\"a\"")),
        ("name.tpl", r#"{{ sprig_camelcase "A_BC" }}"#),
        ("waits.tpl", r#"{{ key "none" }}"#),
    ]);
    folder
        .run("check --target nomad-1.8 --upgrade-to nomad-2.0")
        .exits(1)
        .says("CHANGES id.nomad: rendered, and would be failed\n  On Nomad 2.0: `sprig_uuidv4` was removed in Nomad 1.10.2.")
        .says("CHANGES name.tpl: other bytes in out\n  Since Nomad 1.9.5, `sprig_camelcase`")
        .says("2 would change on Nomad 2.0 (read from its source), 1 would not\n  1 input renders on neither")
        .never_says("plain.nomad");
    let json = folder.run("check --target nomad-1.9 --upgrade-to nomad-1.10 --json").exits(1).json();
    assert_eq!((&json["results"][0]["path"], &json["unchanged"]), (&"id.nomad".into(), &2.into()));
    folder.run("check plain.nomad --upgrade-to nomad-2.0").exits(0);
    folder.run("check plain.nomad --upgrade-to vault-agent").exits(2).says("runs no jobs");
}

#[test]
fn an_upgrade_shows_no_secret() {
    let reads = r#"{{ with nomadVar "nomad/jobs/example" }}{{ range 1 }}{{ end }}{{ key .csv.Value }}{{ end }}"#;
    let ran = Folder::with(&[("a.tpl", reads)])
        .run("check a.tpl --stores stores.json --target nomad-1.8 --upgrade-to nomad-1.9");
    ran.exits(1).says("Consul has no key").never_says("plum");
}
