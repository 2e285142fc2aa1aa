//! The settings of the template block, the client, the node and the world around them.

use wadi_scenario::{Mode, Options, Placement, Scenario};
use yew::prelude::*;

use super::blocks::{folded, grid, section};
use crate::form::{Kind, Part, field};
use crate::ui;

const DEFAULT_DENYLIST: [&str; 3] = ["executeTemplate", "plugin", "writeToFile"];
const ACL: [(Option<bool>, &str); 3] = [
    (None, "Not known: hint at reads outside the job's path"),
    (Some(true), "Enforced: a task reads only its own job's variables"),
    (Some(false), "Off: a task reads any variable"),
];

pub(super) fn form(scenario: &Part<Scenario>, filled: &Placement) -> Html {
    let options = field!(scenario.options);
    let world = grid([
        field!(scenario.clock).field("Clock", "such as 2026-01-02T15:04:05Z"),
        field!(scenario.seed).field("Random seed", "fixed"),
        field!(scenario.sockaddr).field("Address for sockaddr", "such as 192.0.2.10/24"),
    ]);
    let plugins = field!(scenario.plugins).text_pairs("command");
    let acl = field!(scenario.acl);
    html! {
        <>
            if scenario.value.mode == Mode::Template {
                {section("Template block", "", template_block(&options))}
            } else {
                {section("Node and allocation", "what the scheduler would choose", placement(&field!(scenario.placement), filled))}
            }
            {section("Cluster", "", html! { <>{acl.captioned("Nomad ACLs", acl.select("Nomad ACLs", &ACL))}{denylist(&options)}</> })}
            {section("Time, chance and network", "fixed, so that a scenario always gives the same output", world)}
            {section("Plugin replies", "what `plugin` prints, by its command and arguments", plugins)}
        </>
    }
}

fn template_block(options: &Part<Options>) -> Html {
    Html::from_iter([
        field!(options.env).checkbox("`env`: read the output as environment variables"),
        field!(options.error_on_missing_key).checkbox("`error_on_missing_key`: fail instead of writing `<no value>`"),
        grid([
            field!(options.left_delimiter).field("Left delimiter", "{{"),
            field!(options.right_delimiter).field("Right delimiter", "}}"),
        ]),
    ])
}

fn denylist(options: &Part<Options>) -> Html {
    let list = field!(options.function_denylist);
    let default = || DEFAULT_DENYLIST.map(String::from).into();
    let names = list.inner().map(|names| names.field("Denied functions", "none"));
    Html::from_iter([list.presence("Change the client's `function_denylist`", default), names.unwrap_or_default()])
}

fn placement(placement: &Part<Placement>, filled: &Placement) -> Html {
    let (attributes, meta) = (field!(placement.node_attributes), field!(placement.node_meta));
    let ports = field!(placement.dynamic_ports);
    let port_pairs = ports.pairs(Kind { fresh: || 20000, ..Kind::inner("port") }, |port, label| port.input(&label, ""));
    Html::from_iter([
        grid([field!(placement.alloc_index).field("Allocation index", "")]),
        ports.captioned("Dynamic ports, by label", port_pairs),
        attributes.captioned("Node attributes", attributes.text_pairs("attribute")),
        meta.captioned("Node meta", meta.text_pairs("node meta key")),
        folded("Values in use", false, in_use(filled)),
    ])
}

fn in_use(filled: &Placement) -> Html {
    let mut rows = Vec::new();
    let mut add = |kind: &str, name: &str, value: String| rows.push(vec![kind.into(), name.into(), value.into()]);
    filled.dynamic_ports.iter().for_each(|(label, port)| add("port", label, port.to_string()));
    filled.node_attributes.iter().for_each(|(name, value)| add("attribute", name, value.clone()));
    filled.node_meta.iter().for_each(|(name, value)| add("meta", name, value.clone()));
    ui::table(&["Kind", "Name", "Value"], rows.into_iter())
}
