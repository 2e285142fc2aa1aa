//! Version constraints such as `^1.2 || >= 3.x, < 4` and `1.0 - 1.4`.

use bstr::{ByteSlice, ByteVec};

use super::version::{Parts, Version};
use crate::go::strings::{eat, take_while};

/// Where one spelling starts another, the longer comes first.
const OPERATORS: [&str; 12] = ["!=", ">=", "=>", "<=", "=<", "~>", ">", "<", "~", "^", "=", ""];

/// Alternatives, each of which is comparisons that must all hold.
pub(crate) struct Constraint(Vec<Vec<Comparison>>);

struct Comparison {
    operator: &'static str,
    version: Version,
    /// How many numbers come before the first that is a wildcard or left out.
    given: usize,
}

fn in_number(byte: &u8) -> bool {
    byte.is_ascii_digit() || b"xX*|".contains(byte)
}

fn skip_space(text: &mut &[u8]) -> bool {
    !take_while(text, u8::is_ascii_whitespace).is_empty()
}

fn take_version<'t>(text: &mut &'t [u8]) -> Option<&'t [u8]> {
    let start = *text;
    Parts::take(text, in_number)?;
    start.strip_suffix(*text)
}

/// The upper end of a range, after its hyphen.
fn take_range_end<'t>(text: &mut &'t [u8]) -> Option<&'t [u8]> {
    let mut rest = *text;
    (skip_space(&mut rest) && eat(&mut rest, "-") && skip_space(&mut rest)).then_some(())?;
    let end = take_version(&mut rest)?;
    skip_space(&mut rest);
    *text = rest;
    Some(end)
}

/// Writes each `a - b` as `>= a, <= b `, which is also how an error shows it.
fn expand_ranges(mut text: &[u8]) -> Vec<u8> {
    let (mut out, mut last_range_end) = (Vec::new(), 0);
    while !text.is_empty() {
        let mut rest = text;
        let Some(start) = take_version(&mut rest) else {
            out.extend(text.split_off_first());
            continue;
        };
        text = rest;
        match take_range_end(&mut text) {
            Some(end) => {
                out.truncate(out.trim_ascii_end().len().max(last_range_end));
                out.push_str([b">= ", start, b", <= ", end, b" "].concat());
                last_range_end = out.len();
            }
            None => out.push_str(start),
        }
    }
    out
}

fn split_comparisons(mut text: &[u8]) -> Option<Vec<(&'static str, Parts<'_>)>> {
    let mut found = Vec::new();
    loop {
        skip_space(&mut text);
        let operator = OPERATORS.into_iter().find(|operator| eat(&mut text, operator))?;
        skip_space(&mut text);
        found.push((operator, Parts::take(&mut text, in_number)?));
        let spaced = skip_space(&mut text);
        if text.is_empty() {
            return Some(found);
        } else if !eat(&mut text, ",") && !spaced {
            return None;
        }
    }
}

impl Constraint {
    pub(crate) fn parse(text: &[u8]) -> Result<Self, String> {
        let alternative = |text: &[u8]| {
            let found = split_comparisons(text).ok_or_else(|| format!("improper constraint: {}", text.as_bstr()))?;
            found.into_iter().map(|(operator, parts)| Comparison::new(operator, parts)).collect()
        };
        expand_ranges(text).split_str("||").map(alternative).collect::<Result<_, _>>().map(Self)
    }

    pub(crate) fn allows(&self, version: &Version) -> bool {
        self.0.iter().any(|comparisons| comparisons.iter().all(|comparison| comparison.allows(version)))
    }
}

impl Comparison {
    fn new(operator: &'static str, mut parts: Parts<'_>) -> Result<Self, String> {
        let given = parts.numbers.iter().take_while(|number| !matches!(number, [b'x' | b'X' | b'*'])).count();
        parts.numbers.truncate(given);
        Ok(Self { operator, given, version: parts.into_version().map_err(|_| "constraint Parser Error")? })
    }

    fn allows(&self, version: &Version) -> bool {
        let (bound, given) = (&self.version, self.given);
        let order = version.compare(bound);
        let order_of_first = |count: usize| version.numbers.iter().take(count).cmp(bound.numbers.iter().take(count));
        if self.operator == "!=" && given == 3 {
            return order.is_ne();
        } else if bound.prerelease.is_empty() && !version.prerelease.is_empty() {
            return false;
        }
        let at_least_within = |count| order.is_ge() && order_of_first(count).is_eq();
        match (self.operator, given) {
            ("!=", 1) => order_of_first(1).is_ne(),
            ("!=", 2) => order_of_first(2).is_ne() || version.prerelease != bound.prerelease,
            ("!=", _) => order.is_ne(),
            (">", 1 | 2) => order_of_first(given).is_gt(),
            (">", _) => order.is_gt(),
            ("<", _) => order.is_lt(),
            (">=" | "=>", _) => order.is_ge(),
            ("<=" | "=<", 3) => order.is_le(),
            ("<=" | "=<", _) => order_of_first(if given == 1 { 1 } else { 2 }).is_le(),
            ("" | "=", 3) => order.is_eq(),
            ("^", _) => at_least_within(match bound.numbers {
                [major, ..] if major > 0 || given == 1 => 1,
                [_, minor, _] if minor > 0 || given == 2 => 2,
                _ => 3,
            }),
            (_, 0 | 3) if bound.numbers == [0; 3] => order.is_ge(),
            _ => at_least_within(given.min(2)),
        }
    }
}
