//! Functions on lists and maps.

use std::collections::{BTreeMap, BTreeSet};

use super::Want::{Any, List, Nullable, Num, Str, Strings};
use super::{Arguments, CallResult, Fault, Function, clamp, function, peeking, variadic};
use crate::error::quote;
use crate::unify::unify;
use crate::{Sequence, SequenceKind, Type, Value};

pub(super) const FUNCTIONS: &[Function] = &[
    function("chunklist", &[("list", List), ("size", Num)], chunklist),
    variadic("coalesce", &[], ("vals", Nullable), coalesce),
    variadic("coalescelist", &[], ("vals", Nullable), coalescelist),
    function("compact", &[("list", Strings)], |args| {
        Ok(filtered(&args.values[0], &mut |item| item.as_text().is_some_and(|text| !text.is_empty())))
    }),
    variadic("concat", &[], ("seqs", Any), concat),
    function("contains", &[("list", Any), ("value", Any)], |args| match &args.values[0] {
        Value::Sequence(sequence) => Ok(sequence.items.contains(&args.values[1]).into()),
        _ => Err("argument must be list, tuple, or set".into()),
    }),
    function("distinct", &[("list", List)], |args| {
        let mut seen = BTreeSet::new();
        Ok(filtered(&args.values[0], &mut |item| seen.insert(item.fingerprint())))
    }),
    peeking("element", &[("list", Any), ("index", Num)], element),
    function("flatten", &[("list", Any)], flatten),
    peeking("index", &[("collection", Any), ("key", Any)], index),
    function("keys", &[("inputMap", Any)], keys),
    peeking("length", &[("collection", Any)], |args| match &args.values[0] {
        Value::Sequence(sequence) => Ok(Value::from_count(sequence.items.len())),
        Value::Mapping(mapping) if mapping.element.is_some() => Ok(Value::from_count(mapping.entries.len())),
        _ => Err(NOT_A_COLLECTION.into()),
    }),
    peeking("lookup", &[("inputMap", Any), ("key", Str), ("default", Any)], lookup),
    variadic("merge", &[], ("maps", Nullable), merge),
    function("slice", &[("list", Any), ("start_index", Num), ("end_index", Num)], slice),
    function("values", &[("mapping", Any)], values),
    function("zipmap", &[("keys", Strings), ("values", Any)], zipmap),
];

pub(super) const NOT_A_COLLECTION: &str = "collection must be a list, a map or a tuple";
const NO_ARGUMENTS: &str = "at least one argument is required";
const ALL_NULL: &str = "no non-null arguments";

/// A list or a tuple: a sequence whose elements have positions.
pub(super) fn ordered(value: &Value) -> Option<&Sequence> {
    match value {
        Value::Sequence(sequence) if !matches!(sequence.kind, SequenceKind::Set(_)) => Some(sequence),
        _ => None,
    }
}

/// The type that all `values` convert to.
pub(super) fn common_type<'a>(values: impl IntoIterator<Item = &'a Value>) -> Option<Type> {
    let types: Vec<Type> = values.into_iter().map(Value::type_of).collect();
    unify(&types.iter().collect::<Vec<_>>())
}

/// The element type of a list or set.
pub(super) fn element_type(value: &Value) -> Type {
    value.type_of().element().cloned().unwrap_or(Type::Any)
}

fn filtered(list: &Value, wanted: &mut dyn FnMut(&Value) -> bool) -> Value {
    Value::list(element_type(list), list.items().iter().filter(|item| wanted(item)).cloned().collect())
}

fn chunklist(args: &Arguments) -> CallResult {
    let list = &args.values[0];
    let size = match args.integer(1).map_err(|why| format!("invalid size: {why}"))? {
        ..0 => return Err("the size argument must be positive".into()),
        0 => usize::MAX,
        size => clamp(size),
    };
    let element = element_type(list);
    let chunks = list.items().chunks(size).map(|chunk| Value::list(element.clone(), chunk.to_vec()));
    Ok(Value::list(list.type_of(), chunks.collect()))
}

