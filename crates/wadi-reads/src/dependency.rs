//! What a template can ask for.

use std::collections::BTreeMap;
use std::fmt;

use sha1::{Digest, Sha1};
use wadi_stores::REGION;
use wadi_template::strconv::quote;

use crate::ConsulScope;

/// A parsed query. It displays in Nomad's words.
/// An empty text is a part that the query leaves out.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Dependency {
    /// `key`, which blocks until the key exists, or `keyExists` and `keyOrDefault`.
    Key {
        key: String,
        scope: ConsulScope,
        blocks: bool,
    },
    KeyList {
        prefix: String,
        scope: ConsulScope,
    },
    Health(HealthQuery),
    Services(ConsulScope),
    Node {
        name: String,
        scope: ConsulScope,
    },
    Nodes {
        near: String,
        scope: ConsulScope,
    },
    Datacenters,
    CaRoots,
    CaLeaf {
        service: String,
    },
    Partitions,
    Peerings {
        partition: String,
    },
    ExportedServices {
        partition: String,
    },
    ImportedServices {
        partition: String,
    },
    /// `parameters` are sorted by name.
    VaultRead {
        path: String,
        parameters: Vec<(String, String)>,
    },
    VaultWrite {
        path: String,
        data: BTreeMap<String, String>,
    },
    VaultList {
        path: String,
    },
    Certificate {
        path: String,
        data: BTreeMap<String, String>,
        destination: String,
    },
    /// `nomadVar`, which blocks until the variable exists, or `nomadVarExists`.
    Variable {
        query: VariableQuery,
        blocks: bool,
    },
    VariableList(VariableQuery),
    /// `choose` is the count and key of the three-argument form.
    NomadService {
        name: String,
        tag: String,
        region: String,
        choose: Option<(i64, String)>,
    },
    NomadServices {
        region: String,
    },
    File {
        path: String,
    },
}

/// The query of `service` or `connect`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct HealthQuery {
    pub name: String,
    pub tag: String,
    /// `any` or states of health, sorted.
    pub filters: Vec<String>,
    pub near: String,
    pub scope: ConsulScope,
    pub connect: bool,
}

/// A variable's path, or a prefix of paths.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct VariableQuery {
    pub path: String,
    /// The task's own, unless the query names one. In a list, `*` is all.
    pub namespace: String,
    pub region: String,
}

/// A part of a query with the marks around it, or nothing if the part is empty.
pub(crate) struct Part<'a>(pub(crate) &'static str, pub(crate) &'a str, pub(crate) &'static str);

impl fmt::Display for Part<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.1.is_empty() { Ok(()) } else { [self.0, self.1, self.2].iter().try_for_each(|text| f.write_str(text)) }
    }
}

impl fmt::Display for VariableQuery {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}@{}.{}", self.path, self.namespace, if self.region.is_empty() { REGION } else { &self.region })
    }
}

impl fmt::Display for Dependency {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let verb = |blocks: &bool| if *blocks { "block" } else { "get" };
        let mut optional = |name: &str, query: &str| write!(f, "{name}{}", Part("(", query, ")"));
        match self {
            Self::Key { key, scope, blocks } => write!(f, "kv.{}({key}{scope})", verb(blocks)),
            Self::KeyList { prefix, scope } => write!(f, "kv.list({prefix}{scope})"),
            Self::Health(HealthQuery { name, tag, filters, near, scope, connect }) => {
                let (endpoint, filters) = (if *connect { "connect" } else { "service" }, filters.join(","));
                let (tag, near, filters) = (Part("", tag, "."), Part("~", near, ""), Part("|", &filters, ""));
                write!(f, "health.{endpoint}({tag}{name}{scope}{near}{filters})")
            }
            Self::Services(scope) => optional("catalog.services", &scope.to_string()),
            Self::Node { name, scope } => optional("catalog.node", &format!("{name}{scope}")),
            Self::Nodes { near, scope } => optional("catalog.nodes", &format!("{scope}{}", Part("~", near, ""))),
            Self::Datacenters => f.write_str("catalog.datacenters"),
            Self::CaRoots => f.write_str("connect.caroots"),
            Self::CaLeaf { service } => optional("connect.caleaf", service),
            Self::Partitions => f.write_str("list.partitions"),
            Self::Peerings { partition } => write!(f, "list.peerings{}", Part("?partition=", partition, "")),
            Self::ExportedServices { partition } => write!(f, "list.exportedServices({partition})"),
            Self::ImportedServices { partition } => write!(f, "list.importedServices({partition})"),
            Self::VaultRead { path, parameters } => match parameters.iter().find(|(name, _)| name == "version") {
                Some((_, version)) => write!(f, "vault.read({path}.v{version})"),
                None => write!(f, "vault.read({path})"),
            },
            Self::VaultWrite { path, data } => {
                let text: String = data.iter().map(|(name, value)| format!("{name}={}", quote(value))).collect();
                write!(f, "vault.write({path} -> ")?;
                Sha1::digest(text).iter().take(4).try_for_each(|byte| write!(f, "{byte:02x}"))?;
                f.write_str(")")
            }
            Self::VaultList { path } => write!(f, "vault.list({path})"),
            Self::Certificate { path, destination, .. } => write!(f, "vault.pki({path}->{destination})"),
            Self::Variable { query, blocks } => write!(f, "nomad.var.{}({query})", verb(blocks)),
            Self::VariableList(query) => write!(f, "nomad.var.list({query})"),
            Self::NomadService { name, tag, region, choose } => {
                let choose = choose.as_ref().map(|(count, key)| format!(":{count}|{key}")).unwrap_or_default();
                write!(f, "nomad.service({}{name}{}{choose})", Part("", tag, "."), Part("@", region, ""))
            }
            Self::NomadServices { region } => write!(f, "nomad.services{}", Part("(@", region, ")")),
            Self::File { path } => write!(f, "file({path})"),
        }
    }
}
