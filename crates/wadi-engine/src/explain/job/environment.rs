//! `${…}` in a task's `env` block.

use std::collections::BTreeSet;
use std::ops::Range;

use wadi_hcl::{Origin, Span, Text};
use wadi_jobspec::{Environment, Task, references};
use wadi_scenario::EnvOrigin;

use super::MAX_COMPARED;
use crate::dialect::Variables;
use crate::explain::problem::hcl_edits::rename;
use crate::explain::problem::words::{code, did_you_mean, nearest};
use crate::explain::problem::{Code, Finding, problems};
use crate::explain::template::absent_data::environment::setting;

problems! {
    /// In an `env` block, Nomad expands the names that it knows and keeps any other as text.
    UNEXPANDED = "env-unexpanded", job_task("      env {\n        DATA = \"${NOMAD_ALOC_DIR}/data\"\n      }");

    /// Nomad sets the variables of an `env` block in a random order, so one that uses another works only some of the time.
    /// Wadi shows the run in which it does not. A local can hold the shared part.
    ORDER = "env-order", job_task("      env {\n        HOST = \"db\"\n        URL  = \"http://${HOST}\"\n      }");
}

const MAX_FINDINGS: usize = 10;
/// A real cluster has these although the mock does not.
const SET_ELSEWHERE: [&str; 6] =
    ["NOMAD_META_", "NOMAD_UPSTREAM_", "NOMAD_JOB_PARENT", "NOMAD_MEMORY_MAX", "NOMAD_TOKEN", "NOMAD_ENVOY"];

fn is_of_node(name: &str) -> bool {
    name.starts_with("attr.") || name.starts_with("meta.")
}

/// A `${name}` at `range` of `text` that the client does not know, with what it does know.
pub(super) fn unknown_name<'n>(
    kind: Code,
    text: &Text,
    range: Range<usize>,
    name: &str,
    effect: &str,
    known: impl Iterator<Item = &'n String>,
) -> Option<Finding> {
    let span = text.locate(range)?;
    let in_hcl = super::text::meant_in_hcl(name);
    let meant = in_hcl.as_ref().or_else(|| nearest(name, known.take(MAX_COMPARED)).filter(|_| !is_of_node(name)));
    let cause = match name {
        _ if is_of_node(name) => {
            "The mock node has no such attribute or meta key. If your nodes have it, add it to the node in the settings."
        }
        _ if name.starts_with("secret.") => {
            "No `secret` block gives it. Secrets are expanded in `env`, and reach a path only through a variable set there."
        }
        _ => "The task has no such variable at this point. What a template sets with `env = true` comes later.",
    };
    let title = format!("{} {effect}", code(format!("${{{name}}}")));
    let finding = kind.in_hcl(&span, title, format!("{cause}{}", did_you_mean(meant)));
    let repair = meant.and_then(|meant| rename(&span, name, meant));
    let added = is_of_node(name).then(|| setting(name, name.rsplit('.').next().unwrap_or_default())).flatten();
    Some(finding.sure(!is_of_node(name)).repair(repair).repair(added))
}

pub(super) fn check(task: &Task, environment: &Environment, secrets: &Variables) -> Vec<Finding> {
    let entries = task.section.pairs("env");
    let siblings: BTreeSet<&str> = entries.iter().map(|(name, ..)| *name).collect();
    let unexpanded = entries.iter().flat_map(|(key, text, _)| {
        left_unexpanded(key, text, environment).into_iter().map(move |(range, name)| (*key, *text, range, name))
    });
    // Secrets that could not be fetched have an error of their own.
    let secrets_failed = secrets.is_empty() && !task.secrets.is_empty();
    let findings = unexpanded.filter_map(|(key, text, range, name)| match name {
        _ if siblings.contains(name) && name != key => Some(set_in_random_order(&text.locate(range)?, name)),
        _ if name.starts_with("secret.") && secrets_failed => None,
        _ => {
            let known = environment.names().chain(secrets.keys());
            let finding = unknown_name(UNEXPANDED, text, range, name, "reaches the task as it is", known)?;
            Some(if is_for_nomad(name) { finding } else { finding.sure(false) })
        }
    });
    findings.take(MAX_FINDINGS).collect()
}

/// Each `${name}` in the text of the entry `key` that the task gets as it is.
fn left_unexpanded<'t>(key: &str, text: &'t Text, environment: &Environment) -> Vec<(Range<usize>, &'t str)> {
    let set = environment.variables.get(key).filter(|set| set.origin == EnvOrigin::EnvBlock);
    let kept: BTreeSet<&str> = set.into_iter().flat_map(|set| references(&set.value)).map(|(_, name)| name).collect();
    // `$${NAME}` shows that the text is meant, although the client would expand it all the same.
    let is_bare = |range: &Range<usize>| {
        text.pieces_in(range.clone()).first().is_some_and(|piece| piece.origin == Origin::KeptName)
    };
    references(text).filter(|(range, name)| kept.contains(name) && is_bare(range)).collect()
}

/// Whether a name is surely one for Nomad to expand, and one that a real cluster lacks too.
fn is_for_nomad(name: &str) -> bool {
    name.contains('.') || name.starts_with("NOMAD_") && !SET_ELSEWHERE.iter().any(|prefix| name.starts_with(prefix))
}

fn set_in_random_order(span: &Span, name: &str) -> Finding {
    let help = "Nomad sets an `env` block's variables in a random order, so this is expanded in some runs and stays as \
                text in others. Keep the shared part in a local, and use that in both.";
    ORDER.in_hcl(span, format!("{} may not be set yet", code(name)), help)
}
