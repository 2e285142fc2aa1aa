//! Versions as Masterminds/semver reads them: a `v` may lead, and the minor and patch numbers may be left out.

use std::cmp::Ordering;
use std::fmt;

use bstr::ByteSlice;

use crate::go::strings::{decimal, eat, take_while};

#[derive(Debug, Clone, Default)]
pub(crate) struct Version {
    pub(super) numbers: [u64; 3],
    pub(super) prerelease: String,
    pub(super) metadata: String,
    pub(super) original: String,
}

/// A version's text in its parts, before they are checked.
#[derive(Clone)]
pub(super) struct Parts<'t> {
    pub(super) numbers: Vec<&'t [u8]>,
    pub(super) prerelease: &'t [u8],
    metadata: &'t [u8],
}

pub(super) fn is_identifier_byte(byte: &u8) -> bool {
    byte.is_ascii_alphanumeric() || *byte == b'-'
}

/// Takes `mark` and the run after it, if there is such a run.
fn run_after<'t>(text: &mut &'t [u8], mark: &str, test: fn(&u8) -> bool) -> Option<&'t [u8]> {
    let mut rest = text.strip_prefix(mark.as_bytes())?;
    let run = Some(take_while(&mut rest, test)).filter(|run| !run.is_empty())?;
    *text = rest;
    Some(run)
}

/// Takes `mark` and the identifiers, joined by dots, after it.
fn identifiers<'t>(text: &mut &'t [u8], mark: &str) -> &'t [u8] {
    let start = *text;
    if run_after(text, mark, is_identifier_byte).is_some() {
        while run_after(text, ".", is_identifier_byte).is_some() {}
    }
    start.get(1..start.len() - text.len()).unwrap_or_default()
}

impl<'t> Parts<'t> {
    /// Takes a version from the start of `text`. A constraint allows more than digits in its numbers.
    pub(super) fn take(text: &mut &'t [u8], in_number: fn(&u8) -> bool) -> Option<Self> {
        eat(text, "v");
        let mut numbers = vec![run_after(text, "", in_number)?];
        numbers.extend((0..2).map_while(|_| run_after(text, ".", in_number)));
        Some(Self { numbers, prerelease: identifiers(text, "-"), metadata: identifiers(text, "+") })
    }

    pub(super) fn into_version(self) -> Result<Version, String> {
        let mut numbers = [0; 3];
        for (number, digits) in numbers.iter_mut().zip(self.numbers) {
            *number = decimal(digits).ok_or_else(|| {
                let digits = digits.as_bstr();
                format!("Error parsing version segment: strconv.ParseUint: parsing \"{digits}\": value out of range")
            })?;
        }
        check_prerelease(self.prerelease)?;
        let [prerelease, metadata] = [self.prerelease, self.metadata].map(|text| text.to_str_lossy().into_owned());
        Ok(Version { numbers, prerelease, metadata, original: String::new() })
    }
}

pub(super) fn check_prerelease(text: &[u8]) -> Result<(), &'static str> {
    text.split_str(".").try_for_each(|part| match part {
        [b'0', _, ..] if part.iter().all(u8::is_ascii_digit) => Err("Version segment starts with 0"),
        _ if !part.iter().all(is_identifier_byte) => Err("Invalid Prerelease string"),
        _ => Ok(()),
    })
}

impl Version {
    pub(crate) fn parse(text: &[u8]) -> Result<Self, String> {
        let mut rest = text;
        let parts = Parts::take(&mut rest, u8::is_ascii_digit).filter(|_| rest.is_empty());
        let version = parts.ok_or("Invalid Semantic Version")?.into_version()?;
        Ok(Self { original: text.to_str_lossy().into_owned(), ..version })
    }

    /// By precedence, in which the metadata has no part.
    pub(super) fn compare(&self, other: &Self) -> Ordering {
        let rank = |version: &Self| (version.numbers, version.prerelease.is_empty());
        rank(self).cmp(&rank(other)).then_with(|| self.identifiers().cmp(other.identifiers()))
    }

    /// As results, so that numbers sort before words.
    fn identifiers(&self) -> impl Iterator<Item = Result<u64, &str>> {
        self.prerelease.split('.').map(|part| part.parse().map_err(|_| part))
    }
}

impl fmt::Display for Version {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [major, minor, patch] = self.numbers;
        write!(out, "{major}.{minor}.{patch}")?;
        let suffixes = [('-', &self.prerelease), ('+', &self.metadata)];
        suffixes.iter().filter(|(_, text)| !text.is_empty()).try_for_each(|(mark, text)| write!(out, "{mark}{text}"))
    }
}
