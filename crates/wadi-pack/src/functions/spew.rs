//! go-spew, for looking at values while writing a pack.

use std::cell::RefCell;

use wadi_functions::spew::{self, Config};
use wadi_template::types::{BOOL, INT, STRING};
use wadi_template::{CallError, CallResult, Field, Kind, Object, Ty, Type, Value, functions};

use crate::context::NIL_DEREFERENCE;

static STATE: Type = Type::new(
    "spew.ConfigState",
    Kind::Struct(&[
        Field::new("Indent", &STRING),
        Field::new("MaxDepth", &INT),
        Field::new("DisableMethods", &BOOL),
        Field::new("DisablePointerMethods", &BOOL),
        Field::new("DisablePointerAddresses", &BOOL),
        Field::new("DisableCapacities", &BOOL),
        Field::new("ContinueOnMethod", &BOOL),
        Field::new("SortKeys", &BOOL),
        Field::new("SpewKeys", &BOOL),
    ]),
);
static SETTINGS: Type = Type::new("*spew.ConfigState", Kind::Pointer(&STATE)).methods(METHODS);

/// The fields of a `spew.ConfigState`, which the `with…` functions change in place.
struct State(RefCell<Vec<Value>>);

impl Object for State {
    fn ty(&self) -> Ty {
        &STATE
    }

    fn field(&self, index: usize) -> Value {
        self.0.borrow().get(index).cloned().unwrap_or_default()
    }
}

fn set(settings: &Value, name: &str, value: impl Into<Value>) -> CallResult {
    let state = settings.as_object::<State>().ok_or(NIL_DEREFERENCE)?;
    if let Some(index) = STATE.fields().iter().position(|field| field.name == name) {
        state.0.borrow_mut()[index] = value.into();
    }
    Ok(settings.clone())
}

fn config(settings: &Value) -> Result<Config, CallError> {
    Ok(Config {
        indent: settings.field("Indent").as_str().ok_or(NIL_DEREFERENCE)?.clone(),
        max_depth: settings.field("MaxDepth").as_int().unwrap_or_default(),
        calls_methods: !settings.field("DisableMethods").is_true(),
        shows_addresses: !settings.field("DisablePointerAddresses").is_true(),
        shows_capacities: !settings.field("DisableCapacities").is_true(),
    })
}

functions! {
    static METHODS;

    /// Like `spewDump`, with these settings.
    "Sdump"(call; values: ...any) -> string {
        Ok(spew::dump(values, &config(call.receiver())?, call.budget())?.into())
    }

    /// Like `spewPrintf`, with these settings.
    "Sprintf"(call, format: string; values: ...any) -> string {
        Ok(spew::sprintf(format, values, &config(call.receiver())?, call.budget())?.into())
    }
}

functions! {
    pub(super) static FUNCTIONS;

    /// Values with their Go types, in depth.
    #[example(r#"[[ var "port" . | spewDump ]]"# => "(int) 8080\n")]
    "spewDump"(call; values: ...any) -> string {
        Ok(spew::dump(values, &Config::default(), call.budget())?.into())
    }

    /// Like `printf`, but `%v` follows pointers and `%#v` shows types.
    #[example(r#"[[ var "port" . | spewPrintf "%#v" ]]"# => "(int)8080")]
    "spewPrintf"(call, format: string; values: ...any) -> string {
        Ok(spew::sprintf(format, values, &Config::default(), call.budget())?.into())
    }

    /// Settings for a dump, which the `with…` functions change and the method `Sdump` uses.
    #[example("[[ customSpew.Sdump true ]]" => "(bool) true\n")]
    "customSpew"(_) -> SETTINGS {
        let fields = STATE.fields().iter().map(|field| Value::zero(field.ty)).collect();
        set(&Value::pointer(&SETTINGS, Value::object(State(RefCell::new(fields)))), "Indent", " ")
    }

    /// Sets the text that indents each level of a dump.
    #[example(r#"[[ (customSpew | withIndent "..").Sdump (list 1) ]]"# => "([]interface {}) (len=1 cap=1) {\n..(int) 1\n}\n")]
    "withIndent"(_, indent: string, settings: SETTINGS) -> any {
        set(settings, "Indent", indent)
    }

    /// Sets how many levels a dump shows.
    #[example(r#"[[ (customSpew | withMaxDepth 1).Sprintf "%v" (list (list 1)) ]]"# => "[[<max>]]")]
    "withMaxDepth"(_, depth: int, settings: SETTINGS) -> any {
        set(settings, "MaxDepth", Value::int(depth))
    }

    /// Keeps a dump from calling `String` methods.
    #[example("[[ (customSpew | withDisableMethods).DisableMethods ]]" => "true")]
    "withDisableMethods"(_, settings: SETTINGS) -> any {
        set(settings, "DisableMethods", true)
    }

    /// Keeps a dump from calling a pointer's `String` method on a plain value.
    #[example("[[ (customSpew | withDisablePointerMethods).DisablePointerMethods ]]" => "true")]
    "withDisablePointerMethods"(_, settings: SETTINGS) -> any {
        set(settings, "DisablePointerMethods", true)
    }

    /// Leaves the addresses of pointers out of a dump.
    #[example("[[ (customSpew | withDisablePointerAddresses).DisablePointerAddresses ]]" => "true")]
    "withDisablePointerAddresses"(_, settings: SETTINGS) -> any {
        set(settings, "DisablePointerAddresses", true)
    }

    /// Leaves the capacities of lists out of a dump.
    #[example("[[ (customSpew | withDisableCapacities).Sdump (list 1) ]]" => "([]interface {}) (len=1) {\n (int) 1\n}\n")]
    "withDisableCapacities"(_, settings: SETTINGS) -> any {
        set(settings, "DisableCapacities", true)
    }

    /// Asks a dump to show a value's parts as well as what its `String` method gives. Wadi shows only the latter.
    #[example("[[ (customSpew | withContinueOnMethod).ContinueOnMethod ]]" => "true")]
    "withContinueOnMethod"(_, settings: SETTINGS) -> any {
        set(settings, "ContinueOnMethod", true)
    }

    /// Sorts a map's keys in a dump. Without it nomad-pack shows them in a random order, and Wadi still sorts them.
    #[example(r#"[[ (customSpew | withSortKeys).Sprintf "%v" (dict "b" 1 "a" 2) ]]"# => "map[a:2 b:1]")]
    "withSortKeys"(_, settings: SETTINGS) -> any {
        set(settings, "SortKeys", true)
    }

    /// Sorts keys that have no order of their own by their dumps.
    #[example("[[ (customSpew | withSpewKeys).SpewKeys ]]" => "true")]
    "withSpewKeys"(_, settings: SETTINGS) -> any {
        set(settings, "SpewKeys", true)
    }
}
