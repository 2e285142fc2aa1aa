//! `--var-source`: reading variables from Consul, Vault and Nomad.

mod decode;
mod stream;

use std::collections::BTreeMap;

pub use decode::{Decoded, decode_stored};
use wadi_functions::url::Url;
use wadi_scenario::Scenario;
use wadi_stores::{DEFAULT_NAMESPACE, Entry, Json, ReadOptions, Store, Stores};
use wadi_template::limits::BYTES_PER_STEP;
use wadi_template::strconv::quote;
use wadi_template::{Budget, Limit, types};

use crate::{Error, ErrorKind, Offer, Origin, Refusal, Variable};

/// What fetching one key or field costs, beside its bytes.
const STEPS_PER_ITEM: u64 = 50;

/// Where a source's URL points.
#[derive(Clone, Debug)]
pub struct Source {
    pub store: Store,
    /// It is never contacted.
    pub host: String,
    /// Decoded, and without slashes around it. For Vault its first step is the mount.
    pub path: String,
}

#[derive(Clone, Debug)]
pub enum UrlFault {
    Syntax,
    Scheme(String),
    /// It lacks a path, or for Vault a path below the mount.
    Path(Source),
}

/// What a source found.
#[derive(Clone, Debug)]
pub struct Fetched {
    pub source: Source,
    /// What nomad-pack calls the source in an error.
    pub(crate) name: String,
    /// By the name of the variable that it would set.
    items: BTreeMap<String, Item>,
}

#[derive(Clone, Debug)]
struct Item {
    entry: Entry,
    /// The string, or the Go type of a Vault field that is none.
    text: Result<Vec<u8>, &'static str>,
}

/// The namespace in which nomad-pack looks when it is given none.
pub(crate) fn default_namespace(env: &BTreeMap<String, String>) -> &str {
    env.get("NOMAD_NAMESPACE").filter(|name| !name.is_empty()).map_or(DEFAULT_NAMESPACE, String::as_str)
}

impl Source {
    /// Reads the URL at this index of `var_sources`.
    pub(crate) fn parse(index: usize, text: &str) -> Result<Self, Error> {
        let refuse = |fault, why: String| {
            Error::new(ErrorKind::SourceUrl(index, fault), format!("var-source {}: {why}", quote(text)))
        };
        let url = Url::parse(text.as_bytes()).map_err(|why| refuse(UrlFault::Syntax, format!("invalid URL: {why}")))?;
        let [scheme, host, path] =
            [url.scheme, url.host, url.path].map(|part| String::from_utf8_lossy(&part).into_owned());
        let store = match scheme.as_str() {
            "consul" => Store::Consul,
            "vault" => Store::Vault,
            "nomad" => Store::Nomad,
            _ => {
                let why = format!("unsupported scheme {} (supported: consul, vault, nomad)", quote(&scheme));
                return Err(refuse(UrlFault::Scheme(scheme), why));
            }
        };
        let source = Self { store, host, path: path.trim_matches('/').to_owned() };
        let (needed, example) = match store {
            Store::Vault if !source.path.contains('/') => ("a mount and path", "secret/nomad-pack"),
            _ if source.path.is_empty() => ("a path", "nomad-pack"),
            _ => return Ok(source),
        };
        Err(refuse(UrlFault::Path(source), format!("{scheme} URL must include {needed} (e.g., {scheme}:///{example})")))
    }

