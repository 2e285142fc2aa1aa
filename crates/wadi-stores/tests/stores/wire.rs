use serde_json::Value;
use wadi_stores::export::export;
use wadi_stores::import::{ImportErrorKind, unused_edits};
use wadi_stores::{Entry, Format, Health};

use crate::{Env, recorded, recorded_stores, stores};

/// JSON without the values that differ from one cluster to the next.
fn steady(text: &str) -> Value {
    fn blank(value: &mut Value) {
        const CHANGING: [&str; 8] = [
            "CreateIndex",
            "ModifyIndex",
            "CreateTime",
            "ModifyTime",
            "request_id",
            "created_time",
            "deletion_time",
            "NodeID",
        ];
        match value {
            Value::Array(items) => items.iter_mut().for_each(blank),
            Value::Object(fields) => {
                for (name, value) in fields {
                    if CHANGING.contains(&name.as_str()) { *value = (*value == "").into() } else { blank(value) }
                }
            }
            _ => {}
        }
    }
    let mut value = serde_json::from_str(text).unwrap();
    blank(&mut value);
    value
}

fn secret(mount: &str, path: &str) -> Entry {
    Entry::VaultSecret { mount: mount.into(), path: path.into() }
}

#[test]
fn views_are_what_the_servers_send() {
    for (entry, request, file) in [
        (Entry::ConsulKey("app/name".into()), "GET /v1/kv/app/name", "consul-api-kv-key.json"),
        (secret("kv", "app"), "GET /v1/kv/app", "vault-api-kv1.json"),
        (secret("secret", "app"), "GET /v1/secret/data/app", "vault-api-kv2.json"),
        (secret("secret", "gone"), "GET /v1/secret/data/gone", "vault-api-kv2-deleted.json"),
        (Entry::NomadVariable(0), "GET /v1/var/nomad/jobs/example?namespace=default", "nomad-api-var.json"),
        (Entry::NomadService(0), "GET /v1/service/db?namespace=default", "nomad-api-service.json"),
    ] {
        let view = recorded_stores().wire_view(&entry).unwrap();
        assert_eq!((view.request.as_str(), steady(&view.body)), (request, steady(&recorded(file))));
    }
}

#[test]
fn exports_are_what_the_servers_send() {
    for (format, file) in [
        (Format::ConsulExport, "consul-cli-kv-export.json"),
        (Format::ConsulKeys, "consul-api-kv-recurse.json"),
        (Format::ConsulHealth, "consul-api-health-service.json"),
        (Format::ConsulCatalog, "consul-api-catalog-service.json"),
        (Format::VaultList, "vault-api-kv2-list.json"),
        (Format::NomadVariableList, "nomad-api-vars.json"),
        (Format::NomadServices, "nomad-cli-service-info.json"),
    ] {
        let document = export(&recorded_stores(), &Env::new(), format).pop().unwrap();
        assert_eq!(steady(&document.text), steady(&recorded(file)), "{file}");
    }
}

#[test]
fn every_entry_that_is_listed_can_be_left_out() {
    let mut stores = recorded_stores();
    let mesh = r#"{"ca_roots": [], "ca_leaves": {"web": {}}, "partitions": [], "peerings": [], "exported_services": [],
        "imported_services": []}"#;
    let consul = std::mem::replace(&mut stores.consul, serde_json::from_str(mesh).unwrap());
    (stores.consul.kv, stores.consul.services) = (consul.kv, consul.services);
    let (listed, mut offered) = (stores.entries(), Vec::new());
    stores.retain(&mut |entry| {
        offered.push(entry);
        false
    });
    assert_eq!((listed.len(), &listed, stores.entries()), (19, &offered, Vec::new()));
}

#[test]
fn an_unedited_view_changes_nothing() {
    let original = recorded_stores();
    assert_eq!(original.entries().len(), 13);
    for entry in original.entries() {
        let mut edited = original.clone();
        assert_eq!(edited.set_from_wire(&entry, &original.wire_view(&entry).unwrap().body), Ok(entry.clone()));
        assert_eq!(edited.wire_view(&entry), original.wire_view(&entry));
        assert_eq!(edited.vault, original.vault);
        assert_eq!(Entry::from_pointer(&entry.pointer()), Some(entry));
    }
}

