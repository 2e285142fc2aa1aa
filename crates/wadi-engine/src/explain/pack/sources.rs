//! A source's URL, and a source that finds less than it was meant to.

use std::collections::BTreeSet;

use wadi_pack::{Fetched, Source, UrlFault};
use wadi_scenario::Severity;
use wadi_stores::{Entry, MountType, Store};

use super::{LoadedPack, MAX_COMPARED, setting};
use crate::explain::problem::words::{code, did_you_mean, listed, nearest};
use crate::explain::problem::{Code, Finding, Repair, problems};

problems! {
    /// A source is `consul:///PATH`, `vault:///MOUNT/PATH` or `nomad:///PATH`. What follows only two slashes is a host.
    BAD_URL = "bad-source-url", pack_reading("consul://shop");

    /// A source whose path matches nothing is no error: every variable keeps its default.
    FINDS_NOTHING = "source-finds-nothing", pack_reading("consul:///shpo");

    /// nomad-pack adds `data/` to a Vault path by itself. With a second one, it finds nothing.
    DATA_IN_URL = "vault-data-in-url", pack_reading("vault:///secret/data/shop");

    /// A source ignores what follows `?` or `#`, so it cannot choose a namespace, a datacenter or a version.
    QUERY_IGNORED = "source-query-ignored", pack_reading("consul:///shop?dc=dc2");

    /// A source sets a variable only from a key, field or item of exactly its name.
    KEY_UNUSED = "source-key-unused", pack_reading("consul:///old");
}

/// One entry of `var_sources`.
#[derive(Clone, Copy)]
struct Url<'a> {
    loaded: LoadedPack<'a>,
    index: usize,
}

impl<'a> Url<'a> {
    fn text(self) -> &'a str {
        &self.loaded.scenario.var_sources[self.index]
    }

    fn problem(self, kind: Code, title: impl Into<String>, help: impl Into<String>) -> Finding {
        kind.in_hcl(None, title, help).pointer(format!("/var_sources/{}", self.index))
    }

    fn replaced(self, url: &str) -> Repair {
        setting(format!("Use {}", code(url)), format!("/var_sources/{}", self.index), url)
    }

    fn moved(self, store: Store, host: &str, path: &str) -> Repair {
        self.replaced(&format!("{}://{host}/{path}", scheme(store)))
    }

    /// The paths at which a source of a store would find something.
    fn paths(self, store: Store) -> BTreeSet<String> {
        let stores = &self.loaded.scenario.stores;
        match store {
            Store::Consul => stores.consul.kv.keys().filter_map(|key| Some(key.rsplit_once('/')?.0.into())).collect(),
            Store::Nomad => stores.nomad.variables.iter().map(|variable| variable.path.clone()).collect(),
            Store::Vault => {
                let mounts = stores.vault.mounts.iter().filter(|(_, mount)| mount.r#type == MountType::KvV2);
                let secrets = mounts.flat_map(|(name, mount)| mount.secrets.keys().map(move |path| (name, path)));
                secrets.map(|(mount, path)| format!("{}/{path}", mount.trim_matches('/'))).collect()
            }
        }
    }

    fn finds_nothing(self, source: &Source) -> Finding {
        let (Source { store, host, path }, paths) = (source, self.paths(source.store));
        let title = format!("{} finds nothing", code(self.text()));
        let without_data =
            path.split_once('/').and_then(|(mount, rest)| Some([mount, rest.strip_prefix("data/")?].join("/")));
        if let Some(meant) = without_data.filter(|_| *store == Store::Vault) {
            let help = format!("nomad-pack adds `data/` itself, so it asks Vault for {}.", code(source.vault_path()));
            return self.problem(DATA_IN_URL, title, help).repair(self.moved(*store, host, &meant));
        }
        let with_host = format!("{host}/{path}");
        let (cause, repair) = if paths.contains(&with_host) {
            let cause =
                format!("After only two slashes, {} is the server's host and not part of the path.", code(host));
            (cause, Some(self.moved(*store, "", &with_host)))
        } else if let Some(particular) = self.particular_cause(source) {
            particular
        } else {
            let meant = nearest(path, &paths);
            let cause = format!("{} has {}.{}", source.store_name(), listed(&paths), did_you_mean(meant));
            (cause, meant.map(|meant| self.moved(*store, host, meant)))
        };
        let help =
            format!("{cause} nomad-pack reports no error for this, and the variables get their values from elsewhere.");
        self.problem(FINDS_NOTHING, title, help).repair(repair)
    }

    /// Why a source finds nothing, though its store has something at that very path.
    fn particular_cause(self, Source { store, host, path }: &Source) -> Option<(String, Option<Repair>)> {
        let stores = &self.loaded.scenario.stores;
        match store {
            Store::Consul => stores.consul.kv.contains_key(path).then(|| {
                let cause = "The path names a key, but a source reads a folder, with one key for each variable.";
                (cause.into(), path.rsplit_once('/').map(|(folder, _)| self.moved(*store, host, folder)))
            }),
            Store::Vault => {
                let mounted = stores.vault.mounted(path)?;
                let secret = mounted.mount.secrets.get(mounted.rest)?;
                let cause = match mounted.mount.r#type {
                    MountType::KvV1 => "The mount is KV version 1, and a source reads only version 2.",
                    _ if mounted.prefix().contains('/') => {
                        "A source takes only the first part of the path as the mount, and this mount's name has a `/` in it."
                    }
                    _ if secret.latest().is_none() => "The secret's newest version is deleted.",
                    _ => "The secret has no fields.",
                };
                Some((cause.into(), None))
            }
            Store::Nomad => {
                let variable = stores.nomad.variables.iter().find(|it| it.path == *path && !it.items.is_empty())?;
                let namespace = variable.namespace();
                let cause = format!(
                    "The variable is in the namespace {}, and a source reads that namespace only if `NOMAD_NAMESPACE` names it.",
                    code(namespace)
                );
                let title = format!("Set `NOMAD_NAMESPACE` to {}", code(namespace));
                Some((cause, Some(setting(title, "/env/NOMAD_NAMESPACE".into(), namespace))))
            }
        }
    }

    fn ignored_query(self) -> Option<Finding> {
        let (kept, ignored) = self.text().split_at(self.text().find(['?', '#'])?);
        let help =
            "A source reads the newest version in the default datacenter. `NOMAD_NAMESPACE` chooses Nomad's namespace.";
        Some(self.problem(QUERY_IGNORED, format!("{} has no effect", code(ignored)), help).repair(self.replaced(kept)))
    }

    /// Keys that look as if they were meant for a variable which this source does not set.
    fn unused_keys(self, fetched: &Fetched) -> Vec<Finding> {
        let found: BTreeSet<_> = fetched.names().map(|(name, _)| name).collect();
        let declared: BTreeSet<_> =
            self.loaded.resolved.variables().map(|(_, variable)| variable.name.as_str()).collect();
        let unset: Vec<_> = declared.difference(&found).copied().take(MAX_COMPARED).collect();
        let strays = fetched.names().filter(|(name, _)| !declared.contains(name)).take(MAX_COMPARED);
        let mut told = BTreeSet::new();
        let mut unused: Vec<_> = strays
            .filter_map(|(name, entry)| {
                let (meant, help) = self.meant_for(name, &unset)?;
                told.insert(meant).then(|| self.unused_key(name, entry, meant, help))
            })
            .collect();
        if unused.is_empty() && declared.is_disjoint(&found) {
            let help = format!("It has {}, and the variables are {}.", listed(&found), listed(&declared));
            unused.push(self.problem(FINDS_NOTHING, format!("{} sets no variable", code(self.text())), help));
        }
        unused
    }

    fn meant_for<'v>(self, name: &str, unset: &[&'v str]) -> Option<(&'v str, &'static str)> {
        let named = |part: &str| unset.iter().copied().find(|variable| *variable == part);
        let is_pack = |key: &str| self.loaded.resolved.packs.iter().any(|pack| pack.key == key);
        let (first, last) = name.split_once('/').or_else(|| name.split_once('.')).unwrap_or_default();
        if let Some(meant) = named(last).filter(|_| is_pack(first)) {
            let help = "A key in a source takes no prefix for a pack. The plain name sets that variable in every pack that declares it.";
            Some((meant, help))
        } else if let Some(meant) = named(first) {
            Some((meant, "Nested names do not build a map. Store the whole value as JSON."))
        } else {
            Some((*nearest(name, unset)?, "The name has to be exactly the variable's, in the same case."))
        }
    }

    fn unused_key(self, name: &str, entry: &Entry, meant: &str, help: &str) -> Finding {
        let title = format!("{} in {} does not set {}", code(name), code(self.text()), code(meant));
        let variable = self.loaded.resolved.variables().find(|(_, variable)| variable.name == meant);
        let header = variable.map(|(_, variable)| &variable.header);
        KEY_UNUSED.in_hcl(header, title, help).pointer(entry.pointer())
    }
}

