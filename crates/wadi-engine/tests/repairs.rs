//! Runs the model-written mistakes in `repairs.txt`, whose head says how it is laid out.

use wadi_engine::render;
use wadi_scenario::{Content, Report, Scenario, Severity};

const SHORTHAND: [(&str, &str); 3] = [
    ("V{{", r#"{{ with nomadVar "nomad/jobs/example" }}{{"#),
    ("S1{{", r#"{{ with secret "kv/app" }}{{"#),
    ("S2{{", r#"{{ with secret "secret/app" }}{{"#),
];

fn scenario(line: &str) -> Scenario {
    let text = line.strip_prefix("env:").unwrap_or(line);
    let mut expanded = String::new();
    // Only outside actions do `¶` and `\n` stand for something else.
    for (index, part) in text.split("{{").enumerate() {
        let (action, plain) =
            if index == 0 { ("", part) } else { part.rfind("}}").map_or((part, ""), |end| part.split_at(end)) };
        expanded +=
            &[if index == 0 { "" } else { "{{" }, action, &plain.replace(r"\n", "\n").replace('¶', "{{ end }}")]
                .concat();
    }
    let mut scenario =
        Scenario::template(SHORTHAND.iter().fold(expanded, |text, (short, long)| text.replace(short, long)));
    scenario.stores =
        serde_json::from_str(include_str!("../src/explain/problem/example-stores.json")).expect("the stores are valid");
    scenario.options.env = text != line;
    scenario
}

fn outcome(report: &Report) -> String {
    let text = |content: &Content| {
        if let Content::Text(text) = content { text.trim().replace('\n', r"\n") } else { String::new() }
    };
    match (report.env.get("app/main"), report.files.get("out")) {
        (Some(variables), _) => {
            variables.iter().map(|(name, value)| format!("{name}={}", text(value))).collect::<Vec<_>>().join(" ")
        }
        (None, Some(output)) if report.message.is_none() => text(output),
        _ => report.message.clone().unwrap_or_default(),
    }
}

/// The line as Wadi would write it.
fn actual(template: &str) -> String {
    let mut scenario = scenario(template);
    let mut report = render(&scenario);
    let Some(code) =
        report.diagnostics.iter().find(|found| found.severity != Severity::Hint).map(|found| found.code.clone())
    else {
        return format!("{template} ⟹ quiet");
    };
    for round in 0..5 {
        let mut fixes =
            report.diagnostics.iter().filter(|found| found.severity != Severity::Hint).flat_map(|found| &found.fixes);
        match fixes.find(|fix| !fix.edits.is_empty()) {
            Some(fix) => scenario.apply(fix).expect("a fix applies"),
            None if round == 0 => return format!("{template} ⟹ {code} ⟹ -"),
            None => break,
        }
        report = render(&scenario);
    }
    format!("{template} ⟹ {code} ⟹ {}", outcome(&report))
}

#[test]
fn each_mistake_is_named_and_mended() {
    let lines = include_str!("repairs.txt").lines().filter_map(|line| Some((line, actual(line.split_once(" ⟹ ")?.0))));
    let faults: Vec<_> = lines
        .filter(|(line, actual)| line != actual)
        .map(|(line, actual)| format!("want {line}\n got {actual}"))
        .collect();
    assert!(faults.is_empty(), "\n{}", faults.join("\n"));
}
