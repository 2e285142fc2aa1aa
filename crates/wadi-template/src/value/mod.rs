//! Values with Go types. All are cheap to clone: their contents are shared.

mod heap;
mod list;
mod map;
mod object;
mod text;

use std::cell::Cell;
use std::fmt;
use std::rc::Rc;

pub(crate) use heap::live_bytes;
pub use list::List;
pub use map::{CycleGuard, Map};
pub use object::Object;
pub use text::Str;

use crate::types::{self, Kind, Ty};

// A tag of its own is quicker to test than one hidden in a field.
#[derive(Clone, Default)]
#[repr(u32)]
pub enum Value {
    /// No value at all, or an interface that holds none. A nil slice, map or pointer has its own variant.
    #[default]
    Nil,
    Bool(bool),
    Int(i64, Ty),
    Uint(u64, Ty),
    Float(f64),
    Complex(Rc<(f64, f64)>),
    String(Str, Ty),
    List(List),
    Map(Map),
    Struct(Rc<dyn Object>),
    Pointer(Option<Rc<Value>>, Ty),
    Chan(Rc<Channel>),
}

/// A channel that yields a run of integers, each once.
pub struct Channel {
    next: Cell<i64>,
    end: i64,
}

impl Channel {
    /// The numbers that are yet to be received.
    pub(crate) fn waiting(&self) -> std::ops::Range<i64> {
        self.next.get()..self.end
    }

    pub(crate) fn receive(&self) -> Option<Value> {
        let next = self.next.get();
        (next < self.end).then(|| {
            self.next.set(next + 1);
            Value::int64(next)
        })
    }
}

impl Value {
    pub fn int(number: i64) -> Self {
        Self::Int(number, &types::INT)
    }

    pub fn int64(number: i64) -> Self {
        Self::Int(number, &types::INT64)
    }

    pub fn uint64(number: u64) -> Self {
        Self::Uint(number, &types::UINT64)
    }

    pub fn list(ty: Ty, items: impl IntoIterator<Item = Value>) -> Self {
        Self::List(List::new(ty, items.into_iter().collect()))
    }

    /// A `[]string`.
    pub fn strings(items: impl IntoIterator<Item = impl Into<Str>>) -> Self {
        Self::list(&types::STRINGS, items.into_iter().map(|item| item.into().into()))
    }

    pub fn map(ty: Ty, entries: impl IntoIterator<Item = (impl Into<Value>, impl Into<Value>)>) -> Self {
        let map = Map::new(ty);
        for (key, value) in entries {
            map.insert(key.into(), value.into());
        }
        Self::Map(map)
    }

    /// A struct from its fields, in the order that `ty` declares them.
    pub fn record(ty: Ty, fields: Vec<Value>) -> Self {
        Self::object(object::Record { ty, fields })
    }

    /// A struct that works out its fields when they are asked for.
    pub fn object(object: impl Object) -> Self {
        Self::Struct(Rc::new(object))
    }

    pub fn pointer(ty: Ty, target: Value) -> Self {
        Self::Pointer(Some(Rc::new(target)), ty)
    }

    /// A `<-chan int64` that counts from `start` up to `end`, without it.
    pub fn channel(start: i64, end: i64) -> Self {
        Self::Chan(Rc::new(Channel { next: Cell::new(start), end }))
    }

    /// Go's zero value of a type.
    pub fn zero(ty: Ty) -> Self {
        match ty.kind {
            Kind::Bool => Self::Bool(false),
            Kind::Int(_) => Self::Int(0, ty),
            Kind::Uint(_) => Self::Uint(0, ty),
            Kind::Float => Self::Float(0.0),
            Kind::Complex => Self::Complex(Rc::new((0.0, 0.0))),
            Kind::String => Self::String(Str::default(), ty),
            Kind::Slice(_) => Self::List(List::nil(ty)),
            Kind::Map(..) => Self::Map(Map::nil(ty)),
            Kind::Struct(fields) => Self::record(ty, fields.iter().map(|field| Self::zero(field.ty)).collect()),
            Kind::Pointer(_) => Self::Pointer(None, ty),
            Kind::Interface if !ty.is_any() => Self::Pointer(None, ty),
            Kind::Chan(_) | Kind::Interface => Self::Nil,
        }
    }

    #[inline]
    pub fn ty(&self) -> Option<Ty> {
        Some(match self {
            Self::Nil => return None,
            Self::Bool(_) => &types::BOOL,
            Self::Float(_) => &types::FLOAT64,
            Self::Complex(_) => &types::COMPLEX128,
            Self::Int(_, ty) | Self::Uint(_, ty) | Self::String(_, ty) | Self::Pointer(_, ty) => ty,
            Self::List(list) => list.ty(),
            Self::Map(map) => map.ty(),
            Self::Struct(object) => object.ty(),
            Self::Chan(_) => &types::INT64_CHAN,
        })
    }

