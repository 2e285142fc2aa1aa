//! Variables, attributes, indexes and splats.

use crate::error::{did_you_mean, quote};
use crate::limits::BYTES_PER_STEP;
use crate::syntax::{Node, Step, StepKind};
use crate::text::TextBuilder;
use crate::{Error, ErrorKind, Expr, Origin, Quoting, Result, Scope, SequenceKind, Span, Type, Value};

pub(super) fn evaluate(root: &Expr, steps: &[Step], scope: &Scope) -> Result<Value> {
    let Node::Variable(name) = root.node() else { return follow(root.evaluate(scope)?, steps, root.span(), scope) };
    if let Some((_, value)) = scope.variables().find(|(known, _)| **known == **name) {
        return follow(value.clone(), steps, root.span(), scope);
    }
    if !scope.keeps_unknown_names {
        return Err(unknown_variable(name, root.span(), scope));
    }
    let (constant, rest) = steps.split_at(steps.iter().take_while(|step| step.is_constant()).count());
    let span = root.span().to(constant.last().map_or(root.span(), |step| &step.span));
    follow(kept_name(&span, scope)?, rest, &span, scope)
}

fn unknown_variable(name: &str, span: &Span, scope: &Scope) -> Error {
    if scope.variables().next().is_none() {
        let detail = "Variables may not be used here.";
        return Error::new(ErrorKind::UnknownVariable, span, "Variables not allowed", detail);
    }
    let hint = did_you_mean(name, scope.variables().map(|(known, _)| known));
    let detail = format!("There is no variable named {}.{hint}", quote(name));
    Error::new(ErrorKind::UnknownVariable, span, "Unknown variable", detail)
}

/// The text that Nomad puts in place of the unknown name at `span`.
///
/// Nomad rebuilds `${ name }` from the source, and its search for the closing brace starts one byte late and does not
/// stop at the first. So every further `}` that follows, with only spaces between, repeats what lies before it.
fn kept_name(span: &Span, scope: &Scope) -> Result<Value> {
    const STEPS: usize = 6;
    scope.spend(STEPS, span)?;
    let source = span.source.text();
    let (before, after) = (source.get(..span.start).unwrap_or_default(), source.get(span.end..).unwrap_or_default());
    let mut whole = span.clone();
    let text = match before.trim_end_matches(' ').strip_suffix("${") {
        None => format!("${{{}}}", span.text()),
        Some(outside) => {
            whole.start = outside.len();
            let mut text = whole.text().to_owned();
            let tail = after.bytes().skip(1).take_while(|byte| b" }".contains(byte)).count();
            for (at, _) in after.bytes().enumerate().skip(1).take(tail).filter(|(_, byte)| *byte == b'}') {
                scope.spend(1 + at / BYTES_PER_STEP, span)?;
                text.push_str(after.get(..at).unwrap_or_default());
            }
            scope.spend((text.len() + tail) / BYTES_PER_STEP, span)?;
            if let Some(closed) = after.trim_start_matches(' ').strip_prefix('}') {
                whole.end = source.len() - closed.len();
            }
            text + "}"
        }
    };
    let mut kept = TextBuilder::default();
    kept.push(&text, whole, Quoting::Plain, Origin::KeptName);
    Ok(kept.finish().into())
}

/// Takes `steps` from `value`, which is that of the text at `from`.
fn follow(mut value: Value, steps: &[Step], from: &Span, scope: &Scope) -> Result<Value> {
    for step in steps {
        scope.spend(1, &step.span)?;
        value = match &step.kind {
            StepKind::Attribute(name) => attribute(&value, name, &step.span)?,
            StepKind::Index(key) => {
                let key = key.evaluate(scope)?;
                scope.spend_on(&key, &step.span)?;
                index(&value, &key, &step.span)?
            }
            StepKind::Splat(each) => splat(&value, each, &from.to(&step.span.before()), scope)?,
        };
    }
    Ok(value)
}

