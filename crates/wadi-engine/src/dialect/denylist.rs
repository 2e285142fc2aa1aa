//! A client's `function_denylist`.

use std::rc::Rc;

use wadi_scenario::{Change, Target};

#[derive(Clone, PartialEq, Eq)]
pub(crate) struct Denylist(Rc<[String]>);

impl Denylist {
    pub(super) fn new(patterns: Vec<String>) -> Self {
        Self(patterns.into())
    }

    /// The list that is in force on a target, if these patterns are set or none are.
    pub(super) fn on(target: Target, set: Option<&[String]>) -> Self {
        const DEFAULT: [&str; 3] = ["executeTemplate", "plugin", "writeToFile"];
        let counts = |pattern: &&String| target.has(Change::DenylistPatterns) || !pattern.contains('*');
        let default = match target.has(Change::ExecuteTemplateDenied) {
            _ if target.is_vault_agent() => &[],
            true => &DEFAULT[..],
            false => &DEFAULT[1..],
        };
        Self::new(match set {
            Some(patterns) => patterns.iter().filter(counts).cloned().collect(),
            None => default.iter().map(ToString::to_string).collect(),
        })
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
