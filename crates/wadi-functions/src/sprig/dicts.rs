//! Sprig's functions for maps. Where Go would give keys in a random order, Wadi sorts them.

use wadi_template::types::{DICT, LIST, STRING, STRINGS};
use wadi_template::{Map, Ty, Value, functions, limits};

use super::cast::to_text;
use crate::Host;
use crate::cost;
use crate::go::{NIL_MAP, grown};
use crate::merge::{Overwrite, merge};

const STEPS_TO_READ_ENTRY: u64 = 3;

functions! {
    pub(super) static FUNCTIONS;

    /// A map from keys and values in turn.
    #[example(r#"{{ sprig_dict "host" "db" "port" 5432 }}"# => "map[host:db port:5432]")]
    "dict"(call; keys_and_values: ...any) -> dict {
        let map = Map::new(&DICT);
        for pair in keys_and_values.chunks(2) {
            map.insert(to_text(&pair[0], call.budget())?.into(), pair.get(1).cloned().unwrap_or_else(|| "".into()));
        }
        Ok(map.into())
    }

    /// Follows keys into nested maps. After the keys come a default and the map.
    #[example(r#"{{ sprig_dict "db" sprig_dict | sprig_dig "db" "port" 5432 }}"# => "5432")]
    "dig"(_; keys_default_and_map: ...any) -> any {
        let Some((keys @ [_, ..], [default, map])) = keys_default_and_map.split_last_chunk() else {
            return Err("dig needs at least three arguments".into());
        };
        assert_type(map, &DICT)?;
        keys.iter().try_for_each(|key| assert_type(key, &STRING))?;
        let mut found = map.clone();
        for key in keys {
            assert_type(&found, &DICT)?;
            let Some(next) = found.as_map().and_then(|map| map.get(key.clone())) else { return Ok(default.clone()) };
            found = next;
        }
        Ok(found)
    }

    /// The value of a key, or an empty text.
    #[example(r#"{{ sprig_get (sprig_dict "log-level" "warn") "log-level" }}"# => "warn")]
    "get"(call, map: dict, key: string) -> any {
        call.spend(cost::of_lookup(map, key))?;
        Ok(map.get(key).unwrap_or_else(|| "".into()))
    }

    /// Whether a map has a key.
    #[example(r#"{{ sprig_hasKey (sprig_dict "a" 1) "a" }}"# => "true")]
    "hasKey"(call, map: dict, key: string) -> bool {
        call.spend(cost::of_lookup(map, key))?;
        Ok(map.get(key).is_some().into())
    }

    /// The keys of maps. Their order is random in Go, so follow it with `sortAlpha`.
    #[example(r#"{{ sprig_dict "b" 1 "a" 2 | sprig_keys | sprig_sortAlpha }}"# => "[a b]")]
    "keys"(call; maps: ...dict) -> strings {
        let maps = maps.iter().filter_map(Value::as_map);
        let count = limits::reserve_items(maps.clone().map(|map| map.len() as u64).sum::<u64>())?;
        call.spend(count as u64 * STEPS_TO_READ_ENTRY)?;
        Ok(grown(&STRINGS, maps.flat_map(Map::keys).collect()))
    }

    /// Fills the first map's missing and empty entries from the others, in depth. It changes the first map.
    #[example(r#"{{ sprig_merge (sprig_dict "a" 1) (sprig_dict "a" 2 "b" 2) }}"# => "map[a:1 b:2]")]
    "merge"(call, target: dict; sources: ...dict) -> any {
        merge(target, sources, Overwrite::Vacant, call.budget())
    }

    /// Copies the other maps' entries over the first's, in depth. It changes the first map.
    #[example(r#"{{ sprig_mergeOverwrite (sprig_dict "a" 1) (sprig_dict "a" 2) }}"# => "map[a:2]")]
    "mergeOverwrite"(call, target: dict; sources: ...dict) -> any {
        merge(target, sources, Overwrite::all(call.state::<Host>().habits.sprig_merge_spares_other_types), call.budget())
    }

    /// The same as `merge`.
    #[example(r#"{{ sprig_mustMerge (sprig_dict "a" 1) (sprig_dict "a" 2 "b" 2) }}"# => "map[a:1 b:2]")]
    "mustMerge"(call, target: dict; sources: ...dict) -> any {
        merge(target, sources, Overwrite::Vacant, call.budget())
    }

    /// The same as `mergeOverwrite`.
    #[example(r#"{{ sprig_mustMergeOverwrite (sprig_dict "a" 1) (sprig_dict "a" 2) }}"# => "map[a:2]")]
    "mustMergeOverwrite"(call, target: dict; sources: ...dict) -> any {
        merge(target, sources, Overwrite::all(call.state::<Host>().habits.sprig_merge_spares_other_types), call.budget())
    }

    /// A new map without the given keys.
    #[example(r#"{{ sprig_omit (sprig_dict "a" 1 "b" 2) "b" }}"# => "map[a:1]")]
    "omit"(call, map: dict; keys: ...string) -> dict {
        let copy = Map::new(&DICT);
        for (key, value) in map.entries() {
            call.spend(STEPS_TO_READ_ENTRY + cost::of_lookup(map, key.bytes()))?;
            copy.insert(key, value);
        }
        keys.iter().for_each(|key| _ = copy.remove(key.clone()));
        Ok(copy.into())
    }

    /// A new map with only the given keys.
    #[example(r#"{{ sprig_pick (sprig_dict "a" 1 "b" 2) "b" }}"# => "map[b:2]")]
    "pick"(_, map: dict; keys: ...string) -> dict {
        Ok(Value::map(&DICT, keys.iter().filter_map(|key| Some((key.clone(), map.get(key.clone())?)))))
    }

    /// The values that one key has in several maps.
    #[example(r#"{{ sprig_pluck "port" (sprig_dict "port" 80) (sprig_dict "port" 443) }}"# => "[80 443]")]
    "pluck"(_, key: string; maps: ...dict) -> list {
        Ok(grown(&LIST, maps.iter().filter_map(|map| map.as_map()?.get(key)).collect()))
    }

    /// Sets a key in a map, and gives the map.
    #[example(r#"{{ $m := sprig_dict }}{{ $_ := sprig_set $m "a" 1 }}{{ $m }}"# => "map[a:1]")]
    "set"(call, map: dict, key: string, value: any) -> dict {
        call.only_copies();
        call.spend(2 * cost::of_lookup(map, key))?;
        if map.is_nil() {
            return Err(NIL_MAP.into());
        }
        map.insert(key.into(), value.clone());
        Ok(map.clone().into())
    }

    /// Removes a key from a map, and gives the map.
    #[example(r#"{{ sprig_unset (sprig_dict "a" 1 "b" 2) "a" }}"# => "map[b:2]")]
    "unset"(call, map: dict, key: string) -> dict {
        call.spend(cost::of_lookup(map, key))?;
        map.remove(key);
        Ok(map.clone().into())
    }

    /// The values of a map. Their order is random in Go.
    #[example(r#"{{ sprig_dict "a" 1 | sprig_values }}"# => "[1]")]
    "values"(call, map: dict) -> list {
        call.spend(map.len() as u64 * STEPS_TO_READ_ENTRY)?;
        Ok(grown(&LIST, map.entries().into_iter().map(|(_, value)| value).collect()))
    }
}

/// Go's type assertion, with the words of its panic.
fn assert_type(value: &Value, wanted: Ty) -> Result<(), String> {
    let found = value.ty().map_or("nil", |ty| ty.name);
    value
        .is(wanted)
        .then_some(())
        .ok_or_else(|| format!("interface conversion: interface {{}} is {found}, not {wanted}"))
}
