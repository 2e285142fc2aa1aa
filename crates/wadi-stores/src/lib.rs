//! The mock Consul, Vault and Nomad stores. Values are kept as a person types them, and each store's wire encoding is
//! derived. This crate knows nothing of templates.

mod collisions;
mod commands;
mod consul;
mod entry;
pub mod export;
mod format;
pub mod import;
mod json;
mod nomad;
pub mod pointer;
pub mod record;
mod vault;
pub mod wire;

use std::collections::BTreeMap;
use std::ops::Bound;

pub use collisions::{Collision, CollisionKind};
pub use consul::{
    CaLeaf, CaRoot, Catalog, Check, Consul, ConsulService, ConsulValue, ExportedService, Health, ImportedService,
    Instance, Node, Partition, Peering, ServiceAddress, Weights,
};
pub use entry::{Entry, Store};
pub use format::Format;
pub use json::{Fields, Json, reason as json_error_reason};
pub use nomad::{Nomad, NomadService, NomadVariable};
pub use vault::{Mount, MountType, Mounted, ReadOptions, Secret, Vault, VaultReply};

/// The one datacenter of the mock cluster.
pub const DATACENTER: &str = "dc1";
/// The one region of the mock cluster.
pub const REGION: &str = "global";
/// The node that runs the agents and the task.
pub const NODE: &str = "node-1";
/// The Nomad namespace of whatever names none.
pub const DEFAULT_NAMESPACE: &str = "default";

record! {
    /// The mock Consul, Vault and Nomad data.
    pub struct Stores {
        required {}
        optional {
            consul: Consul,
            vault: Vault,
            nomad: Nomad,
        }
    }
}

fn or_default<'a>(given: &'a str, default: &'a str) -> &'a str {
    if given.is_empty() { default } else { given }
}

fn with_prefix<'a, T>(map: &'a BTreeMap<String, T>, prefix: &'a str) -> impl Iterator<Item = (&'a String, &'a T)> {
    map.range::<str, _>((Bound::Included(prefix), Bound::Unbounded)).take_while(move |(key, _)| key.starts_with(prefix))
}
