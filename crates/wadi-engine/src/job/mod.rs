//! Job mode: a jobspec as `nomad job run` reads it, then every template of every task.

pub(crate) mod edits;
mod job_run;
pub(crate) mod places;
pub(crate) mod problems;
mod secrets;
mod task_run;
mod templates;

use places::Places;
use wadi_hcl::Value;
use wadi_jobspec::{Rejection, SetBy, Submission, Variable};
use wadi_scenario::{JOB_FILE, JobReport, JobVariable, Report, Severity, Status};

use crate::checks;
use crate::session::{Purpose, Session, refusal};

pub(crate) fn render(session: &mut Session<'_>) -> Report {
    let scenario = session.scenario;
    let Some(text) = scenario.files.get(JOB_FILE) else {
        return refusal(checks::scenario::missing_file(scenario, JOB_FILE));
    };
    let (files, vars, var_files) = (&scenario.files, &scenario.vars, &scenario.var_files);
    let submission = &Submission { name: JOB_FILE, text, files, vars, var_files };
    let parsed = wadi_jobspec::parse(submission, &mut session.budget);
    let places = Places::new(text);
    let variables = parsed.variables.iter().map(|variable| describe(variable, session)).collect();
    let mut described = JobReport { variables, ..JobReport::default() };
    let mut report = match &parsed.job {
        Ok(job) => job_run::run(session, job, &places, &mut described),
        Err(rejection) => reject(session, rejection, &places, submission, &parsed.variables),
    };
    if session.purpose == Purpose::Render {
        let overlooked = parsed.overlooked.iter().map(|error| problems::hcl::overlooked(error, submission.files));
        report.diagnostics.extend(overlooked.map(|noted| places.locate(noted, &session.locator)));
    }
    report.diagnostics.sort_by_key(|diagnostic| diagnostic.severity);
    report.job = Some(described);
    report
}

fn describe(variable: &Variable, session: &Session<'_>) -> JobVariable {
    let as_typed = |value: &Value| match value {
        Value::String(text) if variable.takes_text() => text.to_string(),
        _ => value.to_string(),
    };
    JobVariable {
        name: variable.name.clone(),
        type_name: variable.ty.as_ref().map_or_else(|| "any".to_owned(), ToString::to_string),
        description: variable.description.clone(),
        default: variable.default.as_ref().map(as_typed),
        value: variable.value().map(as_typed),
        set_by: variable.set_by().map(|set_by| match set_by {
            SetBy::Default => "default".to_owned(),
            SetBy::VarFile(path) => path.clone(),
            SetBy::Flag => "vars".to_owned(),
        }),
        place: places::place(&variable.span, &session.locator).unwrap_or_default(),
    }
}

fn reject(
    session: &Session<'_>,
    rejection: &Rejection,
    places: &Places,
    submission: &Submission,
    variables: &[Variable],
) -> Report {
    let mut report = Report::default();
    let gave_up = rejection.problems.iter().any(wadi_jobspec::Problem::is_limit);
    report.status = if gave_up { Status::Unknown } else { Status::Invalid };
    report.message = Some(rejection.message.trim_end().to_owned());
    let explained =
        |problem| problems::explain(problem, submission, variables).into_iter().map(move |noted| (problem, noted));
    for (problem, noted) in rejection.problems.iter().flat_map(explained) {
        let mut diagnostic = places.locate(noted, &session.locator);
        diagnostic.severity = Severity::Error;
        diagnostic.message = Some(problem.message.clone()).filter(|_| !problem.is_limit());
        // Each turn of a `dynamic` block finds the same problem again.
        if !report.diagnostics.contains(&diagnostic) {
            report.diagnostics.push(diagnostic);
        }
    }
    report
}
