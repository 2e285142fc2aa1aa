//! Makes up store entries of the shape that a template uses. They are only ever offered, never used silently.

use std::collections::BTreeMap;

use serde_json::{Value as Json, json};
use wadi_reads::{Dependency, FailureKind, Problem, Read};
use wadi_scenario::PatchOperation;
use wadi_stores::pointer::Token;
use wadi_stores::{DEFAULT_NAMESPACE, Entry, MountType};
use wadi_template::Map;
use wadi_template::syntax::{FieldName, Keyword, Term};

use super::flow::Consumer;
use super::outline::{Purpose, Site};
use super::scene::{Scene, follow};

/// How many uses of a value are followed.
const MAX_USES: usize = 200;
/// Functions whose result is used as their argument would be.
const TRANSPARENT: [&str; 7] = ["print", "trimSpace", "trim", "toString", "or", "and", "default"];

/// What a template expects of a value, going by what it does with it.
#[derive(Default)]
struct Shape {
    fields: BTreeMap<String, Shape>,
    elements: Option<Box<Shape>>,
    /// What the value's text is parsed into.
    parsed: Option<Box<Shape>>,
    /// A text that suits the function that it is given to.
    sample: Option<&'static str>,
}

impl Shape {
    fn at(&mut self, fields: &[FieldName]) -> &mut Self {
        fields.iter().fold(self, |shape, field| shape.fields.entry(field.name().into()).or_default())
    }

    fn take(&mut self, name: &str) -> Self {
        self.fields.remove(name).unwrap_or_default()
    }

    fn json(&self, name: &str) -> Json {
        match &self.elements {
            _ if !self.fields.is_empty() => {
                self.fields.iter().map(|(name, shape)| (name.clone(), shape.json(name))).collect()
            }
            Some(element) => json!([element.json(name)]),
            None => self.text(name).into(),
        }
    }

    fn text(&self, name: &str) -> String {
        match (self.fields.get("Value"), &self.parsed, self.sample) {
            (Some(value), ..) if value.parsed.is_some() || value.sample.is_some() => value.text(name),
            (_, Some(parsed), _) => {
                if parsed.fields.is_empty() && parsed.elements.is_none() { json!({}) } else { parsed.json(name) }
                    .to_string()
            }
            (.., Some(sample)) => sample.into(),
            _ if name.to_lowercase().ends_with("port") => "8080".into(),
            _ => format!("example-{}", name.rsplit('/').next().unwrap_or_default().to_lowercase()),
        }
    }

    /// The fields as an object, with one made-up field if the template names none.
    fn object(mut self, value: impl Fn(&Shape, &str) -> Json) -> Json {
        if self.fields.is_empty() {
            self.fields.insert("name".into(), self.elements.take().map(|element| *element).unwrap_or_default());
        }
        self.fields.iter().map(|(name, shape)| (name.clone(), value(shape, name))).collect()
    }
}

struct Uses<'a> {
    scene: Scene<'a>,
    fuel: usize,
}

impl<'a> Uses<'a> {
    fn of(scene: Scene<'a>, site: Site<'a>, fields: &[FieldName]) -> Shape {
        let mut shape = Shape::default();
        Self { scene, fuel: MAX_USES }.follow(site, shape.at(fields));
        shape
    }

    fn follow(&mut self, site: Site<'a>, shape: &mut Shape) {
        let outline = self.scene.outline;
        let Some(consumer) = outline.consumer(site).filter(|_| self.fuel > 0) else { return };
        self.fuel -= 1;
        match consumer {
            Consumer::Fields(group) => self.follow(group, shape.at(&group.operand.fields)),
            Consumer::Action(Purpose::Print | Purpose::TemplateData) => {}
            Consumer::Action(purpose) => {
                let shape = if purpose == Purpose::Block(Keyword::Range) {
                    shape.elements.get_or_insert_default()
                } else {
                    shape
                };
                let is_use = |other: &&Site<'a>| {
                    !matches!(other.operand.term, Term::Group(_))
                        && outline.giver(**other).is_some_and(|giver| giver.tag == site.tag)
                };
                for other in outline.sites.iter().filter(is_use) {
                    self.follow(*other, shape.at(&other.operand.fields));
                }
            }
            Consumer::Command(head, index) => match outline.consuming_function(site).unwrap_or_default() {
                "index" | "get" if index == 0 => {
                    let keys = head.command().arguments.iter().skip(1);
                    let inner = keys.fold(shape, |shape, key| match &key.term {
                        Term::String(name) => {
                            shape.fields.entry(String::from_utf8_lossy(name.bytes()).into()).or_default()
                        }
                        _ => shape.elements.get_or_insert_default(),
                    });
                    self.follow(head, inner);
                }
                "parseJSON" | "parseYAML" | "fromJson" | "mustFromJson" => {
                    self.follow(head, shape.parsed.get_or_insert_default())
                }
                "parseInt" | "parseUint" | "parseFloat" | "atoi" | "int" | "int64" | "loop" => shape.sample = Some("1"),
                "parseBool" => shape.sample = Some("true"),
                "base64Decode" | "base64URLDecode" | "b64dec" => shape.sample = Some("ZXhhbXBsZQ=="),
                name if TRANSPARENT.contains(&name) => self.follow(head, shape),
                _ => {}
            },
        }
    }
}

