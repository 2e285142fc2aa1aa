//! Puts imported entries among the existing ones and says what changed.

use std::collections::{BTreeMap, VecDeque};

use super::error::ImportError;
use super::vault::path_error;
use crate::pointer::Token;
use crate::wire::{self, Wire};
use crate::{Consul, ConsulService, Entry, Format, Instance, Mount, MountType, Nomad, NomadService, Stores, Vault};

/// What an import did.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Outcome {
    pub changes: Vec<Change>,
    /// What the person should know, in sentences. Code stands between backticks.
    pub notes: Vec<String>,
}

/// What happened to one entry or environment variable.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Change {
    pub kind: ChangeKind,
    /// Such as `Consul key app/name`.
    pub label: String,
    /// Its JSON Pointer in the scenario.
    pub pointer: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ChangeKind {
    Added,
    Replaced,
    Unchanged,
}

impl ChangeKind {
    fn of<T: PartialEq>(old: Option<&T>, new: &T) -> Self {
        match old {
            None => Self::Added,
            Some(old) if old == new => Self::Unchanged,
            Some(_) => Self::Replaced,
        }
    }
}

pub(super) fn env(env: &mut BTreeMap<String, String>, incoming: &BTreeMap<String, String>) -> Vec<Change> {
    let change = |(name, value): (&String, &String)| Change {
        kind: ChangeKind::of(env.insert(name.clone(), value.clone()).as_ref(), value),
        label: format!("Environment variable {name}"),
        pointer: format!("/env/{}", Token(name)),
    };
    incoming.iter().map(change).collect()
}

pub(super) fn stores(stores: &mut Stores, incoming: Stores, format: Format) -> Result<Vec<Change>, ImportError> {
    for (name, mount) in &incoming.vault.mounts {
        if stores.vault.mounts.get(name).is_some_and(|existing| existing.r#type != mount.r#type) {
            let (is, needed) = if mount.r#type == MountType::KvV2 { ("kv-v1", "kv-v2") } else { ("kv-v2", "kv-v1") };
            return Err(path_error(format!(
                "the mount `{name}` is `{is}`, but this data comes from a `{needed}` mount"
            )));
        }
    }
    let mut merge = Merge { format, changes: Vec::new() };
    merge.consul(&mut stores.consul, incoming.consul);
    merge.vault(&mut stores.vault, incoming.vault);
    merge.nomad(&mut stores.nomad, incoming.nomad);
    stores.unknown.extend(incoming.unknown);
    let describe = |(kind, entry): (_, Entry)| Change { kind, label: entry.label(stores), pointer: entry.pointer() };
    Ok(merge.changes.into_iter().map(describe).collect())
}

struct Merge {
    format: Format,
    changes: Vec<(ChangeKind, Entry)>,
}

impl Merge {
    fn consul(&mut self, consul: &mut Consul, mut incoming: Consul) {
        let identity = |service: &ConsulService| {
            (format!("{}@{}", service.node(), service.datacenter_or_default()), service.id().to_owned())
        };
        if self.format == Format::ConsulCatalog {
            // The catalog says nothing of health.
            let known: BTreeMap<_, _> =
                consul.services.iter().map(|service| (identity(service), service.status)).collect();
            for service in &mut incoming.services {
                service.status = known.get(&identity(service)).copied().unwrap_or_default();
            }
        }
        let mut datacenters = consul.datacenters();
        for name in incoming.datacenters() {
            if !datacenters.contains(&name) {
                datacenters.push(name);
            }
        }
        self.map(&mut consul.kv, incoming.kv, &Entry::ConsulKey);
        let on_wire = |service: &ConsulService, _| wire::consul_health(Instance::alone(service));
        self.list(&mut consul.services, incoming.services, identity, &on_wire, Entry::ConsulService);
        self.mock(&mut consul.ca_roots, incoming.ca_roots, Entry::CaRoots);
        self.map(&mut consul.ca_leaves, incoming.ca_leaves, &Entry::CaLeaf);
        self.mock(&mut consul.partitions, incoming.partitions, Entry::Partitions);
        self.mock(&mut consul.peerings, incoming.peerings, Entry::Peerings);
        self.mock(&mut consul.exported_services, incoming.exported_services, Entry::ExportedServices);
        self.mock(&mut consul.imported_services, incoming.imported_services, Entry::ImportedServices);
        consul.unknown.extend(incoming.unknown);
        consul.set_datacenters(datacenters);
    }

