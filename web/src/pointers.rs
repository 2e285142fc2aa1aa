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

/// The number of the step that a pointer leads to.
pub(crate) fn step_number(pointer: &str) -> Option<usize> {
    pointer.strip_prefix("/steps/")?.parse::<usize>().ok()?.checked_add(1)
}

/// What a person would call the thing that a pointer leads to.
pub(crate) fn describe(scenario: &Scenario, pointer: &str) -> String {
    if let Some(entry) = Entry::from_pointer(pointer) {
        return entry.label(&scenario.stores);
    }
    let steps = steps(pointer).unwrap_or_default();
    let steps: Vec<_> = steps.iter().map(String::as_str).filter(|step| *step != "-").collect();
    let listed = |list: &[String], position: &str| list.get(position.parse::<usize>().ok()?).cloned();
    let (kind, name) = match steps[..] {
        ["steps", _] => ("Step", step_number(pointer).map(|number| number.to_string())),
        ["vars", name] => ("Variable", Some(name.to_owned())),
        ["var_files", position] => ("Var file", listed(&scenario.var_files, position)),
        ["var_sources", position] => ("Source", listed(&scenario.var_sources, position)),
        ["env", name] => ("Environment variable", Some(name.to_owned())),
        ["plugins", command] => ("Plugin reply", Some(command.to_owned())),
        ["placement", "dynamic_ports", label] => ("Port", Some(label.to_owned())),
        ["placement", "node_attributes", name] => ("Node attribute", Some(name.to_owned())),
        ["placement", "node_meta", name] => ("Node meta", Some(name.to_owned())),
        ["stores", "vault", "mounts", name, ..] => ("Vault mount", Some(name.to_owned())),
        _ => return heading(pointer, &steps),
    };
    [kind, &name.unwrap_or_default()].join(" ").trim_end().to_owned()
}

/// The tab, and the caption under which it has the thing.
fn heading(pointer: &str, steps: &[&str]) -> String {
    const CAPTIONS: [(&str, &str); 9] = [
        ("/stores/consul/kv", "Consul keys"),
        ("/env", "Environment"),
        ("/vars", "Variables"),
        ("/var_files", "Var files"),
        ("/var_sources", "Sources"),
        ("/acl", "Settings › Nomad ACLs"),
        ("/seed", "Settings › Random seed"),
        ("/sockaddr", "Settings › Address for sockaddr"),
        ("/placement/alloc_index", "Settings › Allocation index"),
    ];
    if let Some((_, caption)) = CAPTIONS.iter().find(|(own, _)| is_within(pointer, own)) {
        return (*caption).to_owned();
    }
    let capitalised =
        |text: String| text.char_indices().map(|(at, c)| if at == 0 { c.to_ascii_uppercase() } else { c }).collect();
    match steps {
        ["stores", rest @ ..] if !rest.is_empty() => capitalised(rest.join(" ").replace('_', " ")),
        // These are Nomad's own names for them.
        ["options", name, ..] => format!("Settings › {name}"),
        _ => format!("Settings › {}", capitalised(steps.last().unwrap_or(&"").replace('_', " "))),
    }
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
        assert_eq!(describe(&scenario, "/stores/nomad/variables/-"), "Nomad variables");
    }

    #[test]
    fn settings_are_named_as_the_page_names_them() {
        let scenario = Scenario { var_files: vec!["prod.hcl".into()], ..Scenario::default() };
        for (pointer, words) in [
            ("/var_files/0", "Var file prod.hcl"),
            ("/vars/port", "Variable port"),
            ("/acl", "Settings › Nomad ACLs"),
            ("/clock", "Settings › Clock"),
            ("/placement/dynamic_ports/http", "Port http"),
        ] {
            assert_eq!(describe(&scenario, pointer), words);
        }
    }
}
