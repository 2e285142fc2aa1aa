use wadi_stores::import::{ChangeKind, Import, ImportErrorKind, MAX_IMPORT_BYTES};
use wadi_stores::{Format, Health, Stores};

use crate::{import_into, imported, imported_env, recorded, recorded_stores, stores};

const FILES: [(&str, Format, &str); 18] = [
    ("consul-api-catalog-service.json", Format::ConsulCatalog, ""),
    ("consul-api-health-service.json", Format::ConsulHealth, ""),
    ("consul-api-kv-key.json", Format::ConsulKeys, ""),
    ("consul-api-kv-recurse.json", Format::ConsulKeys, ""),
    ("consul-cli-kv-export.json", Format::ConsulExport, ""),
    ("nomad-api-service.json", Format::NomadServices, ""),
    ("nomad-api-var.json", Format::NomadVariable, ""),
    ("nomad-api-vars.json", Format::NomadVariableList, ""),
    ("nomad-cli-service-info.json", Format::NomadServices, ""),
    ("nomad-cli-var-get.hcl", Format::NomadVariableHcl, ""),
    ("nomad-cli-var-get.json", Format::NomadVariable, ""),
    ("stores.json", Format::Stores, ""),
    ("vault-api-kv1.json", Format::VaultSecret, "kv/app"),
    ("vault-api-kv2-deleted.json", Format::VaultSecret, "secret/gone"),
    ("vault-api-kv2-list.json", Format::VaultList, "secret/metadata/"),
    ("vault-api-kv2.json", Format::VaultSecret, "/v1/secret/data/app"),
    ("vault-cli-kv1-get.json", Format::VaultSecret, "kv/app"),
    ("vault-cli-kv2-get.json", Format::VaultSecret, "secret/app"),
];

#[test]
fn every_recorded_reply_gives_back_the_entries_that_it_came_from() {
    let original = recorded_stores();
    for (file, format, vault_path) in FILES {
        let import = Import::parse(&recorded(file)).unwrap();
        assert_eq!((import.format(), import.needs_vault_path()), (format, !vault_path.is_empty()), "{file}");

        let mut stores = original.clone();
        let outcome = import_into(&mut stores, &recorded(file), vault_path).unwrap();
        assert!(!outcome.changes.is_empty(), "{file}");
        assert_eq!(stores.entries(), original.entries(), "{file}");
        assert!(stores.entries().iter().all(|entry| stores.wire_view(entry) == original.wire_view(entry)), "{file}");
        assert_eq!(imported(&recorded(file), vault_path).entries().len(), outcome.changes.len(), "{file}");
    }
}

#[test]
fn a_byte_order_mark_crlf_and_blank_lines_change_nothing() {
    for (file, _, vault_path) in FILES {
        let saved = format!("\u{feff}\r\n{}\r\n", recorded(file).replace('\n', "\r\n\r\n"));
        assert_eq!(imported(&saved, vault_path), imported(&recorded(file), vault_path), "{file}");
    }
}

