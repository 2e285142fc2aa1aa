//! Finds what is wrong with a task's template, from its tree, its values and the stores.

pub(crate) mod absent_data;
pub(crate) mod branches;
pub(crate) mod output;
pub(crate) mod releases;
mod screen;
pub(crate) mod syntax;
pub(crate) mod values;
pub(crate) mod view;
mod warnings;

use absent_data::{first_pass, unanswered};
use screen::Suspects;
use view::{BlockOrigin, MAX_EXAMINED, Outline, PassView, WrittenTemplate};
use wadi_scenario::{Diagnostic, Severity, Status};
use wadi_template::ExecError;

use crate::explain::problem::{Explainer, Finding};
use crate::run::template::{Ending, TaskResult, TemplateRun, is_wadis_own};

/// The errors that ended the run, if any did, then warnings and hints in the order of the text, and last the
/// faults of the branches that did not run.
pub(crate) fn explain(explainer: Explainer<'_>, run: &TemplateRun, origin: BlockOrigin<'_>) -> Vec<Diagnostic> {
    let template = WrittenTemplate::of_task(explainer, run, origin);
    let suspects = (template.text().len() <= MAX_EXAMINED).then(|| Suspects::of(template, run));
    let is_clean = run.has_output() && run.env_error.is_none() && suspects.as_ref().is_none_or(Suspects::is_empty);
    let mut diagnostics = if is_clean { Vec::new() } else { examine(template, run, suspects.as_ref()) };
    if suspects.is_some() {
        diagnostics.extend(branches::explain(template, run));
    }
    diagnostics
}

/// Kept out of line, so that a browser need not compile it for a clean template.
#[inline(never)]
fn examine(template: WrittenTemplate<'_>, run: &TemplateRun, suspects: Option<&Suspects>) -> Vec<Diagnostic> {
    let outline = Outline::new(&run.templates);
    let view = PassView { template, outline: &outline, templates: &run.templates, pass: &run.last };
    let mut errors = match (&run.ending, &run.last.error) {
        _ if let Some(too_new) = releases::explain(view, run) => vec![too_new],
        (Ending::Unparsed(error), _) => vec![syntax::explain(template, error)],
        (_, Some(error)) => vec![explain_error(view, error)],
        (Ending::Unanswered, _) => unanswered::explain(view),
        (Ending::Unsettled, _) => vec![unanswered::unsettled(view)],
        _ => run.env_error.iter().map(|error| output::env_file::explain(view, error)).collect(),
    };
    errors.iter_mut().for_each(|error| releases::add_remark(error, run));
    let mut findings: Vec<_> = errors.into_iter().map(|error| error.severity(Severity::Error)).collect();
    for warning in suspects.map(|suspects| warnings::find(view, run, suspects)).unwrap_or_default() {
        // One cause should not be told twice, as an error and as a warning.
        let overlaps = |other: &Finding| other.span.contains(warning.span) || warning.span.contains(other.span);
        let says_it = |other: &Finding| {
            other.diagnostic.severity == Severity::Error || other.diagnostic.code == warning.diagnostic.code
        };
        if !findings.iter().any(|other| overlaps(other) && says_it(other)) {
            findings.push(warning);
        }
    }
    let locate = |finding: Finding| finding.locate_in(template.source, template.explainer.locator);
    let mut diagnostics: Vec<_> = findings.into_iter().map(locate).collect();
    if let Some(first) = diagnostics.first_mut().filter(|first| first.message.is_none()) {
        quote_nomad(first, run);
    }
    diagnostics
}

fn explain_error(view: PassView<'_>, error: &ExecError) -> Finding {
    // An error that comes again once the data is there has another cause, which the real values show better.
    let informed = view.best_informed();
    let later = informed.pass.error.as_deref().filter(|later| later.span == error.span && !is_wadis_own(later));
    let (view, error) = later.map_or((view, error), |later| (informed, later));
    first_pass::explain(view, error).unwrap_or_else(|| values::explain(view, error))
}

/// Puts Nomad's own line on the error that it belongs to.
fn quote_nomad(diagnostic: &mut Diagnostic, run: &TemplateRun) {
    let result = run.result();
    diagnostic.message = result.message(&run.dialect).filter(|_| result.status() != Status::Unknown);
    if let (TaskResult::Failed(message), Some(error)) = (&result, &run.last.error) {
        diagnostic.unredacted =
            Some((run.dialect.errors.execution)(&run.block.name, &run.dialect.worded_execution(&error.to_string())))
                .filter(|plain| plain != message);
    }
}
