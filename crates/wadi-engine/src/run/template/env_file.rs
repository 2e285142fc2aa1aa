//! The parser that Nomad reads an `env = true` template's output with.

use std::fmt;

use wadi_functions::strings::trim_space;
use wadi_template::Span;
use wadi_template::format::show;
use wadi_template::strconv::quote;

/// Nomad reads lines through a buffer of this size.
const MAX_LINE: usize = 64 << 10;

/// One `KEY=value` line. Spans count in the whole file.
pub(crate) struct Assignment {
    pub(crate) key: String,
    pub(crate) value: Vec<u8>,
    /// What stands after the `=`, trimmed.
    pub(crate) written: Span,
    /// The `#` that ended the value.
    pub(crate) comment: Option<usize>,
}

pub(crate) struct EnvError {
    pub(crate) flaw: Flaw,
    /// The number in Nomad's message.
    line_number: usize,
    /// The line, trimmed.
    pub(crate) line: Span,
    /// The byte at fault.
    pub(crate) offset: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Flaw {
    NoEqualsSign,
    EmptyKey,
    KeyStart(u8),
    KeyCharacter(u8),
    ControlCharacter(u8),
    Unmatched(u8),
    IncompleteEscape,
    UnknownEscape(u8),
    IncompleteHex,
    BadHex(u8),
    IncompleteSurrogate,
    LineTooLong,
}

impl fmt::Display for EnvError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let rune = |byte: u8| show(&wadi_template::Value::int(byte.into()), 'q').unwrap_or_default();
        let text = |byte: u8| quote(char::from(byte).to_string());
        match self.line_number {
            0 => f.write_str("error reading: ")?,
            number => write!(f, "error on line {number}: ")?,
        }
        match self.flaw {
            Flaw::NoEqualsSign => f.write_str("missing ="),
            Flaw::EmptyKey => f.write_str("empty key"),
            Flaw::KeyStart(byte) => write!(f, "key must start with [A-Za-z_] but found {}", rune(byte)),
            Flaw::KeyCharacter(byte) => write!(f, "key characters must be [A-Za-z0-9/_.] but found {}", rune(byte)),
            Flaw::ControlCharacter(byte) => write!(f, "0x{byte:02x} is an invalid value character"),
            Flaw::Unmatched(mark) => write!(f, "unmatched {}", char::from(mark)),
            Flaw::IncompleteEscape => f.write_str("incomplete escape sequence"),
            Flaw::UnknownEscape(0x80..) => f.write_str("multibyte characters disallowed in escape sequences"),
            Flaw::UnknownEscape(byte) => write!(f, "invalid escape sequence: {}", text(byte)),
            Flaw::IncompleteHex => f.write_str("incomplete hex sequence"),
            Flaw::BadHex(byte) => write!(f, "invalid hex character: {}", text(byte)),
            Flaw::IncompleteSurrogate => f.write_str("incomplete Unicode surrogate pair"),
            Flaw::LineTooLong => f.write_str("bufio.Scanner: token too long"),
        }
    }
}

/// A flaw and the byte of the file where it is.
type Parsed<T> = Result<T, (Flaw, usize)>;

fn trimmed(file: &[u8], span: Span) -> Span {
    let whole = &file[span.range()];
    let kept = trim_space(whole);
    let start = if kept.is_empty() { span.end } else { span.start + (kept.as_ptr().addr() - whole.as_ptr().addr()) };
    Span::new(start, start + kept.len())
}

/// The assignments up to the first bad line, and that line's error.
pub(crate) fn parse(file: &[u8]) -> (Vec<Assignment>, Option<EnvError>) {
    parse_with(file, b"_./")
}

/// `key_marks` are what a name may hold beside letters and digits.
#[inline(never)]
pub(crate) fn parse_with(file: &[u8], key_marks: &[u8]) -> (Vec<Assignment>, Option<EnvError>) {
    let (mut assignments, mut start) = (Vec::new(), 0);
    for (index, raw) in file.split(|&byte| byte == b'\n').enumerate() {
        let line = trimmed(file, Span::new(start, start + raw.len()));
        start += raw.len() + 1;
        let (parsed, line_number) = match file[line.range()].first() {
            _ if raw.len() >= MAX_LINE => (Err((Flaw::LineTooLong, line.start)), index),
            None | Some(b'#') => continue,
            Some(_) => (assignment(file, line, key_marks), index + 1),
        };
        match parsed {
            Ok(assignment) => assignments.push(assignment),
            Err((flaw, offset)) => return (assignments, Some(EnvError { flaw, line_number, line, offset })),
        }
    }
    (assignments, None)
}

