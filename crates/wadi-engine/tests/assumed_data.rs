//! Checking with placeholders for absent data.

#![allow(clippy::unwrap_used)]

use serde_json::json;
use wadi_engine::render;
use wadi_scenario::{Content, Report, Scenario, Severity, Status};

fn assuming(mut scenario: Scenario) -> Report {
    scenario.set_assume_data(true);
    render(&scenario)
}

fn job(variables: &str, group: &str, task: &str) -> Scenario {
    let text = format!(
        "{variables}\njob \"shop\" {{\n group \"app\" {{\n{group}\n task \"main\" {{\n driver = \"docker\"\n config {{ image = \"nginx\" }}\n{task}\n}}\n}}\n}}\n"
    );
    Scenario::from_json(&json!({ "version": 1, "mode": "job", "files": { "job.nomad.hcl": text } }).to_string())
        .unwrap()
}

fn codes(report: &Report) -> Vec<(&str, Severity)> {
    report.diagnostics.iter().map(|problem| (problem.code.as_str(), problem.severity)).collect()
}

#[test]
fn a_placeholder_suits_its_use_so_that_the_bodies_run() {
    for (template, wanted) in [
        (r#"{{ key "a/n" | parseInt | add 1 }}"#, "2"),
        (
            r#"{{ with key "a/db" }}{{ with parseJSON . }}{{ .pool.size | add 1 }}{{ if eq .tls true }} tls{{ end }}{{ end }}{{ end }}"#,
            "2 tls",
        ),
        (r#"{{ if eq (key "a/tier") "gold" }}yes{{ end }}"#, "yes"),
        (r#"{{ if keyExists "a/on" }}yes{{ end }} {{ keyOrDefault "a/level" "warn" }}"#, "yes warn"),
        (r#"{{ with key "a/peer" }}{{ index (split ":" .) 1 | parseInt }}{{ end }}"#, "1"),
        (r#"{{ with tree "a" | explode }}{{ .db.port }}{{ end }}"#, "8080"),
        (r#"{{ range ls "a" }}{{ if eq .Key "x" }}{{ .Value | parseBool }}{{ end }}{{ end }}"#, "true"),
        (r#"{{ range service "db|critical" }}down{{ end }} {{ range service "db" }}up{{ end }}"#, "down up"),
        (
            r#"{{ range service "web" }}{{ if .Tags | contains "public" }}a{{ end }}{{ if eq .ServiceMeta.v "2" }}b{{ end }}{{ end }}"#,
            "ab",
        ),
        (r#"{{ range service "web" }}a{{ end }}{{ range service "webs" }}b{{ end }}"#, "ab"),
        (r#"{{ range (service "web" | byTag).canary }}{{ .Port }}{{ end }}"#, "8080"),
        (
            r#"{{ range services }}{{ if .Tags | contains "public" }}{{ range service .Name }}{{ .Port }}{{ end }}{{ end }}{{ end }}"#,
            "8080",
        ),
        (r#"{{ range service "web@east" }}{{ .Port }}{{ end }} {{ key "a/port@west" }}"#, "8080 8080"),
        (r#"{{ range connect "web" }}{{ .Port }}{{ end }}"#, "8080"),
        (r#"{{ range nomadServices }}{{ range nomadService .Name }}{{ .Port }}{{ end }}{{ end }}"#, "8080"),
        (
            r#"{{ range secrets "kv/metadata/users" }}{{ with secret (print "kv/data/users/" .) }}{{ .Data.data.port }}{{ end }}{{ end }}"#,
            "8080",
        ),
        (r#"{{ with secret "database/creds/app" }}{{ .Data.username }}{{ end }}"#, "example-username"),
        (r#"{{ if nomadVarExists "a/b" }}{{ with nomadVar "a/b" }}{{ .port }}{{ end }}{{ end }}"#, "8080"),
        (r#"{{ env "meta.port" }} {{ sockaddr "GetPrivateIP" }}"#, "8080 192.0.2.10"),
    ] {
        let report = assuming(Scenario::template(template));
        assert_eq!(
            (report.files.get("out"), codes(&report)),
            (Some(&Content::Text(wanted.into())), vec![]),
            "{template}"
        );
        assert!(!report.assumed.is_empty());
    }
}

#[test]
fn a_true_fault_behind_absent_data_is_found() {
    for (template, code) in [
        (r#"{{ range service "db" }}{{ .Adress }}{{ end }}"#, "unknown-field"),
        (r#"{{ with key "a" }}{{ . | add 1 }}{{ end }}"#, "text-as-number"),
        (r#"{{ key "a" | regexMatch "*" }}"#, "function-failed"),
        (r#"{{ $v := nomadVar "a" }}{{ $v.user }}"#, "first-pass-nil"),
    ] {
        let report = assuming(Scenario::template(template));
        assert_eq!((report.status, codes(&report)), (Status::Failed, vec![(code, Severity::Error)]), "{template}");
    }
}

#[test]
fn an_error_that_only_a_placeholder_causes_is_said_to_be_unchecked() {
    let template =
        "template {\ndestination = \"local/a.json\"\ndata = \"{{ with key `a` }}{{ index . 40 }}{{ end }}\"\n}";
    let report = assuming(job("", "", template));
    assert_eq!((report.status, codes(&report)), (Status::Rendered, vec![("placeholder-unfit", Severity::Hint)]));
    assert_eq!((report.message, report.job.unwrap().tasks[0].status), (None, Status::Rendered));

    let template = "template {\ndestination = \"local/a.json\"\ndata = \"{\\\"a\\\": {{ key `a` }}}\"\n}";
    assert_eq!(codes(&assuming(job("", "", template))), []);
}

#[test]
fn a_variable_gets_a_value_of_the_kind_that_its_use_needs() {
    let variables = "variable \"n\" {}\nvariable \"wait\" { type = string }\nvariable \"tier\" {\n type = string\n validation {\n \
                     condition = contains([\"gold\", \"tin\"], var.tier)\n error_message = \"Use a metal.\"\n}\n}";
    let report = assuming(job(variables, "count = var.n", "kill_timeout = var.wait"));
    assert_eq!((report.status, codes(&report)), (Status::Rendered, vec![]));
}

#[test]
fn a_variable_that_no_placeholder_suits_is_asked_for() {
    let variables = "variable \"id\" {\n type = string\n validation {\n condition = strlen(var.id) == 40\n error_message = \"Use a hash.\"\n}\n}";
    let report = assuming(job(variables, "", ""));
    assert_eq!((report.status, codes(&report)), (Status::Unknown, vec![("placeholder-unfit", Severity::Error)]));

    let report = assuming(job("variable \"id\" {}", "cuont = 1", ""));
    assert_eq!((report.status, codes(&report)), (Status::Invalid, vec![("unknown-argument", Severity::Error)]));
}

#[test]
fn a_file_that_an_artifact_brings_is_assumed_but_one_beside_the_jobspec_is_not() {
    let delivered = "artifact { source = \"https://example.com/a.tpl\" }\ntemplate {\nsource = \"local/a.tpl\"\ndestination = \"local/a\"\n}";
    assert_eq!(assuming(job("", "", delivered)).status, Status::Rendered);
    let beside = "template {\ndata = file(\"a.tpl\")\ndestination = \"local/a\"\n}";
    assert_eq!(assuming(job("", "", beside)).status, Status::Invalid);
}

#[test]
fn a_file_that_an_unset_variable_names_is_assumed_too() {
    let variable = "variable \"folder\" { type = string }";
    let template = "template {\ndata = file(\"${var.folder}/a.tpl\")\ndestination = \"local/a\"\n}";
    assert_eq!(assuming(job(variable, "", template)).status, Status::Rendered);
    let report = assuming(job(variable, "count = jsondecode(file(var.folder)).count", ""));
    assert_eq!((report.status, codes(&report)), (Status::Unknown, vec![("placeholder-unfit", Severity::Error)]));
}

#[test]
fn the_first_fix_for_an_absent_key_creates_it_even_in_a_large_template() {
    for padding in [0, 400_000, 900_000] {
        let problem =
            render(&Scenario::template(" ".repeat(padding) + r#"{{ key "db/password" }}"#)).diagnostics.remove(0);
        assert_eq!((problem.fixes[0].title.as_str(), problem.safe_fixes), ("Create the key", vec![]));
        assert_eq!(problem.absent.unwrap(), "Consul key db/password");
    }
}

#[test]
fn a_problem_has_its_end_and_says_which_fix_is_safe() {
    let problem = render(&Scenario::template("é\n{{ \"é\" | toUper }}")).diagnostics.remove(0);
    assert_eq!((problem.end_line, problem.end_column, problem.safe_fixes), (Some(2), Some(16), vec![0]));
}
