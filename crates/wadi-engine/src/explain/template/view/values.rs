//! Looking inside a template's values, and naming their types.

use wadi_reads::types::{SECRET_POINTER, VAR_ITEM, VAR_ITEMS, VAR_ITEMS_POINTER};
use wadi_template::format::preview;
use wadi_template::syntax::is_name_char;
use wadi_template::{Kind, Str, Ty, Value, types};

use crate::explain::problem::words::code;

/// Of a map's keys, this many are looked at.
const MAX_KEYS: usize = 20_000;

pub(crate) fn first_element(collection: &Value) -> Option<Value> {
    match collection.indirect() {
        Value::List(list) => list.first().cloned(),
        Value::Map(map) => map.entries().into_iter().next().map(|(_, value)| value),
        Value::Int(_, ty) => Some(Value::zero(ty)),
        Value::Chan(_) => Some(Value::int64(0)),
        _ => None,
    }
}

/// The keys of a map or the exported fields of a struct.
pub(crate) fn field_names(value: &Value) -> Vec<String> {
    match value.indirect() {
        Value::Map(map) => {
            map.keys().iter().take(MAX_KEYS).filter_map(|key| Some(key.as_str()?.lossy().into_owned())).collect()
        }
        Value::Struct(object) => {
            object.ty().fields().iter().filter(|field| field.is_exported()).map(|field| field.name.into()).collect()
        }
        _ => Vec::new(),
    }
}

pub(crate) fn methods(value: &Value) -> impl Iterator<Item = &'static wadi_template::Function> {
    let target = value.ty().filter(|ty| matches!(ty.kind, Kind::Pointer(_))).and_then(|ty| ty.element());
    value.ty().into_iter().chain(target).flat_map(|ty| ty.own_methods())
}

/// A map's entry or a struct's field.
pub(crate) fn member(value: &Value, name: &str) -> Option<Value> {
    match value.indirect() {
        Value::Map(map) => map.get(name),
        Value::Struct(object) => object
            .ty()
            .fields()
            .iter()
            .any(|field| field.name == name && field.is_exported())
            .then(|| value.field(name)),
        _ => None,
    }
}

/// What a path of fields, such as `.Data.data`, leads to.
pub(crate) fn follow(value: &Value, path: &str) -> Option<Value> {
    path.split('.').skip(1).try_fold(value.clone(), |value, step| member(&value, step))
}

/// Whether a name can follow a dot.
pub(crate) fn is_identifier(name: &str) -> bool {
    name.starts_with(|first: char| !first.is_numeric()) && name.chars().all(is_name_char)
}

/// The text of a string, a `json.Number` or a Nomad variable's item.
pub(crate) fn text_in(value: &Value) -> Option<Str> {
    if value.is(&VAR_ITEM) { value.stringer() } else { value.as_str().cloned() }
}

/// The field that leads to a value's text: `.Value` for an item, and else none.
pub(crate) fn text_field(value: &Value) -> &'static str {
    if value.is(&VAR_ITEM) { ".Value" } else { "" }
}

pub(crate) fn looks_like_json(text: &[u8]) -> bool {
    matches!(text.trim_ascii(), [b'{', .., b'}'] | [b'[', .., b']'])
}

/// A short form of a value, between backticks.
pub(crate) fn shown(value: &Value) -> String {
    code(preview(value, 80))
}

/// A type in plain words, with its article.
pub(crate) fn plain_type(ty: impl Into<Option<Ty>>) -> &'static str {
    let Some(ty) = ty.into() else { return "nothing" };
    match ty.kind {
        _ if ty == &VAR_ITEM => "a variable item",
        _ if ty == &VAR_ITEMS_POINTER || ty == &VAR_ITEMS => "a whole Nomad variable",
        _ if ty == &SECRET_POINTER => "a whole Vault secret",
        _ if ty == &types::JSON_NUMBER => "text of the type `json.Number`",
        _ if ty == &types::STRINGS => "a list of strings",
        _ if ty == &types::INT64 => "a 64-bit integer",
        Kind::Bool => "a boolean",
        Kind::Int(_) | Kind::Uint(_) => "an integer",
        Kind::Float => "a floating-point number",
        Kind::Complex => "a complex number",
        Kind::String => "a string",
        Kind::Slice(_) => "a list",
        Kind::Map(..) => "a map",
        Kind::Struct(_) => "a record",
        Kind::Pointer(target) => plain_type(target),
        Kind::Chan(_) => "a run of numbers",
        Kind::Interface => "any value",
    }
}

/// Whether a secret's `.Data` is that of KV version 2.
pub(crate) fn is_versioned(data: &Value) -> bool {
    data.as_map().is_some_and(|map| map.len() == 2) && field_names(data) == ["data", "metadata"]
}

/// The fields that lead from a secret to its own data.
pub(crate) fn secret_fields_path(secret: &Value) -> &'static str {
    if is_versioned(&secret.field("Data")) { ".Data.data" } else { ".Data" }
}
