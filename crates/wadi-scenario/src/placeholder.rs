//! What stands in for one masked value. A placeholder is its own placeholder, which is how one is known later.

use base64::prelude::{BASE64_STANDARD, BASE64_URL_SAFE, Engine};
use wadi_stores::Json;

/// What `parseBool` and JSON read as a constant. It says nothing but its meaning, on which templates branch.
const CONSTANTS: [&str; 12] = ["0", "t", "T", "true", "True", "TRUE", "f", "F", "false", "False", "FALSE", "null"];
/// Templates split on these, and env files trip over them.
const SEPARATORS: &str = ",.:;/=-_@#\"'\\";
const DURATION_UNITS: [&str; 6] = ["ns", "us", "ms", "s", "m", "h"];
/// How many encodings deep a shape is kept, as of JSON in base64 in JSON.
const MAX_ENCODINGS: usize = 4;
/// A short word is too often the base64 of fewer letters than this by chance.
const LEAST_HELD: usize = 4;

pub(crate) fn placeholder(text: &str) -> String {
    within(text, 0)
}

/// Whether a text has the looks of a placeholder, and is not one that masking leaves as it is.
pub(crate) fn is_placeholder(text: &str) -> bool {
    !text.trim().is_empty() && !is_constant(text) && placeholder(text) == text
}

/// Another placeholder of the same form, which is a little longer.
pub(crate) fn varied(text: &str) -> Option<String> {
    if let Ok(mut json @ (Json::Object(_) | Json::Array(_))) = text.parse() {
        let mut is_done = false;
        each_scalar(&mut json, &mut |scalar| {
            if !is_done && let Some(other) = varied(scalar) {
                (*scalar, is_done) = (other, true);
            }
        });
        return is_done.then(|| json.to_string());
    }
    let held = BASE64_STANDARD.decode(text).ok().and_then(|bytes| String::from_utf8(bytes).ok());
    if let Some(held) = held.filter(|held| held.len() >= LEAST_HELD && is_placeholder(held)) {
        return varied(&held).map(|other| BASE64_STANDARD.encode(other));
    }
    let last = text.rfind(['x', 'X', '1'])?;
    Some([&text[..=last], &text[last..]].concat())
}

/// Calls `visit` on each string and on each number's text.
pub(crate) fn each_scalar(value: &mut Json, visit: &mut dyn FnMut(&mut String)) {
    match value {
        Json::Number(text) | Json::String(text) => visit(text),
        Json::Array(items) => items.iter_mut().for_each(|item| each_scalar(item, visit)),
        Json::Object(fields) => fields.values_mut().for_each(|field| each_scalar(field, visit)),
        Json::Null | Json::Bool(_) => {}
    }
}

fn is_constant(text: &str) -> bool {
    CONSTANTS.contains(&text.trim())
}

fn within(text: &str, encodings: usize) -> String {
    let plain: String = text.split_inclusive('\n').map(of_line).collect();
    if is_constant(text) {
        text.to_owned()
    } else if is_duration(text.trim()) {
        ones(text)
    } else if encodings == MAX_ENCODINGS {
        plain
    } else if let Some(json) = of_json(text, encodings + 1) {
        json
    } else if plain == text {
        plain
    } else {
        of_base64(text, encodings + 1).unwrap_or(plain)
    }
}

fn ones(text: &str) -> String {
    text.replace(|c: char| c.is_ascii_digit(), "1")
}

fn is_duration(text: &str) -> bool {
    let mut units = text.split(|c: char| c.is_ascii_digit() || c == '.').filter(|unit| !unit.is_empty());
    text.starts_with(|c: char| c.is_ascii_digit())
        && text.ends_with(['s', 'm', 'h'])
        && units.all(|unit| DURATION_UNITS.contains(&unit))
}

