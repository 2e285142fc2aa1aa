//! JSON Pointers into the scenario, by which the engine names store entries and settings.

use std::collections::BTreeSet;
use std::ops::Bound;

use wadi_scenario::Scenario;
use wadi_stores::Entry;
use wadi_stores::pointer::steps;

/// Whether `inner` is `outer` or leads into it.
pub(crate) fn is_within(inner: &str, outer: &str) -> bool {
    inner.strip_prefix(outer).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}

/// Whether any of the pointers leads to an entry or into it.
pub(crate) fn touches(pointers: &BTreeSet<String>, entry: &str) -> bool {
    let inside = format!("{entry}/");
    let mut following = pointers.range::<str, _>((Bound::Included(inside.as_str()), Bound::Unbounded));
    pointers.contains(entry) || following.next().is_some_and(|next| next.starts_with(&inside))
}

/// What a person would call the thing that a pointer leads to.
pub(crate) fn describe(scenario: &Scenario, pointer: &str) -> String {
    if let Some(entry) = Entry::from_pointer(pointer) {
        return entry.label(&scenario.stores);
    }
    let steps = steps(pointer).unwrap_or_default();
    let words = steps.iter().map(String::as_str).filter(|step| !matches!(*step, "stores" | "-"));
    words.collect::<Vec<_>>().join(" › ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pointer_touches_its_entry_and_no_namesake() {
        let pointers = ["/kv/a-b", "/kv/a/items/x", "/kv/cd"].map(String::from).into();
        assert!(touches(&pointers, "/kv/a") && touches(&pointers, "/kv/cd"));
        assert!(!touches(&pointers, "/kv/c") && !touches(&pointers, "/kv/a-"));
    }

    #[test]
    fn entries_are_named_as_their_stores_name_them() {
        let json = r#"{"version":1,"mode":"job","files":{},"stores":{"nomad":{"variables":[{"path":"a/b"}]}}}"#;
        let scenario = Scenario::from_json(json).unwrap();
        assert_eq!(describe(&scenario, "/stores/consul/kv/app~1name"), "Consul key app/name");
        assert_eq!(describe(&scenario, "/stores/nomad/variables/0/items/x"), "Nomad variable a/b");
        assert_eq!(describe(&scenario, "/stores/nomad/variables/-"), "nomad › variables");
    }
}
