//! JSON objects that keep the fields they do not know, so that an older Wadi loses nothing of a newer scenario.
//!
//! serde's `flatten` would do the same, but it buffers every value first.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fmt::Display;
use std::sync::Arc;

use serde::de::{DeserializeOwned, MapAccess};
use serde::{Deserialize, Serialize};

use crate::Fields;
use crate::pointer::Token;

/// A field that this version of Wadi does not know.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct StrayField<'a> {
    pub pointer: String,
    pub name: &'a str,
    /// The fields that its object may have.
    pub known: &'static [&'static str],
}

/// A value that may hold records. The provided methods suit a value that holds none.
pub trait Walk {
    /// Appends the unknown fields within this value, whose own pointer is `at`.
    fn find_strays<'a>(&'a self, _at: &dyn Display, _found: &mut Vec<StrayField<'a>>) {}

    /// Calls `edit` on the unknown fields of each record within this value.
    fn edit_unknown(&mut self, _edit: fn(&mut Fields)) {}
}

impl Walk for String {}
impl Walk for bool {}
impl Walk for u16 {}
impl Walk for u32 {}
impl Walk for u64 {}

impl<T: Walk> Walk for Option<T> {
    fn find_strays<'a>(&'a self, at: &dyn Display, found: &mut Vec<StrayField<'a>>) {
        if let Some(value) = self {
            value.find_strays(at, found);
        }
    }

    fn edit_unknown(&mut self, edit: fn(&mut Fields)) {
        self.iter_mut().for_each(|value| value.edit_unknown(edit));
    }
}

impl<T: Walk + Clone> Walk for Arc<T> {
    fn find_strays<'a>(&'a self, at: &dyn Display, found: &mut Vec<StrayField<'a>>) {
        T::find_strays(self, at, found);
    }

    fn edit_unknown(&mut self, edit: fn(&mut Fields)) {
        Arc::make_mut(self).edit_unknown(edit);
    }
}

impl<T: Walk> Walk for Vec<T> {
    fn find_strays<'a>(&'a self, at: &dyn Display, found: &mut Vec<StrayField<'a>>) {
        for (index, value) in self.iter().enumerate() {
            value.find_strays(&format_args!("{at}/{index}"), found);
        }
    }

    fn edit_unknown(&mut self, edit: fn(&mut Fields)) {
        self.iter_mut().for_each(|value| value.edit_unknown(edit));
    }
}

impl<T: Walk> Walk for BTreeMap<String, T> {
    fn find_strays<'a>(&'a self, at: &dyn Display, found: &mut Vec<StrayField<'a>>) {
        for (name, value) in self {
            value.find_strays(&format_args!("{at}/{}", Token(name)), found);
        }
    }

    fn edit_unknown(&mut self, edit: fn(&mut Fields)) {
        self.values_mut().for_each(|value| value.edit_unknown(edit));
    }
}

/// An object's key, borrowed from the input where it has no escapes.
#[doc(hidden)]
#[derive(Deserialize)]
pub struct Key<'a>(#[serde(borrow)] pub Cow<'a, str>);

/// Reads an optional field as a `Read`. Kept apart from its record, so that a browser compiles only the readers in use.
#[doc(hidden)]
#[inline(never)]
pub fn read_optional<'de, Read, T, A>(object: &mut A, field: &mut T) -> Result<(), A::Error>
where
    Read: Deserialize<'de> + Into<T>,
    T: Default,
    A: MapAccess<'de>,
{
    *field = object.next_value::<Option<Read>>()?.map(Read::into).unwrap_or_default();
    Ok(())
}

#[doc(hidden)]
#[inline(never)]
pub fn read_unknown<'de, A: MapAccess<'de>>(object: &mut A, name: &str, unknown: &mut Fields) -> Result<(), A::Error> {
    unknown.insert(name.to_owned(), object.next_value()?);
    Ok(())
}

/// The value of an `added` field.
#[doc(hidden)]
pub fn get_added<T: DeserializeOwned + Default>(unknown: &Fields, name: &str) -> T {
    let text = unknown.get(name).and_then(|value| serde_json::to_string(value).ok());
    text.and_then(|text| serde_json::from_str(&text).ok()).unwrap_or_default()
}

#[doc(hidden)]
pub fn set_added<T: Serialize + Default + PartialEq>(unknown: &mut Fields, name: &str, value: &T) {
    let text = serde_json::to_string(value).ok().filter(|_| !is_default(value));
    match text.and_then(|text| serde_json::from_str(&text).ok()) {
        Some(value) => unknown.insert(name.to_owned(), value),
        None => unknown.remove(name),
    };
}

/// Calls `edit` on the fields that are truly unknown.
#[doc(hidden)]
pub fn edit_beside_added(unknown: &mut Fields, added: &[&str], edit: fn(&mut Fields)) {
    let kept: Vec<_> = added.iter().filter_map(|name| unknown.remove_entry(*name)).collect();
    edit(unknown);
    unknown.extend(kept);
}

#[doc(hidden)]
pub fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// A field's name in JSON, given its name in Rust.
#[doc(hidden)]
pub const fn json_name(identifier: &str) -> &str {
    match identifier.as_bytes() {
        [b'r', b'#', ..] => identifier.split_at(2).1,
        _ => identifier,
    }
}

