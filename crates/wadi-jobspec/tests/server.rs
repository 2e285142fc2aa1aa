//! The recorded cases that hold all of the server's errors and warnings must match word for word, and in order.

use std::collections::BTreeMap;

use serde_json::Value;
use wadi_jobspec::{Circumstances, Submission, submit};

const CASES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/conformance/job-server-more.jsonl");

fn difference(case: &Value) -> Option<String> {
    let (none, text) = (BTreeMap::new(), case["scenario"]["files"]["job.nomad.hcl"].as_str().expect("it is a job"));
    let submission = Submission { name: "job.nomad.hcl", text, files: &none, vars: &none, var_files: &[] };
    let (parsed, objections) = submit(&submission, &Circumstances::default(), &mut Default::default());
    let (wanted, found) = match parsed.job {
        Err(rejection) => (&case["expect"]["message"], rejection.message.trim_end().into()),
        Ok(_) => {
            let warnings = objections.into_iter().map(|it| it.message).filter(|message| !message.is_empty());
            (&case["expect"]["warnings"], Value::from_iter(warnings))
        }
    };
    (*wanted != found).then(|| format!("{}\n  want {}\n  got  {found}", case["name"], case["expect"]))
}

#[test]
fn errors_and_warnings_are_the_servers_own() {
    let lines = std::fs::read_to_string(CASES).expect("the cases are there");
    let cases: Vec<Value> = lines.lines().map(|line| serde_json::from_str(line).expect("it is JSON")).collect();
    let differences: Vec<_> = cases.iter().filter_map(difference).collect();
    assert!(!cases.is_empty() && differences.is_empty(), "{}", differences.join("\n"));
}
