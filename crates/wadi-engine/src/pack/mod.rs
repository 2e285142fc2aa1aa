//! Pack mode: a pack as `nomad-pack render` gives it, and then each of its jobspecs as in job mode.

pub(crate) mod assist;
mod jobs;
pub(crate) mod library;
mod outcome;
pub(crate) mod problems;
mod view;

pub(crate) use outcome::Outcome;
use problems::Case;
use wadi_pack::Resolved;
use wadi_scenario::{Diagnostic, Report, Severity, Status};

use crate::session::{Purpose, Session};

const NOTHING_RENDERED: &str = "no templates were rendered by the renderer process run";
const STEPS_PER_DIAGNOSTIC: u64 = 20_000;

pub(crate) fn render(session: &mut Session<'_>) -> Report {
    let resolved = wadi_pack::resolve(session.scenario, &mut session.budget);
    let mut report = if resolved.errors.is_empty() { run(session, &resolved) } else { reject(session, &resolved) };
    if session.purpose == Purpose::Render {
        report.diagnostics.extend(problems::surprises(Case::new(session, &resolved)));
        view::describe(report.pack.get_or_insert_default(), Case::new(session, &resolved));
        // Nothing is left to do here, but the dry runs of fixes share one budget.
        _ = session.budget.spend(report.diagnostics.len() as u64 * STEPS_PER_DIAGNOSTIC);
    }
    report
}

fn stopped(status: Status, message: String, mut reasons: Vec<Diagnostic>) -> Report {
    reasons.iter_mut().for_each(|reason| reason.severity = Severity::Error);
    let mut report = Report::default();
    (report.status, report.message, report.diagnostics) = (status, Some(message), reasons);
    report
}

fn reject(session: &Session<'_>, resolved: &Resolved) -> Report {
    let gave_up = resolved.errors.iter().any(wadi_pack::Error::is_limit);
    let (mut lines, mut reasons) = (Vec::new(), Vec::new());
    for error in &resolved.errors {
        let mut reason = problems::explain(Case::new(session, resolved), error);
        reason.message = (!error.is_limit()).then(|| error.to_string());
        // A dependency that is used twice has each of its errors twice.
        if !reasons.contains(&reason) {
            lines.push(error.to_string());
            reasons.push(reason);
        }
    }
    stopped(if gave_up { Status::Unknown } else { Status::Invalid }, lines.join("\n"), reasons)
}

fn run(session: &mut Session<'_>, resolved: &Resolved) -> Report {
    let outcome = match wadi_pack::render(resolved, session.scenario, &session.host, &mut session.budget) {
        Ok(rendered) => Outcome::new(rendered, session.scenario),
        Err(limit) => {
            return stopped(Status::Unknown, format!("Wadi cannot tell: {limit}"), vec![problems::exceeded(limit)]);
        }
    };
    let mut report = match outcome.failure() {
        Some((status, message)) => stopped(status, message, Vec::new()),
        None if outcome.outputs().next().is_none() => {
            let reason = problems::nothing_rendered(Case::new(session, resolved), &outcome);
            stopped(Status::Failed, NOTHING_RENDERED.into(), vec![reason])
        }
        None => Report::default(),
    };
    let has_rendered = report.status == Status::Rendered;
    let texts = outcome.outputs().map(|run| (run.file.output_name(), run.text().into()));
    if has_rendered { &mut report.files } else { &mut report.partial }.extend(texts);
    if session.purpose == Purpose::Render {
        report.diagnostics.extend(problems::of_templates(Case::new(session, resolved), &outcome));
        report.pack.get_or_insert_default().outputs = outcome.after_run().map(Into::into);
    }
    if has_rendered {
        report.jobs = jobs::render(session, &outcome);
    }
    if session.purpose == Purpose::Assist {
        session.pack = Some(outcome);
    }
    report
}
