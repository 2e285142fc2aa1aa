//! Go types, as statics that values point to.

use std::fmt;

use crate::{Function, Str, Value};

pub type Ty = &'static Type;

/// A Go type. Two types of one name are the same type.
pub struct Type {
    /// As `%T` prints it.
    pub name: &'static str,
    pub kind: Kind,
    /// On a pointer type, only those with a pointer receiver: the others are found through its target.
    pub methods: &'static [Function],
    /// The import path, which Go names when a value method is called on a nil pointer.
    pub package: &'static str,
    /// The `String` method, which `fmt` calls too.
    pub stringer: Option<fn(&Value) -> Str>,
    /// The `GoString` method, for `%#v`.
    pub go_stringer: Option<fn(&Value) -> Str>,
    /// `MarshalJSON`, as the value to encode in this one's place.
    pub json: Option<fn(&Value) -> Value>,
    /// `MarshalText`, which JSON, YAML and TOML all respect.
    pub text: Option<fn(&Value) -> Str>,
    /// For an interface with methods, the types that it takes. Its nil is a nil pointer of the interface's type.
    pub implementors: &'static [Ty],
}

/// The shape under a type's name.
#[derive(Clone, Copy)]
pub enum Kind {
    Bool,
    /// A signed integer, with the name of its `reflect.Kind`.
    Int(&'static str),
    /// An unsigned integer, with the name of its `reflect.Kind`.
    Uint(&'static str),
    Float,
    Complex,
    String,
    Slice(Ty),
    Map(Ty, Ty),
    Struct(&'static [Field]),
    Pointer(Ty),
    Chan(Ty),
    /// A slot that takes any value.
    Interface,
}

pub struct Field {
    pub name: &'static str,
    pub ty: Ty,
    /// The `json` struct tag, such as `name,omitempty`.
    pub json: &'static str,
}

impl Field {
    pub const fn new(name: &'static str, ty: Ty) -> Self {
        Self { name, ty, json: "" }
    }

    pub const fn json(self, json: &'static str) -> Self {
        Self { json, ..self }
    }

    pub fn is_exported(&self) -> bool {
        self.name.starts_with(char::is_uppercase)
    }
}

impl Type {
    pub const fn new(name: &'static str, kind: Kind) -> Self {
        Self {
            name,
            kind,
            methods: &[],
            package: "",
            stringer: None,
            go_stringer: None,
            json: None,
            text: None,
            implementors: &[],
        }
    }

    pub const fn methods(self, methods: &'static [Function]) -> Self {
        Self { methods, ..self }
    }

    pub const fn package(self, package: &'static str) -> Self {
        Self { package, ..self }
    }

    pub const fn stringer(self, method: fn(&Value) -> Str) -> Self {
        Self { stringer: Some(method), ..self }
    }

    pub const fn go_stringer(self, method: fn(&Value) -> Str) -> Self {
        Self { go_stringer: Some(method), ..self }
    }

    pub const fn marshal_json(self, method: fn(&Value) -> Value) -> Self {
        Self { json: Some(method), ..self }
    }

    pub const fn marshal_text(self, method: fn(&Value) -> Str) -> Self {
        Self { text: Some(method), ..self }
    }

    pub const fn implemented_by(self, implementors: &'static [Ty]) -> Self {
        Self { implementors, ..self }
    }

    /// What `reflect.Kind` prints.
    pub fn kind_name(&self) -> &'static str {
        match self.kind {
            Kind::Bool => "bool",
            Kind::Int(name) | Kind::Uint(name) => name,
            Kind::Float => "float64",
            Kind::Complex => "complex128",
            Kind::String => "string",
            Kind::Slice(_) => "slice",
            Kind::Map(..) => "map",
            Kind::Struct(_) => "struct",
            Kind::Pointer(_) => "ptr",
            Kind::Chan(_) => "chan",
            Kind::Interface => "interface",
        }
    }

    /// The type of what a slice, map, pointer or channel holds.
    pub fn element(&self) -> Option<Ty> {
        match self.kind {
            Kind::Slice(element) | Kind::Map(_, element) | Kind::Pointer(element) | Kind::Chan(element) => {
                Some(element)
            }
            _ => None,
        }
    }

    /// The fields of a struct, and none for any other type.
    pub fn fields(&self) -> &'static [Field] {
        if let Kind::Struct(fields) = self.kind { fields } else { &[] }
    }

    #[inline]
    pub fn is_interface(&self) -> bool {
        matches!(self.kind, Kind::Interface)
    }

    /// Whether it is an interface without methods, which takes every value.
    #[inline]
    pub(crate) fn is_any(&self) -> bool {
        self.is_interface() && self.implementors.is_empty()
    }

    pub(crate) fn can_be_nil(&self) -> bool {
        self.is_interface() || self.element().is_some()
    }

    /// Whether Go's `==` works on it.
    pub(crate) fn is_comparable(&self) -> bool {
        match self.kind {
            Kind::Slice(_) | Kind::Map(..) => false,
            _ => self.fields().iter().all(|field| field.ty.is_comparable()),
        }
    }

    /// Go's assignability: a named slice or map also passes for its unnamed form, and the reverse.
    #[inline]
    pub fn is_assignable_to(&self, target: &Type) -> bool {
        if target.is_any() || self == target || target.implementors.contains(&self) {
            return true;
        }
        let same_shape = match (self.kind, target.kind) {
            (Kind::Slice(ours), Kind::Slice(theirs)) => ours == theirs,
            (Kind::Map(our_key, ours), Kind::Map(their_key, theirs)) => our_key == their_key && ours == theirs,
            _ => false,
        };
        same_shape && [self, target].iter().any(|ty| ty.name.starts_with("[]") || ty.name.starts_with("map["))
    }
}

impl PartialEq for Type {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other) || self.name == other.name
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name)
    }
}