fn attribute(value: &Value, name: &str, span: &Span) -> Result<Value> {
    const UNSUPPORTED: &str = "Unsupported attribute";
    let detail = match value {
        Value::Null(_) => {
            let detail = "This value is null, so it does not have any attributes.";
            return Err(Error::evaluation(span, "Attempt to get attribute from null value", detail));
        }
        Value::Mapping(mapping) => {
            return mapping.entries.get(name).cloned().ok_or_else(|| {
                let (summary, lead) = match mapping.element {
                    Some(_) => ("Missing map element", "This map does not have an element with the key"),
                    None => (UNSUPPORTED, "This object does not have an attribute named"),
                };
                let kind = ErrorKind::UnknownAttribute { name: name.to_owned(), of: value.clone() };
                Error::new(kind, span, summary, format!("{lead} {}.", quote(name)))
            });
        }
        Value::Sequence(sequence) => match &sequence.kind {
            SequenceKind::List(Type::Object(fields)) => format!(
                "Can't access attributes on a list of objects. Did you mean to access {} for a specific element of the \
                 list, or across all elements of the list?",
                if fields.contains_key(name) { format!("attribute {}", quote(name)) } else { "an attribute".to_owned() }
            ),
            SequenceKind::Set(Type::Object(_)) => {
                "Can't access attributes on a set of objects. Did you mean to access an attribute across all elements of the set?"
                    .to_owned()
            }
            _ => "This value does not have any attributes.".to_owned(),
        },
        _ => format!("Can't access attributes on a primitive-typed value ({}).", value.type_of()),
    };
    Err(Error::evaluation(span, UNSUPPORTED, &detail))
}

fn index(value: &Value, key: &Value, span: &Span) -> Result<Value> {
    let invalid = |detail: &str| Error::evaluation(span, "Invalid index", detail);
    let absent =
        |why: &str| invalid(&format!("The given key does not identify an element in this collection value{why}."));
    let key_as = |ty: &Type| key.convert(ty).map_err(|why| absent(&format!(": {why}")));
    match value {
        Value::Null(_) => {
            let detail = "This value is null, so it does not have any indices.";
            Err(Error::evaluation(span, "Attempt to index null value", detail))
        }
        _ if key.is_null() => Err(invalid("Can't use a null value as an indexing key.")),
        Value::Sequence(sequence) if matches!(sequence.kind, SequenceKind::Set(_)) => Err(invalid(
            "Elements of a set are identified only by their value and don't have any separate index or key to select with, \
             so it's only possible to perform operations across all elements of the set.",
        )),
        Value::Sequence(sequence) => {
            let Value::Number(number) = key_as(&Type::Number)? else { return Err(absent("")) };
            let position = number.to_i64().and_then(|position| usize::try_from(position).ok());
            position.and_then(|position| sequence.items.get(position)).cloned().ok_or_else(|| {
                absent(match position.filter(|position| *position == sequence.items.len()) {
                    _ if !number.is_whole() => {
                        ": indexing a sequence requires a whole number, but the given index has a fractional part"
                    }
                    _ if number.is_negative() => ": a negative number is not a valid index for a sequence",
                    Some(0) => ": the collection has no elements",
                    Some(_) => ": the given index is greater than or equal to the length of the collection",
                    None => "",
                })
            })
        }
        Value::Mapping(mapping) => {
            let Value::String(name) = key_as(&Type::String)? else { return Err(absent("")) };
            mapping.entries.get(name.as_str()).cloned().ok_or_else(|| {
                let by_number = mapping.element.is_none() && key.as_number().is_some();
                let hint = ". An object only supports looking up attributes by name, not by numeric index";
                let kind = ErrorKind::UnknownAttribute { name: name.to_string(), of: value.clone() };
                absent(if by_number { hint } else { "" }).of_kind(kind)
            })
        }
        _ => Err(invalid("This value does not have any indices.")),
    }
}

fn splat(value: &Value, each: &[Step], from: &Span, scope: &Scope) -> Result<Value> {
    let items = match value {
        Value::Null(Type::List(_) | Type::Set(_) | Type::Tuple(_)) => {
            let detail = "Splat expressions (with the * symbol) cannot be applied to null sequences.";
            return Err(Error::evaluation(from, "Splat of null value", detail));
        }
        Value::Null(_) | Value::Sequence(_) => value.items(),
        single => std::slice::from_ref(single),
    };
    scope.spend(items.len(), from)?;
    let items: Vec<Value> = items.iter().map(|item| follow(item.clone(), each, from, scope)).collect::<Result<_>>()?;
    let result = match value {
        Value::Sequence(sequence) if sequence.kind != SequenceKind::Tuple => {
            items.first().map(|first| scope.spend_on(first, from)).transpose()?;
            Value::list(items.first().map_or(Type::Any, Value::type_of), items)
        }
        _ => Value::tuple(items),
    };
    scope.admit(result, from)
}
