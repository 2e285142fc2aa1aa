//! The report of a pack, which holds one for each of its jobs.

use wadi_pack::Error;
use wadi_scenario::{JOB_FILE, Report, Scenario, Status};

use super::{job, outputs, pack_variables};
use crate::run::pack::{PackJob, PackRun};
use crate::run::template::TaskResult;
use crate::source::{Locator, span_of};

const NOTHING_RENDERED: &str = "no templates were rendered by the renderer process run";

pub(super) fn draw(scenario: &Scenario, pack: &mut PackRun, locator: &Locator<'_>) -> Report {
    let (mut report, mut described) = (Report::default(), pack_variables::describe(scenario, &pack.resolved, locator));
    match &pack.rendered {
        None => reject(&mut report, &pack.resolved.errors),
        Some(Err(limit)) => outputs::set_result(&mut report, TaskResult::unknown(limit), &pack.dialect),
        Some(Ok(rendered)) => {
            let is_blank = rendered.outputs().next().is_none();
            let failure =
                rendered.failure(&pack.dialect).or(is_blank.then(|| TaskResult::Failed(NOTHING_RENDERED.into())));
            let texts = rendered.outputs().map(|run| (run.file.output_name(), run.text().into()));
            if failure.is_none() { &mut report.files } else { &mut report.partial }.extend(texts);
            outputs::set_result(&mut report, failure.unwrap_or(TaskResult::Rendered), &pack.dialect);
            described.outputs = rendered.after_run().map(Into::into);
        }
    }
    for PackJob { name, jobspec, run, .. } in &mut pack.jobs {
        let place = |span: &wadi_hcl::Span| match span.source.name() {
            JOB_FILE => locator.place_in(jobspec, span_of(span)),
            _ => locator.place(&span.into()),
        };
        report.jobs.insert(name.clone(), job::draw(run, &place));
    }
    report.pack = Some(described);
    report
}

fn reject(report: &mut Report, errors: &[Error]) {
    let mut lines = Vec::new();
    for line in errors.iter().map(Error::to_string) {
        // A dependency that is used twice has each of its errors twice.
        if !lines.contains(&line) {
            lines.push(line);
        }
    }
    report.status = if errors.iter().any(Error::is_limit) { Status::Unknown } else { Status::Invalid };
    report.message = Some(lines.join("\n"));
}
