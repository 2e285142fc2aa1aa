use wadi_scenario::{MAX_SCENARIO_BYTES, Scenario, ScenarioError};

use crate::scenario;

#[test]
fn a_byte_order_mark_and_crlf_change_nothing() {
    let clean = scenario(r#""env": {"A": "1"}"#);
    assert_eq!(
        Scenario::from_json(&format!("\u{feff}\r\n{}", clean.to_pretty_json().replace('\n', "\r\n"))),
        Ok(clean)
    );
}

#[test]
fn defaults_and_nulls_are_not_written() {
    let json = scenario(r#""env": null, "stores": {"consul": {"kv": {}}}, "options": {"env": false}"#).to_json();
    assert_eq!(json, r#"{"version":1,"mode":"template","files":{"main.tpl":"héllo"}}"#);
}

#[test]
fn of_two_consul_keys_with_one_name_the_later_counts() {
    let kv = |keys: &str| scenario(&format!(r#""stores": {{"consul": {{"kv": {{{keys}}}}}}}"#));
    assert_eq!(kv(r#""b": "1", "a": "2", "b": "3""#), kv(r#""a": "2", "b": "3""#));
}

#[test]
fn unknown_fields_survive_and_are_listed() {
    let original = scenario(
        r#""$schema": "s", "colour": [1.10], "stores": {
            "vault": {"mounts": {"a/b": {"type": "kv-v1", "secret": {}}}},
            "nomad": {"variables": [{"path": "p", "Items": {}}]}
        }"#,
    );
    assert!(original.to_json().contains(r#""colour":[1.10]"#));
    assert_eq!(Scenario::from_json(&original.to_json()).unwrap(), original);

    let fields = original.unknown_fields();
    let listed: Vec<_> = fields.iter().map(|field| (field.pointer.as_str(), field.nearest)).collect();
    let expected = [
        ("/colour", None),
        ("/stores/vault/mounts/a~1b/secret", Some("secrets")),
        ("/stores/nomad/variables/0/Items", Some("items")),
    ];
    assert_eq!(listed, expected);
}

#[test]
fn each_refusal_names_its_cause() {
    let refusal = |text: &str| Scenario::from_json(text).unwrap_err();
    assert_eq!(refusal("\u{feff} \n"), ScenarioError::Empty);
    assert_eq!(refusal(&" ".repeat(MAX_SCENARIO_BYTES + 1)), ScenarioError::TooLarge);
    assert_eq!(refusal(r#"{"files": [], "version": 2}"#), ScenarioError::Version(2));
    assert_eq!(
        refusal("{\"version\": 1,\n\"mode\": \"job\"}").to_string(),
        "not a valid scenario: missing field `files` at line 2, column 14"
    );
    assert!(refusal(r#"{"stores": {"consul": {"kv": {"a": {"base64": "!"}}}}}"#).to_string().contains("bad base64"));
    let deep = format!(r#"{{"other": {}{}}}"#, "[".repeat(100_000), "]".repeat(100_000));
    assert!(refusal(&deep).to_string().contains("nest more than 64 deep"));
}
