//! Writes the stores in the formats that [`import`](crate::import) reads.

use std::collections::BTreeMap;

use crate::json::fields;
use crate::wire::{self, Wire, object};
use crate::{Entry, Format, Instance, Json, MountType, Mounted, NomadVariable, Stores, VaultReply};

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

/// All that a format can hold: one document, one for each secret or variable, or none if there is nothing.
pub fn export(stores: &Stores, env: &BTreeMap<String, String>, format: Format) -> Vec<Document> {
    let Stores { consul, nomad, .. } = stores;
    let list = |name, items: Vec<Wire>| {
        Vec::from_iter((!items.is_empty()).then(|| Document::new(name, Wire::List(items).to_text())))
    };
    let services = |wire: fn(Instance<'_>) -> Wire| {
        let catalog = stores.catalog();
        let instances =
            catalog.nodes().flat_map(|node| catalog.instances_on(node)).map(|number| catalog.instance(number));
        let mut instances: Vec<_> = instances.filter(|instance| instance.position.is_some()).collect();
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

fn vault_secrets(stores: &Stores) -> Vec<Document> {
    let is_vault = |entry: &Entry| entry.store() == crate::Store::Vault;
    let views = stores.entries().into_iter().filter(is_vault).filter_map(|entry| stores.wire_view(&entry));
    views.map(|view| Document::from_vault(view.request.trim_start_matches("GET /v1/"), view.body)).collect()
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
    let line = |(name, value): (&String, &String)| {
        if value.chars().all(crate::commands::is_plain) {
            format!("{name}={value}\n")
        } else if !value.contains(['\'', '\n', '\r']) {
            format!("{name}='{value}'\n")
        } else {
            let escapes = [("\\", "\\\\"), ("\"", "\\\""), ("$", "\\$"), ("`", "\\`"), ("\n", "\\n"), ("\r", "\\r")];
            format!("{name}=\"{}\"\n", escapes.iter().fold(value.clone(), |value, (from, to)| value.replace(from, to)))
        }
    };
    env.iter().map(line).collect()
}
