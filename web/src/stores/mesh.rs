//! What Consul's mocks cannot derive: certificates, partitions and peerings.

use serde::Serialize;
use wadi_stores::{CaLeaf, CaRoot, Consul, ExportedService, ImportedService, Partition, Peering};
use yew::prelude::*;

use super::blocks::{folded, grid, section};
use crate::form::{Kind, Part, Row, field};
use crate::ui;

pub(super) fn form(consul: &Part<Consul>) -> Html {
    let leaves = field!(consul.ca_leaves).rows(Kind::inner("leaf certificate"), &|row| {
        card(&row.part.handle.pointer, row.rename, row.delete, leaf(&row.part))
    });
    let content = Html::from_iter([
        ui::note("A read that has no mock is reported as unknown. An empty mock says that there is nothing."),
        mock(&field!(consul.ca_roots), "Mock `caRoots`", "root certificate", |root| &root.name, root),
        mock(&field!(consul.partitions), "Mock `partitions`", "partition", |partition| &partition.name, partition),
        mock(&field!(consul.peerings), "Mock `peerings`", "peering", |peering| &peering.name, peering),
        mock(&field!(consul.exported_services), "Mock `exportedServices`", "export", |export| &export.service, export),
        mock(&field!(consul.imported_services), "Mock `importedServices`", "import", |import| &import.service, import),
        section("Leaf certificates", "`caLeaf`, by service name", leaves),
    ]);
    folded("Service mesh, partitions and peerings", false, content)
}

fn mock<T: Default + Serialize + 'static>(
    list: &Part<Option<Vec<T>>>,
    label: &'static str,
    noun: &'static str,
    name_of: fn(&T) -> &str,
    fields: fn(&Part<T>) -> Html,
) -> Html {
    let draw =
        |Row { part, name, delete, .. }: Row<T>| card(&part.handle.pointer, ui::code(name), delete, fields(&part));
    let rows = list.inner().map(|list| list.rows(Kind::inner(noun), name_of, &draw));
    Html::from_iter([list.presence(label, Vec::new), rows.unwrap_or_default()])
}

fn card(pointer: &AttrValue, title: Html, delete: Html, body: Html) -> Html {
    html! {
        <div class="entry" data-pointer={pointer}>
            <div class="entry-head"><div class="entry-title">{title}</div>{delete}</div>
            {body}
        </div>
    }
}

fn root(root: &Part<CaRoot>) -> Html {
    grid([
        field!(root.name).field("Name", ""),
        field!(root.id).field("ID", ""),
        field!(root.active).checkbox("Active"),
        field!(root.root_cert_pem).long_field("Certificate (PEM)"),
    ])
}

fn leaf(leaf: &Part<CaLeaf>) -> Html {
    grid([
        field!(leaf.serial_number).field("Serial number", ""),
        field!(leaf.service_uri).field("Service URI", "spiffe://…"),
        field!(leaf.valid_after).field("Valid after", "RFC 3339"),
        field!(leaf.valid_before).field("Valid before", "RFC 3339"),
        field!(leaf.cert_pem).long_field("Certificate (PEM)"),
        field!(leaf.private_key_pem).long_field("Private key (PEM)"),
    ])
}

fn partition(partition: &Part<Partition>) -> Html {
    grid([field!(partition.name).field("Name", ""), field!(partition.description).field("Description", "")])
}

fn peering(peering: &Part<Peering>) -> Html {
    let meta = field!(peering.meta);
    let fields = grid([
        field!(peering.name).field("Name", ""),
        field!(peering.id).field("ID", ""),
        field!(peering.partition).field("Partition", ""),
        field!(peering.state).field("State", "such as ACTIVE"),
        field!(peering.peer_id).field("Peer ID", ""),
        field!(peering.peer_server_name).field("Peer server name", ""),
        field!(peering.peer_server_addresses).field("Peer server addresses", "one a line"),
        field!(peering.imported_services).field("Imported services", "one a line"),
        field!(peering.exported_services).field("Exported services", "one a line"),
        field!(peering.remote_partition).field("Remote partition", ""),
        field!(peering.remote_datacenter).field("Remote datacenter", ""),
    ]);
    Html::from_iter([fields, meta.captioned("Meta", meta.text_pairs("meta key"))])
}

fn export(export: &Part<ExportedService>) -> Html {
    grid([
        field!(export.service).field("Service", ""),
        field!(export.partition).field("Partition", "default"),
        field!(export.consumer_peers).field("Consumer peers", "one a line"),
        field!(export.consumer_partitions).field("Consumer partitions", "one a line"),
    ])
}

fn import(import: &Part<ImportedService>) -> Html {
    grid([
        field!(import.service).field("Service", ""),
        field!(import.partition).field("Partition", "default"),
        field!(import.namespace).field("Namespace", ""),
        field!(import.source_partition).field("Source partition", ""),
    ])
}
