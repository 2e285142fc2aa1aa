//! Seeded properties of the parsers, the numbers and the encoders.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use wadi_hcl::{
    Number, Origin, Quoting, Result, Scope, Source, Value, decode_json, encode_json, function_names, parse_expression,
    parse_file, parse_json_file,
};

fn evaluate(expression: &str, v: &Value) -> Result<Value> {
    parse_expression(&Source::new("", expression))?
        .evaluate(&Scope::new().with_functions().keeping_unknown_names().with("v", v.clone()))
}

/// Text made of the pieces that matter to the parsers.
fn soup() -> impl Strategy<Value = String> {
    const PIECES: &str = "\" { } [ ] ( ) ${ %{ ~} ${~ $ % $${ \\ \\u00e9 \\n , . ... = : ? * - ! == a b é 1 0.5 1e3 null true for in if \
                          else endif endfor <<E\n <<-E\n E\n \n \r\n # /* */ v => \t";
    let pieces: Vec<&str> = PIECES.split(' ').chain([" "; 8]).collect();
    prop::collection::vec(select(pieces), 0..16).prop_map(|pieces| pieces.concat())
}

fn value() -> impl Strategy<Value = Value> {
    let words = [
        "10.0.0.0/8",
        "fd00::/128",
        "2020-01-02T03:04:05Z",
        "2020-01-02T03:04:05+0é",
        "%s%[2]d",
        "%.3g",
        "a,b\n1,\"",
        "1h",
        "~/*",
    ];
    let leaf = prop_oneof![
        Just(Value::NULL),
        any::<bool>().prop_map(Value::from),
        select(vec![0, 1, 2, -1, 33, i64::MAX, i64::MIN]).prop_map(Value::from),
        "-?[0-9]{1,20}\\.[0-9]{1,20}".prop_filter_map("a number", |text| Number::parse(&text).map(Value::from)),
        select(words.to_vec()).prop_map(Value::from),
        soup().prop_map(Value::from),
    ];
    leaf.prop_recursive(3, 12, 3, |inner| {
        prop_oneof![
            prop::collection::vec(inner.clone(), 0..3).prop_map(Value::tuple),
            prop::collection::btree_map("[a-c \"]{0,2}|for|null", inner, 0..3).prop_map(Value::object),
        ]
    })
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_text_gives_a_value_or_an_error_inside_it(text in soup()) {
        let (quoted, heredoc) = (format!("\"{text}\""), format!("<<-Z\n{text}\nZ\n"));
        for expression in [&text, &quoted, &heredoc] {
            let source = Source::new("", format!("a = {expression}"));
            let json = Source::new("", format!("{{\"a\": {expression}}}"));
            let errors = [parse_file(&source).err(), parse_json_file(&json).err(), evaluate(expression, &Value::NULL).err()];
            for span in errors.iter().flatten().filter_map(|error| error.span.as_ref()) {
                prop_assert!(span.source.text().get(span.start..span.end).is_some(), "{span}");
            }
        }
    }

    #[test]
    fn escaped_text_comes_back_and_verbatim_pieces_match_their_source(text in soup()) {
        // A `$` just before an escaped `${` cannot be written.
        prop_assume!(!text.contains("$${") && !text.contains("%%{"));
        let quoted = format!("\"{}\"", Quoting::Quoted.escape(&text));
        let heredoc = format!("<<Z\n{}\nZ\n", Quoting::Heredoc.escape(&text));
        for (expression, expected) in [(quoted, text.clone()), (heredoc, format!("{text}\n"))] {
            let value = evaluate(&expression, &Value::NULL).map_err(|error| TestCaseError::fail(error.to_string()))?;
            let result = value.as_text().cloned().unwrap_or_default();
            prop_assert_eq!(result.as_str(), expected);
            prop_assert_eq!(result.pieces().iter().map(|piece| piece.range.len()).sum::<usize>(), result.len());
            for piece in result.pieces().iter().filter(|piece| piece.origin == Origin::Verbatim) {
                prop_assert_eq!(&result[piece.range.clone()], piece.span.text());
            }
        }
    }

    #[test]
    fn values_survive_printing_and_encoding(value in value()) {
        let json = encode_json(&value).map_err(TestCaseError::fail)?;
        prop_assert_eq!(decode_json(&Source::new("", json.as_str())).ok(), Some(value.clone()));
        if !json.contains("$${") && !json.contains("%%{") {
            prop_assert_eq!(evaluate(&value.to_string(), &Value::NULL).ok(), Some(value.clone()));
        }
        // A YAML block scalar that looks like a number or a null is read as one.
        if !json.contains("\\n") {
            prop_assert_eq!(evaluate("yamldecode(yamlencode(v))", &value).ok(), Some(value));
        }
    }

    #[test]
    fn decimals_print_as_typed(text in "-?[1-9][0-9]{0,40}(\\.[0-9]{0,40}[1-9])?") {
        prop_assert_eq!(Number::parse(&text).map(|number| number.to_string()), Some(text));
    }

    #[test]
    fn whole_numbers_are_exact(a in any::<i64>(), b in any::<i64>().prop_filter("a divisor", |b| *b != 0)) {
        let (wide_a, wide_b) = (i128::from(a), i128::from(b));
        let result = evaluate(&format!("[{a} + {b}, {a} - {b}, {a} * {b}, {a} % {b}, {a} < {b}]"), &Value::NULL);
        let expected = format!("[{}, {}, {}, {}, {}]", wide_a + wide_b, wide_a - wide_b, wide_a * wide_b, wide_a % wide_b, a < b);
        prop_assert_eq!(result.ok().map(|value| value.to_string()), Some(expected));
    }

    #[test]
    fn no_arguments_make_a_function_panic(arguments in prop::collection::vec(value(), 0..4)) {
        let arguments = Value::tuple(arguments);
        for name in function_names().filter(|name| *name != "bcrypt") {
            if let Err(error) = evaluate(&format!("{name}(v...)"), &arguments) {
                prop_assert!(error.span.is_some() && !error.detail.is_empty());
            }
        }
    }
}

#[test]
fn there_are_as_many_functions_as_in_nomad() {
    assert_eq!(function_names().collect::<std::collections::BTreeSet<_>>().len(), 83);
}
