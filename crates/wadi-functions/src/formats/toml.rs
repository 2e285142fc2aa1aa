//! TOML as BurntSushi/toml writes it.

use bstr::ByteVec;
use wadi_template::types::STRING;
use wadi_template::{Budget, CallError, Kind, Str, Value, limits, strconv};

use super::{Output, SyntaxError, decoded_number, exported_fields, own_text, push_unicode_escape};
use crate::go::TYPE_OF_NIL;
use crate::time::TIME;

pub fn check(text: &str) -> Result<(), SyntaxError> {
    toml::de::DeTable::parse(text).map(drop).map_err(|error| SyntaxError {
        message: error.message().to_owned(),
        offset: error.span().map_or(0, |span| span.start),
    })
}

/// The error is Go's, under the prefix that `toTOML` gives to errors but not to panics.
pub(crate) fn write(value: &Value, budget: &mut Budget) -> Result<Vec<u8>, CallError> {
    if matches!(value, Value::Nil) {
        return Err(TYPE_OF_NIL.into());
    }
    let mut writer = Writer { out: Output::new(budget), path: Vec::new() };
    if !value.indirect().is_nil() || value.indirect().as_list().is_some() {
        writer.entry(value.indirect(), 0)?;
    }
    Ok(writer.out.bytes)
}

fn refusal(why: &str) -> CallError {
    format!("toTOML: {why}").into()
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Shape {
    Inline,
    Table,
    Tables,
}

/// A table's member, with its place among those that a comma follows when the table is inline.
struct Member {
    key: Str,
    value: Value,
    is_last: bool,
}

struct Writer<'b> {
    out: Output<'b>,
    /// The keys that lead to the value at hand.
    path: Vec<Str>,
}

type Written = Result<(), CallError>;

