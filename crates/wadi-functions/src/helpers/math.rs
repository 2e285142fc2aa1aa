//! Arithmetic. The last argument, which is what a pipe gives, is the left operand.

use std::cmp::Ordering;

use wadi_template::{CallError, CallResult, Value, format, functions};

use crate::go::DIVIDE_BY_ZERO;

functions! {
    pub(super) static FUNCTIONS;

    /// The sum of two numbers.
    #[example("{{ 8000 | add 80 }}" => "8080")]
    "add"(_, amount: any, number: any) -> any {
        operands("add", number, amount)?.apply(|left, right| left.checked_add(right), |left, right| left + right)
    }

    /// Divides the second number by the first. Two integers give an integer.
    #[example("{{ 7 | divide 2 }} {{ 7 | divide 2.0 }}" => "3 3.5")]
    "divide"(_, divisor: any, number: any) -> any {
        operands("divide", number, divisor)?.apply(i128::checked_div, |left, right| left / right)
    }

    /// The greater of two numbers.
    #[example("{{ 3 | maximum 5 }}" => "5")]
    "maximum"(_, other: any, number: any) -> any {
        extreme("maximum", number, other, Ordering::Greater)
    }

    /// The lesser of two numbers.
    #[example("{{ 3 | minimum 5 }}" => "3")]
    "minimum"(_, other: any, number: any) -> any {
        extreme("minimum", number, other, Ordering::Less)
    }

    /// The remainder of dividing the second integer by the first.
    #[example("{{ 7 | modulo 3 }}" => "1")]
    "modulo"(_, divisor: any, number: any) -> any {
        match [number, divisor].into_iter().find(|operand| !matches!(operand, Value::Int(..) | Value::Uint(..))) {
            Some(operand) => Err(unknown_type("modulo", operand)),
            None => operands("modulo", number, divisor)?.apply(i128::checked_rem, |left, right| left % right),
        }
    }

    /// The product of two numbers.
    #[example("{{ 1024 | multiply 0.75 }}" => "768")]
    "multiply"(_, factor: any, number: any) -> any {
        operands("multiply", number, factor)?.apply(|left, right| Some(left.wrapping_mul(right)), |left, right| left * right)
    }

    /// Takes the first number from the second.
    #[example("{{ 10 | subtract 2 }}" => "8")]
    "subtract"(_, amount: any, number: any) -> any {
        operands("subtract", number, amount)?.apply(|left, right| left.checked_sub(right), |left, right| left - right)
    }
}

/// Two numbers, converted to the type of their result.
enum Operands {
    Signed(i64, i64),
    Unsigned(u64, u64),
    Float(f64, f64),
}

fn unknown_type(name: &str, operand: &Value) -> CallError {
    let shown =
        if matches!(operand, Value::Nil) { Ok("<invalid reflect.Value>".into()) } else { format::show(operand, 'q') };
    shown.map_or_else(CallError::from, |shown| {
        format!("{name}: unknown type for {shown} ({})", operand.type_name()).into()
    })
}

fn operands(name: &str, left: &Value, right: &Value) -> Result<Operands, CallError> {
    let float = |operand: &Value| match operand {
        Value::Int(number, _) => Ok(*number as f64),
        Value::Uint(number, _) => Ok(*number as f64),
        Value::Float(number) => Ok(*number),
        _ => Err(unknown_type(name, operand)),
    };
    Ok(match (left, right) {
        (Value::Int(left, _), Value::Int(right, _)) => Operands::Signed(*left, *right),
        (Value::Int(left, _), Value::Uint(right, _)) => Operands::Signed(*left, *right as i64),
        (Value::Uint(left, _), Value::Int(right, _)) => Operands::Signed(*left as i64, *right),
        (Value::Uint(left, _), Value::Uint(right, _)) => Operands::Unsigned(*left, *right),
        _ => Operands::Float(float(left)?, float(right)?),
    })
}

impl Operands {
    /// Integers are worked on at twice their width and cut back, which wraps as Go does.
    fn apply(self, whole: fn(i128, i128) -> Option<i128>, float: fn(f64, f64) -> f64) -> CallResult {
        Ok(match self {
            Self::Signed(left, right) => Value::int64(whole(left.into(), right.into()).ok_or(DIVIDE_BY_ZERO)? as i64),
            Self::Unsigned(left, right) => {
                Value::uint64(whole(left.into(), right.into()).ok_or(DIVIDE_BY_ZERO)? as u64)
            }
            Self::Float(left, right) => float(left, right).into(),
        })
    }
}

/// The left number if it stands in `wanted` order to the right one, else the right. It keeps its kind.
fn extreme(name: &str, left: &Value, right: &Value, wanted: Ordering) -> CallResult {
    let order = match operands(name, left, right)? {
        Operands::Signed(left, right) => left.partial_cmp(&right),
        Operands::Unsigned(left, right) => left.partial_cmp(&right),
        Operands::Float(left, right) => left.partial_cmp(&right),
    };
    Ok(match if order == Some(wanted) { left } else { right } {
        Value::Int(number, _) => Value::int64(*number),
        Value::Uint(number, _) => Value::uint64(*number),
        float => float.clone(),
    })
}
