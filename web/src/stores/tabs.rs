//! The pane's tabs, and what belongs on which.

use std::collections::BTreeSet;

use wadi_scenario::{Mode, Scenario};
use wadi_stores::Stores;

use crate::ui::Tab;

pub(super) const CONSUL: &str = "Consul";
pub(super) const VAULT: &str = "Vault";
pub(super) const NOMAD: &str = "Nomad";
pub(super) const ENVIRONMENT: &str = "Environment";
pub(super) const VARIABLES: &str = "Variables";
pub(super) const SETTINGS: &str = "Settings";

pub(super) fn tabs(scenario: &Scenario, traced: &BTreeSet<String>) -> Vec<Tab> {
    let others = [(ENVIRONMENT, scenario.env.len()), (VARIABLES, scenario.vars.len()), (SETTINGS, 0)];
    let all = entry_counts(&scenario.stores).into_iter().chain(others);
    all.filter(|(name, _)| *name != VARIABLES || scenario.mode != Mode::Template)
        .map(|(name, count)| Tab { name, count, traced: traced.iter().any(|pointer| tab_of_pointer(pointer) == name) })
        .collect()
}

fn entry_counts(Stores { consul, vault, nomad, .. }: &Stores) -> [(&'static str, usize); 3] {
    let secrets: usize = vault.mounts.values().map(|mount| mount.secrets.len()).sum();
    [
        (CONSUL, consul.kv.len() + consul.services.len()),
        (VAULT, secrets + vault.replies.len()),
        (NOMAD, nomad.variables.len() + nomad.services.len()),
    ]
}

pub(super) fn first_tab(stores: &Stores) -> &'static str {
    entry_counts(stores).into_iter().find(|(_, count)| *count > 0).map_or(CONSUL, |(name, _)| name)
}

pub(super) fn tab_of_pointer(pointer: &str) -> &'static str {
    let prefixes = [
        ("/stores/vault", VAULT),
        ("/stores/nomad", NOMAD),
        ("/stores", CONSUL),
        ("/env", ENVIRONMENT),
        ("/var", VARIABLES),
    ];
    prefixes.into_iter().find(|(prefix, _)| pointer.starts_with(prefix)).map_or(SETTINGS, |(_, tab)| tab)
}

/// `dependency` is in Nomad's words, such as `vault.read(secret/app)`.
pub(super) fn tab_of_read(dependency: &str) -> &'static str {
    match dependency.split_once('.') {
        Some(("vault", _)) => VAULT,
        Some(("nomad", _)) => NOMAD,
        _ => CONSUL,
    }
}
