//! JSON whose numbers keep the text that was typed, as Go's `json.Number` does.

use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de, ser};
use serde_json::value::RawValue;

use crate::record::Walk;

/// How deep arrays and objects may nest.
const MAX_DEPTH: usize = 64;

/// The members of a JSON object.
pub type Fields = BTreeMap<String, Json>;

/// Any JSON value. Its serde implementations work with serde_json alone.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Json {
    #[default]
    Null,
    Bool(bool),
    /// A number in JSON's syntax.
    Number(String),
    String(String),
    Array(Vec<Json>),
    Object(Fields),
}

impl Json {
    /// A member of an object. It is null where there is none.
    pub fn get(&self, name: &str) -> &Self {
        self.as_object().and_then(|fields| fields.get(name)).unwrap_or(&Self::Null)
    }

    pub fn as_str(&self) -> Option<&str> {
        if let Self::String(text) = self { Some(text) } else { None }
    }

    pub fn as_u64(&self) -> Option<u64> {
        if let Self::Number(text) = self { text.parse().ok() } else { None }
    }

    pub fn as_array(&self) -> Option<&[Self]> {
        if let Self::Array(items) = self { Some(items) } else { None }
    }

    pub fn as_object(&self) -> Option<&Fields> {
        if let Self::Object(fields) = self { Some(fields) } else { None }
    }

    /// Whether it is null, or has nothing in it.
    pub(crate) fn is_blank(&self) -> bool {
        match self {
            Self::Null => true,
            Self::Bool(_) | Self::Number(_) => false,
            Self::String(text) => text.is_empty(),
            Self::Array(items) => items.is_empty(),
            Self::Object(fields) => fields.is_empty(),
        }
    }

    pub(crate) fn object<const N: usize>(fields: [(&str, Self); N]) -> Self {
        Self::Object(self::fields(fields))
    }

    fn from_raw(raw: &RawValue, depth: usize) -> serde_json::Result<Self> {
        let text = raw.get();
        let inner = |raw| Self::from_raw(raw, depth + 1);
        Ok(match text.as_bytes().first() {
            Some(b'[' | b'{') if depth >= MAX_DEPTH => {
                return Err(de::Error::custom(format_args!("values nest more than {MAX_DEPTH} deep")));
            }
            Some(b'[') => {
                let items: Vec<&RawValue> = serde_json::from_str(text)?;
                Self::Array(items.into_iter().map(inner).collect::<Result<_, _>>()?)
            }
            Some(b'{') => {
                let mut fields = Fields::new();
                for (name, raw) in serde_json::from_str::<BTreeMap<String, &RawValue>>(text)? {
                    fields.insert(name, inner(raw)?);
                }
                Self::Object(fields)
            }
            Some(b'"') => Self::String(serde_json::from_str(text)?),
            Some(b't') => Self::Bool(true),
            Some(b'f') => Self::Bool(false),
            Some(b'n') => Self::Null,
            _ => Self::Number(text.to_owned()),
        })
    }
}

pub(crate) fn fields<const N: usize>(fields: [(&str, Json); N]) -> Fields {
    fields.into_iter().map(|(name, value)| (name.to_owned(), value)).collect()
}

/// What an error of serde_json says, without the place that it appends and without Rust's names for types.
pub fn reason(error: &serde_json::Error) -> String {
    const TYPES: [(&str, &str); 5] = [
        ("u16", "a port from 0 to 65535"),
        ("u32", "a whole number"),
        ("u64", "a whole number"),
        ("a map", "an object"),
        ("a sequence", "a list"),
    ];
    let text = error.to_string();
    let text = text.trim_end_matches(&format!(" at line {} column {}", error.line(), error.column()));
    let in_words = |(name, words): &(&str, &str)| Some(format!("{}{words}", text.strip_suffix(name)?));
    TYPES.iter().find_map(in_words).unwrap_or_else(|| text.to_owned())
}

impl<'de> Deserialize<'de> for Json {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::from_raw(&Box::<RawValue>::deserialize(deserializer)?, 0)
            .map_err(|error| de::Error::custom(reason(&error)))
    }
}

impl Serialize for Json {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Null => serializer.serialize_unit(),
            Self::Bool(value) => serializer.serialize_bool(*value),
            Self::Number(text) => {
                RawValue::from_string(text.clone()).map_err(ser::Error::custom)?.serialize(serializer)
            }
            Self::String(text) => serializer.serialize_str(text),
            Self::Array(items) => items.serialize(serializer),
            Self::Object(fields) => fields.serialize(serializer),
        }
    }
}

impl std::str::FromStr for Json {
    type Err = serde_json::Error;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        serde_json::from_str(text)
    }
}

/// Writes JSON text: compact, or indented with `{:#}`.
impl fmt::Display for Json {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let text = if f.alternate() { serde_json::to_string_pretty(self) } else { serde_json::to_string(self) };
        f.write_str(&text.map_err(|_| fmt::Error)?)
    }
}

impl From<&str> for Json {
    fn from(text: &str) -> Self {
        Self::String(text.to_owned())
    }
}

impl From<String> for Json {
    fn from(text: String) -> Self {
        Self::String(text)
    }
}

impl From<bool> for Json {
    fn from(value: bool) -> Self {
        Self::Bool(value)
    }
}

impl From<u64> for Json {
    fn from(value: u64) -> Self {
        Self::Number(value.to_string())
    }
}

impl Walk for Json {}

#[cfg(feature = "schema")]
impl schemars::JsonSchema for Json {
    fn schema_name() -> std::borrow::Cow<'static, str> {
        "Json".into()
    }

    fn json_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
        true.into()
    }
}