impl fmt::Debug for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name)
    }
}

pub static ANY: Type = Type::new("interface {}", Kind::Interface);
pub static BOOL: Type = Type::new("bool", Kind::Bool);
pub static INT: Type = Type::new("int", Kind::Int("int"));
pub static INT32: Type = Type::new("int32", Kind::Int("int32"));
pub static INT64: Type = Type::new("int64", Kind::Int("int64"));
pub static UINT8: Type = Type::new("uint8", Kind::Uint("uint8"));
pub static UINT32: Type = Type::new("uint32", Kind::Uint("uint32"));
pub static UINT64: Type = Type::new("uint64", Kind::Uint("uint64"));
pub static FLOAT64: Type = Type::new("float64", Kind::Float);
pub(crate) static COMPLEX128: Type = Type::new("complex128", Kind::Complex);
pub static STRING: Type = Type::new("string", Kind::String);
pub static BYTES: Type = Type::new("[]uint8", Kind::Slice(&UINT8));
pub static INTS: Type = Type::new("[]int", Kind::Slice(&INT));
pub static STRINGS: Type = Type::new("[]string", Kind::Slice(&STRING));
pub static LIST: Type = Type::new("[]interface {}", Kind::Slice(&ANY));
pub static DICT: Type = Type::new("map[string]interface {}", Kind::Map(&STRING, &ANY));
pub static STRING_MAP: Type = Type::new("map[string]string", Kind::Map(&STRING, &STRING));
pub static ANY_MAP: Type = Type::new("map[interface {}]interface {}", Kind::Map(&ANY, &ANY));
pub static INT64_CHAN: Type = Type::new("<-chan int64", Kind::Chan(&INT64));
/// A number that was decoded from JSON and left as its text.
pub static JSON_NUMBER: Type = Type::new("json.Number", Kind::String)
    .package("encoding/json")
    .methods(JSON_NUMBER_METHODS)
    .stringer(|number| number.as_str().cloned().unwrap_or_default());

crate::functions! {
    static JSON_NUMBER_METHODS;

    /// The number as an integer.
    "Int64"(call) -> int64 {
        Ok(Value::int64(crate::strconv::parse_int(call.receiver().bytes(), 10)?))
    }

    /// The number as a float.
    "Float64"(call) -> float64 {
        Ok(crate::strconv::parse_float(call.receiver().bytes())?.into())
    }
}