fn coalesce(args: &Arguments) -> CallResult {
    let ty = common_type(args.values).ok_or("all arguments must have the same type")?;
    Ok(args.values.iter().find(|value| !value.is_null()).ok_or(ALL_NULL)?.convert(&ty)?)
}

fn coalescelist(args: &Arguments) -> CallResult {
    if args.values.is_empty() {
        return Err(NO_ARGUMENTS.into());
    }
    if !args.values.iter().all(|value| matches!(value.type_of(), Type::List(_) | Type::Tuple(_))) {
        return Err("coalescelist arguments must be lists or tuples".into());
    }
    Ok(args.values.iter().find(|value| !value.items().is_empty()).ok_or(ALL_NULL)?.clone())
}

fn concat(args: &Arguments) -> CallResult {
    if args.values.is_empty() {
        return Err(NO_ARGUMENTS.into());
    }
    if let Some(index) = args.values.iter().position(|value| ordered(value).is_none()) {
        let actual = args.values[index].type_of().friendly_name();
        return Err(Fault::Argument(index, format!("all arguments must be lists or tuples; got {actual}")));
    }
    let all_lists = args.values.iter().filter_map(ordered).all(|sequence| sequence.kind != SequenceKind::Tuple);
    let ty = all_lists.then(|| common_type(args.values)).flatten().unwrap_or(Type::Any);
    let mut items = Vec::new();
    for (index, value) in args.values.iter().enumerate() {
        items.extend_from_slice(args.convert(index, value, &ty)?.items());
    }
    Ok(Value::sequence(ty.element().cloned().map_or(SequenceKind::Tuple, SequenceKind::List), items))
}

fn element(args: &Arguments) -> CallResult {
    let Some(Sequence { items, .. }) = ordered(&args.values[0]) else {
        args.spend(args.values[0].weight())?;
        return Err(format!("cannot read elements from {}", args.values[0].type_of().friendly_name()).into());
    };
    let index = args.integer(1).map_err(|why| format!("invalid index: {why}"))?;
    let wrapped = index.checked_rem_euclid(items.len() as i64).and_then(|index| items.get(clamp(index)));
    Ok(wrapped.ok_or("cannot use element function with an empty list")?.clone())
}

fn flatten(args: &Arguments) -> CallResult {
    fn gather(value: &Value, flat: &mut Vec<Value>) {
        match value {
            Value::Sequence(sequence) => sequence.items.iter().for_each(|item| gather(item, flat)),
            _ => flat.push(value.clone()),
        }
    }
    if !matches!(args.values[0], Value::Sequence(_)) {
        return Err("can only flatten lists, sets and tuples".into());
    }
    let mut flat = Vec::new();
    gather(&args.values[0], &mut flat);
    Ok(Value::tuple(flat))
}

/// Unlike Terraform's, this `index` takes a position and gives the element.
pub(super) fn index(args: &Arguments) -> CallResult {
    let (collection, key) = (&args.values[0], &args.values[1]);
    let found = match (collection, ordered(collection)) {
        (Value::Mapping(map), _) if map.element.is_some() => {
            map.entries.get(key.as_text().ok_or("key for map must be string")?.as_str())
        }
        (_, Some(Sequence { kind: SequenceKind::Tuple, items, .. })) => {
            key.as_number().ok_or("key for tuple must be number")?;
            let position = args.integer(1).map_err(|why| format!("invalid key for tuple: {why}"))?;
            let item = usize::try_from(position).ok().and_then(|position| items.get(position));
            Some(item.ok_or_else(|| format!("key must be between 0 and {} inclusive", items.len()))?)
        }
        (_, Some(list)) => {
            let position = key.as_number().ok_or("key for list must be number")?.to_i64();
            position.and_then(|position| list.items.get(usize::try_from(position).ok()?))
        }
        _ => return Err(NOT_A_COLLECTION.into()),
    };
    Ok(found.ok_or("invalid index")?.clone())
}

