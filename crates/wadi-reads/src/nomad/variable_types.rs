//! The Go types of Nomad's variables. An item prints like a string, but it is a struct.

use std::rc::{Rc, Weak};
use std::sync::Arc;

use wadi_functions::json;
use wadi_functions::time::{TIME, Time};
use wadi_stores::wire::TIME_NANOS;
use wadi_stores::{NomadVariable, Stores};
use wadi_template::strconv::quote;
use wadi_template::types::{BYTES, DICT, STRING, UINT8, UINT64};
use wadi_template::{Call, CallResult, Kind, Limit, Map, Str, Type, Value, functions};

use crate::Servers;
use crate::go::{self, DEPENDENCY_PACKAGE, pointer_to, slice_of};

/// A variable in the stores.
#[derive(Clone)]
pub(super) struct Variable {
    stores: Arc<Stores>,
    pub(super) position: usize,
}

impl Variable {
    pub(super) fn new(servers: &Servers, position: usize) -> Self {
        Self { stores: servers.stores.clone(), position }
    }

    pub(super) fn stored(&self) -> &NomadVariable {
        &self.stores.nomad.variables[self.position]
    }

    /// What `nomadVar` gives.
    pub(super) fn items(&self) -> Value {
        let parent = Rc::new_cyclic(|itself| Value::object(Parent { variable: self.clone(), itself: itself.clone() }));
        Value::pointer(&VAR_ITEMS_POINTER, parent.field("Items"))
    }

    pub(super) fn metadata(&self) -> Value {
        Value::pointer(&VAR_META_POINTER, Value::object(Metadata(self.clone())))
    }
}

/// The items of a variable, by name.
pub static VAR_ITEMS: Type = Type::new("dependency.NomadVarItems", Kind::Map(&STRING, &VAR_ITEM))
    .package(DEPENDENCY_PACKAGE)
    .methods(ITEMS_METHODS);
/// What `nomadVar` gives.
pub static VAR_ITEMS_POINTER: Type = pointer_to("*dependency.NomadVarItems", &VAR_ITEMS);
static TUPLES: Type = slice_of("[]struct { K string; V string }", &TUPLE);

go_struct! {
    TUPLE = "struct { K string; V string }";
    { "K": STRING, "V": STRING, }
}

functions! {
    static ITEMS_METHODS;

    /// The names of the items, sorted.
    "Keys"(call) -> strings {
        Ok(Value::strings(texts(call.receiver()).map(|(name, _)| name)))
    }

    /// The values of the items as strings, in the order of their names.
    "Values"(call) -> strings {
        Ok(Value::strings(texts(call.receiver()).map(|(_, value)| value)))
    }

    /// The items as pairs of strings, `.K` and `.V`.
    "Tuples"(call) -> TUPLES {
        let tuple = |(name, value): (Str, Str)| Value::record(&TUPLE, vec![name.into(), value.into()]);
        Ok(Value::list(&TUPLES, texts(call.receiver()).map(tuple)))
    }

    /// The items as a plain map of strings.
    "ItemsMap"(call) -> dict {
        Ok(if call.receiver().is_true() { Value::map(&DICT, texts(call.receiver())) } else { Value::zero(&DICT) })
    }

    /// The variable's path, namespace, indexes and times.
    "Metadata"(call) -> VAR_META_POINTER {
        any_item(call)?.map_or_else(|| Ok(Value::zero(&VAR_META_POINTER)), |item| metadata(&item.field("parent")))
    }

    /// The whole variable.
    "Parent"(call) -> VARIABLE_POINTER {
        Ok(any_item(call)?.map_or_else(|| Value::zero(&VARIABLE_POINTER), |item| item.field("parent")))
    }
}

fn text(value: &Value) -> Str {
    value.as_str().cloned().unwrap_or_default()
}

fn entries(items: &Value) -> impl Iterator<Item = (Value, Value)> + use<> {
    items.as_map().map(|items| items.entries()).into_iter().flatten()
}

fn texts(items: &Value) -> impl Iterator<Item = (Str, Str)> + use<> {
    entries(items).map(|(name, item)| (text(&name), text(&item.field("Value"))))
}

fn any_item(call: &mut Call<'_>) -> Result<Option<Value>, Limit> {
    call.spend(call.receiver().as_map().map_or(0, Map::len) as u64)?;
    Ok(entries(call.receiver()).next().map(|(_, item)| item))
}

