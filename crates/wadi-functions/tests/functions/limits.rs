use wadi_template::Fault;

use crate::support::render;

const HOLDS_ITSELF: &str = r#"{{ $v := sprig_dict }}{{ $_ := sprig_set $v "self" $v }}"#;
const DOUBLES: &str = r#"{{ $v := sprig_dict }}{{ range 60 }}{{ $v = sprig_dict "a" $v "b" $v }}{{ end }}"#;

fn assert_refused(text: &str) {
    let error = render(text).err().unwrap_or_else(|| panic!("{text} rendered"));
    assert!(matches!(error.fault, Fault::Limit(_)), "{text}: {error}");
}

#[test]
fn huge_results_are_refused_before_they_are_built() {
    for call in [
        r#"sprig_repeat 9223372036854775807 "ab""#,
        r#"sprig_nindent 4000000000 "a""#,
        r#"sprig_repeat 9000 "a\n" | indent 9000"#,
        r#"sprig_repeat 9000 "a" | replaceAll "" (sprig_repeat 9000 "b")"#,
        r#"sprig_repeat 9000 "a" | regexReplaceAll "" (sprig_repeat 9000 "b")"#,
        r#"sprig_until 9000 | sprig_join (sprig_repeat 9000 "b")"#,
        r#"sprig_repeat 9000 "a" | sprig_wrapWith 1 (sprig_repeat 9000 "b")"#,
        "sprig_until 3000000000",
        "sprig_untilStep -9223372036854775808 9223372036854775807 1",
        "sprig_seq 3000000000",
        "randAlpha 30000000",
    ] {
        assert_refused(&format!("{{{{ {call} }}}}"));
    }
}

#[test]
fn walks_end_on_a_map_that_holds_itself() {
    for walk in [
        "toJSON",
        "toYAML",
        "toTOML",
        "spew_sdump",
        r#"spew_sprintf "%v""#,
        "sprig_deepCopy",
        "sprig_toJson",
        "mergeMap $v",
    ] {
        assert_refused(&format!("{HOLDS_ITSELF}{{{{ {walk} $v }}}}"));
    }
}

#[test]
fn walks_end_on_a_map_that_shares_its_parts() {
    for walk in ["toJSONPretty", "spew_sdump", "sprig_deepCopy"] {
        assert_refused(&format!("{DOUBLES}{{{{ {walk} $v }}}}"));
    }
}

#[test]
fn deep_documents_and_patterns_are_refused() {
    assert_refused(r#"{{ sprig_repeat 100000 "[" | parseJSON }}"#);
    assert_refused(r#"{{ sprig_repeat 100000 "[" | parseYAML }}"#);
    assert_refused(r#"{{ regexMatch (sprig_repeat 5000 "(") "a" }}"#);
}

#[test]
fn yaml_aliases_cannot_explode() {
    let levels: String = (0..30).map(|level| format!("- &n{} [*n{level}, *n{level}]\n", level + 1)).collect();
    let error = render(&format!("{{{{ parseYAML `- &n0 a\n{levels}` }}}}")).unwrap_err();
    assert!(error.to_string().ends_with("yaml: document contains excessive aliasing"), "{error}");
}

#[test]
fn finding_all_matches_takes_linear_work() {
    assert_eq!(render(r#"{{ sprig_repeat 50000 "a" | regexReplaceAll "(a*)*b|a" "" | len }}"#).unwrap(), "0");
}
