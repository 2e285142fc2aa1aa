use std::sync::Arc;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde_json::{Value, json};
use wadi_scenario::{Masking, Report, Scenario, Step, bug_report, changed_entries};
use wadi_stores::Stores;

use crate::scenario;

fn stores(json: &Value) -> Arc<Stores> {
    scenario(&format!(r#""stores": {json}"#)).stores
}

/// A scenario whose steps lead through the stages.
fn through(stages: &[Value]) -> Scenario {
    let mut all = Scenario { stores: stores(&stages[0]), ..scenario("") };
    all.set_steps(stages.windows(2).map(|pair| Step::between("", &stores(&pair[0]), &stores(&pair[1]))).collect());
    all
}

fn services(instances: &[(&str, u16)]) -> Value {
    let all: Vec<_> = instances.iter().map(|(id, port)| json!({ "name": "web", "id": id, "port": port })).collect();
    json!({ "consul": { "services": all } })
}

fn keys(kv: Value) -> Value {
    json!({ "consul": { "kv": kv } })
}

fn secrets(secrets: Value) -> Value {
    json!({ "vault": { "mounts": { "kv": { "type": "kv-v2", "secrets": secrets } } } })
}

fn any_stores() -> impl Strategy<Value = Value> {
    use prop::collection::{btree_map, vec};
    let texts = || btree_map("[01a~/-]", "[xy]?", 0..3).prop_map(|map| json!(map));
    let version = prop_oneof![texts(), Just(Value::Null)];
    let secret = prop_oneof![texts(), vec(version, 0..4).prop_map(Value::from)];
    let mount = btree_map("[ab-]", secret, 0..3).prop_map(|all| json!({ "type": "kv-v2", "secrets": all }));
    let service = ("[ab]", 1..3, "passing|critical", vec("[st]", 0..2), texts()).prop_map(
        |(id, port, status, tags, meta)| json!({ "name": "w", "id": id, "port": port, "status": status, "tags": tags, "meta": meta }),
    );
    let variable = ("[ab]", texts()).prop_map(|(path, items)| json!({ "path": path, "items": items }));
    let roots = prop::option::of(vec(Just(json!({ "name": "r" })), 0..2));
    (texts(), vec(service, 0..5), roots, btree_map("[m-]", mount, 0..2), vec(variable, 0..3)).prop_map(
        |(kv, services, roots, mounts, variables)| {
            let consul = json!({ "kv": kv, "services": services, "ca_roots": roots });
            json!({ "consul": consul, "vault": { "mounts": mounts }, "nomad": { "variables": variables } })
        },
    )
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(16), failure_persistence: None, ..Config::default() })]

    #[test]
    fn the_difference_leads_to_the_edited_stores(before in any_stores(), after in any_stores()) {
        let (before, after) = (stores(&before), stores(&after));
        prop_assert_eq!(Step::between("", &before, &after).apply(&before), Ok(after.clone()));
        prop_assert_eq!(Step::between("", &after, &after).patch, []);
    }
}

#[test]
fn a_difference_names_only_what_differs() {
    let patch = |before, after| json!(through(&[before, after]).steps()[0].patch);
    assert_eq!(
        patch(keys(json!({ "a/b": "1" })), json!({})),
        json!([{ "op": "remove", "path": "/stores/consul/kv/a~1b" }])
    );
    assert_eq!(
        patch(services(&[("a", 1), ("b", 1), ("c", 1)]), services(&[("b", 1), ("c", 2)])),
        json!([
            { "op": "remove", "path": "/stores/consul/services/0" },
            { "op": "replace", "path": "/stores/consul/services/1/port", "value": 2 },
        ])
    );
    assert_eq!(
        patch(secrets(json!({ "db": { "p": "a" } })), secrets(json!({ "db": [{ "p": "a" }, { "p": "b" }] }))),
        json!([{ "op": "add", "path": "/stores/vault/mounts/kv/secrets/db/-", "value": { "p": "b" } }])
    );
}

#[test]
fn later_steps_follow_what_an_edit_moves_renames_or_removes() {
    let last_after = |stages: &[Value], start: Value| {
        let mut all = through(stages);
        all.set_stage(0, stores(&start));
        let stages = all.stages();
        assert!(all.steps().iter().zip(&stages).all(|(step, before)| step.apply(before).is_ok()));
        stages.last().unwrap().clone()
    };
    let ports = [services(&[("a", 1), ("b", 1)]), services(&[("a", 1), ("b", 2)])];
    assert_eq!(last_after(&ports, services(&[("b", 1)])), stores(&services(&[("b", 2)])));
    assert_eq!(last_after(&ports, services(&[("a", 1)])), stores(&services(&[("a", 1)])));
    let grown = [services(&[]), services(&[("b", 1)]), services(&[("b", 2)])];
    assert_eq!(last_after(&grown, services(&[("a", 1)])), stores(&services(&[("a", 1), ("b", 2)])));
    let values = [keys(json!({ "a": "1" })), keys(json!({ "a": "2" }))];
    assert_eq!(last_after(&values, keys(json!({ "z": "1" }))), stores(&keys(json!({ "z": "2" }))));
    assert_eq!(last_after(&values, json!({})), stores(&json!({})));
}

#[test]
fn an_entry_that_only_moves_has_not_changed() {
    let (before, after) = (services(&[("a", 1), ("b", 1), ("c", 1)]), services(&[("b", 1), ("c", 2), ("d", 1)]));
    let changed = changed_entries(&stores(&before), &stores(&after));
    assert_eq!(changed, [(wadi_stores::Entry::ConsulService(1), true), (wadi_stores::Entry::ConsulService(2), false)]);
}

#[test]
fn masking_covers_the_steps_and_keeps_each_change_a_change() {
    let all = |password: &str, other: Value| secrets(json!({ "db": { "p": password }, "other": other }));
    let mut original = through(&[
        secrets(json!({ "db": { "p": "plum" } })),
        all("pear", json!({ "conf": r#"{"max":"kiwi"}"# })),
        all("pear", json!({ "conf": r#"{"max":"lime"}"# })),
    ]);
    let broken = json!({ "patch": [{ "op": "replace", "path": "/stores/vault/none/a/b", "value": "mango" }] });
    original.set_steps([original.steps(), vec![serde_json::from_value(broken).unwrap()]].concat());
    let masked = original.masked(Masking::default());
    let shared = masked.to_json() + &bug_report(&masked, &Report::default(), "");
    assert!(["plum", "pear", "kiwi", "lime", "mango"].iter().all(|secret| !shared.contains(secret)), "{shared}");
    assert!(shared.contains("### Step 3"));
    assert_eq!(masked.stages()[2], stores(&all("xxxxx", json!({ "conf": r#"{"max":"xxxxx"}"# }))));
    assert_eq!(masked.steps().iter().map(|step| step.patch.len()).collect::<Vec<_>>(), [2, 1, 1]);
    assert_eq!(masked.masked(Masking::default()), masked);
    let pointers: Vec<_> = masked.placeholders().into_iter().map(|it| it.pointer).collect();
    assert_eq!(pointers, ["/stores/vault/mounts/kv/secrets/db", "/steps/0"]);
}

#[test]
fn leaving_out_unread_entries_keeps_the_steps_whole() {
    let original = through(&[services(&[("a", 1), ("b", 1), ("c", 1)]), services(&[("a", 1), ("b", 1), ("c", 2)])]);
    let expected = through(&[services(&[("b", 1), ("c", 1)]), services(&[("b", 1), ("c", 2)])]);
    assert_eq!(original.without_unread(["/stores/consul/services/1"]), expected);
}
