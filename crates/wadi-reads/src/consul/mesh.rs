//! Consul's service mesh and Enterprise endpoints, whose replies come from the scenario's mocks.

use wadi_functions::time::TIME;
use wadi_stores::{Consul, Entry};
use wadi_template::types::{BOOL, STRING, STRING_MAP, STRINGS, UINT64};
use wadi_template::{Type, Value, functions};

use crate::answer::{Answer, Data};
use crate::go::{self, empty, joined, pointer_to, slice_of};
use crate::query::Scanner;
use crate::reads::ask;
use crate::{Dependency, Problem};

functions! {
    pub(crate) static FUNCTIONS;

    /// The root certificates of the service mesh.
    #[example(r#"{{ range caRoots }}{{ .RootCertPEM }}{{ end }}"# => "ROOT CERTIFICATE")]
    "caRoots"(call; _ignored: ...string) -> CA_ROOTS {
        ask(call, Dependency::CaRoots, Value::zero(&CA_ROOTS))
    }

    /// A service's certificate and private key in the service mesh.
    #[example(
        r#"{{ with caLeaf "web" }}{{ .CertPEM }}, {{ .PrivateKeyPEM }}{{ end }}"#
        => "LEAF CERTIFICATE, LEAF KEY"
    )]
    "caLeaf"(call; service: ...string) -> any {
        match service.first().and_then(Value::as_str).filter(|name| !name.is_empty()) {
            Some(name) => ask(call, Dependency::CaLeaf { service: name.to_string() }, Value::Nil),
            None => Ok(Value::Nil),
        }
    }

    /// The admin partitions of Consul Enterprise.
    #[example(r#"{{ range partitions }}{{ .Name }} {{ end }}"# => "billing default ")]
    "partitions"(call) -> PARTITIONS {
        ask(call, Dependency::Partitions, empty(&PARTITIONS))
    }

    /// The peerings with other Consul clusters, of one partition with `?partition=name`.
    #[example(r#"{{ range peerings }}{{ .Name }} is {{ .PeeringState }}{{ end }}"# => "east is ACTIVE")]
    "peerings"(call; query: ...string) -> PEERINGS {
        let query = joined(query, "");
        let mut scanner = Scanner::new("list.peering", &query);
        let scope = scanner.parameters();
        scanner.finish()?;
        let partition = scope.names(call)?.partition;
        ask(call, Dependency::Peerings { partition }, empty(&PEERINGS))
    }

    /// The services that a partition offers to peers and other partitions.
    #[example(
        r#"{{ range exportedServices "default" }}{{ .Service }} to {{ .Consumers.Peers }}{{ end }}"#
        => "web to [east]"
    )]
    "exportedServices"(call; partition: ...string) -> EXPORTED_SERVICES {
        if partition.len() > 1 {
            return Err("exportedServices: wrong number of arguments, expected 0 or 1".into());
        }
        ask(call, Dependency::ExportedServices { partition: joined(partition, "") }, empty(&EXPORTED_SERVICES))
    }

    /// The services that a partition gets from others.
    #[example(
        r#"{{ range importedServices "default" }}{{ .Service }} from {{ .SourcePartition }}{{ end }}"#
        => "ledger from billing"
    )]
    "importedServices"(call, partition: string) -> IMPORTED_SERVICES {
        if partition.is_empty() {
            return Err("importedServices: partition name is required".into());
        }
        ask(call, Dependency::ImportedServices { partition: partition.to_string() }, empty(&IMPORTED_SERVICES))
    }
}

/// The mocked items that `keeps` accepts.
fn mocked<T: Clone>(
    mock: &Option<Vec<T>>,
    entry: &Entry,
    what: &str,
    keeps: impl Fn(&T) -> bool,
) -> Result<Vec<T>, Problem> {
    let items = mock.as_ref().ok_or_else(|| Problem::mock_missing(what, entry.clone(), "[]"))?;
    Ok(items.iter().filter(|item| keeps(item)).cloned().collect())
}

