//! Stores that span datacenters, which the oracle's one cluster cannot show.
#![cfg(test)]

use std::collections::BTreeMap;
use std::sync::Arc;

use wadi_reads::{Access, FAMILIES, Reads, Servers};
use wadi_template::{Budget, Delimiters, Options, States, Templates, Value};

const STORES: &str = r#"{
    "consul": {
        "datacenters": ["home"],
        "kv": {"app/a": "own", "app/a@home": "far", "app/b@home": "only far", "app/me@example.com": "mail"},
        "services": [{"name": "web", "port": 1}, {"name": "web", "port": 2, "datacenter": "home"}]
    },
    "nomad": {"services": [{"name": "db", "port": 1}, {"name": "db", "port": 2, "datacenter": "home"}]}
}"#;

/// What a task in a datacenter of the region `eu` renders, or `None` if a read gets no answer.
fn render_in(datacenter: &str, template: &str) -> Option<String> {
    let lookup = |name: &str| FAMILIES.iter().flat_map(|(_, all)| *all).find(|function| function.name == name);
    let mut templates = Templates::default();
    templates.parse("", template, Delimiters::default(), &lookup).unwrap();
    let servers = Servers::new(Arc::new(serde_json::from_str(STORES).unwrap())).placed(datacenter, "eu");
    let mut states = States::default();
    states.set(Reads::new(servers, BTreeMap::new().into(), Access::default(), "/local/out"));
    loop {
        states.get::<Reads>().start_pass();
        let execution = templates.execute("", Value::Nil, Options::default(), &mut states, &mut Budget::default());
        if states.get::<Reads>().is_complete() {
            return String::from_utf8(execution.output).ok();
        }
        states.get::<Reads>().fetch().then_some(())?;
    }
}

#[test]
fn a_read_sees_the_entries_of_the_datacenter_that_it_names() {
    for (template, in_fra1, in_home) in [
        (r#"{{ range service "web" }}{{ .Port }}{{ end }}"#, "1", "2"),
        (r#"{{ range service "web@home" }}{{ .Port }}{{ end }}"#, "2", "2"),
        (r#"{{ range service "web@dc1" }}{{ .Port }}{{ end }}"#, "1", "2"),
        (r#"{{ key "app/a" }} {{ key "app/a@home" }}"#, "own far", "far far"),
        (r#"{{ range ls "app" }}{{ .Key }};{{ end }}"#, "a;me@example.com;", "a;b;me@example.com;"),
        (r#"{{ range ls "app@home" }}{{ .Value }};{{ end }}"#, "far;only far;", "far;only far;mail;"),
        (r#"{{ datacenters }} {{ (node "node1").Node.Datacenter }}"#, "[fra1 home] fra1", "[home] home"),
        (r#"{{ range nomadService "db@eu" }}{{ .Datacenter }};{{ end }}"#, "fra1;home;", "home;home;"),
    ] {
        let rendered = ["fra1", "home"].map(|datacenter| render_in(datacenter, template));
        assert_eq!(rendered, [in_fra1, in_home].map(|text| Some(text.to_owned())), "{template}");
    }
}

#[test]
fn what_is_elsewhere_gives_no_answer() {
    for template in [r#"{{ key "app/b" }}"#, r#"{{ service "web@mars" }}"#, r#"{{ nomadService "db@global" }}"#] {
        assert_eq!(render_in("fra1", template), None, "{template}");
    }
}
