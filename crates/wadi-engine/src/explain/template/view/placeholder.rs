//! Makes up store entries of the shape that a template uses. They are only ever offered, never used silently.

use serde_json::{Value as Json, json};
use wadi_reads::{Dependency, FailureKind, Problem, Read};
use wadi_scenario::PatchOperation;
use wadi_stores::pointer::Token;
use wadi_stores::{DEFAULT_NAMESPACE, Entry, MountType};

use super::shape::Shape;
use super::values::{follow, secret_fields_path};
use super::{Lookup, PassView, Site};

/// A text for the value of the call at `site`.
pub(crate) fn text<'a>(view: PassView<'a>, site: Site<'a>, name: &str) -> String {
    Shape::of_site(view, site, &[]).text(name)
}

fn add(path: String, value: Json) -> PatchOperation {
    PatchOperation::Add { path, value }
}

/// The changes that give a read something to find. There are none where no entry would answer it.
pub(crate) fn entry(view: PassView<'_>, read: &Read) -> Vec<PatchOperation> {
    let mut shape = Shape::of_read(view, read);
    let inside = |folder: &str| format!("{}/example", folder.trim_end_matches('/')).trim_start_matches('/').to_owned();
    vec![match (&*read.dependency, view.problem(read)) {
        (Dependency::VaultRead { path, .. } | Dependency::VaultWrite { path, .. }, Some(problem)) => {
            return secret(path, problem, shape.take("Data"));
        }
        (_, Some(Problem::MockMissing(mock))) => {
            add(mock.entry.pointer(), serde_json::from_str(mock.blank).unwrap_or_default())
        }
        (_, Some(Problem::Failed(_))) => return Vec::new(),
        (Dependency::Key { key, .. }, _) => add(Entry::ConsulKey(key.clone()).pointer(), shape.text(key).into()),
        (Dependency::KeyList { prefix, .. }, _) => {
            add(Entry::ConsulKey(inside(prefix)).pointer(), shape.elements.unwrap_or_default().text("value").into())
        }
        (Dependency::Health(query), _) if !query.connect => {
            add("/stores/consul/services/-".into(), service(&query.name, &query.tag))
        }
        (Dependency::NomadService { name, tag, .. }, _) => {
            add("/stores/nomad/services/-".into(), with_namespace(service(name, tag), view.template.namespace()))
        }
        (Dependency::Variable { query, .. }, _) => variable(&query.path, &query.namespace, shape),
        (Dependency::VariableList(query), _) => variable(&inside(&query.path), &query.namespace, Shape::default()),
        _ => return Vec::new(),
    }]
}

fn with_namespace(mut entry: Json, namespace: &str) -> Json {
    if let Some(fields) = entry.as_object_mut().filter(|_| namespace != DEFAULT_NAMESPACE && namespace != "*") {
        fields.insert("namespace".into(), namespace.into());
    }
    entry
}

fn variable(path: &str, namespace: &str, mut shape: Shape) -> PatchOperation {
    let mut items = shape.take("ItemsMap");
    shape.fields.retain(|name, _| !["Keys", "Values", "Tuples", "Metadata", "Parent"].contains(&name.as_str()));
    items.fields.append(&mut shape.fields);
    let entry = json!({ "path": path, "items": items.object(|shape, name| shape.text(name).into()) });
    add("/stores/nomad/variables/-".into(), with_namespace(entry, namespace))
}

fn service(name: &str, tag: &str) -> Json {
    let tags = Vec::from_iter(Some(tag).filter(|tag| !tag.is_empty()));
    json!({ "name": name, "address": "192.0.2.10", "port": 8080, "tags": tags })
}

/// `data` is what the template does with the secret's `.Data`.
fn secret(path: &str, problem: &Problem, mut data: Shape) -> Vec<PatchOperation> {
    let is_nested = data.fields.contains_key("data");
    data.fields.remove("metadata");
    let fields = if is_nested { data.take("data") } else { data }.object(Shape::json);
    let (mount, inner) = path.split_once('/').unwrap_or((path, ""));
    let is_versioned = is_nested || inner.starts_with("data/");
    let new_mount = || {
        let (kind, inner) = if is_versioned {
            (MountType::KvV2, inner.strip_prefix("data/").unwrap_or(inner))
        } else {
            (MountType::KvV1, inner)
        };
        let secret = Entry::VaultSecret { mount: mount.into(), path: inner.into() };
        vec![
            add(format!("/stores/vault/mounts/{}", Token(mount)), json!({ "type": kind })),
            add(secret.pointer(), fields.clone()),
        ]
    };
    match problem {
        Problem::MockMissing(mock) => vec![add(mock.entry.pointer(), json!({ "data": fields }))],
        Problem::Failed(failure) => match &failure.kind {
            FailureKind::NoSuchSecret(entry) => vec![add(entry.pointer(), fields)],
            FailureKind::NoSuchMount if !inner.is_empty() => new_mount(),
            _ => Vec::new(),
        },
        Problem::Blocked => Vec::new(),
    }
}

/// The change that adds an absent key to the secret or variable whose own fields lack it.
pub(crate) fn field(lookup: &Lookup<'_>) -> Option<PatchOperation> {
    let (view, site, name, map) = (lookup.view, lookup.site, &lookup.name, lookup.receiver.as_map()?);
    let (_, read) = view.source(site)?;
    let shape = Shape::of_site(view, site, lookup.later_fields());
    let entry = view.entries(read).into_iter().next()?;
    let holds = |path: &str| {
        follow(&read.value, path).is_some_and(|found| found.indirect().as_map().is_some_and(|own| own.is_same(map)))
    };
    let (place, value) = match &entry {
        Entry::NomadVariable(_) if holds("") => ("/items".into(), shape.text(name).into()),
        Entry::VaultReply(_) if holds(".Data") => ("/data".into(), shape.json(name)),
        Entry::VaultSecret { mount, path } if holds(secret_fields_path(&read.value)) => {
            let versions = view.template.scenario().stores.vault.mounts.get(mount)?.secrets.get(path)?.versions.len();
            (if versions > 1 { format!("/{}", versions - 1) } else { String::new() }, shape.json(name))
        }
        _ => return None,
    };
    Some(add(format!("{}{place}/{}", entry.pointer(), Token(name)), value))
}
