//! Merging maps as mergo does, for both `mergeMap` and sprig's `merge`.

use wadi_template::{Budget, CallError, CallResult, Kind, Map, Ty, Value, limits};

use crate::cost;

const STEPS_PER_ENTRY: u64 = 15;

/// Which entries of the target give way to those of a source.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Overwrite {
    /// Only those that are missing or empty.
    Vacant,
    /// Those too that the source has no map for.
    ExceptByMaps,
    All,
}

impl Overwrite {
    pub(crate) fn all(spares_other_types: bool) -> Self {
        if spares_other_types { Self::ExceptByMaps } else { Self::All }
    }
}

/// Changes `target` and gives it back.
pub(crate) fn merge(target: &Map, sources: &[Value], overwrite: Overwrite, budget: &mut Budget) -> CallResult {
    let mut target = target.clone();
    for source in sources.iter().filter_map(Value::as_map).filter(|source| !source.is_nil()) {
        if target.is_nil() {
            target = Map::new(target.ty());
        }
        merge_into(&target, source, overwrite, budget, 0)?;
    }
    Ok(target.into())
}

fn merge_into(
    target: &Map,
    source: &Map,
    overwrite: Overwrite,
    budget: &mut Budget,
    depth: usize,
) -> Result<(), CallError> {
    let depth = limits::deeper(depth)?;
    let (Kind::Map(our_keys, our_values), Kind::Map(their_keys, their_values)) = (target.ty().kind, source.ty().kind)
    else {
        return Ok(());
    };
    budget.spend(source.len() as u64 * STEPS_PER_ENTRY)?;
    for (key, new) in source.entries() {
        budget.spend(2 * cost::of_lookup(target, key.bytes()))?;
        check_fit("MapIndex", their_keys, our_keys)?;
        let old = target.get(key.clone()).unwrap_or_default();
        let both_maps = old.as_map().zip(new.as_map()).filter(|(old, _)| !old.is_nil());
        if let Some((old, new)) = both_maps {
            merge_into(old, new, overwrite, budget, depth)?;
        }
        let is_vacant = !old.indirect().is_true();
        let replaces = match (&new, overwrite) {
            (Value::Nil, _) => overwrite != Overwrite::Vacant,
            (_, Overwrite::Vacant) | (Value::Map(_), Overwrite::ExceptByMaps) => is_vacant,
            _ => is_vacant || both_maps.is_none(),
        };
        if replaces {
            check_fit("SetMapIndex", their_values, our_values)?;
            target.insert(key, new);
        }
    }
    Ok(())
}

fn check_fit(method: &str, given: Ty, wanted: Ty) -> Result<(), String> {
    let misfit = || format!("reflect.Value.{method}: value of type {given} is not assignable to type {wanted}");
    given.is_assignable_to(wanted).then_some(()).ok_or_else(misfit)
}
