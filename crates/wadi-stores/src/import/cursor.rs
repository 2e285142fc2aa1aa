//! A place in a JSON document, whose errors point at its text.

use std::collections::BTreeMap;

use serde::de::DeserializeOwned;
use serde_json::value::RawValue;

use super::error::{ImportError, ImportErrorKind, Source};
use crate::Fields;

/// A value that is parsed only as far as it is asked for.
#[derive(Clone, Copy)]
pub(super) struct Cursor<'a> {
    source: Source<'a>,
    text: &'a str,
}

/// An object's members. One that is absent counts as null.
pub(super) struct Object<'a> {
    pub(super) cursor: Cursor<'a>,
    members: BTreeMap<String, &'a RawValue>,
}

impl<'a> Cursor<'a> {
    pub(super) fn new(source: Source<'a>) -> Result<Self, ImportError> {
        let raw: &RawValue = serde_json::from_str(source.body).map_err(|error| source.json_error(&error))?;
        Ok(Self { source, text: raw.get() })
    }

    pub(super) fn error(self, kind: ImportErrorKind, message: impl Into<String>) -> ImportError {
        self.source.error(kind, message, self.text)
    }

    pub(super) fn is_list(self) -> bool {
        self.text.starts_with('[')
    }

    pub(super) fn is_text(self) -> bool {
        self.text.starts_with('"')
    }

    pub(super) fn items(self) -> Result<Vec<Self>, ImportError> {
        let items: Vec<&RawValue> = serde_json::from_str(self.text).map_err(|_| self.expected("a list"))?;
        Ok(items.into_iter().map(|raw| Self { text: raw.get(), ..self }).collect())
    }

    pub(super) fn object(self) -> Result<Object<'a>, ImportError> {
        Ok(Object { cursor: self, members: serde_json::from_str(self.text).map_err(|_| self.expected("an object"))? })
    }

    /// The value as a type of the scenario format, with serde's own words for what is wrong.
    pub(super) fn record<T: DeserializeOwned>(self) -> Result<T, ImportError> {
        serde_json::from_str(self.text).map_err(|error| self.source.within(self.text).json_error(&error))
    }

    fn expected(self, what: &str) -> ImportError {
        self.error(ImportErrorKind::Field, format!("expected {what} here"))
    }
}

impl<'a> Object<'a> {
    pub(super) fn is_empty(&self) -> bool {
        self.members.is_empty()
    }

    pub(super) fn names(&self) -> impl Iterator<Item = &str> {
        self.members.keys().map(String::as_str)
    }

    pub(super) fn has(&self, name: &str) -> bool {
        self.members.contains_key(name)
    }

    pub(super) fn get(&self, name: &str) -> Option<Cursor<'a>> {
        let text = self.members.get(name)?.get();
        (text != "null").then_some(Cursor { text, ..self.cursor })
    }

    pub(super) fn required(&self, name: &str) -> Result<Cursor<'a>, ImportError> {
        self.get(name).ok_or_else(|| self.cursor.error(ImportErrorKind::Field, format!("`{name}` is missing here")))
    }

    /// A member's value, or the type's default.
    pub(super) fn read<T: Expected>(&self, name: &str) -> Result<T, ImportError> {
        let Some(member) = self.get(name) else { return Ok(T::default()) };
        serde_json::from_str(member.text)
            .map_err(|_| member.error(ImportErrorKind::Field, format!("`{name}` must be {}", T::IN_WORDS)))
    }

    /// A member that names something, and so cannot be empty.
    pub(super) fn name(&self, name: &str) -> Result<String, ImportError> {
        let member = self.required(name)?;
        let text: String = self.read(name)?;
        if text.is_empty() { Err(member.error(ImportErrorKind::Field, format!("`{name}` is empty"))) } else { Ok(text) }
    }
}

/// A type that a member can be asked to have.
pub(super) trait Expected: DeserializeOwned + Default {
    const IN_WORDS: &str;
}

macro_rules! expected {
    ($($type:ty => $words:literal,)*) => { $(impl Expected for $type { const IN_WORDS: &str = $words; })* };
}

expected! {
    String => "text in quotes",
    bool => "true or false",
    u16 => "a port, from 0 to 65535",
    u32 => "a whole number",
    u64 => "a whole number",
    Vec<String> => "a list of texts",
    BTreeMap<String, String> => "an object whose values are all text in quotes",
    Fields => "an object, nested at most 64 deep",
    Option<Fields> => "an object, nested at most 64 deep",
}
