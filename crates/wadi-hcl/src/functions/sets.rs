//! Functions on sets.

use std::collections::BTreeSet;

use super::Want::{Any, Set};
use super::collections::{common_type, element_type};
use super::{Arguments, CallResult, Fault, Function, variadic};
use crate::{SequenceKind, Type, Value};

pub(super) const FUNCTIONS: &[Function] = &[
    variadic("setintersection", &[("first_set", Set)], ("other_sets", Set), |args| {
        combine(args, |kept, other| sift(kept, other, true))
    }),
    variadic("setproduct", &[], ("sets", Any), setproduct),
    variadic("setunion", &[("first_set", Set)], ("other_sets", Set), |args| combine(args, Vec::extend_from_slice)),
];

pub(super) fn subtract(args: &Arguments) -> CallResult {
    combine(args, |kept, other| sift(kept, other, false))
}

/// Keeps the items that are among `other`, or those that are not.
fn sift(kept: &mut Vec<Value>, other: &[Value], among: bool) {
    let members: BTreeSet<String> = other.iter().map(Value::fingerprint).collect();
    kept.retain(|item| members.contains(&item.fingerprint()) == among);
}

fn combine(args: &Arguments, with: fn(&mut Vec<Value>, &[Value])) -> CallResult {
    // An empty set of no particular type has no say.
    let mut typed =
        args.values.iter().filter(|set| !set.items().is_empty() || element_type(set) != Type::Any).peekable();
    let ty = match typed.peek() {
        Some(_) => common_type(typed).ok_or("given sets must all have compatible element types")?,
        None => Type::set(Type::Any),
    };
    let mut items = Vec::new();
    for (index, set) in args.values.iter().enumerate() {
        args.spend(4 * set.weight())?;
        let set = args.convert(index, set, &ty)?;
        let operation = if index == 0 { Vec::extend_from_slice } else { with };
        operation(&mut items, set.items());
    }
    Ok(Value::set(ty.element().cloned().unwrap_or(Type::Any), items))
}

fn setproduct(args: &Arguments) -> CallResult {
    if args.values.len() < 2 {
        return Err("at least two arguments are required".into());
    }
    let (mut rows, mut types, mut has_set) = (vec![Vec::new()], Vec::new(), false);
    for (index, value) in args.values.iter().enumerate() {
        let refuse = |why: &str| Fault::Argument(index, why.to_owned());
        let Value::Sequence(sequence) = value else { return Err(refuse("a set or a list is required")) };
        has_set |= matches!(sequence.kind, SequenceKind::Set(_));
        let ty = match &sequence.items[..] {
            [] => element_type(value),
            items => common_type(items).ok_or_else(|| refuse("all elements must be of the same type"))?,
        };
        let items: Vec<Value> =
            sequence.items.iter().map(|item| args.convert(index, item, &ty)).collect::<CallResult<_>>()?;
        args.spend(rows.len().saturating_mul(value.weight()).saturating_mul(index + 1))?;
        rows = rows
            .iter()
            .flat_map(|row| items.iter().map(move |item| [row, std::slice::from_ref(item)].concat()))
            .collect();
        types.push(ty);
    }
    let rows: Vec<Value> = rows.into_iter().map(Value::tuple).collect();
    rows.iter().try_for_each(|row| args.spend(row.weight()))?;
    let kind = if has_set { SequenceKind::Set } else { SequenceKind::List };
    Ok(Value::sequence(kind(Type::Tuple(types.into())), rows))
}
