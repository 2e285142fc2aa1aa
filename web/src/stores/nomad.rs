//! Nomad's variables and services.

use wadi_stores::{DEFAULT_NAMESPACE, Nomad, NomadService, NomadVariable};
use yew::prelude::*;

use super::blocks::{folded, grid, section};
use super::entry::{Entries, Entry};
use super::example_address;
use crate::form::{Kind, Part, Row, behind, field};

pub(super) fn form(nomad: &Part<Nomad>, entries: &Entries) -> Html {
    let kind = Kind::entry("variable").fresh(|scenario| at_an_unused_path(&scenario.stores.nomad));
    let variables = field!(nomad.variables).rows(kind, |variable| &variable.path, &|row| variable(row, entries));

    let kind = Kind::entry("service").fresh(|scenario| NomadService {
        name: "new-service".to_owned(),
        address: example_address(scenario.stores.nomad.services.len() + 1),
        port: 8080,
        ..NomadService::default()
    });
    let services = field!(nomad.services).rows(kind, |service| &service.name, &|row| service(row, entries));
    Html::from_iter([
        section("Variables", "`nomadVar`, `nomadVarList`", variables),
        section("Services", "`nomadService`, `nomadServices`", services),
    ])
}

/// At the path of Template mode's job, unless that would hide another variable.
fn at_an_unused_path(nomad: &Nomad) -> NomadVariable {
    let mut paths = (1..).map(|number| match number {
        1 => "nomad/jobs/example".to_owned(),
        _ => format!("nomad/jobs/example-{number}"),
    });
    let path = paths.find(|path| nomad.position(DEFAULT_NAMESPACE, path).is_none()).unwrap_or_default();
    NomadVariable { path, ..NomadVariable::default() }
}

fn variable(Row { part: variable, name, delete, .. }: Row<NomadVariable>, entries: &Entries) -> Html {
    let head = html! {
        <div class="titled">
            {field!(variable.path).name_input("Path")}
            <span class="namespace" title="Namespace">
                {"@"}{field!(variable.namespace).input("Namespace", DEFAULT_NAMESPACE)}
            </span>
        </div>
    };
    let body = field!(variable.items).long_pairs("item");
    entries.draw(Entry { pointer: &variable.handle.pointer, name, head, delete, body })
}

fn service(Row { part: service, name, delete, .. }: Row<NomadService>, entries: &Entries) -> Html {
    let head = html! {
        <div class="service">
            {field!(service.name).name_input("Name of service")}
            {field!(service.address).input("Address", "address")}
            {field!(service.port).input("Port", "")}
        </div>
    };
    let more = grid([
        field!(service.tags).field("Tags", "one a line"),
        field!(service.namespace).field("Namespace", DEFAULT_NAMESPACE),
        behind!(service.datacenter, set_datacenter, &service.value.datacenter()).field("Datacenter", "the task's own"),
        field!(service.job).field("Job", service.value.job()),
        field!(service.alloc_id).field("Allocation ID", service.value.alloc_id()),
        field!(service.id).field("Registration ID", "derived"),
    ]);
    let body = folded("Tags, namespace and IDs", false, more);
    entries.draw(Entry { pointer: &service.handle.pointer, name, head, delete, body })
}
