use std::fmt;

use super::quote;
use crate::CallError;

/// A failed conversion. It prints as Go's `strconv.NumError` does.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NumError {
    /// The Go function, such as `ParseInt`.
    pub function: &'static str,
    pub input: Vec<u8>,
    pub out_of_range: bool,
}

impl NumError {
    fn new(function: &'static str, input: &[u8], out_of_range: bool) -> Self {
        Self { function, input: input.to_vec(), out_of_range }
    }
}

impl fmt::Display for NumError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let reason = if self.out_of_range { "value out of range" } else { "invalid syntax" };
        write!(f, "strconv.{}: parsing {}: {reason}", self.function, quote(&self.input))
    }
}

impl From<NumError> for CallError {
    fn from(error: NumError) -> Self {
        Self::Failed(error.to_string())
    }
}

pub fn parse_bool(text: &[u8]) -> Result<bool, NumError> {
    match text {
        b"1" | b"t" | b"T" | b"true" | b"TRUE" | b"True" => Ok(true),
        b"0" | b"f" | b"F" | b"false" | b"FALSE" | b"False" => Ok(false),
        _ => Err(NumError::new("ParseBool", text, false)),
    }
}

/// Base 0 reads the base from a prefix, and allows underscores.
pub fn parse_uint(text: &[u8], base: u32) -> Result<u64, NumError> {
    magnitude(text, base).map_err(|out_of_range| NumError::new("ParseUint", text, out_of_range))
}

/// Base 0 reads the base from a prefix, and allows underscores.
pub fn parse_int(text: &[u8], base: u32) -> Result<i64, NumError> {
    let (negative, digits) = split_sign(text);
    let signed = |size| if negative { 0i64.checked_sub_unsigned(size) } else { i64::try_from(size).ok() };
    magnitude(digits, base)
        .and_then(|size| signed(size).ok_or(true))
        .map_err(|out_of_range| NumError::new("ParseInt", text, out_of_range))
}

fn split_sign(text: &[u8]) -> (bool, &[u8]) {
    match text {
        [sign @ (b'+' | b'-'), rest @ ..] => (*sign == b'-', rest),
        _ => (false, text),
    }
}

/// The error tells whether the number is too large, rather than malformed.
fn magnitude(text: &[u8], base: u32) -> Result<u64, bool> {
    let (radix, digits) = match (base, text) {
        (_, []) => return Err(false),
        (0, [b'0', b'b' | b'B', digits @ ..]) if !digits.is_empty() => (2, digits),
        (0, [b'0', b'o' | b'O', digits @ ..]) if !digits.is_empty() => (8, digits),
        (0, [b'0', b'x' | b'X', digits @ ..]) if !digits.is_empty() => (16, digits),
        (0, [b'0', digits @ ..]) => (8, digits),
        (0, _) => (10, text),
        _ => (base.clamp(2, 36), text),
    };
    let mut sum = 0u64;
    for &byte in digits.iter().filter(|&&byte| base != 0 || byte != b'_') {
        let digit = char::from(byte).to_digit(radix).ok_or(false)?;
        sum = sum.checked_mul(radix.into()).and_then(|sum| sum.checked_add(digit.into())).ok_or(true)?;
    }
    if underscores_separate_digits(text) { Ok(sum) } else { Err(false) }
}

/// An underscore may stand only between digits, or between a base prefix and a digit.
fn underscores_separate_digits(text: &[u8]) -> bool {
    let prefix = if let [b'0', letter, ..] = text { letter.to_ascii_lowercase() } else { 0 };
    let is_digit = |index: usize| {
        text.get(index).is_some_and(|byte| byte.is_ascii_digit() || prefix == b'x' && byte.is_ascii_hexdigit())
    };
    text.iter().enumerate().filter(|(_, byte)| **byte == b'_').all(|(index, _)| {
        let after_prefix = index == 2 && matches!(prefix, b'b' | b'o' | b'x');
        (after_prefix || index > 0 && is_digit(index - 1)) && is_digit(index + 1)
    })
}

pub fn parse_float(text: &[u8]) -> Result<f64, NumError> {
    let error = |out_of_range| NumError::new("ParseFloat", text, out_of_range);
    let (negative, unsigned) = split_sign(text);
    let is_word = |word: &str| unsigned.eq_ignore_ascii_case(word.as_bytes());
    let size = if is_word("inf") || is_word("infinity") {
        f64::INFINITY
    } else if is_word("nan") && unsigned.len() == text.len() {
        f64::NAN
    } else {
        let size = finite_syntax(unsigned).ok_or_else(|| error(false))?;
        if size.is_infinite() { Err(error(true)) } else { Ok(size) }?
    };
    Ok(if negative { -size } else { size })
}

fn finite_syntax(text: &[u8]) -> Option<f64> {
    if !matches!(text.first()?, b'0'..=b'9' | b'.') || !underscores_separate_digits(text) {
        return None;
    }
    let text = str::from_utf8(text).ok()?.replace('_', "");
    match text.strip_prefix("0x").or(text.strip_prefix("0X")) {
        Some(hex) => hexadecimal(hex),
        None => text.parse().ok(),
    }
}

fn hexadecimal(text: &str) -> Option<f64> {
    let (digits, exponent) = text.split_once(['p', 'P'])?;
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    let mut exponent = match parse_int(exponent.as_bytes(), 10) {
        Ok(exponent) => exponent.clamp(-1 << 40, 1 << 40),
        Err(error) if error.out_of_range && exponent.starts_with('-') => -1 << 40,
        Err(error) if error.out_of_range => 1 << 40,
        Err(_) => return None,
    } - 4 * fraction.len() as i64;
    let mut mantissa = (whole.len() + fraction.len() > 0).then_some(0u64)?;
    for digit in whole.chars().chain(fraction.chars()) {
        let digit = u64::from(digit.to_digit(16)?);
        if mantissa >> 60 == 0 {
            mantissa = mantissa << 4 | digit;
        } else {
            // Digits past the mantissa's width only break a tie in rounding.
            mantissa |= u64::from(digit != 0);
            exponent += 4;
        }
    }
    let exponent = exponent.clamp(-2000, 2000) as i32;
    Some(mantissa as f64 * 2f64.powi(exponent / 2) * 2f64.powi(exponent - exponent / 2))
}
