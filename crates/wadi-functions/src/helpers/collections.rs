//! Helpers for lists and maps.

use bstr::ByteSlice;
use wadi_template::types::{DICT, INT64_CHAN};
use wadi_template::{Budget, Call, CallError, Map, Value, format, functions, limits, strconv};

use super::encoding::parse_int;
use crate::Host;
use crate::go::{NIL_MAP, TYPE_OF_NIL};
use crate::merge::{Overwrite, merge};
use crate::{cost, in_context};

functions! {
    pub(super) static FUNCTIONS;

    /// Whether a list has an item, or a text has a part. An integer never equals a float.
    #[example(r#"{{ "web,api" | split "," | contains "api" }}"# => "true")]
    "contains"(call, item: any, within: any) -> bool {
        Ok(holds(within, item, call.budget())?.into())
    }

    /// Whether a list has all of the items.
    #[example(r#"{{ "a,b,c" | split "," | containsAll (sprig_list "a" "c") }}"# => "true")]
    "containsAll"(call, items: list, within: any) -> bool {
        Ok((!some_item(call, items, within, false)?).into())
    }

    /// Whether a list has any of the items.
    #[example(r#"{{ "a,b" | split "," | containsAny (sprig_list "b" "z") }}"# => "true")]
    "containsAny"(call, items: list, within: any) -> bool {
        Ok(some_item(call, items, within, true)?.into())
    }

    /// Whether a list has none of the items.
    #[example(r#"{{ "a,b" | split "," | containsNone (sprig_list "y" "z") }}"# => "true")]
    "containsNone"(call, items: list, within: any) -> bool {
        Ok((!some_item(call, items, within, true)?).into())
    }

    /// Whether a list lacks any of the items.
    #[example(r#"{{ "a,b" | split "," | containsNotAll (sprig_list "a" "z") }}"# => "true")]
    "containsNotAll"(call, items: list, within: any) -> bool {
        Ok(some_item(call, items, within, false)?.into())
    }

    /// Nests a map's entries by the slashes in their keys.
    #[example(r#"{{ sprig_dict "db/port" 5432 | explodeMap | toJSON }}"# => r#"{"db":{"port":5432}}"#)]
    "explodeMap"(call, entries: dict) -> dict {
        let tree = Map::new(&DICT);
        for (key, value) in entries.entries() {
            explode_into(&tree, key.bytes(), value, call.budget()).map_err(in_context("explodeMap"))?;
        }
        Ok(tree.into())
    }

    /// Like `contains`, with the list or text first.
    #[example(r#"{{ in (split "," "web,api") "api" }}"# => "true")]
    "in"(call, within: any, item: any) -> bool {
        Ok(holds(within, item, call.budget())?.into())
    }

    /// The integers from 0, or from a start, up to but without an end. They can be ranged over once.
    #[example("{{ range loop 1 4 }}{{ . }}{{ end }}" => "123")]
    "loop"(_; bounds: ...any) -> INT64_CHAN {
        match bounds {
            [end] => Ok(Value::channel(0, bound(end)?)),
            [start, end] => Ok(Value::channel(bound(start)?, bound(end)?)),
            _ => Err(format!("loop: wrong number of arguments, expected 1 or 2, but got {}", bounds.len()).into()),
        }
    }

    /// Fills the first map's missing and empty entries from the second, in depth. It changes the first map.
    #[example(r#"{{ mergeMap (sprig_dict "a" 1) (sprig_dict "a" 2 "b" 2) }}"# => "map[a:1 b:2]")]
    "mergeMap"(call, target: dict, source: DICT) -> dict {
        merge(target, std::slice::from_ref(source), Overwrite::Vacant, call.budget())
    }

    /// Copies the second map's entries over the first's, in depth. It changes the first map.
    #[example(r#"{{ mergeMapWithOverride (sprig_dict "a" 1) (sprig_dict "a" 2) }}"# => "map[a:2]")]
    "mergeMapWithOverride"(call, target: dict, source: DICT) -> dict {
        merge(target, std::slice::from_ref(source), Overwrite::all(call.state::<Host>().habits.merge_spares_other_types), call.budget())
    }
}

/// Puts a value into `tree` at a path with slashes, making maps on the way.
pub fn explode_into(tree: &Map, path: &[u8], value: Value, budget: &mut Budget) -> Result<(), CallError> {
    // An error names what was left of the path one level up.
    let (mut level, mut rest, mut shown) = (tree.clone(), path, path);
    while let Some((name, below)) = rest.split_once_str("/") {
        budget.spend(20 + name.len() as u64 + cost::of_lookup(&level, name))?;
        limits::check_memory()?;
        let child = level.get(name).unwrap_or_else(|| {
            let child = Value::from(Map::new(&DICT));
            level.insert(name.into(), child.clone());
            child
        });
        let Some(map) = child.as_map().filter(|map| map.ty() == &DICT) else {
            let (shown, name) = (strconv::quote(shown), strconv::quote(name));
            return Err(format!("not a map: {shown}: {name} already has value {}", format::show(&child, 'q')?).into());
        };
        (level, shown, rest) = (map.clone(), rest, below);
    }
    budget.spend(20 + rest.len() as u64 / 4 + cost::of_lookup(&level, rest))?;
    match rest {
        b"" => {}
        _ if level.is_nil() => return Err(NIL_MAP.into()),
        name => level.insert(name.into(), value),
    }
    Ok(())
}

fn holds(within: &Value, wanted: &Value, budget: &mut Budget) -> Result<bool, CallError> {
    let has_type_of = |text: &Value| wanted.ty().map(|ty| text.is(ty)).ok_or(TYPE_OF_NIL);
    let Value::List(items) = within else {
        budget.spend((within.bytes().len() / limits::BYTES_PER_STEP) as u64 + cost::of_needle(wanted.bytes()))?;
        return Ok(within.as_str().is_some() && has_type_of(within)? && within.bytes().contains_str(wanted.bytes()));
    };
    for item in items.iter() {
        let may_be_equal = item.bytes().len() == wanted.bytes().len();
        budget.spend(if may_be_equal { cost::of_comparing(item.bytes()) } else { 1 })?;
        let equal = match item {
            Value::Int(number, _) => wanted.as_int() == Some(*number),
            Value::Float(number) => wanted.as_float() == Some(*number),
            Value::String(..) => has_type_of(item)? && item.bytes() == wanted.bytes(),
            _ => false,
        };
        if equal {
            return Ok(true);
        }
    }
    Ok(false)
}

/// Whether some item is present, or absent.
fn some_item(call: &mut Call<'_>, items: &[Value], within: &Value, present: bool) -> Result<bool, CallError> {
    for item in items {
        call.spend(4)?;
        if holds(within, item, call.budget())? == present {
            return Ok(true);
        }
    }
    Ok(false)
}

fn bound(value: &Value) -> Result<i64, CallError> {
    match value {
        Value::Int(number, _) => Ok(*number),
        Value::Uint(number, _) => Ok(*number as i64),
        Value::String(text, _) => parse_int(text),
        _ => Err(format!("loop: bad argument type: {}", value.type_name()).into()),
    }
}
