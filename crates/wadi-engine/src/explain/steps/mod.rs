//! The problems that a change of the data brings to running tasks.

pub(crate) mod silent;

use wadi_scenario::{Diagnostic, MAX_SCENARIO_STEPS, Severity};
use wadi_template::Span;

use crate::dialect::Dialect;
use crate::explain::problem::{Explainer, limits, problems};
use crate::explain::template;
use crate::explain::template::view::BlockOrigin;
use crate::run::job::JobRun;
use crate::run::steps::{Fate, LiveTask, StepFault, StepRun, TaskChange};

problems! {
    /// A step's patch changes the stores as the steps before it left them. Its paths begin with `/stores`, and what it replaces
    /// or removes has to be there.
    NOT_APPLIED = "step-does-not-apply",
        json(r#"{"version": 1, "mode": "template", "files": {"main.tpl": "a"}, "steps": [{"patch": [{"op": "remove", "path": "/stores/consul/kv/a"}]}]}"#);
}

/// Why the step at `index` was not run.
pub(super) fn fault(step: &StepRun, index: usize, dialect: &Dialect) -> Option<Diagnostic> {
    let title = if step.title.is_empty() { String::new() } else { format!(" (\"{}\")", step.title) };
    let name = format!("Step {}{title}", index + 1);
    let mut error = match step.fault.as_ref()? {
        StepFault::Patch(error) => NOT_APPLIED.diagnostic(
            format!("{name} cannot be made: {error}"),
            "A step changes the stores as the steps before it left them. Change or remove this step.",
        ),
        StepFault::OneTooMany => limits::LIMIT_EXCEEDED.diagnostic(
            format!("{name} was not run, since Wadi stops after {MAX_SCENARIO_STEPS} steps"),
            "This is a limit of Wadi's. Put several changes into one step, or split the scenario.",
        ),
        StepFault::OutOfBudget(limit) => {
            let mut exceeded = limits::exceeded(*limit, Span::default(), dialect).diagnostic;
            exceeded.title = format!("{name}: {}", exceeded.title);
            exceeded
        }
    };
    (error.severity, error.pointer) = (Severity::Error, Some(format!("/steps/{index}")));
    Some(error)
}

/// The problems of the tasks of one job, which is given with its position, or of template mode's task.
pub(super) fn of_tasks(explainer: Explainer<'_>, step: &StepRun, job: Option<(usize, &JobRun)>) -> Vec<Diagnostic> {
    let own = step.tasks_of(job.map(|(position, _)| position));
    own.flat_map(|(task, change)| of_task(explainer, task, change, job.map(|(_, job)| job))).collect()
}

fn of_task(explainer: Explainer<'_>, live: &LiveTask, change: &TaskChange, job: Option<&JobRun>) -> Vec<Diagnostic> {
    let in_job = job.zip(live.id.position).and_then(|(job, (_, position))| job.task_runs().nth(position));
    let block_of = |index: usize| in_job.map(|(_, task, run)| (task, &run.blocks[live.templates[index].position]));
    let mut found = Vec::new();
    for index in change.rewritten.iter().copied().chain(change.culprit()) {
        let origin = block_of(index)
            .map_or(BlockOrigin::Options, |(task, block)| BlockOrigin::Jobspec { task, block: Some(&block.section) });
        for mut diagnostic in template::explain(explainer, &change.reruns[index], origin) {
            match (&change.fate, diagnostic.severity) {
                (Fate::Freezes, Severity::Error) => silent::frozen_by(&mut diagnostic),
                // Nothing reads an env file again if no template acts on the task.
                (Fate::Lives, Severity::Error) => diagnostic.severity = Severity::Warning,
                _ => {}
            }
            // A patch would change the stores at the start, and not those of this step.
            diagnostic.fixes.retain(|fix| fix.patch.is_empty());
            diagnostic.absent = None;
            found.push((index, diagnostic));
        }
    }
    let locate = |(index, finding): (usize, crate::explain::problem::Finding)| {
        (index, finding.locate_in(&live.templates[index].block.source, explainer.locator))
    };
    found.extend(silent::outcomes(live, change).into_iter().map(locate));
    let label = |(index, mut diagnostic): (usize, Diagnostic)| {
        if let Some((_, block)) = block_of(index) {
            (diagnostic.group, diagnostic.task) = (Some(live.id.group.clone()), Some(live.id.task.clone()));
            diagnostic.template = Some(block.destination.written.to_string());
        }
        diagnostic
    };
    found.into_iter().map(label).collect()
}
