//! What a change of the data does, beyond what the recorded cases compare.

#![allow(clippy::unwrap_used)]

use serde_json::{Value, json};
use wadi_engine::{render, what_if};
use wadi_scenario::{Consequence, MAX_SCENARIO_STEPS, Report, Scenario, Status, StepReport};

fn scenario(mode: &str, files: Value, patches: &[Value], options: Value) -> Scenario {
    let stores = json!({
        "consul": {
            "kv": { "level": "info", "conf": "{\"port\":80}" },
            "services": [{ "name": "web", "id": "a", "port": 1, "status": "passing" }, { "name": "web", "id": "b", "port": 2 }],
        },
        "vault": { "mounts": { "kv": { "type": "kv-v2", "secrets": { "db": [{ "password": "old" }] } } } },
    });
    let steps: Vec<_> = patches.iter().map(|operation| json!({ "patch": [operation] })).collect();
    let all =
        json!({ "version": 1, "mode": mode, "files": files, "stores": stores, "steps": steps, "options": options });
    Scenario::from_json(&all.to_string()).unwrap()
}

fn template(text: &str, patches: &[Value], options: Value) -> Report {
    render(&scenario("template", json!({ "main.tpl": text }), patches, options))
}

fn set(path: &str, value: &str) -> Value {
    json!({ "op": "replace", "path": format!("/stores/{path}"), "value": value })
}

fn remove(path: &str) -> Value {
    json!({ "op": "remove", "path": format!("/stores/{path}") })
}

fn codes(step: &StepReport) -> Vec<&str> {
    step.diagnostics.iter().map(|problem| problem.code.as_str()).collect()
}

