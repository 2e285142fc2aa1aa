use proptest::collection::{btree_map, vec};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};
use wadi_stores::export::export;
use wadi_stores::import::{ChangeKind, Import};
use wadi_stores::{ConsulValue, Format, NomadVariable, Stores};

use crate::{Env, import_into, imported, imported_env, recorded, stores};

const AWKWARD: &str = "[a-cé \"'\\\\$%{}#=`\n\r\t\u{7}]{0,12}";

/// Objects with one of the choices for each member.
fn objects(members: Vec<(&'static str, Vec<Value>)>) -> impl Strategy<Value = Value> {
    let chosen: Vec<_> = members.into_iter().map(|(name, choices)| (Just(name), select(choices))).collect();
    chosen.prop_map(Value::from_iter)
}

/// Exports the stores, and imports all of that into other stores.
fn carry(from: &Stores, format: Format, into: &mut Stores) -> Vec<ChangeKind> {
    let documents = export(from, &Env::new(), format).into_iter();
    let changes =
        documents.flat_map(|it| import_into(into, &it.text, &it.vault_path.unwrap_or_default()).unwrap().changes);
    changes.map(|change| change.kind).collect()
}

/// What is exported fills empty stores alike, and changes nothing in the stores that it came from.
fn assert_round_trip(original: &Stores, format: Format) {
    let (mut empty, mut same) = (Stores::default(), original.clone());
    carry(original, format, &mut empty);
    assert_eq!(&empty, original, "{format:?}");
    assert!(carry(original, format, &mut same).iter().all(|kind| *kind == ChangeKind::Unchanged), "{format:?}");
    assert_eq!(&same, original, "{format:?}");
}

#[test]
fn a_default_that_was_typed_out_stays() {
    let original = stores(
        r#"{"consul": {"services": [{"name": "a", "port": 1, "id": "a", "node": "node1", "later": 1}]},
            "nomad": {"variables": [{"path": "a", "namespace": "default"}],
                      "services": [{"name": "a", "port": 1, "job": "services"}]}}"#,
    );
    for format in Format::ALL {
        let mut same = original.clone();
        carry(&original, format, &mut same);
        assert_eq!(same, original, "{format:?}");
    }
}

#[test]
fn exported_files_have_distinct_names() {
    let variables = stores(r#"{"nomad": {"variables": [{"path": "a/b"}, {"path": "A_b"}]}}"#);
    let names: Vec<_> = export(&variables, &Env::new(), Format::NomadVariable).into_iter().map(|it| it.name).collect();
    assert_eq!(names, ["default-a_b.nv.json", "2-default-A_b.nv.json"]);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn consul_keys(values in btree_map("\\PC{1,8}", vec(any::<u8>(), 0..9).prop_map(ConsulValue), 1..4)) {
        let mut stores = Stores::default();
        stores.consul.kv = values;
        for format in [Format::Stores, Format::ConsulExport, Format::ConsulKeys] {
            prop_assert_eq!(&imported(&export(&stores, &Env::new(), format)[0].text, ""), &stores);
        }
    }

    #[test]
    fn nomad_variables(items in btree_map(AWKWARD, AWKWARD, 0..4)) {
        let mut stores = Stores::default();
        stores.nomad.variables.push(NomadVariable { path: "a/b".into(), items, ..NomadVariable::default() });
        for format in [Format::NomadVariable, Format::NomadVariableHcl] {
            prop_assert_eq!(&imported(&export(&stores, &Env::new(), format)[0].text, ""), &stores);
        }
    }

    #[test]
    fn nomad_services(services in vec(objects(vec![
        ("name", vec![json!("a"), json!("b")]),
        ("port", vec![json!(80), json!(81)]),
        ("address", vec![Value::Null, json!("192.0.2.1")]),
        ("tags", vec![Value::Null, json!(["x", "a"])]),
        ("namespace", vec![Value::Null, json!("dev")]),
        ("id", vec![Value::Null, Value::Null, json!("own")]),
        ("datacenter", vec![Value::Null, json!("home")]),
        ("alloc_id", vec![Value::Null, json!("1")]),
    ]), 1..5)) {
        assert_round_trip(&stores(&json!({"nomad": {"services": services}}).to_string()), Format::NomadServices);
    }

    #[test]
    fn consul_services(mut services in vec(objects(vec![
        ("name", vec![json!("a"), json!("b")]),
        ("port", vec![json!(80)]),
        ("tags", vec![Value::Null, json!(["x", "a"])]),
        ("node_meta", vec![Value::Null, json!({"rack": "1"})]),
        ("datacenter", vec![Value::Null, json!("home")]),
        ("connect", vec![Value::Null, json!(true)]),
        ("weights", vec![Value::Null, json!({"passing": 10, "warning": 0})]),
        ("tagged_addresses", vec![Value::Null, json!({"wan": {"address": "198.51.100.1", "port": 443}})]),
        ("node_tagged_addresses", vec![Value::Null, json!({"lan": "192.0.2.5"})]),
        ("enable_tag_override", vec![Value::Null, json!(true)]),
        ("proxy", vec![Value::Null, json!({"DestinationServiceName": "b", "Upstreams": [{"LocalBindPort": 1}]})]),
    ]), 1..4)) {
        for (position, service) in services.iter_mut().enumerate() {
            service["node"] = format!("node-{position}").into();
        }
        services[0]["datacenter"] = Value::Null;
        let original = stores(&json!({"consul": {"services": services}}).to_string());
        for format in [Format::Stores, Format::ConsulHealth, Format::ConsulCatalog] {
            assert_round_trip(&original, format);
        }
    }

    #[test]
    fn vault_secrets(
        path in select(&["app", "data/app", "a b/c"][..]),
        versions in vec(select(&[
            "null",
            r#"{"n": 12345678901234567890, "m": [1.10, 1e400, 1e21]}"#,
            r#"{"keys": ["a"]}"#,
            r#"{"data": {}, "metadata": {"version": 3}}"#,
            r#"{"current_version": 1, "versions": {}}"#,
        ][..]), 1..13),
    ) {
        let only = versions.iter().find(|fields| **fields != "null").unwrap_or(&"{}");
        let json = format!(
            r#"{{"vault": {{"replies": {{"kv/{path}": {{"data": {only}}}}}, "mounts": {{
                "one": {{"type": "kv-v1", "secrets": {{"{path}": {only}}}}},
                "two": {{"type": "kv-v2", "secrets": {{"{path}": [{}]}}}}}}}}}}"#,
            versions.join(",")
        );
        assert_round_trip(&stores(&json), Format::VaultSecret);
    }

    #[test]
    fn env_files(env in btree_map(prop_oneof!["[A-C_]{1,4}", "(export |items|Keys|[{/#]| )?[a:= ]{0,3}", AWKWARD], AWKWARD, 1..4)) {
        prop_assert_eq!(imported_env(&export(&Stores::default(), &env, Format::Env)[0].text), env);
    }

    #[test]
    fn an_error_in_damaged_text_points_into_it(
        file in select(&["consul-api-health-service.json", "nomad-cli-var-get.hcl", "stores.json"][..]),
        cut in 0..2000_usize,
        noise in AWKWARD,
    ) {
        let mut text = recorded(file);
        text.insert_str(text.floor_char_boundary(cut % text.len()), &noise);
        if let Some(place) = Import::parse(&text).err().and_then(|error| error.place) {
            prop_assert!(text.get(place.start..place.end).is_some());
        }
    }
}
