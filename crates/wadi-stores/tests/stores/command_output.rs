//! What people copy from a terminal. `real_commands` gets the same from the real commands.

use wadi_stores::import::{Import, ImportErrorKind};

use crate::{import_into, imported, recorded, stores};

fn in_mount(r#type: &str, secrets: &str) -> wadi_stores::Stores {
    stores(&format!(r#"{{"vault": {{"mounts": {{"secret": {{"type": "{type}", "secrets": {secrets}}}}}}}}}"#))
}

#[test]
fn a_bare_list_gives_names() {
    assert_eq!(imported(r#"["app", "dir/"]"#, "secret/team"), in_mount("kv-v2", r#"{"team/app": {}}"#));
}

#[test]
fn bare_fields_are_a_secret_whatever_their_names() {
    for fields in [
        r#"{"user": "ada", "port": 1.10}"#,
        r#"{"data": "x", "vault": "y"}"#,
        r#"{"keys": ["a"]}"#,
        r#"{"Key": "a", "Path": "b", "Items": "c"}"#,
    ] {
        assert!(Import::parse(fields).unwrap().is_guess(), "{fields}");
        assert_eq!(imported(fields, "secret/app"), in_mount("kv-v2", &format!(r#"{{"app": {fields}}}"#)));
    }
    assert!(!Import::parse(&recorded("vault-api-kv1.json")).unwrap().is_guess());

    let mut existing = in_mount("kv-v1", r#"{"app": {"a": "0"}}"#);
    import_into(&mut existing, "map[a:1 url:db:5432]\n", "secret/app").unwrap();
    assert_eq!(existing, in_mount("kv-v1", r#"{"app": {"a": "1", "url": "db:5432"}}"#));
}

#[test]
fn what_cannot_be_read_exactly_names_the_command_that_can() {
    for (text, advice) in [
        ("map[a:b c]", "`-format=json`"),
        ("map[z:see also:this]", "`-format=json`"),
        ("map[a:map[b:c]]", "`-format=json`"),
        ("== Secret Path ==\r\nsecret/data/app\r\n", "`vault kv get -format=json`"),
        ("Job ID  Address  Tags  Node ID  Alloc ID\n", "`nomad service info -json`"),
        ("app/a:1\napp/b:2\n", "`consul kv export`"),
        (r#"{"lease_id": "", "data": {"current_version": 2, "versions": {}}}"#, "metadata"),
    ] {
        let message = Import::parse(text).unwrap_err().message;
        assert!(message.contains(advice), "{text}: {message}");
    }
    for env in ["Data=1\nKeys=2", "Metadata=\n", "Namespace = a\nPath = b"] {
        assert_eq!(Import::parse(env).unwrap().format(), wadi_stores::Format::Env, "{env}");
    }
}

#[test]
fn a_vault_path_may_be_a_url() {
    let expected = imported(&recorded("vault-api-kv2.json"), "secret/shop/my db");
    for url in [
        "https://vault.example.com:8200/v1/secret/data/shop/my%20db?version=2",
        "http://example.com/vault/v1/secret/data/shop/my%20db/",
        "https://vault.example.com/ui/vault/secrets/secret/kv/shop%2Fmy%20db/details?version=2",
        "https://vault.example.com/ui/vault/secrets/secret/show/shop/my%20db#top",
        " /v1/secret/data/shop/my db?version=2",
    ] {
        assert_eq!(imported(&recorded("vault-api-kv2.json"), url), expected, "{url}");
    }
    let error =
        import_into(&mut stores("{}"), &recorded("vault-api-kv2.json"), "https://vault.example.com").unwrap_err();
    assert_eq!(error.kind, ImportErrorKind::VaultPath);
}

#[test]
fn a_variable_without_a_path_gets_one_and_says_so() {
    let mut made = stores("{}");
    let notes = import_into(&mut made, "// path = \"a\"\nitems {\n  port = 80\n}\n", "").unwrap().notes;
    assert_eq!(made, stores(r#"{"nomad": {"variables": [{"path": "path/to/variable", "items": {"port": "80"}}]}}"#));
    assert!(notes[0].contains("names no path"));
}

#[test]
fn the_link_that_nomad_prints_last_is_passed_over() {
    let text = recorded("nomad-cli-var-get.json");
    let hint = "\n\n==> View variable details in the Web UI: http://127.0.0.1:4646/ui/variables/var/a@default\n";
    assert_eq!(imported(&format!("{text}{hint}"), ""), imported(&text, ""));
}