/// A text for the value of the call at `site`.
pub(crate) fn text<'a>(scene: Scene<'a>, site: Site<'a>, name: &str) -> String {
    Uses::of(scene, site, &[]).text(name)
}

fn add(path: String, value: Json) -> PatchOperation {
    PatchOperation::Add { path, value }
}

/// The changes that give a read something to find. There are none where no entry would answer it.
pub(crate) fn entry(scene: Scene<'_>, read: &Read) -> Vec<PatchOperation> {
    // Every call that asks for the same thing says more about its shape.
    let mut shape = Shape::default();
    let mut uses = Uses { scene, fuel: MAX_USES };
    for same in scene.pass.reads.iter().filter(|other| other.dependency == read.dependency).take(MAX_USES) {
        scene
            .outline
            .command_at(same.span)
            .into_iter()
            .for_each(|head| uses.follow(head, shape.at(&head.operand.fields)));
    }
    let with_namespace = |mut entry: Json, namespace: &str| {
        if let Some(fields) = entry.as_object_mut().filter(|_| namespace != DEFAULT_NAMESPACE && namespace != "*") {
            fields.insert("namespace".into(), namespace.into());
        }
        entry
    };
    let variable = |path: &str, namespace: &str, mut shape: Shape| {
        let mut items = shape.take("ItemsMap");
        shape.fields.retain(|name, _| !["Keys", "Values", "Tuples", "Metadata", "Parent"].contains(&name.as_str()));
        items.fields.append(&mut shape.fields);
        let entry = json!({ "path": path, "items": items.object(|shape, name| shape.text(name).into()) });
        add("/stores/nomad/variables/-".into(), with_namespace(entry, namespace))
    };
    let service = |name: &str, tag: &str| json!({ "name": name, "address": "192.0.2.10", "port": 8080, "tags": Vec::from_iter(Some(tag).filter(|tag| !tag.is_empty())) });
    let inside = |folder: &str| format!("{}/example", folder.trim_end_matches('/')).trim_start_matches('/').to_owned();
    vec![match (&*read.dependency, scene.run.reads.problem(read)) {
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
        (Dependency::NomadService { name, tag, .. }, _) => add(
            "/stores/nomad/services/-".into(),
            with_namespace(service(name, tag), &scene.subject.task.access.namespace),
        ),
        (Dependency::Variable { query, .. }, _) => variable(&query.path, &query.namespace, shape),
        (Dependency::VariableList(query), _) => variable(&inside(&query.path), &query.namespace, Shape::default()),
        _ => return Vec::new(),
    }]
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

/// The change that adds the key `name`, which `site` found absent, to the secret or variable whose own fields `map` holds.
pub(crate) fn field<'a>(
    scene: Scene<'a>,
    site: Site<'a>,
    index: Option<usize>,
    name: &str,
    map: &Map,
) -> Option<PatchOperation> {
    let (_, read) = scene.source(site)?;
    let shape = Uses::of(scene, site, index.map_or(&[], |index| &site.operand.fields[index + 1..]));
    let entry = scene.run.reads.entries(read).into_iter().next()?;
    let holds = |path: &str| {
        follow(&read.value, path).is_some_and(|found| found.indirect().as_map().is_some_and(|own| own.is_same(map)))
    };
    let (place, value) = match &entry {
        Entry::NomadVariable(_) if holds("") => ("/items".into(), shape.text(name).into()),
        Entry::VaultReply(_) if holds(".Data") => ("/data".into(), shape.json(name)),
        Entry::VaultSecret { mount, path } if holds(super::fields::secret_fields_path(&read.value)) => {
            let versions = scene.subject.scenario.stores.vault.mounts.get(mount)?.secrets.get(path)?.versions.len();
            (if versions > 1 { format!("/{}", versions - 1) } else { String::new() }, shape.json(name))
        }
        _ => return None,
    };
    Some(add(format!("{}{place}/{}", entry.pointer(), Token(name)), value))
}
