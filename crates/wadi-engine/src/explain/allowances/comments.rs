//! Reads the comments that allow codes.

use wadi_template::{Delimiters, Span};

use crate::source::loose;

pub(super) const MARK: &str = "wadi: allow";
/// Only this much of a line is searched for its start, its end and its quotes.
const MAX_LINE: usize = 2_000;

/// A comment such as `# wadi: allow a, b`. Any words after its codes are a reason, for people to read.
pub(super) struct Comment {
    pub(super) keyword: Span,
    pub(super) codes: Vec<Span>,
    pub(super) is_for_file: bool,
    /// Whether nothing else stands on its line.
    pub(super) is_alone: bool,
    /// What to delete so that it is gone and all else means the same.
    pub(super) removal: Span,
}

impl Comment {
    /// The comment that the mark at `at` stands in, if it begins one.
    pub(super) fn at(text: &str, at: usize, delimiters: &[Delimiters<'_>]) -> Option<Self> {
        let before = text[text.ceil_char_boundary(at.saturating_sub(MAX_LINE))..at].rsplit('\n').next()?;
        let after = text[at..text.floor_char_boundary(at + MAX_LINE)].split(['\r', '\n']).next()?;
        let line = Span::new(at - before.len(), at + after.len());
        let is_for_file = after[MARK.len()..].starts_with("-file");
        let keyword = Span::new(at, at + MARK.len() + if is_for_file { "-file".len() } else { 0 });
        let opened = before.trim_end();
        let (inside, whole, action) = match opened.strip_suffix("/*") {
            Some(outside) => {
                let close = at + text[at..text.floor_char_boundary(at + MAX_LINE)].find("*/")?;
                let comment = Span::new(line.start + outside.len(), close + "*/".len());
                let action = delimiters.iter().find_map(|pair| action_around(text, comment, *pair));
                (Span::new(keyword.end, close), action.map_or(comment, |(tag, _)| tag), action)
            }
            None => {
                let outside = opened.strip_suffix('#').or(opened.strip_suffix("//"))?;
                (Span::new(keyword.end, line.end), Span::new(line.start + outside.len(), line.end), None)
            }
        };
        let (left, right) = (Span::new(line.start, whole.start).of(text), Span::new(whole.end, line.end).of(text));
        let is_quoted = action.is_none() && loose::open_string(left).is_some();
        if is_quoted || inside.of(text).starts_with(is_in_code) {
            return None;
        }
        let is_alone = left.trim_start_matches('\u{feff}').trim().is_empty() && right.trim().is_empty();
        let removal = match action {
            Some((_, trimmed)) => trimmed,
            None if is_alone => {
                Span::new(line.start, text[whole.end..].find('\n').map_or(text.len(), |end| whole.end + end + 1))
            }
            None => Span::new(line.start + left.trim_end().len(), whole.end),
        };
        Some(Self { keyword, codes: codes(text, inside), is_for_file, is_alone, removal })
    }
}

fn is_in_code(character: char) -> bool {
    character.is_alphanumeric() || "-_".contains(character)
}

fn codes(text: &str, inside: Span) -> Vec<Span> {
    let mut codes = Vec::new();
    for part in inside.of(text).split(',') {
        let part = part.trim();
        let code = part.split(|next| !is_in_code(next)).next().unwrap_or_default();
        codes.extend((!code.is_empty()).then(|| loose::span_of(code, text)));
        if code != part {
            break;
        }
    }
    codes
}

/// A template's comment with its delimiters, and the same with the white space that its trim markers take.
fn action_around(text: &str, comment: Span, Delimiters { left, right }: Delimiters<'_>) -> Option<(Span, Span)> {
    let (before, after) = (&text[..comment.start], &text[comment.end..]);
    let (marked_before, marked_after) = (before.strip_suffix("- "), after.strip_prefix(" -"));
    let before = marked_before.unwrap_or(before).strip_suffix(left)?;
    let after = marked_after.unwrap_or(after).strip_prefix(right)?;
    let kept_before = if marked_before.is_some() { before.trim_ascii_end() } else { before };
    let kept_after = if marked_after.is_some() { after.trim_ascii_start() } else { after };
    let between = |before: &str, after: &str| Span::new(before.len(), text.len() - after.len());
    Some((between(before, after), between(kept_before, kept_after)))
}
