//! Sprig's functions for lists. Nearly all give a new `[]interface {}`, whatever list they get.

use wadi_template::types::{ANY_MAP, LIST, STRINGS};
use wadi_template::{Budget, CallError, CallResult, Kind, Limit, List, Map, Type, Value, functions, limits};

use super::cast::{to_int, to_size, to_strings, to_text};
use super::values::{deep_equal, kind_of};
use crate::cost;
use crate::go::{NEGATIVE_LENGTH, NIL_POINTER, grown, grown_from_nil};

pub(super) static LISTS: Type = Type::new("[][]interface {}", Kind::Slice(&LIST));

functions! {
    pub(super) static FUNCTIONS;

    /// A new list with one more item at its end.
    #[example("{{ sprig_append (sprig_list 1 2) 3 }}" => "[1 2 3]")]
    "append"(_, list: any, item: any) -> list { append(list, item) }

    /// Cuts a list into lists of a size.
    #[example("{{ sprig_until 5 | sprig_chunk 2 }}" => "[[0 1] [2 3] [4]]")]
    "chunk"(call, size: int, list: any) -> LISTS { chunk(size, list, call.budget()) }

    /// The items that are not empty.
    #[example(r#"{{ sprig_list "a" "" 0 "b" | sprig_compact }}"# => "[a b]")]
    "compact"(_, list: any) -> list { compact(list) }

    /// The items of several lists in one.
    #[example("{{ sprig_concat (sprig_list 1) (sprig_list 2 3) }}" => "[1 2 3]")]
    "concat"(_; lists: ...any) -> any {
        let mut all = Vec::new();
        for list in lists {
            let items = items_or(list, |kind| format!("Cannot concat type {kind} as list"))?;
            limits::reserve_items(all.len() + items.len())?;
            all.extend_from_slice(items);
        }
        Ok(grown_from_nil(&LIST, all))
    }

    /// The first item, or nil.
    #[example(r#"{{ sprig_list "a" "b" | sprig_first }}"# => "a")]
    "first"(_, list: any) -> any { first(list) }

    /// Whether a list has an item of the same type and value.
    #[example(r#"{{ sprig_list "a" "b" | sprig_has "b" }}"# => "true")]
    "has"(call, item: any, list: any) -> bool { has(item, list, call.budget()) }

    /// All items but the last.
    #[example("{{ sprig_list 1 2 3 | sprig_initial }}" => "[1 2]")]
    "initial"(_, list: any) -> list { initial(list) }

    /// The last item, or nil.
    #[example(r#"{{ sprig_list "a" "b" | sprig_last }}"# => "b")]
    "last"(_, list: any) -> any { last(list) }

    /// A list of the arguments.
    #[example(r#"{{ range sprig_list "a" "b" }}zone-{{ . }} {{ end }}"# => "zone-a zone-b ")]
    "list"(_; items: ...any) -> list { Ok(copy(items)) }

    /// A new list with one more item at its start.
    #[example("{{ sprig_prepend (sprig_list 2 3) 1 }}" => "[1 2 3]")]
    "prepend"(_, list: any, item: any) -> list { prepend(list, item) }

    /// Another name of `append`.
    #[example("{{ sprig_push (sprig_list 1 2) 3 }}" => "[1 2 3]")]
    "push"(_, list: any, item: any) -> list { append(list, item) }

    /// All items but the first.
    #[example("{{ sprig_list 1 2 3 | sprig_rest }}" => "[2 3]")]
    "rest"(_, list: any) -> list { rest(list) }

    /// The items in reverse order.
    #[example("{{ sprig_list 1 2 3 | sprig_reverse }}" => "[3 2 1]")]
    "reverse"(_, list: any) -> list { reverse(list) }

    /// The items from a start up to but without an end. The list keeps its type.
    #[example("{{ sprig_slice (sprig_list 1 2 3 4) 1 3 }}" => "[2 3]")]
    "slice"(_, list: any; bounds: ...any) -> any { slice(list, bounds) }

    /// The items as text, sorted. A list of strings is itself changed.
    #[example(r#"{{ sprig_list "b" "c" "a" | sprig_sortAlpha }}"# => "[a b c]")]
    "sortAlpha"(call, list: any) -> strings {
        if list.as_list().is_none() {
            return Ok(Value::strings([to_text(list, call.budget())?]));
        }
        let texts = to_strings(list, call.budget())?;
        let rounds = u64::from(texts.len().max(1).ilog2());
        call.spend(texts.iter().map(|text| rounds * cost::of_comparing(text.bytes())).sum())?;
        texts.sort_strings();
        Ok(texts.into())
    }

    /// The items of a list as strings, leaving out nil.
    #[example(r#"{{ sprig_list 80 443 | sprig_toStrings | printf "%q" }}"# => r#"["80" "443"]"#)]
    "toStrings"(call, list: any) -> STRINGS { Ok(to_strings(list, call.budget())?.into()) }

    /// An older name of `list`.
    #[example(r#"{{ sprig_tuple "a" 1 }}"# => "[a 1]")]
    "tuple"(_; items: ...any) -> list { Ok(copy(items)) }

    /// The items without repeats.
    #[example(r#"{{ sprig_list "b" "a" "b" | sprig_uniq }}"# => "[b a]")]
    "uniq"(call, list: any) -> list { uniq(list, call.budget()) }

    /// The list without the given items.
    #[example(r#"{{ sprig_without (sprig_list "a" "b" "c") "b" }}"# => "[a c]")]
    "without"(call, list: any; unwanted: ...any) -> list { without(list, unwanted, call.budget()) }
}

