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

/// The sequence around an error, unless it looks like HCL that has a slip in it.
fn foreign_sequence(error: &Error) -> Option<Span> {
    use ErrorKind::*;
    let whole = sequence(error.sequence.as_ref()?);
    let inside = whole.text().get(2..)?.trim_start_matches(['~', ' ']);
    let word = inside.split(|next: char| !next.is_alphanumeric() && next != '_').next()?;
    let is_hcl = ["var.", "local.", ".value", ".key"].iter().any(|mark| inside.contains(mark))
        || whole.text().starts_with('%') && ["if", "for", "else", "endif", "endfor"].contains(&word)
        || inside[word.len()..].starts_with('(') && wadi_hcl::function_names().any(|name| name == word)
        || whole.text().starts_with('$') && inside.starts_with(['[', '"']);
    let may_be_text =
        !matches!(error.kind, Limit | EngineIncomplete | UnknownAttribute { .. } | MissingFile { .. } | Call);
    (may_be_text && !is_hcl).then_some(whole)
}

/// Where `first` and the foreign sequences that fail after it begin. A script tends to have many.
fn all_starts(first: &Span) -> Vec<usize> {
    let (mut text, mut starts) = (first.source.text().to_owned(), Vec::new());
    let mut next = Some(first.start);
    while let Some(start) = next {
        // Each earlier escape has moved this one on by a byte.
        starts.push(start - starts.len());
        text.insert(start, if text[start..].starts_with('%') { '%' } else { '$' });
        let error =
            (starts.len() * text.len() < REPARSED_BYTES).then(|| wadi_jobspec::parse_syntax("", &text).err()).flatten();
        next = error.as_ref().and_then(foreign_sequence).map(|span| span.start).filter(|next| *next > start + 1);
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
