//! Packages of Go's standard library, as far as templates can tell.

pub mod encoding;
pub mod path;
pub mod regexp;
pub mod strings;
pub mod time;
pub(crate) mod unicode;
pub mod url;

use wadi_template::{List, Ty, Value};

/// What Go says when code uses a nil pointer.
pub(crate) const NIL_POINTER: &str = "runtime error: invalid memory address or nil pointer dereference";
/// What Go says when code asks reflection for the type of nil.
pub(crate) const TYPE_OF_NIL: &str = "reflect: call of reflect.Value.Type on zero Value";
pub(crate) const DIVIDE_BY_ZERO: &str = "runtime error: integer divide by zero";
pub(crate) const NIL_MAP: &str = "assignment to entry in nil map";
pub(crate) const NEGATIVE_LENGTH: &str = "runtime error: makeslice: len out of range";

/// A slice that Go code built by appending, with the spare capacity that `spew` shows and `slice` can reach.
pub fn grown(ty: Ty, items: Vec<Value>) -> Value {
    let capacity = if items.is_empty() { 0 } else { items.len().next_power_of_two() };
    List::with_capacity(ty, items, capacity).into()
}

/// Like [`grown`], but from a nil slice.
pub(crate) fn grown_from_nil(ty: Ty, items: Vec<Value>) -> Value {
    if items.is_empty() { Value::zero(ty) } else { grown(ty, items) }
}
