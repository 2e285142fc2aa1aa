use std::collections::BTreeSet;

use wadi_engine::{example_scenario, functions, render};
use wadi_scenario::{Content, Mode};

#[test]
fn exactly_the_functions_of_nomad_are_declared() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/conformance/template-functions.txt");
    let listed: BTreeSet<_> = std::fs::read_to_string(path).unwrap().lines().map(String::from).collect();
    let declared: Vec<_> = functions(Mode::Template).into_iter().map(|function| function.name).collect();
    assert_eq!(declared.len(), listed.len());
    assert_eq!(BTreeSet::from_iter(declared), listed);
}

#[test]
fn every_function_has_help_and_an_example_that_renders_as_shown() {
    for function in functions(Mode::Template) {
        assert!(function.help.ends_with('.'), "{}", function.name);
        assert!(function.example.contains(&function.name), "{}", function.name);
        let report = render(&example_scenario(&function.name).unwrap());
        assert_eq!(
            report.files.get("out"),
            Some(&Content::Text(function.output)),
            "{}: {:?}",
            function.name,
            report.message
        );
    }
}
