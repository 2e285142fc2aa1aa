use wadi_scenario::{Masking, Report, Scenario, Status, bug_report};

use crate::scenario;

fn with_secrets() -> Scenario {
    scenario(
        r#""env": {"A": "quince"}, "vars": {"b": "quince"}, "plugins": {"c": "plum"}, "stores": {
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
    assert_eq!((left(Masking::default(), "plum"), left(Masking::default(), "quince")), (0, 3));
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
    ] {
        let scenario = Scenario { env: [("A".into(), value.into())].into(), ..Scenario::default() };
        assert_eq!(scenario.masked(Masking::ALL).env["A"], placeholder);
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
