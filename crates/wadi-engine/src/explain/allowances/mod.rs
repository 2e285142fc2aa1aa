//! Comments that allow a warning or a hint, on one line or in one file.

mod comments;

use comments::{Comment, MARK};
use wadi_scenario::{Diagnostic, Place, Severity};
use wadi_template::{Delimiters, Span};

use super::problem::words::{code, did_you_mean, nearest};
use super::problem::{Explainer, Finding, MAX_PER_CHECK, Repair, problems};
use crate::run::Evaluation;
use crate::source::Location;

problems! {
    /// A `wadi: allow` comment has no effect: nothing there draws its code, the code does not exist, or it is an error's.
    IDLE_ALLOWANCE = "idle-allowance", template("{{ key \"app/port\" }}{{/* wadi: allow list-printed */}}");
}

/// Every code, one on a line. The test of the catalogue writes it.
const CODES: &str = include_str!("codes.txt");
/// No more comments than this are read in one file, and no more hints are given about all files.
const MAX_COMMENTS: usize = 1_000;
const MAX_HINTS: usize = 20;

/// Every list of a scenario's problems.
type Lists<'a, 'e> = &'a mut dyn Iterator<Item = &'e mut Vec<Diagnostic>>;

struct Allowance<'s> {
    file: &'s str,
    text: &'s str,
    comment: Comment,
    /// The line that it speaks of, unless it is for the file.
    line: usize,
}

impl Allowance<'_> {
    fn covers(&self, name: Span, diagnostic: &Diagnostic) -> bool {
        let is_there = |place: &Place| place.file == self.file && (self.comment.is_for_file || place.line == self.line);
        diagnostic.code == name.of(self.text) && diagnostic.place.as_ref().is_some_and(is_there)
    }
}

/// Takes out the warnings and hints that comments allow, and gives a hint for each code that is allowed in vain.
pub(super) fn apply(explainer: Explainer<'_>, evaluation: &Evaluation, lists: Lists<'_, '_>) -> Vec<Diagnostic> {
    let has_comments = explainer.scenario.files.values().any(|text| text.contains(MARK));
    if has_comments { apply_comments(explainer, evaluation, lists) } else { Vec::new() }
}

/// Kept out of line, so that a browser need not compile it for files that allow nothing.
#[inline(never)]
fn apply_comments(explainer: Explainer<'_>, evaluation: &Evaluation, lists: Lists<'_, '_>) -> Vec<Diagnostic> {
    let (allowances, lists) = (read(explainer, evaluation), Vec::from_iter(lists));
    let found: Vec<_> = lists.iter().flat_map(|list| list.iter()).collect();
    let findings = allowances.iter().flat_map(|allowance| idle(allowance, &found)).take(MAX_HINTS);
    let hints = findings.map(|finding| finding.locate(explainer.locator)).collect();
    let is_allowed = |diagnostic: &Diagnostic| {
        allowances.iter().any(|it| it.comment.codes.iter().any(|name| it.covers(*name, diagnostic)))
    };
    for diagnostics in lists {
        diagnostics.retain(|diagnostic| diagnostic.severity == Severity::Error || !is_allowed(diagnostic));
    }
    hints
}

fn read<'s>(explainer: Explainer<'s>, evaluation: &Evaluation) -> Vec<Allowance<'s>> {
    let mut delimiters = vec![Delimiters::default().or_default(), wadi_pack::DELIMITERS];
    delimiters.extend(evaluation.task_templates().iter().map(|template| template.run.block.delimiters()));
    let mut allowances = Vec::new();
    for (file, text) in &explainer.scenario.files {
        let marks: Vec<_> = text.match_indices(MARK).take(MAX_COMMENTS).collect();
        // Backwards, as comments that stand above each other all speak of the line below the last.
        let mut below = None;
        for comment in marks.into_iter().rev().filter_map(|(at, _)| Comment::at(text, at, &delimiters)) {
            let place = explainer.locator.place(&Location { file: file.as_str().into(), span: comment.keyword });
            let own = place.map_or(0, |place| place.line);
            let line = match below {
                _ if !comment.is_alone => own,
                Some((next, line)) if next == own + 1 => line,
                _ => own + 1,
            };
            below = Some((own, line));
            allowances.push(Allowance { file, text, comment, line });
        }
    }
    allowances.reverse();
    allowances
}

/// A hint for each of a comment's codes that removes nothing.
fn idle(allowance: &Allowance<'_>, found: &[&Diagnostic]) -> Vec<Finding> {
    let Allowance { file, text, comment, .. } = allowance;
    let hint =
        |span, title: String, help: &str| IDLE_ALLOWANCE.at(span, title, help).sure(false).in_file((*file).into());
    let remove_all = Repair::new("Remove the comment").replace(comment.removal, "");
    let (Some(first), Some(last)) = (comment.codes.first(), comment.codes.last()) else {
        let help = "Write the codes after it, with commas between them. Each problem shows its code.";
        return vec![hint(comment.keyword, "This comment names no code".into(), help).repair(remove_all)];
    };
    let has_failed = found.iter().any(|diagnostic| diagnostic.severity == Severity::Error);
    let (mut hints, mut kept) = (Vec::new(), Vec::new());
    for &span in &comment.codes {
        let (name, scope) = (span.of(text), if comment.is_for_file { "in this file" } else { "on that line" });
        let mildest = found.iter().filter(|it| allowance.covers(span, it)).map(|it| it.severity).max();
        // An error, or a check that has reached its limit, may keep the allowed problem from being found.
        let may_be_hidden = has_failed || found.iter().filter(|it| it.code == name).count() >= MAX_PER_CHECK;
        match mildest {
            Some(Severity::Error) => {
                let help = "A comment allows only warnings and hints. The real tool stops here all the same.";
                hints.push(hint(span, format!("{} is an error here, which cannot be allowed", code(name)), help));
            }
            None if !CODES.lines().any(|known| known == name) => {
                let meant = nearest(name, CODES.lines());
                let help = format!("Each problem shows its code.{}", did_you_mean(meant));
                let unknown = hint(span, format!("No problem has the code {}", code(name)), &help);
                hints.push(unknown.repair(meant.map(|meant| Repair::using(span, meant))));
            }
            None if !may_be_hidden => {
                let help = "A comment speaks of its own line, or of the next if it stands alone. `wadi: allow-file` speaks \
                            of the whole file.";
                hints.push(hint(span, format!("Nothing {scope} draws {}", code(name)), help));
            }
            _ => kept.push(name),
        }
    }
    let removal = match &kept[..] {
        [] => remove_all,
        _ => Repair::new("Remove it from the comment").replace(first.to(*last), kept.join(", ")),
    };
    hints.into_iter().map(|hint| hint.repair(removal.clone())).collect()
}
