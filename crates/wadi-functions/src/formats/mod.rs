//! JSON, YAML and TOML, to the byte as the Go libraries in Nomad read and write them.

pub mod json;
pub mod spew;
pub mod toml;
pub mod yaml;

use bstr::ByteVec;
use wadi_template::types::{JSON_NUMBER, UINT8};
use wadi_template::{Budget, CallError, Field, Limit, Object, Str, Value, limits, strconv};

use crate::time::DURATION;

/// Where a text stops being of its format, and why.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct SyntaxError {
    pub message: String,
    /// A byte offset in the text, at most its length.
    pub offset: usize,
}

/// Why a text gave no value.
enum Fault {
    Syntax(SyntaxError),
    Limit(Limit),
}

impl From<Limit> for Fault {
    fn from(limit: Limit) -> Self {
        Self::Limit(limit)
    }
}

impl From<SyntaxError> for Fault {
    fn from(error: SyntaxError) -> Self {
        Self::Syntax(error)
    }
}

impl From<Fault> for CallError {
    fn from(fault: Fault) -> Self {
        match fault {
            Fault::Syntax(error) => Self::Failed(error.message),
            Fault::Limit(limit) => Self::Limit(limit),
        }
    }
}

/// The verdict on a text's syntax. One that is too large to read gets the benefit of the doubt.
fn verdict<T>(read: Result<T, Fault>) -> Result<(), SyntaxError> {
    if let Err(Fault::Syntax(error)) = read { Err(error) } else { Ok(()) }
}

/// A text that a walk over a value writes. Values can share parts and hold themselves, so each visit is paid for.
struct Output<'b> {
    bytes: Vec<u8>,
    budget: &'b mut Budget,
}

impl<'b> Output<'b> {
    const STEPS_PER_VISIT: u64 = 6;

    fn new(budget: &'b mut Budget) -> Self {
        Self { bytes: Vec::with_capacity(128), budget }
    }

    #[inline]
    fn put(&mut self, text: impl AsRef<[u8]>) {
        self.bytes.push_str(text);
    }

    fn put_spaces(&mut self, count: usize) {
        self.bytes.resize(self.bytes.len() + count, b' ');
    }

    /// Pays for putting a value's own text into the output. Its parts are paid for as they are visited.
    #[inline]
    fn pay_for(&mut self, value: &Value) -> Result<(), Limit> {
        self.budget.spend(match value {
            Value::String(text, _) if text.is_ascii() => (text.len() / limits::BYTES_PER_STEP) as u64,
            Value::String(text, _) => 2 * text.len() as u64,
            Value::Float(_) | Value::Struct(_) => 40,
            _ => 0,
        })
    }

    /// Pays for visiting a value at `depth`, and gives the depth of its parts.
    #[inline]
    fn visit(&mut self, depth: usize) -> Result<usize, Limit> {
        self.budget.spend(Self::STEPS_PER_VISIT)?;
        limits::reserve_text(self.bytes.len())?;
        limits::deeper(depth)
    }
}

fn push_unicode_escape(out: &mut Vec<u8>, c: char) {
    out.push_str(r"\u");
    out.extend(crate::go::strings::hex_digits(c.into(), 4).map(|digit| digit as u8));
}

fn exported_fields(object: &dyn Object) -> impl Iterator<Item = (&'static Field, Value)> {
    let fields = object.ty().fields().iter().enumerate().filter(|(_, field)| field.is_exported());
    fields.map(|(index, field)| (field, object.field(index)))
}

/// What the value's `MarshalText` method gives.
fn marshaled_text(value: &Value) -> Option<Str> {
    value.ty()?.text.filter(|_| !value.is_nil()).map(|method| method(value))
}

/// The text that YAML and TOML write for a value that has one of its own.
fn own_text(value: &Value) -> Option<Str> {
    marshaled_text(value).or_else(|| value.is(&DURATION).then(|| value.stringer())?)
}

/// A `json.Number` as the integer or float that YAML and TOML write for it.
fn decoded_number(value: &Value) -> Option<Value> {
    let text = value.is(&JSON_NUMBER).then(|| value.bytes())?;
    strconv::parse_int(text, 10).map(Value::int64).or_else(|_| strconv::parse_float(text).map(Value::Float)).ok()
}

/// The bytes of a `[]byte`.
pub(crate) fn byte_slice(value: &Value) -> Option<Vec<u8>> {
    let list = value.as_list().filter(|list| list.ty().element() == Some(&UINT8))?;
    Some(list.iter().map(|item| if let Value::Uint(byte, _) = item { *byte as u8 } else { 0 }).collect())
}
