//! Runs the checks that look for mistakes which Nomad lets pass.

use wadi_template::Note;
use wadi_template::syntax::NodeId;

use super::lookup::Lookup;
use super::outline::Site;
use super::scene::Scene;
use super::screen::{Suspects, Suspicion};
use super::{
    MAX_PER_CHECK, absent_data, empty_results, env_output, environment, fields, output_format, printing, scope,
    wrapped, wrong_language,
};
use crate::problem::Finding;
use crate::task::Ending;
use crate::task::env_file::Assignment;

/// A look at one operand may take a pass over the template or a store, so a check looks at no more than this many.
const MAX_SUSPECTS: usize = 500;

type OperandCheck = for<'a> fn(Scene<'a>, Site<'a>) -> Option<Finding>;

const OPERAND_CHECKS: [(Suspicion, OperandCheck); 9] = [
    (Suspicion::PlaceholderInString, wrong_language::in_string),
    (Suspicion::ItemMisread, wrapped::misread),
    (Suspicion::TextAsFlag, wrapped::text_as_flag),
    (Suspicion::TextOrdered, wrapped::ordered_as_text),
    (Suspicion::WrongWhole, fields::wrong_whole),
    (Suspicion::UnsetVariable, environment::empty_result),
    (Suspicion::Exponent, printing::exponent),
    (Suspicion::HtmlEscapes, printing::html_escapes),
    (Suspicion::StoredActions, wrong_language::stored_actions),
];

/// In the order of the text.
pub(super) fn find(scene: Scene<'_>, suspects: &Suspects, assignments: &[Assignment]) -> Vec<Finding> {
    let informed = scene.best_informed();
    let mut warnings: Vec<_> = wrong_language::interpolations(scene).chain(scope::shadowing(scene)).collect();
    if informed.pass.is_informed() {
        let notes = informed.pass.record.notes.iter().take(MAX_SUSPECTS);
        warnings.extend(notes.filter_map(|(node, note)| noted(informed, *node, note)).take(MAX_PER_CHECK));
        warnings.extend(empty_results::reads(informed));
    }
    for (kind, check) in OPERAND_CHECKS {
        let nodes = suspects.operands.iter().filter(|(_, suspicion)| *suspicion == kind).take(MAX_SUSPECTS);
        warnings.extend(nodes.filter_map(|(node, _)| check(informed, scene.outline.site(*node)?)).take(MAX_PER_CHECK));
    }
    match scene.run.ending {
        // With the error mended, these would stop the task next.
        Ending::Failed { .. } if crate::IS_COMPLETE => warnings.extend(absent_data::explain(informed)),
        Ending::Rendered => {
            warnings.extend(env_output::altered_values(scene, assignments));
            warnings.extend(output_format::check(scene));
        }
        _ => {}
    }
    warnings.sort_by_key(|warning| warning.span.start);
    warnings
}

fn noted(scene: Scene<'_>, node: NodeId, note: &Note) -> Option<Finding> {
    let site = scene.outline.site(node)?;
    match note {
        Note::AbsentKey { .. } => fields::absent_key(&Lookup::noted(scene, site, note)?),
        Note::Printed(value) => printing::printed(scene, site, value),
        Note::Misprint(misprint) => Some(printing::misprint(scene, site, misprint)),
    }
}
