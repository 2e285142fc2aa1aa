//! Declaring Go structs, and turning the stores' data into Go values.

use std::collections::BTreeMap;

use wadi_functions::time::Time;
use wadi_stores::{Fields, Json};
use wadi_template::types::{DICT, JSON_NUMBER, LIST, STRING_MAP, STRINGS};
use wadi_template::{Kind, List, Object, Ty, Type, Value};

/// Declares a Go struct type whose fields are worked out from a Rust value when they are asked for.
///
/// A field is `"Name" as "json tag": TYPE = value`, and is zero if it has no value. The pointer type and the slice of
/// those pointers are declared too, if they are named.
macro_rules! go_struct {
    (
        $visibility:vis $ty:ident $(, $pointer:ident $(, $slice:ident)?)? = $name:literal
            $(.$hook:ident($argument:expr))*;
        $($rest:tt)*
    ) => {
        go_struct!(@fields $visibility $ty $name [$(.$hook($argument))*] $($rest)*);
        $(
            $visibility static $pointer: wadi_template::Type = $crate::go::pointer_to(concat!("*", $name), &$ty);
            $($visibility static $slice: wadi_template::Type = $crate::go::slice_of(concat!("[]*", $name), &$pointer);)?
        )?
    };
    (
        @fields $visibility:vis $ty:ident $name:literal [$($hooks:tt)*]
        |$this:ident: $rust:ty| { $($field:literal $(as $json:literal)?: $field_type:ident $(= $value:expr)?,)* }
    ) => {
        go_struct!(@fields $visibility $ty $name [$($hooks)*] { $($field $(as $json)?: $field_type,)* });

        impl wadi_template::Object for $rust {
            fn ty(&self) -> wadi_template::Ty {
                &$ty
            }

            fn field(&self, index: usize) -> wadi_template::Value {
                const GETTERS: &[Option<fn(&$rust) -> wadi_template::Value>] =
                    &[$(go_struct!(@getter $this $($value)?)),*];
                match GETTERS.get(index) {
                    Some(Some(getter)) => getter(self),
                    _ => $ty.fields().get(index).map(|field| wadi_template::Value::zero(field.ty)).unwrap_or_default(),
                }
            }
        }
    };
    (
        @fields $visibility:vis $ty:ident $name:literal [$($hooks:tt)*]
        { $($field:literal $(as $json:literal)?: $field_type:ident,)* }
    ) => {
        $visibility static $ty: wadi_template::Type = wadi_template::Type::new(
            $name,
            wadi_template::Kind::Struct(&[$(wadi_template::Field::new($field, &$field_type)$(.json($json))?),*]),
        )$($hooks)*;
    };
    (@getter $this:ident) => { None };
    (@getter $this:ident $value:expr) => { Some(|#[allow(unused_variables)] $this| $value.into()) };
}

/// The import path of consul-template's own types.
pub(crate) const DEPENDENCY_PACKAGE: &str = "github.com/hashicorp/consul-template/dependency";

pub(crate) const fn pointer_to(name: &'static str, target: Ty) -> Type {
    Type::new(name, Kind::Pointer(target))
}

pub(crate) const fn slice_of(name: &'static str, element: Ty) -> Type {
    Type::new(name, Kind::Slice(element))
}

/// A slice of pointers, given the slice's type.
pub(crate) fn pointers<T: Object>(slice: Ty, objects: impl IntoIterator<Item = T>) -> Value {
    let pointer = slice.element().unwrap_or(slice);
    Value::list(slice, objects.into_iter().map(|object| Value::pointer(pointer, Value::object(object))))
}

pub(crate) fn empty(slice: Ty) -> Value {
    Value::list(slice, [])
}

/// The items of a slice, and none for any other value.
pub(crate) fn items(slice: &Value) -> &[Value] {
    slice.as_list().map_or(&[], |list| list)
}

pub(crate) fn strings_or_nil<'a>(texts: impl IntoIterator<Item = &'a str>) -> Value {
    List::appended(&STRINGS, texts.into_iter().map(Value::from).collect()).into()
}

pub(crate) fn string_map(map: &BTreeMap<String, String>) -> Value {
    Value::map(&STRING_MAP, map)
}

pub(crate) fn index() -> Value {
    Value::uint64(wadi_stores::wire::INDEX)
}

/// An RFC 3339 time, or Go's zero time.
pub(crate) fn time(text: &str) -> Value {
    Time::parse_rfc3339(text).unwrap_or(Time::ZERO).into_value()
}

/// A JSON object as Vault's client decodes it: numbers stay text.
pub(crate) fn decoded(fields: &Fields) -> Value {
    fn value(json: &Json) -> Value {
        match json {
            Json::Null => Value::Nil,
            Json::Bool(truth) => (*truth).into(),
            Json::Number(text) => Value::String(text.into(), &JSON_NUMBER),
            Json::String(text) => text.into(),
            Json::Array(items) => Value::list(&LIST, items.iter().map(value)),
            Json::Object(fields) => decoded(fields),
        }
    }
    Value::map(&DICT, fields.iter().map(|(name, json)| (name, value(json))))
}

/// Variadic string arguments as one text.
pub(crate) fn joined(arguments: &[Value], separator: &str) -> String {
    arguments.iter().map(|argument| String::from_utf8_lossy(argument.bytes())).collect::<Vec<_>>().join(separator)
}
