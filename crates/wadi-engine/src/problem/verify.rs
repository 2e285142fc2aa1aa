//! A fix is offered only after a render with it has shown the problem gone.

use wadi_scenario::{Diagnostic, Fix, Place, Report, Scenario, Severity, Status};
use wadi_template::Budget;

use crate::session::{Purpose, Session};

/// All dry runs of one render together take no more steps than this.
const DRY_RUN_STEPS: u64 = wadi_template::limits::MAX_STEPS / 8 * 3;
const MAX_DRY_RUNS: usize = 40;
/// Parsing is not paid for in steps, so a dry run is charged by the size of what it parses.
const STEPS_PER_SOURCE_BYTE: u64 = 15;

/// What became of a problem under a fix.
#[derive(PartialEq, Eq)]
enum Verdict {
    Failed,
    /// It is gone, but another error or warning stands in its place.
    Replaced,
    Solved,
}

struct Trials<'s> {
    scenario: &'s Scenario,
    budget: Budget,
    runs: usize,
    /// The least that one dry run costs.
    parsing: u64,
    before: Tally,
}

/// Takes out every fix that does not end its problem, or that there is no time left to try.
pub(crate) fn keep_working_fixes(scenario: &Scenario, report: &mut Report) {
    if !report.diagnostics.is_empty() || !report.jobs.is_empty() {
        try_fixes(scenario, report);
    }
}

/// Kept out of line, so that a browser need not compile it for a clean report.
#[inline(never)]
fn try_fixes(scenario: &Scenario, report: &mut Report) {
    let parsing = scenario.files.values().map(|text| text.len() as u64 * STEPS_PER_SOURCE_BYTE).sum();
    let mut trials =
        Trials { scenario, budget: Budget::new(DRY_RUN_STEPS), runs: 0, parsing, before: Tally::of(report) };
    let own = report.diagnostics.iter_mut().map(|diagnostic| (diagnostic, Layer::Own));
    let inner =
        report.jobs.values_mut().flat_map(|job| &mut job.diagnostics).map(|diagnostic| (diagnostic, Layer::Jobs));
    for (diagnostic, layer) in own.chain(inner) {
        let fixes = std::mem::take(&mut diagnostic.fixes);
        let tried: Vec<_> = fixes.into_iter().map(|fix| (trials.judge(diagnostic, &fix, layer), fix)).collect();
        let edit_solves = tried.iter().any(|(verdict, fix)| *verdict == Verdict::Solved && !fix.edits.is_empty());
        let is_kept = |verdict: &Verdict| *verdict == Verdict::Solved || *verdict == Verdict::Replaced && !edit_solves;
        diagnostic.fixes = tried.into_iter().filter(|(verdict, _)| is_kept(verdict)).map(|(_, fix)| fix).collect();
        diagnostic.fixes.sort_by_key(|fix| fix.edits.is_empty());
    }
}

/// A report's own problems, or those of a pack's jobs. Mending a pack often brings its jobs' problems to light.
#[derive(Clone, Copy)]
enum Layer {
    Own,
    Jobs,
}

impl Layer {
    fn diagnostics(self, report: &Report) -> Vec<&Diagnostic> {
        match self {
            Self::Own => report.diagnostics.iter().collect(),
            Self::Jobs => report.jobs.values().flat_map(|job| &job.diagnostics).collect(),
        }
    }
}

/// What a fix must not make worse.
struct Tally {
    /// For each layer.
    errors: [usize; 2],
    /// A fix that stops the pack, or gets a job rejected, hides the job's problems and ends none.
    accepted_jobs: usize,
}

impl Tally {
    fn of(report: &Report) -> Self {
        let errors =
            |layer: Layer| layer.diagnostics(report).iter().filter(|it| it.severity == Severity::Error).count();
        let accepted_jobs = report.jobs.values().filter(|job| job.status != Status::Invalid).count();
        Self { errors: [Layer::Own, Layer::Jobs].map(errors), accepted_jobs }
    }
}

impl Trials<'_> {
    fn dry_run(&mut self, fix: &Fix) -> Option<Report> {
        self.runs += 1;
        if self.runs > MAX_DRY_RUNS || self.budget.spend(self.parsing).is_err() {
            return None;
        }
        let mut mended = self.scenario.clone();
        mended.apply(fix).ok()?;
        let mut session = Session::new(&mended, Purpose::Render, self.budget.clone());
        let report = session.evaluate();
        self.budget = session.budget;
        (self.budget.remaining() > 0).then_some(report)
    }

    fn judge(&mut self, problem: &Diagnostic, fix: &Fix, layer: Layer) -> Verdict {
        let Some(report) = self.dry_run(fix) else { return Verdict::Failed };
        let place = problem.place.as_ref().map(|place| moved(place, fix));
        let is_there = |other: &&Diagnostic| match (&place, &other.place) {
            (Some(ours), Some(theirs)) => {
                let touch = ours.start < theirs.end && theirs.start < ours.end || ours.start == theirs.start;
                ours.file == theirs.file && touch && (&problem.group, &problem.task) == (&other.group, &other.task)
            }
            _ => problem.pointer == other.pointer && problem.code == other.code,
        };
        let there: Vec<_> = layer.diagnostics(&report).into_iter().filter(is_there).collect();
        if self.does_harm(problem, &report, layer) || there.iter().any(|other| other.code == problem.code) {
            Verdict::Failed
        } else if there.iter().any(|other| other.severity != Severity::Hint) {
            Verdict::Replaced
        } else {
            Verdict::Solved
        }
    }

    /// Whether the report after a fix is worse in some way than the one before it.
    fn does_harm(&self, problem: &Diagnostic, report: &Report, layer: Layer) -> bool {
        let (before, after) = (&self.before, Tally::of(report));
        // Mending an error may well bring the next one to light.
        let adds_errors =
            problem.severity != Severity::Error && after.errors[layer as usize] > before.errors[layer as usize];
        let spoils_jobspec = report.status == Status::Invalid && problem.template.is_some();
        let loses_jobs =
            after.accepted_jobs < before.accepted_jobs || matches!(layer, Layer::Jobs) && report.jobs.is_empty();
        adds_errors || spoils_jobspec || loses_jobs
    }
}

/// Where a place is after a fix, taking in any edit that touches it.
fn moved(place: &Place, fix: &Fix) -> Place {
    let mut moved = place.clone();
    let mut edits: Vec<_> = fix.edits.iter().filter(|edit| edit.file == place.file).collect();
    edits.sort_by_key(|edit| std::cmp::Reverse(edit.start));
    for edit in edits.into_iter().filter(|edit| edit.start <= place.end) {
        let shifted = |offset: usize| offset.max(edit.end) - edit.end + edit.start + edit.text.len();
        moved.start = if edit.end < place.start { shifted(moved.start) } else { moved.start.min(edit.start) };
        moved.end = shifted(moved.end);
    }
    moved
}
