//! Base64, URL, JSON, YAML and CSV.

use std::collections::BTreeMap;

use base64::prelude::{BASE64_STANDARD, Engine};
use wadi_functions::json;

use super::Want::{Nullable, Str};
use super::{Arguments, CallResult, Fault, Function, csv, from_bytes, function, yaml};
use crate::error::quote;
use crate::syntax::{Node, parse_json};
use crate::{Error, Expr, Source, Value};

pub(super) const FUNCTIONS: &[Function] = &[
    function("base64decode", &[("str", Str)], base64decode),
    function("base64encode", &[("str", Str)], |args| Ok(BASE64_STANDARD.encode(args.text(0).as_bytes()).into())),
    function("csvdecode", &[("str", Str)], csv::decode),
    function("jsondecode", &[("str", Str)], jsondecode),
    function("jsonencode", &[("val", Nullable)], |args| Ok(encode_json(&args.values[0])?.into())),
    function("urlencode", &[("str", Str)], |args| {
        Ok(from_bytes(&wadi_template::query_escape(args.text(0).as_bytes())))
    }),
    function("yamldecode", &[("src", Str)], yaml::decode),
    function("yamlencode", &[("value", Nullable)], yaml::encode),
];

fn base64decode(args: &Arguments) -> CallResult {
    let text = args.text(0);
    let bytes = wadi_functions::encoding::base64_decode(text.as_bytes())
        .map_err(|_| format!("failed to decode base64 data '{text}'"))?;
    Ok(String::from_utf8(bytes)
        .map_err(|_| "the result of decoding the the provided string is not valid UTF-8")?
        .into())
}

/// The text of `jsonencode`, or the reason why there is none.
pub fn encode_json(value: &Value) -> Result<String, String> {
    let mut out = Vec::new();
    write_json(value, &mut out).map(|()| String::from_utf8_lossy(&out).into_owned())
}

fn write_json(value: &Value, out: &mut Vec<u8>) -> Result<(), String> {
    match value {
        Value::Number(number) if number.is_infinite() => return Err("cannot serialize infinity as JSON".to_owned()),
        Value::Null(_) | Value::Bool(_) | Value::Number(_) => out.extend(value.to_string().bytes()),
        Value::String(text) => json::quote(out, text.as_bytes(), true),
        Value::Sequence(sequence) => {
            out.push(b'[');
            for (index, item) in sequence.items.iter().enumerate() {
                out.extend((index > 0).then_some(b','));
                write_json(item, out)?;
            }
            out.push(b']');
        }
        Value::Mapping(mapping) => {
            out.push(b'{');
            for (index, (key, item)) in mapping.entries.iter().enumerate() {
                out.extend((index > 0).then_some(b','));
                json::quote(out, key.as_bytes(), true);
                out.push(b':');
                write_json(item, out)?;
            }
            out.push(b'}');
        }
    }
    Ok(())
}

/// The value of a JSON document, as tuples and objects. Of repeated keys, the last counts.
pub fn decode_json(source: &Source) -> Result<Value, Error> {
    Ok(json_value(&parse_json(source)?, &mut None))
}

/// `clash` gets a key that is repeated with a value of another type.
fn json_value(expr: &Expr, clash: &mut Option<String>) -> Value {
    match expr.node() {
        Node::JsonString(text) => text.as_str().into(),
        Node::Tuple(items) => Value::tuple(items.iter().map(|item| json_value(item, clash)).collect()),
        Node::Object(pairs) => {
            let mut entries = BTreeMap::new();
            for (key, item) in pairs {
                let (key, item) = (key.as_string().unwrap_or_default(), json_value(item, clash));
                let earlier = entries.insert(key.to_owned(), item.clone());
                if earlier.is_some_and(|earlier| earlier.type_of() != item.type_of()) {
                    clash.get_or_insert_with(|| key.to_owned());
                }
            }
            Value::mapping(None, entries)
        }
        Node::Literal(value) => value.clone(),
        _ => Value::NULL,
    }
}

fn jsondecode(args: &Arguments) -> CallResult {
    let text = args.text(0);
    args.spend(text.len() / 2)?;
    let expr = parse_json(&Source::new("", text.as_str()))
        .map_err(|error| if error.is_limit() { Fault::Limit(error) } else { go_json_error(&text).into() })?;
    let mut clash = None;
    let value = json_value(&expr, &mut clash);
    clash.map_or(Ok(value), |key| Err(format!("duplicate {} property in JSON object", quote(&key)).into()))
}

/// cty reads JSON token by token, so it words the errors at a document's end differently from Go's usual check.
fn go_json_error(text: &str) -> String {
    let Err(error) = json::check(text.as_bytes()) else { return "invalid JSON".to_owned() };
    let (before, is_at_end) = (text.get(..error.offset).unwrap_or_default(), error.offset >= text.len());
    let ends_token = |last: char| last.is_whitespace() || "[]{},:\"".contains(last) || last.is_ascii_digit();
    if json::check(before.as_bytes()).is_ok() {
        "extraneous data after JSON object".to_owned()
    } else if !is_at_end && before.trim_end().ends_with('{') {
        error.message.replace(" looking for beginning of object key string", "")
    } else if !is_at_end {
        error.message
    } else if text.matches('"').count().is_multiple_of(2) && text.chars().last().is_none_or(ends_token) {
        "EOF".to_owned()
    } else {
        "unexpected EOF".to_owned()
    }
}
