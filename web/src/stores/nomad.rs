//! Nomad's variables and services.

use wadi_stores::{DEFAULT_NAMESPACE, Nomad, NomadService, NomadVariable};
use yew::prelude::*;

use super::blocks::{folded, grid, section};
use super::entry::{Entries, Entry};
use crate::form::{Kind, Part, Row, field};

pub(super) fn form(nomad: &Part<Nomad>, entries: &Entries) -> Html {
    let fresh = || NomadVariable { path: "nomad/jobs/example".to_owned(), ..NomadVariable::default() };
    let kind = Kind { fresh, ..Kind::entry("variable") };
    let variables = field!(nomad.variables).rows(kind, |variable| &variable.path, &|row| variable(row, entries));

    let fresh = || NomadService { name: "new-service".to_owned(), port: 8080, ..NomadService::default() };
    let kind = Kind { fresh, ..Kind::entry("service") };
    let services = field!(nomad.services).rows(kind, |service| &service.name, &|row| service(row, entries));
    Html::from_iter([
        section("Variables", "`nomadVar`, `nomadVarList`", variables),
        section("Services", "`nomadService`, `nomadServices`", services),
    ])
}

fn variable(Row { part: variable, name, delete, .. }: Row<NomadVariable>, entries: &Entries) -> Html {
    let head = html! {
        <div class="titled">
            {field!(variable.path).input("Path", "")}
            <span class="namespace" title="Namespace">
                {"@"}{field!(variable.namespace).input("Namespace", DEFAULT_NAMESPACE)}
            </span>
        </div>
    };
    let body = field!(variable.items).text_pairs("item");
    entries.draw(Entry { pointer: &variable.handle.pointer, name, head, delete, body })
}

fn service(Row { part: service, name, delete, .. }: Row<NomadService>, entries: &Entries) -> Html {
    let head = html! {
        <div class="service">
            {field!(service.name).input("Name of service", "")}
            {field!(service.address).input("Address", "address")}
            {field!(service.port).input("Port", "")}
        </div>
    };
    let more = grid([
        field!(service.tags).field("Tags", "one a line"),
        field!(service.namespace).field("Namespace", DEFAULT_NAMESPACE),
        field!(service.job).field("Job", service.value.job()),
        field!(service.alloc_id).field("Allocation ID", service.value.alloc_id()),
        field!(service.id).field("Registration ID", "derived"),
    ]);
    let body = folded("Tags, namespace and IDs", false, more);
    entries.draw(Entry { pointer: &service.handle.pointer, name, head, delete, body })
}