    pub fn store_name(&self) -> &'static str {
        match self.store {
            Store::Consul => "Consul",
            Store::Vault => "Vault",
            Store::Nomad => "Nomad",
        }
    }

    /// The path that Vault is asked for, which is always that of a `kv-v2` mount.
    pub fn vault_path(&self) -> String {
        let (mount, path) = self.path.split_once('/').unwrap_or_default();
        format!("{mount}/data/{}", path.trim_start_matches('/'))
    }

    fn name(&self, env: &BTreeMap<String, String>) -> String {
        let (variable, scheme, port, separator) = match self.store {
            Store::Consul => ("CONSUL_HTTP_ADDR", "", 8500, ':'),
            Store::Vault => ("VAULT_ADDR", "https://", 8200, '/'),
            Store::Nomad => ("NOMAD_ADDR", "http://", 4646, '/'),
        };
        let address = match env.get(variable) {
            _ if !self.host.is_empty() => format!("{scheme}{}", self.host),
            Some(address) if scheme.is_empty() => address.rsplit("://").next().unwrap_or_default().to_owned(),
            Some(address) => address.clone(),
            None => format!("{scheme}127.0.0.1:{port}"),
        };
        format!("{}({address}{separator}{})", self.store_name().to_lowercase(), self.path)
    }

    pub(crate) fn fetch(self, scenario: &Scenario, budget: &mut Budget) -> Result<Fetched, Limit> {
        let stores = &scenario.stores;
        let items = match self.store {
            Store::Consul => Some(self.consul_keys(stores)),
            Store::Vault => self.vault_fields(stores),
            Store::Nomad => self.nomad_items(stores, default_namespace(&scenario.env)),
        };
        let items = items.unwrap_or_default();
        let bytes: usize = items.iter().map(|(name, item)| name.len() + item.text.as_ref().map_or(0, Vec::len)).sum();
        let lookups = 1 + items.len() + stores.nomad.variables.len() + stores.vault.mounts.len();
        budget.spend(lookups as u64 * STEPS_PER_ITEM + (bytes / BYTES_PER_STEP) as u64)?;
        Ok(Fetched { name: self.name(&scenario.env), source: self, items })
    }

    fn consul_keys(&self, stores: &Stores) -> BTreeMap<String, Item> {
        let prefix = format!("{}/", self.path);
        let keys = stores.consul.keys_under(&prefix).filter(|(key, _)| !key.ends_with('/'));
        let item = |key: &String, bytes: &[u8]| Item { entry: Entry::ConsulKey(key.clone()), text: Ok(bytes.into()) };
        keys.map(|(key, value)| (key[prefix.len()..].to_owned(), item(key, &value.0))).collect()
    }

    fn vault_fields(&self, stores: &Stores) -> Option<BTreeMap<String, Item>> {
        let path = self.vault_path();
        let mounted = stores.vault.mounted(&path)?;
        let (entry, reply) = (mounted.entry(mounted.secret_path()?), mounted.read(ReadOptions::default())?);
        let text = |field: &Json| match field {
            Json::String(text) => Ok(text.clone().into_bytes()),
            Json::Null => Err("<nil>"),
            Json::Bool(_) => Err(types::BOOL.name),
            Json::Number(_) => Err(types::JSON_NUMBER.name),
            Json::Array(_) => Err(types::LIST.name),
            Json::Object(_) => Err(types::DICT.name),
        };
        let fields = reply.data.get("data")?.as_object()?.iter();
        Some(fields.map(|(name, field)| (name.clone(), Item { entry: entry.clone(), text: text(field) })).collect())
    }

    fn nomad_items(&self, stores: &Stores, namespace: &str) -> Option<BTreeMap<String, Item>> {
        let position = stores.nomad.position(namespace, self.path.trim_matches([' ', '/']))?;
        let item = |text: &str| Item { entry: Entry::NomadVariable(position), text: Ok(text.into()) };
        Some(stores.nomad.variables[position].items.iter().map(|(name, text)| (name.clone(), item(text))).collect())
    }
}

impl Fetched {
    /// The name of each key below the source's path, or of each field or item, with the entry that holds it.
    pub fn names(&self) -> impl Iterator<Item = (&str, &Entry)> {
        self.items.iter().map(|(name, item)| (name.as_str(), &item.entry))
    }

    /// What the source at `index` has for a variable, of whichever pack.
    pub(crate) fn offer(&self, index: usize, variable: &Variable, budget: &mut Budget) -> Result<Option<Offer>, Limit> {
        let Some(Item { entry, text }) = self.items.get(&variable.name) else { return Ok(None) };
        budget.spend((text.as_ref().map_or(0, Vec::len) / BYTES_PER_STEP) as u64)?;
        let decoded = match (text, variable.declared_type()) {
            (Err(go_type), _) => Err(Refusal::NotAString(go_type)),
            (_, None) => Err(Refusal::Untyped),
            (Ok(text), Some(ty)) => decode_stored(text, ty, budget)?,
        };
        let unread = decoded.as_ref().map(|decoded| decoded.unread.to_vec()).unwrap_or_default();
        let offer = Offer::new(Origin::Store(index, entry.clone()), text.as_deref().ok(), decoded.map(|it| it.value));
        Ok(Some(Offer { unread, ..offer }))
    }
}
