//! `${…}` in a task's `env` block.

use std::collections::BTreeSet;
use std::ops::Range;

use wadi_hcl::{Origin, Text};
use wadi_jobspec::{Environment, Task, references};
use wadi_scenario::EnvOrigin;

use crate::job::places::{Noted, span_of};
use crate::problem::words::{code, did_you_mean, nearest};
use crate::problem::{Code, Repair, problems};
use crate::task::Variables;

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
) -> Option<Noted> {
    let span = text.locate(range)?;
    let in_hcl = super::text::meant_in_hcl(name);
    let meant = in_hcl.as_ref().or_else(|| nearest(name, known).filter(|_| !is_of_node(name)));
    let cause = match name {
        _ if is_of_node(name) => {
            "The mock node has no such property. If yours does, add it to the scenario's `placement`."
        }
        _ if name.starts_with("secret.") => {
            "No `secret` block gives it. Secrets are expanded in `env`, and reach a path only through a variable set there."
        }
        _ => "The task has no such variable at this point. What a template sets with `env = true` comes later.",
    };
    let noted = kind.in_hcl(
        &span,
        format!("{} {effect}", code(format!("${{{name}}}"))),
        format!("{cause}{}", did_you_mean(meant)),
    );
    let repair = meant.filter(|_| span.text().contains(name)).map(|meant| {
        Repair::new(format!("Use {}", code(meant))).replace(span_of(&span), span.text().replacen(name, meant, 1))
    });
    Some(noted.with(|finding| finding.sure(!is_of_node(name))).repair(repair))
}

pub(in crate::job) fn check(task: &Task, environment: &Environment, secrets: &Variables) -> Vec<Noted> {
    let entries = task.section.pairs("env");
    let siblings: BTreeSet<&str> = entries.iter().map(|(name, ..)| *name).collect();
    let mut found = Vec::new();
    for (key, text, _) in &entries {
        let Some(set) =
            environment.variables.get(*key).filter(|set| set.origin == EnvOrigin::EnvBlock && set.value.contains("${"))
        else {
            continue;
        };
        let kept: BTreeSet<&str> = references(&set.value).map(|(_, name)| name).collect();
        // `$${NAME}` shows that the text is meant, although the client would expand it all the same.
        let is_meant = |range: &Range<usize>| {
            text.pieces_in(range.clone()).first().is_none_or(|piece| piece.origin != Origin::KeptName)
        };
        for (range, name) in references(text).filter(|(range, name)| kept.contains(name) && !is_meant(range)) {
            if found.len() == MAX_FINDINGS {
                return found;
            } else if siblings.contains(name) && name != *key {
                let help = "Nomad sets an `env` block's variables in a random order, so this is expanded in some runs and stays as text in \
                            others. Keep the shared part in a local, and use that in both.";
                found.extend(
                    text.locate(range)
                        .map(|span| ORDER.in_hcl(&span, format!("{} may not be set yet", code(name)), help)),
                );
            } else if !name.starts_with("secret.") || !secrets.is_empty() || task.secrets.is_empty() {
                let is_sure = name.contains('.')
                    || name.starts_with("NOMAD_") && !SET_ELSEWHERE.iter().any(|prefix| name.starts_with(prefix));
                let noted = unknown_name(
                    UNEXPANDED,
                    text,
                    range,
                    name,
                    "reaches the task as it is",
                    environment.names().chain(secrets.keys()),
                );
                found
                    .extend(noted.map(|noted| if is_sure { noted } else { noted.with(|finding| finding.sure(false)) }));
            }
        }
    }
    found
}
