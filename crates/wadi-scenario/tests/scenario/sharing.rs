use base64::prelude::{BASE64_STANDARD, Engine};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use wadi_scenario::{Masking, Report, Scenario, Status, bug_report, permalink};

use crate::scenario;

fn with_secrets() -> Scenario {
    scenario(
        r#""env": {"A": "quince"}, "vars": {"b": "quince"}, "plugins": {"c": "plum"},
            "dispatch_meta": {"d": "quince"}, "dispatch_payload": "quince", "stores": {
            "consul": {"kv": {"name": "quince", "other": "1"}, "ca_leaves": {"web": {"private_key_pem": "plum"}}},
            "vault": {
                "mounts": {"kv": {"type": "kv-v2", "secrets": {"app": [{"old": "plum"}, {"list": [{"deep": "plum"}]}]}}},
                "replies": {"a/creds/b": {"lease_id": "plum", "data": {"p": "plum"}, "auth": {"client_token": "plum"}}}
            },
            "nomad": {"variables": [{"path": "a", "items": {"p": "plum"}}, {"path": "b", "itmes": {"p": "plum"}}]}
        }"#,
    )
}

#[test]
fn masking_covers_the_chosen_stores_alone() {
    let left = |masking, word| with_secrets().masked(masking).to_json().matches(word).count();
    assert_eq!((left(Masking::default(), "plum"), left(Masking::default(), "quince")), (0, 5));
    assert_eq!(left(Masking::ALL, "quince"), 0);
    assert_eq!(with_secrets().masked(Masking::NONE), with_secrets());
}

