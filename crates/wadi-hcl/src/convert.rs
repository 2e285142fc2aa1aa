//! cty's conversions between types, and its words for those that fail.

use std::collections::BTreeMap;

use crate::error::quote;
use crate::unify::unify;
use crate::{Error, Field, Number, Scope, SequenceKind, Span, Type, Value};

/// What a copy of one part of a type costs.
const STEPS_PER_TYPE_PART: usize = 4;

type Converted = Result<Value, String>;

impl Value {
    /// This value as one of type `target`, or cty's reason why not, such as `a number is required`.
    pub fn convert(&self, target: &Type) -> Result<Value, String> {
        if *target == Type::Any {
            return Ok(self.clone());
        }
        match self.type_of() {
            ty if ty == *target => Ok(self.clone()),
            ty if can_convert(&ty, target) => apply(self, target),
            ty => Err(mismatch(&ty, target)),
        }
    }
}

impl Scope<'_> {
    /// Counts what converting `value` to `target` adds to it, which can far exceed both: each null, empty collection
    /// and absent attribute gets its part of the type, or its default.
    pub fn spend_on_typing(&self, value: &Value, target: &Type, span: &Span) -> Result<(), Error> {
        let spend = |weight: usize| self.spend(weight.saturating_mul(STEPS_PER_TYPE_PART), span);
        match (value, target) {
            (_, Type::Any | Type::Bool | Type::Number | Type::String) => Ok(()),
            (Value::Mapping(mapping), Type::Object(fields)) => {
                fields.iter().try_for_each(|(name, field)| {
                    match mapping.entries.get(name).filter(|part| !part.is_null()) {
                        Some(part) => self.spend_on_typing(part, &field.ty, span),
                        None => spend(field.ty.weight() + field.default.as_ref().map_or(0, Value::weight)),
                    }
                })
            }
            (Value::Sequence(sequence), Type::Tuple(types)) if sequence.items.len() == types.len() => {
                sequence.items.iter().zip(&**types).try_for_each(|(part, ty)| self.spend_on_typing(part, ty, span))
            }
            (_, Type::List(wanted) | Type::Set(wanted) | Type::Map(wanted)) if value.parts().next().is_some() => {
                let element = element_for(&value.type_of(), wanted).unwrap_or(Type::Any);
                value.parts().try_for_each(|part| self.spend_on_typing(part, &element, span))
            }
            _ => spend(target.weight()),
        }
    }
}

/// Whether some values of type `from` convert to `to`.
pub(crate) fn can_convert(from: &Type, to: &Type) -> bool {
    match (from, to) {
        (Type::Any, _) | (_, Type::Any) => true,
        (Type::Number, Type::Bool) | (Type::Bool, Type::Number) => false,
        _ if from.is_primitive() && to.is_primitive() => true,
        (Type::List(a) | Type::Set(a), Type::List(b) | Type::Set(b)) | (Type::Map(a), Type::Map(b)) => {
            can_convert(a, b)
        }
        (Type::Tuple(_), Type::List(element) | Type::Set(element)) | (Type::Object(_), Type::Map(element)) => {
            element_for(from, element).is_some_and(|element| from.children().iter().all(|ty| can_convert(ty, &element)))
        }
        (Type::Tuple(a), Type::Tuple(b)) => {
            a.len() == b.len() && a.iter().zip(b.iter()).all(|(a, b)| can_convert(a, b))
        }
        (Type::Object(given), Type::Object(wanted)) => wanted
            .iter()
            .all(|(name, field)| given.get(name).map_or(field.optional, |given| can_convert(&given.ty, &field.ty))),
        (Type::Map(element), Type::Object(wanted)) => {
            wanted.values().all(|field| field.optional || can_convert(element, &field.ty))
        }
        _ => false,
    }
}

/// The element type that a collection gets when `wanted` is asked for. `any` takes it from the contents.
fn element_for(from: &Type, wanted: &Type) -> Option<Type> {
    let parts = from.children();
    if *wanted != Type::Any || parts.is_empty() {
        return Some(wanted.clone());
    }
    let is_undecided = |ty: &Type| *ty == Type::Any && parts.iter().any(|part| **part != Type::Any);
    unify(&parts).filter(|ty| !is_undecided(ty) || matches!(from, Type::Object(_)))
}

/// Converts a value whose type is known to allow it.
fn apply(value: &Value, target: &Type) -> Converted {
    match (value, target) {
        (_, Type::Any) => Ok(value.clone()),
        (Value::Null(_), _) => Ok(Value::Null(target.concrete())),
        (Value::Bool(flag), Type::String) => Ok(flag.to_string().into()),
        (Value::Number(number), Type::String) => Ok(number.to_string().into()),
        (Value::String(text), Type::Number) => {
            Number::parse(text).map(Value::Number).ok_or_else(|| "a number is required".to_owned())
        }
        (Value::String(text), Type::Bool) => parse_bool(text),
        (Value::Sequence(_), Type::Tuple(elements)) => {
            let items = value.items().iter().zip(elements.iter()).map(|(item, ty)| apply(item, ty));
            items.collect::<Result<_, _>>().map(Value::tuple)
        }
        (Value::Sequence(_), Type::List(_) | Type::Set(_)) => {
            let (element, items) = elements(value, value.items().iter().collect(), target)?;
            let kind = if matches!(target, Type::Set(_)) { SequenceKind::Set } else { SequenceKind::List };
            Ok(Value::sequence(kind(element), items))
        }
        (Value::Mapping(mapping), Type::Map(_)) => {
            let (element, items) = elements(value, mapping.entries.values().collect(), target)?;
            let mut entries = BTreeMap::new();
            entries.extend(mapping.entries.keys().cloned().zip(items));
            Ok(Value::mapping(Some(element), entries))
        }
        (Value::Mapping(mapping), Type::Object(fields)) => {
            to_object(&mapping.entries, mapping.element.as_ref(), fields)
        }
        _ => Ok(value.clone()),
    }
}