fn same_partition(left: &str, right: &str) -> bool {
    left == right || [left, right].iter().all(|name| matches!(*name, "" | "default"))
}

#[inline(never)]
pub(crate) fn fetch_roots(consul: &Consul) -> Answer {
    let roots = mocked(&consul.ca_roots, &Entry::CaRoots, "the service mesh's root certificates", |_| true)?;
    Ok(Data::of(go::pointers(&CA_ROOTS, roots.into_iter().map(CaRoot)), Entry::CaRoots))
}

#[inline(never)]
pub(crate) fn fetch_leaf(consul: &Consul, service: &str) -> Answer {
    let entry = Entry::CaLeaf(service.to_owned());
    match consul.ca_leaves.get(service) {
        Some(leaf) => {
            Ok(Data::of(Value::pointer(&LEAF_POINTER, Value::object(Leaf(service.to_owned(), leaf.clone()))), entry))
        }
        None => Err(Problem::mock_missing(format!("a leaf certificate for `{service}`"), entry, "{}")),
    }
}

#[inline(never)]
pub(crate) fn fetch_partitions(consul: &Consul) -> Answer {
    let mut partitions = mocked(&consul.partitions, &Entry::Partitions, "Consul's partitions", |_| true)?;
    partitions.sort_by(|left, right| left.name.cmp(&right.name));
    Ok(Data::of(go::pointers(&PARTITIONS, partitions.into_iter().map(Partition)), Entry::Partitions))
}

#[inline(never)]
pub(crate) fn fetch_peerings(consul: &Consul, partition: &str) -> Answer {
    let entry = Entry::Peerings;
    let mut peerings =
        mocked(&consul.peerings, &entry, "Consul's peerings", |peering| same_partition(&peering.partition, partition))?;
    peerings.sort_by(|left, right| (&left.state, &left.name).cmp(&(&right.state, &right.name)));
    Ok(Data::of(go::pointers(&PEERINGS, peerings.into_iter().map(Peering)), entry))
}

#[inline(never)]
pub(crate) fn fetch_exported(consul: &Consul, partition: &str) -> Answer {
    let (entry, what) = (Entry::ExportedServices, "Consul's exported services");
    let mut services =
        mocked(&consul.exported_services, &entry, what, |service| same_partition(&service.partition, partition))?;
    services.sort_by(|left, right| left.service.cmp(&right.service));
    Ok(Data::of(Value::list(&EXPORTED_SERVICES, services.into_iter().map(Exported).map(Value::object)), entry))
}

#[inline(never)]
pub(crate) fn fetch_imported(consul: &Consul, partition: &str) -> Answer {
    let (entry, what) = (Entry::ImportedServices, "Consul's imported services");
    let mut services =
        mocked(&consul.imported_services, &entry, what, |service| same_partition(&service.partition, partition))?;
    services.sort_by(|left, right| left.service.cmp(&right.service));
    Ok(Data::of(Value::list(&IMPORTED_SERVICES, services.into_iter().map(Imported).map(Value::object)), entry))
}

struct CaRoot(wadi_stores::CaRoot);

go_struct! {
    CA_ROOT, CA_ROOT_POINTER, CA_ROOTS = "api.CARoot";
    |root: CaRoot| {
        "ID": STRING = &root.0.id,
        "Name": STRING = &root.0.name,
        "RootCertPEM" as "RootCert": STRING = &root.0.root_cert_pem,
        "Active": BOOL = root.0.active,
        "CreateIndex": UINT64 = go::index(),
        "ModifyIndex": UINT64 = go::index(),
    }
}

/// A service's name and its certificate.
struct Leaf(String, wadi_stores::CaLeaf);

