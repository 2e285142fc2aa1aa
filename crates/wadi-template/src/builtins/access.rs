//! `len`, `index` and `slice`.

use crate::{Call, CallError, CallResult, Kind, List, Map, Note, Value, types};

pub(super) fn length(value: &Value, boxed: bool) -> CallResult {
    let length = match value.indirect() {
        Value::String(text, _) => text.len(),
        Value::List(list) => list.len(),
        Value::Map(map) => map.len(),
        Value::Chan(_) => 0,
        Value::Nil if !boxed => return Err("reflect: call of reflect.Value.Type on zero Value".into()),
        Value::Nil | Value::Pointer(None, _) => return Err("len of nil pointer".into()),
        other => return Err(format!("len of type {}", other.type_name()).into()),
    };
    Ok(Value::int(length as i64))
}

/// A position from 0 through `last`.
fn position(value: &Value, last: usize) -> Result<usize, CallError> {
    let number = match value {
        Value::Int(number, _) => *number,
        Value::Uint(number, _) => *number as i64,
        Value::Nil => return Err("cannot index slice/array with nil".into()),
        _ => return Err(format!("cannot index slice/array with type {}", value.type_name()).into()),
    };
    usize::try_from(number)
        .ok()
        .filter(|&index| index <= last)
        .ok_or_else(|| format!("index out of range: {number}").into())
}

pub(super) fn index(call: &mut Call<'_>, collection: &Value, keys: &[Value]) -> CallResult {
    if let Value::Nil = collection {
        return Err("index of untyped nil".into());
    }
    keys.iter().try_fold(collection.clone(), |collection, key| match collection.indirect() {
        Value::List(list) => {
            Ok(list.get(position(key, list.len())?).ok_or("reflect: slice index out of range")?.clone())
        }
        Value::String(text, _) => {
            let byte = text.get(position(key, text.len())?).ok_or("reflect: string index out of range")?;
            Ok(Value::Uint((*byte).into(), &types::UINT8))
        }
        Value::Map(map) => entry(call, map, key),
        Value::Nil | Value::Pointer(None, _) => Err("index of nil pointer".into()),
        other => Err(format!("can't index item of type {}", other.type_name()).into()),
    })
}

fn entry(call: &mut Call<'_>, map: &Map, key: &Value) -> CallResult {
    let Kind::Map(key_type, element) = map.ty().kind else { return Ok(Value::Nil) };
    call.spend(5 + key.bytes().len() as u64 / 16)?;
    let key = match (key, key.ty(), key_type.kind) {
        (_, Some(ty), Kind::Interface) if !ty.is_comparable() => {
            let message =
                if map.is_empty() { "hash of unhashable type:" } else { "runtime error: hash of unhashable type" };
            return Err(format!("{message} {ty}").into());
        }
        (.., Kind::Interface) => key.clone(),
        (_, Some(ty), _) if ty == key_type => key.clone(),
        (Value::Int(number, _), _, Kind::Int(_)) => Value::Int(*number, key_type),
        (Value::Uint(number, _), _, Kind::Int(_)) => Value::Int(*number as i64, key_type),
        (_, Some(ty), _) => return Err(format!("value has type {ty}; should be {key_type}").into()),
        (_, None, _) => return Err(format!("value is nil; should be of type {key_type}").into()),
    };
    Ok(map.get(key.clone()).unwrap_or_else(|| {
        call.note = Some(Box::new(Note::AbsentKey { field: None, key, map: map.clone() }));
        Value::zero(element)
    }))
}

/// `boxed` has a bit for each bound that came out of an interface, which Go does not look into here.
pub(super) fn slice(collection: &Value, bounds: &[Value], boxed: u8) -> CallResult {
    let collection = collection.indirect();
    let (length, capacity) = match collection {
        Value::Nil => return Err("slice of untyped nil".into()),
        Value::Pointer(None, _) => return Err("slice of nil pointer".into()),
        _ if bounds.len() > 3 => return Err(format!("too many slice indexes: {}", bounds.len()).into()),
        Value::String(..) if bounds.len() == 3 => return Err("cannot 3-index slice a string".into()),
        Value::String(text, _) => (text.len(), text.len()),
        Value::List(list) => (list.len(), list.capacity()),
        other => return Err(format!("can't slice item of type {}", other.type_name()).into()),
    };
    let mut positions = [0, length, capacity];
    for (index, bound) in bounds.iter().enumerate() {
        if boxed >> index & 1 != 0 {
            return Err("cannot index slice/array with type interface {}".into());
        }
        positions[index] = position(bound, capacity)?;
    }
    if let Some(pair) = positions.windows(2).find(|pair| pair[0] > pair[1]) {
        return Err(format!("invalid slice index: {} > {}", pair[0], pair[1]).into());
    }
    let [start, end, limit] = positions;
    Ok(match collection {
        Value::String(text, ty) => Value::String(text[start..end].into(), ty),
        Value::List(list) if !list.is_nil() => {
            let spare = || list.ty().element().map(Value::zero).unwrap_or_default();
            let items = (start..end).map(|index| list.get(index).cloned().unwrap_or_else(spare));
            List::with_capacity(list.ty(), items.collect(), limit - start).into()
        }
        _ => collection.clone(),
    })
}
