//! nomad-pack's words for a refused value, and for a template that fails.

use wadi_stores::Entry;
use wadi_template::strconv::quote;
use wadi_template::{ExecError, Fault};

use crate::context::CONTEXTABLE;
use crate::{Fetched, Origin, Refusal, Variable};

pub(crate) fn of_refusal(refusal: &Refusal, variable: &Variable, origin: &Origin, sources: &[Fetched]) -> String {
    let (name, ty) = (&variable.name, variable.declared_type().map(|ty| ty.friendly_name()).unwrap_or_default());
    let source = if let Origin::Store(index, _) = origin { sources.get(*index) } else { None };
    let store = source.map_or("", |fetched| fetched.source.store_name());
    let reason = match refusal {
        Refusal::Untyped => return "panic: runtime error: invalid memory address or nil pointer dereference".into(),
        Refusal::MixedElements => return "panic: inconsistent element types".into(),
        Refusal::Expression(error) => error.to_string(),
        Refusal::Mismatch(_, why) => {
            let at = if let Origin::Default(span) = origin { format!("{span}: ") } else { String::new() };
            format!(
                "{at}Invalid value for variable; This variable value is not compatible with the variable's type \
                 constraint: {why}."
            )
        }
        Refusal::Undecodable(why) => {
            format!("failed to convert value for {name}: decoding {store} value as {ty}: {why}")
        }
        Refusal::Empty => {
            let at = if let Origin::Store(_, Entry::ConsulKey(key)) = origin { &format!(" at {key}") } else { "" };
            format!("empty {store} value for {name}{at}: a {ty} value is required")
        }
        Refusal::NotAString(go_type) => format!("field {name} is not a string (got {go_type})"),
    };
    match source {
        Some(fetched) => format!("Failed to resolve variables; failed to fetch from {}: {reason}", fetched.name),
        None => reason,
    }
}

/// What nomad-pack prints of an execution error: only the text after the last `: `.
pub fn shortened_message(error: &ExecError) -> String {
    let whole = error.to_string();
    let last = whole.rsplit(": ").next().unwrap_or_default();
    let Fault::NilReceiver { name, type_name, .. } = &error.fault else { return last.to_owned() };
    if *type_name != CONTEXTABLE.name {
        return last.to_owned();
    }
    // The old syntax, such as `.my.port`, gets words of its own.
    let blamed = whole.rsplit_once(">: ").and_then(|(before, _)| before.rsplit_once(" at <")).map_or("", |(_, at)| at);
    let before = blamed.split_once(&format!(".{name}")).map_or("", |(before, _)| before);
    match before.strip_prefix('.') {
        Some(pack) => format!("pack {} not found when accessing {}", quote(pack), quote(blamed)),
        None => format!("nil pointer evaluating {before}"),
    }
}
