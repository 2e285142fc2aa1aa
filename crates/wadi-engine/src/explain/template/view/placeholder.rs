//! Makes up store entries of the shape that a template uses. They are used only when a person asks for that.

use serde_json::{Value as Json, json};
use wadi_reads::{ConsulScope, Dependency, FailureKind, HealthQuery, Problem, Read};
use wadi_scenario::PatchOperation;
use wadi_stores::pointer::Token;
use wadi_stores::{DEFAULT_NAMESPACE, Entry, MountType, Stores};
use wadi_template::Value;

use super::shape::Shape;
use super::values::{follow, secret_fields_path};
use super::{Lookup, PassView, Site};
use crate::explain::problem::stored_paths::is_storable;

/// No more versions of a secret than this are made up.
const MAX_VERSIONS: usize = 100;
const CONSUL_SERVICES: &str = "/stores/consul/services/-";

/// A text for the value of the call at `site`.
pub(crate) fn text<'a>(view: PassView<'a>, site: Site<'a>, name: &str) -> String {
    Shape::of_site(view, site, &[]).text(name)
}

fn add(path: String, value: Json) -> PatchOperation {
    PatchOperation::Add { path, value }
}

/// The changes that give a read something to find. There are none where no entry would answer it.
pub(crate) fn entry(view: PassView<'_>, read: &Read) -> Vec<PatchOperation> {
    let (mut shape, stores) = (Shape::of_read(view, read), &*view.template.scenario().stores);
    let inside = |folder: &str| format!("{}/example", folder.trim_end_matches('/')).trim_start_matches('/').to_owned();
    vec![match (&*read.dependency, view.problem(read)) {
        (Dependency::VaultRead { path, .. } | Dependency::VaultWrite { path, .. }, Some(problem)) => {
            let version = if let Dependency::VaultRead { parameters, .. } = &*read.dependency {
                version_in(parameters)
            } else {
                1
            };
            return secret(stores, path, problem, shape.take("Data"), version);
        }
        (_, Some(Problem::MockMissing(mock))) => {
            add(mock.entry.pointer(), serde_json::from_str(mock.blank).unwrap_or_default())
        }
        (_, Some(Problem::Failed(_))) => return Vec::new(),
        (Dependency::Key { key, scope, .. }, _) => {
            let name =
                if is_elsewhere(view, scope) { format!("{key}@{}", scope.named_datacenter()) } else { key.clone() };
            add(Entry::ConsulKey(name).pointer(), shape.text(key).into())
        }
        (Dependency::KeyList { prefix, .. }, _) => return keys(prefix, shape),
        (Dependency::Health(query), _) => {
            let mut instance = consul_service(stores, query, shape.instance());
            if is_elsewhere(view, &query.scope) {
                instance["datacenter"] = query.scope.named_datacenter().into();
            }
            add(CONSUL_SERVICES.into(), instance)
        }
        (Dependency::Services(_), _) => add(CONSUL_SERVICES.into(), service("example", "", &mut shape.instance())),
        (Dependency::NomadServices { .. }, _) => add(
            "/stores/nomad/services/-".into(),
            with_namespace(service("example", "", &mut shape.instance()), view.template.namespace()),
        ),
        (Dependency::VaultList { path }, _) => return listed_secret(stores, path),
        (Dependency::NomadService { name, tag, .. }, _) => add(
            "/stores/nomad/services/-".into(),
            with_namespace(service(name, tag, &mut shape.instance()), view.template.namespace()),
        ),
        (Dependency::Variable { query, .. }, _) if is_storable(&query.path) => {
            variable(&query.path, &query.namespace, shape)
        }
        (Dependency::VariableList(query), _) if is_storable(&inside(&query.path)) => {
            variable(&inside(&query.path), &query.namespace, Shape::default())
        }
        _ => return Vec::new(),
    }]
}

/// Whether a read names another datacenter than the task's own.
fn is_elsewhere(view: PassView<'_>, scope: &ConsulScope) -> bool {
    let named = view.template.scenario().stores.consul.named_datacenters();
    named.contains(scope.named_datacenter())
        && view.template.env().get("NOMAD_DC").is_none_or(|own| own != scope.named_datacenter())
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
    items.fields.extend(shape.fields);
    let entry = json!({ "path": path, "items": items.object(|shape, name| shape.text(name).into()) });
    add("/stores/nomad/variables/-".into(), with_namespace(entry, namespace))
}

