//! What a link will hold, and whether that still behaves like the original.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use wadi_scenario::{Masking, Report, Scenario, Status, bug_report, permalink};
use wadi_stores::Entry;

pub use crate::comparison::Rendering;
use crate::comparison::compare;

/// The kinds of value that can be masked. Other lists in this module follow their order.
pub const KINDS: [&str; 6] =
    ["Vault secrets", "Nomad variables", "Mocked replies", "Consul values", "Environment", "Variables"];
/// How many names a summary gives before it only counts.
const NAMES_SHOWN: usize = 4;

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Choices {
    // A computed length makes Rust 1.95 crash where another crate updates this struct.
    pub masked: [bool; 6],
    pub without_unread: bool,
}

impl Default for Choices {
    fn default() -> Self {
        let Masking { vault, nomad, replies, consul, env, vars } = Masking::default();
        Self { masked: [vault, nomad, replies, consul, env, vars], without_unread: false }
    }
}

/// A scenario as it will be shared.
#[derive(Serialize, Deserialize)]
pub struct Prepared {
    pub link: String,
    /// Indented JSON.
    pub scenario: String,
    pub commands: String,
    /// For each of the [`KINDS`], the names of what the link holds, if anything.
    pub held: Vec<String>,
    /// The names of the source files.
    pub files: String,
    /// The names of the entries that no masking covers, such as services.
    pub unmaskable: String,
    /// How many of the original's entries nothing reads.
    pub unread: usize,
}

#[derive(Serialize, Deserialize)]
pub struct Review {
    pub alike: bool,
    /// Says so, or what differs.
    pub finding: String,
    pub bug_report: String,
}

pub fn prepare(original: &Scenario, rendering: Option<&Rendering>, choices: Choices, page: &str) -> Prepared {
    let trimmed = rendering.map_or_else(|| original.clone(), |it| original.without_unread(it.pointers()));
    let [vault, nomad, replies, consul, env, vars] = choices.masked;
    let kept = if choices.without_unread { &trimmed } else { original };
    let shared = kept.masked(Masking { vault, nomad, replies, consul, env, vars });
    let [held @ .., unmaskable] = names_by_kind(&shared).map(summary);
    Prepared {
        link: permalink::encode(page, &shared),
        scenario: shared.to_pretty_json(),
        commands: commands(&shared),
        held: held.into(),
        files: summary(shared.files.keys().cloned().collect()),
        unmaskable,
        unread: original.stores.entries().len() - trimmed.stores.entries().len(),
    }
}

/// The names under each of the [`KINDS`], and last those of all other entries.
fn names_by_kind(scenario: &Scenario) -> [Vec<String>; KINDS.len() + 1] {
    let (mut vault, mut nomad, mut consul, mut others) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    let mut replies: Vec<_> = scenario.plugins.keys().cloned().collect();
    let (stages, mut seen) = (scenario.stages(), BTreeSet::new());
    let entries = stages.iter().flat_map(|stores| stores.entries().into_iter().map(move |entry| (stores, entry)));
    for (stores, entry) in entries.filter(|(stores, entry)| seen.insert(entry.label(stores))) {
        match entry {
            Entry::VaultSecret { mount, path } => vault.push(format!("{mount}/{path}")),
            Entry::NomadVariable(at) => nomad.extend(stores.nomad.variables.get(at).map(|it| it.path.clone())),
            Entry::VaultReply(path) => replies.push(path),
            Entry::CaRoots | Entry::CaLeaf(_) => replies.push(entry.label(stores)),
            Entry::ConsulKey(key) => consul.push(key),
            _ => others.push(entry.label(stores)),
        }
    }
    let [env, mut vars] = [&scenario.env, &scenario.vars].map(|texts| texts.keys().cloned().collect::<Vec<_>>());
    vars.extend(scenario.dispatch_meta().into_keys().map(|name| format!("dispatch meta {name}")));
    vars.extend((!scenario.dispatch_payload().is_empty()).then(|| "dispatch payload".to_owned()));
    [vault, nomad, replies, consul, env, vars, others]
}

fn summary(mut names: Vec<String>) -> String {
    let more = names.len().saturating_sub(NAMES_SHOWN);
    names.truncate(NAMES_SHOWN);
    if more == 0 { names.join(", ") } else { format!("{} and {more} more", names.join(", ")) }
}

/// Compares the rendering of what is shared with that of the original. Either is absent if the engine failed on it.
pub fn review(scenario: &Scenario, link: &str, original: Option<&Rendering>, shared: Option<&Rendering>) -> Review {
    let (alike, finding) = match original.zip(shared) {
        None => (false, "The engine stopped, so Wadi cannot tell whether the link behaves alike.".to_owned()),
        Some((original, shared)) => compare(original, shared),
    };
    let mut unknown = Report::default();
    unknown.status = Status::Unknown;
    Review { alike, finding, bug_report: bug_report(scenario, shared.map_or(&unknown, |it| &it.report), link) }
}

/// The commands that fill real stores, after comments that name the entries which they would fill with placeholders.
pub fn commands(scenario: &Scenario) -> String {
    let is_put = |pointer: &str| {
        matches!(
            Entry::from_pointer(pointer),
            Some(Entry::ConsulKey(_) | Entry::VaultSecret { .. } | Entry::NomadVariable(_))
        )
    };
    // An interactive zsh takes a comment for a command, so a name must have no power there.
    let harmless = |label: &str| label.replace(|c: char| !c.is_alphanumeric() && !" _-./:@".contains(c), "_");
    let placeholders = scenario.placeholders().into_iter().filter(|it| is_put(&it.pointer));
    let names: String = placeholders.map(|it| format!("#   {}\n", harmless(&it.label))).collect();
    let lead =
        if names.is_empty() { "" } else { "# These were masked, so the commands write placeholders over them:\n" };
    let commands = scenario.stores.commands();
    let has_steps = !scenario.steps().is_empty() && !commands.is_empty();
    let scope =
        if has_steps { "# These commands write the data at the start, and make none of the steps.\n" } else { "" };
    format!("{scope}{lead}{names}{commands}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_commands_name_their_placeholders_harmlessly() {
        let json =
            r#"{"version":1,"mode":"job","files":{},"env":{"A":"b"},"stores":{"consul":{"kv":{"a\n$(b);c":"d"}}}}"#;
        let scenario = Scenario::from_json(json).unwrap();
        assert_eq!(commands(&scenario), scenario.stores.commands());
        assert!(
            commands(&scenario.masked(Masking::ALL)).contains("over them:\n#   Consul key a___b__c\nconsul kv put ")
        );
    }
}
