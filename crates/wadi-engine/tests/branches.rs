//! Branches that did not run: what is found in them, what is not, and which actions are listed as never run.

#![allow(clippy::unwrap_used)]

use serde_json::{Value as Json, json};
use wadi_engine::render;
use wadi_scenario::{Diagnostic, Report, Scenario, Severity, Status, TEMPLATE_FILE};

const CASES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/conformance");
const CODE: &str = "fails-in-branch";

/// Heads of blocks that never run.
const HIDING: [&str; 3] =
    ["if false", r#"range service "nowhere-to-be-found""#, r#"if keyExists "nowhere/to/be/found""#];

/// Words of the real tools' errors that are about a type, a field or a count of arguments.
const TYPE_ERRORS: [&str; 26] = [
    "wrong type for value",
    "invalid value; expected",
    "; found ",
    "can't handle",
    "cannot assign nil",
    "can't evaluate field",
    "nil pointer evaluating",
    "unexported field",
    "wrong number of arg",
    "can't give argument",
    "has arguments",
    "range can't iterate",
    "to iterate over more",
    "can't print",
    "for comparison",
    "non-comparable type",
    "unknown type for",
    "argument type",
    "len of type",
    "item of type",
    "with type",
    "value has type",
    " on type ",
    "Cannot concat type",
    "unsupported type",
    "non-function",
];

fn warnings(report: &Report) -> Vec<&Diagnostic> {
    let all = report.diagnostics.iter().chain(report.jobs.values().flat_map(|job| &job.diagnostics));
    all.filter(|found| found.code == CODE).collect()
}

/// A case's name, scenario and result.
type Recorded = (String, Scenario, Json);

/// The cases in template mode whose result is a chosen one.
fn recorded(is_chosen: fn(&Json) -> bool) -> Vec<Recorded> {
    let suites = std::fs::read_dir(CASES).unwrap().map(|entry| entry.unwrap().path());
    let suites = suites.filter(|path| path.extension().is_some_and(|ending| ending == "jsonl"));
    let lines: String = suites.map(|path| std::fs::read_to_string(path).unwrap()).collect();
    let cases = lines.lines().map(|line| serde_json::from_str::<Json>(line).unwrap());
    let parts = |mut case: Json| {
        (case["name"].to_string(), serde_json::from_value(case["scenario"].take()).unwrap(), case["expect"].take())
    };
    cases.filter(|case| case["scenario"]["mode"] == "template" && is_chosen(&case["expect"])).map(parts).collect()
}

/// None where the text cannot stand in a block, as a `define` cannot.
fn hidden(scenario: &Scenario, head: &str) -> Option<Report> {
    let (mut scenario, options) = (scenario.clone(), &scenario.options);
    let [left, right] = [(&options.left_delimiter, "{{"), (&options.right_delimiter, "}}")]
        .map(|(own, default)| if own.is_empty() { default } else { own });
    let text = scenario.files.get_mut(TEMPLATE_FILE)?;
    *text = format!("{left} {head} {right}{text}{left} end {right}");
    Some(render(&scenario)).filter(|report| report.status == Status::Rendered)
}

/// For each way of hiding, the share of the chosen cases that draw the warning, in percent.
fn shares(cases: &[Recorded], is_wanted: bool) -> [f64; 3] {
    HIDING.map(|head| {
        let (mut warned, mut all) = (0, 0);
        for (name, scenario, _) in cases {
            let Some(report) = hidden(scenario, head) else { continue };
            let first = warnings(&report).first().map(|found| found.title.clone());
            (warned, all) = (warned + i32::from(first.is_some()), all + 1);
            if first.is_some() != is_wanted {
                println!("{head:.5} {name} {:.200?} {first:?}", scenario.files[TEMPLATE_FILE]);
            }
        }
        println!("{head}: {warned} of {all}");
        assert!(all > 100);
        100.0 * f64::from(warned) / f64::from(all)
    })
}

#[test]
fn most_recorded_type_errors_are_found_in_a_branch_that_never_runs() {
    let is_type_error = |expected: &Json| {
        let message = expected["message"].as_str().unwrap_or_default();
        message.contains("executing") && TYPE_ERRORS.iter().any(|words| message.contains(words))
    };
    let shares = shares(&recorded(is_type_error), true);
    assert!(shares.iter().all(|share| *share >= 85.0), "{shares:?}");
}

#[test]
fn few_recorded_templates_that_render_draw_an_alarm_in_such_a_branch() {
    let mut cases = recorded(|expected| expected["status"] == "rendered");
    let with_data = shares(&cases, false);
    cases.iter_mut().for_each(|(_, scenario, _)| scenario.stores = Default::default());
    let shares = [with_data, shares(&cases, false)].concat();
    assert!(shares.iter().all(|share| *share <= 2.0), "{shares:?}");
}

fn template(text: &str) -> Scenario {
    let mut scenario = Scenario::template(text);
    scenario.stores = serde_json::from_str(include_str!("../src/explain/problem/example-stores.json")).unwrap();
    scenario
}

#[test]
fn each_line_of_the_table_is_mended_or_left_alone() {
    let mut faults = Vec::new();
    for (text, wanted) in include_str!("branches.txt").lines().filter_map(|line| line.split_once(" ⟹ ")) {
        let mut scenario = template(text);
        let report = render(&scenario);
        let actual = match warnings(&report)[..] {
            _ if report.message.as_ref().is_some_and(|message| message.contains("template: ")) => {
                report.message.clone().unwrap()
            }
            [] => "quiet".into(),
            [found, ..] => {
                assert_eq!(found.severity, Severity::Warning);
                assert!(found.title.contains("fails when this branch runs"));
                let place = found.place.as_ref().unwrap();
                let fix = found.fixes.first().inspect(|fix| scenario.apply(fix).unwrap());
                format!("{} ⟹ {}", &text[place.start..place.end], fix.map_or("-", |fix| &fix.title))
            }
        };
        faults.extend((actual != wanted).then(|| format!("{text}\n  want {wanted}\n   got {actual}")));
    }
    assert!(faults.is_empty(), "\n{}", faults.join("\n"));
}

fn never_ran<'s>(scenario: &'s Scenario, report: &Report) -> Vec<&'s str> {
    report.never_ran.iter().map(|place| &scenario.files[&place.file][place.start..place.end]).collect()
}