/// `instance` is what the template does with each one.
fn service(name: &str, tag: &str, instance: &mut Shape) -> Json {
    let asked = Vec::from_iter(Some(tag.to_owned()).filter(|tag| !tag.is_empty()));
    let tags = instance.fields.remove("Tags").map_or(asked.clone(), |used| used.texts(asked));
    // The instances for two tags of one service should not look alike.
    let host = 10 + tag.bytes().map(usize::from).sum::<usize>() % 240;
    json!({ "name": name, "address": format!("192.0.2.{host}"), "port": 8080, "tags": tags })
}

/// An instance that passes the query's filters.
fn consul_service(stores: &Stores, query: &HealthQuery, mut instance: Shape) -> Json {
    let HealthQuery { name, tag, filters, connect, .. } = query;
    let mut entry = service(name, tag, &mut instance);
    let status = filters.first().filter(|_| !filters.iter().any(|state| state == "any" || state == "passing"));
    let marks = [tag.as_str(), status.map_or("", String::as_str), if *connect { "connect" } else { "" }];
    if marks.iter().any(|mark| !mark.is_empty()) {
        entry["id"] =
            marks.iter().filter(|mark| !mark.is_empty()).fold(name.clone(), |id, mark| id + "-" + mark).into();
    }
    if let Some(status) = status {
        entry["status"] = status.as_str().into();
    }
    if *connect {
        entry["connect"] = true.into();
    }
    // On the default node, it would change the address of the instances that are there.
    if stores.consul.services.iter().any(|other| !other.node_address.is_empty() || !other.node_meta.is_empty()) {
        entry["node"] = "example-node".into();
    }
    if let Some(meta) = instance.fields.remove("ServiceMeta") {
        entry["meta"] = meta.object(|shape, name| shape.text(name).into());
    }
    entry
}

/// The keys of a folder. Where the template makes a map of them, they are those that it takes from the map.
fn keys(prefix: &str, mut shape: Shape) -> Vec<PatchOperation> {
    let folder = format!("{}/", prefix.trim_matches('/'));
    let mut pending = match shape.exploded.take() {
        Some(map) => vec![(folder.trim_matches('/').to_owned(), *map)],
        None => {
            let pair = shape.elements.unwrap_or_default();
            let name = pair.fields.get("Key").and_then(Shape::compared).unwrap_or_else(|| "example".into());
            return vec![add(
                Entry::ConsulKey(format!("{folder}{name}").trim_start_matches('/').into()).pointer(),
                pair.text("value").into(),
            )];
        }
    };
    let mut added = Vec::new();
    while let Some((path, mut shape)) = pending.pop() {
        let inner = shape.elements.take().map(|element| ("example".to_owned(), *element));
        if shape.fields.is_empty() && inner.is_none() {
            let key =
                if added.is_empty() && path == folder.trim_matches('/') { format!("{path}/example") } else { path };
            added.push(add(Entry::ConsulKey(key.trim_start_matches('/').into()).pointer(), shape.text(&key).into()));
        } else {
            pending
                .extend(shape.fields.into_iter().chain(inner).map(|(name, shape)| (format!("{path}/{name}"), shape)));
        }
    }
    added
}

/// A secret for `secrets` to list. Its fields come once a template reads it.
fn listed_secret(stores: &Stores, path: &str) -> Vec<PatchOperation> {
    let (mount, inner) = path.split_once('/').unwrap_or((path, ""));
    let below_metadata = inner.strip_prefix("metadata").filter(|rest| rest.is_empty() || rest.starts_with('/'));
    let name = format!("{}/example", below_metadata.unwrap_or(inner));
    let secret = Entry::VaultSecret { mount: mount.into(), path: name.trim_start_matches('/').into() };
    let kind = if below_metadata.is_some() { MountType::KvV2 } else { MountType::KvV1 };
    let engine = add(format!("/stores/vault/mounts/{}", Token(mount)), json!({ "type": kind }));
    let engine = Some(engine).filter(|_| !stores.vault.mounts.contains_key(mount));
    engine.into_iter().chain([add(secret.pointer(), json!({ "name": "example-name" }))]).collect()
}

