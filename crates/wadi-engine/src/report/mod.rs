//! The third step: draw the report from an evaluation and its explanation.

mod assumed;
pub(crate) mod effects;
mod job;
mod never_ran;
mod outputs;
mod pack;
mod pack_variables;
mod steps;

use steps::Scope;
use wadi_scenario::{Report, Target};

use crate::assume::Assumed;
use crate::dialect::Dialect;
use crate::explain::Explanation;
use crate::run::{Evaluation, ModeRun};
use crate::source::Locator;

/// The task that template mode's template runs in.
const LONE_TASK: &str = "app/main";

/// It takes the evaluation, so that large outputs move into the report and are not copied.
pub(crate) fn draw(assumed: &Assumed<'_>, mut evaluation: Evaluation, explanation: Explanation) -> Report {
    let scenario = &*assumed.scenario;
    let (mut report, locator) = (Report::default(), Locator::new(&scenario.files));
    let never_ran = never_ran::find(&evaluation, &locator);
    match &mut evaluation.run {
        ModeRun::Template(run) => {
            outputs::set_result(&mut report, run.result(), &run.dialect);
            outputs::add(&mut report, LONE_TASK, run, true);
        }
        ModeRun::Job(job) => report = job::draw(job, &|span| locator.place(&span.into())),
        ModeRun::Pack(pack) => report = pack::draw(scenario, pack, &locator),
        ModeRun::Unrunnable(reason) => (report.status, report.message) = (reason.status(), Some(reason.to_string())),
    }
    for (job, place) in never_ran {
        match job {
            Some(name) => report.jobs.entry(name).or_default().never_ran.push(place),
            None => report.never_ran.push(place),
        }
    }
    report.target = Target::of(scenario).map_or_else(|| scenario.target(), |target| target.name().into());
    report.diagnostics = explanation.own;
    for (name, diagnostics) in explanation.jobs {
        report.jobs.entry(name).or_default().diagnostics = diagnostics;
    }
    for (step, mut found) in evaluation.steps.iter().zip(explanation.steps) {
        let dialect = &Dialect::of_tasks(scenario);
        for (position, job) in evaluation.pack().iter().flat_map(|pack| pack.jobs.iter().enumerate()) {
            if let Some(of_job) =
                report.jobs.get_mut(&job.name).filter(|_| job.run.has_started() && step.fault.is_none())
            {
                steps::add(
                    of_job,
                    step,
                    Scope::Job(Some(position)),
                    found.jobs.get_mut(&job.name).map(std::mem::take).unwrap_or_default(),
                    dialect,
                );
            }
        }
        let scope = if evaluation.pack().is_some() { Scope::Pack } else { Scope::Job(None) };
        steps::add(&mut report, step, scope, found.own, dialect);
    }
    add_ends(&mut report, &locator);
    report.assumed.clone_from(&assumed.patch);
    report.jobs.values_mut().for_each(assumed::overlook_unfit);
    assumed::overlook_unfit(&mut report);
    report
}

fn add_ends(report: &mut Report, locator: &Locator<'_>) {
    for diagnostic in
        report.diagnostics.iter_mut().chain(report.steps.iter_mut().flat_map(|step| &mut step.diagnostics))
    {
        (diagnostic.end_line, diagnostic.end_column) =
            diagnostic.place.as_ref().and_then(|place| locator.end_of(place)).unzip();
    }
    report.jobs.values_mut().for_each(|job| add_ends(job, locator));
}
