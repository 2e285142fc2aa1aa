//! cty's values.

use std::collections::BTreeMap;
use std::fmt::{self, Write};
use std::rc::Rc;

use crate::error::quote;
use crate::limits::BYTES_PER_STEP;
use crate::{Number, Quoting, Text, Type, is_identifier};

/// A value. Cloning shares it, `==` is HCL's, and it prints as an HCL expression.
#[derive(Clone, Debug)]
pub enum Value {
    Null(Type),
    Bool(bool),
    Number(Number),
    String(Text),
    Sequence(Rc<Sequence>),
    Mapping(Rc<Mapping>),
}

/// A tuple, list or set.
#[derive(Debug)]
pub struct Sequence {
    pub kind: SequenceKind,
    /// A set's are in the order in which cty visits them.
    pub items: Vec<Value>,
    size: Size,
}

#[derive(Clone, Debug, PartialEq)]
pub enum SequenceKind {
    Tuple,
    List(Type),
    Set(Type),
}

/// An object or a map.
#[derive(Debug)]
pub struct Mapping {
    /// A map's element type.
    pub element: Option<Type>,
    pub entries: BTreeMap<String, Value>,
    size: Size,
}

/// What a walk over a value would cost. Values share their parts, so it can far exceed the memory that they take.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Size {
    pub(crate) weight: usize,
    pub(crate) depth: usize,
}

impl Size {
    pub(crate) fn around(parts: impl Iterator<Item = Size>) -> Self {
        parts.fold(Self::flat(1), |whole, part| Self {
            weight: whole.weight.saturating_add(part.weight),
            depth: whole.depth.max(part.depth + 1),
        })
    }

    fn flat(weight: usize) -> Self {
        Self { weight, depth: 0 }
    }
}

impl Value {
    pub const NULL: Self = Self::Null(Type::Any);

    pub fn tuple(items: Vec<Value>) -> Self {
        Self::sequence(SequenceKind::Tuple, items)
    }

    /// Every item must be of type `element`.
    pub fn list(element: Type, items: Vec<Value>) -> Self {
        Self::sequence(SequenceKind::List(element), items)
    }

    /// Every item must be of type `element`.
    pub fn set(element: Type, items: Vec<Value>) -> Self {
        Self::sequence(SequenceKind::Set(element), items)
    }

    pub(crate) fn sequence(kind: SequenceKind, mut items: Vec<Value>) -> Self {
        if matches!(kind, SequenceKind::Set(_)) {
            items = in_set_order(items);
        }
        let empty = match &kind {
            SequenceKind::List(element) | SequenceKind::Set(element) if items.is_empty() => Some(element.size()),
            _ => None,
        };
        let size = Size::around(items.iter().map(Self::size).chain(empty));
        Self::Sequence(Rc::new(Sequence { kind, items, size }))
    }

    pub fn object(attributes: impl IntoIterator<Item = (String, Value)>) -> Self {
        let mut entries = BTreeMap::new();
        entries.extend(attributes);
        Self::mapping(None, entries)
    }

    /// A map if `element` is given, in which case every value must be of that type; otherwise an object.
    pub fn mapping(element: Option<Type>, entries: BTreeMap<String, Value>) -> Self {
        let empty = element.as_ref().filter(|_| entries.is_empty()).map(Type::size);
        let keys = entries.keys().map(|key| Size::flat(1 + key.len() / BYTES_PER_STEP));
        let size = Size::around(entries.values().map(Self::size).chain(keys).chain(empty));
        Self::Mapping(Rc::new(Mapping { element, entries, size }))
    }

    pub fn type_of(&self) -> Type {
        match self {
            Self::Null(ty) => ty.clone(),
            Self::Bool(_) => Type::Bool,
            Self::Number(_) => Type::Number,
            Self::String(_) => Type::String,
            Self::Sequence(sequence) => match &sequence.kind {
                SequenceKind::Tuple => Type::Tuple(sequence.items.iter().map(Self::type_of).collect()),
                SequenceKind::List(element) => Type::list(element.clone()),
                SequenceKind::Set(element) => Type::set(element.clone()),
            },
            Self::Mapping(mapping) => match &mapping.element {
                Some(element) => Type::map(element.clone()),
                None => Type::object(mapping.entries.iter().map(|(name, value)| (name.clone(), value.type_of()))),
            },
        }
    }

    pub fn is_null(&self) -> bool {
        matches!(self, Self::Null(_))
    }

    pub fn as_bool(&self) -> Option<bool> {
        if let Self::Bool(flag) = self { Some(*flag) } else { None }
    }

    pub fn as_number(&self) -> Option<&Number> {
        if let Self::Number(number) = self { Some(number) } else { None }
    }

    pub fn as_text(&self) -> Option<&Text> {
        if let Self::String(text) = self { Some(text) } else { None }
    }

    /// The elements of a tuple, list or set; none of any other value.
    pub fn items(&self) -> &[Value] {
        if let Self::Sequence(sequence) = self { &sequence.items } else { &[] }
    }

    /// The attributes of an object or the elements of a map.
    pub fn entries(&self) -> Option<&BTreeMap<String, Value>> {
        if let Self::Mapping(mapping) = self { Some(&mapping.entries) } else { None }
    }

    /// The elements or attributes of any collection.
    pub fn parts(&self) -> impl Iterator<Item = &Value> {
        self.items().iter().chain(self.entries().into_iter().flat_map(BTreeMap::values))
    }

