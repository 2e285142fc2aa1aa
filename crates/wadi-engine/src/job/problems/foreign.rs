//! `${…}` and `%{…}` that were written for a shell or another program, but that HCL reads first.

use wadi_hcl::{Error, ErrorKind, Span};

use crate::job::places::Noted;
use crate::problem::words::code;
use crate::problem::{Repair, problems};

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
    let may_be_text =
        !matches!(error.kind, Limit | EngineIncomplete | UnknownAttribute { .. } | MissingFile { .. } | Call);
    let whole = sequence(error.sequence.as_ref().filter(|opener| matches!(opener.text(), "${" | "%{"))?);
    (may_be_text && !is_meant_as_hcl(whole.text())).then_some(whole)
}

/// Where `first`, the sequences inside it and the foreign ones that fail once it is mended begin. A script has many.
fn all_starts(first: &Span) -> Vec<usize> {
    let original = first.source.text();
    let (mut starts, mut next) = (Vec::new(), Some(first.clone()));
    while let Some(found) = next {
        // Each escape before it has moved this sequence on by a byte.
        let start =
            found.start - starts.iter().enumerate().take_while(|(earlier, at)| *at + earlier < found.start).count();
        if starts.contains(&start) {
            break;
        }
        let nested = found
            .text()
            .match_indices("${")
            .map(|(at, _)| at)
            .filter(|at| *at > 2 && !found.text()[..*at].ends_with('$'));
        starts.push(start);
        starts.extend(nested.filter(|at| !is_meant_as_hcl(&found.text()[*at..])).map(|at| start + at));
        starts.sort_unstable();
        starts.dedup();
        if starts.len() * original.len() > REPARSED_BYTES {
            break;
        }
        let mut escaped = original.to_owned();
        starts.iter().rev().for_each(|start| escaped.insert_str(*start, &original[*start..=*start]));
        next = wadi_jobspec::parse_syntax("", &escaped).err().as_ref().and_then(foreign_sequence);
    }
    starts
}

pub(super) fn explain(error: &Error) -> Option<Noted> {
    let whole = foreign_sequence(error)?;
    let (sign, text) = (&whole.text()[..1], whole.source.text());
    let starts = all_starts(&whole);
    let title = match starts.len() {
        1 => format!("Write `{sign}{sign}{{`"),
        count => format!("Escape this and {} more", count - 1),
    };
    let repair = starts.iter().fold(Repair::new(title), |repair, start| repair.insert(*start, &text[*start..=*start]));
    let help = format!(
        "HCL takes every `{sign}{{…}}` in a string or heredoc for its own, before Nomad or the task sees the text. \
         `{sign}{sign}{{` reaches the file as `{sign}{{`. A template read with `file()` needs no escapes."
    );
    Some(TEXT_READ_AS_HCL.in_hcl(&whole, format!("HCL tries to evaluate {}", code(whole.text())), help).repair(repair))
}
