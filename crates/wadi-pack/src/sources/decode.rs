//! From a stored string to a value. Only the declared type decides how: nothing is guessed from the string's look.

use std::collections::BTreeMap;

use wadi_functions::json;
use wadi_hcl::{Field, Number, Type, Value};
use wadi_template::strconv::quote;
use wadi_template::{Budget, CallError, Limit};

use super::stream::Stream;
use crate::Refusal;

/// What it costs to make a number, or a null for an absent attribute.
const STEPS_PER_PART: u64 = 100;

/// A stored string as a value of its variable's type.
#[derive(Debug)]
pub struct Decoded<'t> {
    pub value: Value,
    /// What follows the value, without white space around it.
    pub unread: &'t [u8],
}

/// A `string` is the text itself. Any other type reads the JSON value that the text begins with.
pub fn decode_stored<'t>(
    text: &'t [u8],
    ty: &Type,
    budget: &mut Budget,
) -> Result<Result<Decoded<'t>, Refusal>, Limit> {
    if *ty == Type::String {
        return Ok(Ok(Decoded { value: String::from_utf8_lossy(text).into_owned().into(), unread: &[] }));
    }
    if text.is_empty() {
        return Ok(Err(Refusal::Empty));
    }
    let mut stream = Stream::new(text);
    match (Decoder { budget, depth: 0 }).value(&mut stream, ty) {
        Ok(value) => Ok(Ok(Decoded { value, unread: stream.rest.trim_ascii() })),
        Err(Fault::Refused(refusal)) => Ok(Err(refusal)),
        Err(Fault::Limit(limit)) => Err(limit),
    }
}

enum Fault {
    Refused(Refusal),
    Limit(Limit),
}

impl<E: Into<CallError>> From<E> for Fault {
    fn from(error: E) -> Self {
        match error.into() {
            CallError::Failed(why) => Self::Refused(Refusal::Undecodable(why)),
            CallError::Limit(limit) => Self::Limit(limit),
            CallError::MockMissing { .. } | CallError::EngineIncomplete => Self::Limit(Limit::Steps),
        }
    }
}

/// Puts cty's words for what it was reading before an error of the stream.
fn reading<T>(whole: &str, part: &str, result: Result<T, CallError>) -> Result<T, Fault> {
    result.map_err(|error| match error {
        CallError::Failed(why) => format!("failed to read {whole} {part}: {why}").into(),
        other => other.into(),
    })
}

struct Decoder<'b> {
    budget: &'b mut Budget,
    depth: usize,
}

impl Decoder<'_> {
    fn nested(&mut self, text: &[u8], ty: &Type) -> Result<Value, Fault> {
        if self.depth == wadi_hcl::limits::DEPTH {
            return Err(Limit::Nesting.into());
        }
        let value = Decoder { budget: self.budget, depth: self.depth + 1 }.value(&mut Stream::new(text), ty)?;
        // A null or an empty collection holds its type, however large.
        if !ty.is_primitive() && value.parts().next().is_none() {
            self.budget.spend(STEPS_PER_PART * ty.weight() as u64)?;
        }
        Ok(value)
    }

    fn value(&mut self, stream: &mut Stream<'_>, ty: &Type) -> Result<Value, Fault> {
        self.budget.spend(STEPS_PER_PART)?;
        let opening = match ty {
            Type::List(_) | Type::Set(_) | Type::Tuple(_) => Some(b'['),
            Type::Map(_) | Type::Object(_) | Type::Any => Some(b'{'),
            Type::Bool | Type::Number | Type::String => None,
        };
        if !b"[{".contains(&stream.peek()?) {
            let (token, text) = stream.value(self.budget)?;
            if token.is_nil() {
                return Ok(Value::Null(ty.clone()));
            } else if opening.is_none() {
                self.budget.spend(text.len() as u64)?;
                return primitive(&token, text, ty);
            }
        } else if let Some(opening) = opening
            && stream.eat(opening)?
        {
            return self.collection(stream, ty);
        }
        match opening {
            Some(mark) => Err(format!("missing expected {}", char::from(mark)).into()),
            None => Err(format!("{ty} is required").into()),
        }
    }

    /// Reads on from after the opening bracket.
    fn collection(&mut self, stream: &mut Stream<'_>, ty: &Type) -> Result<Value, Fault> {
        Ok(match ty {
            Type::List(element) | Type::Set(element) => {
                let is_set = matches!(ty, Type::Set(_));
                let items = self.elements(stream, if is_set { "set" } else { "list" }, |_| Ok(element))?;
                let element = common_type(&items, element)?;
                if is_set { Value::set(element, items) } else { Value::list(element, items) }
            }
            Type::Tuple(types) => {
                let miscounted = |how: &str| Fault::from(format!("{how} tuple elements (need {})", types.len()));
                let items = self.elements(stream, "tuple", |at| types.get(at).ok_or_else(|| miscounted("too many")))?;
                (items.len() == types.len()).then(|| Value::tuple(items)).ok_or_else(|| miscounted("not enough"))?
            }
            Type::Map(element) => {
                let entries = self.members(stream, "map", |_| Ok(element))?;
                Value::mapping(Some(common_type(entries.values(), element)?), entries)
            }
            Type::Object(fields) => self.object(stream, fields)?,
            _ => self.with_own_type(stream)?,
        })
    }

    fn elements<'a>(
        &mut self,
        stream: &mut Stream<'_>,
        whole: &str,
        type_at: impl Fn(usize) -> Result<&'a Type, Fault>,
    ) -> Result<Vec<Value>, Fault> {
        let mut items = Vec::new();
        while stream.has_more() {
            let ty = type_at(items.len())?;
            let text = reading(whole, "value", stream.element(self.budget))?;
            items.push(self.nested(text, ty)?);
        }
        stream.close(b']')?;
        Ok(items)
    }

    fn members<'a>(
        &mut self,
        stream: &mut Stream<'_>,
        whole: &str,
        type_of: impl Fn(&str) -> Result<&'a Type, Fault>,
    ) -> Result<BTreeMap<String, Value>, Fault> {
        let mut entries = BTreeMap::new();
        while stream.has_more() {
            let key = reading(whole, "key", stream.key(self.budget))?;
            let ty = type_of(&key)?;
            let text = reading(whole, "value", stream.member(self.budget))?;
            entries.insert(wadi_hcl::Text::from(key).to_string(), self.nested(text, ty)?);
        }
        stream.close(b'}')?;
        Ok(entries)
    }

    /// An attribute that is left out is null, whether or not it is optional.
    fn object(&mut self, stream: &mut Stream<'_>, fields: &BTreeMap<String, Field>) -> Result<Value, Fault> {
        let mut entries = self.members(stream, "object", |name| {
            Ok(&fields.get(name).ok_or_else(|| format!("unsupported attribute {}", quote(name)))?.ty)
        })?;
        for (name, field) in fields {
            self.budget.spend(STEPS_PER_PART * field.ty.weight() as u64)?;
            entries.entry(name.clone()).or_insert_with(|| Value::Null(field.ty.clone()));
        }
        Ok(Value::mapping(None, entries))
    }

    /// For `any`, the JSON has to bring its type: `{"type": "number", "value": 4}`.
    fn with_own_type(&mut self, stream: &mut Stream<'_>) -> Result<Value, Fault> {
        const WHOLE: &str = "dynamic type descriptor";
        let (mut ty, mut value) = (None, None);
        while stream.has_more() {
            let key = reading(WHOLE, "key", stream.key(self.budget))?;
            let text = reading(WHOLE, "value", stream.member(self.budget))?;
            match key.as_str() {
                "type" => {
                    let described = described_type(&json::first_value(text, self.budget)?.0);
                    ty = Some(described.map_err(|why| format!("failed to decode type for dynamic value: {why}"))?);
                }
                "value" => value = Some(text),
                _ => return Err(format!("invalid key {} in dynamically-typed value", quote(key)).into()),
            }
        }
        stream.close(b'}')?;
        let ty = ty.ok_or("missing type in dynamically-typed value")?;
        self.nested(value.ok_or("missing value in dynamically-typed value")?, &ty)
    }
}