    fn vault(&mut self, vault: &mut Vault, incoming: Vault) {
        for (name, Mount { r#type, secrets, unknown }) in incoming.mounts {
            let mount = vault.mounts.entry(name.clone()).or_insert_with(|| Mount { r#type, ..Mount::default() });
            self.map(&mut mount.secrets, secrets, &|path| Entry::VaultSecret { mount: name.clone(), path });
            mount.unknown.extend(unknown);
        }
        self.map(&mut vault.replies, incoming.replies, &Entry::VaultReply);
        vault.unknown.extend(incoming.unknown);
    }

    fn nomad(&mut self, nomad: &mut Nomad, incoming: Nomad) {
        let variable = |variable: &crate::NomadVariable| (variable.namespace().to_owned(), variable.path.clone());
        let service = |service: &NomadService| {
            (service.namespace().to_owned(), format!("{} {}:{}", service.name, service.address, service.port))
        };
        self.list(
            &mut nomad.variables,
            incoming.variables,
            variable,
            &|it, _| wire::nomad_variable(it, true),
            Entry::NomadVariable,
        );
        let known = nomad.services.len();
        self.list(&mut nomad.services, incoming.services, service, &wire::nomad_service, Entry::NomadService);
        if self.format == Format::NomadServices {
            // An id that Wadi derived for an export goes on following its service's name and port.
            for (position, service) in nomad.services.iter_mut().enumerate().skip(known) {
                let given = std::mem::take(&mut service.id);
                service.id = super::replies::unless_default(given, &service.id(position));
            }
        }
        nomad.unknown.extend(incoming.unknown);
    }

    /// Records a change and says whether to make it. A list of names never empties an entry.
    fn accepts(&mut self, kind: ChangeKind, entry: Entry) -> bool {
        let keeps = kind == ChangeKind::Replaced && self.format.holds_names_alone();
        self.changes.push((if keeps { ChangeKind::Unchanged } else { kind }, entry));
        !keeps
    }

    fn map<T: PartialEq>(
        &mut self,
        map: &mut BTreeMap<String, T>,
        incoming: BTreeMap<String, T>,
        entry: &dyn Fn(String) -> Entry,
    ) {
        for (name, value) in incoming {
            if self.accepts(ChangeKind::of(map.get(&name), &value), entry(name.clone())) {
                map.insert(name, value);
            }
        }
    }

    /// `wire` gives what the server would send for a value at a position, which leaves out how it was typed.
    fn list<T: PartialEq>(
        &mut self,
        list: &mut Vec<T>,
        incoming: Vec<T>,
        identity: fn(&T) -> (String, String),
        wire: &dyn Fn(&T, usize) -> Wire,
        entry: fn(usize) -> Entry,
    ) {
        let mut positions = BTreeMap::<_, VecDeque<usize>>::new();
        for (position, value) in list.iter().enumerate() {
            positions.entry(identity(value)).or_default().push_back(position);
        }
        for value in incoming {
            let is_same = |&at: &usize| match self.format {
                Format::Stores => list[at] == value,
                _ => wire(&list[at], at) == wire(&value, at),
            };
            // Each existing entry is matched once, so that twins within the import both stay.
            let twins = positions.entry(identity(&value)).or_default();
            if let Some(position) = twins.front().copied().filter(is_same).and_then(|_| twins.pop_front()) {
                self.changes.push((ChangeKind::Unchanged, entry(position)));
                continue;
            }
            let position = twins.pop_back().unwrap_or(list.len());
            if self.accepts(ChangeKind::of(list.get(position), &value), entry(position)) {
                match list.get_mut(position) {
                    Some(existing) => *existing = value,
                    None => list.push(value),
                }
            }
        }
    }

    fn mock<T: PartialEq>(&mut self, mock: &mut Option<T>, incoming: Option<T>, entry: Entry) {
        if let Some(value) = incoming {
            self.changes.push((ChangeKind::of(mock.as_ref(), &value), entry));
            *mock = Some(value);
        }
    }
}
