//! Settings of the node and the allocation that have no effect, or that no real node could have.

use std::collections::{BTreeMap, BTreeSet};

use wadi_scenario::{PatchOperation, Placement};
use wadi_stores::pointer::Token;

use super::problem::words::{code, did_you_mean, listed, nearest};
use super::problem::{Finding, Repair, problems};
use crate::run::job::JobRun;

problems! {
    /// A setting of the node or the allocation changes nothing. A port's label has to be that of a `port` block without
    /// `static`, and the name of an attribute or a meta key is written without `attr.` or `meta.`.
    NO_EFFECT = "setting-has-no-effect", plain_with(r#""placement": {"node_attributes": {"attr.cpu.arch": "arm64"}}"#);

    /// Two dynamic ports are given the same number, which Nomad never does.
    SAME_PORT = "ports-collide", plain_with(r#""placement": {"dynamic_ports": {"http": 20000, "admin": 20000}}"#);
}

const MAX_FINDINGS: usize = 20;

/// `jobs` are all that the scenario runs. There are none for a bare template.
pub(super) fn explain(placement: &Placement, jobs: &[&JobRun]) -> Vec<Finding> {
    let attributes =
        placement.node_attributes.iter().filter_map(|(name, value)| prefixed("node_attributes", name, value));
    let meta = placement.node_meta.iter().filter_map(|(name, value)| prefixed("node_meta", name, value));
    let ports = if placement.dynamic_ports.is_empty() { Vec::new() } else { ports(&placement.dynamic_ports, jobs) };
    attributes.chain(meta).chain(ports).take(MAX_FINDINGS).collect()
}

fn pointer(map: &str, name: &str) -> String {
    format!("/placement/{map}/{}", Token(name))
}

fn renaming(old: String, (map, name): (&str, &str), value: serde_json::Value) -> Repair {
    let patch = [PatchOperation::Remove { path: old }, PatchOperation::Add { path: pointer(map, name), value }];
    Repair::new(format!("Use {}", code(name))).patch(patch)
}

/// A name that is written as a jobspec would use it.
fn prefixed(map: &str, name: &str, value: &str) -> Option<Finding> {
    let unwrapped = name.trim_start_matches("${").trim_end_matches('}');
    let (meant, help) = match unwrapped.trim_start_matches("node.").split_once('.') {
        Some(("attr", bare)) => {
            (Some(("node_attributes", bare)), "An attribute's name is set without `attr.`, which a job puts before it.")
        }
        Some(("meta", bare)) => {
            (Some(("node_meta", bare)), "A meta key is set without `meta.`, which a job puts before it.")
        }
        _ if unwrapped.starts_with("node.") && map == "node_attributes" => (
            None,
            "A name that begins with `node.` is not an attribute. The node's datacenter, pool and name have settings of their own.",
        ),
        _ => return None,
    };
    let finding =
        NO_EFFECT.in_hcl(None, format!("The setting {} has no effect", code(name)), help).pointer(pointer(map, name));
    Some(finding.repair(meant.map(|meant| renaming(pointer(map, name), meant, value.into()))))
}

#[inline(never)]
fn ports(chosen: &BTreeMap<String, u16>, jobs: &[&JobRun]) -> Vec<Finding> {
    let accepted: Vec<_> = jobs.iter().filter_map(|run| run.parsed.job.as_ref().ok()).collect();
    let labels: BTreeSet<_> =
        accepted.iter().flat_map(|job| job.place(&Placement::default()).dynamic_ports.into_keys()).collect();
    let (mut found, mut by_number) = (Vec::new(), BTreeMap::new());
    for (label, number) in chosen {
        let own = pointer("dynamic_ports", label);
        if let Some(other) = by_number.insert(number, label) {
            let title = format!("The ports {} and {} both have the number {number}", code(other), code(label));
            let help = "Nomad gives each dynamic port on a node a number of its own.";
            found.push(SAME_PORT.in_hcl(None, title, help).pointer(own.clone()));
        }
        if labels.contains(label) || accepted.len() < jobs.len() {
            continue;
        }
        let meant = nearest(label, labels.iter().filter(|other| !chosen.contains_key(*other)));
        let help = match (jobs, labels.is_empty()) {
            ([], _) => format!(
                "Only a job has ports. For a bare template, add `NOMAD_PORT_{label}` to the task's environment."
            ),
            (_, true) => "The job has no `port` block without `static`.".to_owned(),
            (_, false) => format!("The job's dynamic ports are {}.{}", listed(&labels), did_you_mean(meant)),
        };
        let renamed = meant.map(|meant| renaming(own.clone(), ("dynamic_ports", meant), (*number).into()));
        let finding = NO_EFFECT.in_hcl(None, format!("The setting for the port {} has no effect", code(label)), help);
        found.push(finding.sure(!jobs.is_empty()).pointer(own).repair(renamed));
        if found.len() >= MAX_FINDINGS {
            break;
        }
    }
    found
}
