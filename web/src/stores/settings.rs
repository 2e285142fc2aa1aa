//! The settings of the template block, the client, the node and the world around them.

use wadi_scenario::{Mode, Options, Placement, Scenario};
use yew::prelude::*;

use super::blocks::{folded, grid, section};
use crate::form::{Kind, Part, behind, field};
use crate::ui;

const DEFAULT_DENYLIST: [&str; 3] = ["executeTemplate", "plugin", "writeToFile"];
const FIRST_DYNAMIC_PORT: u16 = 20000;
const CHANGE_MODES: [(&str, &str); 4] = [("", "restart"), ("signal", "signal"), ("script", "script"), ("noop", "noop")];
const USUAL_SIGNAL: &str = "SIGHUP";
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
    let plugins = field!(scenario.plugins).long_pairs("command");
    html! {
        <>
            if scenario.value.mode == Mode::Template {
                {section("Template block", "", template_block(&options))}
            } else {
                {section("Node and allocation", "what the scheduler would choose", placement(&field!(scenario.placement), filled))}
            }
            {section("Cluster", "", cluster(scenario))}
            if scenario.value.mode != Mode::Template { {dispatch(scenario)} }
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
        reaction(options),
    ])
}

/// What happens to the task when a step changes the output.
fn reaction(options: &Part<Options>) -> Html {
    let (chosen, signal) = (change_mode(options.value), options.value.change_signal());
    let mode = options.behind("change_mode", &chosen, change_mode, |options, mode| {
        options.set_change_mode(mode.to_owned());
        options.set_change_signal(if mode == "signal" { USUAL_SIGNAL.to_owned() } else { String::new() });
    });
    let signal = behind!(options.change_signal, set_change_signal, &signal);
    grid([
        mode.captioned("change_mode", mode.select("change_mode", &CHANGE_MODES)),
        html! { if chosen == "signal" { {signal.field("change_signal", "such as SIGHUP")} } },
    ])
}

fn change_mode(options: &Options) -> &'static str {
    CHANGE_MODES.into_iter().map(|(mode, _)| mode).find(|mode| *mode == options.change_mode()).unwrap_or_default()
}

fn cluster(scenario: &Part<Scenario>) -> Html {
    let (acl, is_stock, is_enterprise) =
        (field!(scenario.acl), scenario.value.stock_client(), scenario.value.enterprise());
    html! {
        <>
            {acl.captioned("Nomad ACLs", acl.select("Nomad ACLs", &ACL))}
            if scenario.value.mode != Mode::Template {
                {behind!(scenario.enterprise, set_enterprise, &is_enterprise).checkbox("The servers run Nomad Enterprise")}
                {behind!(scenario.stock_client, set_stock_client, &is_stock).checkbox("The client has Nomad's default settings")}
            }
            {denylist(&field!(scenario.options))}
        </>
    }
}

fn dispatch(scenario: &Part<Scenario>) -> Html {
    let (meta, payload) = (scenario.value.dispatch_meta(), scenario.value.dispatch_payload());
    let meta = behind!(scenario.dispatch_meta, set_dispatch_meta, &meta);
    let payload = behind!(scenario.dispatch_payload, set_dispatch_payload, &payload).long_field("Dispatch payload");
    let fields = [meta.captioned("Dispatch meta", meta.text_pairs("dispatch meta key")), payload];
    folded("Dispatch of a parameterized job", false, Html::from_iter(fields))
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
    let port_pairs = ports.pairs(new_port(placement.value, filled), |port, label| port.input(&label, ""));
    let given = placement.value;
    Html::from_iter([
        grid([
            behind!(placement.datacenter, set_datacenter, &given.datacenter())
                .field("Datacenter", &filled.datacenter()),
            behind!(placement.region, set_region, &given.region()).field("Region", &filled.region()),
            behind!(placement.node_pool, set_node_pool, &given.node_pool()).field("Node pool", &filled.node_pool()),
            behind!(placement.node_name, set_node_name, &given.node_name()).field("Node name", &filled.node_name()),
            field!(placement.alloc_index).field("Allocation index", ""),
        ]),
        ports.captioned("Dynamic ports, by label", port_pairs),
        attributes.captioned("Node attributes", attributes.text_pairs("attribute")),
        meta.captioned("Node meta", meta.text_pairs("node meta key")),
        folded("Values in use", false, in_use(filled)),
    ])
}

/// One of the job's ports that is not set yet, at a number that no other has.
fn new_port(given: &Placement, filled: &Placement) -> Kind<u16> {
    let label = filled.dynamic_ports.keys().find(|label| !given.dynamic_ports.contains_key(*label));
    let others = filled.dynamic_ports.iter().chain(&given.dynamic_ports).filter(|(other, _)| Some(*other) != label);
    let taken: Vec<u16> = others.map(|(_, number)| *number).collect();
    let number = (FIRST_DYNAMIC_PORT..u16::MAX).find(|number| !taken.contains(number)).unwrap_or(u16::MAX);
    Kind::inner("port").named(label.map(String::as_str)).fresh(move |_| number)
}

fn in_use(filled: &Placement) -> Html {
    let mut rows = Vec::new();
    let mut add = |kind: &str, name: &str, value: String| rows.push(vec![kind.into(), name.into(), value.into()]);
    filled.dynamic_ports.iter().for_each(|(label, port)| add("port", label, port.to_string()));
    filled.node_attributes.iter().for_each(|(name, value)| add("attribute", name, value.clone()));
    filled.node_meta.iter().for_each(|(name, value)| add("meta", name, value.clone()));
    ui::table(&["Kind", "Name", "Value"], rows.into_iter())
}
