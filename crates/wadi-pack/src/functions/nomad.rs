//! Functions that ask Nomad's API while the pack renders.

use std::collections::BTreeMap;
use std::sync::Arc;

use wadi_functions::json::{self, Style};
use wadi_stores::wire::{INDEX, TIME_NANOS};
use wadi_stores::{DEFAULT_NAMESPACE, Entry, NomadVariable, REGION, Stores};
use wadi_template::types::{INT64, STRING, STRING_MAP, UINT64};
use wadi_template::{Call, CallError, Field, Kind, Limit, Str, Ty, Type, Value, functions};

use super::{Surroundings, note_read, trace};
use crate::context::NIL_DEREFERENCE;

/// What making the value of one variable or item costs.
const STEPS_PER_RECORD: u64 = 30;
/// A search passes this many entries of the store in one step.
const ENTRIES_PER_STEP: usize = 2;

/// Declares a struct of the API's, and the pointer to it.
macro_rules! api_struct {
    ($target:ident, $pointer:ident, $name:literal, $methods:expr, [$($field:expr),*]) => {
        static $target: Type = Type::new(concat!("api.", $name), Kind::Struct(&[$($field),*]));
        static $pointer: Type = Type::new(concat!("*api.", $name), Kind::Pointer(&$target)).methods($methods);
    };
}

/// Declares a struct that begins with what every variable has.
macro_rules! variable_struct {
    ($target:ident, $pointer:ident, $name:literal, $methods:expr $(, $field:expr)?) => {
        api_struct!($target, $pointer, $name, $methods, [
            Field::new("Namespace", &STRING),
            Field::new("Path", &STRING),
            Field::new("CreateIndex", &UINT64),
            Field::new("ModifyIndex", &UINT64),
            Field::new("CreateTime", &INT64),
            Field::new("ModifyTime", &INT64),
            $($field,)?
            Field::new("Lock", &LOCK_POINTER).json(",omitempty")
        ]);
    };
}

variable_struct!(VARIABLE, VARIABLE_POINTER, "Variable", VARIABLE_METHODS, Field::new("Items", &ITEMS));
variable_struct!(METADATA, METADATA_POINTER, "VariableMetadata", &[]);
api_struct!(LOCK, LOCK_POINTER, "VariableLock", &[], [Field::new("ID", &STRING)]);
api_struct!(
    NAMESPACE,
    NAMESPACE_POINTER,
    "Namespace",
    &[],
    [
        Field::new("Name", &STRING),
        Field::new("Description", &STRING),
        Field::new("Quota", &STRING),
        Field::new("Meta", &STRING_MAP),
        Field::new("CreateIndex", &UINT64),
        Field::new("ModifyIndex", &UINT64)
    ]
);
static ITEMS: Type = Type::new("api.VariableItems", Kind::Map(&STRING, &STRING));
static METADATA_LIST: Type = Type::new("[]*api.VariableMetadata", Kind::Slice(&METADATA_POINTER));
static NAMESPACE_LIST: Type = Type::new("[]*api.Namespace", Kind::Slice(&NAMESPACE_POINTER));

functions! {
    static VARIABLE_METHODS;

    /// The variable as JSON.
    "AsJSON"(call) -> string {
        Ok(json::write(call.receiver(), Style::COMPACT, call.budget())?.into())
    }

    /// The variable as indented JSON.
    "AsPrettyJSON"(call) -> string {
        Ok(json::write(call.receiver(), Style::PRETTY, call.budget())?.into())
    }

    /// The id of the lock on the variable. The mock store has no locks.
    "LockID"(_) -> string {
        Ok("".into())
    }

    /// The variable without its items.
    "Metadata"(call) -> METADATA_POINTER {
        let variable = Some(call.receiver()).filter(|variable| !variable.is_nil()).ok_or(NIL_DEREFERENCE)?;
        let fields = METADATA.fields().iter().map(|field| variable.field(field.name)).collect();
        Ok(Value::pointer(&METADATA_POINTER, Value::record(&METADATA, fields)))
    }
}

