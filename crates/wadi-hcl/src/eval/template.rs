//! Strings with `${…}` and `%{…}`.

use super::collection::for_each;
use super::operators::truth;
use crate::syntax::Part;
use crate::text::TextBuilder;
use crate::{Error, Expr, Origin, Quoting, Result, Scope, Span, Text, Type, Value};

pub(super) fn evaluate(parts: &[Part], quoting: Quoting, scope: &Scope) -> Result<Value> {
    match parts {
        [Part::Text(text, _)] => Ok(text.clone().into()),
        // A lone interpolation keeps its type.
        [Part::Interpolation(expr, span)] => match expr.evaluate(scope).map_err(inside(span))? {
            Value::String(text) if is_kept_name(&text, span) => Ok(requoted(&text, quoting).into()),
            value => Ok(value),
        },
        _ => {
            let mut out = TextBuilder::default();
            write(parts, quoting, scope, &mut out)?;
            Ok(out.finish().into())
        }
    }
}

fn inside(sequence: &Span) -> impl Fn(Error) -> Error {
    |error| error.inside(&sequence.source.span(sequence.start..sequence.start + 2))
}

fn write(parts: &[Part], quoting: Quoting, scope: &Scope, out: &mut TextBuilder) -> Result<()> {
    for part in parts {
        match part {
            Part::Text(text, span) => {
                scope.spend_on(&text.clone().into(), span)?;
                out.push_text(text);
            }
            Part::Interpolation(expr, span) => match interpolate(expr, scope).map_err(inside(span))? {
                text if is_kept_name(&text, span) => out.push_text(&requoted(&text, quoting)),
                text => out.push_placed(&text, span, quoting),
            },
            Part::If { condition, yes, no, span } => {
                write(if truth(condition, scope).map_err(inside(span))? { yes } else { no }, quoting, scope, out)?;
            }
            Part::For { header, body, .. } => for_each(header, scope, &mut |scope| write(body, quoting, scope, out))?,
        }
    }
    Ok(())
}

fn interpolate(expr: &Expr, scope: &Scope) -> Result<Text> {
    const INVALID: &str = "Invalid template interpolation value";
    let value = expr.evaluate(scope)?;
    let value = if value.is_null() { Value::NULL } else { value };
    scope.spend(1, expr.span())?;
    match expr.coerce(&value, &Type::String, scope, INVALID, "Cannot include the given value in a string template")? {
        Value::String(text) => Ok(text),
        _ => {
            let detail = "The expression result is null. Cannot include a null value in a string template.";
            Err(Error::evaluation(expr.span(), INVALID, detail))
        }
    }
}

/// Whether `text` is the unknown name that was typed as the interpolation at `span`.
fn is_kept_name(text: &Text, span: &Span) -> bool {
    matches!(text.pieces(), [piece] if piece.origin == Origin::KeptName && piece.span == *span && piece.range.len() == text.len())
}

/// A kept name learns its quoting only from the template around it.
fn requoted(name: &Text, quoting: Quoting) -> Text {
    let mut out = TextBuilder::default();
    out.push_quoted(name, 0..name.len(), quoting);
    out.into_exact()
}
