//! The verdict where a placeholder, and not the job, was at fault.

use wadi_scenario::{Diagnostic, Report, Severity, Status};

use crate::assume::UNFIT;

pub(super) fn overlook_unfit(report: &mut Report) {
    let is_unfit = |problem: &Diagnostic| problem.code == UNFIT.0;
    if !report.diagnostics.iter().any(is_unfit) {
        return;
    }
    let errors = || report.diagnostics.iter().filter(|problem| problem.severity == Severity::Error);
    for task in report.job.iter_mut().flat_map(|job| &mut job.tasks) {
        if !errors().any(|error| error.group.as_ref() == Some(&task.group) && error.task.as_ref() == Some(&task.task)) {
            task.status = Status::Rendered;
        }
    }
    match (errors().find(|error| !is_unfit(error)), errors().next()) {
        (Some(true_fault), _) if report.status != Status::Invalid => {
            report.message = true_fault.message.clone().or(report.message.take())
        }
        (Some(_), _) => {}
        (None, Some(unfit)) => (report.status, report.message) = (Status::Unknown, Some(unfit.title.replace('`', ""))),
        (None, None) => (report.status, report.message, report.missing) = (Status::Rendered, None, Vec::new()),
    }
}
