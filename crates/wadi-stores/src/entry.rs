//! Names for the things in the stores, and their JSON Pointers in a scenario.

use crate::Stores;
use crate::pointer::{self, Token};

/// One of the three stores.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Store {
    Consul,
    Vault,
    Nomad,
}

/// One thing in a store, which may or may not exist. A number is a position in the store's list.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Entry {
    ConsulKey(String),
    ConsulService(usize),
    CaRoots,
    CaLeaf(String),
    Partitions,
    Peerings,
    ExportedServices,
    ImportedServices,
    VaultSecret { mount: String, path: String },
    VaultReply(String),
    NomadVariable(usize),
    NomadService(usize),
}

impl Entry {
    pub fn store(&self) -> Store {
        match self {
            Self::VaultSecret { .. } | Self::VaultReply(_) => Store::Vault,
            Self::NomadVariable(_) | Self::NomadService(_) => Store::Nomad,
            _ => Store::Consul,
        }
    }

    /// The entry's JSON Pointer in a scenario.
    pub fn pointer(&self) -> String {
        match self {
            Self::ConsulKey(key) => format!("/stores/consul/kv/{}", Token(key)),
            Self::ConsulService(position) => format!("/stores/consul/services/{position}"),
            Self::CaRoots => "/stores/consul/ca_roots".into(),
            Self::CaLeaf(service) => format!("/stores/consul/ca_leaves/{}", Token(service)),
            Self::Partitions => "/stores/consul/partitions".into(),
            Self::Peerings => "/stores/consul/peerings".into(),
            Self::ExportedServices => "/stores/consul/exported_services".into(),
            Self::ImportedServices => "/stores/consul/imported_services".into(),
            Self::VaultSecret { mount, path } => {
                format!("/stores/vault/mounts/{}/secrets/{}", Token(mount), Token(path))
            }
            Self::VaultReply(path) => format!("/stores/vault/replies/{}", Token(path)),
            Self::NomadVariable(position) => format!("/stores/nomad/variables/{position}"),
            Self::NomadService(position) => format!("/stores/nomad/services/{position}"),
        }
    }

    /// The entry that a pointer leads to, or into.
    pub fn from_pointer(pointer: &str) -> Option<Self> {
        let steps = pointer::steps(pointer.strip_prefix("/stores")?)?;
        Some(match steps.iter().map(String::as_str).collect::<Vec<_>>()[..] {
            ["consul", "kv", key, ..] => Self::ConsulKey(key.into()),
            ["consul", "services", position, ..] => Self::ConsulService(position.parse().ok()?),
            ["consul", "ca_roots", ..] => Self::CaRoots,
            ["consul", "ca_leaves", service, ..] => Self::CaLeaf(service.into()),
            ["consul", "partitions", ..] => Self::Partitions,
            ["consul", "peerings", ..] => Self::Peerings,
            ["consul", "exported_services", ..] => Self::ExportedServices,
            ["consul", "imported_services", ..] => Self::ImportedServices,
            ["vault", "mounts", mount, "secrets", path, ..] => {
                Self::VaultSecret { mount: mount.into(), path: path.into() }
            }
            ["vault", "replies", path, ..] => Self::VaultReply(path.into()),
            ["nomad", "variables", position, ..] => Self::NomadVariable(position.parse().ok()?),
            ["nomad", "services", position, ..] => Self::NomadService(position.parse().ok()?),
            _ => return None,
        })
    }

