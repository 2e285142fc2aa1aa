//! Operators and the conditional.

use super::attempt;
use crate::error::quote;
use crate::syntax::{Node, Operator};
use crate::unify::unify;
use crate::{Error, ErrorKind, Expr, Number, Result, Scope, Span, Type, Value};

const NULL_OPERAND: &str = "argument must not be null";

fn failed(span: &Span, why: &str) -> Error {
    Error::evaluation(span, "Operation failed", &format!("Error during operation: {why}."))
}

fn operand(value: &Value, ty: &Type, side: &str, span: &Span, scope: &Scope) -> Result<Value> {
    scope.spend_on(value, span)?;
    value.convert(ty).map_err(|why| {
        let detail = format!("Unsuitable value for {side} operand: {why}.");
        Error::new(ErrorKind::wrong_type(ty, value), span, "Invalid operand", detail)
    })
}

/// `!` takes a bool and `-` a number.
pub(super) fn unary(expr: &Expr, ty: &Type, span: &Span, scope: &Scope) -> Result<Value> {
    match operand(&expr.evaluate(scope)?, ty, "unary", expr.span(), scope)? {
        Value::Bool(flag) => Ok((!flag).into()),
        Value::Number(number) => Ok(number.negate().into()),
        _ => Err(failed(span, NULL_OPERAND)),
    }
}

/// Both sides are always evaluated: Nomad's HCL does not cut `&&` and `||` short.
pub(super) fn chain(first: &Expr, rest: &[(Operator, Expr)], scope: &Scope) -> Result<Value> {
    let (mut value, mut span) = (first.evaluate(scope)?, first.span().clone());
    for (operator, next) in rest {
        let ty = match operator {
            Operator::Equal | Operator::NotEqual => Type::Any,
            Operator::And | Operator::Or => Type::Bool,
            _ => Type::Number,
        };
        let right = next.evaluate(scope)?;
        let left = operand(&value, &ty, "left", &span, scope)?;
        let right = operand(&right, &ty, "right", next.span(), scope)?;
        span.end = next.span().end;
        value = scope.admit(apply(*operator, &left, &right).map_err(|why| failed(&span, why))?, &span)?;
    }
    Ok(value)
}

fn apply(operator: Operator, left: &Value, right: &Value) -> std::result::Result<Value, &'static str> {
    let number = |result: Option<Number>, why| result.map(Value::Number).ok_or(why);
    let (a, b) = match (operator, left, right) {
        (Operator::Equal, ..) => return Ok((left == right).into()),
        (Operator::NotEqual, ..) => return Ok((left != right).into()),
        (Operator::And, Value::Bool(a), Value::Bool(b)) => return Ok((*a && *b).into()),
        (Operator::Or, Value::Bool(a), Value::Bool(b)) => return Ok((*a || *b).into()),
        (_, Value::Number(a), Value::Number(b)) => (a, b),
        _ => return Err(NULL_OPERAND),
    };
    match operator {
        Operator::Less => Ok(a.compare(b).is_lt().into()),
        Operator::Greater => Ok(a.compare(b).is_gt().into()),
        Operator::LessOrEqual => Ok((a.compare(b).is_lt() || a == b).into()),
        Operator::GreaterOrEqual => Ok((a.compare(b).is_gt() || a == b).into()),
        Operator::Add => number(a.add(b), "can't compute sum of opposing infinities"),
        Operator::Subtract => number(a.add(&b.negate()), "can't subtract infinity from itself"),
        Operator::Multiply => number(a.multiply(b), "can't multiply zero by infinity"),
        Operator::Divide => number(a.divide(b), "can't divide zero by zero or infinity by infinity"),
        _ => number(a.remainder(b), "can't use modulo with zero and infinity"),
    }
}

pub(super) fn truth(condition: &Expr, scope: &Scope) -> Result<bool> {
    let value = condition.evaluate(scope)?;
    match value.convert(&Type::Bool) {
        Ok(Value::Bool(flag)) => Ok(flag),
        _ if value.is_null() => {
            let detail = "The condition value is null. Conditions must either be true or false.";
            Err(Error::evaluation(condition.span(), "Null condition", detail))
        }
        _ => {
            scope.spend_on(&value, condition.span())?;
            let (kind, detail) =
                (ErrorKind::wrong_type(&Type::Bool, &value), "The condition expression must be of type bool.");
            Err(Error::new(kind, condition.span(), "Incorrect condition type", detail))
        }
    }
}

