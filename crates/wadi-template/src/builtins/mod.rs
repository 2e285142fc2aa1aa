//! The functions that every Go template has.

mod access;
mod compare;
mod escape;

use compare::{equal, less, less_or_equal};
pub use escape::query_escape;

use crate::format::{Formatted, STEPS_PER_FORMATTED_BYTE, sprint, sprintf_checked, sprintln};
use crate::strconv::quoting_steps;
use crate::{Call, CallResult, Function, Note, Value};

/// How execution treats a function.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Evaluation {
    /// Pays for a scan of its arguments.
    Metered,
    /// Takes no longer for a large argument, or pays for that itself.
    Constant,
    /// Evaluates arguments only up to the first of this truth.
    StopsAt(bool),
    /// `call`, whose error spells out its first argument.
    NamesCallee,
}

pub(crate) fn find(name: &str) -> Option<(&'static Function, Evaluation)> {
    let evaluation = match name {
        "and" => Evaluation::StopsAt(false),
        "or" => Evaluation::StopsAt(true),
        "call" => Evaluation::NamesCallee,
        "print" | "printf" | "println" | "html" | "js" | "urlquery" => Evaluation::Metered,
        _ => Evaluation::Constant,
    };
    BUILTINS.iter().find(|builtin| builtin.name == name).map(|builtin| (builtin, evaluation))
}

/// The first value of this truth, or else the last.
fn first_that_is(truth: bool, first: &Value, rest: &[Value]) -> CallResult {
    Ok(std::iter::once(first)
        .chain(rest)
        .find(|value| value.is_true() == truth)
        .or(rest.last())
        .unwrap_or(first)
        .clone())
}

/// Pays for formatting, which takes longest for each byte where an argument is not a plain string.
fn formatted(call: &mut Call<'_>, values: &[Value], text: Vec<u8>) -> CallResult {
    let price = |value: &Value| match value {
        Value::String(..) => 0,
        Value::Int(..) => 2,
        _ => STEPS_PER_FORMATTED_BYTE,
    };
    let copied: usize = values.iter().map(|value| value.bytes().len()).sum();
    call.spend((values.iter().map(price).max().unwrap_or(0) * text.len().saturating_sub(copied)) as u64)?;
    Ok(text.into())
}

fn joined(call: &mut Call<'_>, values: &[Value], text: Vec<u8>) -> CallResult {
    call.only_copies();
    formatted(call, values, text)
}

fn escaped(call: &mut Call<'_>, values: &[Value], escape: fn(&[u8]) -> Vec<u8>) -> CallResult {
    let text = formatted(call, values, sprint(&values.iter().map(Value::printable).collect::<Vec<_>>())?)?;
    call.spend(text.bytes().len() as u64)?;
    Ok(escape(text.bytes()).into())
}