functions! {
    pub(super) static FUNCTIONS;

    /// The Nomad variable at a path in a namespace. One that does not exist is an error.
    #[example(r#"[[ (nomadVariable "shop/db" "default").Items.user ]]"# => "shop")]
    "nomadVariable"(call, path: string, namespace: string) -> VARIABLE_POINTER {
        let (stores, namespace) = ask(call, namespace)?;
        let position = stores.nomad.position(&namespace, path.lossy().trim_matches([' ', '/']));
        let position = position.ok_or("variable not found")?;
        let variable = &stores.nomad.variables[position];
        let bytes: usize = variable.items.iter().map(|(name, text)| name.len() + text.len()).sum();
        call.spend(variable.items.len() as u64 * STEPS_PER_RECORD + bytes as u64 / 4)?;
        trace(call, Entry::NomadVariable(position));
        Ok(record(&VARIABLE_POINTER, variable, Some(Value::map(&ITEMS, &variable.items))))
    }

    /// The Nomad variables of a namespace, without their items. A prefix keeps those whose path begins with it.
    #[example(r#"[[ range nomadVariables "default" "shop/" ]][[ .Path ]][[ end ]]"# => "shop/db")]
    "nomadVariables"(call, namespace: string; prefix: ...string) -> METADATA_LIST {
        if prefix.len() > 1 {
            return Err(format!("nomadVariables accepts at most one prefix argument, got {}", prefix.len()).into());
        }
        let ((stores, namespace), prefix) = (ask(call, namespace)?, prefix.first().map_or(&[][..], Value::bytes));
        let is_asked = |(_, variable): &(usize, &NomadVariable)| {
            (namespace == "*" || variable.namespace() == namespace) && variable.path.as_bytes().starts_with(prefix)
        };
        let asked = stores.nomad.variables.iter().enumerate().filter(is_asked);
        let mut sorted = BTreeMap::new();
        for (position, variable) in asked {
            call.spend(STEPS_PER_RECORD)?;
            note_read(call, Entry::NomadVariable(position));
            sorted.insert((variable.namespace(), &variable.path), variable);
        }
        Ok(Value::list(&METADATA_LIST, sorted.values().map(|variable| record(&METADATA_POINTER, variable, None))))
    }

    /// The namespaces: in Wadi, `default` and those that the Nomad store mentions.
    #[example("[[ range nomadNamespaces ]][[ .Name ]][[ end ]]" => "default")]
    "nomadNamespaces"(call) -> NAMESPACE_LIST {
        Ok(Value::list(&NAMESPACE_LIST, namespaces(call)?.into_values()))
    }

    /// The namespace of a name. One that does not exist is an error.
    #[example(r#"[[ (nomadNamespace "default").Description ]]"# => "Default shared namespace")]
    "nomadNamespace"(call, name: string) -> NAMESPACE_POINTER {
        Ok(namespaces(call)?.remove(&*name.lossy()).ok_or("Unexpected response code: 404 (Namespace not found)")?)
    }

    /// The names of the regions.
    #[example("[[ nomadRegions ]]" => "[global]")]
    "nomadRegions"(_) -> strings {
        Ok(Value::strings([REGION]))
    }
}

/// Pays for a look through Nomad's data, and gives the stores with the namespace to look in.
fn ask(call: &mut Call<'_>, namespace: &Str) -> Result<(Arc<Stores>, String), Limit> {
    let Surroundings { stores, namespace: usual, .. } = call.state();
    let asked = (stores.clone(), if namespace.is_empty() { usual.clone() } else { namespace.to_string() });
    call.spend(((asked.0.nomad.variables.len() + asked.0.nomad.services.len()) / ENTRIES_PER_STEP) as u64)?;
    Ok(asked)
}

fn record(pointer: Ty, variable: &NomadVariable, items: Option<Value>) -> Value {
    let (index, time) = (Value::uint64(INDEX), Value::int64(TIME_NANOS as i64));
    let common = [variable.namespace().into(), (&variable.path).into(), index.clone(), index, time.clone(), time];
    let fields = common.into_iter().chain(items).chain([Value::zero(&LOCK_POINTER)]).collect();
    Value::pointer(pointer, Value::record(pointer.element().unwrap_or(pointer), fields))
}

fn namespaces(call: &mut Call<'_>) -> Result<BTreeMap<String, Value>, CallError> {
    let stores = call.state::<Surroundings>().stores.clone();
    call.spend((stores.nomad.variables.len() + stores.nomad.services.len()) as u64 * STEPS_PER_RECORD)?;
    let of_services = stores.nomad.services.iter().map(|service| service.namespace());
    let names = stores.nomad.variables.iter().map(NomadVariable::namespace).chain(of_services);
    let namespace = |name: &str| {
        let description = if name == DEFAULT_NAMESPACE { "Default shared namespace" } else { "" };
        let index = Value::uint64(INDEX);
        let fields = vec![name.into(), description.into(), "".into(), Value::zero(&STRING_MAP), index.clone(), index];
        (name.to_owned(), Value::pointer(&NAMESPACE_POINTER, Value::record(&NAMESPACE, fields)))
    };
    Ok(names.chain([DEFAULT_NAMESPACE]).map(namespace).collect())
}
