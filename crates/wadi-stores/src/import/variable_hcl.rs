//! Reads what `nomad var get -out=hcl` prints: one `name = value` to a line, with strings quoted as Go quotes them.
//!
//! That is not always valid HCL, and a whole HCL parser would double the size of the page.

use super::Import;
use super::error::{ImportError, ImportErrorKind, Source};
use super::replies::unless_default;
use crate::{DEFAULT_NAMESPACE, Format, NomadVariable};

pub(super) fn is_variable(text: &str) -> bool {
    text.lines().any(opens_items)
}

fn opens_items(line: &str) -> bool {
    line.trim_start()
        .strip_prefix("items")
        .is_some_and(|rest| rest.trim_start_matches([' ', '\t', '=']).starts_with('{'))
}

fn is_blank(text: &str) -> bool {
    let text = text.trim_start();
    text.is_empty() || text.starts_with('#') || text.starts_with("//")
}

pub(super) fn parse(source: Source<'_>) -> Result<Import, ImportError> {
    let mut variable = NomadVariable::default();
    let mut open_block = None;
    for line in source.body.lines().map(str::trim).filter(|line| !is_blank(line)) {
        let error = |message| source.error(ImportErrorKind::Syntax, message, line);
        if open_block.is_none() && opens_items(line) {
            let rest = line.split_once('{').map_or("", |(_, rest)| rest.trim());
            open_block = (rest != "}").then_some(line);
            if open_block.is_some() && !is_blank(rest) {
                return Err(error("put each item on a line of its own"));
            }
        } else if open_block.is_some() && line.strip_prefix('}').is_some_and(is_blank) {
            open_block = None;
        } else {
            let (name, value) = attribute(line).ok_or_else(|| error("expected `name = \"value\"`"))?;
            let text = || {
                let whole = unquote(value).filter(|(_, after)| is_blank(after.trim_start_matches(',')));
                whole
                    .map(|(text, _)| text)
                    .ok_or_else(|| source.error(ImportErrorKind::Field, "expected text in double quotes", value))
            };
            match name.as_str() {
                _ if open_block.is_some() => drop(variable.items.insert(name, text()?)),
                "path" => variable.path = text()?,
                "namespace" => variable.namespace = unless_default(text()?, DEFAULT_NAMESPACE),
                _ => {}
            }
        }
    }
    if let Some(line) = open_block {
        return Err(source.error(ImportErrorKind::Syntax, "this `{` is never closed", line));
    }
    if variable.path.is_empty() {
        return Err(ImportError::new(
            ImportErrorKind::Field,
            "the variable has no `path`: add a line such as `path = \"nomad/jobs/app\"`",
        ));
    }
    let mut import = Import::new(Format::NomadVariableHcl);
    import.stores.nomad.variables.push(variable);
    Ok(import)
}

fn attribute(line: &str) -> Option<(String, &str)> {
    let (name, value) = match unquote(line) {
        Some((name, after)) => (name, after.trim_start().strip_prefix('=')?),
        None => line.split_once('=').map(|(name, value)| (name.trim().to_owned(), value))?,
    };
    Some((name, value.trim_start()))
}

/// The string that `text` starts with, and what follows it.
fn unquote(text: &str) -> Option<(String, &str)> {
    let mut chars = text.strip_prefix('"')?.chars();
    let mut value = String::new();
    loop {
        value.push(match chars.next()? {
            '"' => return Some((value, chars.as_str())),
            '\\' => unescape(&mut chars)?,
            c => c,
        });
    }
}

fn unescape(chars: &mut std::str::Chars<'_>) -> Option<char> {
    let digits = match chars.next()? {
        'x' => 2,
        'u' => 4,
        'U' => 8,
        c => return "abfnrtv\\\"".find(c).and_then(|index| "\x07\x08\x0c\n\r\t\x0b\\\"".chars().nth(index)),
    };
    char::from_u32((0..digits).try_fold(0, |code, _| Some(code << 4 | chars.next()?.to_digit(16)?))?)
}