/// `None` unless the text is JSON, or begins as an object or a list does.
fn of_json(text: &str, encodings: usize) -> Option<String> {
    match text.parse() {
        Ok(Json::Number(_)) => Some(ones(text)),
        Ok(Json::String(_)) => Some(of_tokens(text)),
        Ok(mut json) => {
            each_scalar(&mut json, &mut |scalar| *scalar = within(scalar, encodings));
            Some(if text.trim().contains('\n') { format!("{json:#}") } else { json.to_string() })
        }
        Err(_) => {
            let is_meant = text.trim_start().starts_with(['{', '[']) && text.contains(char::is_alphanumeric);
            is_meant.then(|| of_tokens(text))
        }
    }
}

/// Keeps JSON's syntax character for character, so that a parser stops where it did. Keys are masked too, since in
/// malformed JSON nothing tells them from values.
fn of_tokens(text: &str) -> String {
    let (mut masked, mut rest, mut is_quoted) = (String::new(), text, false);
    while let Some(first) = rest.chars().next() {
        let word = &rest[..rest.find(|c: char| !c.is_alphanumeric() && !"+-.".contains(c)).unwrap_or(rest.len())];
        let (length, token) = match first {
            '\\' if is_quoted => of_escape(rest),
            _ if is_quoted || word.is_empty() => {
                is_quoted ^= first == '"';
                let is_syntax = !is_quoted && "{}[]".contains(first);
                (first.len_utf8(), if is_syntax { first } else { of_character(first, SEPARATORS) }.to_string())
            }
            _ if ["true", "false", "null"].contains(&word) => (word.len(), word.to_owned()),
            _ if matches!(word.parse(), Ok(Json::Number(_))) => (word.len(), ones(word)),
            _ => (word.len(), word.chars().map(|c| of_mistake(c, word)).collect()),
        };
        masked += &token;
        rest = &rest[length..];
    }
    masked
}

/// The length and the placeholder of the escape that a text starts with.
fn of_escape(text: &str) -> (usize, String) {
    let is_code = |digits: &str| digits.bytes().all(|digit| digit.is_ascii_hexdigit());
    match text.as_bytes().get(1) {
        Some(b'u') if text.get(2..6).is_some_and(is_code) => (6, r"\u0078".to_owned()),
        Some(b'"' | b'\\' | b'/' | b'b' | b'f' | b'n' | b'r' | b't') => (2, text[..2].to_owned()),
        _ => (1, r"\".to_owned()),
    }
}

/// A character of a word that JSON refuses. A number with a zero in front keeps its zeros' fault.
fn of_mistake(c: char, word: &str) -> char {
    if word.starts_with('0') && c.is_ascii_digit() { '0' } else { of_character(c, SEPARATORS) }
}

/// `None` unless the text is one line of base64 that holds JSON or plain text.
fn of_base64(text: &str, encodings: usize) -> Option<String> {
    let line = text.trim_end_matches(['\r', '\n']);
    let alphabet = if line.contains(['-', '_']) { BASE64_URL_SAFE } else { BASE64_STANDARD };
    let held = String::from_utf8(alphabet.decode(line).ok()?).ok()?;
    let is_meant = |held: &str| {
        let is_plain = held.bytes().all(|byte| byte.is_ascii_graphic() || byte.is_ascii_whitespace());
        held.starts_with(['{', '[']) || is_plain && held.len() >= LEAST_HELD
    };
    let masked = is_meant(&held).then(|| within(&held, encodings)).filter(|masked| is_meant(masked))?;
    Some(alphabet.encode(masked) + &text[line.len()..])
}

fn of_line(line: &str) -> String {
    let label = line
        .trim_end()
        .strip_suffix("-----")
        .and_then(|line| line.strip_prefix("-----BEGIN ").or(line.strip_prefix("-----END ")));
    if label.is_some_and(|label| label.chars().all(|c| c.is_ascii_uppercase() || c == ' ')) {
        return line.to_owned();
    }
    // Separators that stand alone would be the secret.
    let kept = if line.contains(char::is_alphanumeric) { SEPARATORS } else { "" };
    line.chars().map(|c| of_character(c, kept)).collect()
}

fn of_character(c: char, kept: &str) -> char {
    match c {
        c if c.is_whitespace() || kept.contains(c) => c,
        '0'..='9' => '1',
        'A'..='Z' => 'X',
        _ => 'x',
    }
}