crate::functions! {
    /// Go's own functions.
    pub static BUILTINS;

    /// The first empty argument, or else the last. Later arguments are not evaluated.
    #[example(r#"{{ and "a" "b" }}"# => "b")]
    "and"(_, first: any; rest: ...any) -> any { first_that_is(false, first, rest) }

    /// The first argument that is not empty, or else the last. Later arguments are not evaluated.
    #[example(r#"{{ or "" "fallback" }}"# => "fallback")]
    "or"(_, first: any; rest: ...any) -> any { first_that_is(true, first, rest) }

    /// Whether the value is empty: false, 0, nil, or of length 0.
    #[example(r#"{{ not "" }} {{ not "false" }}"# => "true false")]
    "not"(_, value: any) -> bool { Ok((!value.is_true()).into()) }

    /// Whether the first argument equals any of the others.
    #[example(r#"{{ eq "prod" "dev" "prod" }}"# => "true")]
    "eq"(call, value: any; candidates: ...any) -> bool {
        if candidates.is_empty() {
            return Err("missing argument for comparison".into());
        }
        for candidate in candidates {
            if equal(call, value, candidate)? {
                return Ok(true.into());
            }
        }
        Ok(false.into())
    }

    /// Whether two values differ.
    #[example(r#"{{ ne "a" "b" }}"# => "true")]
    "ne"(call, left: any, right: any) -> bool { Ok((!equal(call, left, right)?).into()) }

    /// Whether the first number or string is less than the second.
    #[example(r#"{{ lt 9 10 }} {{ lt "9" "10" }}"# => "true false")]
    "lt"(call, left: any, right: any) -> bool { Ok(less(call, left, right)?.into()) }

    /// Whether the first number or string is at most the second.
    #[example("{{ le 2 2 }}" => "true")]
    "le"(call, left: any, right: any) -> bool { Ok(less_or_equal(call, left, right)?.into()) }

    /// Whether the first number or string is greater than the second.
    #[example("{{ gt 3 2 }}" => "true")]
    "gt"(call, left: any, right: any) -> bool { Ok((!less_or_equal(call, left, right)?).into()) }

    /// Whether the first number or string is at least the second.
    #[example("{{ ge 1.5 2.5 }}" => "false")]
    "ge"(call, left: any, right: any) -> bool { Ok((!less(call, left, right)?).into()) }

    /// The number of bytes in a string, or of entries in a list or map.
    #[example(r#"{{ len "héllo" }}"# => "6")]
    "len"(call, value: any) -> int { access::length(value, call.boxed & 1 != 0) }

    /// An element by position or key. Further keys go deeper. It reaches names that a dot cannot.
    #[example(r#"{{ index (parseJSON `{"db-host": ["a", "b"]}`) "db-host" 1 }}"# => "b")]
    "index"(call, collection: any; keys: ...any) -> any { access::index(call, collection, keys) }

    /// Part of a string or list, from a start up to an end.
    #[example(r#"{{ slice "abcdef" 1 3 }}"# => "bc")]
    "slice"(call, collection: any; bounds: ...any) -> any { access::slice(collection, bounds, call.boxed >> 1) }

    /// Joins its arguments, with a space between two that are not strings.
    #[example(r#"{{ print "db:" 5432 }}"# => "db:5432")]
    "print"(call; values: ...any) -> string { joined(call, values, sprint(values)?) }

    /// Joins its arguments with spaces, and ends the line.
    #[example(r#"{{ println "a" 1 }}"# => "a 1\n")]
    "println"(call; values: ...any) -> string { joined(call, values, sprintln(values)?) }

    /// Fills in a format with Go's verbs, such as `%s`, `%d`, `%q` and `%.2f`.
    #[example(r#"{{ printf "%s:%05d" "db" 80 }}"# => "db:00080")]
    "printf"(call, format: string; values: ...any) -> string {
        let Formatted { text, misprint, steps } = sprintf_checked(format, values)?;
        call.spend(steps)?;
        call.note = misprint.map(|misprint| Box::new(Note::Misprint(misprint)));
        joined(call, values, text)
    }

    /// Escapes text for HTML.
    #[example(r#"{{ html "<b>" }}"# => "&lt;b&gt;")]
    "html"(call; values: ...any) -> string { escaped(call, values, escape::html) }

    /// Escapes text for a JavaScript string.
    #[example(r#"{{ js "it's" }}"# => r"it\'s")]
    "js"(call; values: ...any) -> string {
        let text = escaped(call, values, escape::javascript)?;
        call.spend(quoting_steps(text.bytes()))?;
        Ok(text)
    }

    /// Escapes text for a URL's query.
    #[example(r#"{{ urlquery "a b&c" }}"# => "a+b%26c")]
    "urlquery"(call; values: ...any) -> string { escaped(call, values, query_escape) }

    /// Calls a function value. No value in a Nomad template is one, so it always fails.
    #[example(r#"{{ if false }}{{ call "toUpper" "a" }}{{ end }}"# => "")]
    "call"(_, function: any; _values: ...any) -> any {
        let Some(ty) = function.ty() else { return Err("call of nil".into()) };
        let name = function.as_str().map_or_else(|| format!("<{ty} Value>"), ToString::to_string);
        Err(format!("non-function {name} of type {ty}").into())
    }
}