impl Writer<'_> {
    fn shape(&mut self, value: &Value, depth: usize) -> Result<Shape, CallError> {
        let depth = self.out.visit(depth)?;
        Ok(match value {
            _ if value.is_nil() || value.ty().is_some_and(|ty| ty.text.is_some()) => Shape::Inline,
            Value::Map(_) | Value::Struct(_) => Shape::Table,
            Value::List(items) if !items.is_empty() => {
                let mut all_tables = true;
                for item in items.iter().map(Value::indirect) {
                    if item.is_nil() {
                        return Err(refusal("toml: cannot encode array with nil element"));
                    }
                    all_tables &= self.shape(item, depth)? == Shape::Table;
                }
                if all_tables { Shape::Tables } else { Shape::Inline }
            }
            Value::Complex(_) | Value::Chan(_) => {
                let kind = value.ty().map_or("", |ty| ty.kind_name());
                let place = if depth == 1 { " for key ''" } else { "" };
                return Err(refusal(&format!("unsupported type{place}: {kind}")));
            }
            _ => Shape::Inline,
        })
    }

    /// The members that are not nil, tables last.
    fn members(&mut self, table: &Value, depth: usize) -> Result<Vec<Member>, CallError> {
        let entries = match table {
            Value::Map(map) if matches!(map.ty().kind, Kind::Map(key, _) if key == &STRING) => map.entries(),
            Value::Struct(object) => {
                exported_fields(object.as_ref()).map(|(field, value)| (field.name.into(), value)).collect()
            }
            _ => return Err(refusal("toml: cannot encode a map with non-string key type")),
        };
        let (count, mut plain, mut tables) = (entries.len(), Vec::new(), Vec::new());
        for (index, (key, value)) in entries.into_iter().enumerate() {
            let (key, value) = (key.as_str().cloned().unwrap_or_default(), value.indirect().clone());
            let group = if self.shape(&value, depth)? == Shape::Inline { &mut plain } else { &mut tables };
            group.push(Member { key, value, is_last: index + 1 == count });
        }
        plain.append(&mut tables);
        // A struct's last member is the one declared last, but a map's is the one written last.
        if table.as_map().is_some() {
            plain.iter_mut().enumerate().for_each(|(index, member)| member.is_last = index + 1 == count);
        }
        plain.retain(|member| !member.value.is_nil());
        Ok(plain)
    }

    /// Writes the value that `path` leads to, on lines of its own.
    fn entry(&mut self, value: &Value, depth: usize) -> Written {
        let shape = self.shape(value, depth)?;
        let depth = limits::deeper(depth)?;
        match (shape, self.path.last().cloned()) {
            (Shape::Inline, None) => self.inline(value, depth),
            (Shape::Inline, Some(key)) => {
                self.indent();
                self.pair(&key, value, depth)?;
                self.out.put("\n");
                Ok(())
            }
            (Shape::Table, None) => self.body(value, depth),
            (Shape::Table, Some(_)) => {
                self.header(self.path.len() == 1, "[", "]\n");
                self.body(value, depth)
            }
            (Shape::Tables, None) => Err(refusal("toml: top-level values must be Go maps or structs")),
            (Shape::Tables, Some(_)) => {
                value.as_list().into_iter().flat_map(|tables| tables.iter()).try_for_each(|table| {
                    self.header(true, "[[", "]]\n");
                    self.body(table.indirect(), depth)
                })
            }
        }
    }

    fn indent(&mut self) {
        self.out.put_spaces(2 * self.path.len().saturating_sub(1));
    }

    fn header(&mut self, spaced: bool, open: &str, close: &str) {
        if spaced && !self.out.bytes.is_empty() {
            self.out.put("\n");
        }
        self.indent();
        for (index, key) in self.path.iter().enumerate() {
            self.out.put(if index == 0 { open } else { "." });
            write_key(&mut self.out.bytes, key);
            if limits::reserve_text(self.out.bytes.len()).is_err() {
                break;
            }
        }
        self.out.put(close);
    }

    fn body(&mut self, table: &Value, depth: usize) -> Written {
        self.out.visit(depth)?;
        for Member { key, value, .. } in self.members(table, depth)? {
            self.path.push(key);
            self.entry(&value, depth)?;
            self.path.pop();
        }
        Ok(())
    }

    fn pair(&mut self, key: &[u8], value: &Value, depth: usize) -> Written {
        write_key(&mut self.out.bytes, key);
        self.out.put(" = ");
        self.inline(value, depth)
    }

    fn inline(&mut self, value: &Value, depth: usize) -> Written {
        let depth = self.out.visit(depth)?;
        self.out.pay_for(value)?;

        match (&own_text(value), decoded_number(value).as_ref().unwrap_or(value)) {
            (Some(text), _) if value.is(&TIME) => self.out.put(text),
            (Some(text), _) | (None, Value::String(text, _)) => write_string(&mut self.out.bytes, text),
            (_, Value::Bool(truth)) => self.out.put(truth.to_string()),
            (_, Value::Int(number, _)) => self.out.put(number.to_string()),
            (_, Value::Uint(number, _)) => self.out.put(number.to_string()),
            (_, Value::Float(number)) => self.out.put(float_text(*number)),
            (_, Value::List(items)) => {
                self.out.put("[");
                for (index, item) in items.iter().enumerate() {
                    self.out.put(if index > 0 { ", " } else { "" });
                    self.inline(item.indirect(), depth)?;
                }
                self.out.put("]");
            }
            (_, table) => {
                self.out.put("{");
                for Member { key, value, is_last } in self.members(table, depth)? {
                    self.pair(&key, &value, depth)?;
                    self.out.put(if is_last { "" } else { ", " });
                }
                self.out.put("}");
            }
        }
        Ok(())
    }
}

fn float_text(number: f64) -> String {
    let text = strconv::format_float(number, 'f', None);
    match number.is_finite() {
        true if text.contains('.') => text,
        true => text + ".0",
        false => text.trim_start_matches('+').to_ascii_lowercase(),
    }
}

fn write_key(out: &mut Vec<u8>, key: &[u8]) {
    let is_bare = !key.is_empty() && key.iter().all(|byte| byte.is_ascii_alphanumeric() || b"_-".contains(byte));
    if is_bare { out.push_str(key) } else { write_string(out, key) }
}

fn write_string(out: &mut Vec<u8>, text: &[u8]) {
    out.push(b'"');
    for &byte in text {
        match byte {
            b'"' | b'\\' => out.extend([b'\\', byte]),
            b'\x08' => out.push_str(r"\b"),
            b'\t' => out.push_str(r"\t"),
            b'\n' => out.push_str(r"\n"),
            b'\x0c' => out.push_str(r"\f"),
            b'\r' => out.push_str(r"\r"),
            _ if byte.is_ascii_control() => push_unicode_escape(out, byte.into()),
            _ => out.push(byte),
        }
    }
    out.push(b'"');
}
