//! Shows the values that a store entry gives a template.

use wadi_reads::types::VAR_ITEM;
use wadi_scenario::Scenario;
use wadi_scenario::assist::{EntryView, Sample};
use wadi_stores::{DEFAULT_NAMESPACE, Entry, Health, MountType, Stores};
use wadi_template::strconv::quote;
use wadi_template::{Budget, Value};

use super::{sample, traced};
use crate::explain::template::view::values::{field_names, is_identifier, member};

const MAX_SAMPLES: usize = 200;
const MAX_DEPTH: usize = 5;

/// The store entry at a JSON Pointer, as a template sees it.
pub fn view_entry(scenario: &Scenario, pointer: &str) -> Option<EntryView> {
    let entry = Entry::from_pointer(pointer)?;
    let read = call_for(&scenario.stores, &entry)?;
    let mut probe = Scenario::template(format!("{{{{ $_ := {read} }}}}"));
    probe.stores = scenario.stores.clone();
    let evaluation = traced(&probe, &mut Budget::default());
    let run = evaluation.task_templates().first()?.run;
    let asked = run.last.reads.first().filter(|_| run.last.is_informed())?;
    let mut samples = vec![sample(&read, &asked.value)];
    // A service is one of its list, and inside `range` the dot is that one.
    let is_ours = |index: &usize| run.reads.element_entry(asked, *index).as_ref() == Some(&entry);
    let element = asked.value.as_list().and_then(|list| list.get((0..list.len()).find(is_ours).unwrap_or(0)));
    samples.extend(element.map(|element| sample(".", element)));
    add_inside(&mut samples, "", element.unwrap_or(&asked.value), 0);
    Some(EntryView { read, samples })
}

fn call_for(stores: &Stores, entry: &Entry) -> Option<String> {
    let call = |function: &str, query: &str| format!("{function} {}", quote(query));
    Some(match entry {
        Entry::ConsulKey(key) => call("key", key),
        Entry::ConsulService(position) => {
            let service = stores.consul.services.get(*position)?;
            call("service", &format!("{}{}", service.name, if service.status == Health::Passing { "" } else { "|any" }))
        }
        Entry::CaRoots => "caRoots".into(),
        Entry::CaLeaf(service) => call("caLeaf", service),
        Entry::Partitions => "partitions".into(),
        Entry::Peerings => "peerings".into(),
        Entry::ExportedServices => call("exportedServices", "default"),
        Entry::ImportedServices => call("importedServices", "default"),
        Entry::VaultSecret { mount, path } => {
            let api = if stores.vault.mounts.get(mount)?.r#type == MountType::KvV2 { "data/" } else { "" };
            call("secret", &format!("{}/{api}{path}", mount.trim_matches('/')))
        }
        Entry::VaultReply(path) => call("secret", path),
        Entry::NomadVariable(position) => match stores.nomad.variables.get(*position)? {
            variable if variable.namespace() == DEFAULT_NAMESPACE => call("nomadVar", &variable.path),
            variable => call("nomadVar", &format!("{}@{}", variable.path, variable.namespace)),
        },
        Entry::NomadService(position) => call("nomadService", &stores.nomad.services.get(*position)?.name),
    })
}

/// Adds what lies inside a value that `path` reaches.
fn add_inside(samples: &mut Vec<Sample>, path: &str, value: &Value, depth: usize) {
    let mut names = if value.is(&VAR_ITEM) { vec!["Value".into()] } else { field_names(value) };
    // What people come for is a secret's own data, not its lease.
    names.sort_by_key(|name| name != "Data");
    for name in names {
        let Some(inner) = member(value, &name).filter(|_| samples.len() < MAX_SAMPLES && depth < MAX_DEPTH) else {
            return;
        };
        let holder = if path.is_empty() { "." } else { path };
        let path =
            if is_identifier(&name) { format!("{path}.{name}") } else { format!("(index {holder} {})", quote(&name)) };
        samples.push(sample(&path, &inner));
        if inner.is(&VAR_ITEM) || inner.stringer().is_none() {
            add_inside(samples, &path, &inner, depth + 1);
        }
    }
}