    /// The keys and values that `for` visits, if this is a collection.
    pub(crate) fn pairs(&self) -> Option<Box<dyn Iterator<Item = (Value, &Value)> + '_>> {
        Some(match self {
            Self::Sequence(sequence) if matches!(sequence.kind, SequenceKind::Set(_)) => {
                Box::new(sequence.items.iter().map(|item| (item.clone(), item)))
            }
            Self::Sequence(sequence) => Box::new((0..).map(Self::from_count).zip(&sequence.items)),
            Self::Mapping(mapping) => Box::new(mapping.entries.iter().map(|(key, item)| (key.as_str().into(), item))),
            _ => return None,
        })
    }

    pub(crate) fn from_count(count: usize) -> Self {
        (count as i64).into()
    }

    /// What a walk over the value costs, in steps.
    pub(crate) fn weight(&self) -> usize {
        self.size().weight
    }

    pub(crate) fn size(&self) -> Size {
        match self {
            Self::Null(ty) => ty.size(),
            Self::Bool(_) => Size::flat(1),
            Self::Number(number) => Size::flat(number.weight()),
            Self::String(text) => Size::flat(1 + text.len() / BYTES_PER_STEP + text.pieces().len() / 2),
            Self::Sequence(sequence) => sequence.size,
            Self::Mapping(mapping) => mapping.size,
        }
    }

    /// Text that is alike just for equal values of one type. cty orders sets of collections by it.
    pub(crate) fn fingerprint(&self) -> String {
        let enclose = |open: char, parts: &mut dyn Iterator<Item = String>, close: char| {
            let inner: String = parts.map(|part| part + ";").collect();
            format!("{open}{inner}{close}")
        };
        match self {
            Self::Null(_) => "~".to_owned(),
            Self::Bool(flag) => if *flag { "T" } else { "F" }.to_owned(),
            Self::Number(number) => number.to_string(),
            Self::String(text) => quote(text),
            Self::Sequence(sequence) => {
                let (open, close) = if sequence.kind == SequenceKind::Tuple { ('<', '>') } else { ('[', ']') };
                enclose(open, &mut sequence.items.iter().map(Self::fingerprint), close)
            }
            Self::Mapping(mapping) if mapping.element.is_none() => {
                enclose('<', &mut mapping.entries.values().map(Self::fingerprint), '>')
            }
            Self::Mapping(mapping) => {
                let entry = |(key, item): (&String, &Value)| format!("{}:{}", quote(key), item.fingerprint());
                enclose('{', &mut mapping.entries.iter().map(entry), '}')
            }
        }
    }
}

/// Sorts and drops repeats. A null comes last.
fn in_set_order(items: Vec<Value>) -> Vec<Value> {
    let null = items.iter().find(|item| item.is_null()).cloned();
    let mut by_key = BTreeMap::new();
    for item in items.into_iter().filter(|item| !item.is_null()) {
        by_key.insert(item.as_text().map_or_else(|| item.fingerprint(), Text::to_string), item);
    }
    let mut items: Vec<Value> = by_key.into_values().collect();
    items.sort_by(|a, b| a.as_number().zip(b.as_number()).map_or(std::cmp::Ordering::Equal, |(a, b)| a.compare(b)));
    items.extend(null);
    items
}

impl PartialEq for Value {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Null(_), Self::Null(_)) => true,
            (Self::Bool(a), Self::Bool(b)) => a == b,
            (Self::Number(a), Self::Number(b)) => a == b,
            (Self::String(a), Self::String(b)) => a == b,
            (Self::Sequence(a), Self::Sequence(b)) => a.kind == b.kind && a.items == b.items,
            (Self::Mapping(a), Self::Mapping(b)) => a.element == b.element && a.entries == b.entries,
            _ => false,
        }
    }
}

impl From<bool> for Value {
    fn from(flag: bool) -> Self {
        Self::Bool(flag)
    }
}

impl From<i64> for Value {
    fn from(integer: i64) -> Self {
        Self::Number(integer.into())
    }
}

impl From<Number> for Value {
    fn from(number: Number) -> Self {
        Self::Number(number)
    }
}

impl From<Text> for Value {
    fn from(text: Text) -> Self {
        Self::String(text)
    }
}

impl From<String> for Value {
    fn from(text: String) -> Self {
        Self::String(text.into())
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Self::String(text.into())
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let separator = |index: usize| if index == 0 { "" } else { ", " };
        match self {
            Self::Null(_) => f.write_str("null"),
            Self::Bool(flag) => write!(f, "{flag}"),
            Self::Number(number) => write!(f, "{number}"),
            Self::String(text) => write!(f, "\"{}\"", Quoting::Quoted.escape(text)),
            Self::Sequence(sequence) => {
                f.write_char('[')?;
                for (index, item) in sequence.items.iter().enumerate() {
                    write!(f, "{}{item}", separator(index))?;
                }
                f.write_char(']')
            }
            Self::Mapping(mapping) if mapping.entries.is_empty() => f.write_str("{}"),
            Self::Mapping(mapping) => {
                f.write_str("{ ")?;
                for (index, (key, item)) in mapping.entries.iter().enumerate() {
                    let quote = if is_identifier(key) && key != "for" { "" } else { "\"" };
                    write!(f, "{}{quote}{}{quote} = {item}", separator(index), Quoting::Quoted.escape(key))?;
                }
                f.write_str(" }")
            }
        }
    }
}
