//! `formatdate` and `timeadd`.

use wadi_functions::time::{RFC3339, Time, parse_duration};

use super::Want::Str;
use super::{Arguments, CallResult, Fault, Function, from_bytes, function};
use crate::error::quote;

pub(super) const FUNCTIONS: &[Function] = &[
    function("formatdate", &[("format", Str), ("time", Str)], formatdate),
    function("timeadd", &[("timestamp", Str), ("duration", Str)], |args| {
        let time = parse_timestamp(&args.text(0))?;
        Ok(from_bytes(&time.add(parse_duration(args.text(1).as_bytes())?).format(RFC3339)))
    }),
];

fn parse_timestamp(text: &str) -> Result<Time, String> {
    // Once the shape is right, only a day that its month lacks is left to fail.
    check_shape(text)
        .and_then(|()| Time::parse_rfc3339(text).map_err(|_| "day out of range".to_owned()))
        .map_err(|why| format!("not a valid RFC3339 timestamp: {why}"))
}

/// cty names the part of a timestamp that is wrong.
fn check_shape(mut rest: &str) -> Result<(), String> {
    const PARTS: [(&str, &str, usize, std::ops::RangeInclusive<u32>); 6] = [
        ("", "year", 4, 0..=9999),
        ("-", "month", 2, 1..=12),
        ("-", "day of month", 2, 0..=99),
        ("T", "hour", 2, 0..=23),
        (":", "minute", 2, 0..=59),
        (":", "second", 2, 0..=59),
    ];
    let unusable = |rest: &str, part: &str| match part {
        _ if rest.is_empty() => format!("end of string before {part}"),
        "hour" if rest.contains(':') => "hour must be between 0 and 23 inclusive".to_owned(),
        "hour" | "minute" if rest.len() != 2 => format!("{part} must have exactly two digits"),
        _ => format!("cannot use {} as {part}", quote(rest)),
    };
    let number =
        |rest: &str, digits: usize| rest.get(..digits).filter(|text| !text.starts_with('+'))?.parse::<u32>().ok();
    for (mark, part, digits, range) in PARTS {
        rest = rest.strip_prefix(mark).ok_or_else(|| match rest {
            _ if mark == "T" => "missing required time introducer 'T'".to_owned(),
            "" => format!("end of string where \"{mark}\" is expected"),
            _ => format!("found {} where \"{mark}\" is expected", quote(rest)),
        })?;
        if part == "hour" && number(rest, 1).is_some() && rest[1..].starts_with(':') {
            return Err("hour must have exactly two digits".to_owned());
        }
        let value = number(rest, digits).ok_or_else(|| unusable(rest, part))?;
        rest = &rest[digits..];
        if !range.contains(&value) {
            return Err(unusable(rest, part));
        }
    }
    if let Some(fraction) = rest.strip_prefix('.').filter(|fraction| number(fraction, 1).is_some()) {
        rest = fraction.trim_start_matches(|c: char| c.is_ascii_digit());
    }
    let is_offset =
        |offset: &str| number(offset, 2) < Some(24) && number(&offset[3..], 2).is_some_and(|minutes| minutes < 60);
    let extra = match rest.as_bytes() {
        [b'Z', ..] => &rest[1..],
        [b'+' | b'-', b'0'..=b'9', b'0'..=b'9', b':', _, _, ..] if is_offset(&rest[1..]) => &rest[6..],
        _ => return Err(unusable(rest, "UTC offset")),
    };
    if extra.is_empty() { Ok(()) } else { Err(unusable(extra, "timestamp segment")) }
}

fn formatdate(args: &Arguments) -> CallResult {
    let (pattern, mut out) = (args.text(0), String::new());
    let time = parse_timestamp(&args.text(1)).map_err(|why| Fault::Argument(1, why))?;
    args.spend(2 * pattern.len() + args.text(1).len())?;
    let mut rest = pattern.as_str();
    while let Some(first) = rest.chars().next() {
        rest = if first == '\'' {
            literal(&rest[1..], &mut out).ok_or_else(|| Fault::Argument(0, "unterminated literal '".to_owned()))?
        } else if first.is_ascii_alphabetic() {
            let after = rest.trim_start_matches(first);
            out += &verb(&rest[..rest.len() - after.len()], &time).map_err(|why| Fault::Argument(0, why))?;
            after
        } else {
            out.push(first);
            &rest[first.len_utf8()..]
        };
    }
    Ok(out.into())
}

/// Copies the text after an opening quote, and returns what follows the closing one. Two quotes stand for one.
fn literal<'t>(mut rest: &'t str, out: &mut String) -> Option<&'t str> {
    if let Some(after) = rest.strip_prefix('\'') {
        out.push('\'');
        return Some(after);
    }
    loop {
        let (text, after) = rest.split_once('\'')?;
        out.push_str(text);
        let Some(more) = after.strip_prefix('\'') else { return Some(after) };
        out.push('\'');
        rest = more;
    }
}

fn verb(verb: &str, time: &Time) -> Result<String, String> {
    const GO_LAYOUTS: [(&str, &str); 22] = [
        ("YY", "06"),
        ("YYYY", "2006"),
        ("M", "1"),
        ("MM", "01"),
        ("MMM", "Jan"),
        ("MMMM", "January"),
        ("D", "2"),
        ("DD", "02"),
        ("EEE", "Mon"),
        ("EEEE", "Monday"),
        ("hh", "15"),
        ("H", "3"),
        ("HH", "03"),
        ("AA", "PM"),
        ("aa", "pm"),
        ("m", "4"),
        ("mm", "04"),
        ("s", "5"),
        ("ss", "05"),
        ("Z", "Z07:00"),
        ("ZZZZ", "-0700"),
        ("ZZZZZ", "-07:00"),
    ];
    let format = |layout: &str| String::from_utf8_lossy(&time.format(layout.as_bytes())).into_owned();
    if let Some((_, layout)) = GO_LAYOUTS.iter().find(|(known, _)| *known == verb) {
        return Ok(format(layout));
    }
    let letter = &verb[..1];
    let either = |what: &str, short: usize, long: usize| {
        format!(": {what} must either be \"{}\" or \"{}\"", letter.repeat(short), letter.repeat(long))
    };
    let advice = match letter {
        "h" if verb.len() == 1 => return Ok(time.civil().hour.to_string()),
        "Z" if verb.len() == 3 => return Ok(format("-0700").replace("+0000", "UTC")),
        "Y" => either("year", 2, 4),
        "D" => either("day of month", 1, 2),
        "E" => either("day of week", 3, 4),
        "h" => either("24-hour", 1, 2),
        "H" => either("12-hour", 1, 2),
        "m" => either("minute", 1, 2),
        "s" => either("second", 1, 2),
        "M" => ": month must be \"M\", \"MM\", \"MMM\", or \"MMMM\"".to_owned(),
        "A" | "a" => format!(": must be \"{letter}{letter}\""),
        "Z" => ": timezone must be Z, ZZZZ, or ZZZZZ".to_owned(),
        _ => String::new(),
    };
    Err(format!("invalid date format verb \"{verb}\"{advice}"))
}
