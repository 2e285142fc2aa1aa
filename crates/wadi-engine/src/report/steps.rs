//! The reports of the steps.

use wadi_scenario::{Diagnostic, Report, Status, StepReport};

use super::effects;
use crate::dialect::Dialect;
use crate::run::steps::{Fate, LiveTask, StepFault, StepRun, TaskChange};
use crate::run::template::TaskResult;

/// Which tasks a report is about.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Scope {
    /// Those of the job at this position, or of template mode.
    Job(Option<usize>),
    /// Those of all jobs of a pack. Their files stay in the reports of the jobs.
    Pack,
}

/// Adds a step to a report that has those before it.
#[inline(never)]
pub(super) fn add(report: &mut Report, step: &StepRun, scope: Scope, diagnostics: Vec<Diagnostic>, dialect: &Dialect) {
    let mut drawn = StepReport::default();
    let (files, env) = report.steps.last().map_or((&report.files, &report.env), |last| (&last.files, &last.env));
    (drawn.title, drawn.files, drawn.env) = (step.title.clone(), files.clone(), env.clone());
    let job = if let Scope::Job(job) = scope { job } else { None };
    for (task, change) in step.tasks_of(job) {
        if scope != Scope::Pack {
            add_outputs(&mut drawn, task, change);
        }
        let fired = task.acting(change).filter_map(|template| template.reaction.mode.action());
        for action in fired.chain(change.is_kill().then(|| "kill".into())) {
            let actions = drawn.actions.entry(task.name()).or_default();
            if let Err(position) = actions.binary_search(&action) {
                actions.insert(position, action);
            }
        }
    }
    let result = TaskResult::of_all(
        step.tasks_of(job)
            .filter_map(|(_, change)| if let Fate::Ends(result) = &change.fate { Some(result.clone()) } else { None }),
    );
    (drawn.status, drawn.message) = (result.status(), result.message(dialect));
    if let Some(fault) = &step.fault {
        drawn.status = if matches!(fault, StepFault::Patch(_)) { Status::Invalid } else { Status::Unknown };
        drawn.message = diagnostics.first().map(|error| error.title.clone());
    }
    (drawn.diagnostics, drawn.effects) = (diagnostics, effects::of_step(step, job));
    report.steps.push(drawn);
}

fn add_outputs(drawn: &mut StepReport, task: &LiveTask, change: &TaskChange) {
    for run in change.rewritten.iter().map(|index| &change.reruns[*index]) {
        drawn.files.insert(run.block.output.clone(), run.last.output.clone().into());
    }
    for (path, bytes) in change.reruns.iter().flat_map(|run| &run.written) {
        drawn.files.insert(format!("{}/{}", task.name(), path.trim_start_matches('/')), bytes.clone().into());
    }
    if let Some((variables, assignments)) = drawn.env.get_mut(&task.name()).zip(change.env.as_ref()) {
        variables.clear();
        variables
            .extend(assignments.iter().map(|assignment| (assignment.key.clone(), assignment.value.clone().into())));
    }
}
