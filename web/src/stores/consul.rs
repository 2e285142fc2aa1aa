//! Consul's keys and services.

use wadi_stores::{Consul, ConsulService, ConsulValue, Health};
use yew::prelude::*;

use super::blocks::{folded, grid, section};
use super::entry::{Entries, Entry};
use super::mesh;
use crate::form::{Kind, Part, Row, field};

const HEALTH: [(Health, &str); 4] = [
    (Health::Passing, "passing"),
    (Health::Warning, "warning"),
    (Health::Critical, "critical"),
    (Health::Maintenance, "maintenance"),
];

pub(super) fn form(consul: &Part<Consul>, entries: &Entries) -> Html {
    let keys = field!(consul.kv).rows(Kind::entry("key"), &|row| key(row, entries));
    let fresh = || ConsulService { name: "new-service".to_owned(), port: 8080, ..ConsulService::default() };
    let kind = Kind { fresh, ..Kind::entry("service") };
    let services = field!(consul.services).rows(kind, |service| &service.name, &|row| service(row, entries));
    Html::from_iter([
        section("Keys", "`key`, `keyOrDefault`, `ls`, `tree`", keys),
        section("Services", "`service`, `services`, `node`, `connect`", services),
        mesh::form(consul),
    ])
}

fn key(Row { part, name, rename, delete, .. }: Row<ConsulValue>, entries: &Entries) -> Html {
    let head = html! { <div class="key">{rename}{part.bytes_input(format!("Value of {name}"))}</div> };
    entries.draw(Entry { pointer: &part.handle.pointer, name, head, delete, body: Html::default() })
}

fn service(Row { part: service, name, delete, .. }: Row<ConsulService>, entries: &Entries) -> Html {
    let (value, status) = (service.value, field!(service.status));
    let head = html! {
        <div class="service">
            {field!(service.name).input("Name of service", "")}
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
        ]),
        meta.captioned("Service meta", meta.text_pairs("meta key")),
        node_meta.captioned("Node meta", node_meta.text_pairs("node meta key")),
        field!(service.connect).checkbox("In the service mesh, so that `connect` finds it"),
    ]);
    let body = folded("Tags, node and meta", false, more);
    entries.draw(Entry { pointer: &service.handle.pointer, name, head, delete, body })
}
