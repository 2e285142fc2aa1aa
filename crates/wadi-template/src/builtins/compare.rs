//! `eq` and `lt`, from which the other comparisons follow.

use std::cmp::Ordering;
use std::rc::Rc;

use crate::format::show;
use crate::{Call, CallError, Value};

type Verdict = Result<bool, CallError>;

fn is_ordered(value: &Value) -> bool {
    matches!(value, Value::Int(..) | Value::Uint(..) | Value::Float(_) | Value::String(..))
}

fn is_basic(value: &Value) -> bool {
    is_ordered(value) || matches!(value, Value::Bool(_) | Value::Complex(_))
}

fn incompatible(left: &Value, right: &Value) -> CallError {
    format!("incompatible types for comparison: {} and {}", left.type_name(), right.type_name()).into()
}

/// The order of two numbers or strings that Go compares. A NaN is in no order.
#[inline]
fn order(call: &mut Call<'_>, left: &Value, right: &Value) -> Result<Option<Ordering>, CallError> {
    Ok(match (left, right) {
        (Value::Int(left, _), Value::Int(right, _)) => Some(left.cmp(right)),
        (Value::Uint(left, _), Value::Uint(right, _)) => Some(left.cmp(right)),
        (Value::Int(left, _), Value::Uint(right, _)) => Some(i128::from(*left).cmp(&i128::from(*right))),
        (Value::Uint(left, _), Value::Int(right, _)) => Some(i128::from(*left).cmp(&i128::from(*right))),
        (Value::Float(left), Value::Float(right)) => left.partial_cmp(right),
        (Value::String(left, _), Value::String(right, _)) => {
            call.spend(left.len().min(right.len()) as u64 / 8)?;
            Some(left.cmp(right))
        }
        _ => return Err(incompatible(left, right)),
    })
}

#[inline]
pub(super) fn less(call: &mut Call<'_>, left: &Value, right: &Value) -> Verdict {
    let same_kind = std::mem::discriminant(left) == std::mem::discriminant(right);
    if !is_basic(left) || !is_basic(right) || same_kind && !is_ordered(left) {
        return Err("invalid type for comparison".into());
    }
    Ok(order(call, left, right)? == Some(Ordering::Less))
}

pub(super) fn less_or_equal(call: &mut Call<'_>, left: &Value, right: &Value) -> Verdict {
    Ok(less(call, left, right)? || equal(call, left, right)?)
}

pub(super) fn equal(call: &mut Call<'_>, left: &Value, right: &Value) -> Verdict {
    match (left, right) {
        (Value::Nil, other) | (other, Value::Nil) => Ok(other.is_nil()),
        (Value::Bool(left), Value::Bool(right)) => Ok(left == right),
        (Value::Complex(left), Value::Complex(right)) => Ok(left == right),
        _ if is_basic(left) || is_basic(right) => Ok(order(call, left, right)? == Some(Ordering::Equal)),
        _ if std::mem::discriminant(left) != std::mem::discriminant(right) => {
            let (left_type, right_type) = (left.type_name(), right.type_name());
            Err(format!("non-comparable types {}: {left_type}, {right_type}: {}", show(left, 's')?, show(right, 'v')?)
                .into())
        }
        _ if left.is_nil() || right.is_nil() => Ok(left.is_nil() == right.is_nil()),
        _ if right.ty().is_some_and(|ty| !ty.is_comparable()) => {
            Err(format!("non-comparable type {}: {}", show(right, 's')?, right.type_name()).into())
        }
        _ => Ok(identical(left, right)),
    }
}

/// Go's `==` on two interface values.
fn identical(left: &Value, right: &Value) -> bool {
    left.ty() == right.ty()
        && match (left, right) {
            (Value::Pointer(left, _), Value::Pointer(right, _)) => {
                left.as_ref().map(Rc::as_ptr) == right.as_ref().map(Rc::as_ptr)
            }
            (Value::Chan(left), Value::Chan(right)) => Rc::ptr_eq(left, right),
            (Value::Struct(left), Value::Struct(right)) => {
                Rc::ptr_eq(left, right)
                    || (0..left.ty().fields().len()).all(|index| identical(&left.field(index), &right.field(index)))
            }
            (Value::Bool(left), Value::Bool(right)) => left == right,
            (Value::Int(left, _), Value::Int(right, _)) => left == right,
            (Value::Uint(left, _), Value::Uint(right, _)) => left == right,
            (Value::Float(left), Value::Float(right)) => left == right,
            (Value::String(left, _), Value::String(right, _)) => left == right,
            _ => left.is_nil() && right.is_nil(),
        }
}
