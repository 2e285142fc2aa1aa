use serde_json::json;
use wadi_scenario::{Edit, Fix, FixError};

use crate::scenario;

fn edits(edits: &[(usize, usize, &str)]) -> Fix {
    let edit = |&(start, end, text): &(_, _, &str)| Edit { file: "main.tpl".into(), start, end, text: text.into() };
    Fix { edits: edits.iter().map(edit).collect(), ..Fix::default() }
}

fn patch(operations: serde_json::Value) -> Fix {
    Fix { patch: serde_json::from_value(operations).unwrap(), ..Fix::default() }
}

#[test]
fn edits_count_bytes_of_the_text_as_it_was() {
    let mut fixed = scenario("");
    fixed.apply(&edits(&[(6, 6, "!"), (1, 3, "e"), (0, 0, "<"), (0, 0, ">")])).unwrap();
    assert_eq!(fixed.files["main.tpl"], "<>hello!");
}

#[test]
fn a_patch_creates_what_its_path_lacks_and_keeps_numbers() {
    let vault = r#""vault": {"mounts": {"kv": {"type": "kv-v1", "secrets": {"a": {"n": 1.10}}}}}"#;
    let mut fixed = scenario(&format!(r#""env": {{"A": "1"}}, "stores": {{{vault}}}"#));
    let operations = json!([
        {"op": "add", "path": "/stores/consul/kv/a~1b", "value": "1"},
        {"op": "add", "path": "/stores/nomad/variables/-", "value": {"path": "p"}},
        {"op": "replace", "path": "/options/env", "value": true},
        {"op": "remove", "path": "/env/A"},
    ]);
    fixed.apply(&patch(operations)).unwrap();
    let stores =
        format!(r#"{{{vault}, "consul": {{"kv": {{"a/b": "1"}}}}, "nomad": {{"variables": [{{"path": "p"}}]}}}}"#);
    assert_eq!(fixed, scenario(&format!(r#""options": {{"env": true}}, "stores": {stores}"#)));
}

#[test]
fn a_fix_that_does_not_fit_changes_nothing() {
    let refusal = |fix: Fix| {
        let mut unfixed = scenario("");
        let error = unfixed.apply(&fix).unwrap_err();
        assert_eq!(unfixed, scenario(""));
        error
    };
    for misfit in [&[(2, 3, "")][..], &[(0, 7, "")], &[(4, 3, "")], &[(0, 4, ""), (3, 5, "")]] {
        assert_eq!(refusal(edits(misfit)), FixError::Edit("main.tpl".into()));
    }
    assert_eq!(refusal(patch(json!([{"op": "remove", "path": "/env/A"}]))), FixError::Path("/env/A".into()));
    assert!(matches!(refusal(patch(json!([{"op": "add", "path": "/mode", "value": 1}]))), FixError::Scenario(_)));
}
