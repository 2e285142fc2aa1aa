use std::process::Command;

use crate::stores;

/// Runs the commands in bash with stand-ins that print their arguments and any input.
fn received(stores_json: &str) -> Vec<String> {
    let stand_ins = r#"
        show() { printf '<%s>' "$@"; if [ "${@: -1}" = - ]; then cat; fi; printf '\0'; }
        consul() { show "$@"; }; vault() { show "$@"; }; nomad() { show "$@"; }
    "#;
    let commands = stores(stores_json).commands();
    assert!(!commands.contains(|c: char| c.is_control() && c != '\n'), "{commands:?}");
    let output = Command::new("bash").args(["-ec", &format!("{stand_ins}{commands}")]).output().unwrap();
    assert!(output.status.success(), "{output:?}");
    String::from_utf8(output.stdout).unwrap().split_terminator('\0').map(str::to_owned).collect()
}

#[test]
fn consul_gets_each_value_as_it_is() {
    let json = r#"{"consul": {"kv": {
        "-k": "it's $(x) `y` !z\n*", "at": "@file", "dash": "-", "empty": "", "tab\t": {"base64": "/wAB"}
    }}}"#;
    let expected = [
        "<kv><put><--><-k><it's $(x) `y` !z\n*>",
        "<kv><put><-base64><at><QGZpbGU=>",
        "<kv><put><-base64><dash><LQ==>",
        "<kv><put><empty><>",
        "<kv><put><-base64><tab\t></wAB>",
    ];
    assert_eq!(received(json), expected);
}

#[test]
fn vault_gets_json_where_pairs_would_be_misread() {
    let json = r#"{"vault": {"mounts": {"secret": {"type": "kv-v2", "secrets": {
        "a b": [{"user": "o'clock"}, null, {"port": 1.10}, {"key": "@file"}, {"a=b": "c"}]
    }}}}}"#;
    let expected = [
        "<secrets><enable><-path=secret><-version=2><kv>",
        "<kv><put><-mount=secret><a b><user=o'clock>",
        "<kv><put><-mount=secret><a b><->{}",
        "<kv><delete><-mount=secret><a b>",
        r#"<kv><put><-mount=secret><a b><->{"port":1.10}"#,
        r#"<kv><put><-mount=secret><a b><->{"key":"@file"}"#,
        r#"<kv><put><-mount=secret><a b><->{"a=b":"c"}"#,
    ];
    assert_eq!(received(json), expected);
}

#[test]
fn nomad_gets_json_where_pairs_would_be_misread() {
    let json = r#"{"nomad": {"variables": [
        {"path": "a", "items": {"x": "1 2"}}, {"namespace": "dev", "path": "b", "items": {"x": "-"}},
        {"path": "c", "items": {"x": ""}}
    ]}}"#;
    let expected = [
        "<var><put><-force><-namespace=default><a><x=1 2>",
        r#"<var><put><-force><-namespace=dev><-in=json><->{"Items":{"x":"-"},"Path":"b"}"#,
        r#"<var><put><-force><-namespace=default><-in=json><->{"Items":{"x":""},"Path":"c"}"#,
    ];
    assert_eq!(received(json), expected);
}

#[test]
fn a_key_goes_to_its_datacenter() {
    let json = r#"{"consul": {"datacenters": ["home"], "kv": {"a@home": "1", "b@example.com": "2"}}}"#;
    assert_eq!(received(json), ["<kv><put><-datacenter=home><a><1>", "<kv><put><b@example.com><2>"]);
}
