//! Takes an edited wire view back into its entry.

use super::vault::{Unplaced, set_version};
use super::{Import, ImportError, ImportErrorKind};
use crate::{ConsulService, Entry, Mount, MountType, NomadService, NomadVariable, Secret, Stores, VaultReply};

impl Stores {
    /// Replaces an entry with what an edited [`wire_view`](Self::wire_view) says. On an error nothing changes.
    ///
    /// It gives the entry back, under its new name if a Consul key was renamed.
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
                *old = NomadService { id, unknown: old.unknown.clone(), ..new };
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
    let old = services.get_mut(position)?;
    let stays_on_node = old.node() == new.node();
    *old = ConsulService { unknown: old.unknown.clone(), ..new.clone() };
    // The last service on a node describes it, so an edit of the node must reach that one too.
    let last = services.iter_mut().rfind(|service| service.node() == new.node())?;
    if stays_on_node && (last.node_address(), &last.node_meta) != (new.node_address(), &new.node_meta) {
        (last.node_address, last.node_meta) = (new.node_address, new.node_meta);
    }
    Some(())
}

fn set_secret(mount: &mut Mount, path: &str, reply: Unplaced) -> Result<(), ImportError> {
    let mut secret = Secret::from(reply.reply.data.clone());
    if mount.r#type == MountType::KvV2 {
        let message = "a `kv-v2` reply has the fields in `data.data`, and a number in `data.metadata.version`";
        let (number, fields) = reply.version().ok_or_else(|| ImportError::new(ImportErrorKind::Field, message))?;
        secret = mount.secrets.get(path).cloned().unwrap_or_default();
        set_version(&mut secret, number, fields)?;
    }
    mount.secrets.insert(path.to_owned(), secret);
    Ok(())
}
