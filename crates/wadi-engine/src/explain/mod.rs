//! The second step: read an evaluation, and say what is wrong, where, and how to mend it. No check reads a message.

pub(crate) mod allowances;
pub(crate) mod job;
pub(crate) mod pack;
pub(crate) mod placement;
pub(crate) mod problem;
pub(crate) mod scenario;
pub(crate) mod stores;
pub(crate) mod template;

use std::collections::BTreeMap;

pub(crate) use problem::Effort;
use problem::Explainer;
use template::view::BlockOrigin;
use wadi_scenario::{Diagnostic, Scenario};

use crate::run::template::Tracing;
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
}

impl Explanation {
    pub(crate) fn all(&self) -> impl Iterator<Item = &Diagnostic> {
        self.own.iter().chain(self.jobs.values().flatten())
    }
}

pub(crate) fn explain(scenario: &Scenario, evaluation: &Evaluation, effort: &Effort) -> Explanation {
    let explainer = Explainer { scenario, locator: &Locator::new(&scenario.files), effort };
    let mut explanation = Explanation::default();
    explanation.own = match &evaluation.run {
        ModeRun::Template(run) => template::explain(explainer, run, BlockOrigin::Options),
        ModeRun::Job(run) => job::explain(explainer, run, &scenario.vars, &scenario.var_files),
        ModeRun::Pack(run) => {
            explanation.jobs = pack::jobs::explain(explainer, run);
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
    allowances::apply(explainer, evaluation, &mut explanation.own, &mut explanation.jobs);
    for diagnostics in explanation.jobs.values_mut().chain([&mut explanation.own]) {
        diagnostics.sort_by_key(|diagnostic| diagnostic.severity);
    }
    explanation
}
