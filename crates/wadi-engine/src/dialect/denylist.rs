//! A client's `function_denylist`.

use std::rc::Rc;

#[derive(Clone, PartialEq, Eq)]
pub(crate) struct Denylist(Rc<[String]>);

impl Denylist {
    pub(super) fn new(patterns: Vec<String>) -> Self {
        Self(patterns.into())
    }

    pub(super) fn nomad_default() -> Self {
        Self(["executeTemplate", "plugin", "writeToFile"].map(String::from).into())
    }

    pub(crate) fn denies(&self, name: &str) -> bool {
        self.0.iter().any(|pattern| matches_glob(pattern, name))
    }

    /// The patterns that do not match `name`.
    pub(crate) fn without(&self, name: &str) -> Vec<String> {
        self.0.iter().filter(|pattern| !matches_glob(pattern, name)).cloned().collect()
    }
}

/// Only `*` is special.
fn matches_glob(pattern: &str, name: &str) -> bool {
    // Every call is looked up, and splitting costs more than all the rest of it.
    if !pattern.bytes().any(|byte| byte == b'*') {
        return pattern == name;
    }
    let mut parts = pattern.split('*');
    let Some(rest) = name.strip_prefix(parts.next().unwrap_or_default()) else { return false };
    let Some(suffix) = parts.next_back() else { return rest.is_empty() };
    parts
        .try_fold(rest, |rest, part| Some(&rest[rest.find(part)? + part.len()..]))
        .is_some_and(|rest| rest.ends_with(suffix))
}
