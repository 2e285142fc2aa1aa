//! Answers a task's requests to Vault from the mounts and the mocked replies.

use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

use wadi_functions::time::Time;
use wadi_stores::{Entry, Fields, Json, MountType, Mounted, ReadOptions, Secret, Stores, Vault, VaultReply};
use wadi_template::Value;

use super::request::{Request, with_endpoint};
use super::types::{SECRET_POINTER, certificate, secret};
use crate::Servers;
use crate::answer::{Answer, Data};
use crate::go::strings_or_nil;
use crate::{Dependency, FailureKind, Problem};

const BLANK_REPLY: &str = r#"{"data":{}}"#;
const BLANK_LIST: &str = r#"{"data":{"keys":[]}}"#;
const BLANK_CERTIFICATE: &str = r#"{"data":{"certificate":"","private_key":"","issuing_ca":""}}"#;

/// A reply, unless it is empty, and the entry that gave it.
type Reply = (Option<VaultReply>, Entry);

#[derive(Default)]
pub(crate) struct VaultServer {
    stores: Arc<Stores>,
    /// The task's own copy, once it has written.
    written: Option<Rc<Vault>>,
    is_granted: bool,
    lacks_subkeys: bool,
}

impl VaultServer {
    pub(crate) fn new(servers: &Servers, is_granted: bool) -> Self {
        let lacks_subkeys = servers.conduct.lacks_vault_subkeys;
        Self { stores: servers.stores.clone(), written: None, is_granted, lacks_subkeys }
    }

    fn vault(&self) -> &Vault {
        self.written.as_deref().unwrap_or(&self.stores.vault)
    }

    fn admit(&self, request: &Request<'_>) -> Result<(), Problem> {
        if self.is_granted { Ok(()) } else { Err(request.refused(FailureKind::VaultDenied, 403, "permission denied")) }
    }

    /// A task without a token cannot learn a mount's version, so its path stays as it is.
    fn data_path(&self, path: &str) -> String {
        if !self.is_granted {
            return path.to_owned();
        }
        let given: &[_] =
            if self.lacks_subkeys { &["data/", "metadata/"] } else { &["data/", "metadata/", "subkeys/"] };
        with_endpoint(self.vault(), path, "data", given)
    }

    fn mocked(&self, request: &Request<'_>) -> Option<(&VaultReply, Entry)> {
        let names = [request.path.clone(), format!("{}/", request.path), format!("/{}", request.path)];
        names.into_iter().find_map(|name| Some((self.vault().replies.get(&name)?, Entry::VaultReply(name))))
    }

    fn lacking(&self, request: &Request<'_>, blank: &'static str) -> Option<Problem> {
        request.is_for_other_engine(self.vault()).then(|| reply_missing(request, blank))
    }

