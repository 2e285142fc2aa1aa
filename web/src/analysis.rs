//! Keeps the engine's answers up with the scenario.

use std::time::Duration;

use wadi_scenario::assist::Inspection;
use wadi_scenario::{Diagnostic, Report, Scenario};
use yew::platform::spawn_local;
use yew::platform::time::sleep;
use yew::prelude::*;

use crate::engine::Snapshot;
use crate::shared::Shared;

/// The pause in typing after which the inspection is asked for, so that it never holds up a keystroke's render.
const INSPECTION_DELAY: Duration = Duration::from_millis(120);

/// An answer, with the scenario that it is about, which may have been edited since.
pub(crate) struct About<T> {
    pub(crate) scenario: Shared<Scenario>,
    pub(crate) answer: T,
}

pub(crate) type Rendered = Shared<About<Report>>;
pub(crate) type Inspected = Shared<About<Inspection>>;

#[derive(Clone, PartialEq)]
pub(crate) struct Analysis {
    pub(crate) snapshot: Shared<Snapshot>,
    /// Absent until the engine has loaded, and after it has failed.
    pub(crate) rendered: Option<Rendered>,
    pub(crate) inspected: Option<Inspected>,
    /// Why the engine gave no report.
    pub(crate) failure: Option<String>,
}

#[hook]
pub(crate) fn use_analysis(scenario: &Shared<Scenario>) -> Analysis {
    let snapshot = Shared::from(use_memo(scenario.clone(), |scenario| Snapshot::new(scenario.clone())));
    let rendered = use_state(|| None::<Result<Rendered, String>>);
    let inspected = use_state(|| None::<Inspected>);
    let newest = use_mut_ref(|| snapshot.clone());

    let (set_rendered, set_inspected) = (rendered.setter(), inspected.setter());
    use_effect_with(snapshot.clone(), move |snapshot| {
        let snapshot = snapshot.clone();
        newest.replace(snapshot.clone());
        spawn_local(async move {
            let Some(report) = snapshot.render("render").await.transpose() else { return };
            let failed = report.is_err();
            set_rendered.set(Some(report.map(|report| about(&snapshot, report))));
            if failed {
                return set_inspected.set(None);
            }
            sleep(INSPECTION_DELAY).await;
            if *newest.borrow() == snapshot
                && let Some(inspection) = snapshot.inspect("inspect").await.transpose()
            {
                set_inspected.set(inspection.ok().map(|inspection| about(&snapshot, inspection)));
            }
        });
    });

    let outcome = (*rendered).clone().transpose();
    // Another mode's answer must not stand in while the engine for this one downloads.
    Analysis {
        snapshot,
        failure: outcome.clone().err(),
        rendered: outcome.ok().flatten().filter(|rendered| rendered.scenario.mode == scenario.mode),
        inspected: (*inspected).clone().filter(|inspected| inspected.scenario.mode == scenario.mode),
    }
}

fn about<T>(snapshot: &Snapshot, answer: T) -> Shared<About<T>> {
    Shared::new(About { scenario: snapshot.scenario.clone(), answer })
}

/// A report, then those of the jobspecs that its pack rendered, each with its jobspec's name.
pub(crate) fn with_jobs(report: &Report) -> impl Iterator<Item = (Option<&String>, &Report)> {
    std::iter::once((None, report)).chain(report.jobs.iter().map(|(name, job)| (Some(name), job)))
}

/// Every problem of a report and its jobs, those of the steps last.
pub(crate) fn diagnostics(report: &Report) -> impl Iterator<Item = &Diagnostic> {
    let steps = with_jobs(report).flat_map(|(_, report)| &report.steps);
    first_diagnostics(report).chain(steps.flat_map(|step| &step.diagnostics))
}

/// The problems of the first render, whose pointers lead into the stores at the start.
pub(crate) fn first_diagnostics(report: &Report) -> impl Iterator<Item = &Diagnostic> {
    with_jobs(report).flat_map(|(_, report)| &report.diagnostics)
}