    /// The entry in words, such as `Consul key app/name`.
    pub fn label(&self, stores: &Stores) -> String {
        let (consul, nomad) = (&stores.consul, &stores.nomad);
        match self {
            Self::ConsulKey(key) => format!("Consul key {key}"),
            Self::ConsulService(position) => match consul.services.get(*position) {
                Some(service) => match service.named_datacenter() {
                    "" => format!("Consul service {} on {}", service.id(), service.node()),
                    datacenter => format!("Consul service {} on {} in {datacenter}", service.id(), service.node()),
                },
                None => "Consul service".into(),
            },
            Self::CaRoots => "Consul CA roots".into(),
            Self::CaLeaf(service) => format!("Consul leaf certificate {service}"),
            Self::Partitions => "Consul partitions".into(),
            Self::Peerings => "Consul peerings".into(),
            Self::ExportedServices => "Consul exported services".into(),
            Self::ImportedServices => "Consul imported services".into(),
            Self::VaultSecret { mount, path } => format!("Vault secret {}/{path}", mount.trim_matches('/')),
            Self::VaultReply(path) => format!("Vault reply {path}"),
            Self::NomadVariable(position) => match nomad.variables.get(*position) {
                Some(variable) if variable.namespace.is_empty() => format!("Nomad variable {}", variable.path),
                Some(variable) => format!("Nomad variable {}@{}", variable.path, variable.namespace),
                None => "Nomad variable".into(),
            },
            Self::NomadService(position) => match nomad.services.get(*position) {
                Some(service) => format!("Nomad service {} at {}:{}", service.name, service.address, service.port),
                None => "Nomad service".into(),
            },
        }
    }
}

impl Stores {
    /// Every entry, store by store.
    pub fn entries(&self) -> Vec<Entry> {
        // `retain` walks the same entries, but needs a copy of the stores and links the code that removes from each map.
        let Self { consul, vault, nomad, .. } = self;
        let mut entries: Vec<_> = consul.kv.keys().cloned().map(Entry::ConsulKey).collect();
        entries.extend((0..consul.services.len()).map(Entry::ConsulService));
        entries.extend(consul.ca_roots.is_some().then_some(Entry::CaRoots));
        entries.extend(consul.ca_leaves.keys().cloned().map(Entry::CaLeaf));
        entries.extend(consul.partitions.is_some().then_some(Entry::Partitions));
        entries.extend(consul.peerings.is_some().then_some(Entry::Peerings));
        entries.extend(consul.exported_services.is_some().then_some(Entry::ExportedServices));
        entries.extend(consul.imported_services.is_some().then_some(Entry::ImportedServices));
        for (name, mount) in &vault.mounts {
            entries.extend(
                mount.secrets.keys().map(|path| Entry::VaultSecret { mount: name.clone(), path: path.clone() }),
            );
        }
        entries.extend(vault.replies.keys().cloned().map(Entry::VaultReply));
        entries.extend((0..nomad.variables.len()).map(Entry::NomadVariable));
        entries.extend((0..nomad.services.len()).map(Entry::NomadService));
        entries
    }

    /// Removes the entries that `keep` refuses. Vault's mounts stay, since they decide how a path is read.
    pub fn retain(&mut self, keep: &mut dyn FnMut(Entry) -> bool) {
        fn retain_listed<T>(list: &mut Vec<T>, entry: fn(usize) -> Entry, keep: &mut dyn FnMut(Entry) -> bool) {
            let mut positions = 0..;
            list.retain(|_| positions.next().is_some_and(|position| keep(entry(position))));
        }

        let Self { consul, vault, nomad, .. } = self;
        consul.kv.retain(|key, _| keep(Entry::ConsulKey(key.clone())));
        retain_listed(&mut consul.services, Entry::ConsulService, keep);
        consul.ca_roots.take_if(|_| !keep(Entry::CaRoots));
        consul.ca_leaves.retain(|service, _| keep(Entry::CaLeaf(service.clone())));
        consul.partitions.take_if(|_| !keep(Entry::Partitions));
        consul.peerings.take_if(|_| !keep(Entry::Peerings));
        consul.exported_services.take_if(|_| !keep(Entry::ExportedServices));
        consul.imported_services.take_if(|_| !keep(Entry::ImportedServices));
        for (name, mount) in &mut vault.mounts {
            mount.secrets.retain(|path, _| keep(Entry::VaultSecret { mount: name.clone(), path: path.clone() }));
        }
        vault.replies.retain(|path, _| keep(Entry::VaultReply(path.clone())));
        retain_listed(&mut nomad.variables, Entry::NomadVariable, keep);
        retain_listed(&mut nomad.services, Entry::NomadService, keep);
    }
}