fn copy(items: &[Value]) -> Value {
    List::new(&LIST, items.to_vec()).into()
}

fn items_or(list: &Value, complaint: impl Fn(&str) -> String) -> Result<&List, CallError> {
    match list {
        Value::List(items) => Ok(items),
        Value::Nil => Err(NIL_POINTER.into()),
        other => Err(complaint(kind_of(other)).into()),
    }
}

fn items<'v>(list: &'v Value, action: &str) -> Result<&'v List, CallError> {
    items_or(list, |kind| format!("Cannot {action} type {kind}"))
}

pub(super) fn append(list: &Value, item: &Value) -> CallResult {
    let items = items(list, "push on")?;
    Ok(List::with_capacity(&LIST, [items, std::slice::from_ref(item)].concat(), 2 * items.len()).into())
}

pub(super) fn prepend(list: &Value, item: &Value) -> CallResult {
    Ok(Value::list(&LIST, [std::slice::from_ref(item), items(list, "prepend on")?].concat()))
}

pub(super) fn chunk(size: i64, list: &Value, budget: &mut Budget) -> CallResult {
    let items = items(list, "chunk")?;
    // Sprig counts the chunks in floats, and that count is not negative for some negative sizes.
    let size = match (size, items.len() as i64) {
        (1.., _) => to_size(size),
        (..-1, 1) => 1,
        (..=-1, length @ 2..) if length - 1 <= size.saturating_neg() => return Ok(Value::list(&LISTS, [])),
        _ => return Err(NEGATIVE_LENGTH.into()),
    };
    budget.spend(20 * (items.len() / size) as u64)?;
    Ok(Value::list(&LISTS, items.chunks(size).map(copy)))
}

pub(super) fn compact(list: &Value) -> CallResult {
    Ok(grown(&LIST, items(list, "compact on")?.iter().filter(|item| item.is_true()).cloned().collect()))
}

pub(super) fn first(list: &Value) -> CallResult {
    Ok(items(list, "find first on")?.first().cloned().unwrap_or_default())
}

pub(super) fn last(list: &Value) -> CallResult {
    Ok(items(list, "find last on")?.last().cloned().unwrap_or_default())
}

pub(super) fn initial(list: &Value) -> CallResult {
    Ok(items(list, "find initial on")?.split_last().map_or_else(|| Value::zero(&LIST), |(_, others)| copy(others)))
}

pub(super) fn rest(list: &Value) -> CallResult {
    Ok(items(list, "find rest on")?.split_first().map_or_else(|| Value::zero(&LIST), |(_, others)| copy(others)))
}

pub(super) fn reverse(list: &Value) -> CallResult {
    Ok(Value::list(&LIST, items(list, "find reverse on")?.iter().rev().cloned()))
}

fn is_among(items: &[Value], wanted: &Value, budget: &mut Budget) -> Result<bool, Limit> {
    let mut verdicts = items.iter().map(|item| deep_equal(item, wanted, budget, 0));
    verdicts.find(|verdict| *verdict != Ok(false)).unwrap_or(Ok(false))
}

pub(super) fn has(item: &Value, list: &Value, budget: &mut Budget) -> CallResult {
    Ok((!matches!(list, Value::Nil) && is_among(items(list, "find has on")?, item, budget)?).into())
}

pub(super) fn uniq(list: &Value, budget: &mut Budget) -> CallResult {
    let (mut kept, mut compounds, scalars) = (Vec::new(), Vec::new(), Map::new(&ANY_MAP));
    for item in items(list, "find uniq on")?.iter() {
        budget.spend(10 + 2 * cost::of_lookup(&scalars, item.bytes()))?;
        if matches!(item, Value::String(..) | Value::Int(..)) {
            if scalars.get(item.clone()).is_some() {
                continue;
            }
            scalars.insert(item.clone(), Value::Nil);
        } else if is_among(&compounds, item, budget)? {
            continue;
        } else {
            compounds.push(item.clone());
        }
        kept.push(item.clone());
    }
    Ok(grown(&LIST, kept))
}

pub(super) fn without(list: &Value, unwanted: &[Value], budget: &mut Budget) -> CallResult {
    let mut kept = Vec::new();
    for item in items(list, "find without on")?.iter() {
        if !is_among(unwanted, item, budget)? {
            kept.push(item.clone());
        }
    }
    Ok(grown(&LIST, kept))
}

pub(super) fn slice(list: &Value, bounds: &[Value]) -> CallResult {
    let items = items_or(list, |kind| format!("list should be type of slice or array but {kind}"))?;
    let (Some(element), false) = (items.ty().element(), items.is_empty()) else { return Ok(Value::Nil) };
    let (start, end) = (bounds.first().map_or(0, to_int), bounds.get(1).map_or(items.len() as i64, to_int));
    if start < 0 || end < start || end > items.capacity() as i64 {
        return Err("reflect.Value.Slice: slice index out of bounds".into());
    }
    // The end may lie in the spare capacity, which holds zero values.
    let taken = (to_size(start)..to_size(end)).map(|at| items.get(at).cloned().unwrap_or_else(|| Value::zero(element)));
    Ok(List::with_capacity(items.ty(), taken.collect(), items.capacity() - to_size(start)).into())
}
