//! Base64 and base32 as Go reads them: line breaks are skipped, and an error names the byte that Go would name.

use base64::Engine;
use base64::alphabet;
use base64::engine::{GeneralPurpose, GeneralPurposeConfig};

/// Go accepts any value in the bits that padding leaves over.
const LENIENT: GeneralPurposeConfig = GeneralPurposeConfig::new().with_decode_allow_trailing_bits(true);
static STANDARD: GeneralPurpose = GeneralPurpose::new(&alphabet::STANDARD, LENIENT);
static URL_SAFE: GeneralPurpose = GeneralPurpose::new(&alphabet::URL_SAFE, LENIENT);
pub(crate) const BASE32: base32::Alphabet = base32::Alphabet::Rfc4648 { padding: true };

fn without_breaks(text: &[u8]) -> Vec<u8> {
    text.iter().copied().filter(|byte| !matches!(byte, b'\r' | b'\n')).collect()
}

pub fn base64_decode(text: &[u8]) -> Result<Vec<u8>, String> {
    decode64(text, &STANDARD, b"+/")
}

pub(crate) fn base64_url_decode(text: &[u8]) -> Result<Vec<u8>, String> {
    decode64(text, &URL_SAFE, b"-_")
}

fn decode64(text: &[u8], encoding: &GeneralPurpose, extra_symbols: &[u8]) -> Result<Vec<u8>, String> {
    let illegal = |at| format!("illegal base64 data at input byte {at}");
    match base64_fault(text, extra_symbols) {
        Some(at) => Err(illegal(at)),
        None => encoding.decode(without_breaks(text)).map_err(|_| illegal(0)),
    }
}

fn base64_fault(text: &[u8], extra_symbols: &[u8]) -> Option<usize> {
    let mut bytes = text.iter().enumerate().filter(|(_, byte)| !matches!(byte, b'\r' | b'\n')).peekable();
    let mut in_group = 0;
    while bytes.next_if(|(_, byte)| byte.is_ascii_alphanumeric() || extra_symbols.contains(byte)).is_some() {
        in_group = (in_group + 1) % 4;
    }
    match (bytes.next(), in_group) {
        (None, 0) => return None,
        (None, _) => return Some(text.len() - in_group),
        (Some((_, b'=')), 3) => {}
        (Some((_, b'=')), 2) => match bytes.next() {
            Some((_, b'=')) => {}
            Some((at, _)) => return Some(at - 1),
            None => return Some(text.len()),
        },
        (Some((at, _)), _) => return Some(at),
    }
    bytes.next().map(|(at, _)| at)
}

pub(crate) fn base32_decode(text: &[u8]) -> Result<Vec<u8>, String> {
    let illegal = |at| format!("illegal base32 data at input byte {at}");
    let mut text = without_breaks(text);
    let length = base32_length(&text).map_err(illegal)?;
    text.truncate(length);
    base32::decode(BASE32, &String::from_utf8_lossy(&text)).ok_or_else(|| illegal(0))
}

/// How much of `text` Go decodes (it ignores a few bytes after the padding), or where it gives up.
fn base32_length(text: &[u8]) -> Result<usize, usize> {
    let symbols = text.iter().take_while(|byte| matches!(byte, b'A'..=b'Z' | b'2'..=b'7')).count();
    let (in_group, rest) = (symbols % 8, text.split_at(symbols).1);
    let padding = rest.iter().take_while(|byte| **byte == b'=').count();
    match rest.len() {
        0 if in_group == 0 => Ok(symbols),
        0 => Err(symbols - in_group),
        left if padding == 0 || in_group < 2 || left > 8 => Err(symbols),
        left if in_group + left < 8 => Err(text.len()),
        _ if in_group + padding < 8 => Err(symbols + padding - 1),
        _ if matches!(in_group, 3 | 6) => Err(symbols),
        _ => Ok(symbols - in_group + 8),
    }
}
