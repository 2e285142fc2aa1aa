//! Writes the stores in the formats that [`import`](crate::import) reads.

use std::collections::{BTreeMap, BTreeSet};

use crate::json::fields;
use crate::wire::{self, Wire, object};
use crate::{
    DATACENTER, Entry, Format, Instance, Json, MountType, Mounted, NomadVariable, Secret, Store, Stores, VaultReply,
};

/// A file to save.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Document {
    /// A file name that is safe on any system.
    pub name: String,
    /// The path to give when importing it, where it is a reply of Vault.
    pub vault_path: Option<String>,
    pub text: String,
}

impl Document {
    fn new(name: &str, text: String) -> Self {
        let name = name.replace(|c: char| !c.is_alphanumeric() && !"._-".contains(c), "_");
        Self { name, vault_path: None, text }
    }

    fn from_vault(path: &str, text: String) -> Self {
        Self { vault_path: Some(path.to_owned()), ..Self::new(&format!("vault-{path}.json"), text) }
    }
}

/// All that a format can hold: one document, one for each variable or version of a secret, or none if there is nothing.
pub fn export(stores: &Stores, env: &BTreeMap<String, String>, format: Format) -> Vec<Document> {
    let mut documents = documents(stores, env, format);
    // `a/b` and `a_b` have the same safe name, and saving one must not overwrite the other.
    let mut taken = BTreeSet::new();
    for (position, Document { name, .. }) in documents.iter_mut().enumerate() {
        while !taken.insert(name.to_lowercase()) {
            *name = format!("{}-{name}", position + 1);
        }
    }
    documents
}

fn documents(stores: &Stores, env: &BTreeMap<String, String>, format: Format) -> Vec<Document> {
    let Stores { consul, nomad, .. } = stores;
    let list = |name, items: Vec<Wire>| {
        Vec::from_iter((!items.is_empty()).then(|| Document::new(name, Wire::List(items).to_text())))
    };
    let services = |wire: fn(Instance<'_>) -> Wire| {
        let mut datacenters = consul.named_datacenters();
        datacenters.insert(DATACENTER);
        let catalogs: Vec<_> = datacenters.into_iter().map(|name| stores.catalog(name)).collect();
        let mut instances = Vec::new();
        for catalog in &catalogs {
            let numbers = catalog.nodes().flat_map(|node| catalog.instances_on(node));
            instances.extend(numbers.map(|number| catalog.instance(number)).filter(|it| it.position.is_some()));
        }
        instances.sort_by_key(|instance| instance.position);
        instances.into_iter().map(wire).collect()
    };
    let variables = |extension, text: fn(&NomadVariable) -> String| {
        let name = |variable: &NomadVariable| format!("{}-{}.nv.{extension}", variable.namespace(), variable.path);
        nomad.variables.iter().map(|variable| Document::new(&name(variable), text(variable))).collect()
    };
    match format {
        Format::Stores => vec![Document::new("stores.json", stores.to_pretty_json())],
        Format::ConsulExport => {
            let keys = consul
                .kv
                .iter()
                .map(|(key, value)| object! { "key": key.as_str(), "flags": 0, "value": value.to_base64() });
            list("consul-kv-export.json", keys.collect())
        }
        Format::ConsulKeys => {
            list("consul-kv.json", consul.kv.iter().map(|(key, value)| wire::consul_key(key, value)).collect())
        }
        Format::ConsulHealth => list("consul-health.json", services(wire::consul_health)),
        Format::ConsulCatalog => list("consul-catalog.json", services(wire::consul_catalog)),
        Format::VaultSecret => vault_secrets(stores),
        Format::VaultList => vault_lists(stores),
        Format::NomadVariable => variables("json", |variable| wire::nomad_variable(variable, true).to_text()),
        Format::NomadVariableHcl => variables("hcl", variable_hcl),
        Format::NomadVariableList => list(
            "nomad-variables.json",
            nomad.variables.iter().map(|variable| wire::nomad_variable(variable, false)).collect(),
        ),
        Format::NomadServices => {
            let services =
                nomad.services.iter().enumerate().map(|(position, service)| wire::nomad_service(service, position));
            list("nomad-services.json", services.collect())
        }
        Format::Env => Vec::from_iter((!env.is_empty()).then(|| Document::new("wadi.env", env_file(env)))),
    }
}

