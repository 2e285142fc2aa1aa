//! `json.Marshal`.

use base64::prelude::{BASE64_STANDARD, Engine};
use bstr::ByteVec;
use wadi_template::types::JSON_NUMBER;
use wadi_template::{Budget, CallError, Kind, Map, Object, Type, Value, format, strconv};

use crate::formats::{Output, byte_slice, exported_fields, marshaled_text, push_unicode_escape};
use crate::go::strings::take_while;
use crate::time::{TIME, Time};

/// The text of a scalar that a `MarshalJSON` method wrote itself. It is checked, then passed on.
pub static RAW: Type = Type::new("json.RawMessage", Kind::String);

#[derive(Debug, Clone, Copy)]
pub struct Style {
    /// Whether members go on lines of their own, indented by two spaces.
    pub pretty: bool,
    /// Whether `<`, `>` and `&` are written as `\u` escapes.
    pub escape_html: bool,
}

impl Style {
    pub const COMPACT: Self = Self { pretty: false, escape_html: true };
    pub const PRETTY: Self = Self { pretty: true, escape_html: true };

    pub const fn unescaped(self) -> Self {
        Self { escape_html: false, ..self }
    }
}

pub fn write(value: &Value, style: Style, budget: &mut Budget) -> Result<Vec<u8>, CallError> {
    let mut writer = Writer { out: Output::new(budget), style, indent: 0 };
    writer.value(value, 0)?;
    Ok(writer.out.bytes)
}

/// Appends `text` as a JSON string.
pub fn quote(out: &mut Vec<u8>, mut text: &[u8], escape_html: bool) {
    let is_plain = |byte: &u8| match byte {
        b'"' | b'\\' => false,
        b'<' | b'>' | b'&' => !escape_html,
        _ => matches!(byte, b' '..=0x7f),
    };
    out.push(b'"');
    loop {
        out.push_str(take_while(&mut text, is_plain));
        let Some((c, bytes)) = strconv::runes(text).next() else { return out.push(b'"') };
        text = &text[bytes.len()..];
        match c {
            '"' => out.push_str(r#"\""#),
            '\\' => out.push_str(r"\\"),
            '\x08' => out.push_str(r"\b"),
            '\x0c' => out.push_str(r"\f"),
            '\n' => out.push_str(r"\n"),
            '\r' => out.push_str(r"\r"),
            '\t' => out.push_str(r"\t"),
            _ if bytes.len() > 1 && !matches!(c, '\u{2028}' | '\u{2029}') => out.push_str(bytes),
            _ => push_unicode_escape(out, c),
        }
    }
}

fn float_text(number: f64) -> Result<String, String> {
    if !number.is_finite() {
        Err(format!("json: unsupported value: {}", strconv::format_float(number, 'g', None)))
    } else if number == 0.0 || (1e-6..1e21).contains(&number.abs()) {
        Ok(strconv::format_float(number, 'f', None))
    } else {
        Ok(strconv::format_float(number, 'e', None).replace("e-0", "e-"))
    }
}

fn unsupported(type_name: &str) -> CallError {
    format!("json: unsupported type: {type_name}").into()
}

struct Writer<'b> {
    out: Output<'b>,
    style: Style,
    indent: usize,
}

type Written = Result<(), CallError>;

