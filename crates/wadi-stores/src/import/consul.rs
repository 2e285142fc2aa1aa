//! Reads Consul's keys and services.

use std::collections::{BTreeMap, BTreeSet};

use super::cursor::{Cursor, Object};
use super::error::{ImportError, ImportErrorKind};
use super::replies::unless_default;
use crate::{
    Check, Consul, ConsulService, ConsulValue, DATACENTER, Fields, Format, Health, Instance, Json, ServiceAddress,
    Weights,
};

pub(super) fn key(
    item: &Object<'_>,
    format: Format,
    scopes: &mut BTreeSet<String>,
) -> Result<(String, ConsulValue), ImportError> {
    note_scopes(item, scopes)?;
    let (key, value) = if format == Format::ConsulKeys { ("Key", "Value") } else { ("key", "value") };
    let key = item.name(key)?;
    match ConsulValue::from_base64(&item.read::<String>(value)?) {
        Ok(value) => Ok((key, value)),
        Err(_) => Err(item.required(value)?.error(
            ImportErrorKind::Base64,
            format!("the value of `{key}` is not base64: Consul sends every value encoded, such as `VGlt` for `Tim`"),
        )),
    }
}

pub(super) fn health(item: &Object<'_>, scopes: &mut BTreeSet<String>) -> Result<ConsulService, ImportError> {
    let node = item.required("Node")?.object()?;
    let mut service = instance(&item.required("Service")?.object()?, ("Service", ""), &node, "Meta", scopes)?;
    for check in item.get("Checks").map(Cursor::items).transpose()?.unwrap_or_default() {
        service.status = service.status.max(check_status(&check.object()?)?);
    }
    Ok(service)
}

pub(super) fn catalog(item: &Object<'_>, scopes: &mut BTreeSet<String>) -> Result<ConsulService, ImportError> {
    instance(item, ("ServiceName", "Service"), item, "NodeMeta", scopes)
}

/// The two endpoints give the same facts. They differ in the field of the name and the prefix of all others.
fn instance(
    service: &Object<'_>,
    (name, prefix): (&str, &str),
    node: &Object<'_>,
    node_meta: &str,
    scopes: &mut BTreeSet<String>,
) -> Result<ConsulService, ImportError> {
    note_scopes(service, scopes)?;
    let field = |name| format!("{prefix}{name}");
    let (name, defaults) = (service.name(name)?, ConsulService::default());
    let connect = service.get(&field("Connect")).map(|connect| connect.object()?.read("Native")).transpose()?;
    let mut instance = ConsulService {
        id: unless_default(service.read(&field("ID"))?, &name),
        name,
        port: service.read(&field("Port"))?,
        address: service.read(&field("Address"))?,
        tags: service.read(&field("Tags"))?,
        meta: service.read(&field("Meta"))?,
        connect: connect.unwrap_or_default(),
        node: unless_default(node.read("Node")?, defaults.node()),
        node_address: unless_default(node.read("Address")?, defaults.node_address()),
        node_meta: node.read(node_meta)?,
        ..defaults
    };
    instance.set_datacenter(unless_default(node.read("Datacenter")?, DATACENTER));
    instance.set_weights(service.get(&field("Weights")).map(weights).transpose()?.filter(|it| *it != Weights::even()));
    instance.set_tagged_addresses(service.get(&field("TaggedAddresses")).map_or(Ok(BTreeMap::new()), addresses)?);
    let node_addresses = node.read("TaggedAddresses")?;
    if Instance::alone(&instance).node.tagged_addresses().as_ref() != Some(&node_addresses) {
        instance.set_node_tagged_addresses(node_addresses);
    }
    instance.set_enable_tag_override(service.read(&field("EnableTagOverride"))?);
    // Consul sends an empty skeleton for a service that is no proxy.
    let proxy: Fields = service.read(&field("Proxy"))?;
    if !proxy.values().all(Json::is_blank) {
        instance.set_proxy(proxy);
    }
    Ok(instance)
}

fn weights(weights: Cursor<'_>) -> Result<Weights, ImportError> {
    let weights = weights.object()?;
    Ok(Weights { passing: weights.read("Passing")?, warning: weights.read("Warning")?, ..Weights::default() })
}

fn addresses(by_tag: Cursor<'_>) -> Result<BTreeMap<String, ServiceAddress>, ImportError> {
    let (by_tag, mut addresses) = (by_tag.object()?, BTreeMap::new());
    for tag in by_tag.names() {
        let given = by_tag.required(tag)?.object()?;
        let (address, port) = (given.read("Address")?, given.read("Port")?);
        addresses.insert(tag.to_owned(), ServiceAddress { address, port, ..ServiceAddress::default() });
    }
    Ok(addresses)
}

fn check_status(check: &Object<'_>) -> Result<Health, ImportError> {
    let id: String = check.read("CheckID")?;
    if id == Check::NODE_MAINTENANCE || id.starts_with(Check::SERVICE_MAINTENANCE) {
        return Ok(Health::Maintenance);
    }
    let status = check.required("Status")?;
    Health::from_name(&check.read::<String>("Status")?)
        .ok_or_else(|| status.error(ImportErrorKind::Field, "`Status` must be `passing`, `warning` or `critical`"))
}

/// A real reply is of one datacenter, which is the task's own unless the stores know it as another.
pub(super) fn settle_datacenter(services: &mut [ConsulService], existing: &Consul) -> Option<String> {
    let name = services.first()?.datacenter();
    let is_own = !name.is_empty()
        && services.iter().all(|service| service.named_datacenter() == name)
        && !existing.named_datacenters().contains(&*name);
    is_own.then(|| {
        services.iter_mut().for_each(|service| service.set_datacenter(String::new()));
        format!(
            "The services of `{name}` are put in the task's own datacenter. To read them with `@{name}`, first add that \
             to Consul's other datacenters."
        )
    })
}

/// Collects the partitions and namespaces of Consul Enterprise that are not the default.
fn note_scopes(item: &Object<'_>, scopes: &mut BTreeSet<String>) -> Result<(), ImportError> {
    for field in ["Partition", "Namespace", "partition", "namespace"] {
        let name = unless_default(item.read(field)?, "default");
        if !name.is_empty() {
            scopes.insert(format!("{} `{name}`", field.to_ascii_lowercase()));
        }
    }
    Ok(())
}
