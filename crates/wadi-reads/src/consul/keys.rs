//! Consul's key-value store.

use std::borrow::Cow;
use std::collections::BTreeSet;

use wadi_stores::{ConsulValue, Entry};
use wadi_template::strconv::is_print;
use wadi_template::types::{STRING, UINT64};
use wadi_template::{Call, CallResult, Str, Value, functions};

use crate::answer::{Answer, Data};
use crate::go::{self, empty, items};
use crate::query::Scanner;
use crate::reads::{ask, ask_with};
use crate::served_path::served_path;
use crate::{ConsulScope, Dependency, FailureKind, Problem, Servers};

functions! {
    pub(crate) static FUNCTIONS;

    /// The value of a Consul key. The task waits until the key exists.
    #[example(r#"{{ key "app/name" }}"# => "shop")]
    "key"(call, path: string) -> string {
        if path.is_empty() {
            return Ok("".into());
        }
        let query = key_query(call, path, true)?;
        ask(call, query, "".into())
    }

    /// Whether a Consul key exists. It is false in the first pass.
    #[example(r#"{{ keyExists "app/name" }} {{ keyExists "app/colour" }}"# => "true false")]
    "keyExists"(call, path: string) -> bool {
        if path.is_empty() {
            return Ok(false.into());
        }
        let query = key_query(call, path, false)?;
        ask_with(call, query, false.into(), &|value| Some((!value.is_nil()).into()))
    }

    /// The value of a Consul key, or the default if it is absent or empty, and in the first pass.
    #[example(r#"{{ keyOrDefault "app/colour" "blue" }}"# => "blue")]
    "keyOrDefault"(call, path: string, default: string) -> string {
        if path.is_empty() {
            return Ok(default.into());
        }
        let or_default = |value: &Value| Some(if value.is_true() { value.clone() } else { default.into() });
        let query = key_query(call, path, false)?;
        ask_with(call, query, default.into(), &or_default)
    }

    /// The Consul keys right under a prefix, each with `.Key`, `.Value` and its whole `.Path`.
    #[example(r#"{{ range ls "app" }}{{ .Key }}={{ .Value }} {{ end }}"# => "name=shop port=8080 ")]
    "ls"(call, prefix: string) -> KEY_PAIRS {
        list(call, prefix, is_child, false)
    }

    /// Like `ls`, but the task waits until there is a key.
    #[example(r#"{{ range safeLs "app/db" }}{{ .Value }}{{ end }}"# => "db.example.com")]
    "safeLs"(call, prefix: string) -> KEY_PAIRS {
        list(call, prefix, is_child, true)
    }

    /// The Consul keys at any depth under a prefix, each with `.Key`, `.Value` and its whole `.Path`.
    #[example(r#"{{ range tree "app" }}{{ .Key }} {{ end }}"# => "db/host name port ")]
    "tree"(call, prefix: string) -> KEY_PAIRS {
        list(call, prefix, is_leaf, false)
    }

    /// Like `tree`, but the task waits until there is a key.
    #[example(r#"{{ range safeTree "app/db" }}{{ .Path }}{{ end }}"# => "app/db/host")]
    "safeTree"(call, prefix: string) -> KEY_PAIRS {
        list(call, prefix, is_leaf, true)
    }
}

fn parse(call: &mut Call<'_>, label: &'static str, query: &Str) -> Result<(String, ConsulScope), String> {
    let query = query.lossy();
    let mut scanner = Scanner::new(label, &query);
    let (path, scope) = (scanner.path(b"@?"), scanner.scope());
    scanner.require(!path.is_empty());
    scanner.finish()?;
    Ok((path.to_owned(), scope.local(call)?))
}

fn key_query(call: &mut Call<'_>, query: &Str, blocks: bool) -> Result<Dependency, String> {
    parse(call, "kv.get", query).map(|(key, scope)| Dependency::Key { key, scope, blocks })
}

fn is_child(key: &[u8]) -> bool {
    !key.is_empty() && !key.contains(&b'/')
}

fn is_leaf(key: &[u8]) -> bool {
    key.last().is_some_and(|last| *last != b'/')
}

fn list(call: &mut Call<'_>, query: &Str, keeps: fn(&[u8]) -> bool, needs_one: bool) -> CallResult {
    if query.is_empty() {
        return Ok(empty(&KEY_PAIRS));
    }
    let (prefix, scope) = parse(call, "kv.list", query)?;
    ask_with(call, Dependency::KeyList { prefix, scope }, empty(&KEY_PAIRS), &|pairs| {
        let kept = items(pairs).iter().filter(|pair| pair.as_object::<KeyPair>().is_some_and(|pair| keeps(pair.key())));
        Some(Value::list(&KEY_PAIRS, kept.cloned())).filter(|kept| kept.is_true() || !needs_one)
    })
}

