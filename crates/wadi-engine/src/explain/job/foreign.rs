//! `${…}` and `%{…}` that were written for a shell or another program, but that HCL reads first.

use std::collections::BTreeSet;

use wadi_hcl::{Error, ErrorKind, Span};

use crate::explain::problem::words::code;
use crate::explain::problem::{Finding, Repair, problems};

problems! {
    /// HCL reads every `${…}` and `%{…}` in a string or heredoc before Nomad sees the text. Write `$${` and `%%{` for those
    /// that belong to a shell, a log format or another program.
    TEXT_READ_AS_HCL = "text-read-as-hcl", job_template(r#"echo "${GREETING:-hello}""#);

    /// HCL cannot read Vault, Consul or Nomad variables. Only a `template` block can, between `{{` and `}}`.
    STORE_READ_IN_HCL = "store-read-in-hcl", job_task("      env {\n        TOKEN = \"${vault(\"kv/app\")}\"\n      }");
}

/// What people call, in HCL, in the hope of reading a store.
const STORE_READS: [&str; 11] = [
    "vault",
    "secret",
    "vault_secret",
    "consul",
    "consul_key",
    "key",
    "keyOrDefault",
    "nomadVar",
    "nomad_var",
    "service",
    "nomadService",
];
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

/// A call of a function that reads a store, inside `${…}` or as a value.
fn store_read(error: &Error) -> Option<Finding> {
    let whole = match &error.sequence {
        Some(opener) if opener.text() == "${" => sequence(opener),
        _ => error.span.clone().filter(|_| matches!(error.kind, ErrorKind::UnknownFunction))?,
    };
    let call = whole.source.text()[whole.start..].trim_start_matches(['$', '{', ' ']);
    let is_called = |rest: &str| rest.starts_with('(') || rest.starts_with(" \"") || rest.starts_with(" \\\"");
    let name = STORE_READS.into_iter().find(|name| call.strip_prefix(name).is_some_and(is_called))?;
    let help = "HCL is evaluated when the job is submitted, and has no access to Vault, Consul or Nomad variables. Read the \
                value in a `template` block, with `secret`, `key` or `nomadVar` between `{{` and `}}`. With `env = true`, \
                that block sets environment variables.";
    Some(STORE_READ_IN_HCL.in_hcl(&whole, format!("HCL cannot read a store with {}", code(name)), help))
}

pub(super) fn explain(error: &Error) -> Option<Finding> {
    store_read(error).or_else(|| Some(read_as_hcl(&foreign_sequence(error)?, error.is_syntax())))
}

/// A sequence that HCL accepts only because it takes the end of its line for a comment. `evaluated` is what HCL then
/// finds on a later line, often the heredoc's own marker.
pub(super) fn swallowing(evaluated: &Span) -> Option<Finding> {
    let (source, text) = (&evaluated.source, evaluated.source.text());
    let before = text[..evaluated.start].trim_end();
    let has_comment = |whole: &Span| {
        let comment = whole.text().find('#').or_else(|| whole.text().find("//"));
        comment.is_some_and(|at| !whole.text()[..at].ends_with(' ')) && whole.text().ends_with('}')
    };
    let line_start =
        before.rfind('\n').filter(|_| text[before.len()..evaluated.start].contains('\n')).unwrap_or(before.len());
    let openers = before[line_start..].match_indices("${").map(|(at, _)| line_start + at).chain([evaluated.start]);
    let mut sequences = openers
        .filter(|at| text[*at..].starts_with("${") && !text[..*at].ends_with('$'))
        .map(|at| sequence(&source.span(at..at + 2)));
    let whole = sequences.find(|whole| has_comment(whole) && !is_meant_as_hcl(whole.text()))?;
    let mut finding = read_as_hcl(&whole, false);
    finding.diagnostic.help += " Here HCL takes the rest of the line for a comment and reads on to the next `}`, so the text \
                                does not end where it seems to.";
    Some(finding)
}

/// With `may_hide_others`, the fix also escapes the sequences that fail to parse after this one.
fn read_as_hcl(whole: &Span, may_hide_others: bool) -> Finding {
    let (sign, text) = (sign_at(whole.text(), 0), whole.source.text());
    let mut starts: BTreeSet<_> = starts_in(whole).collect();
    if may_hide_others && !wadi_jobspec::is_json(text) {
        add_later_starts(text, &mut starts);
    }
    let title = match starts.len() {
        1 => format!("Write `{sign}{sign}{{`"),
        count => format!("Escape this and {} more", count - 1),
    };
    let repair = starts.iter().fold(Repair::new(title), |repair, start| repair.insert(*start, sign_at(text, *start)));
    let help = format!(
        "HCL evaluates every `{sign}{{…}}` in a string or heredoc, before Nomad or the task sees the text. \
         `{sign}{sign}{{` reaches the file as `{sign}{{`. A template read with `file()` needs no escapes."
    );
    TEXT_READ_AS_HCL.in_hcl(whole, format!("HCL tries to evaluate {}", code(whole.text())), help).repair(repair)
}
