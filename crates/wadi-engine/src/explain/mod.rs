//! The second step: read an evaluation, and say what is wrong, where, and how to mend it. No check reads a message.

pub(crate) mod allowances;
pub(crate) mod job;
pub(crate) mod pack;
pub(crate) mod placement;
pub(crate) mod problem;
pub(crate) mod scenario;
pub(crate) mod steps;
pub(crate) mod stores;
pub(crate) mod target;
pub(crate) mod template;

use std::collections::BTreeMap;

pub(crate) use problem::Effort;
use problem::Explainer;
use template::view::BlockOrigin;
use wadi_scenario::{Diagnostic, Scenario, Severity};

use crate::dialect::{Dialect, Variables};
use crate::run::steps::Reaction;
use crate::run::template::{TemplateRun, Tracing};
use crate::run::{Evaluation, ModeRun};
use crate::source::Locator;

/// The checks of a template's output need to know what wrote each byte of it.
pub(crate) const TRACING: Tracing =
    Tracing::Where(|block| block.env || template::output::format::is_checked(&block.destination));

/// The problems of a scenario, the gravest first. Their fixes have not been tried yet.
#[derive(Default)]
pub(crate) struct Explanation {
    pub(crate) own: Vec<Diagnostic>,
    /// Those of each job that a pack rendered.
    pub(crate) jobs: BTreeMap<String, Vec<Diagnostic>>,
    /// Those that each step brings.
    pub(crate) steps: Vec<Explanation>,
}

impl Explanation {
    /// Those of the first render.
    pub(crate) fn all(&self) -> impl Iterator<Item = &Diagnostic> {
        self.own.iter().chain(self.jobs.values().flatten())
    }

    pub(crate) fn lists(&mut self) -> impl Iterator<Item = &mut Vec<Diagnostic>> {
        std::iter::once(&mut self.own).chain(self.jobs.values_mut())
    }
}

pub(crate) fn explain(scenario: &Scenario, evaluation: &Evaluation, effort: &Effort) -> Explanation {
    let explainer = Explainer { scenario, locator: &Locator::new(&scenario.files), effort };
    let mut explanation = Explanation::default();
    explanation.own = match &evaluation.run {
        ModeRun::Template(run) => of_lone_template(explainer, run),
        ModeRun::Job(run) => job::explain(explainer, run, &scenario.vars, &scenario.var_files),
        ModeRun::Pack(run) => {
            explanation.jobs = pack::jobs::explain(explainer, run, &|explainer, _, run| {
                job::explain(explainer, run, &Variables::new(), &[])
            });
            pack::explain(explainer, run)
        }
        ModeRun::Unrunnable(reason) => vec![scenario::unrunnable(scenario, reason)],
    };
    explanation.own.extend(stores::explain(explainer, &explanation.all().collect::<Vec<_>>()));
    // A pack that does not render says nothing of its ports.
    if evaluation.pack().is_none_or(|pack| !pack.jobs.is_empty()) {
        let settings = placement::explain(&scenario.placement, &evaluation.jobs());
        explanation.own.extend(settings.into_iter().map(|finding| finding.locate(explainer.locator)));
    }
    explanation.own.extend(scenario::unknown_fields(scenario));
    if let ModeRun::Template(run) = &evaluation.run
        && !run.dialect.has_tasks()
    {
        target::without_tasks(scenario, &run.dialect, &mut explanation.own);
    }
    for index in 0..evaluation.steps.len() {
        let step = of_step(explainer, evaluation, index, &explanation);
        explanation.steps.push(step);
    }
    let Explanation { own, jobs, steps } = &mut explanation;
    let mut lists = jobs.values_mut().chain([own]).chain(steps.iter_mut().flat_map(Explanation::lists));
    let idle = allowances::apply(explainer, evaluation, &mut lists);
    drop(lists);
    explanation.own.extend(idle);
    for diagnostics in explanation.lists() {
        diagnostics.sort_by_key(|diagnostic| diagnostic.severity);
    }
    explanation
}

fn of_lone_template(explainer: Explainer<'_>, run: &TemplateRun) -> Vec<Diagnostic> {
    let mut found = template::explain(explainer, run, BlockOrigin::Options);
    let reaction = Reaction::of_options(&explainer.scenario.options)
        .ok()
        .filter(|_| run.dialect.has_tasks() && !run.last.reads.is_empty());
    if let Some(unsteady) = reaction.and_then(|reaction| job::pitfalls::new_each_time(run, &reaction.mode)) {
        // A bare template does not show its block, unless the scenario speaks of changes.
        let is_sure = !explainer.scenario.options.change_mode().is_empty() || !explainer.scenario.steps().is_empty();
        found.push(unsteady.sure(is_sure).locate(explainer.locator));
    }
    found
}

/// What the first render, which `earlier` explains, has shown already is left out.
#[inline(never)]
fn of_step(explainer: Explainer<'_>, evaluation: &Evaluation, index: usize, earlier: &Explanation) -> Explanation {
    let (step, mut found) = (&evaluation.steps[index], Explanation::default());
    let scenario = &Scenario { stores: step.stores.clone(), ..explainer.scenario.clone() };
    let explainer = Explainer { scenario, ..explainer };
    match &evaluation.run {
        ModeRun::Pack(run) => {
            found.jobs = pack::jobs::explain(explainer, run, &|explainer, at, job| {
                steps::of_tasks(explainer, step, Some((at, job)))
            });
        }
        _ => found.own = steps::of_tasks(explainer, step, evaluation.jobs().first().map(|job| (0, *job))),
    }
    found.own.extend(steps::fault(step, index, &Dialect::of_tasks(scenario)));
    let is_new = |new: &Diagnostic| {
        earlier.all().all(|old| (&old.code, &old.place, &old.task) != (&new.code, &new.place, &new.task))
    };
    for diagnostics in found.lists() {
        diagnostics.retain(|diagnostic| diagnostic.severity == Severity::Error || is_new(diagnostic));
        diagnostics.sort_by_key(|diagnostic| diagnostic.severity);
    }
    found
}
