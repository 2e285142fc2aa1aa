//! Finds what is wrong with a template, from its tree, its values and the stores. No check reads a message.

pub(crate) mod absent_data;
pub(crate) mod arguments;
mod asked;
pub(crate) mod calls;
mod conversions;
pub(crate) mod empty_results;
pub(crate) mod env_output;
pub(crate) mod environment;
pub(crate) mod fields;
pub(crate) mod first_pass;
mod flow;
pub(crate) mod iteration;
pub(crate) mod limits;
pub(crate) mod lookup;
pub(crate) mod outline;
pub(crate) mod output_format;
mod placeholder;
pub(crate) mod printing;
pub(crate) mod scenario;
pub(crate) mod scene;
pub(crate) mod scope;
mod screen;
mod shape;
pub(crate) mod syntax;
pub(crate) mod vault;
mod warnings;
pub(crate) mod wrapped;
mod writes;
pub(crate) mod wrong_language;

use outline::Outline;
use scene::Scene;
use screen::Suspects;
use wadi_scenario::{Scenario, Severity};
use wadi_template::{Delimiters, ExecError, Fault, Span};

use crate::problem::Finding;
use crate::task::env_file::{Assignment, EnvError};
use crate::task::{Ending, Run, Task, TemplateBlock, is_wadis_own};

/// A check of one template reports no more than this, so that a large template cannot make it slow.
const MAX_PER_CHECK: usize = 10;

/// A larger template gets its errors explained briefly, and no warnings.
const MAX_EXAMINED: usize = 256 << 10;

/// A template and its surroundings, before anything ran.
#[derive(Clone, Copy)]
pub(crate) struct Subject<'a> {
    pub(crate) scenario: &'a Scenario,
    pub(crate) task: &'a Task,
    pub(crate) template: &'a TemplateBlock,
}

impl<'a> Subject<'a> {
    pub(crate) fn text(self) -> &'a str {
        &self.template.source.text
    }

    pub(crate) fn of(self, span: Span) -> &'a str {
        span.of(self.text())
    }

    pub(crate) fn delimiters(self) -> Delimiters<'a> {
        self.template.delimiters()
    }

    /// An action with these contents.
    pub(crate) fn tag(self, inside: &str) -> String {
        format!("{} {inside} {}", self.delimiters().left, self.delimiters().right)
    }
}

/// The errors that ended the run, if any did, and then warnings and hints in the order of the text.
pub(crate) fn examine(
    subject: Subject<'_>,
    run: &Run,
    assignments: &[Assignment],
    env_error: Option<&EnvError>,
) -> Vec<Finding> {
    let has_rendered = matches!(run.ending, Ending::Rendered) && env_error.is_none();
    let suspects = (subject.text().len() <= MAX_EXAMINED).then(|| Suspects::of(subject, run));
    if has_rendered && suspects.as_ref().is_none_or(Suspects::is_empty) {
        Vec::new()
    } else if has_rendered || crate::IS_COMPLETE {
        examine_closely(subject, run, suspects.as_ref(), assignments, env_error)
    } else {
        vec![limits::needs_complete_engine(Span::default()).severity(Severity::Error)]
    }
}

/// Kept out of line, so that a browser need not compile it for a clean template.
#[inline(never)]
fn examine_closely(
    subject: Subject<'_>,
    run: &Run,
    suspects: Option<&Suspects>,
    assignments: &[Assignment],
    env_error: Option<&EnvError>,
) -> Vec<Finding> {
    let outline = Outline::new(&run.templates);
    let scene = Scene { subject, outline: &outline, run, pass: &run.last };
    let errors = match (&run.ending, &run.last.error) {
        _ if !crate::IS_COMPLETE => Vec::new(),
        (Ending::Unparsed(error), _) => vec![syntax::explain(subject, error)],
        (_, Some(error)) => vec![explain_error(scene, error)],
        (Ending::Starved, _) => absent_data::explain(scene),
        (Ending::Unsettled, _) => vec![limits::unsettled(scene)],
        _ => env_error.map(|error| env_output::explain(scene, error)).into_iter().collect(),
    };
    let mut findings: Vec<_> = errors.into_iter().map(|error| error.severity(Severity::Error)).collect();

    for warning in suspects.map(|suspects| warnings::find(scene, suspects, assignments)).unwrap_or_default() {
        // One cause should not be told twice, as an error and as a warning.
        let overlaps = |other: &Finding| other.span.contains(warning.span) || warning.span.contains(other.span);
        let says_it = |other: &Finding| {
            other.diagnostic.severity == Severity::Error || other.diagnostic.code == warning.diagnostic.code
        };
        if !findings.iter().any(|other| overlaps(other) && says_it(other)) {
            findings.push(warning);
        }
    }
    findings
}

fn explain_error(scene: Scene<'_>, error: &ExecError) -> Finding {
    // An error that comes again once the data is there has another cause, which the real values show better.
    let informed = scene.best_informed();
    match informed.pass.error.as_deref().filter(|later| later.span == error.span && !is_wadis_own(later)) {
        Some(later) => first_pass::explain(informed, later).unwrap_or_else(|| explain_fault(informed, later)),
        None => first_pass::explain(scene, error).unwrap_or_else(|| explain_fault(scene, error)),
    }
}

fn explain_fault(scene: Scene<'_>, error: &ExecError) -> Finding {
    let particular = fields::cause_of_nothing(scene, error).or_else(|| wrapped::explain(scene, error));
    particular.unwrap_or_else(|| explain_plainly(scene, error))
}

/// An error by its kind, without a search for a deeper cause.
pub(crate) fn explain_plainly(scene: Scene<'_>, error: &ExecError) -> Finding {
    let span = error.span;
    match &error.fault {
        Fault::Limit(limit) => limits::exceeded(*limit, span),
        Fault::Call { .. } => calls::explain(scene, error),
        Fault::CannotRange { .. } | Fault::CountWithIndex { .. } | Fault::CannotPrint { .. } => {
            iteration::explain(scene, error)
        }
        Fault::NoField { .. }
        | Fault::UnexportedField { .. }
        | Fault::NilReceiver { .. }
        | Fault::NilMethod { .. }
        | Fault::NoEntry { .. } => fields::explain(scene, error),
        Fault::UndefinedVariable { .. } => syntax::names::variable(scene.subject, span),
        Fault::UndefinedTemplate { name } => scope::undefined_template(scene, span, &name.lossy()),
        _ => arguments::explain(scene, error),
    }
}
