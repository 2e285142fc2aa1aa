use std::fmt::Write;

use crate::Str;

const SIMPLE_ESCAPES: [(char, u8); 7] =
    [('\x07', b'a'), ('\x08', b'b'), ('\x0c', b'f'), ('\n', b'n'), ('\r', b'r'), ('\t', b't'), ('\x0b', b'v')];

/// Each character with its bytes. As in Go, every stray byte is one U+FFFD of its own.
pub fn runes(mut text: &[u8]) -> impl Iterator<Item = (char, &[u8])> {
    std::iter::from_fn(move || {
        let (rune, width) = match *text.first()? {
            ascii @ 0..0x80 => (char::from(ascii), 1),
            _ => match bstr::decode_utf8(text) {
                (Some(rune), width) => (rune, width),
                (None, _) => (char::REPLACEMENT_CHARACTER, 1),
            },
        };
        let bytes;
        (bytes, text) = text.split_at(width);
        Some((rune, bytes))
    })
}

/// Go's `unicode.IsPrint`.
#[inline]
pub fn is_print(rune: char) -> bool {
    if rune.is_ascii() { (' '..='~').contains(&rune) } else { is_shown_by_rust(rune) }
}

/// Rust escapes the same categories as Go, but also a combining mark that opens a string, so a letter goes first.
#[inline(never)]
fn is_shown_by_rust(rune: char) -> bool {
    if rune == char::REPLACEMENT_CHARACTER || rune.is_alphabetic() {
        return true;
    }
    let mut pair = [b'a'; 5];
    let width = rune.encode_utf8(&mut pair[1..]).len();
    str::from_utf8(&pair[..=width]).is_ok_and(|pair| pair.escape_debug().nth(1) == Some(rune))
}

/// The steps that it took to write a quoted text. Telling whether a character outside ASCII prints is slow.
pub(crate) fn quoting_steps(quoted: &[u8]) -> u64 {
    let steps = |byte: &u8| match byte {
        b'\\' => 40,
        0x80.. => 20,
        _ => 0,
    };
    quoted.iter().map(steps).sum()
}

/// Go's `strconv.Quote`.
pub fn quote(text: impl AsRef<[u8]>) -> String {
    quote_with(text.as_ref(), '"', false)
}

pub(crate) fn quote_with(text: &[u8], mark: char, ascii_only: bool) -> String {
    let mut quoted = String::with_capacity(text.len() + 2);
    quoted.push(mark);
    let is_plain = |byte: &&u8| matches!(byte, b' '..=b'~') && **byte != b'\\' && char::from(**byte) != mark;
    // The mask shows the compiler that each character takes one byte.
    text.iter().take_while(is_plain).for_each(|byte| quoted.push(char::from(byte & 0x7f)));
    for (rune, bytes) in runes(&text[quoted.len() - mark.len_utf8()..]) {
        let stray = rune.len_utf8() != bytes.len();
        if rune == mark || rune == '\\' {
            quoted.extend(['\\', rune]);
        } else if matches!(bytes, [b' '..=b'~']) || !stray && !ascii_only && is_print(rune) {
            quoted.push(rune);
        } else if let Some(&(_, letter)) = SIMPLE_ESCAPES.iter().find(|(escaped, _)| *escaped == rune) {
            quoted.extend(['\\', char::from(letter)]);
        } else {
            _ = match (bytes, u32::from(rune)) {
                ([byte], _) => write!(quoted, "\\x{byte:02x}"),
                (_, code @ ..0x10000) => write!(quoted, "\\u{code:04x}"),
                (_, code) => write!(quoted, "\\U{code:08x}"),
            };
        }
    }
    quoted.push(mark);
    quoted
}

pub(crate) fn can_backquote(text: &[u8]) -> bool {
    let fits = |rune: char| rune == '\t' || !(rune.is_ascii_control() || rune == '`' || rune == '\u{feff}');
    str::from_utf8(text).is_ok_and(|text| text.chars().all(fits))
}

/// One character of a quoted literal.
pub(crate) enum Unquoted {
    Rune(char),
    /// From `\x` or an octal escape, which give a byte even above 127.
    Byte(u8),
}

impl Unquoted {
    pub(crate) fn code(&self) -> u32 {
        match *self {
            Self::Rune(rune) => rune.into(),
            Self::Byte(byte) => byte.into(),
        }
    }
}

/// Reads the first character of the inside of a literal that `mark` encloses, and gives the rest.
pub(crate) fn unquote_char(text: &str, mark: char) -> Option<(Unquoted, &str)> {
    let mut chars = text.chars();
    let first = chars.next().filter(|&first| first != mark)?;
    if first != '\\' {
        return Some((Unquoted::Rune(first), chars.as_str()));
    }
    let after_backslash = chars.as_str();
    let letter = chars.next()?;
    let rest = chars.as_str();
    let number =
        |digits: &str, radix| digits.chars().try_fold(0u32, |sum, digit| Some(sum * radix + digit.to_digit(radix)?));
    match letter {
        'x' | '0'..='7' => {
            let (digits, rest) =
                if letter == 'x' { rest.split_at_checked(2)? } else { after_backslash.split_at_checked(3)? };
            Some((Unquoted::Byte(number(digits, if letter == 'x' { 16 } else { 8 })?.try_into().ok()?), rest))
        }
        'u' | 'U' => {
            let (digits, rest) = rest.split_at_checked(if letter == 'u' { 4 } else { 8 })?;
            Some((Unquoted::Rune(char::from_u32(number(digits, 16)?)?), rest))
        }
        _ if letter == '\\' || letter == mark => Some((Unquoted::Rune(letter), rest)),
        _ => {
            let &(rune, _) = SIMPLE_ESCAPES.iter().find(|(_, escape)| char::from(*escape) == letter)?;
            Some((Unquoted::Rune(rune), rest))
        }
    }
}

/// The value of a string literal in double quotes or backquotes.
pub fn unquote(literal: &str) -> Option<Str> {
    if let Some(raw) = literal.strip_prefix('`') {
        return Some(raw.strip_suffix('`')?.bytes().filter(|&byte| byte != b'\r').collect::<Vec<_>>().into());
    }
    let mut rest = literal.strip_prefix('"')?.strip_suffix('"')?;
    if !rest.bytes().any(|byte| matches!(byte, b'\\' | b'"')) {
        return Some(rest.into());
    }
    let mut value = Vec::with_capacity(rest.len());
    while !rest.is_empty() {
        let next;
        (next, rest) = unquote_char(rest, '"')?;
        match next {
            Unquoted::Rune(rune) => value.extend_from_slice(rune.encode_utf8(&mut [0; 4]).as_bytes()),
            Unquoted::Byte(byte) => value.push(byte),
        }
    }
    Some(value.into())
}
