//! The type or the value that a text was probably meant to have.

use wadi_hcl::{Scope, Source, Type, Value};
use wadi_template::Budget;

/// A guess is not worth more work than this.
const STEPS_PER_GUESS: u64 = 200_000;

fn scope() -> Scope<'static> {
    Scope::on_budget(Budget::new(STEPS_PER_GUESS))
}

pub(super) fn mentions_any(ty: &Type) -> bool {
    *ty == Type::Any || ty.children().into_iter().any(mentions_any)
}

/// The type that a person would declare for a value: a list or a map where all its parts are alike.
pub(super) fn natural_type(value: &Value) -> Type {
    let common = |types: &[Type]| match types {
        [] => Some(Type::Any),
        [first, rest @ ..] => rest.iter().all(|other| other == first).then(|| first.clone()),
    };
    match (value, value.entries()) {
        (_, Some(entries)) => {
            let types: Vec<_> = entries.values().map(natural_type).collect();
            common(&types).map_or_else(|| Type::object(entries.keys().cloned().zip(types)), Type::map)
        }
        (Value::Sequence(sequence), _) => {
            let types: Vec<_> = sequence.items.iter().map(natural_type).collect();
            common(&types).map_or_else(|| Type::Tuple(types.into()), Type::list)
        }
        _ => value.type_of(),
    }
}

/// The value of a text as an HCL expression.
pub(super) fn constant(text: &str) -> Option<Value> {
    wadi_hcl::parse_expression(&Source::new("", text)).ok()?.evaluate(&scope()).ok()
}

/// The value of a type that a text was plainly meant as: HCL, words between commas, or a spelling of true or false.
pub(super) fn as_meant(text: &str, ty: &Type) -> Option<Value> {
    let text = text.trim();
    let as_hcl = |text: &str| {
        let (value, scope) = (constant(text)?, scope());
        scope.spend_on_typing(&value, ty, &Source::new("", "").span(0..0)).ok()?;
        ty.fill_defaults(&value).convert(ty).ok()
    };
    as_hcl(text).or_else(|| as_hcl(&text.replace('\'', "\""))).or_else(|| match ty {
        Type::Bool => match text.to_ascii_lowercase().as_str() {
            "true" | "yes" | "on" | "1" => Some(true.into()),
            "false" | "no" | "off" | "0" => Some(false.into()),
            _ => None,
        },
        Type::List(_) | Type::Set(_) if !text.contains(['"', '{']) => {
            let words = text.trim_matches(['[', ']']).split(',').map(str::trim).filter(|word| !word.is_empty());
            Value::tuple(words.map(Value::from).collect()).convert(ty).ok()
        }
        Type::Any => Some(text.into()),
        _ => None,
    })
}

pub(super) fn as_json(value: &Value) -> Option<String> {
    wadi_hcl::encode_json(value).ok()
}
