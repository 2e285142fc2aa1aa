//! A fix is offered only after a dry run with it has shown its problem gone, and no error of its own.

mod safety;

#[cfg(test)]
pub(crate) use safety::MEANING_KEPT;
use wadi_scenario::{Diagnostic, Fix, Place, Scenario, Severity};
use wadi_template::Budget;

use crate::explain::{Effort, Explanation, TRACING, explain};
use crate::run::template::Ending;
use crate::run::{Evaluation, evaluate};

/// All dry runs of one render together take no more steps than this.
const DRY_RUN_STEPS: u64 = wadi_template::limits::MAX_STEPS / 8 * 3;
const MAX_DRY_RUNS: usize = 40;
/// Parsing is not paid for in steps, so a dry run is charged by the size of what it parses.
const STEPS_PER_SOURCE_BYTE: u64 = 15;
/// A patch is applied to the scenario's JSON, which is written and read again for it.
const STEPS_PER_PATCHED_ENTRY: u64 = 100;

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
    before: Tally,
}

/// Takes out every fix that does not end its problem, or that there is no time left to try.
pub(crate) fn keep_working(scenario: &Scenario, evaluation: &Evaluation, explanation: &mut Explanation) {
    if explanation.all().chain(Layer::Steps.diagnostics(explanation)).any(|diagnostic| !diagnostic.fixes.is_empty()) {
        try_fixes(scenario, evaluation, explanation);
    }
}

/// Kept out of line, so that a browser need not compile it for a clean report.
#[inline(never)]
fn try_fixes(scenario: &Scenario, evaluation: &Evaluation, explanation: &mut Explanation) {
    let before = Tally::of(evaluation, explanation);
    let mut trials = Trials { scenario, budget: Budget::new(DRY_RUN_STEPS), runs: 0, before };
    let own = explanation.own.iter_mut().map(|diagnostic| (diagnostic, Layer::Own));
    let inner = explanation.jobs.values_mut().flatten().map(|diagnostic| (diagnostic, Layer::Jobs));
    let later = explanation
        .steps
        .iter_mut()
        .flat_map(Explanation::lists)
        .flatten()
        .map(|diagnostic| (diagnostic, Layer::Steps));
    for (diagnostic, layer) in own.chain(inner).chain(later) {
        let fixes = std::mem::take(&mut diagnostic.fixes);
        // Creating what is absent needs no trial, and it is the better fix: a fallback could start a task without its password.
        let is_creation = |fix: &Fix| diagnostic.absent.is_some() && fix.edits.is_empty();
        let (mut kept, fixes): (Vec<_>, Vec<_>) = fixes.into_iter().partition(is_creation);
        let tried: Vec<_> = fixes.into_iter().map(|fix| (trials.judge(diagnostic, &fix, layer), fix)).collect();
        let edit_solves = tried.iter().any(|(verdict, fix)| *verdict == Verdict::Solved && !fix.edits.is_empty());
        let is_kept = |verdict: &Verdict| *verdict == Verdict::Solved || *verdict == Verdict::Replaced && !edit_solves;
        let working = || tried.iter().filter(|(verdict, _)| is_kept(verdict)).map(|(_, fix)| fix);
        kept.extend(
            working().filter(|fix| !fix.edits.is_empty()).chain(working().filter(|fix| fix.edits.is_empty())).cloned(),
        );
        diagnostic.fixes = kept;
        safety::mark(diagnostic);
    }
}

/// A scenario's own problems, those of a pack's jobs, or those of the steps. Mending a pack often brings its jobs' problems to light.
#[derive(Clone, Copy)]
enum Layer {
    Own,
    Jobs,
    Steps,
}

impl Layer {
    fn diagnostics(self, explanation: &Explanation) -> Vec<&Diagnostic> {
        match self {
            Self::Own => explanation.own.iter().collect(),
            Self::Steps => explanation.steps.iter().flat_map(Explanation::all).collect(),
            Self::Jobs => explanation.jobs.values().flatten().collect(),
        }
    }
}

/// What a fix must not make worse.
struct Tally {
    /// For each layer.
    errors: [usize; 3],
    /// A fix that stops a pack, or gets a job rejected, hides the job's problems and ends none.
    accepted_jobs: usize,
    jobs: usize,
    /// The templates of tasks, and the files of a pack, that parse.
    parsed: usize,
}

impl Tally {
    fn of(evaluation: &Evaluation, explanation: &Explanation) -> Self {
        let errors =
            |layer: Layer| layer.diagnostics(explanation).iter().filter(|it| it.severity == Severity::Error).count();
        let jobs = evaluation.jobs();
        let in_tasks =
            evaluation.task_templates().into_iter().filter(|it| !matches!(it.run.ending, Ending::Unparsed(_)));
        let in_pack = evaluation
            .pack()
            .and_then(|pack| pack.rendered())
            .map_or(0, |pack| pack.files.len() - pack.parse_errors.len());
        Self {
            errors: [Layer::Own, Layer::Jobs, Layer::Steps].map(errors),
            accepted_jobs: jobs.iter().filter(|job| job.parsed.job.is_ok()).count(),
            jobs: jobs.len(),
            parsed: in_tasks.count() + in_pack,
        }
    }
}

