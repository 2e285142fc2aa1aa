//! Go's durations: a count of nanoseconds, written like `1h30m`.

use super::layout::quote;
use crate::go::strings::{decimal, eat, take_while};

pub(crate) const SECOND: i64 = 1_000_000_000;
pub(crate) const MINUTE: i64 = 60 * SECOND;
pub(crate) const HOUR: i64 = 60 * MINUTE;

pub fn parse_duration(text: &[u8]) -> Result<i64, String> {
    let fault = |problem: &str| format!("time: {problem} {}", quote(text));
    let invalid = || fault("invalid duration");
    let mut rest = text;
    let negative = !eat(&mut rest, "+") && eat(&mut rest, "-");
    if rest == b"0" {
        return Ok(0);
    }
    let mut total = 0i128;
    loop {
        let whole = take_while(&mut rest, u8::is_ascii_digit);
        let fraction = if eat(&mut rest, ".") { take_while(&mut rest, u8::is_ascii_digit) } else { b"" };
        let count = decimal(whole).filter(|_| whole.len() + fraction.len() > 0).ok_or_else(invalid)?;
        let unit = match take_while(&mut rest, |byte| !byte.is_ascii_digit() && *byte != b'.') {
            b"" => return Err(fault("missing unit in duration")),
            b"ns" => 1,
            b"us" | b"\xc2\xb5s" | b"\xce\xbcs" => 1_000,
            b"ms" => 1_000_000,
            b"s" => SECOND,
            b"m" => MINUTE,
            b"h" => HOUR,
            other => return Err(fault(&format!("unknown unit {} in duration", quote(other)))),
        };
        let fraction = fraction.get(..18).unwrap_or(fraction);
        let part = decimal(fraction).unwrap_or(0) as f64 * (unit as f64 / 10u64.pow(fraction.len() as u32) as f64);
        total += i128::from(count) * i128::from(unit) + part as i128;
        let signed = i64::try_from(if negative { -total } else { total }).map_err(|_| invalid())?;
        if rest.is_empty() {
            return Ok(signed);
        }
    }
}

pub fn format_duration(nanoseconds: i64) -> String {
    let (sign, size) = (if nanoseconds < 0 { "-" } else { "" }, nanoseconds.unsigned_abs());
    let scaled = |amount: u64, digits: u32| {
        let (unit, width) = (10u64.pow(digits), digits as usize);
        let text = format!("{}.{:0width$}", amount / unit, amount % unit);
        text.trim_end_matches('0').trim_end_matches('.').to_owned()
    };
    let (minutes, seconds) = (size / MINUTE as u64, scaled(size % MINUTE as u64, 9));
    match (size, minutes) {
        (1..1_000, _) => format!("{sign}{size}ns"),
        (1_000..1_000_000, _) => format!("{sign}{}µs", scaled(size, 3)),
        (1_000_000..1_000_000_000, _) => format!("{sign}{}ms", scaled(size, 6)),
        (_, 0) => format!("{sign}{seconds}s"),
        (_, 1..60) => format!("{sign}{minutes}m{seconds}s"),
        _ => format!("{sign}{}h{}m{seconds}s", minutes / 60, minutes % 60),
    }
}

/// The nearest multiple of `unit`, halves away from zero.
pub(crate) fn round_duration(nanoseconds: i64, unit: i64) -> i64 {
    if unit <= 0 {
        return nanoseconds;
    }
    let excess = nanoseconds % unit;
    let up = if excess.abs() >= unit - excess.abs() { unit * excess.signum() } else { 0 };
    (nanoseconds - excess).saturating_add(up)
}