#[test]
fn template_mode_follows_its_change_mode_and_says_what_happens() {
    let options = json!({ "change_mode": "signal", "change_signal": "sighup" });
    let step = template(r#"{{ key "level" }}"#, &[set("consul/kv/level", "debug")], options).steps.remove(0);
    assert_eq!(
        (json!(step.actions), json!(step.files)),
        (json!({ "app/main": ["signal:SIGHUP"] }), json!({ "out": "debug" }))
    );
    assert_eq!(step.effects[0].text, "`main` gets SIGHUP about 5 to 10 s later, because `local/out` changed.");

    let secret = r#"{{ with secret "kv/data/db" }}{{ .Data.data.password }}{{ end }}"#;
    let step = template(secret, &[set("vault/mounts/kv/secrets/db/0/password", "new")], json!({})).steps.remove(0);
    assert!(step.effects[0].text.contains("lease runs out"), "{:?}", step.effects);
    assert_eq!(template("a", &[], json!({ "change_mode": "signal" })).status, Status::Invalid);
}

#[test]
fn each_silent_outcome_is_told_in_its_step() {
    let patches = [remove("consul/kv/level"), set("consul/kv/conf", "{"), set("consul/kv/conf", "{}")];
    let report = template(
        r#"{{ key "level" }} {{ (key "conf" | parseJSON).port }}"#,
        &patches,
        json!({ "change_mode": "noop" }),
    );
    assert_eq!(
        report.steps.iter().map(codes).collect::<Vec<_>>(),
        [["deleted-entry-kept"], ["templates-frozen"], ["templates-frozen"]]
    );
    assert!(report.steps.iter().all(|step| step.status == Status::Rendered && step.files == report.files));
}

#[test]
fn a_patch_that_does_not_apply_is_named_by_its_step_and_ends_the_run() {
    for bad in [
        remove("consul/kv/none"),
        set("consul/kv/none", "a"),
        set("consul/services/0/port", "a"),
        json!({ "op": "add", "path": "/files/a", "value": "" }),
    ] {
        let report = template("a", &[set("consul/services/0/status", "critical"), bad, remove("consul")], json!({}));
        assert_eq!((report.status, report.steps.len(), report.steps[1].status), (Status::Rendered, 2, Status::Invalid));
        assert!(report.steps[1].message.as_ref().unwrap().starts_with("Step 2 cannot be made"));
    }
}

#[test]
fn steps_past_the_limit_are_said_not_to_have_run() {
    let report = template("a", &vec![set("consul/kv/level", "a"); MAX_SCENARIO_STEPS + 5], json!({}));
    assert_eq!(
        (report.steps.len(), report.steps[MAX_SCENARIO_STEPS].status),
        (MAX_SCENARIO_STEPS + 1, Status::Unknown)
    );
}

#[test]
fn the_jobs_of_a_pack_follow_the_steps() {
    let job = "job \"a\" {\n group \"g\" {\n task \"t\" {\n driver = \"docker\"\n config { image = \"a\" }\n template {\n \
               destination = \"local/a\"\n data = \"{{ key `level` }}\"\n}\n}\n}\n}\n";
    let files = json!({
        "metadata.hcl": "app { url = \"\" }\npack {\n name = \"a\"\n version = \"1\"\n}\n",
        "variables.hcl": "",
        "templates/a.nomad.tpl": job,
    });
    let report =
        render(&scenario("pack", files, &[set("consul/kv/level", "debug"), remove("consul/kv/level")], json!({})));
    let steps = &report.jobs.values().next().unwrap().steps;
    assert_eq!(
        (json!(report.steps[0].actions), json!(steps[0].files)),
        (json!({ "g/t": ["restart"] }), json!({ "g/t/local/a": "debug" }))
    );
    assert_eq!(steps[1].diagnostics[0].place.as_ref().unwrap().file, "templates/a.nomad.tpl");
}

#[test]
fn what_if_tries_each_entry_and_gives_the_worst_first() {
    let text = r#"{{ (key "conf" | parseJSON).port }}{{ with service "web" }}{{ (index . 1).Port }}{{ end }}
                  {{ with secret "kv/data/db" }}{{ len .Data.data }}{{ end }}"#;
    let scenario = scenario("template", json!({ "main.tpl": text }), &[], json!({}));
    let accidents = what_if(&scenario);
    assert_eq!(
        accidents.iter().map(|accident| (accident.step.title.as_str(), accident.consequence)).collect::<Vec<_>>(),
        [
            ("The service web loses one instance", Consequence::Killed),
            ("The secret kv/db is deleted", Consequence::Killed),
            ("The key conf is deleted", Consequence::Stale),
            ("The key conf is changed", Consequence::Restarted),
            ("The service web loses all instances", Consequence::Restarted),
            ("The secret kv/db is changed", Consequence::Nothing),
        ]
    );
    for accident in accidents {
        let mut stepped = scenario.clone();
        stepped.set_steps(vec![accident.step]);
        assert_eq!(render(&stepped).steps[0].effects, accident.effects);
    }
}

#[test]
fn a_service_loses_only_its_own_instances_and_the_failing_task_comes_first() {
    let task = |name: &str, data: &str| {
        format!(
            "task {name:?} {{\ndriver = \"docker\"\nconfig {{ image = \"a\" }}\ntemplate {{\ndestination = \"local/a\"\ndata = {data:?}\n}}\n}}\n"
        )
    };
    let tasks = task("idle", "a") + &task("front", r#"{{ with service "web" }}{{ (index . 1).Port }}{{ end }}"#);
    let job = format!("job \"a\" {{\ngroup \"g\" {{\n{tasks}}}\n}}\n");
    let mut scenario = scenario("job", json!({ "job.nomad.hcl": job }), &[], json!({}));
    let neighbour = serde_json::from_value(json!({ "name": "db", "port": 3 })).unwrap();
    std::sync::Arc::make_mut(&mut scenario.stores).consul.services.push(neighbour);
    let accidents = what_if(&scenario);
    let instance = |position| remove(&format!("consul/services/{position}"));
    let patches: Vec<_> = accidents.iter().map(|accident| json!(accident.step.patch)).collect();
    assert_eq!(patches, [json!([instance(1)]), json!([instance(1), instance(0)])]);
    assert_eq!(accidents[0].effects.iter().map(|effect| &*effect.task).collect::<Vec<_>>(), ["g/front", "g/idle"]);
}
