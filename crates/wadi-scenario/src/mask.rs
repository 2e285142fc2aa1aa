//! Takes secrets out of a scenario before it is shared.

use std::collections::{BTreeMap, BTreeSet};
use std::iter::successors;
use std::sync::Arc;

use wadi_stores::pointer::{Token, steps};
use wadi_stores::record::Walk;
use wadi_stores::{ConsulValue, Entry, Fields, Json, Stores};

use crate::placeholder::{each_scalar, is_placeholder, placeholder, varied};
use crate::{PatchOperation, Scenario, Step};

/// What each byte of a value that is not text becomes.
const MASKED_BYTE: u8 = 0xff;
/// How many placeholders of one shape are tried for a value that a step brings.
const MAX_VARIANTS: usize = 64;

/// Which values are replaced with placeholders. Names, paths and source files always stay.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Masking {
    /// The fields of Vault's secrets.
    pub vault: bool,
    /// The items of Nomad's variables.
    pub nomad: bool,
    /// Mocked replies: Vault's, the service mesh's certificates and those of `plugin`.
    pub replies: bool,
    /// The values of Consul's keys.
    pub consul: bool,
    pub env: bool,
    /// The `-var` values, and the metadata and payload of a dispatch.
    pub vars: bool,
}

impl Masking {
    pub const NONE: Self = Self { vault: false, nomad: false, replies: false, consul: false, env: false, vars: false };
    pub const ALL: Self = Self { vault: true, nomad: true, replies: true, consul: true, env: true, vars: true };

    /// The chosen kinds, by the names of their fields.
    fn kinds(self) -> Vec<&'static str> {
        let Self { vault, nomad, replies, consul, env, vars } = self;
        let all = [
            (vault, "vault"),
            (nomad, "nomad"),
            (replies, "replies"),
            (consul, "consul"),
            (env, "env"),
            (vars, "vars"),
        ];
        all.into_iter().filter_map(|(is_chosen, kind)| is_chosen.then_some(kind)).collect()
    }
}

/// Masks what is meant to be secret: Vault, Nomad's variables and mocked replies.
impl Default for Masking {
    fn default() -> Self {
        Self { vault: true, nomad: true, replies: true, ..Self::NONE }
    }
}

/// A store entry, variable or reply that holds placeholders in place of its real values.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Placeholder {
    /// Its JSON Pointer in the scenario.
    pub pointer: String,
    /// Such as `Vault secret secret/app`.
    pub label: String,
}

impl Scenario {
    /// A copy with placeholders of the same shape: JSON stays JSON with its keys, a number a number, a list a list.
    /// The copy knows its [`placeholders`](Self::placeholders).
    ///
    /// A misspelt field may hold a secret too, so any masking covers the unknown fields.
    pub fn masked(&self, masking: Masking) -> Self {
        let (mut masked, mut kinds) = (self.clone(), self.masked_kinds());
        if masking == Masking::NONE {
            return masked;
        }
        masked.edit_unknown(mask_fields);
        for kind in masking.kinds() {
            masked.each_value(kind, &mut |_, value| {
                if value.mask(&mut placeholder) {
                    kinds.insert(kind.to_owned());
                }
            });
        }
        if !self.steps().is_empty() {
            let stages = mask_stages(self.stages(), masking, &mut kinds);
            masked.stores = self.stores.clone();
            masked.restage(&stages, mask_patch);
        }
        masked.set_masked_kinds(kinds);
        masked
    }

    /// What was masked, and has not been given other values since.
    pub fn placeholders(&self) -> Vec<Placeholder> {
        let mut all = self.placeholders_at_start();
        let stages = if self.masked_kinds().is_empty() { Vec::new() } else { self.stages() };
        for (index, stores) in stages.into_iter().skip(1).enumerate() {
            for Placeholder { label, .. } in (Self { stores, ..self.clone() }).placeholders_at_start() {
                if all.iter().all(|known| known.label != label) {
                    all.push(Placeholder { pointer: format!("/steps/{index}"), label });
                }
            }
        }
        all
    }

    fn placeholders_at_start(&self) -> Vec<Placeholder> {
        let mut pointers = Vec::new();
        let masked = self.masked_kinds();
        for kind in Masking::ALL.kinds().into_iter().filter(|kind| masked.contains(*kind)) {
            self.clone().each_value(kind, &mut |pointer, value| {
                if pointers.last().is_none_or(|last| last != pointer) && value.is_placeholder() {
                    pointers.push(pointer.to_owned());
                }
            });
        }
        pointers.into_iter().map(|pointer| Placeholder { label: self.label_of(&pointer), pointer }).collect()
    }

    /// This scenario with another's stores and steps, whose placeholders stay known as such.
    pub fn with_stores_of(mut self, other: &Self) -> Self {
        self.stores = other.stores.clone();
        self.set_steps(other.steps());
        self.set_masked_kinds(&self.masked_kinds() | &other.masked_kinds());
        self
    }

    fn label_of(&self, pointer: &str) -> String {
        match (Entry::from_pointer(pointer), steps(pointer).as_deref()) {
            (Some(entry), _) => entry.label(&self.stores),
            (None, Some([field, name])) if field == "env" => format!("environment variable {name}"),
            (None, Some([field, name])) if field == "vars" => format!("variable {name}"),
            (None, Some([field, name])) if field == "dispatch_meta" => format!("dispatch meta {name}"),
            (None, Some([_])) => "dispatch payload".to_owned(),
            (None, Some([_, command])) => format!("reply of plugin {command}"),
            _ => pointer.to_owned(),
        }
    }

