//! Fills the stores with placeholders, so that a pasted template renders.

use std::collections::BTreeSet;

use wadi_scenario::{Diagnostic, Fix, PatchOperation, Scenario, Severity};
use wadi_template::Budget;

use crate::explain::{Effort, TRACING, explain};
use crate::run::evaluate;

/// New data can open a branch that reads more, and a render reports only so many problems at once.
const MAX_ROUNDS: usize = 50;
/// An error hides the reads after it, so up to this many are mended in a copy of the scenario to see past them.
const MAX_MENDED: usize = 10;
/// The parts of a scenario that hold data, as against settings.
const DATA: [&str; 7] =
    ["/stores/", "/placement/node_meta/", "/placement/node_attributes/", "/env/", "/vars/", "/plugins/", "/sockaddr"];

/// The change that adds a placeholder for everything that the templates read and the scenario lacks.
pub fn create_missing_data(scenario: &Scenario) -> Option<Fix> {
    let (mut scenario, mut budget, mut added) = (scenario.clone(), Budget::default(), BTreeSet::new());
    let mut whole = Fix { title: "Create missing data".into(), ..Fix::default() };
    let mut mended = 0;
    for _ in 0..MAX_ROUNDS {
        let problems = problems_of(&scenario, &mut budget);
        let offered = problems.iter().filter_map(|problem| problem.fixes.iter().find(|fix| adds_data(fix)));
        let new = offered.flat_map(|fix| &fix.patch).filter(|operation| added.insert(identity(operation)));
        let data = Fix { patch: new.cloned().collect(), ..Fix::default() };
        let step = if data.patch.is_empty() {
            mended += 1;
            problems.iter().find_map(edit_for_error).filter(|_| mended <= MAX_MENDED)
        } else {
            Some(&data)
        };
        if step.is_none_or(|step| scenario.apply(step).is_err()) {
            break;
        }
        whole.patch.extend(data.patch);
    }
    (!whole.patch.is_empty()).then_some(whole)
}

/// With fixes that have not been tried.
fn problems_of(scenario: &Scenario, budget: &mut Budget) -> Vec<Diagnostic> {
    let explanation = explain(scenario, &evaluate(scenario, TRACING, budget), &Effort::for_dry_run());
    explanation.all().cloned().collect()
}

fn edit_for_error(problem: &Diagnostic) -> Option<&Fix> {
    problem.fixes.iter().find(|fix| problem.severity == Severity::Error && fix.patch.is_empty())
}

fn adds_data(fix: &Fix) -> bool {
    let is_data = |operation: &PatchOperation| match operation {
        PatchOperation::Add { path, .. } => DATA.iter().any(|part| path.starts_with(part)),
        _ => false,
    };
    fix.edits.is_empty() && !fix.patch.is_empty() && fix.patch.iter().all(is_data)
}

/// Two templates that lack the same entry each offer to add it, with the fields that they use.
fn identity(operation: &PatchOperation) -> String {
    match operation {
        PatchOperation::Add { path, value } if path.ends_with("/-") => {
            format!("{path} {} {} {} {}", value["namespace"], value["path"], value["name"], value["tags"])
        }
        // A secret gets more versions when a later read asks for them.
        PatchOperation::Add { path, value } if value.is_array() => {
            format!("{path} {}", value.as_array().map_or(0, Vec::len))
        }
        PatchOperation::Add { path, .. } | PatchOperation::Replace { path, .. } | PatchOperation::Remove { path } => {
            path.clone()
        }
    }
}