impl Writer<'_> {
    fn string(&mut self, text: &[u8]) {
        quote(&mut self.out.bytes, text, self.style.escape_html);
    }

    fn raw(&mut self, owner: &Value, text: &[u8]) -> Written {
        super::check(text).map_err(|error| {
            format!("json: error calling MarshalJSON for type {}: {}", owner.type_name(), error.message)
        })?;
        for (c, bytes) in strconv::runes(text) {
            match c {
                '<' | '>' | '&' if self.style.escape_html => self.out.put(format!("\\u{:04x}", u32::from(c))),
                _ => self.out.put(bytes),
            }
        }
        Ok(())
    }

    fn value(&mut self, value: &Value, depth: usize) -> Written {
        let depth = self.out.visit(depth)?;
        self.out.pay_for(value)?;
        if let Some(method) = value.ty().and_then(|ty| ty.json).filter(|_| !matches!(value, Value::Pointer(None, _))) {
            let marshaled = method(value);
            return if marshaled.is(&RAW) { self.raw(value, marshaled.bytes()) } else { self.value(&marshaled, depth) };
        } else if value.is(&TIME) && !(0..=9999).contains(&Time::of(value).civil().year) {
            let why = "Time.MarshalJSON: year outside of range [0,9999]";
            return Err(format!("json: error calling MarshalJSON for type time.Time: {why}").into());
        } else if let Some(text) = marshaled_text(value) {
            self.string(&text);
            return Ok(());
        }
        match value {
            Value::String(text, ty) if *ty == &JSON_NUMBER => {
                self.out.put(if text.is_empty() { b"0" } else { &text[..] })
            }
            Value::String(text, _) => self.string(text),
            Value::Bool(truth) => self.out.put(if *truth { "true" } else { "false" }),
            Value::Int(number, _) => format::write_value(&mut self.out.bytes, &Value::int(*number))?,
            Value::Uint(number, _) => self.out.put(number.to_string()),
            Value::Float(number) => self.out.put(float_text(*number)?),
            Value::Map(map) => self.map(map, depth)?,
            Value::List(list) if !list.is_nil() => match byte_slice(value) {
                Some(bytes) => self.string(BASE64_STANDARD.encode(&bytes).as_bytes()),
                None => self.enclose(*b"[]", list.iter(), |this, item| this.value(item, depth))?,
            },
            Value::Struct(object) => self.members(fields(object.as_ref()), depth)?,
            Value::Pointer(Some(target), _) => self.value(target, depth)?,
            Value::Nil | Value::List(_) | Value::Pointer(None, _) => self.out.put("null"),
            Value::Complex(_) | Value::Chan(_) => return Err(unsupported(value.type_name())),
        }
        Ok(())
    }

    fn map(&mut self, map: &Map, depth: usize) -> Written {
        let mut entries = map.entries();
        match map.ty().kind {
            Kind::Map(key, _) if key.is_interface() => return Err(unsupported(map.ty().name)),
            Kind::Map(key, _) if matches!(key.kind, Kind::Int(_)) => {
                entries.iter_mut().for_each(|(key, _)| *key = key.as_int().unwrap_or_default().to_string().into());
                entries = Value::map(map.ty(), entries).as_map().map(Map::entries).unwrap_or_default();
            }
            _ => {}
        }
        if map.is_nil() {
            self.out.put("null");
            return Ok(());
        }
        self.members(entries, depth)
    }

    fn members(&mut self, members: Vec<(Value, Value)>, depth: usize) -> Written {
        self.enclose(*b"{}", members.iter(), |this, (name, value)| {
            this.out.pay_for(name)?;
            this.string(name.bytes());
            this.out.put(if this.style.pretty { ": " } else { ":" });
            this.value(value, depth)
        })
    }

    fn enclose<T>(
        &mut self,
        [open, close]: [u8; 2],
        items: impl ExactSizeIterator<Item = T>,
        write_item: impl Fn(&mut Self, T) -> Written,
    ) -> Written {
        let is_empty = items.len() == 0;
        self.out.bytes.push(open);
        self.indent += 2;
        for (index, item) in items.enumerate() {
            if index > 0 {
                self.out.bytes.push(b',');
            }
            self.break_line();
            write_item(self, item)?;
        }
        self.indent -= 2;
        if !is_empty {
            self.break_line();
        }
        self.out.bytes.push(close);
        Ok(())
    }

    fn break_line(&mut self) {
        if self.style.pretty {
            self.out.put("\n");
            self.out.put_spaces(self.indent);
        }
    }
}

/// A struct's members, as its `json` tags name and omit them.
fn fields(object: &dyn Object) -> Vec<(Value, Value)> {
    let members = exported_fields(object).filter_map(|(field, value)| {
        let (name, options) = field.json.split_once(',').unwrap_or((field.json, ""));
        let is_empty = if field.ty.is_interface() { matches!(value, Value::Nil) } else { !value.is_true() };
        let omitted = field.json == "-" || (options.contains("omitempty") && is_empty);
        (!omitted).then(|| (if name.is_empty() { field.name } else { name }.into(), value))
    });
    members.collect()
}