/// An item that is absent is the zero struct, whose parent is nil.
fn metadata(parent: &Value) -> CallResult {
    let parent =
        parent.as_object::<Parent>().ok_or("runtime error: invalid memory address or nil pointer dereference")?;
    Ok(parent.variable.metadata())
}

go_struct! {
    pub VAR_ITEM = "dependency.NomadVarItem"
        .package(DEPENDENCY_PACKAGE)
        .methods(ITEM_METHODS)
        .stringer(|item| text(&item.field("Value")))
        .marshal_json(|item| Value::String(quote(item.field("Value").bytes()).into(), &json::RAW));
    { "Key": STRING, "Value": STRING, "parent": VARIABLE_POINTER, }
}

functions! {
    static ITEM_METHODS;

    /// The variable's path, namespace, indexes and times.
    "Metadata"(call) -> VAR_META_POINTER {
        metadata(&call.receiver().field("parent"))
    }

    /// The whole variable.
    "Parent"(call) -> VARIABLE_POINTER {
        Ok(call.receiver().field("parent"))
    }

    /// The value in Go's quotes, which are not always JSON's.
    "MarshalJSON"(call) -> BYTES {
        let quoted = quote(call.receiver().field("Value").bytes());
        Ok(Value::list(&BYTES, quoted.bytes().map(|byte| Value::Uint(byte.into(), &UINT8))))
    }
}

/// A variable as its items point to it. It makes its own `Items` on request, so that no reference cycle arises.
struct Parent {
    variable: Variable,
    itself: Weak<Value>,
}

impl Parent {
    fn items(&self) -> Value {
        let parent = Value::Pointer(self.itself.upgrade(), &VARIABLE_POINTER);
        let item =
            |name: &String, value: &String| Value::record(&VAR_ITEM, vec![name.into(), value.into(), parent.clone()]);
        Value::map(&VAR_ITEMS, self.variable.stored().items.iter().map(|(name, value)| (name, item(name, value))))
    }
}

go_struct! {
    VARIABLE, VARIABLE_POINTER = "dependency.NomadVariable".package(DEPENDENCY_PACKAGE).methods(VARIABLE_METHODS);
    |parent: Parent| {
        "Namespace": STRING = parent.variable.stored().namespace(),
        "Path": STRING = &parent.variable.stored().path,
        "CreateIndex": UINT64 = go::index(),
        "ModifyIndex": UINT64 = go::index(),
        "CreateTime": NANO_TIME = created(),
        "ModifyTime": NANO_TIME = created(),
        "Items": VAR_ITEMS = parent.items(),
        "nVar": API_VARIABLE_POINTER = Value::pointer(&API_VARIABLE_POINTER, Value::zero(&API_VARIABLE)),
    }
}

// Only its address is ever printed.
go_struct! {
    API_VARIABLE, API_VARIABLE_POINTER = "api.Variable";
    {}
}

functions! {
    static VARIABLE_METHODS;

    /// The variable's path, namespace, indexes and times.
    "Metadata"(call) -> VAR_META_POINTER {
        metadata(call.receiver())
    }
}

struct Metadata(Variable);

go_struct! {
    pub VAR_META, VAR_META_POINTER, VAR_METAS = "dependency.NomadVarMeta"
        .package(DEPENDENCY_PACKAGE)
        .stringer(|metadata| text(&metadata.field("Path")));
    |metadata: Metadata| {
        "Namespace": STRING = metadata.0.stored().namespace(),
        "Path": STRING = &metadata.0.stored().path,
        "CreateIndex": UINT64 = go::index(),
        "ModifyIndex": UINT64 = go::index(),
        "CreateTime": NANO_TIME = created(),
        "ModifyTime": NANO_TIME = created(),
    }
}

static NANO_TIME: Type = Type::new("dependency.nanoTime", Kind::Int("int64"))
    .package(DEPENDENCY_PACKAGE)
    .methods(NANO_TIME_METHODS)
    .stringer(|nanoseconds| as_time(nanoseconds).stringer().unwrap_or_default());

functions! {
    static NANO_TIME_METHODS;

    /// The same moment as a `time.Time`.
    "Time"(call) -> TIME {
        Ok(as_time(call.receiver()))
    }
}

fn created() -> Value {
    Value::Int(TIME_NANOS.cast_signed(), &NANO_TIME)
}

fn as_time(nanoseconds: &Value) -> Value {
    Time::from_unix(0, 0).add(nanoseconds.as_int().unwrap_or_default()).into_value()
}
