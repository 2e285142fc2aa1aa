//! Takes an edited wire view back into its entry.

use super::vault::{Unplaced, set_version};
use super::{Import, ImportError, ImportErrorKind};
use crate::{ConsulService, Entry, Instance, Mount, MountType, NomadService, NomadVariable, Stores, VaultReply};

impl Stores {
    /// Replaces an entry with what an edited [`wire_view`](Self::wire_view) says. On an error nothing changes.
    ///
    /// It gives the entry back, under its new name if a Consul key was renamed. What the stores fix or derive, such as
    /// a secret's version, stays as it is; [`unused_edits`](super::unused_edits) names it.
    pub fn set_from_wire(&mut self, entry: &Entry, text: &str) -> Result<Entry, ImportError> {
        let Import { stores: Stores { consul, nomad, .. }, vault, .. } = Import::parse(text)?;
        let misfit = ImportError::new(
            ImportErrorKind::UnknownFormat,
            format!("this must be the reply for one entry of this kind: {}", entry.label(self)),
        );
        match entry {
            Entry::ConsulKey(old) => {
                let (key, value) = only(consul.kv).ok_or(misfit)?;
                if key != *old && self.consul.kv.contains_key(&key) {
                    return Err(ImportError::new(ImportErrorKind::Field, format!("the key `{key}` exists already")));
                }
                self.consul.kv.remove(old);
                self.consul.kv.insert(key.clone(), value);
                return Ok(Entry::ConsulKey(key));
            }
            Entry::ConsulService(position) => {
                only(consul.services)
                    .and_then(|new| set_service(&mut self.consul.services, *position, new))
                    .ok_or(misfit)?;
            }
            Entry::VaultSecret { mount, path } => {
                let (mount, reply) = self.vault.mounts.get_mut(mount).zip(vault).ok_or(misfit)?;
                set_secret(mount, path, reply)?;
            }
            Entry::VaultReply(path) => {
                let (old, new) = self.vault.replies.get_mut(path).zip(vault).ok_or(misfit)?;
                *old = VaultReply { unknown: old.unknown.clone(), ..new.reply };
            }
            Entry::NomadVariable(position) => {
                let (old, new) = self.nomad.variables.get_mut(*position).zip(only(nomad.variables)).ok_or(misfit)?;
                *old = NomadVariable { unknown: old.unknown.clone(), ..new };
            }
            Entry::NomadService(position) => {
                let (old, new) = self.nomad.services.get_mut(*position).zip(only(nomad.services)).ok_or(misfit)?;
                let id = if new.id == old.id(*position) { old.id.clone() } else { new.id.clone() };
                let datacenter = new.datacenter();
                *old = NomadService { id, unknown: old.unknown.clone(), ..new };
                old.set_datacenter(datacenter);
            }
            _ => return Err(misfit),
        }
        Ok(entry.clone())
    }
}

fn only<T>(items: impl IntoIterator<Item = T>) -> Option<T> {
    let mut items = items.into_iter();
    items.next().filter(|_| items.next().is_none())
}

fn set_service(services: &mut [ConsulService], position: usize, new: ConsulService) -> Option<()> {
    let is_on_node = |service: &ConsulService| {
        service.node() == new.node() && service.datacenter_or_default() == new.datacenter_or_default()
    };
    let node = |service: &ConsulService| {
        let node = Instance::alone(service).node;
        (node.address().to_owned(), node.metadata().clone(), node.tagged_addresses())
    };
    let stays_on_node = is_on_node(services.get(position)?);
    let is_node_edited = services.iter().rfind(|service| is_on_node(service)).map(node) != Some(node(&new));

    let old = &mut services[position];
    let ConsulService { node_address, node_meta, unknown, .. } = std::mem::take(old);
    *old = ConsulService { node_address, node_meta, unknown, ..new.clone() };
    if !stays_on_node {
        old.set_datacenter(new.datacenter());
    }
    old.set_weights(new.weights());
    old.set_tagged_addresses(new.tagged_addresses());
    old.set_enable_tag_override(new.enable_tag_override());
    old.set_proxy(new.proxy());

    // The node is one thing on the wire, so an edit of it reaches every instance that is on it.
    for (at, service) in services.iter_mut().enumerate() {
        let is_reached = if stays_on_node { is_node_edited && is_on_node(service) } else { at == position };
        if is_reached {
            (service.node_address, service.node_meta) = (new.node_address.clone(), new.node_meta.clone());
            service.set_node_tagged_addresses(new.node_tagged_addresses());
        }
    }
    Some(())
}

fn set_secret(mount: &mut Mount, path: &str, reply: Unplaced) -> Result<(), ImportError> {
    let fields = match mount.r#type {
        MountType::KvV1 => Some(reply.reply.data),
        MountType::KvV2 => reply
            .versioned_fields()
            .ok_or_else(|| ImportError::new(ImportErrorKind::Field, "a `kv-v2` reply has the fields in `data.data`"))?,
    };
    let r#type = mount.r#type;
    let secret = mount.secrets.entry(path.to_owned()).or_default();
    set_version(secret, secret.versions.len().max(1), fields, r#type);
    Ok(())
}
