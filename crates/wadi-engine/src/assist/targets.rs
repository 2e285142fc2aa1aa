//! On which targets a scenario ends differently, and why.

use std::collections::{BTreeMap, BTreeSet};

use wadi_scenario::{Change, Content, Mode, Report, Scenario, Severity, Status, Target, TargetDifference};
use wadi_template::Budget;

use crate::assume::Assumed;
use crate::explain::Explanation;
use crate::report;
use crate::run::evaluate_on;
use crate::run::template::Tracing;

const MAX_REASONS: usize = 3;

/// A verdict with the rendered bytes. The words of an error do not count.
#[derive(Default, PartialEq)]
struct TargetResult {
    status: Status,
    files: BTreeMap<String, Content>,
}

impl TargetResult {
    /// The files of a pack's jobs are named after their job, and the first job that does not render gives the verdict.
    fn of(report: Report) -> Self {
        let mut result = Self { status: report.status, files: report.files };
        for (name, job) in report.jobs {
            let job = Self::of(job);
            result.status = if result.status == Status::Rendered { job.status } else { result.status };
            result.files.extend(job.files.into_iter().map(|(key, content)| (format!("{name}: {key}"), content)));
        }
        result
    }

    fn on(target: Target, assumed: &Assumed<'_>, budget: &mut Budget) -> Self {
        let evaluation = evaluate_on(target, &assumed.scenario, Tracing::Where(|_| false), budget);
        Self::of(report::draw(assumed, evaluation, Explanation::default()))
    }
}

/// A scenario on one target.
struct Trial {
    target: Target,
    result: TargetResult,
    /// The titles of its errors.
    errors: Vec<String>,
}

impl Trial {
    fn new(scenario: &Scenario, target: Target) -> Self {
        let mut scenario = scenario.clone();
        scenario.set_target(target.name().into());
        let report = crate::render(&scenario);
        let all = report.diagnostics.iter().chain(report.jobs.values().flat_map(|job| &job.diagnostics));
        let errors = all.filter(|found| found.severity == Severity::Error).map(|found| found.title.clone()).collect();
        Self { target, result: TargetResult::of(report), errors }
    }

    fn errors_beyond<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = String> {
        let own = self.errors.iter().filter(|title| !other.errors.contains(title));
        own.take(MAX_REASONS).map(|title| format!("On {}: {title}.", self.target))
    }
}

/// Those of `targets` on which the verdict or the rendered bytes of the first render are not as on the scenario's own.
///
/// A target that cannot run the scenario's mode is left out. So are all, if the scenario's own is unknown.
pub fn compare_targets(scenario: &Scenario, targets: &[Target]) -> Vec<TargetDifference> {
    let Some(own) = Target::of(scenario) else { return Vec::new() };
    let mut scenario = scenario.clone();
    scenario.set_steps(Vec::new());
    let (own, mut budget) = (Trial::new(&scenario, own), Budget::default());
    let can_run = |target: &&Target| scenario.mode == Mode::Template || !target.is_vault_agent();
    let others = targets.iter().filter(can_run).filter(|target| **target != own.target);
    let trials = others.map(|target| Trial::new(&scenario, *target)).filter(|other| other.result != own.result);
    trials.map(|other| difference(&scenario, &own, &other, &mut budget)).collect()
}

fn difference(scenario: &Scenario, own: &Trial, other: &Trial, budget: &mut Budget) -> TargetDifference {
    let (ours, theirs) = (&own.result.files, &other.result.files);
    let files: BTreeSet<_> =
        ours.keys().chain(theirs.keys()).filter(|key| ours.get(*key) != theirs.get(*key)).collect();
    let mut reasons: Vec<_> = other.errors_beyond(own).chain(own.errors_beyond(other)).collect();
    if own.target.is_vault_agent() == other.target.is_vault_agent() {
        // The side that gets further shows each change that matters, where the other would stop at its first error.
        let (start, end) = if own.errors.is_empty() { (own, other) } else { (other, own) };
        let changes = deciding_changes(&Assumed::of(scenario), start.target, end.target, budget);
        reasons.extend(changes.iter().map(ToString::to_string));
    }
    if reasons.is_empty() {
        reasons.push("The two give a template other environment variables.".into());
    }
    let mut difference = TargetDifference::default();
    (difference.own_status, difference.status) = (own.result.status, other.result.status);
    (difference.target, difference.files) = (other.target.name().into(), files.into_iter().cloned().collect());
    difference.reasons = reasons;
    difference
}

/// Goes from one target to another a change at a time, and finds by halving the changes at which the result turns.
fn deciding_changes(assumed: &Assumed<'_>, start: Target, end: Target, budget: &mut Budget) -> Vec<Change> {
    let between: Vec<_> = Change::ALL.iter().copied().filter(|change| start.has(*change) != end.has(*change)).collect();
    let mut after = |count: usize| {
        let result = TargetResult::on(between[..count].iter().copied().fold(start, Target::toggling), assumed, budget);
        (budget.remaining() > 0).then_some(result)
    };
    let (mut deciding, mut passed) = (Vec::new(), 0);
    let last = after(between.len());
    while deciding.len() < MAX_REASONS
        && let Some(present) = after(passed).filter(|present| last.as_ref().is_some_and(|last| last != present))
    {
        let mut turned = between.len();
        while turned - passed > 1 {
            let middle = passed.midpoint(turned);
            let Some(result) = after(middle) else { return deciding };
            *(if result == present { &mut passed } else { &mut turned }) = middle;
        }
        deciding.push(between[passed]);
        passed = turned;
    }
    deciding
}
