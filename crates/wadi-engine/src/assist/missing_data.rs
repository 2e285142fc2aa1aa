//! Fills the stores with placeholders, so that a pasted template renders.

use std::collections::BTreeSet;

use wadi_scenario::{Fix, PatchOperation, Scenario};
use wadi_template::Budget;

use crate::session::{Purpose, Session};

/// New data can open a branch that reads more, and a render reports only so many problems at once.
const MAX_ROUNDS: usize = 50;
/// The parts of a scenario that hold data, as against settings.
const DATA: [&str; 5] = ["/stores/", "/env/", "/vars/", "/plugins/", "/sockaddr"];

/// The change that adds a placeholder for everything that the templates read and the scenario lacks.
pub fn create_missing_data(scenario: &Scenario) -> Option<Fix> {
    let (mut scenario, mut budget, mut added) = (scenario.clone(), Budget::default(), BTreeSet::new());
    let mut whole = Fix { title: "Create missing data".into(), ..Fix::default() };
    for _ in 0..MAX_ROUNDS {
        let mut session = Session::new(&scenario, Purpose::Render, budget);
        let report = session.evaluate();
        budget = session.budget.clone();
        drop(session);
        let diagnostics =
            report.diagnostics.into_iter().chain(report.jobs.into_values().flat_map(|job| job.diagnostics));
        let offered = diagnostics.filter_map(|diagnostic| diagnostic.fixes.into_iter().find(adds_data));
        let patch = offered.flat_map(|fix| fix.patch).filter(|operation| added.insert(identity(operation))).collect();
        let round = Fix { patch, ..Fix::default() };
        if round.patch.is_empty() || scenario.apply(&round).is_err() {
            break;
        }
        whole.patch.extend(round.patch);
    }
    (!whole.patch.is_empty()).then_some(whole)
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
        PatchOperation::Add { path, .. } | PatchOperation::Replace { path, .. } | PatchOperation::Remove { path } => {
            path.clone()
        }
    }
}