    #[inline(never)]
    pub(crate) fn read(&self, dependency: &Dependency, path: &str, parameters: &[(String, String)]) -> Answer {
        let request = Request::new("GET", self.data_path(path), parameters);
        // consul-template names the dependency twice in an HTTP error.
        self.admit(&request).map_err(|problem| problem.within(dependency))?;
        if let Some((reply, entry)) = self.mocked(&request) {
            return Ok(Data::of(secret(reply), entry));
        }
        let Some(mounted) = self.vault().mounted(&request.path) else {
            return Err(self
                .lacking(&request, BLANK_REPLY)
                .unwrap_or_else(|| request.no_secret(FailureKind::NoSuchMount)));
        };
        if request.is_list() && !mounted.list().is_empty() {
            let data = [("keys".to_owned(), Json::Array(mounted.list().into_iter().map(Json::from).collect()))].into();
            return Ok(listing(secret(&VaultReply { data, ..VaultReply::default() }), mounted));
        }
        let Some(name) = mounted.secret_path() else {
            let warnings = vec!["Non-listing operations on the root of a K/V v2 mount are not supported.".to_owned()];
            return Ok(Data::bare(secret(&VaultReply { warnings, ..VaultReply::default() })));
        };
        let known: &[&str] = match (mounted.mount.r#type, mounted.rest.split('/').next()) {
            (MountType::KvV2, Some("data")) => &["version"],
            (MountType::KvV2, Some("subkeys")) => &["version", "depth"],
            _ => &[],
        };
        let number = |name| {
            if known.contains(&name) {
                request.number(name).map_err(|problem| problem.within(dependency))
            } else {
                Ok(0)
            }
        };
        let options = ReadOptions { version: number("version")?, depth: number("depth")? };

        let entry = mounted.entry(name);
        if let Some(stored) = mounted.mount.secrets.get(name).filter(|_| !known.is_empty()) {
            check_version(stored, options.version, &entry).map_err(|kind| request.no_secret(kind))?;
        }
        let mut reply =
            mounted.read(options).ok_or_else(|| request.no_secret(FailureKind::NoSuchSecret(entry.clone())))?;
        if looks_deleted(&reply) {
            return Err(request.no_secret(FailureKind::DeletedVersion { secret: entry, version: 1 }));
        }
        reply.warnings.extend(request.ignored(known).filter(|_| mounted.mount.r#type == MountType::KvV2));
        Ok(Data::of(secret(&reply), entry))
    }

    #[inline(never)]
    pub(crate) fn list(&self, path: &str) -> Answer {
        let path = if self.is_granted {
            with_endpoint(self.vault(), path, "metadata", &["metadata"])
        } else {
            path.to_owned()
        };
        let parameters = [("list".to_owned(), "true".to_owned())];
        let request = Request::new("GET", path, &parameters);
        self.admit(&request)?;
        if let Some((reply, entry)) = self.mocked(&request) {
            let names = reply.data.get("keys").and_then(Json::as_array).unwrap_or_default();
            let mut names: Vec<_> = names.iter().filter_map(Json::as_str).collect();
            names.sort_unstable();
            return Ok(Data::of(strings_or_nil(names), entry));
        }
        match self.vault().mounted(&request.path) {
            Some(mounted) => Ok(listing(strings_or_nil(mounted.list()), mounted)),
            None => self.lacking(&request, BLANK_LIST).map_or_else(|| Ok(Data::bare(strings_or_nil([]))), Err),
        }
    }

    #[inline(never)]
    pub(crate) fn write(&mut self, dependency: &Dependency, path: &str, data: &BTreeMap<String, String>) -> Answer {
        let request = Request::new("PUT", self.data_path(path), &[]);
        match self.put(&request, data).map_err(|problem| problem.within(dependency))? {
            (Some(reply), entry) => Ok(Data::of(secret(&reply), entry)),
            (None, entry)
                if self.vault().mounted(&request.path).is_some_and(|at| at.mount.r#type == MountType::KvV2) =>
            {
                Err(request.no_secret(FailureKind::NoSuchSecret(entry)))
            }
            (None, _) => Ok(Data::bare(Value::zero(&SECRET_POINTER))),
        }
    }

    #[inline(never)]
    pub(crate) fn issue(&mut self, dependency: &Dependency, path: &str, data: &BTreeMap<String, String>) -> Answer {
        let request = Request::new("PUT", path.to_owned(), &[]);
        if self.is_granted && self.mocked(&request).is_none() && self.vault().mounted(&request.path).is_none() {
            return Err(reply_missing(&request, BLANK_CERTIFICATE));
        }
        match self.put(&request, data).map_err(|problem| problem.within(dependency))? {
            (Some(reply), entry) => Ok(Data::of(certificate(&reply.data), entry)),
            (None, _) => Err(request.no_secret(FailureKind::BadRequest)),
        }
    }

    fn put(&mut self, request: &Request<'_>, data: &BTreeMap<String, String>) -> Result<Reply, Problem> {
        self.admit(request)?;
        if let Some((reply, entry)) = self.mocked(request) {
            return Ok((Some(reply.clone()), entry));
        }
        let Some(mounted) = self.vault().mounted(&request.path) else {
            let reason = format!("no handler for route \"{}\". route entry not found.", request.path);
            return Err(self
                .lacking(request, BLANK_REPLY)
                .unwrap_or_else(|| request.refused(FailureKind::NoSuchMount, 404, &reason)));
        };
        let bad_request = |code, reason| Err(request.refused(FailureKind::BadRequest, code, reason));
        let is_versioned = mounted.mount.r#type == MountType::KvV2;
        let (mount, name) = match mounted.secret_path() {
            None => return bad_request(404, ""),
            Some("") => return bad_request(400, "missing path"),
            Some(_) if !is_versioned && data.is_empty() => return bad_request(400, "missing data fields"),
            Some(name) if is_versioned && !mounted.rest.starts_with("data/") => return Ok((None, mounted.entry(name))),
            Some(name) => (mounted.name.to_owned(), name.to_owned()),
        };
        let vault = Rc::make_mut(self.written.get_or_insert_with(|| self.stores.vault.clone().into()));
        let stored = vault.mounts.entry(mount.clone()).or_default().secrets.entry(name.clone()).or_default();
        stored
            .versions
            .push(Some(data.iter().map(|(name, value)| (name.clone(), value.as_str().into())).collect::<Fields>()));
        let reply = VaultReply { data: stored.version_metadata(stored.versions.len()), ..VaultReply::default() };
        Ok((is_versioned.then_some(reply), Entry::VaultSecret { mount, path: name }))
    }
}

fn reply_missing(request: &Request<'_>, blank: &'static str) -> Problem {
    Problem::mock_missing(
        format!("Vault's reply for `{}`", request.path),
        Entry::VaultReply(request.path.clone()),
        blank,
    )
}

fn check_version(stored: &Secret, asked: usize, entry: &Entry) -> Result<(), FailureKind> {
    let newest = stored.versions.len();
    let version = if asked == 0 { newest } else { asked };
    match stored.versions.get(version.wrapping_sub(1)) {
        Some(Some(_)) if version >= stored.oldest_version() => Ok(()),
        Some(_) => Err(FailureKind::DeletedVersion { secret: entry.clone(), version }),
        None if newest == 0 => Err(FailureKind::NoSuchSecret(entry.clone())),
        None => Err(FailureKind::NoSuchVersion { secret: entry.clone(), version, newest }),
    }
}

/// consul-template looks for the mark of a deleted version in any reply, so a `kv-v1` secret can have it too.
fn looks_deleted(reply: &VaultReply) -> bool {
    let time = reply.data.get("metadata").and_then(|metadata| metadata.get("deletion_time").as_str());
    time.is_some_and(|time| Time::parse_rfc3339(time).is_ok())
}

fn listing(value: Value, mounted: Mounted<'_>) -> Data {
    let entries: Vec<_> = mounted.secrets_below().into_iter().map(|path| mounted.entry(path)).collect();
    Data::new(value, move || entries.clone())
}
