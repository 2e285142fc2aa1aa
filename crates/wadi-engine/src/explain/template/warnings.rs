//! Runs the checks that look for mistakes which Nomad lets pass.

use wadi_scenario::Severity;
use wadi_template::Note;
use wadi_template::syntax::NodeId;

use super::absent_data::{empty_results, environment, files, unanswered};
use super::output::{empty_blocks, env_file, env_references, format, printing};
use super::screen::{Suspects, Suspicion};
use super::syntax::wrong_language;
use super::values::{fields, key_lists, scope, wrapped};
use super::view::outline::Purpose;
use super::view::{Lookup, PassView, Site};
use crate::explain::problem::{Finding, MAX_PER_CHECK};
use crate::run::template::{Ending, TemplateRun};
use crate::source::loose;

/// A look at one operand may take a pass over the template or a store, so a check looks at no more than this many.
const MAX_SUSPECTS: usize = 500;
/// What it takes to outline one operand, and how many operands such a pass gets through in a step.
const STEPS_PER_SITE: usize = 10;
const SITES_PER_STEP: usize = 8;

type OperandCheck = for<'a> fn(PassView<'a>, Site<'a>) -> Option<Finding>;

/// Each decides by itself. The suspicion only says where it is worth calling.
pub(super) const OPERAND_CHECKS: [(Suspicion, OperandCheck); 10] = [
    (Suspicion::PlaceholderInString, wrong_language::in_string),
    (Suspicion::ItemMisread, wrapped::misread),
    (Suspicion::TextAsFlag, wrapped::text_as_flag),
    (Suspicion::TextOrdered, wrapped::ordered_as_text),
    (Suspicion::WrongWhole, fields::wrong_whole),
    (Suspicion::UnsetVariable, environment::empty_result),
    (Suspicion::Exponent, printing::exponent),
    (Suspicion::HtmlEscapes, printing::html_escapes),
    (Suspicion::StoredActions, wrong_language::stored_actions),
    (Suspicion::KeysDropped, key_lists::dropped),
];

/// In the order of the text.
pub(super) fn find(view: PassView<'_>, run: &TemplateRun, suspects: &Suspects) -> Vec<Finding> {
    let informed = view.best_informed();
    let looks = (suspects.operands.len() + informed.pass.record.notes.len()).min(MAX_SUSPECTS);
    if !view
        .template
        .explainer
        .effort
        .affords(((STEPS_PER_SITE + looks / SITES_PER_STEP) * view.outline.sites.len()) as u64)
    {
        return Vec::new();
    }
    let mut warnings: Vec<_> = wrong_language::interpolations(view).chain(scope::shadowing(view)).collect();
    if informed.pass.is_informed() {
        let notes = informed.pass.record.notes.iter().take(MAX_SUSPECTS);
        warnings.extend(notes.filter_map(|(node, note)| noted(informed, *node, note)).take(MAX_PER_CHECK));
        let in_its_block = |empty: Finding| empty_blocks::explain(informed, &empty).unwrap_or(empty);
        warnings.extend(empty_results::reads(informed).into_iter().map(in_its_block));
        warnings.extend(files::stand_ins(informed));
    }
    // Values tell nothing in a pass that lacked its data.
    let has_its_facts = |kind| kind == Suspicion::PlaceholderInString || informed.pass.is_informed();
    for (kind, check) in OPERAND_CHECKS.into_iter().filter(|(kind, _)| has_its_facts(*kind)) {
        let nodes = suspects.operands.iter().filter(|(_, suspicion)| *suspicion == kind).take(MAX_SUSPECTS);
        warnings.extend(nodes.filter_map(|(node, _)| check(informed, view.outline.site(*node)?)).take(MAX_PER_CHECK));
    }
    for warning in warnings.iter_mut().filter(|warning| is_only_in_comment(view, warning)) {
        warning.diagnostic.severity = Severity::Hint;
    }
    match run.ending {
        // With the error mended, these would stop the task next.
        Ending::Failed { .. } => warnings.extend(unanswered::explain(informed)),
        Ending::Rendered => {
            warnings.extend(env_file::altered_values(view, &run.assignments));
            let references = env_references::unexpanded(view, &run.assignments);
            let is_new = |found: &Finding| warnings.iter().all(|other| other.span != found.span);
            let references: Vec<_> = references.into_iter().filter(is_new).collect();
            warnings.extend(references.into_iter().chain(format::check(view)));
        }
        _ => {}
    }
    warnings.sort_by_key(|warning| warning.span.start);
    warnings
}

/// Whether a problem can spoil nothing but a line of the output that is a comment.
fn is_only_in_comment(view: PassView<'_>, warning: &Finding) -> bool {
    let action = view
        .outline
        .sites
        .iter()
        .rfind(|site| site.tag.contains(warning.span) && !matches!(site.purpose, Purpose::Group(_)));
    action.is_none_or(|site| site.purpose == Purpose::Print)
        && loose::is_in_comment(view.template.text(), action.map_or(warning.span, |site| site.tag).start)
}

fn noted(view: PassView<'_>, node: NodeId, note: &Note) -> Option<Finding> {
    let site = view.outline.site(node)?;
    match note {
        Note::AbsentKey { .. } => fields::absent_key(&Lookup::noted(view, site, note)?),
        Note::Printed(value) => printing::printed(view, site, value),
        Note::Misprint(misprint) => Some(printing::misprint(view, site, misprint)),
    }
}