impl Stores {
    /// The stores as indented JSON, for a file.
    pub fn to_pretty_json(&self) -> String {
        serde_json::to_string_pretty(self).expect("keys are text and numbers are JSON") + "\n"
    }
}

/// Every version, oldest first and with its numbers as typed, so that importing them all gives the same secrets.
fn vault_secrets(stores: &Stores) -> Vec<Document> {
    let mut documents = Vec::new();
    for entry in stores.entries().into_iter().filter(|entry| entry.store() == Store::Vault) {
        let Some(view) = stores.wire_view(&entry) else { continue };
        let path = view.request.trim_start_matches("GET /v1/");
        let Some(secret) = versioned_secret(stores, &entry) else {
            documents.push(Document::from_vault(path, view.body));
            continue;
        };
        for (number, fields) in (1..).zip(&secret.versions) {
            let is_newest = number == secret.versions.len();
            // Importing a later version makes the deleted ones before it.
            let Some(reply) = secret.exact_reply_v2(number).filter(|_| is_newest || fields.is_some()) else { continue };
            let path = if is_newest { path.to_owned() } else { format!("{path}?version={number}") };
            documents.push(Document::from_vault(&path, wire::key_value_reply(&reply, fields.is_none()).to_text()));
        }
    }
    documents
}

fn versioned_secret<'a>(stores: &'a Stores, entry: &Entry) -> Option<&'a Secret> {
    let Entry::VaultSecret { mount, path } = entry else { return None };
    stores.vault.mounts.get(mount).filter(|mount| mount.r#type == MountType::KvV2)?.secrets.get(path)
}

fn vault_lists(stores: &Stores) -> Vec<Document> {
    let mounts = stores.vault.mounts.iter().filter(|(_, mount)| !mount.secrets.is_empty());
    let document = |(name, mount): (&String, &crate::Mount)| {
        let root = Mounted { name, mount, rest: if mount.r#type == MountType::KvV2 { "metadata" } else { "" } };
        let keys = Json::Array(root.list().into_iter().map(Json::from).collect());
        let reply = VaultReply { data: fields([("keys", keys)]), ..VaultReply::default() };
        Document::from_vault(&format!("{}/{}", root.prefix(), root.rest), wire::vault_reply(&reply, "kv").to_text())
    };
    mounts.map(document).collect()
}

fn variable_hcl(variable: &NomadVariable) -> String {
    let items: String =
        variable.items.iter().map(|(name, value)| format!("  {} = {}\n", hcl_text(name), hcl_text(value))).collect();
    format!(
        "namespace = {}\npath      = {}\n\nitems = {{\n{items}}}\n",
        hcl_text(variable.namespace()),
        hcl_text(&variable.path)
    )
}

/// A quoted string. HCL has no `\b` or `\f`, and would evaluate `${` and `%{`.
fn hcl_text(text: &str) -> String {
    let escape = |c: char| match c {
        '"' | '\\' | '\n' | '\r' | '\t' => c.escape_default().to_string(),
        c if c.is_control() => format!("\\u{:04x}", u32::from(c)),
        c => c.into(),
    };
    let escaped: String = text.chars().map(escape).collect();
    format!("\"{}\"", escaped.replace("${", "$\\u007b").replace("%{", "%\\u007b"))
}

fn env_file(env: &BTreeMap<String, String>) -> String {
    let quoted = |text: &String| {
        if !text.contains(['\'', '\n', '\r']) {
            return format!("'{text}'");
        }
        let escapes = [("\\", "\\\\"), ("\"", "\\\""), ("$", "\\$"), ("`", "\\`"), ("\n", "\\n"), ("\r", "\\r")];
        format!("\"{}\"", escapes.iter().fold(text.clone(), |text, (from, to)| text.replace(from, to)))
    };
    let line = |(name, value): (&String, &String)| {
        let name = if crate::import::is_plain_env_name(name) { name.clone() } else { quoted(name) };
        let value = if value.chars().all(crate::commands::is_plain) { value.clone() } else { quoted(value) };
        format!("{name}={value}\n")
    };
    env.iter().map(line).collect()
}