fn scheme(store: Store) -> &'static str {
    match store {
        Store::Consul => "consul",
        Store::Vault => "vault",
        Store::Nomad => "nomad",
    }
}

pub(super) fn bad_url(loaded: LoadedPack<'_>, index: usize, fault: &UrlFault) -> Finding {
    const STORES: [Store; 3] = [Store::Consul, Store::Vault, Store::Nomad];
    let url = Url { loaded, index };
    let after_scheme = url.text().split_once(':').map_or(url.text(), |(_, rest)| rest).trim_matches('/');
    let (cause, store) = match fault {
        UrlFault::Syntax => ("is not a URL", None),
        UrlFault::Scheme(given) => {
            let alike = nearest(given, STORES.map(scheme));
            let alike = STORES.into_iter().find(|store| Some(scheme(*store)) == alike);
            let holder = || STORES.into_iter().find(|store| url.paths(*store).contains(after_scheme));
            ("names no store", alike.or_else(holder))
        }
        UrlFault::Path(Source { store: Store::Vault, .. }) => ("lacks a mount or a path", Some(Store::Vault)),
        UrlFault::Path(source) => ("has no path", Some(source.store)),
    };
    let help = "Write `consul:///PATH`, `vault:///MOUNT/PATH` or `nomad:///PATH`, with three slashes. After only two slashes, the first name is read as the server's host.";
    let repair = store.filter(|_| !after_scheme.is_empty()).map(|store| url.moved(store, "", after_scheme));
    url.problem(BAD_URL, format!("{} {cause}", code(url.text())), help).repair(repair)
}

pub(super) fn surprises(loaded: LoadedPack<'_>, index: usize) -> Vec<Finding> {
    let (url, fetched) = (Url { loaded, index }, &loaded.resolved.sources[index]);
    let mut found = match fetched.names().next() {
        None => vec![url.finds_nothing(&fetched.source)],
        Some(_) => url.unused_keys(fetched),
    };
    // Beside another problem of the same URL, this one is its detail.
    let severity = if found.is_empty() { Severity::Warning } else { Severity::Hint };
    found.extend(url.ignored_query().map(|finding| finding.severity(severity)));
    found
}
