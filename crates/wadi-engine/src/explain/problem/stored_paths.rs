//! Paths that a real store would not hold. They are problems of the entry, and of any read that waits for one.

use wadi_scenario::PatchOperation;
use wadi_stores::{Consul, Entry, NomadVariable};
use wadi_template::Span;

use super::words::code;
use super::{Finding, Repair, problems};

problems! {
    /// Nomad refuses to store a variable at this path, so no real task can ever read it. A path holds at most 128 letters,
    /// digits and `-`, `_`, `~` or `/`. Below `nomad/`, only `jobs`, `sentinel` and `job-templates/NAME` are allowed.
    UNSTORABLE = "variable-path-invalid", template(r#"{{ with nomadVar "nomad/jobs/shop.test" }}{{ .user }}{{ end }}"#);

    /// The path of a mock entry begins with `/`. Consul, Vault and Nomad drop that slash from a request, so no read finds it.
    LEADING_SLASH = "entry-unreachable", plain_with(r#""stores": {"consul": {"kv": {"/app/name": "shop"}}}"#);
}

const MAX_VARIABLE_PATH: usize = 128;

/// The rule of Nomad's that a variable's path breaks.
fn broken_rule(path: &str) -> Option<&'static str> {
    let is_allowed = |byte: u8| byte.is_ascii_alphanumeric() || b"-_~/".contains(&byte);
    match path.split('/').collect::<Vec<_>>()[..] {
        _ if !path.bytes().all(is_allowed) => {
            Some("A path holds only letters, digits, `-`, `_`, `~` and `/`, although the id of a job may hold more.")
        }
        _ if path.is_empty() || path.len() > MAX_VARIABLE_PATH => Some("A path has between 1 and 128 characters."),
        ["nomad", "jobs" | "sentinel", ..] | ["nomad", "job-templates", _] => None,
        ["nomad", ..] => {
            Some("Below `nomad/`, only `nomad/jobs`, `nomad/sentinel` and `nomad/job-templates/NAME` are allowed.")
        }
        _ => None,
    }
}

pub(crate) fn is_storable(path: &str) -> bool {
    broken_rule(path).is_none() && !path.starts_with('/')
}

pub(crate) fn unstorable(path: &str) -> Option<Finding> {
    let help =
        format!("{} `nomad var put` refuses this one, so a task that reads it waits for ever.", broken_rule(path)?);
    Some(UNSTORABLE.at(Span::default(), format!("Nomad cannot store a variable at {}", code(path)), help))
}

/// An entry whose `path` begins with a slash, and the changes that store it at a path without.
pub(crate) fn leading_slash(entry: &Entry, path: &str, moves: impl FnOnce(&str) -> Vec<PatchOperation>) -> Finding {
    let (bare, title) = (path.trim_start_matches('/'), format!("No read can find {} in the store", code(path)));
    let help = format!(
        "The server drops a leading `/` from every path that it is given, so a real entry would be at {}.",
        code(bare)
    );
    let repair = Repair::new(format!("Store it at {}", code(bare))).patch(moves(bare));
    LEADING_SLASH.at(Span::default(), title, help).pointer(entry.pointer()).repair(repair)
}

/// Moves an entry that is a member of a map.
pub(crate) fn moving(from: &Entry, to: &Entry, value: serde_json::Value) -> Vec<PatchOperation> {
    vec![PatchOperation::Remove { path: from.pointer() }, PatchOperation::Add { path: to.pointer(), value }]
}

/// Where Consul has `key` only with a slash before it.
pub(crate) fn key_behind_slash(consul: &Consul, key: &str) -> Option<Finding> {
    let (stored, value) = consul.kv.get_key_value(&format!("/{key}"))?;
    let entry = Entry::ConsulKey(stored.clone());
    let value = serde_json::to_value(value).ok().filter(|_| !consul.kv.contains_key(key));
    Some(leading_slash(&entry, stored, |bare| {
        value.map(|it| moving(&entry, &Entry::ConsulKey(bare.into()), it)).unwrap_or_default()
    }))
}

pub(crate) fn variable_behind_slash(variables: &[NomadVariable], path: &str) -> Option<Finding> {
    let position = variables.iter().position(|variable| variable.path.strip_prefix('/') == Some(path))?;
    let entry = Entry::NomadVariable(position);
    let rename = |bare: &str| vec![PatchOperation::Replace { path: entry.pointer() + "/path", value: bare.into() }];
    Some(leading_slash(&entry, &variables[position].path, rename))
}