impl Trials<'_> {
    /// The least that a dry run with a fix costs.
    fn price(&self, fix: &Fix) -> u64 {
        let (files, stores) = (&self.scenario.files, &self.scenario.stores);
        let secrets: usize = stores.vault.mounts.values().map(|mount| mount.secrets.len()).sum();
        let listed = stores.consul.services.len() + stores.nomad.services.len() + stores.nomad.variables.len();
        let patched = if fix.patch.is_empty() { 0 } else { stores.consul.kv.len() + secrets + listed };
        let source: usize = files.values().map(String::len).sum();
        source as u64 * STEPS_PER_SOURCE_BYTE + patched as u64 * STEPS_PER_PATCHED_ENTRY
    }

    fn dry_run(&mut self, fix: &Fix) -> Option<(Scenario, Tally, Explanation)> {
        self.runs += 1;
        if self.runs > MAX_DRY_RUNS || self.budget.spend(self.price(fix)).is_err() {
            return None;
        }
        let (mut mended, effort) = (self.scenario.clone(), Effort::for_dry_run());
        mended.apply(fix).ok()?;
        let evaluation = evaluate(&mended, TRACING, &mut self.budget);
        let explanation = explain(&mended, &evaluation, &effort);
        self.budget.spend(1 + effort.spent()).ok()?;
        Some((mended, Tally::of(&evaluation, &explanation), explanation))
    }

    fn judge(&mut self, problem: &Diagnostic, fix: &Fix, layer: Layer) -> Verdict {
        let Some((mended, tally, after)) = self.dry_run(fix) else { return Verdict::Failed };
        let place = problem.place.as_ref().map(|place| moved(place, fix));
        let is_there = |other: &&Diagnostic| match (&place, &other.place) {
            (Some(ours), Some(theirs)) => {
                let touch = ours.start < theirs.end && theirs.start < ours.end || ours.start == theirs.start;
                ours.file == theirs.file && touch && (&problem.group, &problem.task) == (&other.group, &other.task)
            }
            _ => problem.pointer == other.pointer && problem.code == other.code,
        };
        let there: Vec<_> = layer.diagnostics(&after).into_iter().filter(is_there).collect();
        let mut errors = layer.diagnostics(&after).into_iter().filter(|other| other.severity == Severity::Error);
        let has_own_error = errors.any(|error| is_written_by(fix, error, self.scenario, &mended));
        if has_own_error
            || self.does_harm(problem, &tally, layer)
            || there.iter().any(|other| other.code == problem.code)
        {
            Verdict::Failed
        } else if there.iter().any(|other| other.severity != Severity::Hint) {
            Verdict::Replaced
        } else {
            Verdict::Solved
        }
    }

    /// Whether the scenario after a fix is worse in some way than the one before it.
    fn does_harm(&self, problem: &Diagnostic, after: &Tally, layer: Layer) -> bool {
        let before = &self.before;
        // Mending an error may well bring the next one to light.
        let adds_errors =
            problem.severity != Severity::Error && after.errors[layer as usize] > before.errors[layer as usize];
        let loses_jobs = after.accepted_jobs < before.accepted_jobs || matches!(layer, Layer::Jobs) && after.jobs == 0;
        let breaks_start = matches!(layer, Layer::Steps) && after.errors[..2] != before.errors[..2];
        adds_errors || loses_jobs || breaks_start || after.parsed < before.parsed
    }
}

/// Whether an error lies wholly in text that a fix wrote, and that did not stand there before.
fn is_written_by(fix: &Fix, error: &Diagnostic, before: &Scenario, after: &Scenario) -> bool {
    let Some(place) = &error.place else { return false };
    let text_at =
        |scenario: &'_ Scenario, start, end| Some(scenario.files.get(&place.file)?.get(start..end)?.to_owned());
    let mut edits: Vec<_> = fix.edits.iter().filter(|edit| edit.file == place.file).collect();
    edits.sort_by_key(|edit| edit.start);
    let (mut added, mut removed) = (0, 0);
    edits.into_iter().any(|edit| {
        let start = edit.start + added - removed;
        (added, removed) = (added + edit.text.len(), removed + edit.end - edit.start);
        let is_inside = start <= place.start && place.end <= start + edit.text.len();
        is_inside
            && text_at(after, place.start, place.end)
                .zip(text_at(before, edit.start, edit.end))
                .is_some_and(|(underlined, replaced)| !replaced.contains(&underlined))
    })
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
