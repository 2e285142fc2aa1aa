//! The objections of a server or a client, as diagnostics.

use wadi_hcl::Span;
use wadi_jobspec::{Objection, Remedy};
use wadi_scenario::Diagnostic;

use super::{MAX_COMPARED, driver, server};
use crate::explain::problem::hcl_edits::{add_lines, rename};
use crate::explain::problem::words::{did_you_mean, nearest};
use crate::explain::problem::{Finding, Repair};
use crate::source::{Locator, span_of};

pub(super) fn explain_all(objections: &[Objection], locator: &Locator<'_>) -> Vec<Diagnostic> {
    let mut diagnostics = Vec::new();
    for diagnostic in objections.iter().map(|objection| explain(objection).locate(locator)) {
        // A job's block is checked for each group that inherits it, and a `dynamic` block at each turn.
        let is_same = |other: &Diagnostic| (&other.place, &other.title) == (&diagnostic.place, &diagnostic.title);
        if !diagnostics.iter().any(is_same) {
            diagnostics.push(diagnostic);
        }
    }
    diagnostics
}

fn explain(objection: &Objection) -> Finding {
    let Objection { topic, span, title, help, message, slip, .. } = objection;
    let kind = driver::code_of(*topic).unwrap_or_else(|| server::code_of(*topic));
    let slip = slip.as_ref().and_then(|(given, known)| Some((given, meant(given, known)?)));
    let help = format!("{help}{}", did_you_mean(slip.map(|(_, meant)| meant)));
    let mut finding = kind.in_hcl(span, title.replace(char::is_control, " "), help).severity(objection.severity);
    let diagnostic = &mut finding.diagnostic;
    (diagnostic.group, diagnostic.task) = (objection.group.clone(), objection.task.clone());
    diagnostic.template.clone_from(&objection.template);
    diagnostic.message = Some(message.clone()).filter(|message| !message.is_empty());
    for (title, place) in objection.related.iter().filter(|(_, place)| place.source == span.source) {
        finding = finding.related(title, span_of(place));
    }
    let repairs = objection.remedies.iter().filter_map(|remedy| repair(remedy, span));
    finding.repair(slip.and_then(|(given, meant)| rename(span, given, meant))).repairs(repairs)
}

/// A near name, or else one that has only a word more, as `NOMAD_ADDR_cache_db` has for `NOMAD_ADDR_db`.
fn meant<'k>(given: &str, known: &'k [String]) -> Option<&'k String> {
    let (start, end) = given.split_at(given.rfind('_').map_or(0, |at| at + 1));
    let is_longer = |name: &&String| {
        name.strip_prefix(start).and_then(|it| it.strip_suffix(end)).is_some_and(|it| it.ends_with('_'))
    };
    let known = || known.iter().take(MAX_COMPARED);
    known().find(is_longer).filter(|_| !start.is_empty()).or_else(|| nearest(given, known()))
}

/// A repair counts in the file of its problem, which is at `place`.
fn repair(remedy: &Remedy, place: &Span) -> Option<Repair> {
    let mut repair = Repair::new(&remedy.title).patch(remedy.patch.clone());
    let is_here = |span: &Span| (span.source == place.source).then_some(());
    for (span, text) in &remedy.replacements {
        repair = is_here(span).filter(|()| !text.is_empty()).map(|()| repair.replace(span_of(span), text))?;
    }
    if let Some(span) = &remedy.removal {
        is_here(span).filter(|()| !wadi_jobspec::is_json(span.source.text()))?;
        repair = repair.replace(with_its_lines(span), "");
    }
    match &remedy.addition {
        Some((body, lines)) => {
            is_here(body).and_then(|()| add_lines(repair, body, &Vec::from_iter(lines.iter().map(String::as_str))))
        }
        None => Some(repair),
    }
}

/// The span with the white space around it, if nothing else stands on its lines.
fn with_its_lines(span: &Span) -> wadi_template::Span {
    let (before, after) =
        (span.source.line_at(span.start).1, span.source.text()[span.end..].split_inclusive('\n').next());
    match after.filter(|after| before.trim().is_empty() && after.trim().is_empty()) {
        Some(after) => wadi_template::Span::new(span.start - before.len(), span.end + after.len()),
        None => span_of(span),
    }
}