#[test]
fn the_actions_that_never_ran_are_listed_in_order() {
    let scenario = template(
        r#"{{ define "unused" }}{{ 0 }}{{ end }}{{ if true }}{{ 1 }}{{ else if 2 }}{{ 3 }}{{ else }}{{ template "unused" }}{{ end }}
        {{ range $i := 2 }}{{ if $i }}{{ break }}{{ 4 }}{{ end }}{{ if eq $i 5 }}{{ continue }}{{ end }}{{ else }}{{ 6 }}{{ end }}"#,
    );
    let wanted =
        ["{{ 0 }}", "{{ else if 2 }}", "{{ 3 }}", r#"{{ template "unused" }}"#, "{{ 4 }}", "{{ continue }}", "{{ 6 }}"];
    assert_eq!(never_ran(&scenario, &render(&scenario)), wanted);
    assert_eq!(render(&template("{{ len 3 }}{{ 1 }}")).never_ran, []);
}

#[test]
fn a_probe_leaves_no_trace_in_the_result() {
    let report = render(&template(r#"{{ if false }}{{ key "absent" }}{{ secret "absent/a" }}{{ end }}ok"#));
    assert_eq!((report.status, report.missing.len(), report.diagnostics.len()), (Status::Rendered, 0, 0));
}

#[test]
fn a_placeholder_is_no_cause_for_a_warning() {
    let mut scenario = template(
        r#"{{ with secret "kv/none" }}{{ .Data.a }}{{ if false }}{{ range .Data.a }}{{ end }}{{ .Leas }}{{ end }}{{ end }}"#,
    );
    scenario.set_assume_data(true);
    let titles: Vec<_> = warnings(&render(&scenario)).iter().map(|found| found.title.clone()).collect();
    assert_eq!(titles, ["This fails when this branch runs: a whole Vault secret has no field `Leas`"]);
}

fn with_files(mode: &str, files: Json) -> Scenario {
    serde_json::from_value(json!({ "version": 1, "mode": mode, "files": files })).unwrap()
}

fn task(name: &str, data: &str) -> String {
    format!(
        "task \"{name}\" {{\ndriver = \"docker\"\nconfig {{\nimage = \"a:1\"\n}}\ntemplate {{\ndestination = \"local/a\"\ndata = {data}\n}}\n}}\n"
    )
}

#[test]
fn an_action_of_a_shared_template_has_run_if_any_task_ran_it() {
    let tasks = ["a", "b"].map(|name| task(name, r#"file("shared.tpl")"#)).concat();
    let shared =
        r#"{{ if eq (env "NOMAD_TASK_NAME") "a" }}{{ 1 }}{{ else }}{{ 2 }}{{ end }}{{ if false }}{{ 3 }}{{ end }}"#;
    let job = format!("job \"j\" {{\ngroup \"g\" {{\n{tasks}}}\n}}\n");
    let scenario = with_files("job", json!({ wadi_scenario::JOB_FILE: job, "shared.tpl": shared }));
    assert_eq!(never_ran(&scenario, &render(&scenario)), ["{{ 3 }}"]);
}

#[test]
fn a_pack_and_its_jobs_each_have_their_own() {
    let task = task("a", "<<EOT\n{{ range service \"db\" }}{{ .Adress }}{{ end }}\nEOT");
    let job = format!("job \"j\" {{\n[[ if var \"on\" . ]][[ upper 1 ]][[ end ]]\ngroup \"g\" {{\n{task}}}\n}}\n");
    let files = json!({
        "metadata.hcl": "app {\nurl = \"\"\n}\npack {\nname = \"p\"\nversion = \"1.0.0\"\n}\n",
        "variables.hcl": "variable \"on\" {\ndefault = false\n}\n",
        "templates/j.nomad.tpl": job,
    });
    let scenario = with_files("pack", files);
    let report = render(&scenario);
    assert_eq!(never_ran(&scenario, &report), ["[[ upper 1 ]]"]);
    assert_eq!(never_ran(&scenario, report.jobs.values().next().unwrap()), ["{{ .Adress }}"]);
    let fixes: Vec<_> = warnings(&report).iter().map(|found| &*found.fixes[0].title).collect();
    assert_eq!(fixes, ["Use `\"1\"`", "Use `.Address`"]);
}

#[test]
fn definitions_that_call_each_other_many_times_end_within_the_budget() {
    let define = |level| {
        format!(
            r#"{{{{ define "t{level}" }}}}{}{{{{ end }}}}"#,
            format!(r#"{{{{ template "t{}" . }}}}"#, (level + 1) % 60).repeat(2)
        )
    };
    let text = (0..60).map(define).collect::<String>() + "ok";
    let report = render(&template(&text));
    assert_eq!((report.status, report.never_ran.len()), (Status::Rendered, 120));
}
