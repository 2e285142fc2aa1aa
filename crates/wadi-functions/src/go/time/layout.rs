//! Go's time layouts, in which the reference time `Mon Jan 2 15:04:05 MST 2006` is the pattern.

use bstr::ByteVec;

use super::{Civil, MONTHS, Time, WEEKDAYS};
use crate::go::strings::hex_digits;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Unit {
    Month,
    Day,
    YearDay,
    Hour,
    Hour12,
    Minute,
    Second,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Padding {
    None,
    Zeros,
    Spaces,
}

/// What a part of a layout stands for. Details, such as the width, are read from its spelling.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Field {
    Number(Unit, Padding),
    Year,
    MonthName,
    WeekdayName,
    Meridiem,
    ZoneName,
    Offset,
    Fraction,
}

/// Where one spelling starts another, the longer comes first.
const SPELLINGS: [(&str, Field); 33] = [
    ("January", Field::MonthName),
    ("Jan", Field::MonthName),
    ("Monday", Field::WeekdayName),
    ("Mon", Field::WeekdayName),
    ("MST", Field::ZoneName),
    ("2006", Field::Year),
    ("06", Field::Year),
    ("15", Field::Number(Unit::Hour, Padding::Zeros)),
    ("01", Field::Number(Unit::Month, Padding::Zeros)),
    ("02", Field::Number(Unit::Day, Padding::Zeros)),
    ("03", Field::Number(Unit::Hour12, Padding::Zeros)),
    ("04", Field::Number(Unit::Minute, Padding::Zeros)),
    ("05", Field::Number(Unit::Second, Padding::Zeros)),
    ("002", Field::Number(Unit::YearDay, Padding::Zeros)),
    ("__2", Field::Number(Unit::YearDay, Padding::Spaces)),
    ("_2", Field::Number(Unit::Day, Padding::Spaces)),
    ("1", Field::Number(Unit::Month, Padding::None)),
    ("2", Field::Number(Unit::Day, Padding::None)),
    ("3", Field::Number(Unit::Hour12, Padding::None)),
    ("4", Field::Number(Unit::Minute, Padding::None)),
    ("5", Field::Number(Unit::Second, Padding::None)),
    ("PM", Field::Meridiem),
    ("pm", Field::Meridiem),
    ("-070000", Field::Offset),
    ("-07:00:00", Field::Offset),
    ("-0700", Field::Offset),
    ("-07:00", Field::Offset),
    ("-07", Field::Offset),
    ("Z070000", Field::Offset),
    ("Z07:00:00", Field::Offset),
    ("Z0700", Field::Offset),
    ("Z07:00", Field::Offset),
    ("Z07", Field::Offset),
];

/// Ordinary text, then a field with its spelling unless the layout ends.
pub(super) struct Chunk<'l> {
    pub(super) text: &'l [u8],
    pub(super) field: Option<(Field, &'l [u8])>,
}

/// The field that `layout` starts with, and its length.
fn field_at(layout: &[u8]) -> Option<(Field, usize)> {
    if let [b'.' | b',', digit @ (b'0' | b'9'), ..] = layout {
        let length = 1 + layout.iter().skip(1).take_while(|byte| *byte == digit).count();
        return (!layout.get(length).is_some_and(u8::is_ascii_digit)).then_some((Field::Fraction, length));
    }
    let first =
        layout.first().filter(|first| matches!(first, b'0'..=b'5' | b'J' | b'M' | b'P' | b'p' | b'Z' | b'_' | b'-'))?;
    let mut candidates = SPELLINGS.iter().filter(|(spelling, _)| spelling.as_bytes().first() == Some(first));
    let (spelling, field) = candidates.find(|(spelling, _)| layout.starts_with(spelling.as_bytes()))?;
    let starts_a_word = matches!(*spelling, "Jan" | "Mon") && layout.get(3).is_some_and(u8::is_ascii_lowercase);
    (!starts_a_word && !layout.starts_with(b"_2006")).then_some((*field, spelling.len()))
}

pub(super) fn next_chunk<'l>(layout: &mut &'l [u8]) -> Chunk<'l> {
    let found = (0..layout.len()).find_map(|at| Some((at, field_at(layout.get(at..)?)?)));
    let text = layout.split_off(..found.map_or(layout.len(), |(at, _)| at)).unwrap_or_default();
    Chunk { text, field: found.and_then(|(_, (field, length))| Some((field, layout.split_off(..length)?))) }
}