/// The result that is not chosen may fail, but still has a say in the type.
pub(super) fn conditional(condition: &Expr, yes: &Expr, no: &Expr, scope: &Scope) -> Result<Value> {
    const INCONSISTENT: &str = "Inconsistent conditional result types";
    let (if_true, if_false) = (attempt(yes, scope)?, attempt(no, scope)?);
    let type_of = |expr: &Expr, result: &Result<Value>| match result {
        Ok(value) => scope.spend_on(value, expr.span()).map(|()| value.type_of()),
        Err(_) => Ok(type_when_failed(expr)),
    };
    let common = match (type_of(yes, &if_true)?, type_of(no, &if_false)?) {
        (Type::Any, other) | (other, Type::Any) => other,
        (a, b) => unify(&[&a, &b]).ok_or_else(|| {
            let detail =
                format!("The true and false result expressions must have consistent types. {}.", difference(&a, &b));
            Error::new(ErrorKind::WrongType { expected: a, actual: b }, &yes.span().to(no.span()), INCONSISTENT, detail)
        })?,
    };
    match truth(condition, scope)? {
        true => yes.coerce(&if_true?, &common, scope, INCONSISTENT, "The true result value has the wrong type"),
        false => no.coerce(&if_false?, &common, scope, INCONSISTENT, "The false result value has the wrong type"),
    }
}

/// What the syntax alone says of an expression's type.
fn type_when_failed(expr: &Expr) -> Type {
    match expr.node() {
        Node::Parentheses(inner) => type_when_failed(inner),
        Node::Template(parts, _) if parts.len() > 1 => Type::String,
        Node::Negate(_) => Type::Number,
        Node::Operation(_, rest)
            if rest.iter().all(|(operator, _)| operator.precedence() >= Operator::Add.precedence()) =>
        {
            Type::Number
        }
        Node::Not(_) | Node::Operation(..) => Type::Bool,
        _ => Type::Any,
    }
}

/// HCL's account of why two types do not unify.
fn difference(yes: &Type, no: &Type) -> String {
    let only_in = |name: &str, has: bool| {
        format!("The '{has}' value includes object attribute {}, which is absent in the '{}' value", quote(name), !has)
    };
    let detailed = match (yes, no) {
        (Type::Object(a), Type::Object(b)) => a
            .iter()
            .find_map(|(name, field)| match b.get(name) {
                None => Some(only_in(name, true)),
                Some(other) => (other != field).then(|| {
                    format!("Type mismatch for object attribute {}: {}", quote(name), difference(&field.ty, &other.ty))
                }),
            })
            .or_else(|| b.keys().find(|name| !a.contains_key(*name)).map(|name| only_in(name, false))),
        (Type::Tuple(a), Type::Tuple(b)) if a.len() != b.len() => {
            Some(format!("The 'true' tuple has length {}, but the 'false' tuple has length {}", a.len(), b.len()))
        }
        (Type::Tuple(a), Type::Tuple(b)) => (a.iter().zip(b.iter()).enumerate().find(|(_, (a, b))| a != b))
            .map(|(index, (a, b))| format!("Type mismatch for tuple element {index}: {}", difference(a, b))),
        (Type::List(a), Type::List(b)) | (Type::Set(a), Type::Set(b)) | (Type::Map(a), Type::Map(b))
            if a.keyword() == b.keyword() && matches!(**a, Type::Object(_) | Type::Tuple(_)) =>
        {
            Some(format!("Mismatched {} element types: {}", yes.keyword(), difference(a, b)))
        }
        _ => None,
    };
    detailed.unwrap_or_else(|| match (yes.friendly_name(), no.friendly_name()) {
        (a, b) if a != b => format!("The 'true' value is {a}, but the 'false' value is {b}"),
        _ => "At least one deeply-nested attribute or element is not compatible across both the 'true' and the 'false' value"
            .to_owned(),
    })
}
