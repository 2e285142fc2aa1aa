//! Seeded properties of decoding stored strings, and of resolving and rendering whatever a pack holds.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use wadi_hcl::{Source, Type, TypeSyntax, Value};
use wadi_pack::functions::{EXAMPLE_FILE, EXAMPLE_SCENARIO};
use wadi_pack::{Refusal, decode_stored, output, render, resolve};
use wadi_scenario::Scenario;
use wadi_template::Budget;

/// Text made of the pieces that a parser cares about.
fn soup(pieces: &'static str) -> impl Strategy<Value = String> {
    let pieces: Vec<_> = pieces.split('~').collect();
    prop::collection::vec(select(pieces), 0..14).prop_map(|pieces| pieces.concat())
}

/// A type without `any`, and a value of it.
fn typed_value() -> impl Strategy<Value = (Type, Value)> {
    let leaf = prop_oneof![
        any::<bool>().prop_map(|truth| (Type::Bool, truth.into())),
        any::<i64>().prop_map(|number| (Type::Number, number.into())),
        "[a-c\"\\\\{}\n é]{0,5}".prop_map(|text| (Type::String, text.into())),
    ];
    leaf.prop_recursive(3, 12, 3, |inner| {
        let list = |((ty, item), n): ((Type, Value), usize)| (Type::list(ty.clone()), Value::list(ty, vec![item; n]));
        let lists = (inner.clone(), 0..3_usize).prop_map(list);
        let objects = prop::collection::btree_map("[a-c]", inner, 0..3).prop_map(|parts| {
            let value = Value::object(parts.into_iter().map(|(name, (_, part))| (name, part)));
            (value.type_of(), value)
        });
        prop_oneof![lists, objects]
    })
}

fn decoded(text: &str, ty: &Type) -> Result<(Value, String), Refusal> {
    let decoded = decode_stored(text.as_bytes(), ty, &mut Budget::default()).expect("the text is short")?;
    Ok((decoded.value, String::from_utf8_lossy(decoded.unread).into_owned()))
}

fn type_named(text: &str) -> Type {
    let expr = wadi_hcl::parse_expression(&Source::new("", text)).expect("it is HCL");
    expr.to_type(TypeSyntax::Constraint).expect("it is a type")
}

fn seeded() -> ProptestConfig {
    ProptestConfig { rng_seed: RngSeed::Fixed(5), failure_persistence: None, ..ProptestConfig::default() }
}

const TYPES: &[&str] =
    &["number", "bool", "list(number)", "set(string)", "map(bool)", "tuple([number])", "object({a=number})", "any"];
const WORDS: &str = concat!(
    "var ~must_var ~vars ~meta ~metas ~deps ~deps_tree ~tpl ~toStringList ~toJson ~spewDump ~fileRelative ~index ~",
    r#""port" ~"zones.a" ~"_self" ~. ~.cache ~.none ~._self ~nil ~| ~(deps .) ~(metas .) "#
);

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_string_variable_takes_any_text_as_it_is(text in "[ -~\n]{0,20}") {
        prop_assert_eq!(decoded(&text, &Type::String).ok(), Some((text.into(), String::new())));
    }

    #[test]
    fn json_of_the_type_decodes_and_what_follows_is_dropped((ty, value) in typed_value(), rest in "[a-z]{0,3}") {
        prop_assume!(ty != Type::String);
        let text = format!("{} {rest}", wadi_hcl::encode_json(&value).unwrap());
        prop_assert_eq!(decoded(&text, &ty).ok(), Some((value, rest)));
    }

    #[test]
    fn what_decodes_has_the_declared_type(
        text in soup(r#"[~]~{~}~,~:~"a"~"type"~"value"~"number"~1~-~.5~e~true~null~ ~"~é"#),
        ty in select(TYPES).prop_map(type_named),
    ) {
        if let Ok((value, _)) = decoded(&text, &ty) {
            prop_assert!(ty == Type::Any || value.type_of() == ty, "{value}");
        }
    }

    #[test]
    fn the_kept_stretches_make_up_the_text(written in soup("<no value>~<no ~value>~a~\n")) {
        let kept: String = output::kept(written.as_bytes()).into_iter().map(|range| &written[range]).collect();
        prop_assert_eq!(kept.into_bytes(), output::text(written.as_bytes()));
    }

    #[test]
    fn an_error_of_a_var_file_lies_inside_it(text in soup("port~cache.size~.~ = ~1~\"~\n~{~}~[~]~,~<<E\n~${~#~é")) {
        let mut scenario = Scenario::from_json(EXAMPLE_SCENARIO).unwrap();
        scenario.files.insert("site.hcl".into(), text.clone());
        scenario.var_files.push("site.hcl".into());
        for error in resolve(&scenario, &mut Budget::default()).errors {
            if let wadi_pack::ErrorKind::Hcl(error) = error.kind {
                let span = error.span.clone().unwrap();
                prop_assert_eq!(span.source.text(), &text);
                prop_assert!(text.get(span.start..span.end).is_some(), "{error}");
            }
        }
    }

    #[test]
    fn any_action_runs_or_fails_in_words_that_end_the_whole_error(action in soup(WORDS)) {
        let mut scenario = Scenario::from_json(EXAMPLE_SCENARIO).unwrap();
        let short: Vec<_> = action.split_inclusive(' ').take(4).collect();
        scenario.files.insert(EXAMPLE_FILE.into(), format!("[[ {}]]", short.concat()));
        let mut budget = Budget::default();
        let rendered = render(&resolve(&scenario, &mut budget), &scenario, &Default::default(), &mut budget).unwrap();
        prop_assert_eq!(rendered.runs.len() + rendered.parse_errors.len(), 1);
        for error in rendered.runs.iter().filter_map(|run| run.execution.error.as_ref()) {
            prop_assert!(error.to_string().ends_with(&wadi_pack::shortened_message(error)));
        }
    }
}

#[test]
fn broken_json_is_refused_in_the_words_of_a_streaming_decoder() {
    for (ty, text, why) in [
        ("list(number)", "[1 2]", "failed to read list value: expected comma after array element"),
        ("list(number)", "[1,]", "failed to read list value: invalid character ']' looking for beginning of value"),
        ("list(number)", "[1}", "invalid character '}' after array element"),
        ("list(number)", "[1", "EOF"),
        ("list(string)", "[\"a", "failed to read list value: unexpected EOF"),
        ("map(number)", "{a: 1}", "failed to read map key: invalid character 'a'"),
        ("map(number)", "{\"a\" 1}", "failed to read map value: expected colon after object key"),
        (
            "map(number)",
            "{\"a\": 1,}",
            "failed to read map key: invalid character '}' looking for beginning of object key string",
        ),
        ("object({a=number})", "{\"b\": 1}", "unsupported attribute \"b\""),
        ("tuple([number])", "[]", "not enough tuple elements (need 1)"),
        ("any", "{\"value\": 1}", "missing type in dynamically-typed value"),
        ("number", "\"x\"", "a number is required"),
    ] {
        let refusal = decoded(text, &type_named(ty)).err();
        assert!(matches!(&refusal, Some(Refusal::Undecodable(given)) if given == why), "{text}: {refusal:?}");
    }
}
