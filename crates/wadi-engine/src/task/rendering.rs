//! From a template's run to its part of a report.

use std::collections::BTreeMap;
use std::rc::Rc;

use wadi_reads::Dependency;
use wadi_scenario::{Content, Diagnostic, Report, Status};
use wadi_template::Span;

use super::env_file::{self, Assignment};
use super::outcome::{Outcome, outcome, sorted};
use super::run::opening;
use super::{Ending, Run, Task, TemplateBlock};
use crate::checks::{self, Subject};
use crate::session::{KeptRun, Purpose, Session};
use crate::source::Location;

/// Of output that Nomad discards, a report keeps this much.
const MAX_PARTIAL: usize = 1 << 20;

/// What came of one template.
pub(crate) struct Rendering {
    pub(crate) outcome: Outcome,
    /// Its key in the report's `files`.
    pub(crate) key: String,
    /// Unless it rendered, what the last pass wrote.
    pub(crate) output: Vec<u8>,
    /// What an `env = true` template sets.
    pub(crate) env: Option<BTreeMap<String, Content>>,
    /// The files of `writeToFile`, by the path that it was given.
    pub(crate) written: BTreeMap<String, Vec<u8>>,
    pub(crate) diagnostics: Vec<Diagnostic>,
    /// The Nomad variables that it asked for, and where.
    pub(crate) variable_reads: Vec<(Rc<Dependency>, Option<Location>)>,
}

impl Session<'_> {
    pub(crate) fn render_template(&mut self, task: &Rc<Task>, template: TemplateBlock) -> Rendering {
        let mut run = Run::new(self, task, &template);
        let reads_env = template.env && matches!(run.ending, Ending::Rendered);
        let (assignments, env_error) = if reads_env { env_file::parse(&run.last.output) } else { Default::default() };
        let outcome = outcome(&template, &run, env_error.as_ref());

        let mut diagnostics = Vec::new();
        if self.purpose == Purpose::Render {
            let subject = Subject { scenario: self.scenario, task, template: &template };
            let findings = checks::examine(subject, &run, &assignments, env_error.as_ref());
            diagnostics.extend(findings.into_iter().map(|finding| finding.locate(&template.source, &self.locator)));
            quote_nomad(&mut diagnostics, &template, &run, &outcome);
        }
        let locate = |span: Span| template.source.locate(span);
        let variable_reads =
            run.last.reads.iter().filter(|read| matches!(*read.dependency, Dependency::Variable { .. }));
        let mut rendering = Rendering {
            env: (reads_env && env_error.is_none()).then(|| variables(assignments)),
            variable_reads: variable_reads.map(|read| (read.dependency.clone(), locate(read.span))).collect(),
            written: std::mem::take(&mut run.written),
            key: template.output.clone(),
            output: Vec::new(),
            outcome,
            diagnostics,
        };
        match self.purpose {
            Purpose::Render => rendering.output = run.last.output,
            Purpose::Assist => self.kept.push(KeptRun { task: task.clone(), template, run, job: None }),
        }
        rendering
    }
}

fn variables(assignments: Vec<Assignment>) -> BTreeMap<String, Content> {
    assignments.into_iter().map(|assignment| (assignment.key, assignment.value.into())).collect()
}

/// Puts Nomad's own line on the error that it belongs to, unless each error has its own.
#[inline(never)]
fn quote_nomad(diagnostics: &mut [Diagnostic], template: &TemplateBlock, run: &Run, outcome: &Outcome) {
    let Some(first) = diagnostics.first_mut().filter(|first| first.message.is_none()) else { return };
    first.message = outcome.message().filter(|_| outcome.status() != Status::Unknown);
    if let (Outcome::Failed(message), Some(error)) = (outcome, &run.last.error) {
        first.unredacted =
            Some(format!("Template failed: {}: execute: {error}", template.name)).filter(|plain| plain != message);
    }
}

/// Adds each rendering, under the `GROUP/TASK` that it belongs to, and sets the report's outcome from them all.
pub(crate) fn add_to_report(report: &mut Report, renderings: impl IntoIterator<Item = (String, Rendering)>) {
    let (mut first, mut missing) = (Outcome::Rendered, Vec::new());
    for (task, rendering) in renderings {
        let has_file = matches!(rendering.outcome, Outcome::Rendered | Outcome::EnvFailed(_));
        if has_file {
            report.files.insert(rendering.key, rendering.output.into());
        } else {
            report.partial.insert(rendering.key, opening(&rendering.output, MAX_PARTIAL).to_vec().into());
        }
        let written = rendering.written.into_iter();
        report
            .files
            .extend(written.map(|(path, bytes)| (format!("{task}/{}", path.trim_start_matches('/')), bytes.into())));
        if let Some(variables) = rendering.env {
            report.env.entry(task).or_default().extend(variables);
        }
        report.diagnostics.extend(rendering.diagnostics);
        if let Outcome::Blocked(names) = &rendering.outcome {
            missing.extend_from_slice(names);
        }
        first = std::cmp::min_by_key(first, rendering.outcome, Outcome::precedence);
    }
    if let Outcome::Blocked(names) = &mut first {
        report.missing = sorted(missing);
        names.clone_from(&report.missing);
    }
    (report.status, report.message) = (first.status(), first.message());
}
