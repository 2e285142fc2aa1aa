use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::{Config, RngSeed};
use wadi_functions::time::{DURATION, TIME};
use wadi_functions::{Host, helpers, sprig};
use wadi_template::{Budget, Function, Ty};

use crate::support::{functions_of, render_within};

const INTEGERS: &[&str] = &["0", "1", "-1", "4", "7", "4294967296", "9223372036854775807", "-9223372036854775808"];
const TEXTS: &[&str] =
    &[r#""""#, r#""a""#, r#""\xff é,""#, r#""a b c d e f g h i""#, r#""2006 002 Z07 .9""#, r#""${""#];
const TIMES: &[&str] = &[r#"(toDate "" "x")"#, "now", "(now.AddDate 9223372036854775807 -9223372036854775808 7)"];
const LISTS: &[&str] = &["nil", "(list nil 1)", r#"(splitList "" "ab")"#];
const MAPS: &[&str] = &["nil", r#"(dict "a" nil "a/b" dict)"#, r#"(dict "a" (splitn "" 1 "x"))"#];
const OTHERS: &[&str] =
    &["1e308", r#"(float64 "NaN")"#, "2i", "true", "(loop 1)", r#"(parseUint "18446744073709551615")"#];

fn awkward_values(ty: Ty) -> Vec<&'static str> {
    match ty.name {
        "int" | "int64" | "time.Duration" => INTEGERS.to_vec(),
        "string" => TEXTS.to_vec(),
        "time.Time" => TIMES.to_vec(),
        "[]interface {}" | "[]string" => LISTS.to_vec(),
        "map[string]interface {}" => MAPS.to_vec(),
        _ => [INTEGERS, TEXTS, TIMES, LISTS, MAPS, OTHERS].concat(),
    }
}

fn call(name: &str, function: &Function, choices: &[Index]) -> String {
    let arguments =
        choices.iter().enumerate().map_while(|(at, choice)| Some(*choice.get(&awkward_values(function.param(at)?.ty))));
    format!("{{{{ {name} {} }}}}", arguments.collect::<Vec<_>>().join(" "))
}

proptest! {
    #![proptest_config(Config { cases: 30, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    /// Tests check arithmetic for overflow, so this also shows that Go's wrapping is spelled out.
    #[test]
    fn awkward_arguments_give_a_result_or_an_error_in_words(choices in prop::collection::vec(any::<Index>(), 2..7)) {
        let time = choices[0].get(TIMES);
        let callees = [
            (String::new(), functions_of(helpers::GROUPS).collect::<Vec<_>>()),
            ("sprig_".into(), functions_of(sprig::GROUPS).collect()),
            (format!("{time}."), TIME.methods.iter().collect()),
            (format!("(now.Sub {time})."), DURATION.methods.iter().collect()),
        ];
        for (prefix, functions) in callees {
            for function in functions {
                let text = call(&format!("{prefix}{}", function.name), function, &choices);
                if let Err(error) = render_within(Budget::new(100_000), Host::default(), &text) {
                    prop_assert!(!error.to_string().contains("do not fit the signature"), "{}: {}", text, error);
                }
            }
        }
    }
}
