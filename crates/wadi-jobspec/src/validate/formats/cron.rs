//! Cron expressions of five to seven fields.

use std::ops::RangeInclusive;

use super::is_digits;

struct Unit {
    name: &'static str,
    values: RangeInclusive<u32>,
    /// Each may be cut to three letters.
    words: &'static str,
}

const MONTHS: &str = "january february march april may june july august september october november december";
const WEEKDAYS: &str = "sunday monday tuesday wednesday thursday friday saturday";
const DAY: &str = "day-of-month";
const WEEKDAY: &str = "day-of-week";
const UNITS: [Unit; 7] = [
    Unit { name: "second", values: 0..=59, words: "" },
    Unit { name: "minute", values: 0..=59, words: "" },
    Unit { name: "hour", values: 0..=23, words: "" },
    Unit { name: DAY, values: 1..=31, words: "" },
    Unit { name: "month", values: 1..=12, words: MONTHS },
    Unit { name: WEEKDAY, values: 0..=7, words: WEEKDAYS },
    Unit { name: "year", values: 1970..=2099, words: "" },
];
const ALIASES: [(&str, &str); 6] = [
    ("@yearly", "0 0 0 1 1 * *"),
    ("@annually", "0 0 0 1 1 * *"),
    ("@monthly", "0 0 0 1 * * *"),
    ("@weekly", "0 0 0 * * 0 *"),
    ("@daily", "0 0 0 * * * *"),
    ("@hourly", "0 0 * * * * *"),
];

pub(crate) fn cron_error(expression: &str) -> Option<String> {
    let expression = ALIASES.iter().fold(expression.to_owned(), |text, (alias, meaning)| text.replace(alias, meaning));
    let fields: Vec<&str> = expression.split_ascii_whitespace().collect();
    match fields.len() {
        ..5 => Some("missing field(s)".to_owned()),
        count => UNITS[usize::from(count < 7)..].iter().zip(fields).find_map(|(unit, field)| unit.error_in(field)),
    }
}

/// A number of one or two digits, or a year.
fn number(text: &str) -> Option<u32> {
    let number = text.parse().ok().filter(|_| is_digits(text))?;
    (text.len() <= 2 && number < 60 || text.len() == 4 && (1970..=2099).contains(&number)).then_some(number)
}

impl Unit {
    fn error_in(&self, field: &str) -> Option<String> {
        let entries = || field.split(',').filter(|entry| !entry.is_empty()).map(|entry| (entry, entry.to_lowercase()));
        if entries().next().is_none() {
            return Some(format!("{} field: missing directive", self.name));
        }
        // Sunday may be written as 7, but a week has no step that long.
        let steps = 1..=self.values.end() - u32::from(self.name == WEEKDAY);
        let is_bad_step = |step: &str| number(step).is_none_or(|step| !steps.contains(&step));
        if let Some((_, entry)) = entries().find(|(_, entry)| self.step_of(entry).is_some_and(is_bad_step)) {
            return Some(format!("invalid interval {entry}"));
        }
        // Except in the fields for days, nothing after a wildcard is read.
        let is_read = |(entry, _): &(&str, String)| matches!(self.name, DAY | WEEKDAY) || !matches!(*entry, "*" | "?");
        let (wrong, _) = entries().take_while(is_read).find(|(_, entry)| !self.takes(entry))?;
        Some(format!("syntax error in {} field: '{wrong}'", self.name))
    }

    fn takes(&self, entry: &str) -> bool {
        let is_value_with = |mark: char| entry.strip_suffix(mark).is_some_and(|value| self.is_value(value));
        let is_of_nth_week = || {
            entry
                .split_once('#')
                .is_some_and(|(day, week)| self.is_value(day) && matches!(week.as_bytes(), [b'1'..=b'5']))
        };
        let is_special = match self.name {
            DAY => matches!(entry, "l" | "lw") || is_value_with('w'),
            WEEKDAY => is_value_with('l') || is_of_nth_week(),
            _ => false,
        };
        is_special || matches!(entry, "*" | "?") || self.is_range(entry) || self.step_of(entry).is_some()
    }

    fn step_of<'e>(&self, entry: &'e str) -> Option<&'e str> {
        let (range, step) = entry.split_once('/')?;
        ((range == "*" || self.is_range(range)) && is_digits(step)).then_some(step)
    }

    /// One value counts as a range.
    fn is_range(&self, text: &str) -> bool {
        text.splitn(2, '-').all(|value| self.is_value(value))
    }

    fn is_value(&self, text: &str) -> bool {
        number(text).is_some_and(|number| self.values.contains(&number))
            || self.words.split_ascii_whitespace().any(|word| text == word || text == &word[..3])
    }
}
