//! `${…}` and `%{…}` that were written for a shell or another program, but that HCL reads first.

use std::collections::BTreeSet;

use wadi_hcl::{Error, ErrorKind, Span};

use crate::explain::problem::words::code;
use crate::explain::problem::{Finding, Repair, problems};

problems! {
    /// HCL reads every `${…}` and `%{…}` in a string or heredoc before Nomad sees the text. Write `$${` and `%%{` for those
    /// that belong to a shell, a log format or another program.
    TEXT_READ_AS_HCL = "text-read-as-hcl", job_template(r#"echo "${GREETING:-hello}""#);
}

/// Parsing again after each escape is bounded by this many bytes in all.
const REPARSED_BYTES: usize = 1 << 20;
const MAX_SHOWN: usize = 200;

/// The sequence up to its closing brace, or to the end of its line.
fn sequence(opener: &Span) -> Span {
    let rest = opener.source.text().get(opener.start..).unwrap_or_default();
    let line = rest[..rest.floor_char_boundary(MAX_SHOWN)].lines().next().unwrap_or_default();
    opener.source.span(opener.start..opener.start + line.find('}').map_or(line.len(), |brace| brace + 1))
}

/// Whether a sequence looks like HCL, perhaps with a slip in it. One that is nested in it does not count.
fn is_meant_as_hcl(sequence: &str) -> bool {
    let inside = sequence[2..].split("${").next().unwrap_or_default().trim_start_matches(['~', ' ']);
    let word = inside.split(|next: char| !next.is_alphanumeric() && next != '_').next().unwrap_or_default();
    ["var.", "local.", ".value", ".key"].iter().any(|mark| inside.contains(mark))
        || sequence.starts_with('%') && ["if", "for", "else", "endif", "endfor"].contains(&word)
        || inside[word.len()..].starts_with('(') && wadi_hcl::function_names().any(|name| name == word)
        || sequence.starts_with('$') && inside.starts_with(['[', '"'])
}

/// The sequence around an error, if it was written for another program.
fn foreign_sequence(error: &Error) -> Option<Span> {
    use ErrorKind::*;
    let may_be_text = !matches!(error.kind, Limit | UnknownAttribute { .. } | MissingFile { .. } | Call);
    let whole = sequence(error.sequence.as_ref().filter(|opener| matches!(opener.text(), "${" | "%{"))?);
    (may_be_text && !is_meant_as_hcl(whole.text())).then_some(whole)
}

/// Where a foreign sequence begins, and those inside it.
fn starts_in(found: &Span) -> impl Iterator<Item = usize> {
    let text = found.text();
    let is_foreign = |at: &usize| *at > 2 && !text[..*at].ends_with('$') && !is_meant_as_hcl(&text[*at..]);
    let nested = text.match_indices("${").map(|(at, _)| at).filter(is_foreign);
    std::iter::once(0).chain(nested).map(|at| found.start + at)
}

/// The first sign of the sequence at `start`, which is doubled to escape it.
fn sign_at(text: &str, start: usize) -> &str {
    text.get(start..=start).unwrap_or_default()
}

/// Adds the foreign sequences that fail to parse once those at `starts` are escaped. A script has many.
fn add_later_starts(original: &str, starts: &mut BTreeSet<usize>) {
    while starts.len().saturating_mul(original.len()) <= REPARSED_BYTES {
        let mut escaped = original.to_owned();
        starts.iter().rev().for_each(|start| escaped.insert_str(*start, sign_at(original, *start)));
        let Some(found) = wadi_jobspec::parse_syntax("", &escaped).err().as_ref().and_then(foreign_sequence) else {
            return;
        };
        // Each escape before an offset has moved it on by a byte.
        let unmoved = |offset: usize| offset - starts.iter().zip(0..).take_while(|(at, n)| *at + n < offset).count();
        let (known, later) = (starts.len(), starts_in(&found).map(unmoved).collect::<Vec<_>>());
        starts.extend(later);
        if starts.len() == known {
            return;
        }
    }
}

pub(super) fn explain(error: &Error) -> Option<Finding> {
    let whole = foreign_sequence(error)?;
    let (sign, text) = (sign_at(whole.text(), 0), whole.source.text());
    let mut starts: BTreeSet<_> = starts_in(&whole).collect();
    // An error that came after parsing hides no other.
    if error.is_syntax() && !wadi_jobspec::is_json(text) {
        add_later_starts(text, &mut starts);
    }
    let title = match starts.len() {
        1 => format!("Write `{sign}{sign}{{`"),
        count => format!("Escape this and {} more", count - 1),
    };
    let repair = starts.iter().fold(Repair::new(title), |repair, start| repair.insert(*start, sign_at(text, *start)));
    let help = format!(
        "HCL takes every `{sign}{{…}}` in a string or heredoc for its own, before Nomad or the task sees the text. \
         `{sign}{sign}{{` reaches the file as `{sign}{{`. A template read with `file()` needs no escapes."
    );
    Some(TEXT_READ_AS_HCL.in_hcl(&whole, format!("HCL tries to evaluate {}", code(whole.text())), help).repair(repair))
}
