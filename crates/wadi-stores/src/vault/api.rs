//! What Vault's API answers for the key-value mounts.

use std::collections::BTreeSet;

use crate::json::fields;
use crate::wire::TIME;
use crate::{Entry, Fields, Json, Mount, MountType, Secret, Vault, VaultReply, with_prefix};

/// The lease of a `kv-v1` secret that sets none: 32 days.
const DEFAULT_LEASE: u64 = 2_764_800;

/// How many versions of a secret `kv-v2` keeps.
const KEPT_VERSIONS: usize = 10;

/// An API path that lies in a mount.
#[derive(Clone, Copy, Debug)]
pub struct Mounted<'a> {
    /// The mount's key in `mounts`.
    pub name: &'a str,
    pub mount: &'a Mount,
    /// The path after the mount and its slash.
    pub rest: &'a str,
}

/// The parameters of a read in a `kv-v2` mount.
#[derive(Clone, Copy, Debug, Default)]
pub struct ReadOptions {
    /// From 1. Zero is the newest.
    pub version: usize,
    /// How deep `subkeys/` looks. Zero is all the way.
    pub depth: usize,
}

impl Vault {
    /// The mount that serves a path.
    pub fn mounted<'a>(&'a self, path: &'a str) -> Option<Mounted<'a>> {
        let within = |(name, mount): (&'a String, &'a Mount)| {
            let rest = path.strip_prefix(name.trim_matches('/'))?;
            Some(Mounted { name, mount, rest: if rest.is_empty() { rest } else { rest.strip_prefix('/')? } })
        };
        self.mounts.iter().filter_map(within).min_by_key(|mounted| mounted.rest.len())
    }
}

impl<'a> Mounted<'a> {
    /// The mount's path, without slashes around it.
    pub fn prefix(&self) -> &'a str {
        self.name.trim_matches('/')
    }

    /// The secret that the path names, whether it exists or not. In `kv-v2` the path's first step is the endpoint.
    pub fn secret_path(&self) -> Option<&'a str> {
        match self.mount.r#type {
            MountType::KvV1 => Some(self.rest),
            MountType::KvV2 => self.rest.split_once('/').map(|(_, path)| path),
        }
    }

    /// The entry of one of the mount's secrets.
    pub fn entry(&self, path: &str) -> Entry {
        Entry::VaultSecret { mount: self.name.to_owned(), path: path.to_owned() }
    }

    /// The reply to a read, or `None` for Vault's empty 404. A deleted version's reply has a `deletion_time`.
    pub fn read(&self, options: ReadOptions) -> Option<VaultReply> {
        let secret = self.mount.secrets.get(self.secret_path()?)?;
        if self.mount.r#type == MountType::KvV1 {
            return secret.reply_v1();
        }
        match self.rest.split_once('/')?.0 {
            "data" => secret.reply_v2(options.version),
            "metadata" => secret.metadata(),
            "subkeys" => {
                let mut reply = secret.reply_v2(options.version)?;
                let subkeys = subkeys(&reply.data.remove("data")?, options.depth.wrapping_sub(1));
                reply.data.insert("subkeys".into(), subkeys);
                Some(reply)
            }
            _ => None,
        }
    }

    /// The paths of all secrets that lie below the path, which in `kv-v2` starts with `metadata`.
    pub fn secrets_below(&self) -> Vec<&'a str> {
        let Some(folder) = self.folder() else { return Vec::new() };
        let secrets = &self.mount.secrets;
        with_prefix(secrets, &folder).filter_map(|(path, _)| Some(secrets.get_key_value(path)?.0.as_str())).collect()
    }

    /// The reply to a list request: names in order, those of folders with a slash.
    pub fn list(&self) -> Vec<&'a str> {
        let skipped = self.folder().map_or(0, |folder| folder.len());
        let names =
            self.secrets_below().into_iter().filter_map(|path| path.get(skipped..)?.split_inclusive('/').next());
        names.collect::<BTreeSet<_>>().into_iter().collect()
    }

    fn folder(&self) -> Option<String> {
        let rest = format!("{}/", self.rest.trim_end_matches('/'));
        let folder = match self.mount.r#type {
            MountType::KvV1 => rest.trim_start_matches('/'),
            MountType::KvV2 => rest.strip_prefix("metadata/")?,
        };
        Some(folder.to_owned())
    }
}

impl Secret {
    /// The first version that Vault still has, counted from 1. It is zero until the secret has all that Vault keeps.
    pub fn oldest_version(&self) -> usize {
        (self.versions.len() + 1).saturating_sub(KEPT_VERSIONS)
    }

    /// What a `kv-v2` mount says of a version, counted from 1, when it is read or has just been written.
    pub fn version_metadata(&self, version: usize) -> Fields {
        let deleted = matches!(self.versions.get(version.wrapping_sub(1)), Some(None));
        fields([
            ("created_time", TIME.into()),
            ("custom_metadata", Json::Null),
            ("deletion_time", if deleted { TIME } else { "" }.into()),
            ("destroyed", false.into()),
            ("version", (version as u64).into()),
        ])
    }