go_struct! {
    LEAF, LEAF_POINTER = "api.LeafCert";
    |leaf: Leaf| {
        "SerialNumber": STRING = &leaf.1.serial_number,
        "CertPEM" as ",omitempty": STRING = &leaf.1.cert_pem,
        "PrivateKeyPEM" as ",omitempty": STRING = &leaf.1.private_key_pem,
        "Service": STRING = &leaf.0,
        "ServiceURI": STRING = &leaf.1.service_uri,
        "ValidAfter": TIME = go::time(&leaf.1.valid_after),
        "ValidBefore": TIME = go::time(&leaf.1.valid_before),
        "CreateIndex": UINT64 = go::index(),
        "ModifyIndex": UINT64 = go::index(),
    }
}

struct Partition(wadi_stores::Partition);

go_struct! {
    PARTITION, PARTITION_POINTER, PARTITIONS = "dependency.Partition";
    |partition: Partition| {
        "Name": STRING = &partition.0.name,
        "Description": STRING = &partition.0.description,
    }
}

struct Peering(wadi_stores::Peering);

go_struct! {
    PEERING, PEERING_POINTER, PEERINGS = "dependency.Peering";
    |peering: Peering| {
        "ID": STRING = &peering.0.id,
        "Name": STRING = &peering.0.name,
        "Partition": STRING = &peering.0.partition,
        "Meta": STRING_MAP = go::string_map(&peering.0.meta),
        "PeeringState": STRING = &peering.0.state,
        "PeerID": STRING = &peering.0.peer_id,
        "PeerServerName": STRING = &peering.0.peer_server_name,
        "PeerServerAddresses": STRINGS = Value::strings(&peering.0.peer_server_addresses),
        "StreamStatus": STREAM_STATUS = Value::object(StreamStatus(peering.0.clone())),
        "Remote": REMOTE = Value::record(&REMOTE, vec![
            (&peering.0.remote_partition).into(),
            (&peering.0.remote_datacenter).into(),
        ]),
    }
}

static TIME_POINTER: Type = pointer_to("*time.Time", &TIME);

struct StreamStatus(wadi_stores::Peering);

go_struct! {
    STREAM_STATUS = "dependency.PeeringStreamStatus";
    |status: StreamStatus| {
        "ImportedServices": STRINGS = Value::strings(&status.0.imported_services),
        "ExportedServices": STRINGS = Value::strings(&status.0.exported_services),
        "LastHeartbeat": TIME_POINTER,
        "LastReceive": TIME_POINTER,
        "LastSend": TIME_POINTER,
    }
}

go_struct! {
    REMOTE = "dependency.PeeringRemoteInfo";
    { "Partition": STRING, "Datacenter": STRING, }
}

static EXPORTED_SERVICES: Type = slice_of("[]dependency.ExportedService", &EXPORTED_SERVICE);

struct Exported(wadi_stores::ExportedService);

// consul-template never fills in `Partition` and `Namespace`.
go_struct! {
    EXPORTED_SERVICE = "dependency.ExportedService";
    |exported: Exported| {
        "Service": STRING = &exported.0.service,
        "Partition": STRING,
        "Namespace": STRING,
        "Consumers": CONSUMERS = Value::record(&CONSUMERS, vec![
            Value::strings(&exported.0.consumer_peers),
            Value::strings(&exported.0.consumer_partitions),
        ]),
    }
}

go_struct! {
    CONSUMERS = "dependency.ResolvedConsumers";
    { "Peers": STRINGS, "Partitions": STRINGS, }
}

static IMPORTED_SERVICES: Type = slice_of("[]dependency.ImportedService", &IMPORTED_SERVICE);

struct Imported(wadi_stores::ImportedService);

go_struct! {
    IMPORTED_SERVICE = "dependency.ImportedService";
    |imported: Imported| {
        "Service": STRING = &imported.0.service,
        "Namespace": STRING = &imported.0.namespace,
        "SourcePartition": STRING = &imported.0.source_partition,
    }
}
