//! Input past a limit is refused, and never overflows the stack.

use wadi_hcl::limits::DEPTH;
use wadi_hcl::{Result, Scope, Source, Value, parse_expression, parse_file, parse_json_file};
use wadi_template::Budget;

/// A small budget keeps these tests quick in a debug build.
fn evaluate(expression: &str) -> Result<Value> {
    parse_expression(&Source::new("", expression))?.evaluate(&Scope::on_budget(Budget::new(3_000_000)).with_functions())
}

fn nested(open: &str, inner: &str, close: &str, depth: usize) -> String {
    [open.repeat(depth), inner.to_owned(), close.repeat(depth)].concat()
}

fn is_limit<T>(result: Result<T>) -> bool {
    result.is_err_and(|error| error.is_limit())
}

const NESTINGS: [(&str, &str); 9] = [
    ("(", ")"),
    ("[", "]"),
    ("{a=", "}"),
    ("-", ""),
    ("abs(", ")"),
    ("\"${", "}\""),
    ("true?1:", ""),
    ("[for x in [1] : ", "]"),
    ("", "[*]"),
];

#[test]
fn deep_nesting_is_refused() {
    for (open, close) in NESTINGS {
        assert!(is_limit(evaluate(&nested(open, "1", close, 20_000))), "{open}{close}");
    }
    assert!(is_limit(evaluate(&format!("\"{}\"", nested("%{if true}", "", "%{endif}", 20_000)))));
    assert!(is_limit(parse_file(&Source::new("", nested("a {\n", "", "}\n", 20_000)))));
    assert!(is_limit(parse_json_file(&Source::new("", nested("[", "", "]", 20_000)))));
    for function in ["jsondecode", "yamldecode"] {
        assert!(is_limit(evaluate(&format!("{function}(\"{}\")", nested("[", "", "]", 500)))), "{function}");
    }
}

#[test]
fn nesting_up_to_the_limit_is_evaluated() {
    for (open, close) in NESTINGS {
        assert!(evaluate(&nested(open, "1", close, DEPTH - 2)).is_ok(), "{open}{close}");
    }
}

#[test]
fn long_chains_are_not_nesting() {
    assert_eq!(evaluate(&nested("1+", "1", "", 20_000)).ok(), Some(20_001.into()));
    assert!(evaluate(&nested("", "1", ".a", 20_000)).is_err_and(|error| !error.is_limit()));
}

#[test]
fn growth_is_refused_even_inside_try() {
    let doubling = |double: &str| {
        (0..40).fold("\"abcdefgh\"".to_owned(), |inner, _| format!("[for x in [{inner}] : {double}][0]"))
    };
    let costly = [
        doubling("[x, x]"),
        doubling("\"${x}${x}\""),
        "[for a in range(1000) : [for b in range(1000) : [for c in range(1000) : 1]]]".to_owned(),
        "setproduct(range(1000), range(1000), range(1000))".to_owned(),
        "indent(9000000000000, \"a\\nb\")".to_owned(),
        "format(\"%99999999999999999999d\", 1)".to_owned(),
        "1e1000 * 1e1000".to_owned(),
        "1e999999999".to_owned(),
        "bcrypt(\"a\", 31)".to_owned(),
    ];
    for expression in costly {
        assert!(is_limit(evaluate(&format!("try({expression}, 1)"))), "{expression}");
    }
}

#[test]
fn many_empty_lists_that_would_each_take_a_large_type_are_refused() {
    let (large, empty) = ("[{for n in range(1000) : n => n}]", "[for n in range(1000) : []]");
    for expression in [
        format!("convert(concat([{large}], {empty}), list(any))"),
        format!("distinct(concat([{large}], {empty}))"),
        format!("true ? {empty} : [distinct({large})]"),
    ] {
        assert!(is_limit(evaluate(&expression)), "{expression}");
    }
}

#[test]
fn a_column_is_right_on_a_very_long_line() {
    let source = Source::new("a.hcl", "é".repeat(100_000));
    assert_eq!(source.span(199_998..200_000).to_string(), "a.hcl:1,100000-100001");
}
