//! The choices that a real scheduler would make for a task.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

/// Where and as what a task runs. Whatever is left out has a default.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Placement {
    /// Added to the node's attributes, by name without `attr.`, such as `unique.network.ip-address`.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub node_attributes: BTreeMap<String, String>,
    /// Added to the node's metadata, by name without `meta.`.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub node_meta: BTreeMap<String, String>,
    /// The host port of a `port` block that has no `static`, by its label.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub dynamic_ports: BTreeMap<String, u16>,
    /// Which of its group's allocations is shown, from 0.
    #[serde(skip_serializing_if = "is_first")]
    pub alloc_index: u32,
}

impl Placement {
    /// Whether everything is left to its default.
    pub fn is_default(&self) -> bool {
        *self == Self::default()
    }
}

fn is_first(index: &u32) -> bool {
    *index == 0
}
