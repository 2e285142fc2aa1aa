//! YAML as go-cty-yaml reads and writes it.

use std::collections::BTreeMap;

use libyaml_safer::{Event, EventData, Mark, ScalarStyle};
use wadi_functions::time::{Location, RFC3339, Time};
use wadi_functions::yaml::{Emitter, Events, Scalar, Style};
use wadi_template::Limit;

use super::{Arguments, CallResult, Fault, from_bytes};
use crate::error::quote;
use crate::limits::DEPTH;
use crate::{Error, Number, Type, Value};

const PARSER_STEPS: usize = 30;
const TAG_PREFIX: &str = "tag:yaml.org,2002:";

pub(super) fn encode(args: &Arguments) -> CallResult {
    let value = &args.values[0];
    let size = value.size();
    args.spend(size.weight.saturating_mul(2 + size.depth / 8))?;
    let mut text = args.metered(|budget| {
        let mut emitter = Emitter::new(budget);
        emit(value, &mut emitter).map(|()| emitter.finish())
    })?;
    // A document that is one plain scalar gets an end marker.
    if matches!(value, Value::Null(_) | Value::Bool(_) | Value::Number(_)) {
        text.extend(b"...\n");
    }
    Ok(from_bytes(&text))
}

fn emit(value: &Value, emitter: &mut Emitter) -> Result<(), Limit> {
    let scalar = |text: String, style: Style| Scalar { text, style, is_binary: false };
    let string =
        |text: &str| scalar(text.to_owned(), if text.contains('\n') { Style::Literal } else { Style::DoubleQuoted });
    match value {
        Value::String(text) => emitter.scalar(&string(text), false)?,
        Value::Sequence(sequence) if sequence.items.is_empty() => emitter.empty("[]"),
        Value::Mapping(mapping) if mapping.entries.is_empty() => emitter.empty("{}"),
        Value::Sequence(sequence) => {
            let outer = emitter.open_sequence();
            for item in &sequence.items {
                emitter.start_line_with("-");
                emit(item, emitter)?;
            }
            emitter.close(outer);
        }
        Value::Mapping(mapping) => {
            let outer = emitter.open_mapping();
            for (key, item) in &mapping.entries {
                emitter.key(&string(key))?;
                emit(item, emitter)?;
            }
            emitter.close(outer);
        }
        _ => emitter.scalar(&scalar(value.to_string(), Style::Plain), false)?,
    }
    Ok(())
}

pub(super) fn decode(args: &Arguments) -> CallResult {
    let text = args.text(0);
    args.spend(PARSER_STEPS + 2 * text.len())?;
    let mut reader = Reader { events: Events::new(text.as_bytes()), anchors: BTreeMap::new(), args };
    reader.next()?;
    let start = reader.next()?;
    if !matches!(start.data, EventData::DocumentStart { .. }) {
        return Err(at(start.start_mark, "missing start of document"));
    }
    let first = reader.next()?;
    let value = reader.value(first, 0)?;
    reader.next()?;
    match reader.next()? {
        Event { data: EventData::StreamEnd, .. } => Ok(value),
        extra => Err(at(extra.start_mark, "unexpected extra content after value")),
    }
}

/// Lines count from 0 here, and the first is not named.
fn at(mark: Mark, why: &str) -> Fault {
    match mark.line {
        0 => why.into(),
        line => format!("on line {line}, column {}: {why}", mark.column + 1).into(),
    }
}

struct Reader<'a> {
    events: Events,
    /// An anchor has no value until its node ends.
    anchors: BTreeMap<String, Option<Value>>,
    args: &'a Arguments<'a>,
}

impl Reader<'_> {
    fn next(&mut self) -> CallResult<Event> {
        self.events.read_raw().map_err(|error| {
            let mark = match error.problem_mark().filter(|mark| mark.line != 0) {
                Some(mut mark) if error.kind() == libyaml_safer::ErrorKind::Scanner => {
                    (mark.line, mark.column) = (mark.line + 1, 0);
                    Some(mark)
                }
                mark => mark.or(error.context_mark()),
            };
            at(mark.unwrap_or_default(), error.problem())
        })
    }

    fn value(&mut self, event: Event, depth: usize) -> CallResult {
        if depth > DEPTH {
            return Err(Fault::Limit(Error::too_deep(self.args.span)));
        }
        let here = |why: String| at(event.start_mark, &why);
        let (anchor, tag, wanted, noun) = match &event.data {
            EventData::Scalar { anchor, .. } => (anchor, &None, "", ""),
            EventData::SequenceStart { anchor, tag, .. } => (anchor, tag, "seq", "sequence"),
            EventData::MappingStart { anchor, tag, .. } => (anchor, tag, "map", "mapping"),
            EventData::Alias { anchor } => return self.alias(anchor, event.start_mark),
            _ => return Err(here("expecting value but found end of stream".to_owned())),
        };
        if let Some(tag) = tag.as_deref().filter(|tag| tag.strip_prefix(TAG_PREFIX) != Some(wanted)) {
            return Err(here(format!("can't interpret {noun} as {tag}")));
        }
        self.anchors.extend(anchor.clone().map(|anchor| (anchor, None)));
        let value = match &event.data {
            EventData::Scalar { tag, value, style, .. } => scalar(tag.as_deref(), value, *style).map_err(here)?,
            EventData::SequenceStart { .. } => self.sequence(depth + 1)?,
            _ => self.mapping(depth + 1)?,
        };
        let value = self.args.scope.admit(value, self.args.span).map_err(Fault::Limit)?;
        self.anchors.extend(anchor.clone().map(|anchor| (anchor, Some(value.clone()))));
        Ok(value)
    }

    fn alias(&self, anchor: &str, mark: Mark) -> CallResult {
        match self.anchors.get(anchor) {
            Some(Some(value)) => self.args.spend(value.weight()).map(|()| value.clone()),
            Some(None) => {
                Err(at(mark, &format!("cannot refer to anchor {} from inside its own definition", quote(anchor))))
            }
            None => Err(at(mark, &format!("reference to undefined anchor {}", quote(anchor)))),
        }
    }

    fn sequence(&mut self, depth: usize) -> CallResult {
        let mut items = Vec::new();
        loop {
            match self.next()? {
                Event { data: EventData::SequenceEnd, .. } => return Ok(Value::tuple(items)),
                event => items.push(self.value(event, depth)?),
            }
        }
    }

    fn mapping(&mut self, depth: usize) -> CallResult {
        let mut entries = BTreeMap::new();
        loop {
            let key = self.next()?;
            let name = match &key.data {
                EventData::MappingEnd => return Ok(Value::mapping(None, entries)),
                EventData::Scalar { tag: None, value, .. } if value == "<<" => None,
                EventData::Scalar { tag, value, style, .. } => {
                    match scalar(tag.as_deref(), value, *style)?.convert(&Type::String)? {
                        Value::String(name) => Some(name.to_string()),
                        _ => return Err(at(key.start_mark, "mapping key cannot be null")),
                    }
                }
                _ => return Err(at(key.start_mark, "only strings are allowed as mapping keys")),
            };
            let event = self.next()?;
            let value = self.value(event, depth)?;
            match name {
                Some(name) => drop(entries.insert(name, value)),
                None => merge(&value, &mut entries).map_err(|why| at(key.start_mark, &why))?,
            }
        }
    }
}

