//! Problems of the mock data and the settings, and the data that Wadi offers to create.

use serde_json::{Value, json};
use wadi_engine::{create_missing_data, render};
use wadi_scenario::{Content, Diagnostic, Scenario, Severity};

fn scenario(template: &str, mut rest: Value) -> Scenario {
    (rest["version"], rest["mode"], rest["files"]) = (1.into(), "template".into(), json!({ "main.tpl": template }));
    Scenario::from_json(&rest.to_string()).expect("it is a scenario")
}

fn only_problem(scenario: &Scenario) -> Diagnostic {
    let [only] = render(scenario).diagnostics.try_into().unwrap_or_else(|all| panic!("{all:#?}"));
    only
}

/// The output of a scenario that has no problem.
fn clean_output(scenario: &Scenario) -> String {
    let report = render(scenario);
    assert!(report.diagnostics.iter().all(|found| found.severity == Severity::Hint), "{:#?}", report.diagnostics);
    let Content::Text(text) = &report.files["out"] else { panic!("{report:#?}") };
    text.clone()
}

fn after_first_fix(mut scenario: Scenario, code: &str) -> Scenario {
    let problem = only_problem(&scenario);
    assert_eq!(problem.code, code);
    scenario.apply(problem.fixes.first().unwrap_or_else(|| panic!("{problem:#?}"))).expect("the fix applies");
    scenario
}

fn with_created_data(template: &str, rest: Value) -> String {
    let mut scenario = scenario(template, rest);
    scenario.apply(&create_missing_data(&scenario).expect("there is data to create")).expect("the fix applies");
    assert_eq!(create_missing_data(&scenario), None);
    clean_output(&scenario)
}

#[test]
fn colliding_entries_point_at_each_other() {
    let services = json!([{ "name": "web", "port": 80 }, { "name": "web", "port": 81 }]);
    let problem = only_problem(&scenario("a", json!({ "stores": { "consul": { "services": services } } })));
    assert_eq!((problem.code.as_str(), problem.severity), ("entries-collide", Severity::Warning));
    assert_eq!(problem.pointer.as_deref(), Some("/stores/consul/services/0"));
    assert_eq!(problem.related[0].pointer.as_deref(), Some("/stores/consul/services/1"));
}

#[test]
fn an_entry_with_a_leading_slash_is_moved_and_the_template_is_left_alone() {
    let stores = json!({ "consul": { "kv": { "/app/x": "1" } } });
    let moved = after_first_fix(scenario(r#"{{ key "/app/x" }}"#, json!({ "stores": stores })), "entry-unreachable");
    assert_eq!(clean_output(&moved), "1");
    let stores = json!({ "nomad": { "variables": [{ "path": "/app/x", "items": { "a": "2" } }] } });
    let read = r#"{{ with nomadVar "/app/x" }}{{ .a }}{{ end }}"#;
    assert_eq!(clean_output(&after_first_fix(scenario(read, json!({ "stores": stores })), "entry-unreachable")), "2");
}

#[test]
fn a_variable_that_nomad_cannot_store_is_a_problem_and_is_never_created() {
    for path in ["nomad/jobs/shop.test", "nomad/shop", "nomad/job-templates/a/b"] {
        let waiting = scenario(&format!(r#"{{{{ with nomadVar "{path}" }}}}{{{{ end }}}}"#), json!({}));
        assert_eq!(only_problem(&waiting).code, "variable-path-invalid");
        assert_eq!(create_missing_data(&waiting), None);
        let stored = scenario("a", json!({ "stores": { "nomad": { "variables": [{ "path": path }] } } }));
        assert_eq!(only_problem(&stored).pointer.as_deref(), Some("/stores/nomad/variables/0"));
    }
}

#[test]
fn a_name_of_the_node_is_set_on_the_node() {
    let mended = after_first_fix(scenario(r#"{{ env "meta.rack" }}"#, json!({})), "unset-env");
    assert!(mended.env.is_empty() && mended.placement.node_meta.contains_key("rack"));
    let prefixed = json!({ "placement": { "node_attributes": { "attr.cpu.arch": "arm64" } } });
    let mended = after_first_fix(scenario(r#"{{ env "attr.cpu.arch" }}"#, prefixed), "setting-has-no-effect");
    assert_eq!(clean_output(&mended), "arm64");
}

#[test]
fn an_instance_without_tags_is_not_called_unhealthy() {
    let stores = json!({ "stores": { "consul": { "services": [{ "name": "web", "port": 80 }] } } });
    let template = r#"{{ range service "web" }}{{ index .Tags 0 }}{{ end }}"#;
    assert_eq!(only_problem(&scenario(template, stores.clone())).code, "bad-index");
    assert_eq!(with_created_data(template, stores), "example-tag-1");
}

#[test]
fn created_services_have_the_tags_and_meta_that_are_read() {
    let both =
        r#"{{ range service "primary.db" }}{{ .ID }} {{ end }}{{ range service "replica.db" }}{{ .ID }}{{ end }}"#;
    assert_eq!(with_created_data(both, json!({})), "db-primary db-replica");
    let one = json!([{ "name": "db", "id": "db-primary", "port": 1, "tags": ["primary"] }]);
    assert_eq!(
        with_created_data(both, json!({ "stores": { "consul": { "services": one } } })),
        "db-primary db-replica"
    );
    let used = r#"{{ range service "web" }}{{ if .Tags | contains "edge" }}{{ .ServiceMeta.zone }}{{ end }}{{ end }}"#;
    assert_eq!(with_created_data(used, json!({})), "example-zone");
    let bare = json!({ "stores": { "consul": { "services": [{ "name": "web", "port": 80 }] } } });
    assert_eq!(with_created_data(r#"{{ range service "web" }}{{ .ServiceMeta.zone }}{{ end }}"#, bare), "example-zone");
    assert_eq!(with_created_data(r#"{{ range ls "app" }}{{ .Key }}{{ end }}"#, json!({})), "example");
}

#[test]
fn a_created_secret_has_the_version_that_is_read() {
    let read = r#"{{ with secret "secret/app?version=2" }}{{ .Data.data.token }}{{ end }}"#;
    assert_eq!(with_created_data(read, json!({})), "example-token");
    let mounts = json!({ "secret": { "type": "kv-v2", "secrets": { "app": { "token": "first" } } } });
    assert_eq!(with_created_data(read, json!({ "stores": { "vault": { "mounts": mounts } } })), "example-token");
}