#[test]
fn placeholders_keep_the_shape() {
    for (value, placeholder) in [
        ("Plum#tree9!", "Xxxx#xxxx1x"),
        ("a,b\n192.0.2.7:80", "x,x\n111.1.1.1:11"),
        ("-0.25", "-1.11"),
        ("true", "true"),
        ("#@;", "xxx"),
        (r#"{"hosts": ["db"], "port": 5432, "tls": true}"#, r#"{"hosts":["xx"],"port":1111,"tls":true}"#),
        ("-----BEGIN KEY-----\nbm90\n-----END KEY-----", "-----BEGIN KEY-----\nxx11\n-----END KEY-----"),
        ("1e-7", "1e-1"),
        ("1h30m", "1h11m"),
        ("30 ms", "11 xx"),
        (r#""a\tb\u00e9""#, r#""x\tx\u0078""#),
        (r#"{"pass": "p{um", "tls": true, "port": 54,}"#, r#"{"xxxx": "xxxx", "xxx": true, "xxxx": 11,}"#),
        ("{'pass': plum}", "{'xxxx': xxxx}"),
        (r#"["a\q", 07"#, r#"["x\x", 00"#),
        ("[{}", "xxx"),
    ] {
        assert_eq!(masked(value), placeholder);
    }
    for constant in ["0", "1", "t", "T", "TRUE", "True", "f", "F", "FALSE", "False", "false\n"] {
        assert_eq!(masked(constant), constant);
    }
}

fn with_value(value: &str) -> Scenario {
    Scenario { env: [("A".into(), value.into())].into(), ..Scenario::default() }
}

fn masked(value: &str) -> String {
    with_value(value).masked(Masking::ALL).env["A"].clone()
}

#[test]
fn base64_keeps_the_shape_of_the_text_that_it_holds() {
    let encoded = |text: &str| BASE64_STANDARD.encode(text);
    assert_eq!(masked(&encoded(r#"{"pass": "plüm"}"#)), encoded(r#"{"pass":"xxxx"}"#));
    assert_eq!(masked(&(encoded("tim:plum") + "\n")), encoded("xxx:xxxx") + "\n");
    let nested = |word: &str| format!(r#"{{"auth":"{}"}}"#, encoded(word));
    assert_eq!(masked(&nested("tim:plum")), nested("xxx:xxxx"));
    assert_eq!(masked("3q2+7w=="), "1x1x1x==");
}

fn placeholders(scenario: &Scenario) -> Vec<String> {
    scenario.placeholders().into_iter().map(|placeholder| placeholder.label).collect()
}

#[test]
fn a_link_names_its_placeholders_until_they_are_replaced() {
    let link = permalink::encode(
        "",
        &with_secrets().masked(Masking::default()).masked(Masking { env: true, ..Masking::NONE }),
    );
    let mut opened = permalink::decode(&link).unwrap();
    let all = [
        "Vault secret kv/app",
        "Nomad variable a",
        "reply of plugin c",
        "Vault reply a/creds/b",
        "Consul leaf certificate web",
        "environment variable A",
    ];
    assert_eq!(placeholders(&opened), all);
    assert_eq!(opened.unknown_fields().len(), with_secrets().unknown_fields().len());
    let listed = all.map(|label| format!("- `{label}`")).join("\n");
    assert!(
        bug_report(&opened, &Report::default(), &link)
            .contains(&format!("placeholders of the same shape:\n\n{listed}\n"))
    );

    opened.env.insert("A".into(), "pear".into());
    assert_eq!(placeholders(&opened), all[..5]);
    assert_eq!(placeholders(&Scenario::template("").with_stores_of(&opened)), [all[0], all[1], all[3], all[4]]);
}

#[test]
fn nothing_is_a_placeholder_unless_it_was_masked() {
    assert_eq!(with_value("xxx").placeholders(), []);
    assert_eq!(with_value("true").masked(Masking::ALL), with_value("true"));
}

/// Text made of the pieces that masking looks for, and of `Q`, `q` and `7`, which stand for what is secret.
fn shaped_text() -> impl Strategy<Value = String> {
    let pieces = r#"(Q|q|7|q7|é|true|7e7|7ms|[\[\]{}"\\,: \n.=+-]|\\u0071|"q"){0,12}"#;
    prop_oneof![pieces, pieces.prop_map(|text| format!("[{text}]")), pieces.prop_map(|text| format!("[\"{text}\"]"))]
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_placeholder_leaks_nothing_and_is_known_again(text in shaped_text()) {
        // The keys of well-formed JSON are names, and stay.
        let has_keys = text.contains(':') && serde_json::from_str::<serde_json::Value>(&text).is_ok();
        let placeholder = masked(&text);
        prop_assert!(has_keys || !placeholder.replace("\\u0078", "").contains(['Q', 'q', '7', 'é']), "{}", placeholder);
        for value in [BASE64_STANDARD.encode(&text), text] {
            let once = with_value(&value).masked(Masking::ALL);
            prop_assert_eq!(once.placeholders().len(), usize::from(once.env["A"] != value), "{}", value);
        }
    }

    #[test]
    fn a_json_parser_stops_where_it_did(text in r#"\[("q7"|"\\n"|7 |7e7 |true |[\[\]{},: \n]|q){1,10}7"#) {
        let stop = |text: &str| serde_json::from_str::<serde_json::Value>(text).err().map(|error| error.to_string());
        prop_assert_eq!(stop(&masked(&text)), stop(&text));
    }
}

#[test]
fn unread_entries_are_left_out_and_mounts_stay() {
    let trimmed =
        with_secrets().without_unread(["/stores/consul/kv/name", "/stores/nomad/variables/1/items/p", "/env/A"]);
    let labels: Vec<_> = trimmed.stores.entries().iter().map(|entry| entry.label(&trimmed.stores)).collect();
    assert_eq!(labels, ["Consul key name", "Nomad variable b"]);
    assert!(trimmed.stores.vault.mounts.contains_key("kv"));
}

#[test]
fn text_cannot_leave_its_place_in_a_bug_report() {
    let scenario = Scenario { files: [("`a`\n<b>".into(), "````\n<script>\n".into())].into(), ..Scenario::default() };
    let mut report = Report::default();
    (report.status, report.message) = (Status::Failed, Some("``` <img>".into()));
    let expected = "\
[Open this reproduction in Wadi](<https://example.com/%3E)%20#v1=A>)

### Source

`` `a` <b> ``

`````text
````
<script>
`````

### Outcome

It fails.

````text
``` <img>
````

Rendered by Wadi ";
    let markdown = bug_report(&scenario, &report, "https://example.com/>) #v1=A");
    assert!(markdown.starts_with(expected) && markdown.contains("Nomad 1.11.3"), "{markdown}");
}
