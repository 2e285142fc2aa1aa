//! Where in Consul a query looks.

use std::fmt;
use std::rc::Rc;

use wadi_stores::{Catalog, DATACENTER};

use crate::dependency::Part;
use crate::{FailureKind, Problem, Servers};

/// Few queries name a scope, so an empty one takes a single word.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ConsulScope(Option<Box<Names>>);

/// An empty name is one that the query leaves out.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Names {
    pub(crate) datacenter: String,
    pub(crate) partition: String,
    pub(crate) namespace: String,
    pub(crate) peer: String,
    pub(crate) sameness_group: String,
}

impl From<Names> for ConsulScope {
    fn from(names: Names) -> Self {
        Self((names != Names::default()).then(|| names.into()))
    }
}

impl ConsulScope {
    /// What follows the query's `@`. It is empty if the query names no datacenter.
    pub fn named_datacenter(&self) -> &str {
        self.0.as_ref().map_or("", |names| &names.datacenter)
    }

    pub(crate) fn names(&self) -> Option<&Names> {
        self.0.as_deref()
    }

    /// The datacenter that answers. It refuses what a Consul without an Enterprise licence refuses.
    pub(crate) fn datacenter<'a>(&'a self, servers: &'a Servers) -> Result<&'a str, Problem> {
        let Some(names) = self.names() else { return Ok(servers.datacenter()) };
        if !names.namespace.is_empty() {
            let body = r#"Bad request: Invalid query parameter: "ns" - Namespaces is a Consul Enterprise feature"#;
            return Err(Problem::status(FailureKind::ConsulNamespace, 400, body));
        }
        match names.datacenter.as_str() {
            name if name == servers.datacenter() || servers.named_datacenters().contains(name) => Ok(name),
            // Consul's datacenter need not be named as Nomad's is, and often keeps the default name.
            "" | DATACENTER => Ok(servers.datacenter()),
            other => Err(Problem::status(FailureKind::UnknownDatacenter(other.into()), 500, "No path to datacenter")),
        }
    }

    pub(crate) fn catalog(&self, servers: &Servers) -> Result<Rc<Catalog>, Problem> {
        self.datacenter(servers).map(|datacenter| servers.catalog(datacenter))
    }
}

impl fmt::Display for ConsulScope {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(names) = self.names() else { return Ok(()) };
        Part("@", &names.datacenter, "").fmt(f)?;
        Part("@partition=", &names.partition, "").fmt(f)?;
        Part("@ns=", &names.namespace, "").fmt(f)?;
        Part("@peer=", &names.peer, "").fmt(f)?;
        Part("@sameness-group=", &names.sameness_group, "").fmt(f)
    }
}