/// The name in full, or its first three letters if the layout spells it so.
pub(super) fn name_like(name: &'static str, spelling: &[u8]) -> &'static str {
    name.get(..3).filter(|_| spelling.len() == 3).unwrap_or(name)
}

/// Quotes as package `time` does: every byte outside printable ASCII is written in hexadecimal.
pub(super) fn quote(text: &[u8]) -> String {
    let mut out = String::from('"');
    for &byte in text {
        match byte {
            b'"' | b'\\' => out.extend(['\\', byte.into()]),
            b' '..=0x7f => out.push(byte.into()),
            _ => out.extend(['\\', 'x'].into_iter().chain(hex_digits(byte.into(), 2))),
        }
    }
    out + "\""
}

/// Writes at least `width` digits, with `filler` in the place of leading zeros.
fn push_number(out: &mut Vec<u8>, number: u64, width: usize, filler: u8) {
    let digits = number.checked_ilog10().unwrap_or(0) + 1;
    out.extend(std::iter::repeat_n(filler, width.saturating_sub(digits as usize)));
    out.extend((0..digits).rev().map(|place| b'0' + (number / 10u64.pow(place) % 10) as u8));
}

fn push_offset(out: &mut Vec<u8>, offset: i32, spelling: &[u8]) {
    if offset == 0 && spelling.starts_with(b"Z") {
        return out.push(b'Z');
    }
    let (size, end) = (u64::from(offset.unsigned_abs()), out.len() + spelling.len());
    out.push(if offset / 60 < 0 { b'-' } else { b'+' });
    for part in [size / 3600, size / 60 % 60, size % 60] {
        push_number(out, part, 2, b'0');
        out.extend(spelling.iter().find(|byte| **byte == b':'));
    }
    out.truncate(end);
}

/// A spelling with nines leaves out zeros at the end, and the point too if nothing follows it.
fn push_fraction(out: &mut Vec<u8>, nanosecond: u32, spelling: &[u8]) {
    let start = out.len();
    out.extend(spelling.first());
    push_number(out, nanosecond.into(), 9, b'0');
    out.truncate(start + spelling.len());
    if spelling.ends_with(b"9") {
        let last_digit = out[start..].iter().rposition(|byte| matches!(byte, b'1'..=b'9'));
        out.truncate(last_digit.map_or(start, |last| start + last + 1));
    }
}

impl Time {
    pub fn format(&self, mut layout: &[u8]) -> Vec<u8> {
        let (civil, mut out) = (self.civil(), Vec::with_capacity(layout.len()));
        loop {
            let chunk = next_chunk(&mut layout);
            out.push_str(chunk.text);
            let Some((field, spelling)) = chunk.field else { return out };
            self.push_field(&mut out, &civil, field, spelling);
        }
    }

    fn push_field(&self, out: &mut Vec<u8>, civil: &Civil, field: Field, spelling: &[u8]) {
        let ((zone, offset), width) = (self.zone(), spelling.len());
        match field {
            Field::Number(unit, padding) => {
                let number = match unit {
                    Unit::Month => civil.month,
                    Unit::Day => civil.day,
                    Unit::YearDay => self.year_day(),
                    Unit::Hour => civil.hour,
                    Unit::Hour12 => (civil.hour + 11) % 12 + 1,
                    Unit::Minute => civil.minute,
                    Unit::Second => civil.second,
                };
                push_number(out, number.unsigned_abs(), width, if padding == Padding::Zeros { b'0' } else { b' ' });
            }
            Field::Year if width == 2 => push_number(out, civil.year.unsigned_abs() % 100, width, b'0'),
            Field::Year => {
                out.extend((civil.year < 0).then_some(b'-'));
                push_number(out, civil.year.unsigned_abs(), width, b'0');
            }
            Field::MonthName => out.push_str(name_like(MONTHS[civil.month as usize - 1], spelling)),
            Field::WeekdayName => out.push_str(name_like(WEEKDAYS[self.weekday() as usize], spelling)),
            Field::Meridiem if spelling == b"PM" => out.push_str(if civil.hour < 12 { "AM" } else { "PM" }),
            Field::Meridiem => out.push_str(if civil.hour < 12 { "am" } else { "pm" }),
            Field::ZoneName if zone.is_empty() => push_offset(out, offset, b"-0700"),
            Field::ZoneName => out.push_str(zone),
            Field::Offset => push_offset(out, offset, spelling),
            Field::Fraction => push_fraction(out, self.nanosecond, spelling),
        }
    }
}
