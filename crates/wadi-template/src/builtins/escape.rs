//! `html`, `js` and `urlquery`.

use std::io::Write;

use crate::strconv::{is_print, runes};

pub(super) fn html(text: &[u8]) -> Vec<u8> {
    let mut escaped = Vec::with_capacity(text.len());
    for byte in text {
        escaped.extend_from_slice(match byte {
            0 => "\u{fffd}".as_bytes(),
            b'"' => b"&#34;",
            b'\'' => b"&#39;",
            b'&' => b"&amp;",
            b'<' => b"&lt;",
            b'>' => b"&gt;",
            _ => std::slice::from_ref(byte),
        });
    }
    escaped
}

pub(super) fn javascript(text: &[u8]) -> Vec<u8> {
    let mut escaped = Vec::with_capacity(text.len());
    for (rune, bytes) in runes(text) {
        match rune {
            '\\' | '\'' | '"' => escaped.extend([b'\\', bytes[0]]),
            _ if matches!(rune, '<' | '>' | '&' | '=') || rune != '\x7f' && !is_print(rune) => {
                _ = write!(escaped, "\\u{:04X}", u32::from(rune))
            }
            _ => escaped.extend_from_slice(bytes),
        }
    }
    escaped
}

/// Go's `url.QueryEscape`.
pub fn query_escape(text: &[u8]) -> Vec<u8> {
    const DIGITS: &[u8; 16] = b"0123456789ABCDEF";
    let mut escaped = Vec::with_capacity(text.len());
    for &byte in text {
        match byte {
            b' ' => escaped.push(b'+'),
            _ if byte.is_ascii_alphanumeric() || b"-_.~".contains(&byte) => escaped.push(byte),
            _ => escaped.extend([b'%', DIGITS[usize::from(byte >> 4)], DIGITS[usize::from(byte & 15)]]),
        }
    }
    escaped
}