fn merge(value: &Value, entries: &mut BTreeMap<String, Value>) -> Result<(), String> {
    let (sources, note) = match value {
        Value::Sequence(sequence) => (&sequence.items[..], " (from sequence)"),
        single => (std::slice::from_ref(single), ""),
    };
    for source in sources {
        let refuse = || format!("cannot merge {}{note} into mapping", source.type_of().friendly_name());
        entries.extend(source.entries().ok_or_else(refuse)?.clone());
    }
    Ok(())
}

fn scalar(tag: Option<&str>, text: &str, style: ScalarStyle) -> Result<Value, String> {
    let is_quoted = matches!(style, ScalarStyle::SingleQuoted | ScalarStyle::DoubleQuoted);
    let Some(tag) = tag else {
        return match text {
            _ if is_quoted => Ok(text.into()),
            // A block scalar is read like a plain one and then made a string again.
            _ if style != ScalarStyle::Plain => implied(text).unwrap_or_else(|| text.into()).convert(&Type::String),
            ".nan" | ".NaN" | ".NAN" => Err("floating point NaN is not supported".to_owned()),
            _ => Ok(implied(text).unwrap_or_else(|| text.into())),
        };
    };
    let refuse = || format!("cannot parse {} as {tag}", quote(text));
    match tag.strip_prefix(TAG_PREFIX).unwrap_or_default() {
        "str" => Ok(text.into()),
        "binary" => match wadi_functions::encoding::base64_decode(text.as_bytes()) {
            Ok(_) => Ok(text.into()),
            Err(_) => Err(refuse() + ": not valid base64"),
        },
        "int" | "float" | "bool" | "timestamp"
            if is_quoted && text.starts_with(|c| "+-.0123456789yYnNtTfFoO~".contains(c)) =>
        {
            Ok(text.into())
        }
        "int" | "float" => implied(&text.replace('_', "")).ok_or_else(refuse),
        "bool" | "timestamp" => implied(text).ok_or_else(refuse),
        "null" => Ok(implied(text).unwrap_or(Value::NULL)),
        _ => Err(format!("unsupported tag {}", quote(tag))),
    }
}

/// What unquoted text means, unless it is just a string.
fn implied(text: &str) -> Option<Value> {
    let in_base = |prefix: &str, base: u32| {
        let digits = text.strip_prefix(prefix).filter(|digits| !digits.starts_with('+'))?;
        Some(Number::from_integer(false, u64::from_str_radix(digits, base).ok()?.into()))
    };
    let decimal = || Number::parse(text).filter(|number| !number.is_infinite() && !text.contains(['p', 'P']));
    match text {
        "" | "~" | "null" | "Null" | "NULL" => Some(Value::NULL),
        "y" | "Y" | "yes" | "Yes" | "YES" | "true" | "True" | "TRUE" | "on" | "On" | "ON" => Some(true.into()),
        "n" | "N" | "no" | "No" | "NO" | "false" | "False" | "FALSE" | "off" | "Off" | "OFF" => Some(false.into()),
        _ if matches!(text.strip_prefix(['+', '-']).unwrap_or(text), ".inf" | ".Inf" | ".INF") => {
            Some(Number::infinity(text.starts_with('-')).into())
        }
        _ => timestamp(text)
            .or_else(|| in_base("0x", 16).or_else(|| in_base("0o", 8)).or_else(decimal).map(Value::Number)),
    }
}

fn timestamp(text: &str) -> Option<Value> {
    const LAYOUTS: [&str; 4] =
        ["2006-1-2T15:4:5.999999999Z07:00", "2006-1-2t15:4:5.999999999Z07:00", "2006-1-2 15:4:5.999999999", "2006-1-2"];
    let parse = |layout: &str| Time::parse(layout.as_bytes(), text.as_bytes(), Location::Utc).ok();
    let time = (text.as_bytes().get(4) == Some(&b'-')).then(|| LAYOUTS.into_iter().find_map(parse))??;
    Some(from_bytes(&time.format(RFC3339)))
}
