//! Consul's keys and services.

use std::collections::BTreeSet;

use wadi_stores::{Consul, ConsulService, ConsulValue, Health, ServiceAddress, Weights};
use yew::prelude::*;

use super::blocks::{folded, grid, section};
use super::entry::{Entries, Entry};
use super::{example_address, mesh};
use crate::form::{Kind, Part, Row, behind, field};
use crate::ui;

const HEALTH: [(Health, &str); 4] = [
    (Health::Passing, "passing"),
    (Health::Warning, "warning"),
    (Health::Critical, "critical"),
    (Health::Maintenance, "maintenance"),
];

pub(super) fn form(consul: &Part<Consul>, entries: &Entries) -> Html {
    let keys = field!(consul.kv).rows(Kind::entry("key"), &|row| key(row, entries));
    let kind = Kind::entry("service").fresh(|scenario| on_a_node_of_its_own(&scenario.stores.consul.services));
    let services = field!(consul.services).rows(kind, |service| &service.name, &|row| service(row, entries));
    Html::from_iter([
        section("Keys", "`key`, `keyOrDefault`, `ls`, `tree`", keys),
        section("Services", "`service`, `services`, `node`, `connect`", services),
        datacenters(consul),
        mesh::form(consul),
    ])
}

fn datacenters(consul: &Part<Consul>) -> Html {
    let names = consul.value.datacenters();
    let note =
        ui::note("With `home` listed here, a key named `app/name@home` is the key `app/name` in that datacenter.");
    let field = behind!(consul.datacenters, set_datacenters, &names).field("Datacenters", "one a line");
    folded("Other datacenters", false, Html::from_iter([field, note]))
}

/// A new instance, whose name and node can be set to anything without replacing or altering another.
fn on_a_node_of_its_own(others: &[ConsulService]) -> ConsulService {
    let mut service = ConsulService { name: "new-service".to_owned(), port: 8080, ..ConsulService::default() };
    let mut taken = BTreeSet::new();
    taken.extend(others.iter().flat_map(|other| [other.node().to_ascii_lowercase(), other.node_address().to_owned()]));
    for number in 2_usize.. {
        if !taken.contains(service.node()) && !taken.contains(service.node_address()) {
            break;
        }
        (service.node, service.node_address) = (format!("node{number}"), example_address(number));
    }
    service
}

fn key(Row { part, name, rename, delete, .. }: Row<ConsulValue>, entries: &Entries) -> Html {
    let head = html! { <div class="key">{rename}{part.bytes_input(format!("Value of {name}"))}</div> };
    entries.draw(Entry { pointer: &part.handle.pointer, name, head, delete, body: Html::default() })
}

fn service(Row { part: service, name, delete, .. }: Row<ConsulService>, entries: &Entries) -> Html {
    let (value, status) = (service.value, field!(service.status));
    let head = html! {
        <div class="service">
            {field!(service.name).name_input("Name of service")}
            {field!(service.address).input("Address", value.node_address())}
            {field!(service.port).input("Port", "")}
            {status.select("Health", &HEALTH)}
        </div>
    };
    let (meta, node_meta) = (field!(service.meta), field!(service.node_meta));
    let more = Html::from_iter([
        grid([
            field!(service.tags).field("Tags", "one a line"),
            field!(service.id).field("ID", value.id()),
            field!(service.node).field("Node", value.node()),
            field!(service.node_address).field("Node address", value.node_address()),
            behind!(service.datacenter, set_datacenter, &value.datacenter()).field("Datacenter", "the task's own"),
        ]),
        meta.captioned("Service meta", meta.text_pairs("meta key")),
        node_meta.captioned("Node meta", node_meta.text_pairs("node meta key")),
        field!(service.connect).checkbox("In the service mesh, so that `connect` finds it"),
        folded("Weights, tagged addresses and proxy", false, details(&service)),
    ]);
    let body = folded("Tags, node and meta", false, more);
    entries.draw(Entry { pointer: &service.handle.pointer, name, head, delete, body })
}

fn details(service: &Part<ConsulService>) -> Html {
    let value = service.value;
    let (weights, proxy, overridable) = (value.effective_weights(), value.proxy(), value.enable_tag_override());
    let (own, of_node) = (value.tagged_addresses(), value.node_tagged_addresses());
    let set_weights =
        |service: &mut ConsulService, new| service.set_weights(Some(new).filter(|it| *it != Weights::even()));
    let weights = service.behind("weights", &weights, ConsulService::effective_weights, set_weights);
    let own = behind!(service.tagged_addresses, set_tagged_addresses, &own);
    let of_node = behind!(service.node_tagged_addresses, set_node_tagged_addresses, &of_node);
    let address = |tagged: &Part<ServiceAddress>, label: String| {
        let port = field!(tagged.port).input(&label.replacen("Value", "Port", 1), "");
        html! { <span class="titled">{field!(tagged.address).input(&label, "address")}{port}</span> }
    };
    Html::from_iter([
        grid([
            field!(weights.passing).field("Weight when passing", ""),
            field!(weights.warning).field("Weight when warning", ""),
        ]),
        own.captioned("Tagged addresses", own.pairs(Kind::inner("address").named(Some("wan")), address)),
        of_node.captioned("The node's tagged addresses", of_node.text_pairs("node address")),
        behind!(service.proxy, set_proxy, &proxy).long_field("Proxy (JSON)"),
        behind!(service.enable_tag_override, set_enable_tag_override, &overridable).checkbox("`EnableTagOverride`"),
    ])
}
