//! Sprig's functions for values of any type: defaults, choices, types, copies and equality.

use std::rc::Rc;

use wadi_template::{Budget, CallResult, Limit, List, Map, Value, functions, limits};

use super::cast::to_text;
use crate::cost;
use crate::go::TYPE_OF_NIL;

functions! {
    pub(super) static FUNCTIONS;

    /// Whether no value is empty.
    #[example(r#"{{ sprig_all 1 "a" }} {{ sprig_all 1 "" }}"# => "true false")]
    "all"(_; values: ...any) -> bool {
        Ok(values.iter().all(Value::is_true).into())
    }

    /// Whether some value is not empty.
    #[example(r#"{{ sprig_any 0 "" "x" }}"# => "true")]
    "any"(_; values: ...any) -> bool {
        Ok(values.iter().any(Value::is_true).into())
    }

    /// The first value that is not empty, or nil.
    #[example(r#"{{ sprig_coalesce "" 0 "x" "y" }}"# => "x")]
    "coalesce"(_; values: ...any) -> any {
        Ok(values.iter().find(|value| value.is_true()).cloned().unwrap_or_default())
    }

    /// A copy that shares no map with the original.
    #[example(r#"{{ $a := sprig_dict "n" 1 }}{{ sprig_set (sprig_deepCopy $a) "n" 2 }} {{ $a }}"# => "map[n:2] map[n:1]")]
    "deepCopy"(call, value: any) -> any {
        deep_copy(value, call.budget())
    }

    /// Whether two values have the same type and contents.
    #[example("{{ sprig_deepEqual (sprig_list 1 2) (sprig_list 1 2) }}" => "true")]
    "deepEqual"(call, left: any, right: any) -> bool {
        Ok(deep_equal(left, right, call.budget(), 0)?.into())
    }

    /// The value, or the default if it is empty. `false` and 0 are empty too.
    #[example(r#"{{ "" | sprig_default "info" }}"# => "info")]
    "default"(_, default: any; value: ...any) -> any {
        Ok(value.first().filter(|value| value.is_true()).unwrap_or(default).clone())
    }

    /// Whether a value is nil, false, zero or of no length.
    #[example(r#"{{ sprig_empty 0 }} {{ sprig_empty "0" }}"# => "true false")]
    "empty"(_, value: any) -> bool {
        Ok((!value.is_true()).into())
    }

    /// Fails the template with a message.
    #[example(r#"{{ if false }}{{ sprig_fail "no port is set" }}{{ end }}ok"# => "ok")]
    "fail"(_, message: string) -> string {
        Err(message.to_string().into())
    }

    /// Whether a value is of a kind, such as `string`, `slice` or `map`.
    #[example(r#"{{ sprig_list 1 | sprig_kindIs "slice" }}"# => "true")]
    "kindIs"(_, kind: string, value: any) -> bool {
        Ok((kind_of(value).as_bytes() == &kind[..]).into())
    }

    /// A value's kind: its type without the name and details.
    #[example("{{ sprig_dict | sprig_kindOf }}" => "map")]
    "kindOf"(_, value: any) -> string {
        Ok(kind_of(value).into())
    }

    /// The same as `deepCopy`.
    #[example(r#"{{ sprig_dict "n" 1 | sprig_mustDeepCopy }}"# => "map[n:1]")]
    "mustDeepCopy"(call, value: any) -> any {
        deep_copy(value, call.budget())
    }

    /// The first value if the condition is true, else the second.
    #[example(r#"{{ true | sprig_ternary "https" "http" }}"# => "https")]
    "ternary"(_, if_true: any, if_false: any, condition: bool) -> any {
        Ok(if condition { if_true } else { if_false }.clone())
    }

    /// Any value as a `string`.
    #[example(r#"{{ 8080 | sprig_toString | printf "%q" }}"# => r#""8080""#)]
    "toString"(call, value: any) -> string {
        Ok(to_text(value, call.budget())?.into())
    }

    /// Whether a value has a Go type.
    #[example(r#"{{ 1 | sprig_typeIs "int" }}"# => "true")]
    "typeIs"(_, name: string, value: any) -> bool {
        Ok((value.type_name().as_bytes() == &name[..]).into())
    }

    /// Whether a value has a Go type, or points to it.
    #[example(r#"{{ sprig_semver "1.0.0" | sprig_typeIsLike "semver.Version" }}"# => "true")]
    "typeIsLike"(_, name: string, value: any) -> bool {
        Ok(matches!(value.type_name().as_bytes().strip_suffix(&name[..]), Some(b"" | b"*")).into())
    }

    /// A value's Go type.
    #[example("{{ 1.5 | sprig_typeOf }}" => "float64")]
    "typeOf"(_, value: any) -> string {
        Ok(value.type_name().into())
    }
}