/// `token` is a string, a number or a boolean, and `text` its JSON.
fn primitive(token: &wadi_template::Value, text: &[u8], ty: &Type) -> Result<Value, Fault> {
    let spelled = String::from_utf8_lossy(token.as_str().map_or(text, |string| string));
    Ok(match (ty, token.as_bool()) {
        (Type::String, _) => spelled.as_ref().into(),
        (Type::Number, None) => Number::parse(&spelled).ok_or("a number is required")?.into(),
        (Type::Bool, Some(truth)) => truth.into(),
        (Type::Bool, None) if token.as_str().is_some() => Value::from(spelled.as_ref()).convert(ty)?,
        _ => return Err(format!("{ty} is required").into()),
    })
}

/// The one type of a collection's elements, where `declared` leaves it open.
fn common_type<'a>(items: impl IntoIterator<Item = &'a Value>, declared: &Type) -> Result<Type, Fault> {
    let mut types = items.into_iter().map(Value::type_of).filter(|ty| *ty != Type::Any);
    let first = types.next().unwrap_or_else(|| declared.clone());
    if types.all(|ty| ty == first) { Ok(first) } else { Err(Fault::Refused(Refusal::MixedElements)) }
}

/// A type in cty's JSON form, such as `["list", "string"]`.
fn described_type(json: &wadi_template::Value) -> Result<Type, String> {
    use wadi_template::Value::{List, Map, String as Text};
    let parts = match json {
        Text(name, _) => {
            return match &name[..] {
                b"bool" => Ok(Type::Bool),
                b"number" => Ok(Type::Number),
                b"string" => Ok(Type::String),
                b"dynamic" => Ok(Type::Any),
                _ => Err(format!("invalid primitive type name {}", quote(name))),
            };
        }
        List(parts) => parts,
        Map(_) => return Err("invalid complex type description".into()),
        _ => return Err("invalid type description".into()),
    };
    let kind = parts.first().map_or(&[][..], |kind| kind.bytes());
    match (kind, parts.get(1..).unwrap_or_default()) {
        (b"list", [element]) => described_type(element).map(Type::list),
        (b"set", [element]) => described_type(element).map(Type::set),
        (b"map", [element]) => described_type(element).map(Type::map),
        (b"tuple", [List(types)]) => types.iter().map(described_type).collect::<Result<_, _>>().map(Type::Tuple),
        (b"object", [Map(attributes)] | [Map(attributes), List(_)]) => {
            let attribute = |(name, ty): (wadi_template::Value, _)| {
                Ok((String::from_utf8_lossy(name.bytes()).into_owned(), described_type(&ty)?))
            };
            attributes.entries().into_iter().map(attribute).collect::<Result<Vec<_>, _>>().map(Type::object)
        }
        (b"list" | b"set" | b"map" | b"tuple" | b"object", []) => Err("expected comma after array element".into()),
        (b"list" | b"set" | b"map" | b"tuple" | b"object", _) => {
            Err("unexpected extra data in type description".into())
        }
        _ => Err("invalid complex type kind name".into()),
    }
}
