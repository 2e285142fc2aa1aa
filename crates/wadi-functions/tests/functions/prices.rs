//! The step limit bounds time only if slow work takes more steps than quick work does.

use wadi_functions::Host;
use wadi_template::{Budget, Fault};

use crate::support::{render, render_within};

/// Whether `call`, with `$v` set to `value`, fits in so many steps for each of 100 turns.
fn fits(steps: u64, value: &str, call: &str) -> bool {
    let text = format!("{{{{ $v := {value} }}}}{{{{ range 100 }}}}{{{{ $_ := {call} }}}}{{{{ end }}}}");
    match render_within(Budget::new(100 * steps), Host::default(), &text) {
        Ok(_) => true,
        Err(error) if matches!(error.fault, Fault::Limit(_)) => false,
        Err(error) => panic!("{text}: {error}"),
    }
}

#[test]
fn text_outside_ascii_costs_more() {
    let calls = [
        (2_000, "toUpper toLower toTitle sprig_upper sprig_lower sprig_quote toJSON"),
        (6_000, "sprig_title sprig_untitle sprig_swapcase sprig_snakecase sprig_camelcase spew_sdump toYAML"),
    ];
    for (steps, names) in calls {
        for name in names.split(' ') {
            assert!(fits(steps, r#"repeat 500 "ab""#, &format!("{name} $v")), "{name}");
            assert!(!fits(steps, r#"repeat 500 "é""#, &format!("{name} $v")), "{name}");
        }
    }
}

#[test]
fn many_small_parts_cost_more_than_one_large_part() {
    for call in [r#"replaceAll "\n" "" $v"#, "sprig_indent 0 $v", "indent 0 $v", r#"splitList "\n" $v"#] {
        assert!(fits(1_800, r#"repeat 1000 "a""#, call), "{call}");
        assert!(!fits(1_800, r#"repeat 1000 "\n""#, call), "{call}");
    }
}

#[test]
fn long_text_inside_a_value_is_paid_for() {
    let with_key = |length: usize| format!(r#"dict (repeat {length} "a") 1 "b" 2"#);
    for call in ["deepCopy $v", r#"omit $v "b""#, "merge dict $v $v", "explodeMap $v", "toJson (list $v 1i)"] {
        assert!(fits(2_000, &with_key(1), call), "{call}");
        assert!(!fits(2_000, &with_key(50_000), call), "{call}");
    }
    assert!(!fits(2_000, r#"repeat 20000 "a" | print "1.0.0-" | semver"#, "$v.IncPatch"));
}

#[test]
fn copying_lists_costs_more_than_copying_numbers() {
    assert!(fits(5_000, "until 100", "deepCopy $v"));
    assert!(!fits(10_000, "until 100 | chunk 1", "deepCopy $v"));
}

#[test]
fn a_zone_name_cannot_swell_a_layout() {
    let text = r#"{{ (toDate "MST" (repeat 1000000 "0" | print "+")).Format (repeat 100000 "MST") | len }}"#;
    assert_eq!(render(text).unwrap(), "300000");
}

#[test]
fn a_text_can_be_built_up_piece_by_piece() {
    for (turn, length) in [
        (r#"{{ $s = print $s $key "," }}"#, "155000"),
        (r#"{{ $s = printf "%s%s%02d" $s $key 1 }}"#, "160000"),
        ("{{ $s = cat $s $key }}", "155000"),
        (r#"{{ print (or (scratch.Get "s") "") $key | scratch.Set "s" }}{{ $s = scratch.Get "s" }}"#, "150000"),
    ] {
        let text =
            [r#"{{ $s := "" }}{{ $key := repeat 30 "k" }}{{ range 5000 }}"#, turn, "{{ end }}{{ len $s }}"].concat();
        assert_eq!(render(&text).unwrap(), length, "{turn}");
    }
}

#[test]
fn a_verb_that_reads_a_long_text_pays_for_it() {
    assert!(fits(1_000, r#"repeat 20000 "a""#, r#"printf "%s" $v"#));
    for call in [r#"printf "%q" $v"#, r#"printf "%.20000s" $v"#, r#"printf "%1s" $v"#, "printf $v"] {
        assert!(!fits(4_000, r#"repeat 20000 "a""#, call), "{call}");
    }
}

#[test]
fn a_repeated_unicode_class_is_cheap() {
    let text = r#"{{ regexMatch `^\pL{1,255}$` "abc" }} {{ regexMatch `^[\pL\pN]{4,1000}$` "aβ1" }}"#;
    assert_eq!(render_within(Budget::new(100_000), Host::default(), text).unwrap(), "true false");
}
