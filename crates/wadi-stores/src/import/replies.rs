//! Reads the JSON formats.

use std::collections::BTreeSet;

use super::cursor::{Cursor, Object};
use super::error::{ImportError, ImportErrorKind, Source};
use super::vault::Unplaced;
use super::{Import, consul};
use crate::{DATACENTER, DEFAULT_NAMESPACE, Format, NomadService, NomadVariable};

pub(super) fn parse(source: Source<'_>) -> Result<Import, ImportError> {
    let root = Cursor::new(source)?;
    let items = if root.is_list() { root.items()? } else { vec![root] };
    let first = items
        .first()
        .ok_or_else(|| root.error(ImportErrorKind::Empty, "the list is empty: there is nothing to import"))?;
    if first.is_text() {
        return Ok(Import::of_vault(Unplaced::of_names(root.record()?)));
    }
    let Some(format) = first.object().ok().and_then(|first| format_of(&first, root.is_list())) else {
        return bare_fields(root);
    };
    let mut import = Import::new(format);
    let mut scopes = BTreeSet::new();
    for item in items {
        let item = item.object()?;
        let Import { stores, notes, .. } = &mut import;
        match format {
            Format::ConsulKeys | Format::ConsulExport => {
                let (key, value) = consul::key(&item, format, &mut scopes)?;
                if item.read::<u64>("Flags")? != 0 || item.read::<u64>("flags")? != 0 {
                    notes.push(format!("Wadi's Consul keeps no flags, so those of `{key}` are 0."));
                }
                if stores.consul.kv.insert(key.clone(), value).is_some() {
                    notes.push(format!("The key `{key}` comes more than once, and the last one counts."));
                }
            }
            Format::ConsulHealth => stores.consul.services.push(consul::health(&item, &mut scopes)?),
            Format::ConsulCatalog => stores.consul.services.push(consul::catalog(&item, &mut scopes)?),
            Format::NomadVariable | Format::NomadVariableList => import.add_variable(nomad_variable(&item)?),
            Format::NomadServices => stores.nomad.services.push(nomad_service(&item)?),
            Format::VaultSecret => import = Import::of_vault(Unplaced::read(&item)?),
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

/// A lone object may be a secret's fields, which can have any names, so one telling name is not enough for it.
fn format_of(first: &Object<'_>, in_list: bool) -> Option<Format> {
    let has_all = |names: &[&str]| names.iter().all(|name| first.has(name));
    let has_any = |names: &[&str]| names.iter().any(|name| first.has(name));
    let holds_more_than_text = |name: &str| first.has(name) && !first.get(name).is_some_and(Cursor::is_text);
    let is_reply = |names: &[&str]| in_list || has_any(names) || first.names().count() == 1;
    Some(match () {
        () if first.has("Key") && is_reply(&["Value", "CreateIndex"]) => Format::ConsulKeys,
        () if has_all(&["key", "value"]) && (is_reply(&["flags"]) || first.names().count() == 2) => {
            Format::ConsulExport
        }
        () if first.has("Node") && holds_more_than_text("Service") => Format::ConsulHealth,
        () if holds_more_than_text("ServicePort") => Format::ConsulCatalog,
        () if first.has("ServiceName") && holds_more_than_text("Port") => Format::NomadServices,
        () if holds_more_than_text("Items") => Format::NomadVariable,
        () if first.has("Path") && is_reply(&["Namespace", "CreateIndex"]) => Format::NomadVariableList,
        () if in_list => return None,
        () if has_any(&["request_id", "lease_id"]) || holds_more_than_text("data") => Format::VaultSecret,
        () if ["consul", "vault", "nomad"].into_iter().any(holds_more_than_text) => Format::Stores,
        () if has_all(&["version", "files"]) || first.is_empty() => Format::Stores,
        () => return None,
    })
}

fn bare_fields(root: Cursor<'_>) -> Result<Import, ImportError> {
    let message = match root.object().map(|root| root.read::<Vec<String>>("errors").unwrap_or_default()) {
        Ok(errors) if errors.is_empty() => {
            let mut import = Import::of_vault(Unplaced::of_fields(root.record()?));
            let note = "This JSON is not a server's reply, so it is read as the fields of one Vault secret, which \
                        `vault kv get -field=data -format=json` prints.";
            import.notes.push(note.to_owned());
            return Ok(import);
        }
        Ok(errors) => format!("this is an error from Vault, not data: {}", errors.join("; ")),
        Err(_) => "this JSON is not a reply or an export of Consul, Vault or Nomad that Wadi knows".to_owned(),
    };
    Err(ImportError::new(ImportErrorKind::UnknownFormat, message))
}

/// A default is left out, to keep scenarios and links short.
pub(super) fn unless_default(text: String, default: &str) -> String {
    if text == default { String::new() } else { text }
}

fn nomad_variable(item: &Object<'_>) -> Result<NomadVariable, ImportError> {
    Ok(NomadVariable {
        path: item.read("Path")?,
        namespace: unless_default(item.read("Namespace")?, DEFAULT_NAMESPACE),
        items: item.read("Items")?,
        ..NomadVariable::default()
    })
}

fn nomad_service(item: &Object<'_>) -> Result<NomadService, ImportError> {
    let defaults = NomadService::default();
    let mut service = NomadService {
        name: item.name("ServiceName")?,
        port: item.read("Port")?,
        address: item.read("Address")?,
        tags: item.read("Tags")?,
        namespace: unless_default(item.read("Namespace")?, DEFAULT_NAMESPACE),
        id: item.read("ID")?,
        job: unless_default(item.read("JobID")?, defaults.job()),
        alloc_id: unless_default(item.read("AllocID")?, defaults.alloc_id()),
        ..defaults
    };
    service.set_datacenter(unless_default(item.read("Datacenter")?, DATACENTER));
    Ok(service)
}
