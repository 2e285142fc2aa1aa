//! Reads of Consul.

pub(crate) mod catalog;
mod check_types;
pub(crate) mod keys;
pub(crate) mod mesh;
pub(crate) mod service_types;

use wadi_stores::DATACENTER;

use crate::{ConsulScope, FailureKind, Problem};

/// Refuses what a Consul with one datacenter and no Enterprise licence refuses.
fn check_scope(scope: &ConsulScope) -> Result<(), Problem> {
    if !scope.namespace.is_empty() {
        let body = r#"Bad request: Invalid query parameter: "ns" - Namespaces is a Consul Enterprise feature"#;
        return Err(Problem::status(FailureKind::ConsulNamespace, 400, body));
    }
    match scope.datacenter.as_str() {
        "" | DATACENTER => Ok(()),
        other => Err(Problem::status(FailureKind::UnknownDatacenter(other.to_owned()), 500, "No path to datacenter")),
    }
}
