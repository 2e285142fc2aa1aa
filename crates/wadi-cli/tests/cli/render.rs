use crate::{Folder, SPLIT, scenario};

#[test]
fn a_template_s_output_goes_out_as_it_is() {
    let folder = Folder::with(&[("a.tpl", "\u{feff}[[ key \"name\" ]] [[ env \"A\" ]]\r\n")]);
    let ran =
        folder.run("render a.tpl --stores stores.json --env A=1=2 --left-delimiter [[ --right-delimiter ]]").exits(0);
    assert_eq!(ran.out, "\u{feff}Tim 1=2\r\n");
}

#[test]
fn a_scenario_on_standard_input_gives_a_report() {
    let folder = Folder::with(&[]);
    let report = |template| folder.pipe(&format!("\u{feff}{}\r\n", scenario(template)), "render --json -");
    assert_eq!(report(r#"{{ key "name" }}"#).exits(0).json()["files"]["out"], "Tim");
    assert_eq!(report(r#"{{ key "other" }}"#).exits(1).json()["missing"][0], "kv.block(other)");
}

#[test]
fn a_problem_is_shown_at_its_place_with_its_fix() {
    let ran = Folder::with(&[("a.tpl", SPLIT)]).run("render a.tpl --stores stores.json").exits(1);
    let ran = ran
        .says("error[nomad-var-item-not-string]")
        .says("--> a.tpl:1:44")
        .says("^^^^ expected string")
        .says(".csv.Value");
    assert_eq!(ran.says("Template failed: ").out, "");
}

#[test]
fn control_characters_stay_out_of_diagnostics() {
    let name = "a\u{1b}[31m.tpl";
    let folder = Folder::with(&[(name, "\u{1b}]0;x\u{7}\u{9b}\r\u{202e}{{ sprig_fail \"\\x1b[2J\\r\\u009b\" }}")]);
    for command in ["render", "check", "check --format github"] {
        let ran = folder.run(&format!("{command} {name}")).exits(1);
        let all = ran.out + &ran.err;
        assert!(
            all.contains(r"\u{1b}[2J") && !all.contains(|c: char| c.is_control() && c != '\n' || c == '\u{202e}'),
            "{all:?}"
        );
    }
}

#[test]
fn a_bad_call_or_input_exits_with_2_and_names_the_cause() {
    let folder = Folder::with(&[
        ("a.tpl", ""),
        ("new.json", r#"{"version": 2}"#),
        ("bad.json", "{\n\"consul\": {\"kv\": {\"a\": 1}}}"),
    ]);
    std::fs::write(folder.path("latin.tpl"), b"gr\xfc\xdf").unwrap();
    for (arguments, cause) in [
        ("absent.tpl", "cannot read absent.tpl"),
        ("latin.tpl", "not UTF-8"),
        ("new.json", "needs a newer Wadi"),
        ("-", "the scenario is empty"),
        (".", "no metadata.hcl"),
        ("a.tpl --stores bad.json", "--stores bad.json: line 2, column 24"),
        ("a.tpl --stores new.json", "--stores new.json: this is not store data"),
        ("a.tpl --no-format", "are for packs"),
        ("a.tpl -var a=b", "are for jobspecs and packs"),
        ("a.tpl --env A", "expected a name, `=` and a value"),
    ] {
        assert_eq!(folder.run(&format!("render {arguments}")).exits(2).says(cause).out, "");
    }
}

#[test]
fn the_file_function_reads_a_given_file() {
    let folder = Folder::with(&[("a.tpl", r#"{{ file "/local/motd" }}"#), ("motd.txt", "Welcome")]);
    assert_eq!(folder.run("render a.tpl --file local/motd=motd.txt").exits(0).out, "Welcome");
}

#[cfg(unix)]
#[test]
fn a_link_in_the_output_folder_is_replaced_and_not_followed() {
    let folder = Folder::with(&[("a.tpl", "new"), ("outside", "old"), ("soft/keep", ""), ("hard/keep", "")]);
    std::os::unix::fs::symlink("../outside", folder.path("soft/out")).unwrap();
    std::fs::hard_link(folder.path("outside"), folder.path("hard/out")).unwrap();
    for out in ["soft", "hard"] {
        folder.run(&format!("render a.tpl --out {out}")).exits(0);
        assert_eq!((folder.read(&format!("{out}/out")), folder.read("outside")), ("new".into(), "old".into()));
    }
}
