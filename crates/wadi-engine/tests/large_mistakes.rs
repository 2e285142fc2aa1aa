//! Mistakes in large templates and stores, where a check that compared everything with everything would hang.

use wadi_engine::render;
use wadi_scenario::Scenario;

fn with_keys(text: &str, count: usize, value: &str) -> Scenario {
    let mut scenario = Scenario::template(text);
    let keys: serde_json::Map<_, _> = (0..count).map(|number| (format!("app/key{number}"), value.into())).collect();
    scenario.stores =
        serde_json::from_value(serde_json::json!({ "consul": { "kv": keys } })).expect("the keys are valid");
    scenario
}

fn codes(scenario: &Scenario) -> Vec<String> {
    render(scenario).diagnostics.into_iter().map(|diagnostic| diagnostic.code).collect()
}

#[test]
fn a_mistake_on_every_turn_of_a_loop_is_told_once() {
    let mut scenario = with_keys("{{ range tree \"app\" }}{{ .Key }}={{ .Value }}\n{{ end }}", 5_000, "a#b");
    scenario.options.env = true;
    assert_eq!(codes(&scenario), ["env-value-cut"]);
}

#[test]
fn a_slip_in_an_optional_key_is_found_among_many_keys() {
    let text = r#"{{ keyOrDefault "app/key1" "" }}"#.repeat(100) + r#"{{ keyOrDefault "app/key4321x" "" }}"#;
    let report = render(&with_keys(&text, 5_000, "a"));
    assert!(report.diagnostics[0].help.ends_with("Did you mean `app/key4321`?"), "{:?}", report.diagnostics);
}

#[test]
fn a_long_chain_of_fields_gets_a_shallow_placeholder() {
    let text = format!(r#"{{{{ with secret "kv/app" }}}}{{{{ .Data{} }}}}{{{{ end }}}}"#, ".a".repeat(50_000));
    assert_eq!(codes(&Scenario::template(text)), ["unknown-mount"]);
}

#[test]
fn long_actions_that_do_not_parse_are_explained() {
    let escaped_quotes = format!("{{{{ key \"{}", "\\\"".repeat(100_000));
    assert_eq!(codes(&Scenario::template(escaped_quotes)), ["unclosed-string"]);
    let brackets = format!("{{{{ $list := 1 }}}}{{{{ $list{} }}}}", "[0]".repeat(20_000));
    assert_eq!(codes(&Scenario::template(brackets)), ["bracket-index"]);
}

#[test]
fn a_list_too_large_to_print_is_not_read_through() {
    let text = r#"{{ $list := sprig_repeat 1000000 "a" | sprig_list }}
        {{ range 18 }}{{ $list = sprig_concat $list $list }}{{ end }}{{ $list }}"#;
    assert_eq!(codes(&Scenario::template(text)), ["limit-exceeded"]);
}

#[test]
fn optional_keys_of_a_large_map_draw_nothing() {
    let tests: String = (0..400).map(|number| format!("{{{{ if $map._x{number} }}}}{{{{ end }}}}")).collect();
    let text = format!(r#"{{{{ $map := sprig_repeat 20000 "," | sprig_split "," }}}}{tests}"#);
    assert!(codes(&Scenario::template(text)).is_empty());
}
