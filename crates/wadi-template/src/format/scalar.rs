//! Prints one number or string under a verb and flags. Each function tells whether the verb suits.

use std::iter::repeat_n;

use super::Flags;
use crate::strconv::{can_backquote, format_float, is_print, quote_with, runes};

/// Writes `text` in a field of the flags' width.
pub(super) fn pad(out: &mut Vec<u8>, text: &[u8], flags: Flags) {
    let Some(width) = flags.width else { return out.extend_from_slice(text) };
    let gap = width.saturating_sub(runes(text).count());
    if flags.minus {
        out.extend_from_slice(text);
        out.extend(repeat_n(b' ', gap));
    } else {
        out.extend(repeat_n(if flags.zero { b'0' } else { b' ' }, gap));
        out.extend_from_slice(text);
    }
}

fn pad_with_spaces(out: &mut Vec<u8>, text: &str, flags: Flags) {
    pad(out, text.as_bytes(), Flags { zero: false, ..flags });
}

fn sign(negative: bool, flags: Flags) -> &'static str {
    match (negative, flags.plus, flags.space) {
        (true, ..) => "-",
        (_, true, _) => "+",
        (.., true) => " ",
        _ => "",
    }
}

fn zeros(wanted: usize, present: usize) -> String {
    "0".repeat(wanted.saturating_sub(present))
}

pub(super) fn integer(out: &mut Vec<u8>, number: i128, verb: char, flags: Flags) -> bool {
    let size = number.unsigned_abs() as u64;
    if let ('d' | 'v', Flags { plus: false, space: false, width: None, precision: None, .. }) = (verb, flags) {
        out.extend_from_slice(sign(number < 0, flags).as_bytes());
        out.extend_from_slice(itoa::Buffer::new().format(size).as_bytes());
        return true;
    }
    let (digits, base_mark) = match verb {
        'd' | 'v' => (size.to_string(), ""),
        'b' => (format!("{size:b}"), "0b"),
        'o' | 'O' => (format!("{size:o}"), "0"),
        'x' => (format!("{size:x}"), "0x"),
        'X' => (format!("{size:X}"), "0X"),
        _ => return character(out, number as u64, verb, flags),
    };
    if flags.precision == Some(0) && size == 0 {
        pad_with_spaces(out, "", flags);
        return true;
    }
    let sign = sign(number < 0, flags);
    let zero_fill = flags.width.filter(|_| flags.zero && !flags.minus).map(|width| width.saturating_sub(sign.len()));
    let digits = zeros(flags.precision.or(zero_fill).unwrap_or(0), digits.len()) + &digits;
    let marked = flags.sharp && !(base_mark == "0" && digits.starts_with('0'));
    let text = [sign, if verb == 'O' { "0o" } else { "" }, if marked { base_mark } else { "" }, &digits].concat();
    pad_with_spaces(out, &text, flags);
    true
}

fn character(out: &mut Vec<u8>, code: u64, verb: char, flags: Flags) -> bool {
    let rune = u32::try_from(code).ok().and_then(char::from_u32);
    let text = rune.unwrap_or(char::REPLACEMENT_CHARACTER).to_string();
    match verb {
        'c' => pad(out, text.as_bytes(), flags),
        'q' => pad(out, quote_with(text.as_bytes(), '\'', flags.plus).as_bytes(), flags),
        'U' => {
            let digits = format!("{code:04X}");
            let shown = if flags.sharp && rune.is_some_and(is_print) { format!(" '{text}'") } else { String::new() };
            pad_with_spaces(
                out,
                &["U+", &zeros(flags.precision.unwrap_or(0), digits.len()), &digits, &shown].concat(),
                flags,
            );
        }
        _ => return false,
    }
    true
}

pub(super) fn float(out: &mut Vec<u8>, number: f64, verb: char, flags: Flags) -> bool {
    let (verb, precision) = match verb {
        'v' => ('g', flags.precision),
        'b' | 'g' | 'G' | 'x' | 'X' => (verb, flags.precision),
        'e' | 'E' | 'f' => (verb, flags.precision.or(Some(6))),
        'F' => ('f', flags.precision.or(Some(6))),
        _ => return false,
    };
    let sign = sign(number.is_sign_negative() && !number.is_nan(), flags);
    if !number.is_finite() {
        let text = if number.is_nan() { [sign, "NaN"] } else { [if sign.is_empty() { "+" } else { sign }, "Inf"] };
        pad_with_spaces(out, &text.concat(), flags);
        return true;
    }
    let mut digits = format_float(number.abs(), verb, precision);
    if flags.sharp && verb != 'b' {
        digits = with_point(&digits, if matches!(verb, 'g' | 'G' | 'x') { precision.unwrap_or(6) } else { 0 });
    }
    let zero_fill = flags.width.filter(|_| flags.zero && !flags.minus).unwrap_or(0);
    pad_with_spaces(out, &[sign, &zeros(zero_fill, sign.len() + digits.len()), &digits].concat(), flags);
    true
}

/// The `#` form of a float: it always has a point, and keeps trailing zeros up to `significant` digits.
fn with_point(text: &str, significant: usize) -> String {
    let exponent = text.find(['p', 'P']).or_else(|| text.find(['e', 'E'])).unwrap_or(text.len());
    let (mantissa, exponent) = text.split_at(exponent);
    let counted = mantissa.trim_start_matches(['0', '.']).replace('.', "").len() + usize::from(mantissa == "0");
    [mantissa, if mantissa.contains('.') { "" } else { "." }, &zeros(significant, counted), exponent].concat()
}

pub(super) fn string(out: &mut Vec<u8>, text: &[u8], verb: char, flags: Flags) -> bool {
    let cut = |count| &text[..runes(text).take(count).map(|(_, bytes)| bytes.len()).sum()];
    let shown = flags.precision.map_or(text, cut);
    match verb {
        's' | 'v' => pad(out, shown, flags),
        'q' if flags.sharp && can_backquote(shown) => pad(out, &[b"`", shown, b"`"].concat(), flags),
        'q' => pad(out, quote_with(shown, '"', flags.plus).as_bytes(), flags),
        'x' | 'X' => {
            pad(out, &hexadecimal(&text[..text.len().min(flags.precision.unwrap_or(usize::MAX))], verb, flags), flags)
        }
        _ => return false,
    }
    true
}

fn hexadecimal(bytes: &[u8], verb: char, flags: Flags) -> Vec<u8> {
    let digits = if verb == 'x' { b"0123456789abcdef" } else { b"0123456789ABCDEF" };
    let mut text = Vec::with_capacity(2 * bytes.len());
    for (index, byte) in bytes.iter().enumerate() {
        if flags.space && index > 0 {
            text.push(b' ');
        }
        if flags.sharp && (flags.space || index == 0) {
            text.extend([b'0', verb as u8]);
        }
        text.extend([digits[usize::from(byte >> 4)], digits[usize::from(byte & 15)]]);
    }
    text
}
