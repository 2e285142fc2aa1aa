//! What a scalar without quotes means in YAML 1.1, where `no` is false and `010` is 8.

use wadi_template::{Value, strconv};

use crate::go::strings::{eat, take_while};
use crate::time::{Location, Time};

pub(super) const TAG_PREFIX: &str = "tag:yaml.org,2002:";

const TIMESTAMP_LAYOUTS: [&[u8]; 4] =
    [b"2006-1-2T15:4:5.999999999Z07:00", b"2006-1-2t15:4:5.999999999Z07:00", b"2006-1-2 15:4:5.999999999", b"2006-1-2"];

/// The scalar's tag, without its prefix, and its value.
pub(super) fn resolve(text: &str) -> (&'static str, Value) {
    match text {
        "y" | "Y" | "yes" | "Yes" | "YES" | "true" | "True" | "TRUE" | "on" | "On" | "ON" => ("bool", true.into()),
        "n" | "N" | "no" | "No" | "NO" | "false" | "False" | "FALSE" | "off" | "Off" | "OFF" => ("bool", false.into()),
        "" | "~" | "null" | "Null" | "NULL" => ("null", Value::Nil),
        ".nan" | ".NaN" | ".NAN" => ("float", f64::NAN.into()),
        ".inf" | ".Inf" | ".INF" | "+.inf" | "+.Inf" | "+.INF" => ("float", f64::INFINITY.into()),
        "-.inf" | "-.Inf" | "-.INF" => ("float", f64::NEG_INFINITY.into()),
        _ if is_timestamp(text.as_bytes()) => ("timestamp", text.into()),
        _ => match number(text) {
            Some(float @ Value::Float(_)) => ("float", float),
            Some(integer) => ("int", integer),
            None => ("str", text.into()),
        },
    }
}

fn is_timestamp(text: &[u8]) -> bool {
    text.get(4) == Some(&b'-')
        && TIMESTAMP_LAYOUTS.iter().any(|layout| Time::parse(layout, text, Location::Utc).is_ok())
}

fn number(text: &str) -> Option<Value> {
    if !text.starts_with(|c: char| c.is_ascii_digit() || "+-.".contains(c)) {
        return None;
    }
    let plain = if text.starts_with('.') { text.to_owned() } else { text.replace('_', "") };
    let plain = plain.as_bytes();
    let integer =
        strconv::parse_int(plain, 0).map(Value::int).or_else(|_| strconv::parse_uint(plain, 0).map(Value::uint64));
    let is_decimal = plain.iter().all(|byte| byte.is_ascii_digit() || b"+-.eE".contains(byte));
    integer.ok().or_else(|| strconv::parse_float(plain).ok().filter(|_| is_decimal).map(Value::Float))
}

/// Whether other YAML 1.1 readers would take the text for a number in base 60, such as `12:30`.
pub(super) fn is_sexagesimal(text: &str) -> bool {
    let mut rest = text.strip_prefix(['+', '-']).unwrap_or(text).as_bytes();
    let digit_or_gap = |byte: &u8| byte.is_ascii_digit() || *byte == b'_';
    if !take_while(&mut rest, digit_or_gap).first().is_some_and(u8::is_ascii_digit) || !rest.starts_with(b":") {
        return false;
    }
    while eat(&mut rest, ":") {
        if !matches!(take_while(&mut rest, u8::is_ascii_digit), [_] | [b'0'..=b'5', _]) {
            return false;
        }
    }
    rest.is_empty() || (eat(&mut rest, ".") && rest.iter().all(digit_or_gap))
}
