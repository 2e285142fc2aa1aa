//! Ranges of versions, such as `>= 1.2, < 2`.

use wadi_template::strconv::parse_int;

use super::is_digits;

const OPERATORS: [&str; 7] = ["<=", ">=", "!=", "<", ">", "=", "~>"];

/// A semantic range lacks `~>`, and wants a dash before a prerelease.
pub(crate) fn version_range_error(range: &str, is_semantic: bool) -> Option<String> {
    let operators = &OPERATORS[..OPERATORS.len() - usize::from(is_semantic)];
    range.split(',').find_map(|condition| {
        let trimmed = condition.trim_ascii();
        let version = operators.iter().find_map(|operator| trimmed.strip_prefix(operator)).unwrap_or(trimmed);
        match numbers_of(version.trim_ascii_start(), is_semantic) {
            None => Some(format!("{}alformed constraint: {condition}", if is_semantic { 'M' } else { 'm' })),
            Some(numbers) => {
                let error = numbers.split('.').find_map(|number| parse_int(number.as_bytes(), 10).err())?;
                Some(format!("error parsing version: {error}"))
            }
        }
    })
}

/// The dotted numbers at the start of a version, if all of it is well formed.
fn numbers_of(version: &str, is_semantic: bool) -> Option<&str> {
    let is_name = |name: &str| !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || "-~".contains(c));
    let are_names = |names: &str| names.split('.').all(is_name);
    let version = version.strip_prefix('v').unwrap_or(version);
    let (release, build) = version.split_once('+').unwrap_or((version, "none"));
    let prerelease = release.trim_start_matches(|c: char| c.is_ascii_digit() || c == '.');
    let numbers = &release[..release.len() - prerelease.len()];
    let names = if is_semantic { prerelease.strip_prefix('-') } else { Some(prerelease) };
    let is_sound = numbers.split('.').all(is_digits)
        && are_names(build)
        && (prerelease.is_empty() || names.is_some_and(are_names));
    is_sound.then_some(numbers)
}
