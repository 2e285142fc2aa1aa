//! A report's status, files and variables.

use wadi_scenario::Report;

use crate::dialect::Dialect;
use crate::run::template::{TaskResult, TemplateRun, opening};

/// Of output that Nomad discards, a report keeps this much.
const MAX_PARTIAL: usize = 1 << 20;

pub(super) fn set_result(report: &mut Report, result: TaskResult, dialect: &Dialect) {
    (report.status, report.message) = (result.status(), result.message(dialect));
    if let TaskResult::Blocked(missing) = result {
        report.missing = missing;
    }
}

/// Moves what a template wrote into the report. `task` is its `GROUP/TASK`, and `is_reached` says whether Nomad gets as
/// far as the task's templates.
pub(super) fn add(report: &mut Report, task: &str, run: &mut TemplateRun, is_reached: bool) {
    let (key, output) = (run.block.output.clone(), std::mem::take(&mut run.last.output));
    if is_reached && run.has_output() {
        report.files.insert(key, output.into());
    } else {
        report.partial.insert(key, opening(&output, MAX_PARTIAL).to_vec().into());
    }
    for (path, bytes) in std::mem::take(&mut run.written) {
        report.files.insert(format!("{task}/{}", path.trim_start_matches('/')), bytes.into());
    }
    if is_reached && run.sets_env() {
        let variables = run.assignments.drain(..).map(|assignment| (assignment.key, assignment.value.into()));
        report.env.entry(task.to_owned()).or_default().extend(variables);
    }
}