fn parse_bool(text: &str) -> Converted {
    match (text, text.to_ascii_lowercase().as_str()) {
        ("true" | "1", _) => Ok(true.into()),
        ("false" | "0", _) => Ok(false.into()),
        (_, lower @ ("true" | "false")) => {
            Err(format!("a bool is required; to convert from string, use lowercase \"{lower}\""))
        }
        _ => Err("a bool is required".to_owned()),
    }
}

/// The converted items of `whole`, and the one type that they then have.
fn elements(whole: &Value, items: Vec<&Value>, target: &Type) -> Result<(Type, Vec<Value>), String> {
    let from = whole.type_of();
    let element =
        target.element().and_then(|wanted| element_for(&from, wanted)).ok_or_else(|| mismatch(&from, target))?;
    let items: Vec<Value> = items.into_iter().map(|item| apply(item, &element)).collect::<Result<_, _>>()?;
    if items.is_empty() || element.is_primitive() {
        return Ok((element.concrete(), items));
    }
    // An `any` deeper down may have come out differently in each item.
    let types: Vec<Type> = items.iter().map(Value::type_of).collect();
    let mut known: Vec<&Type> = types.iter().filter(|ty| **ty != Type::Any).collect();
    known.dedup();
    let common = match known[..] {
        [] => return Ok((Type::Any, items)),
        [only] => return Ok((only.clone(), items)),
        _ => unify(&known).ok_or("cannot find a common base type for all elements")?,
    };
    let items: Vec<Value> = items.iter().map(|item| apply(item, &common)).collect::<Result<_, _>>()?;
    let first = items.first().map_or(common, Value::type_of);
    if items.iter().any(|item| item.type_of() != first) {
        let parts = if matches!(from, Type::Object(_)) { "attribute" } else { "element" };
        return Err(format!("{parts} types must all match for conversion to {}", target.keyword()));
    }
    Ok((first, items))
}

fn to_object(entries: &BTreeMap<String, Value>, element: Option<&Type>, fields: &BTreeMap<String, Field>) -> Converted {
    let mut attributes = BTreeMap::new();
    for (name, field) in fields {
        let value = match (entries.get(name), element) {
            (Some(_), Some(element)) if !can_convert(element, &field.ty) => {
                let why = mismatch(element, &field.ty);
                return Err(format!("map element type is incompatible with attribute {}: {why}", quote(name)));
            }
            (Some(value), _) => apply(value, &field.ty)?,
            (None, _) if field.optional => Value::Null(field.ty.concrete()),
            (None, _) => return Err(format!("map has no element for required attribute {}", quote(name))),
        };
        attributes.insert(name.clone(), value);
    }
    Ok(Value::mapping(None, attributes))
}

/// Why no value of type `got` converts to `want`.
fn mismatch(got: &Type, want: &Type) -> String {
    let first_unfit =
        |parts: Vec<(String, &Type)>, element: &Type| match parts.iter().find(|(_, ty)| !can_convert(ty, element)) {
            Some((label, ty)) => format!("element {label}: {}", mismatch(ty, element)),
            None if *element == Type::Any => format!("all {} elements must have the same type", want.keyword()),
            None => format!("all elements must be {}", element.constraint_name()),
        };
    match (got, want) {
        (Type::Object(got), Type::Object(want)) => object_mismatch(got, want),
        (Type::Tuple(parts), Type::List(element) | Type::Set(element)) => {
            first_unfit(parts.iter().enumerate().map(|(index, ty)| (index.to_string(), ty)).collect(), element)
        }
        (Type::Object(fields), Type::Map(element)) => {
            first_unfit(fields.iter().map(|(name, field)| (quote(name), &field.ty)).collect(), element)
        }
        (Type::List(a) | Type::Set(a), Type::List(b) | Type::Set(b)) | (Type::Map(a), Type::Map(b)) => {
            format!("incorrect {} element type: {}", want.keyword(), mismatch(a, b))
        }
        _ if got.is_primitive() || want.is_primitive() || matches!((got, want), (Type::Tuple(_), Type::Object(_))) => {
            format!("{} required, but have {}", want.friendly_name(), got.friendly_name())
        }
        _ => format!("{} required", want.constraint_name()),
    }
}

fn object_mismatch(got: &BTreeMap<String, Field>, want: &BTreeMap<String, Field>) -> String {
    let absent = want.iter().filter(|(name, field)| !field.optional && !got.contains_key(*name));
    let unfit = |(name, field): (&String, &Field)| {
        let given = got.get(name).filter(|given| !can_convert(&given.ty, &field.ty))?;
        Some(format!("attribute {}: {}", quote(name), mismatch(&given.ty, &field.ty)))
    };
    match &absent.map(|(name, _)| quote(name)).collect::<Vec<_>>()[..] {
        [] => want.iter().find_map(unfit).unwrap_or_else(|| "incorrect object attributes".to_owned()),
        [only] => format!("attribute {only} is required"),
        [first, second] => format!("attributes {first} and {second} are required"),
        [most @ .., last] => format!("attributes {}, and {last} are required", most.join(", ")),
    }
}
