//! Comments that allow a code.

#![allow(clippy::unwrap_used)]

use serde_json::json;
use wadi_engine::render;
use wadi_scenario::{JOB_FILE, Scenario, Status, TEMPLATE_FILE};

/// Draws `list-printed`.
const LIST: &str = r#"{{ split "," "a,b" }}"#;
const IDLE: &str = "idle-allowance";

fn codes(scenario: &Scenario) -> Vec<String> {
    let report = render(scenario);
    let inner = report.jobs.into_values().flat_map(|job| job.diagnostics);
    report.diagnostics.into_iter().chain(inner).map(|found| found.code).collect()
}

fn jobspec(lines: &str) -> String {
    format!(
        "job \"j\" {{\ngroup \"g\" {{\ntask \"t\" {{\ndriver = \"docker\"\nconfig {{\nimage = \"a:1\"\n}}\ntemplate {{\ndestination = \"local/a\"\n{lines}\n}}\n}}\n}}\n}}\n"
    )
}

fn job(lines: &str) -> Scenario {
    serde_json::from_value(json!({ "version": 1, "mode": "job", "files": { JOB_FILE: jobspec(lines) } })).unwrap()
}

/// The text after the first fix of the first hint about a comment.
fn mended(mut scenario: Scenario, file: &str) -> String {
    let hint = render(&scenario).diagnostics.into_iter().find(|found| found.code == IDLE).unwrap();
    scenario.apply(&hint.fixes[0]).unwrap();
    scenario.files[file].clone()
}

#[test]
fn a_comment_in_a_template_allows_its_line_or_the_next_or_the_file() {
    let allow = "{{/* wadi: allow list-printed */}}";
    for (text, left) in [
        (format!("{LIST}{allow}\n{LIST}"), 1),
        (format!("  {allow}\r\n{LIST}\r\n{LIST}"), 1),
        (format!("{{{{- /* wadi: allow list-printed because Go reads it, too */ -}}}}\n{LIST}"), 0),
        (format!("{allow}\n{allow}\n{LIST}"), 0),
        (format!("{LIST}\n{LIST}\n{{{{/* wadi: allow-file list-printed */}}}}"), 0),
        (format!("{LIST} wadi: allow list-printed"), 1),
        (format!("{LIST} # wadi: allowed list-printed"), 1),
    ] {
        assert_eq!(codes(&Scenario::template(&text)), vec!["list-printed"; left], "{text}");
    }
}