    /// What `%T` prints.
    pub fn type_name(&self) -> &'static str {
        self.ty().map_or("<nil>", |ty| ty.name)
    }

    /// Whether the type is exactly `ty`, as in a Go type switch.
    #[inline]
    pub fn is(&self, ty: Ty) -> bool {
        self.ty() == Some(ty)
    }

    /// No value, or a nil slice, map or pointer.
    pub fn is_nil(&self) -> bool {
        match self {
            Self::Nil | Self::Pointer(None, _) => true,
            Self::List(list) => list.is_nil(),
            Self::Map(map) => map.is_nil(),
            _ => false,
        }
    }

    /// What `if` makes of it.
    #[inline]
    pub fn is_true(&self) -> bool {
        match self {
            Self::Nil => false,
            Self::Bool(truth) => *truth,
            Self::Int(number, _) => *number != 0,
            Self::Uint(number, _) => *number != 0,
            Self::Float(number) => *number != 0.0,
            Self::Complex(parts) => **parts != (0.0, 0.0),
            Self::String(text, _) => !text.is_empty(),
            Self::List(list) => !list.is_empty(),
            Self::Map(map) => !map.is_empty(),
            Self::Pointer(target, _) => target.is_some(),
            Self::Struct(_) | Self::Chan(_) => true,
        }
    }

    /// What lies at the end of any pointers, or the nil pointer that ends them.
    #[inline]
    pub fn indirect(&self) -> &Value {
        let mut value = self;
        while let Self::Pointer(Some(target), _) = value {
            value = target;
        }
        value
    }

    /// The text of a string of any string type.
    #[inline]
    pub fn as_str(&self) -> Option<&Str> {
        if let Self::String(text, _) = self { Some(text) } else { None }
    }

    /// The bytes of a string, and none for any other value.
    #[inline]
    pub fn bytes(&self) -> &[u8] {
        self.as_str().map_or(&[], |text| text)
    }

    /// A signed integer of any size.
    #[inline]
    pub fn as_int(&self) -> Option<i64> {
        if let Self::Int(number, _) = self { Some(*number) } else { None }
    }

    pub fn as_float(&self) -> Option<f64> {
        if let Self::Float(number) = self { Some(*number) } else { None }
    }

    pub fn as_bool(&self) -> Option<bool> {
        if let Self::Bool(truth) = self { Some(*truth) } else { None }
    }

    #[inline]
    pub fn as_list(&self) -> Option<&List> {
        if let Self::List(list) = self { Some(list) } else { None }
    }

    #[inline]
    pub fn as_map(&self) -> Option<&Map> {
        if let Self::Map(map) = self { Some(map) } else { None }
    }

    /// The Rust value behind a struct, through any pointers.
    pub fn as_object<T: Object>(&self) -> Option<&T> {
        let Self::Struct(object) = self.indirect() else { return None };
        (object.as_ref() as &dyn std::any::Any).downcast_ref()
    }

    /// A struct's field by name, through any pointers, or `Nil`.
    pub fn field(&self, name: &str) -> Value {
        let Self::Struct(object) = self.indirect() else { return Self::Nil };
        let index = object.ty().fields().iter().position(|field| field.name == name);
        index.map_or(Self::Nil, |index| object.field(index))
    }

    /// What an action prints in this value's place.
    pub(crate) fn printable(&self) -> Value {
        match self {
            Self::Nil => "<no value>".into(),
            Self::Pointer(_, ty) if ty.stringer.is_none() => self.indirect().clone(),
            _ => self.clone(),
        }
    }

    /// What the `String` method gives, where the type has one.
    pub fn stringer(&self) -> Option<Str> {
        match (self.ty()?.stringer, self) {
            (Some(_), Self::Pointer(None, _)) => None,
            (Some(method), _) => Some(method(self)),
            (None, Self::Pointer(Some(target), _)) => target.stringer(),
            (None, _) => None,
        }
    }
}

impl fmt::Debug for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}({})", self.type_name(), crate::format::preview(self, 200))
    }
}

impl<T: Into<Str>> From<T> for Value {
    #[inline]
    fn from(text: T) -> Self {
        Self::String(text.into(), &types::STRING)
    }
}

impl From<bool> for Value {
    fn from(truth: bool) -> Self {
        Self::Bool(truth)
    }
}

impl From<f64> for Value {
    fn from(number: f64) -> Self {
        Self::Float(number)
    }
}

impl From<List> for Value {
    fn from(list: List) -> Self {
        Self::List(list)
    }
}

impl From<Map> for Value {
    fn from(map: Map) -> Self {
        Self::Map(map)
    }
}