pub(super) fn kind_of(value: &Value) -> &'static str {
    value.ty().map_or("invalid", |ty| ty.kind_name())
}

fn deep_copy(value: &Value, budget: &mut Budget) -> CallResult {
    if matches!(value, Value::Nil) { Err(TYPE_OF_NIL.into()) } else { Ok(copy(value, budget, 0)?) }
}

/// Templates cannot change a struct's fields, so the copy shares its structs.
fn copy(value: &Value, budget: &mut Budget, depth: usize) -> Result<Value, Limit> {
    budget.spend(if matches!(value, Value::List(_) | Value::Map(_) | Value::Pointer(..)) { 140 } else { 20 })?;
    limits::check_memory()?;
    let depth = limits::deeper(depth)?;
    Ok(match value {
        _ if value.is_nil() => value.clone(),
        Value::List(list) => {
            let items = list.iter().map(|item| copy(item, budget, depth)).collect::<Result<_, _>>()?;
            List::with_capacity(list.ty(), items, list.capacity()).into()
        }
        Value::Map(map) => {
            let new = Map::new(map.ty());
            for (key, value) in map.entries() {
                budget.spend(cost::of_lookup(map, key.bytes()))?;
                new.insert(key, copy(&value, budget, depth)?);
            }
            new.into()
        }
        Value::Pointer(Some(target), ty) => Value::pointer(ty, copy(target, budget, depth)?),
        _ => value.clone(),
    })
}

/// `reflect.DeepEqual`.
pub(super) fn deep_equal(left: &Value, right: &Value, budget: &mut Budget, depth: usize) -> Result<bool, Limit> {
    budget.spend(cost::of_comparing(left.bytes()))?;
    if left.ty() != right.ty() || left.is_nil() != right.is_nil() {
        return Ok(false);
    }
    let pairs: Vec<(Value, Value)> = match (left, right) {
        (Value::Bool(ours), Value::Bool(theirs)) => return Ok(ours == theirs),
        (Value::Int(ours, _), Value::Int(theirs, _)) => return Ok(ours == theirs),
        (Value::Uint(ours, _), Value::Uint(theirs, _)) => return Ok(ours == theirs),
        (Value::Float(ours), Value::Float(theirs)) => return Ok(ours == theirs),
        (Value::Complex(ours), Value::Complex(theirs)) => return Ok(ours == theirs),
        (Value::String(ours, _), Value::String(theirs, _)) => return Ok(ours == theirs),
        (Value::Chan(ours), Value::Chan(theirs)) => return Ok(Rc::ptr_eq(ours, theirs)),
        (Value::List(ours), Value::List(theirs)) if ours.len() != theirs.len() => return Ok(false),
        (Value::Map(ours), Value::Map(theirs)) if ours.len() != theirs.len() => return Ok(false),
        (Value::List(ours), Value::List(theirs)) if !ours.is_same(theirs) => {
            ours.iter().cloned().zip(theirs.iter().cloned()).collect()
        }
        (Value::Map(ours), Value::Map(theirs)) if !ours.is_same(theirs) => {
            let flat = |map: &Map| map.entries().into_iter().flat_map(<[Value; 2]>::from);
            flat(ours).zip(flat(theirs)).collect()
        }
        (Value::Struct(ours), Value::Struct(theirs)) if !Rc::ptr_eq(ours, theirs) => {
            // Beside exported fields, a hidden one only points back to the struct's holder.
            let fields = ours.ty().fields();
            let has_exported = fields.iter().any(|field| field.is_exported());
            let compared = fields.iter().enumerate().filter(|(_, field)| field.is_exported() == has_exported);
            compared.map(|(index, _)| (ours.field(index), theirs.field(index))).collect()
        }
        (Value::Pointer(Some(ours), _), Value::Pointer(Some(theirs), _)) => {
            vec![((**ours).clone(), (**theirs).clone())]
        }
        _ => return Ok(true),
    };
    budget.spend(15 + pairs.len() as u64)?;
    let depth = limits::deeper(depth)?;
    let mut verdicts = pairs.iter().map(|(left, right)| deep_equal(left, right, budget, depth));
    verdicts.find(|verdict| *verdict != Ok(true)).unwrap_or(Ok(true))
}
