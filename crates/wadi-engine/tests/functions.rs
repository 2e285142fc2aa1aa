use std::collections::BTreeSet;

use wadi_engine::{example_scenario, functions, render};
use wadi_scenario::assist::FunctionInfo;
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
        let report = render(&example_scenario(&function.name, Mode::Template).unwrap());
        assert_eq!(
            report.files.get("out"),
            Some(&Content::Text(function.output)),
            "{}: {:?}",
            function.name,
            report.message
        );
    }
}

/// In docs/functions.md, everything after this line is made from the declarations.
const GENERATED: &str =
    "<!-- Made from the declarations by `WADI_UPDATE=1 cargo test -p wadi-engine --test functions`. -->\n";

/// Text as a table cell shows it literally. A line break is drawn as `⏎`.
fn code(text: &str) -> String {
    let text = text.replace('|', r"\|").replace('\n', "⏎");
    match text.as_str() {
        "" => "(nothing)".into(),
        _ if text.contains('`') => format!("`` {text} ``"),
        _ => format!("`{text}`"),
    }
}

#[test]
fn the_reference_is_current() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/functions.md");
    let written = std::fs::read_to_string(path).unwrap();
    let mut page = format!("{}{GENERATED}", written.split(GENERATED).next().unwrap());
    for family in functions(Mode::Template).chunk_by_mut(|left, right| left.family == right.family) {
        family.sort_by_key(|function| function.name.to_lowercase());
        page += &format!(
            "\n## {}\n\n| function | what it does | example | renders |\n| --- | --- | --- | --- |\n",
            family[0].family
        );
        for function in family {
            let [signature, example, output] =
                [&function.signature, &function.example, &function.output].map(|text| code(text));
            page += &format!("| {signature} | {} | {example} | {output} |\n", function.help.replace('|', r"\|"));
        }
    }
    if std::env::var_os("WADI_UPDATE").is_some() {
        return std::fs::write(path, page).unwrap();
    }
    assert!(written == page, "docs/functions.md is stale: run this test with WADI_UPDATE=1");
}

#[test]
fn every_function_of_a_pack_has_an_example_that_renders_as_shown() {
    let unlike = |function: &FunctionInfo| {
        let mut scenario = example_scenario(&function.name, Mode::Pack).unwrap();
        // nomad-pack would leave out a blank output.
        scenario.files.get_mut("templates/example.txt.tpl").unwrap().insert(0, '>');
        let report = render(&scenario);
        let is_shown = report.files.get("shop/example.txt") == Some(&Content::Text(format!(">{}", function.output)));
        (!is_shown || !function.example.contains(&function.name))
            .then(|| format!("{}: {} gives {:?} {:?}", function.name, function.example, report.files, report.message))
    };
    let failures: Vec<_> = functions(Mode::Pack).iter().filter_map(unlike).collect();
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}
