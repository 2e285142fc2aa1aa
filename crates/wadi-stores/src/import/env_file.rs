//! Reads a `.env` file. Nothing is expanded: `$NAME` stays as it is written.

use std::collections::BTreeMap;

use super::error::{ImportError, ImportErrorKind, Source};

pub(super) fn parse(source: Source<'_>) -> Result<BTreeMap<String, String>, ImportError> {
    let mut env = BTreeMap::new();
    let mut rest = source.body.trim_start();
    while let Some(line) = rest.lines().next() {
        let error = |message| source.error(ImportErrorKind::Syntax, message, line);
        if line.starts_with('#') {
            rest = rest[line.len()..].trim_start();
            continue;
        }
        let (name, value) = assignment(line).map_err(error)?;
        let start = &rest[line.len() - value.trim_start().len()..];
        let (value, after) = match start.chars().next() {
            Some(quote @ ('"' | '\'')) => {
                quoted(&start[1..], quote).ok_or_else(|| error("this quote is never closed"))?
            }
            _ => (without_comment(value).trim().to_owned(), &rest[line.len()..]),
        };
        let trailer = after.lines().next().unwrap_or_default().trim();
        if !trailer.is_empty() && !trailer.starts_with('#') {
            return Err(source.error(ImportErrorKind::Syntax, "there is text after the closing quote", trailer));
        }
        env.insert(name, value);
        rest = after.trim_start();
    }
    if env.is_empty() { Err(ImportError::new(ImportErrorKind::Empty, "there are only comments here")) } else { Ok(env) }
}

/// Whether a name needs no quotes.
pub(crate) fn is_plain_name(name: &str) -> bool {
    !name.is_empty() && name.chars().all(|c| c.is_alphanumeric() || "_.-".contains(c))
}

/// A line's name, and what follows its `=`.
fn assignment(line: &str) -> Result<(String, &str), &'static str> {
    const NO_ASSIGNMENT: &str = "expected `NAME=value`, or the JSON of a reply";
    if let Some(quote @ ('"' | '\'')) = line.chars().next() {
        let (name, after) = quoted(&line[1..], quote).ok_or(NO_ASSIGNMENT)?;
        return Ok((name, after.trim_start().strip_prefix('=').ok_or(NO_ASSIGNMENT)?));
    }
    let (name, value) = line.split_once('=').ok_or(NO_ASSIGNMENT)?;
    let name = name.strip_prefix("export ").unwrap_or(name).trim();
    if !is_plain_name(name) {
        return Err("a variable's name has only letters, digits, `_`, `.` and `-`, unless it is in quotes");
    }
    Ok((name.to_owned(), value))
}

/// A comment starts at a `#` after white space, so `plum#tree` stays whole.
fn without_comment(value: &str) -> &str {
    [" #", "\t#"].iter().filter_map(|mark| value.find(mark)).min().map_or(value, |end| &value[..end])
}

/// The value up to the closing quote, and what follows. Only double quotes know escapes.
fn quoted(text: &str, quote: char) -> Option<(String, &str)> {
    let mut value = String::new();
    let mut chars = text.chars();
    loop {
        match chars.next()? {
            c if c == quote => return Some((value, chars.as_str())),
            '\r' if chars.as_str().starts_with('\n') => {}
            '\\' if quote == '"' => match chars.next()? {
                'n' => value.push('\n'),
                'r' => value.push('\r'),
                't' => value.push('\t'),
                c @ ('"' | '\\' | '$' | '`') => value.push(c),
                c => value.extend(['\\', c]),
            },
            c => value.push(c),
        }
    }
}
