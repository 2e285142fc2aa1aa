//! What a pack's size alone does not show is paid for, and the ordinary stays cheap.

use wadi_pack::functions::{EXAMPLE_FILE, EXAMPLE_SCENARIO};
use wadi_pack::{Error, render, resolve};
use wadi_scenario::Scenario;
use wadi_template::Budget;

fn pack(path: &str, text: &str, stores: &str) -> Scenario {
    let mut scenario = Scenario::from_json(EXAMPLE_SCENARIO).expect("it is a scenario");
    scenario.files.insert(path.into(), text.into());
    let stored =
        Scenario::from_json(&format!(r#"{{"version": 1, "mode": "pack", "files": {{}}, "stores": {stores}}}"#));
    (scenario.stores, scenario.var_sources) = (stored.expect("they are stores").stores, vec!["consul:///shop".into()]);
    scenario
}

/// A small budget keeps these tests quick in a debug build.
fn meets_limit(ty: &str, default: &str, stored: Option<&str>) -> bool {
    let variables = format!("variable \"v\" {{\ntype = {ty}\ndefault = {default}\n}}\n");
    let keys = stored.map(|text| format!(r#""shop/v": "{text}""#)).unwrap_or_default();
    let scenario = pack("variables.hcl", &variables, &format!(r#"{{"consul": {{"kv": {{{keys}}}}}}}"#));
    let errors = resolve(&scenario, &mut Budget::new(2_000_000)).errors;
    assert!(errors.iter().all(Error::is_limit), "{errors:?}");
    !errors.is_empty()
}

fn object(attributes: usize, ty: &str) -> String {
    format!("object({{{}}})", (0..attributes).map(|n| format!("a{n} = {ty},")).collect::<String>())
}

#[test]
fn many_empty_values_of_a_large_type_meet_a_limit() {
    let ty = format!("list(list({}))", object(500, "bool"));
    for item in ["null", "[]"] {
        let list = |count| format!("[{}]", vec![item; count].join(","));
        assert_eq!([1, 500].map(|count| meets_limit(&ty, &list(count), None)), [false, true]);
        assert_eq!([1, 500].map(|count| meets_limit(&ty, "[]", Some(&list(count)))), [false, true]);
    }
}

#[test]
fn the_defaults_of_a_type_share_the_budget() {
    let ten = "[0, 1, 2, 3, 4, 5, 6, 7, 8, 9]";
    let costly = format!("optional(number, [for a in {ten} : [for b in {ten} : [for c in {ten} : c]]][0][0][0])");
    assert_eq!([1, 100].map(|count| meets_limit(&object(count, &costly), "{}", None)), [false, true]);
}

#[test]
fn a_template_can_read_each_of_many_nomad_variables() {
    let variables: Vec<_> = (0..2000).map(|n| format!(r#"{{"path": "p{n}", "items": {{"a": "x"}}}}"#)).collect();
    let template = r#"[[ range nomadVariables "" ]][[ (nomadVariable .Path "").Items.a ]][[ end ]]"#;
    let scenario = pack(EXAMPLE_FILE, template, &format!(r#"{{"nomad": {{"variables": [{}]}}}}"#, variables.join(",")));
    let mut budget = Budget::default();
    let rendered = render(&resolve(&scenario, &mut budget), &scenario, &Default::default(), &mut budget).unwrap();
    assert_eq!(rendered.runs[0].execution.output, b"x".repeat(2000));
}
