//! Entries that cannot both hold on a real server, so that one hides or alters the other.

use std::cmp::Ordering;

use crate::{Consul, ConsulService, Entry, Mount, Nomad, Stores, Vault};

/// An entry that a template does not see as it was written, because of another.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Collision {
    pub kind: CollisionKind,
    pub hidden: Entry,
    /// The entry that counts.
    pub by: Entry,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum CollisionKind {
    /// Two instances have the same node and id, and the later one replaces the earlier.
    ConsulInstance,
    /// Two instances give their node different addresses, and both get the later one's.
    NodeAddress,
    /// Two instances give their node different metadata, and both get the later one's.
    NodeMeta,
    /// Two variables have the same namespace and path, and the later one counts.
    NomadVariable,
    /// Two registrations have the same namespace and id, of which Nomad would keep the later.
    NomadService,
    /// Another mount, or a mocked reply, serves the secret's path. The entry that is read in its place may not exist.
    VaultSecret,
}

impl Stores {
    /// Every collision, store by store.
    pub fn collisions(&self) -> Vec<Collision> {
        let mut found = Vec::new();
        in_consul(&self.consul, &mut found);
        in_vault(&self.vault, &mut found);
        in_nomad(&self.nomad, &mut found);
        found
    }
}

fn in_consul(Consul { services, .. }: &Consul, found: &mut Vec<Collision>) {
    let last_on_node = last_alike(services.len(), &|one, other| {
        let (one, other) = (&services[one], &services[other]);
        let names = if one.node == other.node { Ordering::Equal } else { folded(one.node()).cmp(folded(other.node())) };
        names.then_with(|| one.datacenter_or_default().cmp(other.datacenter_or_default()))
    });
    let instance = |position: usize| (last_on_node[position], services[position].id());
    let last_instance = last_alike(services.len(), &|one, other| instance(one).cmp(&instance(other)));
    for (position, service) in services.iter().enumerate() {
        let (twin, describer) = (last_instance[position], last_on_node[position]);
        let collision = if twin == position {
            altered_node(service, &services[describer]).map(|kind| (kind, describer))
        } else {
            Some((CollisionKind::ConsulInstance, twin))
        };
        found.extend(collision.map(|(kind, by)| Collision {
            kind,
            hidden: Entry::ConsulService(position),
            by: Entry::ConsulService(by),
        }));
    }
}

fn folded(name: &str) -> impl Iterator<Item = char> {
    name.chars().flat_map(char::to_lowercase)
}

/// An instance that says nothing of its node loses nothing, unless the node's address stands in for its own.
fn altered_node(service: &ConsulService, describer: &ConsulService) -> Option<CollisionKind> {
    let relies_on_address = !service.node_address.is_empty() || service.address.is_empty();
    if relies_on_address && service.node_address() != describer.node_address() {
        return Some(CollisionKind::NodeAddress);
    }
    let loses_meta = service.node_meta.iter().any(|(name, value)| describer.node_meta.get(name) != Some(value));
    loses_meta.then_some(CollisionKind::NodeMeta)
}

fn in_vault(vault: &Vault, found: &mut Vec<Collision>) {
    for (name, Mount { r#type, secrets, .. }) in &vault.mounts {
        for path in secrets.keys() {
            let request = r#type.read_path(name, path);
            let other = vault.mounted(&request).filter(|mounted| mounted.name != name);
            let in_other = other.map(|other| other.entry(other.secret_path().unwrap_or(other.rest)));
            let mocked = vault.replies.contains_key(&request).then(|| Entry::VaultReply(request.clone()));
            found.extend(mocked.or(in_other).map(|by| Collision {
                kind: CollisionKind::VaultSecret,
                hidden: Entry::VaultSecret { mount: name.clone(), path: path.clone() },
                by,
            }));
        }
    }
}

fn in_nomad(Nomad { variables, services, .. }: &Nomad, found: &mut Vec<Collision>) {
    let ids: Vec<_> = services.iter().enumerate().map(|(position, service)| service.id(position)).collect();
    let mut add = |kind, entry: fn(usize) -> Entry, last: Vec<usize>| {
        let hidden = last.into_iter().enumerate().filter(|(position, last)| position != last);
        found.extend(hidden.map(|(position, last)| Collision { kind, hidden: entry(position), by: entry(last) }));
    };
    let path = |position: usize| (variables[position].namespace(), &variables[position].path);
    let last_at_path = last_alike(variables.len(), &|one, other| path(one).cmp(&path(other)));
    add(CollisionKind::NomadVariable, Entry::NomadVariable, last_at_path);
    let id = |position: usize| (services[position].namespace(), &ids[position]);
    let last_with_id = last_alike(services.len(), &|one, other| id(one).cmp(&id(other)));
    add(CollisionKind::NomadService, Entry::NomadService, last_with_id);
}

/// For each of so many positions, the last one that compares equal to it.
fn last_alike(count: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    let mut order: Vec<_> = (0..count).collect();
    // Exports come sorted, and the sort of a build for size does not notice that.
    if !order.is_sorted_by(|one, other| compare(*one, *other).is_le()) {
        order.sort_by(|one, other| compare(*one, *other));
    }
    let mut last = vec![0; count];
    for alike in order.chunk_by(|one, other| compare(*one, *other).is_eq()) {
        alike.iter().for_each(|position| last[*position] = alike[alike.len() - 1]);
    }
    last
}
