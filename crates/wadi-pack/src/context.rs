//! The dot of a pack's template, and the Go values that variables and metadata become.

use std::collections::BTreeMap;

use wadi_functions::grown;
use wadi_hcl::{Text, Type as HclType, Value as HclValue};
use wadi_stores::Entry;
use wadi_template::types::{BOOL, DICT, LIST, STRING, STRINGS};
use wadi_template::{CallError, Field, Kind, Map, Object, Ty, Type, Value, functions};

use crate::{Metadata, Origin, Pack, Variable, folder};

/// The key under which a context holds its own pack. The other keys are those of its dependencies.
pub(crate) const OWN_KEY: &str = "_self";
pub(crate) const NIL_DEREFERENCE: &str = "runtime error: invalid memory address or nil pointer dereference";

/// What `var`, `meta` and their kin take.
pub static CONTEXTABLE: Type = Type::new("parser.PackContextable", Kind::Interface).implemented_by(&[&CONTEXT, &DATA]);
/// The dot.
pub static CONTEXT: Type =
    Type::new("parser.PackTemplateContext", Kind::Map(&STRING, &CONTEXTABLE)).methods(CONTEXT_METHODS);
static DATA: Type = Type::new(
    "parser.PackData",
    Kind::Struct(&[Field::new("Pack", &PACK_POINTER), Field::new("meta", &DICT), Field::new("vars", &DICT)]),
);
static PACK: Type = Type::new("pack.Pack", Kind::Struct(&[Field::new("Path", &STRING)]));
static PACK_POINTER: Type = Type::new("*pack.Pack", Kind::Pointer(&PACK));
static DICTS: Type = Type::new("[]map[string]interface {}", Kind::Slice(&DICT));
static BOOL_POINTER: Type = Type::new("*bool", Kind::Pointer(&BOOL));

functions! {
    static CONTEXT_METHODS;

    /// The pack's name.
    "Name"(call) -> string {
        Ok(PackData::of(call.receiver())?.name.into())
    }
}

/// One pack's part of a context.
#[derive(Clone)]
pub struct PackData {
    /// Its index among the resolved packs.
    pub index: usize,
    pub vars: Value,
    pub meta: Value,
    name: String,
    path: String,
}

impl Object for PackData {
    fn ty(&self) -> Ty {
        &DATA
    }

    fn field(&self, index: usize) -> Value {
        match index {
            0 => Value::pointer(&PACK_POINTER, Value::record(&PACK, vec![(&self.path).into()])),
            1 => self.meta.clone(),
            _ => self.vars.clone(),
        }
    }
}

impl PackData {
    /// The pack that a context stands for. The error is the panic of a function that is given something else.
    pub fn of(context: &Value) -> Result<Self, CallError> {
        let own = match context {
            Value::Map(map) => map.get(OWN_KEY).unwrap_or_default(),
            _ if context.is_nil() => return Err(NIL_DEREFERENCE.into()),
            _ => context.clone(),
        };
        let actual = if own.is_nil() { "nil" } else { own.type_name() };
        let unfit = || format!("interface conversion: {CONTEXTABLE} is {actual}, not {DATA}").into();
        own.as_object::<Self>().cloned().ok_or_else(unfit)
    }
}

/// The context of each pack, in the packs' order. Each holds those of its dependencies.
pub(crate) fn of_packs(packs: &[Pack]) -> Vec<Value> {
    let mut contexts: Vec<Map> = Vec::new();
    for (index, pack) in packs.iter().enumerate() {
        let path = folder::absolute(&pack.folder);
        let data = PackData {
            index,
            vars: Value::map(&DICT, pack.variables.iter().map(|variable| (&variable.name, of_variable(variable)))),
            meta: of_metadata(&pack.metadata, &path),
            name: pack.metadata.name.clone(),
            path,
        };
        let context = Map::new(&CONTEXT);
        context.insert(OWN_KEY.into(), Value::object(data));
        if let Some(parent) = pack.parent.and_then(|parent| contexts.get(parent)) {
            parent.insert((&pack.key).into(), context.clone().into());
        }
        contexts.push(context);
    }
    contexts.into_iter().map(Value::from).collect()
}