#[test]
fn changes_say_what_is_added_replaced_and_unchanged() {
    let mut stores = stores(r#"{"consul": {"kv": {"a": "Tim", "b": "old", "other": "kept"}}}"#);
    let text = r#"[{"key": "a", "value": "VGlt"}, {"key": "b", "value": ""}, {"key": "c/d", "value": ""}]"#;
    let changes = import_into(&mut stores, text, "").unwrap().changes;
    let kinds: Vec<_> = changes.iter().map(|change| change.kind).collect();
    assert_eq!(kinds, [ChangeKind::Unchanged, ChangeKind::Replaced, ChangeKind::Added]);
    assert_eq!((changes[2].label.as_str(), changes[2].pointer.as_str()), ("Consul key c/d", "/stores/consul/kv/c~1d"));
    assert_eq!(stores.consul.kv.len(), 4);
}

#[test]
fn enterprise_scopes_are_merged_with_a_note() {
    let mut stores = Stores::default();
    let text = r#"[{"Key": "a", "Value": "VGlt", "Partition": "default", "Namespace": "team"}]"#;
    let notes = import_into(&mut stores, text, "").unwrap().notes;
    assert_eq!(stores.consul.kv["a"].as_text(), Some("Tim"));
    assert!(matches!(&notes[..], [note] if note.ends_with(": namespace `team`.")), "{notes:?}");
}

#[test]
fn a_service_takes_the_state_of_its_worst_check() {
    let text = |id| {
        format!(
            r#"[{{"Node": {{"Node": "n"}}, "Service": {{"Service": "web"}}, "Checks": [{{"Status": "warning"}}, {{"CheckID": "{id}", "Status": "critical"}}]}}]"#
        )
    };
    assert_eq!(imported(&text("serfHealth"), "").consul.services[0].status, Health::Critical);
    assert_eq!(imported(&text("_node_maintenance"), "").consul.services[0].status, Health::Maintenance);
}

#[test]
fn a_vault_reply_finds_its_mount_and_version() {
    let stores = imported(&recorded("vault-api-kv2.json"), "team/kv/data/shop/db");
    let versions = &stores.vault.mounts["team/kv"].secrets["shop/db"].versions;
    assert_eq!(versions.iter().map(Option::is_some).collect::<Vec<_>>(), [false, true]);

    let lease = r#"{"lease_id": "database/creds/app/1", "lease_duration": 60, "data": {"username": "v-app"}}"#;
    assert_eq!(imported(lease, "database/creds/app").vault.replies["database/creds/app"].lease_duration, 60);
}

#[test]
fn a_vault_path_that_does_not_fit_changes_nothing() {
    for path in ["", "secret", "kv/app"] {
        let mut stores = recorded_stores();
        let error = import_into(&mut stores, &recorded("vault-api-kv2.json"), path).unwrap_err();
        assert_eq!((error.kind, stores), (ImportErrorKind::VaultPath, recorded_stores()), "{path}");
    }
}

#[test]
fn errors_have_a_kind_and_point_at_their_text() {
    use ImportErrorKind::*;
    for (text, kind, marked) in [
        ("\u{feff}[{\"Key\": \"é\",\n \"Value\": \"Tim!\"}]", Base64, Some("\"Tim!\"")),
        (r#"{"Path": "a", "Items": {"port": 80}}"#, Field, Some(r#"{"port": 80}"#)),
        (r#"[{"Key": "a"}, 7]"#, Field, Some("7")),
        (r#"{"version": 1, "files": {}, "stores": {"consul": {"kv": {"a": 5}}}}"#, Field, Some("5")),
        (r#"{"Key": "a",}"#, Syntax, Some("}")),
        ("A=1\nB=\"open\n", Syntax, Some("B=\"open")),
        ("A=1\nwords\n", Syntax, Some("words")),
        ("path = \"a\"\nitems = {\n  port = [80]\n}\n", Field, Some("[80]")),
        ("path = \"a\"\nitems {\n", Syntax, Some("items {")),
        (r#"{"errors": ["permission denied"]}"#, UnknownFormat, None),
        ("A=1\rB=2", Syntax, None),
        ("```json\n[]\n```", Syntax, None),
        (" \n", Empty, None),
        (&" ".repeat(MAX_IMPORT_BYTES + 1), TooLarge, None),
    ] {
        let error = Import::parse(text).unwrap_err();
        assert_eq!((error.kind, error.place.map(|place| &text[place.start..place.end])), (kind, marked), "{error}");
    }
    let place = Import::parse("[{\"Key\": \"a\"},\n{\"Key\": \"é\", \"Value\": \"!\"}]").unwrap_err().place.unwrap();
    assert_eq!((place.line, place.column), (2, 23));
}

#[test]
fn an_env_file_has_comments_quotes_and_exports() {
    let text = "\u{feff}# note\r\n\r\nexport A=plum#tree # why\r\nB = 'it $is' \r\nC=\"one\r\ntwo\\n\\\"\\d\" # end\r\nD=\r\nE= # none";
    let env = imported_env(text);
    let pairs: Vec<_> = env.iter().map(|(name, value)| (name.as_str(), value.as_str())).collect();
    assert_eq!(pairs, [("A", "plum#tree"), ("B", "it $is"), ("C", "one\ntwo\n\"\\d"), ("D", ""), ("E", "")]);
}

#[test]
fn services_are_of_the_tasks_own_datacenter_unless_theirs_is_known() {
    let text = recorded("consul-api-health-service.json").replace("dc1", "fra1");
    for (json, datacenter, notes) in [("{}", "", 1), (r#"{"consul": {"datacenters": ["fra1"]}}"#, "fra1", 0)] {
        let mut stores = stores(json);
        assert_eq!(import_into(&mut stores, &text, "").unwrap().notes.len(), notes);
        assert_eq!(stores.consul.services[0].datacenter(), datacenter);
    }
}
