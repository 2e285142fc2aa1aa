use wadi_stores::CollisionKind::{self, *};

use crate::{recorded_stores, stores};

/// Each collision's kind, with the ends of its two pointers.
fn collisions(json: &str) -> Vec<(CollisionKind, String)> {
    let end = |pointer: String| pointer.splitn(5, '/').last().unwrap().to_owned();
    let found = stores(json).collisions().into_iter();
    found.map(|it| (it.kind, format!("{} by {}", end(it.hidden.pointer()), end(it.by.pointer())))).collect()
}

fn of_services(members: &[&str]) -> Vec<(CollisionKind, String)> {
    let services: Vec<_> = members.iter().map(|members| format!(r#"{{"port": 80, {members}}}"#)).collect();
    collisions(&format!(r#"{{"consul": {{"services": [{}]}}}}"#, services.join(",")))
}

#[test]
fn instances_with_one_node_and_id_collide() {
    let (web, elsewhere) = (r#""name": "web""#, r#""name": "web", "node": "other""#);
    let same = r#""name": "api", "id": "web", "node": "NODE1""#;
    assert_eq!(of_services(&[web, r#""name": "web", "datacenter": "home""#]), []);
    assert_eq!(of_services(&[web, elsewhere, same]), [(ConsulInstance, "0 by 2".into())]);
}

#[test]
fn a_node_described_twice_collides_where_an_instance_loses_something() {
    let moved = r#""name": "b", "node_address": "192.0.2.7""#;
    assert_eq!(of_services(&[r#""name": "a""#, moved]), [(NodeAddress, "0 by 1".into())]);
    assert_eq!(of_services(&[r#""name": "a", "address": "192.0.2.9""#, moved]), []);

    let (with_meta, plain) = (r#""name": "a", "node_meta": {"rack": "1"}"#, r#""name": "b""#);
    assert_eq!(of_services(&[with_meta, plain]), [(NodeMeta, "0 by 1".into())]);
    assert_eq!(of_services(&[plain, with_meta]), []);
}

#[test]
fn nomad_variables_collide_by_path_and_services_by_id() {
    let json = r#"{"nomad": {
        "variables": [{"path": "a"}, {"path": "a", "namespace": "dev"}, {"path": "a", "namespace": "default"}],
        "services": [{"name": "a", "port": 1}, {"name": "a", "port": 1},
                     {"name": "a", "port": 1, "id": "x"}, {"name": "b", "port": 1, "id": "x"}]
    }}"#;
    assert_eq!(collisions(json), [(NomadVariable, "0 by 2".into()), (NomadService, "2 by 3".into())]);
}

#[test]
fn a_secret_is_hidden_by_a_deeper_mount_or_a_reply() {
    let json = r#"{"vault": {
        "mounts": {"kv": {"type": "kv-v1", "secrets": {"a": {}, "b": {}, "team/c": {}}}, "kv/team": {"type": "kv-v1"}},
        "replies": {"kv/b": {}}
    }}"#;
    let expected = ["kv/secrets/b by kv~1b", "kv/secrets/team~1c by kv~1team/secrets/c"];
    assert_eq!(collisions(json), expected.map(|text| (VaultSecret, text.to_owned())));
}

#[test]
fn what_real_servers_hold_does_not_collide() {
    assert_eq!(recorded_stores().collisions(), []);
}