    /// Calls `visit` on each value of a kind, with the pointer of what holds it.
    fn each_value(&mut self, kind: &str, visit: &mut Visit<'_>) {
        let mut named = |field: &str, texts: &mut BTreeMap<String, String>| {
            texts.iter_mut().for_each(|(name, text)| visit(&format!("/{field}/{}", Token(name)), Value::Text(text)));
        };
        match kind {
            "env" => named("env", &mut self.env),
            "replies" => named("plugins", &mut self.plugins),
            "vars" => {
                let (mut meta, mut payload) = (self.dispatch_meta(), self.dispatch_payload());
                named("vars", &mut self.vars);
                named("dispatch_meta", &mut meta);
                visit("/dispatch_payload", Value::Text(&mut payload));
                self.set_dispatch_meta(meta);
                self.set_dispatch_payload(payload);
            }
            _ => {}
        }
        each_stored_value(Arc::make_mut(&mut self.stores), kind, visit);
    }
}

/// A value that a step brings gets a placeholder that no other has, or the step might no longer change anything.
fn mask_stages(mut stages: Vec<Arc<Stores>>, masking: Masking, kinds: &mut BTreeSet<String>) -> Vec<Arc<Stores>> {
    let (mut given, mut taken) = (BTreeMap::<String, String>::new(), BTreeSet::new());
    for (number, stores) in stages.iter_mut().map(Arc::make_mut).enumerate() {
        stores.edit_unknown(mask_fields);
        for kind in masking.kinds() {
            each_stored_value(stores, kind, &mut |_, value| {
                let mut distinct = |text: &str| {
                    let fresh = || {
                        let variants = successors(Some(placeholder(text)), |last| varied(last));
                        let unused = variants.take(MAX_VARIANTS).find(|it| number == 0 || !taken.contains(it));
                        unused.unwrap_or_else(|| placeholder(text))
                    };
                    let masked = given.entry(text.to_owned()).or_insert_with(fresh).clone();
                    taken.insert(masked.clone());
                    masked
                };
                if value.mask(&mut distinct) {
                    kinds.insert(kind.to_owned());
                }
            });
        }
    }
    stages
}

/// Nothing tells where the values of a step that does not apply would go, so all of them are masked.
fn mask_patch(step: &mut Step) {
    for operation in &mut step.patch {
        if let PatchOperation::Add { value, .. } | PatchOperation::Replace { value, .. } = operation {
            let mut json: Json = value.to_string().parse().unwrap_or_default();
            each_scalar(&mut json, &mut |text| *text = placeholder(text));
            *value = json.to_string().parse().unwrap_or_default();
        }
    }
}

fn mask_fields(fields: &mut Fields) {
    in_fields(fields, &mut |text| *text = placeholder(text));
}

type Visit<'a> = dyn FnMut(&str, Value<'_>) + 'a;

enum Value<'a> {
    Text(&'a mut String),
    Consul(&'a mut ConsulValue),
}

impl Value<'_> {
    /// Gives whether that changed it.
    fn mask(self, placeholder: &mut dyn FnMut(&str) -> String) -> bool {
        match self {
            Self::Text(text) => std::mem::replace(text, placeholder(text)) != *text,
            Self::Consul(value) => {
                let bytes = || ConsulValue(vec![MASKED_BYTE; value.0.len()]);
                let masked = value.as_text().map_or_else(bytes, |text| placeholder(text).into());
                std::mem::replace(value, masked) != *value
            }
        }
    }

    fn is_placeholder(&self) -> bool {
        match self {
            Self::Text(text) => is_placeholder(text),
            Self::Consul(value) => {
                value.as_text().map_or_else(|| value.0.iter().all(|byte| *byte == MASKED_BYTE), is_placeholder)
            }
        }
    }
}

fn each_stored_value(Stores { consul, vault, nomad, .. }: &mut Stores, kind: &str, visit: &mut Visit<'_>) {
    match kind {
        "vault" => {
            for (name, mount) in &mut vault.mounts {
                for (path, secret) in &mut mount.secrets {
                    let mut visit = texts_of(&Entry::VaultSecret { mount: name.clone(), path: path.clone() }, visit);
                    secret.versions.iter_mut().flatten().for_each(|fields| in_fields(fields, &mut visit));
                }
            }
        }
        "nomad" => {
            for (position, variable) in nomad.variables.iter_mut().enumerate() {
                variable.items.values_mut().for_each(texts_of(&Entry::NomadVariable(position), visit));
            }
        }
        "consul" => {
            for (key, value) in &mut consul.kv {
                visit(&Entry::ConsulKey(key.clone()).pointer(), Value::Consul(value));
            }
        }
        "replies" => {
            for (path, reply) in &mut vault.replies {
                let mut visit = texts_of(&Entry::VaultReply(path.clone()), visit);
                let parts = reply.auth.iter_mut().chain(&mut reply.wrap_info).chain([&mut reply.data]);
                parts.for_each(|fields| in_fields(fields, &mut visit));
                reply.warnings.iter_mut().chain([&mut reply.lease_id]).for_each(visit);
            }
            let roots = consul.ca_roots.iter_mut().flatten();
            roots.map(|root| &mut root.root_cert_pem).for_each(texts_of(&Entry::CaRoots, visit));
            for (service, leaf) in &mut consul.ca_leaves {
                let texts = [&mut leaf.cert_pem, &mut leaf.private_key_pem];
                texts.into_iter().for_each(texts_of(&Entry::CaLeaf(service.clone()), visit));
            }
        }
        _ => {}
    }
}

fn texts_of<'a, 'b>(entry: &Entry, visit: &'a mut Visit<'b>) -> impl FnMut(&mut String) + use<'a, 'b> {
    let pointer = entry.pointer();
    move |text| visit(&pointer, Value::Text(text))
}

fn in_fields(fields: &mut Fields, visit: &mut dyn FnMut(&mut String)) {
    fields.values_mut().for_each(|field| each_scalar(field, visit));
}
