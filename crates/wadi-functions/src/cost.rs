//! The prices of work that many functions share, beyond the one scan of arguments and result that every call pays.

use wadi_template::Map;

/// Text that is mapped or escaped character by character. Outside printable ASCII, that takes Unicode's tables.
pub(crate) fn of_characters(text: &[u8]) -> u64 {
    5 * text.iter().filter(|byte| !matches!(byte, b' '..=b'~')).count() as u64
}

/// Preparing to search for a text.
pub(crate) fn of_needle(needle: &[u8]) -> u64 {
    needle.len() as u64
}

/// Comparing a text with one that may be equal to it.
pub(crate) fn of_comparing(text: &[u8]) -> u64 {
    2 + text.len() as u64 / 16
}

/// Finding a key's place in a map.
pub(crate) fn of_lookup(map: &Map, key: &[u8]) -> u64 {
    2 * u64::from((map.len() + 1).ilog2()) * of_comparing(key)
}