/// The path that is served, and the datacenter that serves it.
fn checked<'a>(
    servers: &'a Servers,
    path: &'a str,
    scope: &'a ConsulScope,
) -> Result<(Cow<'a, str>, &'a str), Problem> {
    if !path.chars().all(is_print) {
        return Err(Problem::status(FailureKind::BadRequest, 400, ""));
    }
    scope.datacenter(servers).map(|datacenter| (served_path(path), datacenter))
}

/// The stored name and the value of a key. In the task's own datacenter, a key that names it goes before a plain one.
fn stored<'a>(servers: &'a Servers, path: &str, datacenter: &str) -> Option<(&'a String, &'a ConsulValue)> {
    let consul = &servers.stores.consul;
    let named = (!consul.unknown.is_empty()).then(|| consul.kv.get_key_value(&format!("{path}@{datacenter}")));
    let named = named.flatten().filter(|(key, _)| consul.split_key(key).1 == datacenter);
    named.or_else(|| consul.kv.get_key_value(path).filter(|_| datacenter == servers.datacenter()))
}

/// The keys of a datacenter that start with a prefix, in order: each one's path, stored name and value.
fn stored_under<'a>(
    servers: &'a Servers,
    prefix: &'a str,
    datacenter: &str,
) -> Vec<(&'a str, &'a String, &'a ConsulValue)> {
    let consul = &servers.stores.consul;
    if consul.unknown.is_empty() && datacenter == servers.datacenter() {
        return consul.keys_under(prefix).map(|(key, value)| (key.as_str(), key, value)).collect();
    }
    let mut paths = BTreeSet::new();
    paths.extend(consul.keys_under(prefix).map(|(key, _)| consul.split_key(key).0));
    paths
        .into_iter()
        .filter_map(|path| stored(servers, path, datacenter).map(|(key, value)| (path, key, value)))
        .collect()
}

/// The entry that a read of one key has found. Few renders ask, so a fetch does not keep it.
pub(crate) fn entry_of(servers: &Servers, key: &str, scope: &ConsulScope) -> Option<Entry> {
    let (path, datacenter) = checked(servers, key, scope).ok()?;
    stored(servers, &path, datacenter).map(|(key, _)| Entry::ConsulKey(key.clone()))
}

pub(crate) fn fetch_key(servers: &Servers, key: &str, scope: &ConsulScope, blocks: bool) -> Answer {
    let (key, datacenter) = checked(servers, key, scope)?;
    if key.is_empty() {
        return Err(Problem::status(FailureKind::BadRequest, 400, "Missing key name"));
    }
    match stored(servers, &key, datacenter) {
        Some((_, value)) => Ok(Data::bare(value.0.as_slice().into())),
        None if blocks => Err(Problem::Blocked),
        None => Ok(Data::bare(Value::Nil)),
    }
}

#[inline(never)]
pub(crate) fn fetch_list(servers: &Servers, prefix: &str, scope: &ConsulScope) -> Answer {
    let (served, datacenter) = checked(servers, prefix, scope)?;
    let pairs = stored_under(servers, &served, datacenter).into_iter().map(|(path, _, value)| KeyPair {
        path: path.into(),
        key_length: path.strip_prefix(prefix).unwrap_or(path).trim_start_matches('/').len(),
        value: value.0.as_slice().into(),
    });
    let pairs = go::pointers(&KEY_PAIRS, pairs);
    let (servers, served, datacenter) = (servers.clone(), served.into_owned(), datacenter.to_owned());
    Ok(Data::new(pairs, move || {
        stored_under(&servers, &served, &datacenter)
            .into_iter()
            .map(|(_, key, _)| Entry::ConsulKey(key.clone()))
            .collect()
    }))
}

pub(crate) struct KeyPair {
    path: Str,
    /// The key is the end of the path.
    key_length: usize,
    pub(crate) value: Str,
}

impl KeyPair {
    pub(crate) fn key(&self) -> &[u8] {
        &self.path[self.path.len().saturating_sub(self.key_length)..]
    }

    pub(crate) fn with_key_length(&self, key_length: usize) -> Self {
        Self { path: self.path.clone(), key_length, value: self.value.clone() }
    }
}

go_struct! {
    pub(crate) KEY_PAIR, KEY_PAIR_POINTER, KEY_PAIRS = "dependency.KeyPair";
    |pair: KeyPair| {
        "Path": STRING = pair.path.clone(),
        "Key": STRING = pair.key(),
        "Value": STRING = pair.value.clone(),
        "CreateIndex": UINT64 = go::index(),
        "ModifyIndex": UINT64 = go::index(),
        "LockIndex": UINT64,
        "Flags": UINT64,
        "Session": STRING,
    }
}