/// Whether a placeholder is one text that no use asked anything of.
pub(crate) fn is_plain_text(entry: &[PatchOperation]) -> bool {
    matches!(entry, [PatchOperation::Add { value: Json::String(text), .. }] if text.starts_with("example-"))
}

/// The change that gives tags to the instances whose `.Tags`, at `site`, has too few.
pub(crate) fn tags<'a>(view: PassView<'a>, site: Site<'a>) -> Option<PatchOperation> {
    let last = view.outline.givers(site).find_map(|giver| giver.operand.fields.last())?;
    let instance =
        instance_where(view, site, |instance| !instance.field("Tags").is_true()).filter(|_| last.name() == "Tags")?;
    Some(add(format!("{}/tags", instance.pointer()), Shape::of_site(view, site, &[]).texts(Vec::new()).into()))
}

/// The entry of the first instance with some property, among those that the site's value comes from.
fn instance_where<'a>(view: PassView<'a>, site: Site<'a>, is_wanted: impl Fn(&Value) -> bool) -> Option<Entry> {
    let (_, read) = view.source(site)?;
    view.template.run()?.reads.element_entry(read, read.value.as_list()?.iter().position(is_wanted)?)
}

/// The version that a read of a secret asks for, or else the first.
fn version_in(parameters: &[(String, String)]) -> usize {
    let asked = parameters.iter().find(|(name, _)| name == "version").and_then(|(_, number)| number.parse().ok());
    asked.filter(|version| (1..=MAX_VERSIONS).contains(version)).unwrap_or(1)
}

/// `data` is what the template does with the secret's `.Data`.
fn secret(stores: &Stores, path: &str, problem: &Problem, mut data: Shape, version: usize) -> Vec<PatchOperation> {
    let is_nested = data.fields.contains_key("data");
    data.fields.remove("metadata");
    let fields = if is_nested { data.take("data") } else { data }.object(Shape::json);
    let (mount, inner) = path.split_once('/').unwrap_or((path, ""));
    let is_versioned = is_nested || version > 1 || inner.starts_with("data/");
    let versions = if version > 1 { vec![fields.clone(); version].into() } else { fields.clone() };
    let new_mount = || {
        let (kind, inner) = if is_versioned {
            (MountType::KvV2, inner.strip_prefix("data/").unwrap_or(inner))
        } else {
            (MountType::KvV1, inner)
        };
        let secret = Entry::VaultSecret { mount: mount.into(), path: inner.into() };
        vec![
            add(format!("/stores/vault/mounts/{}", Token(mount)), json!({ "type": kind })),
            add(secret.pointer(), versions.clone()),
        ]
    };
    match problem {
        Problem::MockMissing(mock) => vec![add(mock.entry.pointer(), json!({ "data": fields }))],
        Problem::Failed(failure) => match &failure.kind {
            FailureKind::NoSuchSecret(entry) => vec![add(entry.pointer(), versions)],
            FailureKind::NoSuchVersion { secret: entry @ Entry::VaultSecret { mount, path }, .. } => {
                let stored = stores.vault.mounts.get(mount).and_then(|engine| engine.secrets.get(path));
                let mut all: Vec<Json> =
                    stored.iter().flat_map(|secret| &secret.versions).map(|it| json!(it)).collect();
                all.resize(version.max(all.len()), fields);
                vec![add(entry.pointer(), all.into())]
            }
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
    let lacks_it =
        |instance: &Value| instance.field("ServiceMeta").as_map().is_some_and(|meta| meta.get(name.as_str()).is_none());
    let follows_meta =
        view.outline.upstream(site).iter().flat_map(|it| &it.operand.fields).any(|field| field.name() == "ServiceMeta");
    if follows_meta && let Some(instance) = instance_where(view, site, lacks_it) {
        return Some(add(format!("{}/meta/{}", instance.pointer(), Token(name)), shape.text(name).into()));
    }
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
