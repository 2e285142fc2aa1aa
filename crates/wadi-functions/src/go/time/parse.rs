//! Reads a time by a Go layout, with Go's errors.

use bstr::ByteSlice;

use super::layout::{Field, Padding, Unit, name_like, next_chunk, quote};
use super::{Civil, Location, MONTHS, Time, WEEKDAYS};
use crate::go::strings::{decimal, eat, take_while};

/// Go takes any number of leading zeros, but the name is copied with each use of the time.
const MAX_ZONE_DIGITS: usize = 20;

enum Fault {
    Mismatch,
    OutOfRange(&'static str),
}

/// What the text has said so far.
#[derive(Default)]
struct Reading {
    year: i64,
    month: Option<i64>,
    day: Option<i64>,
    year_day: Option<i64>,
    hour: i64,
    minute: i64,
    second: i64,
    nanosecond: u32,
    afternoon: Option<bool>,
    utc: bool,
    offset: Option<i32>,
    zone_name: String,
}

impl Time {
    /// `time.Parse`. A time that names no zone is in `default`.
    pub fn parse(layout: &[u8], text: &[u8], default: Location) -> Result<Self, String> {
        let fault = |problem: &str| format!("parsing time {}: {problem}", quote(text));
        let mismatch = |rest: &[u8], wanted: &[u8]| {
            format!(
                "parsing time {} as {}: cannot parse {} as {}",
                quote(text),
                quote(layout),
                quote(rest),
                quote(wanted)
            )
        };
        let (mut pattern, mut rest, mut reading) = (layout, text, Reading::default());
        loop {
            let chunk = next_chunk(&mut pattern);
            skip(&mut rest, chunk.text).ok_or_else(|| mismatch(rest, chunk.text))?;
            let Some((field, spelling)) = chunk.field else { break };
            let before = rest;
            reading.read(field, spelling, &mut rest).map_err(|why| match why {
                Fault::Mismatch => mismatch(before, spelling),
                Fault::OutOfRange(what) => fault(&format!("{what} out of range")),
            })?;
            // Seconds may have a fraction that the layout does not mention.
            let next_field = || next_chunk(&mut { pattern }).field.map(|(field, _)| field);
            if matches!(field, Field::Number(Unit::Second, _)) && next_field() != Some(Field::Fraction) {
                reading.read_fraction(&mut rest);
            }
        }
        if !rest.is_empty() {
            return Err(fault(&format!("extra text: {}", quote(rest))));
        }
        reading.into_time(default).map_err(fault)
    }
}

/// Matches ordinary text, in which any run of spaces equals any other.
fn skip(rest: &mut &[u8], mut wanted: &[u8]) -> Option<()> {
    while let Some(&byte) = wanted.split_off_first() {
        if byte == b' ' && rest.first().is_none_or(|next| *next == b' ') {
            take_while(&mut wanted, |byte| *byte == b' ');
            take_while(rest, |byte| *byte == b' ');
        } else {
            *rest = rest.strip_prefix(&[byte])?;
        }
    }
    Some(())
}

fn digits(rest: &mut &[u8], least: usize, most: usize) -> Result<i64, Fault> {
    let count = rest.iter().take(most).take_while(|byte| byte.is_ascii_digit()).count();
    let number = rest.split_off(..count).filter(|_| count >= least).and_then(decimal);
    number.map(|number| number as i64).ok_or(Fault::Mismatch)
}

fn name_index(rest: &mut &[u8], names: &[&'static str], spelling: &[u8]) -> Result<i64, Fault> {
    let mut names = names.iter().map(|name| name_like(name, spelling).as_bytes()).zip(0..);
    let (name, index) = names
        .find(|(name, _)| rest.get(..name.len()).is_some_and(|start| start.eq_ignore_ascii_case(name)))
        .ok_or(Fault::Mismatch)?;
    *rest = &rest[name.len()..];
    Ok(index)
}

fn offset(rest: &mut &[u8], spelling: &[u8]) -> Result<i32, Fault> {
    let (sign, mut text) = rest.split_off(..spelling.len()).and_then(<[u8]>::split_first).ok_or(Fault::Mismatch)?;
    if text.iter().zip(&spelling[1..]).any(|(found, wanted)| *wanted == b':' && found != wanted) {
        return Err(Fault::Mismatch);
    }
    let parts =
        [("time zone offset hour", 24, 3600), ("time zone offset minute", 60, 60), ("time zone offset second", 60, 1)];
    let mut seconds = 0;
    for (what, most, worth) in parts {
        if text.is_empty() {
            break;
        }
        if worth < 3600 && spelling.contains(&b':') {
            eat(&mut text, ":");
        }
        let count = digits(&mut text, 2, 2)? as i32;
        if count > most {
            return Err(Fault::OutOfRange(what));
        }
        seconds += count * worth;
    }
    match sign {
        b'+' => Ok(seconds),
        b'-' => Ok(-seconds),
        _ => Err(Fault::Mismatch),
    }
}

/// How many bytes of `text` look like a zone's abbreviation.
fn zone_name_length(text: &[u8]) -> Option<usize> {
    let signed_hours = |text: &[u8]| {
        let hours = take_while(&mut text.strip_prefix(b"+").or(text.strip_prefix(b"-"))?, u8::is_ascii_digit);
        ((1..=MAX_ZONE_DIGITS).contains(&hours.len()) && decimal(hours)? <= 23).then_some(1 + hours.len())
    };
    if text.len() < 3 {
        return None;
    } else if let Some(after) = text.strip_prefix(b"GMT") {
        return Some(3 + signed_hours(after).unwrap_or(0));
    } else if text.starts_with(b"ChST") || text.starts_with(b"MeST") {
        return Some(4);
    }
    match take_while(&mut { text }, u8::is_ascii_uppercase) {
        name @ ([_, _, _] | [_, _, _, b'T'] | [_, _, _, _, b'T'] | b"WITA") => Some(name.len()),
        _ => signed_hours(text),
    }
}

impl Reading {
    fn read(&mut self, field: Field, spelling: &[u8], rest: &mut &[u8]) -> Result<(), Fault> {
        match field {
            Field::Number(unit, padding) => self.read_number(unit, padding, rest)?,
            Field::Year if spelling.len() == 4 => self.year = digits(rest, 4, 4)?,
            Field::Year => self.year = 1969 + (digits(rest, 2, 2)? + 31) % 100,
            Field::MonthName => self.month = Some(name_index(rest, &MONTHS, spelling)? + 1),
            Field::WeekdayName => drop(name_index(rest, &WEEKDAYS, spelling)?),
            Field::Meridiem => {
                let words = if spelling == b"PM" { ["AM", "PM"] } else { ["am", "pm"] };
                self.afternoon = Some(words.iter().position(|word| eat(rest, word)).ok_or(Fault::Mismatch)? == 1);
            }
            Field::Offset if spelling.starts_with(b"Z") && eat(rest, "Z") => self.utc = true,
            Field::Offset => self.offset = Some(offset(rest, spelling)?),
            Field::ZoneName if eat(rest, "UTC") => self.utc = true,
            Field::ZoneName => {
                let name = zone_name_length(rest).and_then(|length| rest.split_off(..length));
                self.zone_name = name.ok_or(Fault::Mismatch)?.to_str_lossy().into_owned();
            }
            Field::Fraction if spelling.ends_with(b"9") => self.read_fraction(rest),
            Field::Fraction => {
                let mut exact = rest.split_off(..spelling.len()).ok_or(Fault::Mismatch)?;
                self.read_fraction(&mut exact);
                if !exact.is_empty() {
                    return Err(Fault::Mismatch);
                }
            }
        }
        Ok(())
    }

    fn read_number(&mut self, unit: Unit, padding: Padding, rest: &mut &[u8]) -> Result<(), Fault> {
        let width = if unit == Unit::YearDay { 3 } else { 2 };
        for _ in (1..width).filter(|_| padding == Padding::Spaces) {
            eat(rest, " ");
        }
        let number = digits(rest, if padding == Padding::Zeros && unit != Unit::Hour { width } else { 1 }, width)?;
        let within =
            |least, most, what| (least..=most).contains(&number).then_some(number).ok_or(Fault::OutOfRange(what));
        match unit {
            Unit::Month => self.month = Some(within(1, 12, "month")?),
            Unit::Day => self.day = Some(number),
            Unit::YearDay => self.year_day = Some(number),
            Unit::Hour => self.hour = within(0, 23, "hour")?,
            Unit::Hour12 => self.hour = within(0, 12, "hour")?,
            Unit::Minute => self.minute = within(0, 59, "minute")?,
            Unit::Second => self.second = within(0, 59, "second")?,
        }
        Ok(())
    }

    fn read_fraction(&mut self, rest: &mut &[u8]) {
        if let [b'.' | b',', b'0'..=b'9', ..] = rest {
            rest.split_off_first();
            let nine = take_while(rest, u8::is_ascii_digit).iter().chain(b"00000000").take(9);
            self.nanosecond = nine.fold(0, |sum, digit| sum * 10 + u32::from(digit - b'0'));
        }
    }

    fn month_and_day(&self) -> Result<(i64, i64), &'static str> {
        let date = |month, day| Civil { year: self.year, month, day, hour: 0, minute: 0, second: 0 }.normalized();
        let Some(year_day) = self.year_day else {
            let (month, day) = (self.month.unwrap_or(1), self.day.unwrap_or(1));
            return if date(month, day).day == day { Ok((month, day)) } else { Err("day out of range") };
        };
        match date(1, year_day) {
            date if date.year != self.year => Err("day-of-year out of range"),
            date if self.month.is_some_and(|month| month != date.month) => Err("day-of-year does not match month"),
            date if self.day.is_some_and(|day| day != date.day) => Err("day-of-year does not match day"),
            date => Ok((date.month, date.day)),
        }
    }

    fn into_time(self, default: Location) -> Result<Time, &'static str> {
        let (month, day) = self.month_and_day()?;
        let hour = match self.afternoon {
            Some(true) if self.hour < 12 => self.hour + 12,
            Some(false) if self.hour == 12 => 0,
            _ => self.hour,
        };
        let civil = Civil { year: self.year, month, day, hour, minute: self.minute, second: self.second };
        let name = self.zone_name;
        let (shift, location) = match self.offset {
            _ if self.utc => (0, Location::Utc),
            Some(0) if name.is_empty() => (0, Location::Local),
            Some(offset) => (offset, Location::Fixed(name, offset)),
            None if name.is_empty() => (0, default),
            // Go shows the hours of "GMT+2" but leaves the instant as if the text were in UTC.
            None => {
                let hours = name.strip_prefix("GMT").and_then(|hours| hours.parse().ok()).unwrap_or(0);
                (0, Location::Fixed(name, hours * 3600))
            }
        };
        Ok(Time { unix: civil.seconds() - i64::from(shift), nanosecond: self.nanosecond, location })
    }
}