    pub(crate) fn reply_v1(&self) -> Option<VaultReply> {
        let data = self.latest()?.clone();
        let lease_duration = data.get("ttl").or_else(|| data.get("lease")).and_then(seconds).unwrap_or(DEFAULT_LEASE);
        Some(VaultReply { data, lease_duration, ..VaultReply::default() })
    }

    pub(crate) fn reply_v2(&self, version: usize) -> Option<VaultReply> {
        let version = if version == 0 { self.versions.len() } else { version };
        if version < self.oldest_version() {
            return None;
        }
        let mut reply = self.exact_reply_v2(version)?;
        reply.data.values_mut().for_each(round_numbers);
        Some(reply)
    }

    /// The reply for a version, counted from 1, with its numbers as they were typed.
    pub(crate) fn exact_reply_v2(&self, version: usize) -> Option<VaultReply> {
        let data = self.versions.get(version.checked_sub(1)?)?.clone().map_or(Json::Null, Json::Object);
        let data = fields([("data", data), ("metadata", Json::Object(self.version_metadata(version)))]);
        Some(VaultReply { data, ..VaultReply::default() })
    }

    fn metadata(&self) -> Option<VaultReply> {
        let actor = |operation: &str| {
            let client = "0DHqvq2D77kL2/JTPSZkTMJbkFVmUu0TzMi0jiXcFy8=";
            Json::object([("actor", "token".into()), ("client_id", client.into()), ("operation", operation.into())])
        };
        let writer = |version| actor(if version == 1 { "create" } else { "update" });
        let versions = (1..).zip(&self.versions).skip(self.oldest_version().saturating_sub(1)).map(
            |(version, data): (usize, _)| {
                let mut about = self.version_metadata(version);
                about.retain(|name, _| name != "version" && name != "custom_metadata");
                about.insert("created_by".into(), writer(version));
                about.insert("deleted_by".into(), if data.is_none() { actor("delete") } else { Json::Null });
                (version.to_string(), Json::Object(about))
            },
        );
        let last_writer = if self.versions.last()?.is_some() { writer(self.versions.len()) } else { actor("delete") };
        let data = fields([
            ("cas_required", false.into()),
            ("created_time", TIME.into()),
            ("current_version", (self.versions.len() as u64).into()),
            ("custom_metadata", Json::Null),
            ("delete_version_after", "0s".into()),
            ("last_updated_by", last_writer),
            ("max_versions", 0.into()),
            ("oldest_version", (self.oldest_version() as u64).into()),
            ("updated_time", TIME.into()),
            ("versions", Json::Object(versions.collect())),
        ]);
        Some(VaultReply { data, ..VaultReply::default() })
    }
}

/// An object's keys with null for its values, going `deeper` levels further down.
fn subkeys(data: &Json, deeper: usize) -> Json {
    let Some(fields) = data.as_object() else { return Json::Null };
    let inner = |value: &Json| match value {
        Json::Object(nested) if deeper > 0 && !nested.is_empty() => subkeys(value, deeper - 1),
        _ => Json::Null,
    };
    Json::Object(fields.iter().map(|(name, value)| (name.clone(), inner(value))).collect())
}

/// A value as `kv-v2` gives it back.
pub(crate) fn rounded(value: &Json) -> Json {
    let mut value = value.clone();
    round_numbers(&mut value);
    value
}

/// `kv-v2` passes every number through a float64, so `1.0` comes back as `1` and long integers lose digits.
fn round_numbers(value: &mut Json) {
    match value {
        Json::Number(text) => match text.parse::<f64>() {
            Ok(number) if number.abs() >= 1e21 && number.is_finite() => {
                *text = format!("{number:e}").replace('e', "e+")
            }
            Ok(number) if number != 0.0 && number.abs() < 1e-6 => *text = format!("{number:e}"),
            Ok(number) if number.is_finite() => *text = number.to_string(),
            _ => {}
        },
        Json::Array(items) => items.iter_mut().for_each(round_numbers),
        Json::Object(fields) => fields.values_mut().for_each(round_numbers),
        _ => {}
    }
}

/// A duration as Vault reads one: whole seconds, days such as `2d`, or parts such as `1h30m`.
fn seconds(value: &Json) -> Option<u64> {
    let (Json::String(text) | Json::Number(text)) = value else { return None };
    if let Ok(seconds) = text.parse() {
        return Some(seconds);
    }
    if let Some(days) = text.strip_suffix('d') {
        return days.parse::<u64>().ok()?.checked_mul(86_400);
    }
    let in_number = |c: char| c.is_ascii_digit() || c == '.';
    let (mut total, mut rest) = (0.0, text.as_str());
    while !rest.is_empty() {
        let (number, after) = rest.split_at(rest.find(|c| !in_number(c))?);
        let (unit, after) = after.split_at(after.find(in_number).unwrap_or(after.len()));
        let units = [("h", 3600.0), ("m", 60.0), ("s", 1.0), ("ms", 1e-3), ("us", 1e-6), ("µs", 1e-6), ("ns", 1e-9)];
        total += number.parse::<f64>().ok()? * units.iter().find(|(name, _)| *name == unit)?.1;
        rest = after;
    }
    Some(total as u64)
}