/// For each pack, the store entry behind each variable that has its value from one.
pub(crate) fn stored_entries(packs: &[Pack]) -> Vec<BTreeMap<String, Entry>> {
    let entry = |variable: &Variable| match &variable.winner()?.origin {
        Origin::Store(_, entry) => Some((variable.name.clone(), entry.clone())),
        _ => None,
    };
    packs.iter().map(|pack| pack.variables.iter().filter_map(entry).collect()).collect()
}

fn of_metadata(metadata: &Metadata, path: &str) -> Value {
    let texts = |entries: &[(&str, &str)]| -> Vec<(Value, Value)> {
        entries.iter().map(|&(key, text)| (key.into(), text.into())).collect()
    };
    let with = |entries: &[(&str, &str)], key: &str, value: Value| {
        Value::map(&DICT, texts(entries).into_iter().chain([(key.into(), value)]))
    };
    let dependencies = metadata.dependencies.iter().map(|it| {
        let entries = [("id", it.key()), ("name", &it.name), ("alias", &it.alias), ("source", &it.source)];
        with(&[], it.key(), with(&entries, "enabled", Value::pointer(&BOOL_POINTER, it.enabled.into())))
    });
    let integration = metadata.integration.as_ref().map(|it| {
        let flags = it.flags.as_ref().map_or(Value::zero(&STRINGS), Value::strings);
        ("integration", with(&[("identifier", &it.identifier), ("name", &it.name)], "flags", flags))
    });
    let Metadata { name, description, version, app_url, .. } = metadata;
    let always = [
        ("app", with(&[], "url", app_url.into())),
        ("pack", with(&[("name", name), ("description", description), ("version", version)], "path", path.into())),
        ("dependencies", Value::list(&DICTS, dependencies)),
    ];
    Value::map(&DICT, always.into_iter().chain(integration))
}

fn of_variable(variable: &Variable) -> Value {
    let stored = variable.winner().and_then(|offer| offer.text.as_deref());
    match (variable.value(), stored) {
        // A Consul value need not be UTF-8, and cty keeps its odd bytes.
        (Some(HclValue::String(_)), Some(bytes)) if str::from_utf8(bytes).is_err() => {
            let chunks =
                bytes.utf8_chunks().map(|chunk| [Text::from(chunk.valid()).as_bytes(), chunk.invalid()].concat());
            chunks.collect::<Vec<_>>().concat().into()
        }
        (value, _) => value.map(to_go).unwrap_or_default(),
    }
}

fn to_go(value: &HclValue) -> Value {
    match value {
        HclValue::Null(_) => Value::Nil,
        HclValue::Bool(truth) => (*truth).into(),
        HclValue::Number(number) => number.to_i64().map_or_else(|| number.to_f64().into(), Value::int),
        HclValue::String(text) => text.as_str().into(),
        HclValue::Sequence(_) => {
            grown(if holds_objects(value) { &DICTS } else { &LIST }, value.items().iter().map(to_go).collect())
        }
        HclValue::Mapping(mapping) => Value::map(&DICT, mapping.entries.iter().map(|(key, item)| (key, to_go(item)))),
    }
}

/// Whether a sequence becomes a `[]map[string]any`.
fn holds_objects(value: &HclValue) -> bool {
    use wadi_hcl::SequenceKind::{List, Set, Tuple};
    let is_keyed = |ty: &HclType| matches!(ty, HclType::Map(_) | HclType::Object(_));
    let HclValue::Sequence(sequence) = value else { return false };
    match &sequence.kind {
        List(element) | Set(element) => is_keyed(element),
        Tuple => {
            let is_object =
                |item: &HclValue| item.entries().is_some() || matches!(item, HclValue::Null(ty) if is_keyed(ty));
            !sequence.items.is_empty() && sequence.items.iter().all(is_object)
        }
    }
}

pub(crate) fn has_null_among_objects(value: &HclValue) -> bool {
    (holds_objects(value) && value.items().iter().any(HclValue::is_null)) || value.parts().any(has_null_among_objects)
}