/// Declares a struct of public fields that is a JSON object, with one more field, `unknown`, for all other keys.
///
/// An optional field that is absent or `null` has its type's default, and is not written while it has it.
/// One declared `as` another type is read as that and then converted.
/// A field that is `added` after a release lives in `unknown`, behind a getter and a setter, so that struct literals
/// written for that release still compile. Each other field's type implements [`Walk`].
/// The calling crate depends on serde and has a `schema` feature.
#[macro_export]
macro_rules! record {
    (@first $first:ty, $($other:ty,)?) => { $first };
    (
        $(#[$meta:meta])*
        pub struct $name:ident {
            required { $($(#[$required_meta:meta])* $required:ident: $required_type:ty,)* }
            optional { $($(#[$optional_meta:meta])* $optional:ident: $optional_type:ty $(as $reader:ty)?,)* }
            $(added { $($(#[$added_meta:meta])* $added:ident, $setter:ident: $added_type:ty,)* })?
        }
    ) => {
        $(#[$meta])*
        #[derive(Clone, Debug, Default, PartialEq)]
        pub struct $name {
            $($(#[$required_meta])* pub $required: $required_type,)*
            $($(#[$optional_meta])* pub $optional: $optional_type,)*
            /// The fields that this version of Wadi does not know, and those that are reached through methods.
            pub unknown: $crate::Fields,
        }

        $(impl $name {
            $(
                $(#[$added_meta])*
                pub fn $added(&self) -> $added_type {
                    $crate::record::get_added(&self.unknown, stringify!($added))
                }

                #[doc = concat!("Sets [`Self::", stringify!($added), "`].")]
                pub fn $setter(&mut self, value: $added_type) {
                    $crate::record::set_added(&mut self.unknown, stringify!($added), &value);
                }
            )*
        })?

        #[cfg(feature = "schema")]
        const _: () = {
            $(#[$meta])*
            #[derive(schemars::JsonSchema)]
            #[expect(dead_code, reason = "it only describes the JSON")]
            struct Described {
                $($(#[$required_meta])* $required: $required_type,)*
                $($(#[$optional_meta])* #[schemars(default)] $optional: $optional_type,)*
                $($($(#[$added_meta])* #[schemars(default)] $added: $added_type,)*)?
            }

            impl schemars::JsonSchema for $name {
                fn schema_name() -> std::borrow::Cow<'static, str> {
                    stringify!($name).into()
                }

                fn json_schema(generator: &mut schemars::SchemaGenerator) -> schemars::Schema {
                    Described::json_schema(generator)
                }
            }
        };

        const _: () = {
            use serde::de::{MapAccess, Visitor};
            use serde::ser::SerializeMap;
            use $crate::record::{Key, StrayField, Walk, json_name};

            const ADDED: &[&str] = &[$($(stringify!($added),)*)?];

            impl serde::Serialize for $name {
                fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                    let mut object = serializer.serialize_map(None)?;
                    $(object.serialize_entry(json_name(stringify!($required)), &self.$required)?;)*
                    $(if !$crate::record::is_default(&self.$optional) {
                        object.serialize_entry(json_name(stringify!($optional)), &self.$optional)?;
                    })*
                    for (name, value) in &self.unknown {
                        object.serialize_entry(name, value)?;
                    }
                    object.end()
                }
            }

            struct ObjectVisitor;

            impl<'de> Visitor<'de> for ObjectVisitor {
                type Value = $name;

                fn expecting(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                    f.write_str("an object")
                }

                fn visit_map<A: MapAccess<'de>>(self, mut object: A) -> Result<$name, A::Error> {
                    $(let mut $required = None;)*
                    let mut record = $name::default();
                    while let Some(Key(key)) = object.next_key()? {
                        match &*key {
                            $(key if key == const { json_name(stringify!($required)) } => {
                                $required = Some(object.next_value()?);
                            })*
                            $(key if key == const { json_name(stringify!($optional)) } => {
                                type Read = $crate::record!(@first $($reader,)? $optional_type,);
                                $crate::record::read_optional::<Read, _, _>(&mut object, &mut record.$optional)?;
                            })*
                            $($(stringify!($added) => {
                                record.$setter(object.next_value::<Option<$added_type>>()?.unwrap_or_default());
                            })*)?
                            key => {
                                $crate::record::read_unknown(&mut object, key, &mut record.unknown)?;
                            }
                        }
                    }
                    $(record.$required =
                        $required.ok_or_else(|| serde::de::Error::missing_field(json_name(stringify!($required))))?;)*
                    Ok(record)
                }
            }

            impl<'de> serde::Deserialize<'de> for $name {
                fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                    deserializer.deserialize_map(ObjectVisitor)
                }
            }

            impl Walk for $name {
                #[inline(never)]
                fn find_strays<'a>(&'a self, at: &dyn std::fmt::Display, found: &mut Vec<StrayField<'a>>) {
                    const KNOWN: &[&str] = &[
                        $(json_name(stringify!($required)),)*
                        $(json_name(stringify!($optional)),)*
                        $($(stringify!($added),)*)?
                    ];
                    for name in self.unknown.keys().filter(|name| !ADDED.contains(&name.as_str())) {
                        let pointer = format!("{at}/{}", $crate::pointer::Token(name));
                        found.push(StrayField { pointer, name, known: KNOWN });
                    }
                    $(self.$required.find_strays(&format_args!("{at}/{}", json_name(stringify!($required))), found);)*
                    $(self.$optional.find_strays(&format_args!("{at}/{}", json_name(stringify!($optional))), found);)*
                }

                fn edit_unknown(&mut self, edit: fn(&mut $crate::Fields)) {
                    $crate::record::edit_beside_added(&mut self.unknown, ADDED, edit);
                    $(self.$required.edit_unknown(edit);)*
                    $(self.$optional.edit_unknown(edit);)*
                }
            }
        };
    };
}
