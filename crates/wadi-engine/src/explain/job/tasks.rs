//! The problems of each task of an accepted job: those of its templates, and those of the blocks around them.

use wadi_hcl::Text;
use wadi_jobspec::{Group, Mounts, Task};
use wadi_scenario::{Diagnostic, Severity};

use super::{environment, objection, paths, pitfalls, secrets, text};
use crate::explain::problem::{Explainer, Finding, limits};
use crate::explain::template::absent_data::access;
use crate::explain::template::view::BlockOrigin;
use crate::explain::template::{self};
use crate::run::job::{EarlyFailure, JobRun, Obstacle, TaskRun};
use crate::run::template::{TaskResult, TemplateRun};
use crate::source::span_of;

/// Looking for warnings about the blocks around the templates stops after this many, and so do a driver's errors.
const MAX_WARNINGS: usize = 200;

pub(super) fn explain(explainer: Explainer<'_>, job: &JobRun) -> Vec<Diagnostic> {
    let (mut diagnostics, mut warned, mut refused) = (Vec::new(), 0, 0);
    for (group, task, run) in job.task_runs() {
        let checked = CheckedTask { explainer, job, group, task, run };
        let warnings = if warned < MAX_WARNINGS { checked.warnings() } else { Vec::new() };
        let objections = &run.start.objections;
        let is_shown = warned < MAX_WARNINGS || run.start.failure.is_some() && refused < MAX_WARNINGS;
        let of_driver = if is_shown { objection::explain_all(objections, explainer.locator) } else { Vec::new() };
        let errors = of_driver.iter().filter(|it| it.severity == Severity::Error).count();
        (refused, warned) = (refused + errors, warned + warnings.len() + of_driver.len() - errors);
        let failures = run.failures.iter().map(|failure| checked.failure(failure));
        for mut diagnostic in checked.of_templates().into_iter().chain(failures).chain(of_driver).chain(warnings) {
            (diagnostic.group, diagnostic.task) = (Some(run.group.clone()), Some(task.name.clone()));
            diagnostics.push(diagnostic);
        }
    }
    diagnostics
}

#[derive(Clone, Copy)]
struct CheckedTask<'a> {
    explainer: Explainer<'a>,
    job: &'a JobRun,
    group: &'a Group,
    task: &'a Task,
    run: &'a TaskRun,
}

impl CheckedTask<'_> {
    /// `destination` is that of the template concerned.
    fn locate(self, finding: Finding, destination: Option<&Text>) -> Diagnostic {
        let mut diagnostic = finding.locate(self.explainer.locator);
        diagnostic.template = destination.map(ToString::to_string);
        diagnostic
    }

    fn of_templates(self) -> Vec<Diagnostic> {
        let mut found = Vec::new();
        for block in &self.run.blocks {
            let origin = BlockOrigin::Jobspec { task: self.task, block: Some(&block.section) };
            for mut diagnostic in block.run.iter().flat_map(|run| self.of_template(run, origin)) {
                diagnostic.template = Some(block.destination.written.to_string());
                found.push(diagnostic);
            }
        }
        for run in self.run.secrets.iter().filter_map(|secret| secret.template.as_ref()) {
            let all = self.of_template(run, BlockOrigin::Jobspec { task: self.task, block: None });
            // Warnings would be about a template that the person never wrote.
            found.extend(all.into_iter().filter(|diagnostic| diagnostic.severity != Severity::Warning));
        }
        found
    }

    fn of_template(self, run: &TemplateRun, origin: BlockOrigin<'_>) -> Vec<Diagnostic> {
        let mut found = template::explain(self.explainer, run, origin);
        if self.explainer.scenario.acl.is_none() {
            let hints = access::foreign_variables(run, &self.run.own_variable_paths);
            found.extend(hints.into_iter().map(|hint| hint.locate_in(&run.block.source, self.explainer.locator)));
        }
        found
    }

    fn failure(self, EarlyFailure { obstacle, result }: &EarlyFailure) -> Diagnostic {
        let (blocks, all_secrets) = (&self.run.blocks, &self.task.secrets);
        let (finding, destination) = match obstacle {
            Obstacle::OutOfBudget(limit) => {
                let header = &self.task.section.block.header;
                (limits::exceeded(*limit, span_of(header), &self.job.dialect).in_file_of(header), None)
            }
            Obstacle::SecretPathRefused { secret } => (secrets::refused(&all_secrets[*secret]), None),
            Obstacle::SecretUnreadable { secret, file, error } => {
                (secrets::unreadable(&all_secrets[*secret], file, error), None)
            }
            Obstacle::SecretUnmocked { secret, name } => (secrets::plugin_unmocked(&all_secrets[*secret], name), None),
            Obstacle::Block { block, fault } => {
                let finding = paths::refused(&blocks[*block], fault, blocks, &self.explainer.scenario.files);
                (finding, Some(&blocks[*block].destination.written))
            }
        };
        let mut error = self.locate(finding.severity(Severity::Error), destination);
        if let TaskResult::Failed(message) = result {
            error.message = Some(message.clone());
        }
        error
    }

    /// Warnings and hints about the blocks around the templates.
    fn warnings(self) -> Vec<Diagnostic> {
        let (Self { task, run, .. }, mut found) = (self, Vec::new());
        for (secret, fetched) in task.secrets.iter().zip(&run.secrets) {
            found.extend(fetched.cut_short.iter().map(|name| self.locate(secrets::cut_short(secret, name), None)));
        }
        for block in &run.blocks {
            let overwritten = block.overwrites.map(|first| paths::overwritten(block, &run.blocks[first]));
            found.extend(overwritten.map(|finding| self.locate(finding, Some(&block.destination.written))));
        }
        let Some(env) = &run.environment else { return found };
        found.extend(environment::check(task, env, &run.secret_values).into_iter().map(|it| self.locate(it, None)));
        found.extend(pitfalls::check(self.group, task, run).into_iter().map(|it| self.locate(it, None)));
        let mounts = Mounts::of(task);
        for block in run.blocks.iter().filter(|block| block.run.is_some()) {
            let in_path = paths::check_destination(task, &mounts, block, env);
            let in_text = text::check(&block.section.text("data").unwrap_or_default());
            found
                .extend(in_path.into_iter().chain(in_text).map(|it| self.locate(it, Some(&block.destination.written))));
            if found.len() >= MAX_WARNINGS {
                break;
            }
        }
        found
    }
}
