//! Finds what is wrong with a template, from its tree, its values and the stores. No check reads a message.

pub(crate) mod absent_data;
pub(crate) mod arguments;
pub(crate) mod calls;
pub(crate) mod empty_results;
pub(crate) mod env_output;
pub(crate) mod fields;
pub(crate) mod first_pass;
pub(crate) mod flow;
pub(crate) mod limits;
pub(crate) mod outline;
pub(crate) mod output_format;
pub(crate) mod placeholder;
pub(crate) mod printing;
pub(crate) mod quoting;
pub(crate) mod scenario;
pub(crate) mod scene;
pub(crate) mod scope;
pub(crate) mod syntax;
pub(crate) mod vault;
pub(crate) mod wrapped;
pub(crate) mod wrong_language;

use outline::{Outline, Site};
use scene::Scene;
use wadi_scenario::{Scenario, Severity};
use wadi_template::syntax::NodeId;
use wadi_template::{Delimiters, ExecError, Fault, Note, Span, Str};

use crate::problem::Finding;
use crate::task::env_file::{Assignment, EnvError};
use crate::task::{Ending, Run, Task, TemplateBlock, is_wadis_own};

/// A check of one template reports no more than this, so that a large template cannot make it slow.
const MAX_PER_CHECK: usize = 10;

/// A larger template gets its errors explained briefly, and no warnings.
const MAX_EXAMINED: usize = 256 << 10;
/// Some checks compare an operand with all others, so they look at no more than this many.
const MAX_SITES: usize = 10_000;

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
    let outline = Outline::new(&run.templates);
    let scene = Scene { subject, outline: &outline, run, pass: &run.last };
    let errors = match (&run.ending, &run.last.error) {
        (Ending::Rendered, _) if env_error.is_none() => Vec::new(),
        _ if !crate::IS_COMPLETE => {
            return vec![calls::needs_complete_engine(Span::default()).severity(Severity::Error)];
        }
        (Ending::Unparsed(error), _) => vec![syntax::explain(subject, error)],
        (_, Some(error)) => vec![explain_error(scene, error)],
        (Ending::Starved, _) => absent_data::explain(scene),
        (Ending::Unsettled, _) => vec![limits::unsettled(scene)],
        _ => env_error.map(|error| env_output::explain(scene, error)).into_iter().collect(),
    };
    let mut findings: Vec<_> = errors.into_iter().map(|error| error.severity(Severity::Error)).collect();

    for warning in warnings(scene, assignments) {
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

type SiteCheck = for<'a> fn(Scene<'a>, Site<'a>) -> Option<Finding>;

/// The checks that look at what an operand gave, and so need a pass that had its data.
const VALUE_CHECKS: [SiteCheck; 6] = [
    wrapped::misread,
    wrapped::text_as_truth,
    fields::wrong_whole,
    empty_results::environment,
    printing::last_value,
    wrong_language::stored_actions,
];

/// Whether a value check could find anything. Most values are ordinary text, which is quick to tell.
fn is_suspect(scene: Scene<'_>, site: &Site<'_>) -> bool {
    let is_ordinary = |text: &Str| text.len() > "false".len() && !text.iter().any(|byte| b"{\\".contains(byte));
    !site.operand.is_literal() && scene.value(*site).is_some_and(|value| !value.as_str().is_some_and(is_ordinary))
}

fn at_each<'a>(
    scene: Scene<'a>,
    sites: impl Iterator<Item = &'a Site<'a>>,
    check: SiteCheck,
) -> impl Iterator<Item = Finding> {
    sites.filter_map(move |site| check(scene, *site)).take(MAX_PER_CHECK)
}

fn noted(scene: Scene<'_>, (node, note): &(NodeId, Note)) -> Option<Finding> {
    let site = scene.outline.site(*node)?;
    match note {
        Note::AbsentKey { field, key, map } => fields::absent_key(scene, site, *field, key, map),
        Note::Printed(value) => printing::printed(scene, site, value),
        Note::Misprint(misprint) => Some(printing::misprint(scene, site, misprint)),
    }
}

fn warnings(scene: Scene<'_>, assignments: &[Assignment]) -> Vec<Finding> {
    if scene.subject.text().len() > MAX_EXAMINED {
        return Vec::new();
    }
    let sites = || scene.outline.sites.iter().take(MAX_SITES);
    let mut warnings: Vec<_> = at_each(scene, sites(), wrong_language::in_string).collect();
    warnings.extend(wrong_language::interpolations(scene).chain(scope::shadowing(scene)));
    let informed = Scene { pass: scene.run.best_informed(), ..scene };
    if informed.pass.is_informed() {
        let notes = informed.pass.record.notes.iter().take(50 * MAX_PER_CHECK);
        warnings.extend(notes.filter_map(|note| noted(informed, note)).take(MAX_PER_CHECK));
        let suspects: Vec<_> = sites().filter(|site| is_suspect(informed, site)).collect();
        warnings.extend(VALUE_CHECKS.into_iter().flat_map(|check| at_each(informed, suspects.iter().copied(), check)));
        warnings.extend(empty_results::reads(informed));
    }
    match scene.run.ending {
        // With the error mended, these would stop the task next.
        Ending::Failed { .. } if crate::IS_COMPLETE => warnings.extend(absent_data::explain(informed)),
        Ending::Rendered => warnings
            .extend(env_output::altered_values(scene, assignments).into_iter().chain(output_format::check(scene))),
        _ => {}
    }
    warnings.sort_by_key(|warning| warning.span.start);
    warnings
}

fn explain_error(scene: Scene<'_>, error: &ExecError) -> Finding {
    // An error that comes again once the data is there has another cause, which the real values show better.
    let informed = Scene { pass: scene.run.best_informed(), ..scene };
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
        Fault::Call { .. } | Fault::CannotRange { .. } | Fault::CountWithIndex { .. } | Fault::CannotPrint { .. } => {
            calls::explain(scene, error)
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
