use base64::prelude::{BASE64_STANDARD, Engine};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use wadi_functions::json::Style;
use wadi_functions::regexp::Regex;
use wadi_functions::time::{Location, RFC3339_NANO, Time, format_duration, parse_duration};
use wadi_functions::url::Url;
use wadi_functions::{encoding, json, path, toml, yaml};
use wadi_template::types::{DICT, LIST};
use wadi_template::{Budget, Value, format};

use crate::support::render;

/// Text made of the given pieces, which reaches far deeper into a parser than random bytes do.
fn text_of(pieces: &'static str) -> impl Strategy<Value = String> {
    let pieces: Vec<_> = pieces.split('¦').collect();
    prop::collection::vec(prop::sample::select(pieces), 0..14).prop_map(|chosen| chosen.concat())
}

const YAML: &str =
    "a¦b c¦ ¦  ¦\n¦\r¦\t¦- ¦: ¦:¦? ¦[¦]¦{¦}¦,¦!¦!!¦!<¦>¦|¦|+¦&a¦*a¦<<¦'¦\"¦\\¦\\u¦#¦%¦%TAG ¦---¦...¦1¦é¦\u{2028}¦🚀";

fn document() -> impl Strategy<Value = Value> {
    let text = || prop_oneof![text_of(YAML), "[a-z ]{70,120}"];
    let leaf = prop_oneof![
        text().prop_map(Value::from),
        any::<bool>().prop_map(Value::from),
        (0..99).prop_map(|n| f64::from(n).into())
    ];
    leaf.prop_recursive(3, 12, 3, move |inner| {
        prop_oneof![
            prop::collection::vec(inner.clone(), 0..3).prop_map(|items| Value::list(&LIST, items)),
            prop::collection::vec((text().prop_filter("a merge key", |key| key != "<<"), inner), 0..3)
                .prop_map(|entries| Value::map(&DICT, entries)),
        ]
    })
}

fn shown(value: &Value) -> String {
    format::show(value, 'v').unwrap_or_default()
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn what_is_written_reads_back(value in document()) {
        let budget = &mut Budget::default();
        let as_json = json::write(&value, Style::PRETTY, budget).unwrap();
        prop_assert_eq!(shown(&json::parse(&as_json, budget).unwrap()), shown(&value));
        let as_yaml = yaml::write(&value, budget).unwrap();
        prop_assert_eq!(shown(&yaml::parse(&as_yaml, budget).unwrap()), shown(&value));
    }

    #[test]
    fn yaml_errors_lie_within_the_text(text in text_of(YAML)) {
        _ = yaml::parse(text.as_bytes(), &mut Budget::default());
        prop_assert!(yaml::check(text.as_bytes()).err().is_none_or(|error| error.offset <= text.len()));
    }

    #[test]
    fn json_check_agrees_with_parse(text in text_of("[¦]¦{¦}¦\"¦\\¦u¦d83d¦:¦,¦-¦0¦1¦.¦true¦nu¦ ¦é")) {
        prop_assert_eq!(json::check(text.as_bytes()).is_ok(), json::parse(text.as_bytes(), &mut Budget::default()).is_ok());
    }

    #[test]
    fn replacing_each_match_with_itself_changes_nothing(
        pattern in text_of(r"a¦é¦.¦(¦)¦(?i)¦(?:¦|¦*¦+¦?¦{2}¦{¦[¦]¦^¦$¦-¦\¦\b¦\W¦\Q¦\x{¦[:alpha:]"),
        text in prop::collection::vec(prop::sample::select(&b"aA \n\xc3\xa9\xff"[..]), 0..8),
    ) {
        if let Ok(regex) = Regex::new(pattern.as_bytes(), &mut Budget::default()) {
            prop_assert_eq!(regex.replace_all(&text, b"${0}", &mut Budget::default()).unwrap(), text);
        }
    }

    #[test]
    fn durations_read_back(duration in prop_oneof![any::<i64>(), -5_000_000_000..5_000_000_000i64]) {
        prop_assert_eq!(parse_duration(format_duration(duration).as_bytes()), Ok(duration));
    }

    #[test]
    fn times_read_back(unix in -62_000_000_000..250_000_000_000i64, nanosecond in 0..1_000_000_000u32, hours in 1..12) {
        let time = Time::from_unix(unix, nanosecond).in_location(Location::Fixed(String::new(), hours * -3600));
        prop_assert_eq!(Time::parse(RFC3339_NANO, &time.format(RFC3339_NANO), Location::Utc), Ok(time));
    }

    #[test]
    fn base64_reads_back_across_line_breaks(bytes in any::<Vec<u8>>(), place in any::<prop::sample::Index>()) {
        let mut text = BASE64_STANDARD.encode(&bytes);
        text.insert_str(place.index(text.len() + 1), "\r\n");
        prop_assert_eq!(encoding::base64_decode(text.as_bytes()), Ok(bytes));
    }

    #[test]
    fn a_clean_path_stays_as_it_is(text in text_of("/¦.¦..¦a")) {
        let clean = path::clean(text.as_bytes());
        prop_assert_eq!(path::clean(&clean), clean);
    }

    #[test]
    fn urls_with_a_host_read_back(rest in text_of("a¦/¦:¦@¦%20¦%¦?¦#¦80¦[::1]¦é")) {
        if let Some(url) = Url::parse(format!("https://{rest}").as_bytes()).ok().filter(|url| !url.host.is_empty()) {
            prop_assert_eq!(Url::parse(&url.to_bytes()), Ok(url));
        }
    }

    #[test]
    fn a_version_meets_the_constraint_that_spells_it(version in text_of("v¦1¦0¦.¦-¦+¦rc")) {
        if render(&format!("{{{{ semver `{version}` }}}}")).is_ok() {
            prop_assert_eq!(render(&format!("{{{{ semverCompare `>= {version}` `{version}` }}}}")).unwrap(), "true");
        }
    }
}

#[test]
fn inputs_that_make_libyaml_safer_panic_are_read() {
    assert_eq!(render(r#"{{ (parseYAML "a: |\n  x").a | toJSON }}"#).unwrap(), r#""x""#);
    assert_eq!(render(r#"{{ parseYAML "[!a, b, 'x !y, z']" }}"#).unwrap(), "[b x !y, z]");
    assert!(yaml::check(b"\"\\").is_err());
}

#[test]
fn checks_say_where_a_text_goes_wrong() {
    assert_eq!(json::check(b"{\"a\": 1,}").unwrap_err().offset, 8);
    assert_eq!(yaml::check(b"a: 1\n---\nb: c: d\n").unwrap_err().offset, 13);
    assert_eq!(toml::check("a = 1\na = 2\n").unwrap_err().offset, 6);
}
