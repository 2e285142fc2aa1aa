//! Reads the JSON formats.

use std::collections::BTreeSet;

use super::cursor::{Cursor, Object};
use super::error::{ImportError, ImportErrorKind, Source};
use super::{Import, vault};
use crate::{Check, ConsulService, ConsulValue, DEFAULT_NAMESPACE, Format, Health, NomadService, NomadVariable};

pub(super) fn parse(source: Source<'_>) -> Result<Import, ImportError> {
    let root = Cursor::new(source)?;
    let items = if root.is_list() { root.items()? } else { vec![root] };
    let first = items
        .first()
        .ok_or_else(|| root.error(ImportErrorKind::Empty, "the list is empty: there is nothing to import"))?;
    let format =
        first.object().ok().and_then(|first| format_of(&first, root.is_list())).ok_or_else(|| unknown_format(root))?;
    let mut import = Import::new(format);
    let mut scopes = BTreeSet::new();
    for item in items {
        let item = item.object()?;
        let Import { stores, notes, .. } = &mut import;
        match format {
            Format::ConsulKeys | Format::ConsulExport => {
                let (key, value) = consul_key(&item, format, &mut scopes)?;
                if stores.consul.kv.insert(key.clone(), value).is_some() {
                    notes.push(format!("The key `{key}` comes more than once, and the last one counts."));
                }
            }
            Format::ConsulHealth => stores.consul.services.push(consul_health(&item, &mut scopes)?),
            Format::ConsulCatalog => stores.consul.services.push(consul_catalog(&item, &mut scopes)?),
            Format::NomadVariable | Format::NomadVariableList => stores.nomad.variables.push(nomad_variable(&item)?),
            Format::NomadServices => stores.nomad.services.push(nomad_service(&item)?),
            Format::VaultSecret => {
                let reply = vault::Unplaced::read(&item)?;
                import.format = reply.format();
                import.vault = Some(reply);
            }
            _ if item.has("files") => {
                import.stores = item.get("stores").map(Cursor::record).transpose()?.unwrap_or_default();
                import.env = item.read("env")?;
            }
            _ => import.stores = root.record()?,
        }
    }
    if !scopes.is_empty() {
        let scopes = Vec::from_iter(scopes).join(", ");
        import
            .notes
            .push(format!("Wadi's Consul has one partition and one namespace, which take the data of: {scopes}."));
    }
    Ok(import)
}

fn format_of(first: &Object<'_>, in_list: bool) -> Option<Format> {
    let has_all = |names: &[&str]| names.iter().all(|name| first.has(name));
    let has_any = |names: &[&str]| names.iter().any(|name| first.has(name));
    Some(match () {
        () if first.has("Key") => Format::ConsulKeys,
        () if has_all(&["key", "value"]) => Format::ConsulExport,
        () if has_all(&["Node", "Service"]) => Format::ConsulHealth,
        () if first.has("ServicePort") => Format::ConsulCatalog,
        () if has_all(&["ServiceName", "Port"]) => Format::NomadServices,
        () if first.has("Items") => Format::NomadVariable,
        () if first.has("Path") => Format::NomadVariableList,
        () if in_list => return None,
        () if has_any(&["request_id", "lease_id", "data"]) => Format::VaultSecret,
        () if has_any(&["consul", "vault", "nomad"]) || has_all(&["version", "files"]) || first.is_empty() => {
            Format::Stores
        }
        () => return None,
    })
}

fn unknown_format(root: Cursor<'_>) -> ImportError {
    let message = match root.object().and_then(|root| root.read::<Vec<String>>("errors")) {
        Ok(errors) if !errors.is_empty() => format!("this is an error from Vault, not data: {}", errors.join("; ")),
        _ => "this JSON is not a reply or an export of Consul, Vault or Nomad that Wadi knows".to_owned(),
    };
    ImportError::new(ImportErrorKind::UnknownFormat, message)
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

/// A default is left out, to keep scenarios and links short.
pub(super) fn unless_default(text: String, default: &str) -> String {
    if text == default { String::new() } else { text }
}

fn consul_key(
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

fn consul_health(item: &Object<'_>, scopes: &mut BTreeSet<String>) -> Result<ConsulService, ImportError> {
    let node = item.required("Node")?.object()?;
    let mut service = consul_service(&item.required("Service")?.object()?, ("Service", ""), &node, "Meta", scopes)?;
    for check in item.get("Checks").map(Cursor::items).transpose()?.unwrap_or_default() {
        service.status = service.status.max(check_status(&check.object()?)?);
    }
    Ok(service)
}

fn consul_catalog(item: &Object<'_>, scopes: &mut BTreeSet<String>) -> Result<ConsulService, ImportError> {
    consul_service(item, ("ServiceName", "Service"), item, "NodeMeta", scopes)
}

/// The two endpoints give the same facts. They differ in the field of the name and the prefix of all others.
fn consul_service(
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
    Ok(ConsulService {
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
    })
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

fn nomad_variable(item: &Object<'_>) -> Result<NomadVariable, ImportError> {
    Ok(NomadVariable {
        path: item.name("Path")?,
        namespace: unless_default(item.read("Namespace")?, DEFAULT_NAMESPACE),
        items: item.read("Items")?,
        ..NomadVariable::default()
    })
}

fn nomad_service(item: &Object<'_>) -> Result<NomadService, ImportError> {
    let defaults = NomadService::default();
    Ok(NomadService {
        name: item.name("ServiceName")?,
        port: item.read("Port")?,
        address: item.read("Address")?,
        tags: item.read("Tags")?,
        namespace: unless_default(item.read("Namespace")?, DEFAULT_NAMESPACE),
        id: item.read("ID")?,
        job: unless_default(item.read("JobID")?, defaults.job()),
        alloc_id: unless_default(item.read("AllocID")?, defaults.alloc_id()),
        ..defaults
    })
}
