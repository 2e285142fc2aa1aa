//! What the stores and the task have that a function's string argument can name.

use wadi_scenario::Scenario;
use wadi_scenario::assist::{Completion, CompletionKind};
use wadi_stores::MountType;

use super::complete::choice;
use crate::run::template::TaskContext;

const MAX_PATHS: usize = 10_000;

/// Each folder that the paths lie in, at any depth.
fn folders(paths: impl Iterator<Item = String>) -> Vec<String> {
    paths.flat_map(|path| path.match_indices('/').map(|(end, _)| path[..end].to_owned()).collect::<Vec<_>>()).collect()
}

pub(super) fn for_function(function: &str, scenario: &Scenario, task: &TaskContext) -> Vec<Completion> {
    let (stores, namespace) = (&scenario.stores, &task.access.namespace);
    let secrets = |with_api: bool| {
        stores.vault.mounts.iter().flat_map(move |(mount, engine)| {
            let api = if with_api && engine.r#type == MountType::KvV2 { "data/" } else { "" };
            engine.secrets.keys().map(move |path| format!("{}/{api}{path}", mount.trim_matches('/')))
        })
    };
    let variables = || {
        stores.nomad.variables.iter().map(|variable| match variable.namespace() {
            own if own == namespace => variable.path.clone(),
            other => format!("{}@{other}", variable.path),
        })
    };
    let (mut paths, kind): (Vec<String>, _) = match function {
        "key" | "keyExists" | "keyOrDefault" => (stores.consul.kv.keys().cloned().collect(), "Consul key"),
        "ls" | "safeLs" | "tree" | "safeTree" => (folders(stores.consul.kv.keys().cloned()), "Consul folder"),
        "service" | "connect" | "caLeaf" => {
            (stores.consul.services.iter().map(|service| service.name.clone()).collect(), "Consul service")
        }
        "node" => (stores.consul.services.iter().map(|service| service.node().into()).collect(), "Consul node"),
        "secret" | "pkiCert" => (secrets(true).chain(stores.vault.replies.keys().cloned()).collect(), "Vault path"),
        "secrets" => (folders(secrets(false)), "Vault folder"),
        "nomadVar" | "nomadVarExists" => (variables().collect(), "Nomad variable"),
        "nomadVarList" | "nomadVarListSafe" => (folders(variables()), "Nomad folder"),
        "nomadService" => (stores.nomad.services.iter().map(|service| service.name.clone()).collect(), "Nomad service"),
        "env" | "envOrDefault" | "mustEnv" => {
            return task.env.iter().map(|(name, value)| choice(name, CompletionKind::Path, value, "")).collect();
        }
        "file" => (task.files.keys().map(|path| format!("/{path}")).collect(), "file"),
        _ => return Vec::new(),
    };
    paths.sort();
    paths.dedup();
    paths.into_iter().take(MAX_PATHS).map(|path| choice(path, CompletionKind::Path, kind, "")).collect()
}
