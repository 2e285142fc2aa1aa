//! Every byte of a string can be traced to where it was typed.

use std::collections::BTreeMap;

use wadi_hcl::{Origin, Quoting, Scope, Source, Text, parse_expression, parse_json_file};

fn evaluate(expression: &str, scope: &Scope) -> Text {
    let expr = parse_expression(&Source::new("job.hcl", expression)).expect("it parses");
    expr.evaluate(scope).expect("it has a value").as_text().expect("it is a string").placed_at(expr.span())
}

fn scope<'a>() -> Scope<'a> {
    Scope::new().with_functions().keeping_unknown_names()
}

/// What was typed for the first `part` of `text`, in which file, and how.
fn typed(text: &Text, part: &str) -> (String, String, Quoting, Origin) {
    let start = text.find(part).expect("the text holds the part");
    let (span, piece) =
        (text.locate(start..start + part.len()).expect("it has a place"), &text.pieces_in(start..start + 1)[0]);
    (span.text().to_owned(), span.source.name().to_owned(), piece.quoting, piece.origin)
}

fn in_job(text: &str, quoting: Quoting, origin: Origin) -> (String, String, Quoting, Origin) {
    (text.to_owned(), "job.hcl".to_owned(), quoting, origin)
}

#[test]
fn a_heredoc_is_traced_through_dedenting_and_escapes() {
    let text = evaluate("<<-EOT\n    é one\n      $${two} ${THREE} ${2 + 2}\n    EOT\n", &scope());
    assert_eq!(text.as_str(), "é one\n  ${two} ${THREE} 4\n");
    assert_eq!(typed(&text, "one"), in_job("one", Quoting::Heredoc, Origin::Verbatim));
    assert_eq!(typed(&text, "${two}"), in_job("$${two}", Quoting::Heredoc, Origin::Escape));
    assert_eq!(typed(&text, "${THREE}"), in_job("${THREE}", Quoting::Heredoc, Origin::KeptName));
    assert_eq!(typed(&text, "4"), in_job("${2 + 2}", Quoting::Heredoc, Origin::Computed));
    assert_eq!(typed(&text, "one\n  $").0, "one\n      $${");
}

#[test]
fn a_quoted_string_is_traced_through_its_escapes() {
    let text = evaluate(r#""a\n{{ key \"\u00e9\" }}""#, &scope());
    assert_eq!(typed(&text, "key \"é\""), in_job(r#"key \"\u00e9\""#, Quoting::Quoted, Origin::Verbatim));
}

#[test]
fn a_value_keeps_its_place_through_variables_and_functions() {
    let files = BTreeMap::from([("conf/a.tpl".to_owned(), " x\n{{ y }} ".to_owned())]);
    let scope = scope().with_files(&files);
    let scope = scope.with("inner", evaluate(r#"trimspace(file("./conf/a.tpl"))"#, &scope).into());
    let text = evaluate(r#"join("-", [format("<%s>", indent(2, replace(inner, "x", "z"))), upper("w")])"#, &scope);
    assert_eq!(text.as_str(), "<z\n  {{ y }}>-W");
    assert_eq!(
        typed(&text, "{{ y }}"),
        ("{{ y }}".to_owned(), "conf/a.tpl".to_owned(), Quoting::Plain, Origin::Verbatim)
    );
    assert_eq!(typed(&text, "z"), in_job("z", Quoting::Quoted, Origin::Verbatim));
    assert_eq!(typed(&text, "W").3, Origin::Computed);
}

#[test]
fn composing_characters_moves_no_other_place() {
    let text = evaluate("\"e\u{301} after\"", &scope());
    assert_eq!(typed(&text, "é").0, "e\u{301}");
    assert_eq!(typed(&text, "after"), in_job("after", Quoting::Quoted, Origin::Verbatim));
}

#[test]
fn a_json_string_is_traced_through_both_kinds_of_escape() {
    let body =
        parse_json_file(&Source::new("job.hcl", r#"{"data": "\"a\"\n$${b} ${upper(\"c\")} d"}"#)).expect("it parses");
    let value = body.attributes().expect("it has attributes")[0].expr.evaluate(&scope()).expect("it has a value");
    let text = value.as_text().expect("it is a string");
    assert_eq!(text.as_str(), "\"a\"\n${b} C d");
    assert_eq!(typed(text, "${b}").0, "$${b}");
    assert_eq!(typed(text, "C").0, r#"${upper(\"c\")}"#);
    assert_eq!(typed(text, " d"), in_job(" d", Quoting::Quoted, Origin::Verbatim));
}
