//! Reads a reply of Vault, and finds its place once the path is known.

use super::cursor::Object;
use super::error::{ImportError, ImportErrorKind};
use super::vault_path::api_path;
use crate::json::fields;
use crate::vault::rounded;
use crate::wire::KEY_VALUE_ENGINES;
use crate::{Fields, Format, Json, Mount, MountType, Secret, Vault, VaultReply};

/// Each earlier version of an imported secret takes a place in its list.
const MAX_VERSION: u64 = 10_000;

/// The telling fields of what `kv-v2` answers for a secret's metadata, for a write, and for its subkeys.
const METADATA: [&[&str]; 3] =
    [&["current_version", "versions"], &["created_time", "destroyed", "version"], &["metadata", "subkeys"]];

/// A reply whose path is not known yet.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Unplaced {
    pub(super) reply: VaultReply,
    is_key_value: bool,
    /// Whether only the data was given, without the reply around it.
    pub(super) is_bare: bool,
}

impl Unplaced {
    pub(super) fn read(item: &Object<'_>) -> Result<Self, ImportError> {
        // What `vault read -field=data` or `jq .data` leaves of a `kv-v2` reply.
        let is_inner = item.has("metadata") && item.names().count() == 2;
        let reply = VaultReply {
            data: if is_inner { item.cursor.record()? } else { item.read("data")? },
            lease_id: item.read("lease_id")?,
            lease_duration: item.read("lease_duration")?,
            renewable: item.read("renewable")?,
            warnings: item.read("warnings")?,
            auth: item.read("auth")?,
            wrap_info: item.read("wrap_info")?,
            ..VaultReply::default()
        };
        let is_key_value = KEY_VALUE_ENGINES.contains(&item.read::<String>("mount_type")?.as_str())
            && reply.lease_id.is_empty()
            && reply.auth.is_none()
            && reply.wrap_info.is_none();
        // Only `kv-v2` answers without a lease, so a `kv-v1` secret with such fields is not mistaken.
        let has = |names: &&[&str]| names.iter().all(|name| reply.data.contains_key(*name));
        if is_key_value && reply.lease_duration == 0 && METADATA.iter().any(has) {
            let message = "this is a secret's metadata, which holds none of its values: \
                           use `vault kv get -format=json` instead";
            return Err(ImportError::new(ImportErrorKind::UnknownFormat, message));
        }
        Ok(Self { reply, is_key_value, is_bare: false })
    }

    pub(super) fn of_fields(data: Fields) -> Self {
        // With a lease, no choice of fields can pass for a list or a version.
        Self {
            reply: VaultReply { data, lease_duration: 1, ..VaultReply::default() },
            is_key_value: true,
            is_bare: true,
        }
    }

    pub(super) fn of_names(names: Vec<String>) -> Self {
        let data = fields([("keys", Json::Array(names.into_iter().map(Json::from).collect()))]);
        Self { reply: VaultReply { data, ..VaultReply::default() }, is_key_value: true, is_bare: true }
    }

    pub(super) fn format(&self) -> Format {
        if self.listed_names().is_some() { Format::VaultList } else { Format::VaultSecret }
    }

    fn listed_names(&self) -> Option<Vec<&str>> {
        let VaultReply { data, lease_duration, .. } = &self.reply;
        let names = data.get("keys").filter(|_| self.is_key_value && data.len() == 1 && *lease_duration == 0)?;
        names.as_array()?.iter().map(Json::as_str).collect()
    }

    /// The version's number, if this is a reply of `kv-v2`.
    fn version(&self) -> Option<u64> {
        self.versioned_fields().filter(|_| self.reply.lease_duration == 0)?;
        self.reply.data.get("metadata")?.get("version").as_u64()
    }

    /// The fields where a reply of `kv-v2` has them. Those of a deleted version are null.
    pub(super) fn versioned_fields(&self) -> Option<Option<Fields>> {
        match self.reply.data.get("data")? {
            Json::Null => Some(None),
            data => data.as_object().cloned().map(Some),
        }
    }

    /// The entries that the reply stands for at a path.
    pub(super) fn place(&self, existing: &Vault, path: &str, notes: &mut Vec<String>) -> Result<Vault, ImportError> {
        let path = &*api_path(path);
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
        let r#type = match version {
            Some(_) => MountType::KvV2,
            None if self.is_bare => existing.mounted(path).map(|mounted| mounted.mount.r#type).unwrap_or_default(),
            None => MountType::KvV1,
        };
        let (name, rest) = split_mount(existing, path, r#type, "data");
        if rest.is_empty() {
            return Err(path_error(format!("`{path}` names a mount alone: add the secret's path, as in `{path}/app`")));
        }
        let mut secret = existing.mounts.get(name).and_then(|it| it.secrets.get(rest)).cloned().unwrap_or_default();
        let known = secret.versions.len();
        let Some(number) = version else {
            set_version(&mut secret, known.max(1), Some(self.reply.data.clone()), r#type);
            return Ok((name.to_owned(), r#type, vec![(rest.to_owned(), secret)]));
        };
        if !(1..=MAX_VERSION).contains(&number) {
            return Err(ImportError::new(ImportErrorKind::Field, format!("`version` must be from 1 to {MAX_VERSION}")));
        }
        let number = number as usize;
        set_version(&mut secret, number, self.versioned_fields().flatten(), r#type);
        if number > known + 1 {
            notes.push(format!(
                "The reply holds version {number} alone. Earlier ones that Wadi lacks count as deleted."
            ));
        } else if number < known {
            notes.push(format!("The reply holds version {number}. Templates still get version {known}, the newest."));
        }
        if self.reply.data.get("metadata").is_some_and(|metadata| !metadata.get("custom_metadata").is_blank()) {
            notes.push("Wadi's Vault keeps no `custom_metadata`, so templates see none.".to_owned());
        }
        Ok((name.to_owned(), r#type, vec![(rest.to_owned(), secret)]))
    }
}

/// A mount's name and type, and secrets in it.
type Placed = (String, MountType, Vec<(String, Secret)>);

/// Sets a version, counted from 1. A field that `kv-v2` has only rounded keeps the numbers that were typed.
pub(super) fn set_version(secret: &mut Secret, number: usize, mut fields: Option<Fields>, r#type: MountType) {
    secret.versions.resize(secret.versions.len().max(number), None);
    let stored = &mut secret.versions[number - 1];
    for (name, value) in fields.iter_mut().flatten().filter(|_| r#type == MountType::KvV2) {
        if let Some(typed) = stored.as_ref().and_then(|old| old.get(name)).filter(|old| rounded(old) == *value) {
            value.clone_from(typed);
        }
    }
    *stored = fields;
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
