//! The choices that a real scheduler would make for a task.

use std::collections::BTreeMap;

use wadi_stores::record;

record! {
    /// Where and as what a task runs. Whatever is left out has a default.
    pub struct Placement {
        required {}
        optional {
            /// Added to the node's attributes, by name without `attr.`, such as `unique.network.ip-address`.
            node_attributes: BTreeMap<String, String>,
            /// Added to the node's metadata, by name without `meta.`.
            node_meta: BTreeMap<String, String>,
            /// The host port of a `port` block that has no `static`, by its label.
            dynamic_ports: BTreeMap<String, u16>,
            /// Which of its group's allocations is shown, from 0.
            alloc_index: u32,
        }
        added {
            /// The node's datacenter. When empty, one that the job's `datacenters` allow.
            datacenter, set_datacenter: String,
            /// The node's region. When empty, the job's.
            region, set_region: String,
            /// The node's pool. When empty, the job's.
            node_pool, set_node_pool: String,
            /// The node's name. When empty, the one that a constraint of the job asks for, or else `node-1`.
            node_name, set_node_name: String,
        }
    }
}

impl Eq for Placement {}