fn keys(args: &Arguments) -> CallResult {
    let Value::Mapping(mapping) = &args.values[0] else {
        return Err(Fault::Argument(0, "must have map or object type".to_owned()));
    };
    let kind = mapping.element.as_ref().map_or(SequenceKind::Tuple, |_| SequenceKind::List(Type::String));
    Ok(Value::sequence(kind, mapping.entries.keys().map(|key| key.as_str().into()).collect()))
}

fn values(args: &Arguments) -> CallResult {
    let Value::Mapping(mapping) = &args.values[0] else {
        return Err("values() requires a map as the first argument".into());
    };
    let kind = mapping.element.clone().map_or(SequenceKind::Tuple, SequenceKind::List);
    Ok(Value::sequence(kind, mapping.entries.values().cloned().collect()))
}

fn lookup(args: &Arguments) -> CallResult {
    let Value::Mapping(mapping) = &args.values[0] else {
        return Err(Fault::Argument(0, "lookup() requires a map as the first argument".to_owned()));
    };
    args.spend(args.values[2].weight())?;
    let default = args.values[2]
        .convert(mapping.element.as_ref().unwrap_or(&Type::Any))
        .map_err(|_| Fault::Argument(2, "the default value must have the same type as the map elements".to_owned()))?;
    Ok(mapping.entries.get(args.text(1).as_str()).cloned().unwrap_or(default))
}

fn merge(args: &Arguments) -> CallResult {
    let types: Vec<Type> = args.values.iter().map(Value::type_of).collect();
    if let Some(other) = types.iter().find(|ty| !matches!(ty, Type::Map(_) | Type::Object(_) | Type::Any)) {
        return Err(format!("arguments must be maps or objects, got {}", quote(other.friendly_name())).into());
    }
    let mut entries = BTreeMap::new();
    args.values.iter().filter_map(Value::entries).for_each(|later| entries.extend(later.clone()));
    let shared = types.first().filter(|first| types.iter().all(|ty| ty == *first));
    Ok(Value::mapping(shared.and_then(Type::element).cloned(), entries))
}

fn slice(args: &Arguments) -> CallResult {
    let Some(Sequence { kind, items, .. }) = ordered(&args.values[0]) else {
        let why = match args.values[0] {
            Value::Sequence(_) => {
                "cannot slice a set, because its elements do not have indices; explicitly convert to a list if the \
                 ordering of the result is not important"
            }
            _ => "must be a list or tuple value",
        };
        return Err(Fault::Argument(0, why.to_owned()));
    };
    let bound = |index: usize, name: &str| {
        let why = match args.integer(index) {
            Err(why) => format!("invalid {name} index: {why}"),
            Ok(..0) => format!("{name} index must not be less than zero"),
            Ok(bound) if clamp(bound) > items.len() => {
                format!("{name} index must not be greater than the length of the list")
            }
            Ok(bound) => return Ok(clamp(bound)),
        };
        Err(Fault::Argument(index, why))
    };
    match items.get(bound(1, "start")?..bound(2, "end")?) {
        Some(part) => Ok(Value::sequence(kind.clone(), part.to_vec())),
        None => Err(Fault::Argument(1, "start index must not be greater than end index".to_owned())),
    }
}

fn zipmap(args: &Arguments) -> CallResult {
    let keys = args.values[0].items();
    let values = ordered(&args.values[1]).ok_or("values argument must be a list or tuple value")?;
    if keys.len() != values.items.len() {
        let (keys, values) = (keys.len(), values.items.len());
        return Err(format!("number of keys ({keys}) does not match number of values ({values})").into());
    }
    let mut entries = BTreeMap::new();
    for (index, (key, value)) in keys.iter().zip(&values.items).enumerate() {
        let key = key.as_text().ok_or_else(|| format!("keys list has null value at index {index}"))?;
        entries.insert(key.to_string(), value.clone());
    }
    let element = if let SequenceKind::List(element) = &values.kind { Some(element.clone()) } else { None };
    Ok(Value::mapping(element, entries))
}
