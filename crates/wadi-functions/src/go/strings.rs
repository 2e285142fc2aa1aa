//! Go's `strings` package, over text that need not be UTF-8.

use bstr::{ByteSlice, ByteVec};
use wadi_template::{Budget, CallResult, Limit, limits, strconv};

use super::unicode;
use crate::cost;

/// What it takes to cut out or copy one part of a text.
const STEPS_PER_PART: u64 = 2;

pub(crate) fn runes(text: &[u8]) -> impl Iterator<Item = char> {
    strconv::runes(text).map(|(c, _)| c)
}

pub(crate) fn map(text: &[u8], change: impl FnMut(char) -> char) -> Vec<u8> {
    runes(text).map(change).collect::<String>().into_bytes()
}

/// Changes each character knowing the one before it, which for the first is a space.
pub(crate) fn map_after(text: &[u8], change: impl Fn(char, char) -> char) -> Vec<u8> {
    let mut before = ' ';
    map(text, |c| change(std::mem::replace(&mut before, c), c))
}

/// Changes the case of a text for a template, which pays for that.
pub(crate) fn recased(text: &[u8], change: fn(&[u8]) -> Vec<u8>, budget: &mut Budget) -> CallResult {
    budget.spend(cost::of_characters(text))?;
    Ok(change(text).into())
}

pub fn to_upper(text: &[u8]) -> Vec<u8> {
    if text.is_ascii() { text.to_ascii_uppercase() } else { map(text, unicode::to_upper) }
}

pub fn to_lower(text: &[u8]) -> Vec<u8> {
    if text.is_ascii() { text.to_ascii_lowercase() } else { map(text, unicode::to_lower) }
}

/// `strings.Title`: a capital after everything but a letter, a digit or an underscore.
pub fn title(text: &[u8]) -> Vec<u8> {
    let separates = |c: char| if c.is_ascii() { !c.is_ascii_alphanumeric() && c != '_' } else { c.is_whitespace() };
    map_after(text, |before, c| if separates(before) { unicode::to_title(c) } else { c })
}

pub fn trim_space(text: &[u8]) -> &[u8] {
    text.trim_with(char::is_whitespace)
}

/// Removes the characters of `cutset` from both ends.
pub(crate) fn trim<'t>(text: &'t [u8], cutset: &[u8], budget: &mut Budget) -> Result<&'t [u8], Limit> {
    budget.spend(4 * cutset.len() as u64)?;
    let mut cut: Vec<char> = runes(cutset).collect();
    cut.sort_unstable();
    let kept = text.trim_with(|c| cut.binary_search(&c).is_ok());
    budget.spend(2 * (text.len() - kept.len()) as u64)?;
    Ok(kept)
}

/// `strings.SplitN`: at most `limit` parts. An empty separator parts the characters.
pub(crate) fn split_n<'t>(
    mut text: &'t [u8],
    separator: &[u8],
    limit: usize,
    budget: &mut Budget,
) -> Result<Vec<&'t [u8]>, Limit> {
    let limit = limit.min(limits::MAX_ITEMS + 1);
    let parts: Vec<_> = if separator.is_empty() {
        let widths = strconv::runes(text).map(|(_, bytes)| bytes.len()).zip(1..=limit);
        widths.filter_map(|(width, place)| text.split_off(..if place == limit { text.len() } else { width })).collect()
    } else {
        text.splitn_str(limit, separator).collect()
    };
    budget.spend(cost::of_needle(separator) + STEPS_PER_PART * limits::reserve_items(parts.len())? as u64)?;
    Ok(parts)
}

pub(crate) fn split<'t>(text: &'t [u8], separator: &[u8], budget: &mut Budget) -> Result<Vec<&'t [u8]>, Limit> {
    split_n(text, separator, usize::MAX, budget)
}

pub(crate) fn join<'p>(
    parts: impl IntoIterator<Item = &'p [u8]>,
    separator: &[u8],
    budget: &mut Budget,
) -> Result<Vec<u8>, Limit> {
    let mut out = Vec::with_capacity(32);
    for (index, part) in parts.into_iter().enumerate() {
        budget.spend(STEPS_PER_PART)?;
        append(&mut out, if index > 0 { separator } else { b"" })?;
        append(&mut out, part)?;
    }
    Ok(out)
}

/// `strings.ReplaceAll`. An empty `old` matches around every character.
pub(crate) fn replace(text: &[u8], old: &[u8], new: &[u8], budget: &mut Budget) -> Result<Vec<u8>, Limit> {
    budget.spend(cost::of_needle(old))?;
    match old {
        [] => join(
            [&b""[..]].into_iter().chain(strconv::runes(text).map(|(_, bytes)| bytes)).chain([&b""[..]]),
            new,
            budget,
        ),
        // Setting up a substring search costs more than scanning a short text for one byte.
        [single] => join(text.split(|byte| byte == single), new, budget),
        _ => join(text.split_str(old), new, budget),
    }
}

pub(crate) fn repeat(text: &[u8], count: u64) -> Result<Vec<u8>, Limit> {
    let length = limits::reserve_text(count.saturating_mul(text.len() as u64))?;
    Ok(text.repeat(length / text.len().max(1)))
}

/// Adds to a text that may not outgrow the limit.
#[inline]
pub(crate) fn append(out: &mut Vec<u8>, more: &[u8]) -> Result<(), Limit> {
    limits::reserve_text(out.len() + more.len())?;
    out.push_str(more);
    Ok(())
}

/// The last `count` hexadecimal digits of a number, for an escape. A text may need millions, and `format!` is slow.
pub(crate) fn hex_digits(number: u32, count: u32) -> impl Iterator<Item = char> {
    (0..count).rev().filter_map(move |place| char::from_digit(number >> (4 * place) & 0xf, 16))
}

/// Removes and gives the leading bytes that satisfy `test`.
pub(crate) fn take_while<'t>(text: &mut &'t [u8], test: impl Fn(&u8) -> bool) -> &'t [u8] {
    let (head, tail) = text.split_at(text.iter().take_while(|byte| test(byte)).count());
    *text = tail;
    head
}

/// Removes `prefix` if `text` starts with it.
pub(crate) fn eat(text: &mut &[u8], prefix: &str) -> bool {
    text.strip_prefix(prefix.as_bytes()).map(|rest| *text = rest).is_some()
}

/// The value of a run of decimal digits, unless it overflows.
pub(crate) fn decimal(digits: &[u8]) -> Option<u64> {
    digits.iter().try_fold(0u64, |sum, digit| sum.checked_mul(10)?.checked_add(char::from(*digit).to_digit(10)?.into()))
}
