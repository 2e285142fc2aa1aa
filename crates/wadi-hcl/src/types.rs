//! cty's types.

use std::collections::BTreeMap;
use std::fmt;
use std::rc::Rc;

use crate::Value;
use crate::value::Size;

/// The type of a value, or a constraint on one. It prints as a type expression: `list(string)`.
#[derive(Clone, Debug, PartialEq)]
pub enum Type {
    /// As a constraint, any type. As a value's type, that of a bare `null`.
    Any,
    Bool,
    Number,
    String,
    List(Rc<Type>),
    Set(Rc<Type>),
    Map(Rc<Type>),
    Tuple(Rc<[Type]>),
    Object(Rc<BTreeMap<String, Field>>),
}

/// An attribute of an object type.
#[derive(Clone, Debug, PartialEq)]
pub struct Field {
    pub ty: Type,
    /// Only a constraint has optional attributes.
    pub optional: bool,
    /// What [`Type::fill_defaults`] puts in place of a missing or null attribute.
    pub default: Option<Value>,
}

impl Type {
    pub fn list(element: Type) -> Self {
        Self::List(Rc::new(element))
    }

    pub fn set(element: Type) -> Self {
        Self::Set(Rc::new(element))
    }

    pub fn map(element: Type) -> Self {
        Self::Map(Rc::new(element))
    }

    pub fn object(attributes: impl IntoIterator<Item = (String, Type)>) -> Self {
        let mut fields = BTreeMap::new();
        fields.extend(attributes.into_iter().map(|(name, ty)| (name, Field { ty, optional: false, default: None })));
        Self::Object(Rc::new(fields))
    }

    pub fn is_primitive(&self) -> bool {
        matches!(self, Self::Bool | Self::Number | Self::String)
    }

    /// The element type of a list, set or map.
    pub fn element(&self) -> Option<&Type> {
        match self {
            Self::List(element) | Self::Set(element) | Self::Map(element) => Some(element),
            _ => None,
        }
    }

    /// The types directly inside this one.
    pub fn children(&self) -> Vec<&Type> {
        match self {
            Self::Tuple(elements) => elements.iter().collect(),
            Self::Object(fields) => fields.values().map(|field| &field.ty).collect(),
            _ => self.element().into_iter().collect(),
        }
    }

    /// The name in cty's messages, such as `list of string`.
    pub fn friendly_name(&self) -> String {
        self.name_with("dynamic", "dynamic")
    }

    /// The same for a constraint, such as `list of any single type`.
    pub(crate) fn constraint_name(&self) -> String {
        self.name_with("any type", "any single type")
    }

    fn name_with(&self, any: &str, any_element: &str) -> String {
        match self.element() {
            Some(element) => format!("{} of {}", self.keyword(), element.name_with(any_element, any_element)),
            None if *self == Self::Any => any.to_owned(),
            None => self.keyword().to_owned(),
        }
    }

    pub(crate) fn keyword(&self) -> &'static str {
        match self {
            Self::Any => "any",
            Self::Bool => "bool",
            Self::Number => "number",
            Self::String => "string",
            Self::List(_) => "list",
            Self::Set(_) => "set",
            Self::Map(_) => "map",
            Self::Tuple(_) => "tuple",
            Self::Object(_) => "object",
        }
    }

    /// This constraint as the type of a value: with no attribute optional.
    pub fn concrete(&self) -> Self {
        match self {
            Self::List(element) => Self::list(element.concrete()),
            Self::Set(element) => Self::set(element.concrete()),
            Self::Map(element) => Self::map(element.concrete()),
            Self::Tuple(elements) => Self::Tuple(elements.iter().map(Self::concrete).collect()),
            Self::Object(fields) => {
                Self::object(fields.iter().map(|(name, field)| (name.clone(), field.ty.concrete())))
            }
            _ => self.clone(),
        }
    }

    pub(crate) fn size(&self) -> Size {
        Size::around(self.children().into_iter().map(Self::size))
    }

    /// What a walk over the type costs, in steps.
    pub fn weight(&self) -> usize {
        self.size().weight
    }

    /// Gives `value` the defaults of this constraint's `optional()` attributes. Convert the result afterwards.
    pub fn fill_defaults(&self, value: &Value) -> Value {
        match (self, value) {
            (Self::List(element) | Self::Set(element), Value::Sequence(sequence)) if self.has_defaults() => {
                Value::tuple(sequence.items.iter().map(|item| element.fill_defaults(item)).collect())
            }
            (Self::Tuple(elements), Value::Sequence(sequence)) if self.has_defaults() => {
                let fill =
                    |(index, item): (usize, &Value)| elements.get(index).unwrap_or(&Self::Any).fill_defaults(item);
                Value::tuple(sequence.items.iter().enumerate().map(fill).collect())
            }
            (Self::Map(element), Value::Mapping(mapping)) if self.has_defaults() => {
                Value::object(mapping.entries.iter().map(|(key, item)| (key.clone(), element.fill_defaults(item))))
            }
            (Self::Object(fields), Value::Mapping(mapping)) if self.has_defaults() => {
                let mut entries = mapping.entries.clone();
                for (name, field) in fields.iter() {
                    if let Some(item) = entries.get(name).filter(|item| !item.is_null()).or(field.default.as_ref()) {
                        entries.insert(name.clone(), field.ty.fill_defaults(item));
                    }
                }
                Value::mapping(None, entries)
            }
            _ => value.clone(),
        }
    }

    fn has_defaults(&self) -> bool {
        matches!(self, Self::Object(fields) if fields.values().any(|field| field.default.is_some()))
            || self.children().into_iter().any(Self::has_defaults)
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.keyword())?;
        match self {
            Self::List(element) | Self::Set(element) | Self::Map(element) => write!(f, "({element})"),
            Self::Tuple(elements) => {
                write!(f, "([{}])", elements.iter().map(Self::to_string).collect::<Vec<_>>().join(", "))
            }
            Self::Object(fields) => {
                let describe = |(name, Field { ty, optional, default }): (&String, &Field)| match default {
                    Some(default) => format!("{name} = optional({ty}, {default})"),
                    None if *optional => format!("{name} = optional({ty})"),
                    None => format!("{name} = {ty}"),
                };
                write!(f, "({{{}}})", fields.iter().map(describe).collect::<Vec<_>>().join(", "))
            }
            _ => Ok(()),
        }
    }
}
