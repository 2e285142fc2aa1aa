//! The mock Consul, Vault and Nomad stores. Values are kept as a person types them, and each store's wire encoding is
//! derived. This crate knows nothing of templates.

mod consul;
mod json;
mod nomad;
pub mod pointer;
pub mod record;
mod vault;

pub use consul::{
    CaLeaf, CaRoot, Consul, ConsulService, ConsulValue, ExportedService, Health, ImportedService, Partition, Peering,
};
pub use json::{Fields, Json};
pub use nomad::{Nomad, NomadService, NomadVariable};
pub use vault::{Mount, MountType, Secret, Vault, VaultReply};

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