fn assignment(file: &[u8], line: Span, key_marks: &[u8]) -> Parsed<Assignment> {
    let sign = line.range().find(|&at| file[at] == b'=').ok_or((Flaw::NoEqualsSign, line.start))?;
    let mut key = trimmed(file, Span::new(line.start, sign));
    if file[key.range()].starts_with(b"export ") {
        key.start += "export ".len();
    }
    match file[key.range()].first() {
        None => return Err((Flaw::EmptyKey, sign)),
        Some(&first) if !first.is_ascii_alphabetic() && first != b'_' => {
            return Err((Flaw::KeyStart(first), key.start));
        }
        Some(_) => {}
    }
    if let Some(at) = key.range().find(|&at| !file[at].is_ascii_alphanumeric() && !key_marks.contains(&file[at])) {
        return Err((Flaw::KeyCharacter(file[at]), at));
    }
    let written = trimmed(file, Span::new(sign + 1, line.end));
    let (value, comment) = value(&file[..written.end], written.start)?;
    Ok(Assignment { key: String::from_utf8_lossy(&file[key.range()]).into_owned(), value, written, comment })
}

/// Reads from `at` to the end of `text`.
fn value(text: &[u8], mut at: usize) -> Parsed<(Vec<u8>, Option<usize>)> {
    let mut value = Vec::new();
    // How much of the value a comment leaves: all but unquoted spaces at its end.
    let mut kept = 0;
    let mut open_quote: Option<usize> = None;
    while let Some(&byte) = text.get(at) {
        let mark = open_quote.map(|opened| text[opened]);
        match (byte, mark) {
            (..0x20, _) => return Err((Flaw::ControlCharacter(byte), at)),
            (b'"' | b'\'', None) => open_quote = Some(at),
            (b'#', None) => return Ok((value[..kept].to_vec(), Some(at))),
            (b' ', None) => value.push(byte),
            (b'\\', Some(b'"')) => {
                let (character, length) = escape(&text[at + 1..]).map_err(|flaw| (flaw, at))?;
                value.extend_from_slice(character.encode_utf8(&mut [0; 4]).as_bytes());
                (kept, at) = (value.len(), at + length);
            }
            _ if Some(byte) == mark => open_quote = None,
            _ => {
                value.push(byte);
                // Nomad's parser loses the last byte of a character that a comment follows.
                kept = value.len() - usize::from(!byte.is_ascii());
            }
        }
        at += 1;
    }
    open_quote.map_or(Ok((value, None)), |opened| Err((Flaw::Unmatched(text[opened]), opened)))
}

/// The character that the text after a backslash stands for, and how many bytes that takes.
fn escape(text: &[u8]) -> Result<(char, usize), Flaw> {
    let simple = match *text.first().ok_or(Flaw::IncompleteEscape)? {
        byte @ (b'"' | b'\\' | b'/') => char::from(byte),
        b'b' => '\x08',
        b'f' => '\x0c',
        b'n' => '\n',
        b'r' => '\r',
        b't' => '\t',
        b'u' => return unicode_escape(&text[1..]),
        byte @ ..0x20 => return Err(Flaw::ControlCharacter(byte)),
        byte => return Err(Flaw::UnknownEscape(byte)),
    };
    Ok((simple, 1))
}

fn unicode_escape(text: &[u8]) -> Result<(char, usize), Flaw> {
    let unit = |text: &[u8]| {
        let digits = text.get(..4).ok_or(Flaw::IncompleteHex)?;
        digits
            .iter()
            .try_fold(0, |sum, &digit| Ok(sum << 4 | char::from(digit).to_digit(16).ok_or(Flaw::BadHex(digit))? as u16))
    };
    let first = unit(text)?;
    if let Some(character) = char::from_u32(first.into()) {
        return Ok((character, 5));
    }
    let second = text[4..].strip_prefix(b"\\u").filter(|rest| rest.len() >= 3).ok_or(Flaw::IncompleteSurrogate)?;
    let pair = char::decode_utf16([first, unit(second)?]).next().and_then(Result::ok);
    Ok((pair.unwrap_or(char::REPLACEMENT_CHARACTER), 11))
}
