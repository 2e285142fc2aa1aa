//! Mock entries that a real store could not hold as they are written.

use wadi_scenario::{Diagnostic, Related};
use wadi_stores::{Collision, CollisionKind, Entry, Stores};

use super::problem::stored_paths::{self, key_behind_slash, variable_behind_slash};
use super::problem::{Explainer, Finding, problems};

problems! {
    /// Two mock entries cannot both hold on a real server, so one of them replaces or changes the other. Examples are two
    /// instances with the same node and id, one node with two addresses, and two variables at one path.
    COLLISION = "entries-collide",
        plain_with(r#""stores": {"consul": {"services": [{"name": "web", "port": 80}, {"name": "web", "port": 81}]}}"#);
}

const MAX_PER_KIND: usize = 20;

/// `told` are the problems found so far. One that a read has run into is not told again.
pub(super) fn explain(explainer: Explainer<'_>, told: &[&Diagnostic]) -> Vec<Diagnostic> {
    let stores = &*explainer.scenario.stores;
    let collisions = stores.collisions().into_iter().take(MAX_PER_KIND).map(|collision| colliding(stores, &collision));
    let paths = bad_paths(stores).take(MAX_PER_KIND).map(|finding| finding.locate(explainer.locator));
    let is_new = |new: &Diagnostic| told.iter().all(|old| (&old.code, &old.pointer) != (&new.code, &new.pointer));
    collisions.chain(paths.filter(is_new)).collect()
}

#[inline(never)]
fn colliding(stores: &Stores, Collision { kind, hidden, by, .. }: &Collision) -> Diagnostic {
    let (effect, help) = match kind {
        CollisionKind::ConsulInstance => (
            "is replaced by a later instance",
            "Both have the same node and id, so Consul keeps only the later one. Give each instance an id of its own.",
        ),
        CollisionKind::NodeAddress => (
            "gets another address for its node",
            "A node has one address, and a later instance on the same node gives another. Use the same address in both, or \
             put the instances on different nodes.",
        ),
        CollisionKind::NodeMeta => (
            "loses its node's meta",
            "A node has one set of meta, and a later instance on the same node gives another. Use the same meta in both, or \
             put the instances on different nodes.",
        ),
        CollisionKind::NomadVariable => (
            "is replaced by a later variable",
            "Both have the same namespace and path, so templates see only the later one. Merge their items, or change one path.",
        ),
        CollisionKind::NomadService => (
            "has the id of a later registration",
            "Nomad keeps one registration for each id. Give each an id of its own.",
        ),
        _ => (
            "is hidden by another entry",
            "A read of its path is answered by the other entry. Move or rename one of them.",
        ),
    };
    let label = hidden.label(stores);
    let mut diagnostic = COLLISION.diagnostic(format!("{label} {effect}"), help);
    diagnostic.pointer = Some(hidden.pointer());
    diagnostic.related.push(Related { title: "The other entry".into(), place: None, pointer: Some(by.pointer()) });
    diagnostic
}

fn bad_paths(Stores { consul, vault, nomad, .. }: &Stores) -> impl Iterator<Item = Finding> {
    let keys = consul.keys_under("/").filter_map(|(key, _)| key_behind_slash(consul, &key[1..]));
    let variables = nomad.variables.iter().enumerate().filter_map(|(position, variable)| {
        let unstorable =
            stored_paths::unstorable(&variable.path).map(|it| it.pointer(Entry::NomadVariable(position).pointer()));
        unstorable.or_else(|| variable_behind_slash(&nomad.variables, variable.path.strip_prefix('/')?))
    });
    let secrets = vault.mounts.iter().flat_map(|(mount, engine)| {
        let entry = |path: &str| Entry::VaultSecret { mount: mount.clone(), path: path.into() };
        engine.secrets.iter().filter(|(path, _)| path.starts_with('/')).map(move |(path, secret)| {
            let value = |bare: &str| serde_json::to_value(secret).ok().filter(|_| !engine.secrets.contains_key(bare));
            let moves = |bare: &str| value(bare).map(|it| stored_paths::moving(&entry(path), &entry(bare), it));
            stored_paths::leading_slash(&entry(path), path, |bare| moves(bare).unwrap_or_default())
        })
    });
    keys.chain(secrets).chain(variables)
}
