//! Reads a reply of Vault, and finds its place once the path is known.

use super::cursor::Object;
use super::error::{ImportError, ImportErrorKind};
use crate::{Fields, Format, Json, Mount, MountType, Secret, Vault, VaultReply};

/// Each earlier version of an imported secret takes a place in its list.
const MAX_VERSION: u64 = 10_000;

/// A reply whose path is not known yet.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Unplaced {
    pub(super) reply: VaultReply,
    is_key_value: bool,
}

impl Unplaced {
    pub(super) fn read(item: &Object<'_>) -> Result<Self, ImportError> {
        let reply = VaultReply {
            data: item.read("data")?,
            lease_id: item.read("lease_id")?,
            lease_duration: item.read("lease_duration")?,
            renewable: item.read("renewable")?,
            warnings: item.read("warnings")?,
            auth: item.read("auth")?,
            wrap_info: item.read("wrap_info")?,
            ..VaultReply::default()
        };
        let is_key_value = matches!(item.read::<String>("mount_type")?.as_str(), "" | "kv" | "generic")
            && reply.lease_id.is_empty()
            && reply.auth.is_none()
            && reply.wrap_info.is_none();
        Ok(Self { reply, is_key_value })
    }

    pub(super) fn format(&self) -> Format {
        if self.listed_names().is_some() { Format::VaultList } else { Format::VaultSecret }
    }

    fn listed_names(&self) -> Option<Vec<&str>> {
        let VaultReply { data, lease_duration, .. } = &self.reply;
        let names = data.get("keys").filter(|_| self.is_key_value && data.len() == 1 && *lease_duration == 0)?;
        names.as_array()?.iter().map(Json::as_str).collect()
    }

    /// The version's number and fields, if this is a reply of `kv-v2`.
    pub(super) fn version(&self) -> Option<(u64, Option<Fields>)> {
        let number = self.reply.data.get("metadata")?.get("version").as_u64()?;
        match self.reply.data.get("data")? {
            Json::Null => Some((number, None)),
            data => Some((number, Some(data.as_object()?.clone()))),
        }
    }

    /// The entries that the reply stands for at a path.
    pub(super) fn place(&self, existing: &Vault, path: &str, notes: &mut Vec<String>) -> Result<Vault, ImportError> {
        let path = path.trim().trim_start_matches("/v1/").trim_matches('/');
        if path.is_empty() {
            return Err(path_error(
                "a reply of Vault does not name its path: give the one that was read, such as `secret/app`",
            ));
        }
        let mut vault = Vault::default();
        if !self.is_key_value {
            vault.replies.insert(path.to_owned(), self.reply.clone());
            return Ok(vault);
        }
        let (name, r#type, secrets) = match self.listed_names() {
            Some(names) => listed(existing, path, &names, notes),
            None => self.secret(existing, path, notes)?,
        };
        vault.mounts.insert(name, Mount { r#type, secrets: secrets.into_iter().collect(), ..Mount::default() });
        Ok(vault)
    }

    fn secret(&self, existing: &Vault, path: &str, notes: &mut Vec<String>) -> Result<Placed, ImportError> {
        let version = self.version();
        let r#type = if version.is_some() { MountType::KvV2 } else { MountType::KvV1 };
        let (name, rest) = split_mount(existing, path, r#type, "data");
        if rest.is_empty() {
            return Err(path_error(format!("`{path}` names a mount alone: add the secret's path, as in `{path}/app`")));
        }
        let mut secret = Secret::from(self.reply.data.clone());
        if let Some((number, fields)) = version {
            secret = existing.mounts.get(name).and_then(|mount| mount.secrets.get(rest)).cloned().unwrap_or_default();
            let known = secret.versions.len() as u64;
            set_version(&mut secret, number, fields)?;
            if number > known + 1 {
                notes.push(format!(
                    "The reply holds version {number} alone. Earlier ones that Wadi lacks count as deleted."
                ));
            } else if number < known {
                notes.push(format!(
                    "The reply holds version {number}. Templates still get version {known}, the newest."
                ));
            }
        }
        Ok((name.to_owned(), r#type, vec![(rest.to_owned(), secret)]))
    }
}

/// A mount's name and type, and secrets in it.
type Placed = (String, MountType, Vec<(String, Secret)>);

pub(super) fn set_version(secret: &mut Secret, number: u64, fields: Option<Fields>) -> Result<(), ImportError> {
    if !(1..=MAX_VERSION).contains(&number) {
        return Err(ImportError::new(ImportErrorKind::Field, format!("`version` must be from 1 to {MAX_VERSION}")));
    }
    let number = number as usize;
    secret.versions.resize(secret.versions.len().max(number), None);
    secret.versions[number - 1] = fields;
    Ok(())
}

fn listed(existing: &Vault, path: &str, names: &[&str], notes: &mut Vec<String>) -> Placed {
    let known = existing.mounted(path).map(|mounted| mounted.mount.r#type);
    let r#type = known.unwrap_or_default();
    let (name, folder) = split_mount(existing, path, r#type, "metadata");
    if known.is_none() {
        notes.push(format!("A list does not give its mount's type, so `{name}` is made `kv-v2`."));
    }
    let (folders, secrets): (Vec<&str>, _) = names.iter().partition(|name| name.ends_with('/'));
    if !folders.is_empty() {
        notes.push(format!("These folders need lists of their own: `{}`.", folders.join("`, `")));
    }
    let path_of = |name: &str| if folder.is_empty() { name.to_owned() } else { format!("{folder}/{name}") };
    (name.to_owned(), r#type, secrets.into_iter().map(|name| (path_of(name), Fields::new().into())).collect())
}

/// A mount's name and the path within it. The path may hold the `endpoint` of `kv-v2`'s API or leave it out.
fn split_mount<'a>(existing: &'a Vault, path: &'a str, r#type: MountType, endpoint: &str) -> (&'a str, &'a str) {
    let is_versioned = r#type == MountType::KvV2;
    let (name, rest) = existing.mounted(path).map(|mounted| (mounted.name, mounted.rest)).unwrap_or_else(|| {
        let before_endpoint = format!("{path}/").find(&format!("/{endpoint}/")).filter(|_| is_versioned);
        let (name, rest) = path.split_at(before_endpoint.or_else(|| path.find('/')).unwrap_or(path.len()));
        (name, rest.trim_start_matches('/'))
    });
    let (first, after) = rest.split_once('/').unwrap_or((rest, ""));
    (name, if is_versioned && first == endpoint { after } else { rest })
}

pub(super) fn path_error(message: impl Into<String>) -> ImportError {
    ImportError::new(ImportErrorKind::VaultPath, message)
}
