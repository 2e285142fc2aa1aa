//! Placeholders for the data that a scenario reads and lacks.

mod excuses;
mod reads;
mod variables;

use std::borrow::Cow;
use std::collections::BTreeSet;

#[cfg(test)]
pub(crate) use excuses::{OF_VALUES, documented};
pub(crate) use excuses::{UNFIT, excuse};
use wadi_scenario::{Diagnostic, Fix, Mode, PatchOperation, Scenario, Severity};
use wadi_template::Budget;

use crate::explain::problem::limits::MOCK_MISSING;
use crate::explain::{Effort, TRACING, explain};
use crate::run::evaluate;

/// New data can open a branch that reads more, and a render reports only so many problems at once.
const MAX_ROUNDS: usize = 50;
/// An error hides the reads after it, so up to this many are mended in a copy of the scenario to see past them.
const MAX_MENDED: usize = 10;
/// The parts of a scenario that hold data, as against settings.
const DATA: [&str; 6] =
    ["/stores/", "/placement/node_meta/", "/placement/node_attributes/", "/vars/", "/plugins/", "/sockaddr"];

/// A scenario as it is run: with its placeholders, if it asks for them.
pub(crate) struct Assumed<'s> {
    pub(crate) scenario: Cow<'s, Scenario>,
    original: &'s Scenario,
    pub(crate) patch: Vec<PatchOperation>,
    /// The variables on whose placeholders the job's first error depends.
    unfit_variables: Vec<String>,
    /// The variables whose placeholders name a file, which was then made up too.
    file_variables: Vec<String>,
}

impl<'s> Assumed<'s> {
    pub(crate) fn of(original: &'s Scenario) -> Self {
        // A job shows all of its tasks' environment, so a name that is not set there is a true mistake.
        if original.assume_data() {
            Self::filled(original, original.mode == Mode::Template)
        } else {
            Self::bare(original)
        }
    }

    fn bare(original: &'s Scenario) -> Self {
        Self {
            scenario: Cow::Borrowed(original),
            original,
            patch: Vec::new(),
            unfit_variables: Vec::new(),
            file_variables: Vec::new(),
        }
    }

    #[inline(never)]
    fn filled(original: &'s Scenario, with_environment: bool) -> Self {
        let (mut assumed, mut working) = (Self::bare(original), original.clone());
        let (mut budget, mut added, mut mended) = (Budget::default(), BTreeSet::new(), 0);
        for _ in 0..MAX_ROUNDS {
            let (mut wanted, problems) = survey(&working, &mut budget);
            let offered = problems.iter().filter_map(|problem| data_for(problem, with_environment));
            wanted.extend(offered.flat_map(|fix| fix.patch.clone()));
            wanted.retain(|operation| added.insert(identity(operation)));
            if !wanted.is_empty() {
                let data = Fix { patch: wanted, ..Fix::default() };
                if working.apply(&data).is_err() {
                    break;
                }
                assumed.patch.extend(data.patch);
            } else if !variables::refit(&mut working, &mut assumed, &problems, &mut budget) {
                mended += 1;
                let edit = problems.iter().find_map(edit_for_error).filter(|_| mended <= MAX_MENDED);
                if edit.is_none_or(|edit| working.apply(edit).is_err()) {
                    break;
                }
            }
        }
        let whole = Fix { patch: assumed.patch.clone(), ..Fix::default() };
        if !whole.patch.is_empty() && assumed.scenario.to_mut().apply(&whole).is_err() {
            assumed.patch.clear();
        }
        assumed
    }
}

/// The change that adds a placeholder for everything that the templates read and the scenario lacks.
pub fn create_missing_data(scenario: &Scenario) -> Option<Fix> {
    let patch = Assumed::filled(scenario, true).patch;
    (!patch.is_empty()).then(|| Fix { title: "Create missing data".into(), patch, ..Fix::default() })
}

/// The entries that the scenario's reads lack, and its problems with fixes that have not been tried.
fn survey(scenario: &Scenario, budget: &mut Budget) -> (Vec<PatchOperation>, Vec<Diagnostic>) {
    let evaluation = evaluate(scenario, TRACING, budget);
    let explanation = explain(scenario, &evaluation, &Effort::for_dry_run());
    (reads::lacking(scenario, &evaluation), explanation.all().cloned().collect())
}

fn edit_for_error(problem: &Diagnostic) -> Option<&Fix> {
    problem.fixes.iter().find(|fix| problem.severity == Severity::Error && fix.patch.is_empty())
}

/// The problem's fix that only adds data.
fn data_for(problem: &Diagnostic, with_environment: bool) -> Option<&Fix> {
    let is_mock = problem.code == MOCK_MISSING.0;
    let is_data = |operation: &PatchOperation| match operation {
        PatchOperation::Add { path, .. } if path.starts_with("/files/") => is_mock,
        PatchOperation::Add { path, .. } if path.starts_with("/env/") => is_mock || with_environment,
        PatchOperation::Add { path, .. } => DATA.iter().any(|part| path.starts_with(part)),
        _ => false,
    };
    problem.fixes.iter().find(|fix| fix.edits.is_empty() && !fix.patch.is_empty() && fix.patch.iter().all(is_data))
}

/// Two templates that lack the same entry each offer to add it, with the fields that they use.
fn identity(operation: &PatchOperation) -> String {
    match operation {
        PatchOperation::Add { path, value } if path.ends_with("/-") => {
            let instance = &value[if path.contains("/consul/") { "id" } else { "tags" }];
            let names = ["namespace", "datacenter", "path", "name"].map(|field| &value[field]);
            serde_json::to_string(&(path, names.as_slice(), instance, value.as_str())).unwrap_or_default()
        }
        // A secret gets more versions when a later read asks for them.
        PatchOperation::Add { path, value } if value.is_array() => {
            format!("{path} {}", value.as_array().map_or(0, Vec::len))
        }
        _ => operation.path().to_owned(),
    }
}