#[test]
fn a_comment_in_a_jobspec_counts_in_hcl_and_in_a_heredoc_but_not_in_a_string() {
    let data = r#"data = "{{ sprig_list 1 2 }}""#;
    for (lines, left) in [
        (format!("{data} # wadi: allow list-printed"), 0),
        (format!("// wadi: allow list-printed\n{data}"), 0),
        (format!("{data}\n\n# wadi: allow-file list-printed"), 0),
        (format!("data = <<EOT\n{{{{/* wadi: allow list-printed */}}}}\n{LIST}\nEOT"), 0),
        ("left_delimiter = \"<%\"\nright_delimiter = \"%>\"\ndata = <<EOT\n<%/* wadi: allow list-printed */%>\n<% sprig_list 1 2 %>\nEOT".into(), 0),
        (r#"data = "{{ sprig_list 1 2 }} # wadi: allow list-printed""#.into(), 1),
    ] {
        assert_eq!(codes(&job(&lines)), vec!["list-printed"; left], "{lines}");
    }
}

#[test]
fn a_comment_in_a_pack_allows_a_problem_of_its_job() {
    let pack = |comment: &str| {
        let files = json!({
            "metadata.hcl": "app {\nurl = \"\"\n}\npack {\nname = \"p\"\nversion = \"1.0.0\"\n}\n",
            "variables.hcl": "",
            "templates/j.nomad.tpl": jobspec(&format!("data = <<EOT\n{comment}\n{LIST}\nEOT")),
        });
        serde_json::from_value(json!({ "version": 1, "mode": "pack", "files": files })).unwrap()
    };
    assert_eq!(codes(&pack("")), ["list-printed"]);
    assert_eq!(codes(&pack("[[/* wadi: allow list-printed */]]")), [""; 0]);
}

#[test]
fn a_comment_allows_a_warning_that_only_a_step_brings() {
    let drawn = |comment: &str| {
        let step = json!({ "patch": [{ "op": "add", "path": "/stores/consul/kv/on", "value": "1" }] });
        let text = format!("{{{{ if keyExists \"on\" }}}}{LIST}{{{{ end }}}}{comment}");
        let stores = json!({ "consul": { "kv": { "other": "" } } });
        let scenario = json!({ "version": 1, "mode": "template", "files": { TEMPLATE_FILE: text }, "stores": stores, "steps": [step] });
        let mut report = render(&serde_json::from_value(scenario).unwrap());
        let all = report.steps.remove(0).diagnostics.into_iter().chain(report.diagnostics);
        all.map(|found| found.code).collect::<Vec<_>>()
    };
    assert_eq!(drawn(""), ["list-printed"]);
    assert_eq!(drawn("{{/* wadi: allow list-printed */}}"), [""; 0]);
}

#[test]
fn an_error_and_its_status_stay() {
    let scenario = Scenario::template("{{ toUpper 1 }}{{/* wadi: allow wrong-argument-type */}}");
    assert_eq!(render(&scenario).status, Status::Failed);
    assert_eq!(codes(&scenario), ["wrong-argument-type", IDLE]);
    // The error may be all that hides this one.
    let later = Scenario::template(format!("{{{{ toUpper 1 }}}}\n{LIST}{{{{/* wadi: allow list-printed */}}}}"));
    assert_eq!(codes(&later), ["wrong-argument-type"]);
}

#[test]
fn an_idle_comment_is_mended_without_a_change_to_the_output() {
    let with_list = |codes: &str| format!("{LIST}{{{{/* wadi: allow {codes} */}}}}");
    for (text, wanted) in [
        ("a {{/* wadi: allow list-printed */}}\nb".into(), "a \nb".into()),
        ("a\n  {{- /* wadi: allow-file list-printed */}}\nb".into(), "a\nb".into()),
        ("a{{/* wadi: allow */ -}}\n b".into(), "ab".into()),
        (with_list("bad-index, list-printed, nonsense"), with_list("list-printed")),
        (with_list("list-prnted"), with_list("list-printed")),
    ] {
        let (text, wanted): (String, String) = (text, wanted);
        assert_eq!(mended(Scenario::template(&text), TEMPLATE_FILE), wanted);
        assert_eq!(render(&Scenario::template(&text)).files, render(&Scenario::template(&wanted)).files);
    }
    for lines in ["data = \"a\"  # wadi: allow list-printed", "  // wadi: allow list-printed\ndata = \"a\""] {
        assert_eq!(mended(job(lines), JOB_FILE), jobspec("data = \"a\""));
    }
}

#[test]
fn no_mixture_of_the_parts_of_a_comment_gives_a_fix_that_does_not_apply() {
    let parts =
        ["wadi: allow", "-file", " ", "#", "//", "/*", "*/", "{{", "}}", "- ", " -", "\n", "\r\n", "é", ",", "\"", "a"];
    let mut seed = 1_usize;
    for _ in 0..2_000 {
        let mut next = || {
            seed = seed.wrapping_mul(1_103_515_245).wrapping_add(12_345);
            parts[(seed >> 16) % parts.len()]
        };
        let (before, after): (String, String) = ((0..3).map(|_| next()).collect(), (0..5).map(|_| next()).collect());
        let scenario = Scenario::template(format!("{before}wadi: allow{after}"));
        for fix in render(&scenario).diagnostics.iter().flat_map(|found| &found.fixes) {
            scenario.clone().apply(fix).unwrap();
        }
    }
}
