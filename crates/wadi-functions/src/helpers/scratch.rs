//! `scratch`, a map that lasts for one run of a template.

use std::cell::OnceCell;

use wadi_template::types::{DICT, INT32, LIST, UINT32};
use wadi_template::{
    Call, CallError, CallResult, Field, Kind, Limit, Map, Object, Str, Ty, Type, Value, functions, strconv,
};

use crate::cost;
use crate::go::NIL_MAP;

/// Declares a struct type from its fields' names and types.
macro_rules! go_struct {
    ($ty:ident = $name:literal $(, $field:literal $field_ty:ident)*) => {
        static $ty: Type = Type::new($name, Kind::Struct(&[$(Field::new($field, &$field_ty).json("-")),*]));
    };
}

// Printing `scratch` itself shows the locks that guard it.
go_struct!(SCRATCH = "template.Scratch", "once" ONCE, "RWMutex" READ_WRITE_LOCK, "values" DICT);
go_struct!(ONCE = "sync.Once", "_" NO_COPY, "done" FLAG, "m" LOCK);
go_struct!(READ_WRITE_LOCK = "sync.RWMutex", "w" LOCK, "writerSem" UINT32, "readerSem" UINT32, "readerCount" COUNT, "readerWait" COUNT);
go_struct!(LOCK = "sync.Mutex", "_" NO_COPY, "mu" INNER_LOCK);
go_struct!(INNER_LOCK = "sync.Mutex", "state" INT32, "sema" UINT32);
go_struct!(FLAG = "atomic.Bool", "_" NO_COPY, "v" UINT32);
go_struct!(COUNT = "atomic.Int32", "_" NO_COPY, "v" INT32);
go_struct!(NO_COPY = "sync.noCopy");
static SCRATCH_POINTER: Type = Type::new("*template.Scratch", Kind::Pointer(&SCRATCH)).methods(METHODS);

struct Scratch(Map);

impl Object for Scratch {
    fn ty(&self) -> Ty {
        &SCRATCH
    }

    fn field(&self, index: usize) -> Value {
        match index {
            0 => Value::zero(&ONCE),
            1 => Value::zero(&READ_WRITE_LOCK),
            _ => self.0.clone().into(),
        }
    }
}

/// The run's one scratch pad, so that every call gives the same pointer.
#[derive(Default)]
struct Pad(OnceCell<Value>);

functions! {
    pub(super) static FUNCTIONS;

    /// A map that lasts for the whole template: `Set`, `SetX`, `Get`, `Key`, `MapSet`, `MapSetX`, `MapValues`.
    #[example(r#"{{ scratch.Set "port" 80 }}{{ scratch.Get "port" }}"# => "80")]
    "scratch"(call) -> SCRATCH_POINTER {
        let new = || Value::pointer(&SCRATCH_POINTER, Value::object(Scratch(Map::new(&DICT))));
        Ok(call.state::<Pad>().0.get_or_init(new).clone())
    }
}

functions! {
    static METHODS;

    /// The value of a key, or nil.
    "Get"(call, key: string) -> any { Ok(values(call, key)?.get(key).unwrap_or_default()) }
    /// Whether a key is set.
    "Key"(call, key: string) -> bool { Ok(values(call, key)?.get(key).is_some().into()) }
    /// Sets an entry of the map under a key.
    "MapSet"(call, key: string, entry: string, value: any) -> string { set(&inner_map(call, key, entry)?, entry, value, true) }
    /// Sets an entry of the map under a key, unless it is set.
    "MapSetX"(call, key: string, entry: string, value: any) -> string { set(&inner_map(call, key, entry)?, entry, value, false) }
    /// The values of the map under a key, in the order of their keys.
    "MapValues"(call, key: string) -> list {
        Ok(match values(call, key)?.get(key) {
            Some(Value::Map(map)) if map.ty() == &DICT => Value::list(&LIST, map.entries().into_iter().map(|entry| entry.1)),
            _ => Value::zero(&LIST),
        })
    }
    /// Sets a key.
    "Set"(call, key: string, value: any) -> string { set(&values(call, key)?, key, value, true) }
    /// Sets a key, unless it is set.
    "SetX"(call, key: string, value: any) -> string { set(&values(call, key)?, key, value, false) }
}

/// The pad's own map, with the search for a key in it paid for.
fn values(call: &mut Call<'_>, key: &Str) -> Result<Map, Limit> {
    let values = call.receiver().as_object().map_or_else(|| Map::nil(&DICT), |Scratch(values)| values.clone());
    call.only_copies();
    call.spend(cost::of_lookup(&values, key))?;
    Ok(values)
}

fn set(map: &Map, key: &Str, value: &Value, overwrite: bool) -> CallResult {
    if map.is_nil() {
        return Err(NIL_MAP.into());
    } else if overwrite || map.get(key).is_none() {
        map.insert(key.into(), value.clone());
    }
    Ok("".into())
}

/// The map under a key, made if need be, with the search for an entry in it paid for.
fn inner_map(call: &mut Call<'_>, key: &Str, entry: &Str) -> Result<Map, CallError> {
    let values = values(call, key)?;
    set(&values, key, &Map::new(&DICT).into(), false)?;
    match values.get(key) {
        Some(Value::Map(map)) if map.ty() == &DICT => {
            call.spend(20 + cost::of_lookup(&map, entry))?;
            Ok(map)
        }
        _ => Err(format!("{} is not a map", strconv::quote(key)).into()),
    }
}
