//! Reads actions that Go's parser rejects, well enough to rewrite them.

use std::cell::LazyCell;

use wadi_template::syntax::is_name_char;
use wadi_template::{Delimiters, Span};

const OPERATORS: [&str; 12] = ["===", "==", "!=", "<=", ">=", "&&", "||", ":=", "<", ">", "=", "|"];

#[derive(Clone, Copy)]
pub(crate) struct Tag {
    /// With its delimiters. One that is never closed ends with its line.
    pub(crate) whole: Span,
    /// Without delimiters, trim markers and spaces.
    pub(crate) inside: Span,
    pub(crate) is_closed: bool,
}

/// The length of the string literal that `text` begins with.
fn literal_length(text: &str) -> Option<usize> {
    let mark = text.bytes().next().filter(|byte| b"\"'`".contains(byte))?;
    let mut escaped = false;
    let inside = text.bytes().skip(1).take_while(|&byte| byte != b'\n' || mark == b'`').position(|byte| {
        let closes = byte == mark && !escaped;
        escaped = byte == b'\\' && !escaped && mark != b'`';
        closes
    })?;
    Some(inside + 2)
}

/// The length of a string literal, or else of one character. A quote after a backslash opens no literal.
fn step(text: &str) -> usize {
    match text.as_bytes() {
        [b'\\', b'\\' | b'"' | b'\'', ..] => 2,
        _ => literal_length(text).unwrap_or_else(|| text.chars().next().map_or(1, char::len_utf8)),
    }
}

/// The action whose left delimiter is at `start`.
pub(crate) fn tag_at(text: &str, delimiters: Delimiters<'_>, start: usize) -> Tag {
    let opened = text.ceil_char_boundary((start + delimiters.left.len()).min(text.len()));
    let line_end = LazyCell::new(|| text[opened..].find(['\r', '\n']).map_or(text.len(), |length| opened + length));
    let (mut at, mut inner) = (opened, 0);
    let close = loop {
        let rest = text.get(at..).unwrap_or_default();
        match (rest.starts_with(delimiters.right), rest.starts_with(delimiters.left)) {
            (true, _) if inner == 0 => break Some(at),
            (true, _) => (inner, at) = (inner - 1, at + delimiters.right.len()),
            (_, true) if at < *line_end => (inner, at) = (inner + 1, at + delimiters.left.len()),
            (_, opens) if opens || rest.is_empty() => break None,
            _ => at += step(rest),
        }
    };
    let body = &text[opened..close.unwrap_or_else(|| *line_end)];
    let unmarked =
        body.strip_prefix('-').filter(|rest| rest.starts_with(char::is_whitespace)).unwrap_or(body).trim_start();
    let inside_start = opened + body.len() - unmarked.len();
    let unmarked = unmarked.strip_suffix('-').filter(|rest| rest.ends_with(char::is_whitespace)).unwrap_or(unmarked);
    Tag {
        whole: Span::new(start, close.map_or_else(|| *line_end, |close| close + delimiters.right.len())),
        inside: Span::new(inside_start, inside_start + unmarked.trim_end().len()),
        is_closed: close.is_some(),
    }
}

pub(crate) fn tags<'a>(text: &'a str, delimiters: Delimiters<'a>) -> impl Iterator<Item = Tag> + 'a {
    let mut at = 0;
    std::iter::from_fn(move || {
        let tag = tag_at(text, delimiters, at + text[at..].find(delimiters.left)?);
        at = tag.whole.end;
        Some(tag)
    })
}

/// The operands, operators and commas of an expression. Brackets keep what is in them in one word.
pub(crate) fn words(text: &str) -> Vec<&str> {
    let operator = |rest: &str| OPERATORS.into_iter().chain([","]).find(|operator| rest.starts_with(operator));
    let (mut words, mut rest) = (Vec::new(), text.trim_start());
    while !rest.is_empty() {
        let (mut length, mut depth) = (operator(rest).map_or(0, str::len), 0usize);
        if length == 0 {
            while let Some(next) = rest.get(length..).filter(|next| !next.is_empty()) {
                if depth == 0 && (next.starts_with(char::is_whitespace) || operator(next).is_some()) {
                    break;
                }
                depth = (depth + usize::from(next.starts_with(['(', '['])))
                    .saturating_sub(next.starts_with([')', ']']).into());
                length += step(next);
            }
        }
        words.push(&rest[..length]);
        rest = rest[length..].trim_start();
    }
    words
}

/// The names in an expression, outside its strings, each with its `$` or `.`.
pub(crate) fn names(text: &str) -> Vec<&str> {
    let (mut names, mut rest) = (Vec::new(), text);
    while !rest.is_empty() {
        let mut length = step(rest);
        if rest.starts_with(|first| first == '$' || first == '.' || is_name_char(first)) {
            length += rest[length..].find(|next| !is_name_char(next) && next != '.').unwrap_or(rest.len() - length);
            names.push(&rest[..length]);
        }
        rest = &rest[length..];
    }
    names
}

/// Where `word`, a part of `text`, stands in it.
pub(crate) fn span_of(word: &str, text: &str) -> Span {
    let start = word.as_ptr().addr().saturating_sub(text.as_ptr().addr());
    Span::new(start, start + word.len())
}

/// The expression of an action: what follows its keywords and declarations.
pub(crate) fn expression(inside: &str) -> &str {
    let words = words(inside);
    let keywords = words.iter().take_while(|word| ["else", "if", "with", "range"].contains(word)).count();
    let declared = words[keywords..].iter().take_while(|word| word.starts_with('$') || **word == ",").count();
    let assigns = declared > 0
        && words.get(keywords + declared).is_some_and(|&sign| sign == ":=" || sign == "=" && keywords == 0);
    let first = words.get(keywords + if assigns { declared + 1 } else { 0 });
    first.map_or(&inside[inside.len()..], |first| &inside[span_of(first, inside).start..])
}

/// The expression as one operand: in parentheses, unless it is one word.
pub(crate) fn grouped(expression: &str) -> String {
    if words(expression).len() == 1 { expression.into() } else { format!("({expression})") }
}

/// The start of the operand that ends at `end`.
pub(crate) fn operand_start(text: &str, end: usize) -> usize {
    let mut depth = 0usize;
    let before = text[..end].trim_end_matches(|character| {
        depth += usize::from(character == ')');
        let inside = depth > 0;
        depth = depth.saturating_sub(usize::from(character == '('));
        inside || is_name_char(character) || character == '.' || character == '$'
    });
    before.len()
}

/// Where the string begins that `text` ends inside of.
pub(crate) fn open_string(text: &str) -> Option<usize> {
    let mut at = 0;
    while let Some(rest) = text.get(at..).filter(|rest| !rest.is_empty()) {
        if rest.starts_with(['"', '`']) && literal_length(rest).is_none() {
            return Some(at);
        }
        at += step(rest);
    }
    None
}

/// Whether the line that holds an offset begins as a comment does in most kinds of configuration file.
pub(crate) fn is_in_comment(text: &str, offset: usize) -> bool {
    let line = text.get(..offset).and_then(|before| before.rsplit('\n').next()).unwrap_or_default().trim_start();
    ["#", "//", ";", "-- "].iter().any(|mark| line.starts_with(mark)) && !line.starts_with("#!")
}
