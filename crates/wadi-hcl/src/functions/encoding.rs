//! Base64, URL, JSON, YAML and CSV.

use std::collections::{BTreeMap, BTreeSet};

use data_encoding::BASE64;
use wadi_functions::json;

use super::Want::{Nullable, Str};
use super::{Arguments, Fault, Function, Outcome, from_bytes, function, yaml};
use crate::error::quote;
use crate::syntax::{Node, parse_json};
use crate::{Error, Expr, Source, Type, Value};

pub(super) const FUNCTIONS: &[Function] = &[
    function("base64decode", &[("str", Str)], base64decode),
    function("base64encode", &[("str", Str)], |args| Ok(BASE64.encode(args.text(0).as_bytes()).into())),
    function("csvdecode", &[("str", Str)], csvdecode),
    function("jsondecode", &[("str", Str)], jsondecode),
    function("jsonencode", &[("val", Nullable)], |args| Ok(encode_json(&args.values[0])?.into())),
    function("urlencode", &[("str", Str)], |args| {
        Ok(from_bytes(&wadi_template::query_escape(args.text(0).as_bytes())))
    }),
    function("yamldecode", &[("src", Str)], yaml::decode),
    function("yamlencode", &[("value", Nullable)], yaml::encode),
];

fn base64decode(args: &Arguments) -> Outcome {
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
                if entries
                    .insert(key.to_owned(), item.clone())
                    .is_some_and(|earlier| earlier.type_of() != item.type_of())
                {
                    clash.get_or_insert_with(|| key.to_owned());
                }
            }
            Value::mapping(None, entries)
        }
        Node::Literal(value) => value.clone(),
        _ => Value::NULL,
    }
}

fn jsondecode(args: &Arguments) -> Outcome {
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
    let is_between_tokens = |last: char| last.is_whitespace() || "[]{},:".contains(last) || last.is_ascii_digit();
    if text.get(..error.offset).is_some_and(|before| json::check(before.as_bytes()).is_ok()) {
        "extraneous data after JSON object".to_owned()
    } else if text.get(..error.offset).is_some_and(|before| before.trim_end().ends_with('{'))
        && error.offset < text.len()
    {
        error.message.replace(" looking for beginning of object key string", "")
    } else if error.offset < text.len() {
        error.message
    } else if text.matches('"').count().is_multiple_of(2)
        && text.chars().last().is_none_or(|last| last == '"' || is_between_tokens(last))
    {
        "EOF".to_owned()
    } else {
        "unexpected EOF".to_owned()
    }
}

fn csvdecode(args: &Arguments) -> Outcome {
    let text = args.text(0).replace("\r\n", "\n");
    args.spend(text.len() / 2)?;
    let mut reader = Csv { rest: &text, line: 1 };
    let (_, names) = reader.record()?.ok_or("missing header line")?;
    let mut seen = BTreeSet::new();
    if let Some(name) = names.iter().find(|name| !seen.insert(*name)) {
        return Err(format!("duplicate column name {}", quote(name)).into());
    }
    let mut rows = Vec::new();
    while let Some((line, fields)) = reader.record()? {
        if fields.len() != names.len() {
            return Err(Csv::error(line, "wrong number of fields").into());
        }
        let row = Value::object(names.iter().cloned().zip(fields.into_iter().map(Value::from)));
        args.spend(row.size().weight)?;
        rows.push(row);
    }
    Ok(Value::list(Type::object(names.into_iter().map(|name| (name, Type::String))), rows))
}

/// Reads CSV as strictly as Go does, which CSV libraries do not.
struct Csv<'a> {
    rest: &'a str,
    line: usize,
}

impl Csv<'_> {
    const BAD_QUOTE: &'static str = "extraneous or missing \" in quoted-field";

    fn error(line: usize, why: &str) -> String {
        format!("CSV parse error on line {line}: {why}")
    }

    fn skip(&mut self, mark: char) -> bool {
        let after = self.rest.strip_prefix(mark);
        self.rest = after.unwrap_or(self.rest);
        self.line += usize::from(after.is_some() && mark == '\n');
        after.is_some()
    }

    /// The next record's first line and its fields.
    fn record(&mut self) -> Result<Option<(usize, Vec<String>)>, String> {
        while self.skip('\n') {}
        if self.rest.is_empty() {
            return Ok(None);
        }
        let (line, mut fields) = (self.line, vec![self.field()?]);
        while self.skip(',') {
            fields.push(self.field()?);
        }
        if self.skip('\n') || self.rest.is_empty() {
            Ok(Some((line, fields)))
        } else {
            Err(Self::error(self.line, Self::BAD_QUOTE))
        }
    }

    fn field(&mut self) -> Result<String, String> {
        if !self.skip('"') {
            let (field, rest) = self.rest.split_at(self.rest.find([',', '\n']).unwrap_or(self.rest.len()));
            self.rest = rest;
            return if field.contains('"') {
                Err(Self::error(self.line, "bare \" in non-quoted-field"))
            } else {
                Ok(field.to_owned())
            };
        }
        let mut field = String::new();
        loop {
            let last_line = || self.line + self.rest.lines().count().saturating_sub(1);
            let (part, rest) = self.rest.split_once('"').ok_or_else(|| Self::error(last_line(), Self::BAD_QUOTE))?;
            field.push_str(part);
            (self.rest, self.line) = (rest, self.line + part.matches('\n').count());
            if !self.skip('"') {
                return Ok(field);
            }
            field.push('"');
        }
    }
}