#[test]
fn an_edited_view_reaches_its_entry() {
    let mut stores = recorded_stores();
    let mut edit = |entry: Entry, from, to| {
        let text = stores.wire_view(&entry).unwrap().body.replace(from, to);
        stores.set_from_wire(&entry, &text)
    };
    let key = |name: &str| Entry::ConsulKey(name.into());
    assert_eq!(edit(key("app/name"), "VGlt", "not base64").unwrap_err().kind, ImportErrorKind::Base64);
    assert_eq!(edit(key("app/name"), "app/name", "app/json").unwrap_err().kind, ImportErrorKind::Field);
    assert_eq!(edit(key("app/name"), "app/name", "app/who"), Ok(key("app/who")));
    edit(Entry::ConsulService(0), "passing", "warning").unwrap();
    edit(secret("secret", "app"), "5432", "1").unwrap();

    assert_eq!(stores.consul.kv["app/who"].as_text(), Some("Tim"));
    assert!(!stores.consul.kv.contains_key("app/name"));
    assert_eq!(stores.consul.services[0].status, Health::Warning);
    let app = &stores.vault.mounts["secret"].secrets["app"];
    assert_eq!((app.versions.len(), app.latest().unwrap()["port"].as_u64()), (2, Some(1)));
}

#[test]
fn an_edit_is_used_or_named_as_unused() {
    let app = secret("secret", "app");
    for (entry, from, to, unused) in [
        (Entry::ConsulService(0), r#""Passing": 1"#, r#""Passing": 7"#, None),
        (Entry::ConsulService(0), r#""TaggedAddresses": null"#, r#""TaggedAddresses": {"wan": "a"}"#, None),
        (Entry::ConsulService(0), r#""dc1""#, r#""dc2""#, None),
        (Entry::ConsulService(0), r#""Output": """#, r#""Output": "ok""#, Some("Output")),
        (Entry::ConsulKey("app/name".into()), r#""Flags": 0"#, r#""Flags": 4"#, Some("Flags")),
        (Entry::NomadVariable(0), r#""Path""#, r#""Lock": 1, "Path""#, Some("Lock")),
        (secret("kv", "app"), "2764800", "60", Some("lease_duration")),
        (app.clone(), r#""created_time": "2024"#, r#""created_time": "2025"#, Some("created_time")),
        (app.clone(), r#""custom_metadata": null"#, r#""custom_metadata": {"a": "b"}"#, Some("custom_metadata")),
        (app, r#""version": 2"#, r#""version": 1"#, Some("version")),
    ] {
        let mut stores = recorded_stores();
        let before = stores.wire_view(&entry).unwrap().body;
        let typed = before.replace(from, to);
        stores.set_from_wire(&entry, &typed).unwrap();
        let after = stores.wire_view(&entry).unwrap().body;
        assert_eq!(unused_edits(&before, &typed, &after), Vec::from_iter(unused), "{to}");
        assert_eq!(steady(&after), steady(if unused.is_some() { &before } else { &typed }), "{to}");
        assert_eq!(stores.vault, recorded_stores().vault, "{to}");
    }
}

#[test]
fn a_view_of_another_kind_is_refused() {
    let mut stores = recorded_stores();
    let error = stores.set_from_wire(&Entry::NomadVariable(0), &recorded("consul-api-kv-key.json")).unwrap_err();
    assert_eq!((error.kind, stores), (ImportErrorKind::UnknownFormat, recorded_stores()));
}

#[test]
fn version_1_keeps_a_number_as_typed_and_version_2_rounds_it() {
    let mount = |r#type| format!(r#"{{"type": "{type}", "secrets": {{"n": {{"a": 1.10, "b": 9007199254740993}}}}}}"#);
    let stores =
        stores(&format!(r#"{{"vault": {{"mounts": {{"one": {}, "two": {}}}}}}}"#, mount("kv-v1"), mount("kv-v2")));
    let body = |mount| stores.wire_view(&secret(mount, "n")).unwrap().body.replace([' ', '\n'], "");
    assert!(body("one").contains(r#"{"a":1.10,"b":9007199254740993}"#));
    assert!(body("two").contains(r#"{"a":1.1,"b":9007199254740992}"#));

    let mut edited = stores.clone();
    edited.set_from_wire(&secret("two", "n"), &body("two")).unwrap();
    assert_eq!(edited, stores, "an edit on the wire rounds nothing that it leaves alone");
}

#[test]
fn an_edit_reaches_the_other_instances_on_a_node_only_if_it_is_of_the_node() {
    let two = |first: &str, address: &str| {
        let second = format!(r#"{{"name": "b", "port": 2, "node_address": "{address}"}}"#);
        stores(&format!(r#"{{"consul": {{"services": [{{"name": "a", {first}}}, {second}]}}}}"#))
    };
    let mut edited = two(r#""port": 1"#, "192.0.2.7");
    for (from, to, expected) in [
        (r#""Port": 1"#, r#""Port": 3"#, two(r#""port": 3"#, "192.0.2.7")),
        ("192.0.2.7", "192.0.2.8", two(r#""port": 3, "node_address": "192.0.2.8""#, "192.0.2.8")),
    ] {
        let text = edited.wire_view(&Entry::ConsulService(0)).unwrap().body.replace(from, to);
        edited.set_from_wire(&Entry::ConsulService(0), &text).unwrap();
        assert_eq!(edited, expected);
    }
}
