use serde_json::{Value, json};

use crate::{Folder, STORES, job, scenario};

const COUNT: &str =
    r#"{{ with nomadVar "nomad/jobs/example" }}{{ if .count }}{{ parseInt .count.Value }}{{ end }}{{ end }}"#;

fn with_steps(template: &str, operations: &[Value]) -> Folder {
    let mut all: Value = serde_json::from_str(&scenario(template)).unwrap();
    all["steps"] = operations.iter().map(|operation| json!({ "patch": [operation] })).collect();
    Folder::with(&[("a.json", &all.to_string())])
}

#[test]
fn a_step_that_kills_fails_the_check_and_keeps_its_secret() {
    let set = |value| json!({ "op": "add", "path": "/stores/nomad/variables/0/items/count", "value": value });
    let folder = with_steps(COUNT, &[set("7"), set("hunter2")]);
    folder.run("render a.json").exits(1).says("step 1:\n  restarted  `main` restarts").says("in step 2");
    folder.run("check a.json").exits(1).says("  killed  ").never_says("hunter2");
    folder.run("check a.json --show-secrets").exits(1).says("hunter2");
    let result = folder.run("check a.json --json").exits(1).never_says("hunter2").json()["results"][0].take();
    assert_eq!(
        (&result["steps"][1]["status"], &result["diagnostics"].as_array().unwrap().last().unwrap()["step"]),
        (&json!("failed"), &json!(2))
    );
}

#[test]
fn a_silent_outcome_is_a_warning_like_others() {
    let folder = with_steps(r#"{{ key "name" }}"#, &[json!({ "op": "remove", "path": "/stores/consul/kv/name" })]);
    folder.run("check a.json").exits(0).says("deleted-entry-kept");
    folder.run("check a.json --deny-warnings").exits(1);
}

#[test]
fn what_if_lists_the_accidents_with_the_worst_first() {
    let folder = Folder::with(&[("a.tpl", r#"{{ with nomadVar "nomad/jobs/example" }}{{ .csv }}{{ end }}"#)]);
    let call = "what-if a.tpl --stores stores.json --change-mode signal --change-signal SIGHUP";
    let out = folder.run(call).exits(0).never_says("plum").out;
    let rows: Vec<_> = out.lines().filter(|line| line.contains("The variable")).collect();
    let expected = [
        "  stale      The variable nomad/jobs/example is deleted",
        "  signalled  The variable nomad/jobs/example is changed",
    ];
    assert_eq!(rows, expected);
    let json = folder.run(&format!("{call} --json")).exits(0).never_says("plum").json();
    assert_eq!(json["results"][0]["changes"][1]["effects"][0]["task"], "app/main");
    assert!(folder.run("what-if a.tpl").exits(1).out.contains("`blocked`"));
}

#[test]
fn a_planned_change_names_the_tasks_that_it_touches() {
    let reading = |data: &str| job("", &format!("{data:?}"));
    let folder = Folder::with(&[
        ("jobs/a.nomad", &reading(r#"{{ key "name" }}{{ key "assumed" }}"#)),
        ("jobs/b.nomad", &reading(COUNT)),
        ("renamed.json", &STORES.replace("Tim", "Ann")),
        ("broken.json", &STORES.replace("csv", "count")),
    ]);
    let consequences = |to: &str, status| {
        let ran = folder.run(&format!("what-if jobs --stores stores.json --assume-data --json --to {to}"));
        let results = ran.exits(status).never_says("plum").json()["results"].take();
        [0, 1].map(|input| results[input]["changes"][0]["consequence"].clone())
    };
    assert_eq!(consequences("renamed.json", 0), ["restarted", "nothing"]);
    assert_eq!(consequences("broken.json", 1), ["nothing", "killed"]);
    folder.run("what-if jobs --to absent.json").exits(2).says("--to absent.json");
}
