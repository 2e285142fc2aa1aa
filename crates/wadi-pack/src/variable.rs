//! `variables.hcl`: what a pack declares, and the values that each variable is offered.

use std::collections::BTreeMap;

use wadi_hcl::{Attribute, Block, Error, ErrorKind, Expr, Schema, Scope, Source, Span, Type, TypeSyntax, Value};
use wadi_stores::Entry;

const FILE: Schema =
    Schema { arguments: &[], required: &[], blocks: &[("variable", &["name"]), ("nomad_variable", &["name"])] };
const VARIABLE: Schema =
    Schema { arguments: &["description", "default", "type"], required: &[], blocks: &[("validation", &[])] };
const VALIDATION: Schema =
    Schema { arguments: &["condition", "error_message"], required: &["condition", "error_message"], blocks: &[] };
const NOMAD_VARIABLE: Schema = Schema { arguments: &["path", "namespace", "items"], required: &[], blocks: &[] };

#[derive(Clone, Debug)]
pub struct Variable {
    pub name: String,
    pub description: String,
    /// The declared type and its expression.
    pub constraint: Option<(Type, Span)>,
    /// `variable "name"`.
    pub header: Span,
    /// The block's braces and all between them.
    pub body: Span,
    /// The header of an earlier block of the same name, which counts for nothing.
    pub replaces: Option<Span>,
    /// Lowest precedence first.
    pub offers: Vec<Offer>,
    pub(crate) validations: Vec<Validation>,
}

#[derive(Clone, Debug)]
pub(crate) struct Validation {
    pub(crate) header: Span,
    pub(crate) condition: Expr,
    pub(crate) message: String,
}

/// One layer's value for a variable.
#[derive(Clone, Debug)]
pub struct Offer {
    pub origin: Origin,
    /// The string that was handed over. A default or a var file gives an expression instead.
    pub text: Option<Vec<u8>>,
    /// What follows the value in a stored string, and is dropped.
    pub unread: Vec<u8>,
    /// As the variable would have it, with the defaults that nomad-pack fills in.
    pub value: Result<Value, Refusal>,
}

#[derive(Clone, Debug)]
pub enum Origin {
    /// The `default` expression.
    Default(Span),
    /// The entry that the source at this index read.
    Store(usize, Entry),
    /// The key in the scenario's `env`.
    Env(String),
    File {
        key: Span,
        value: Span,
    },
    /// The key in the scenario's `vars`.
    Flag(String),
}

/// Why an offer gives no value.
#[derive(Clone, Debug)]
pub enum Refusal {
    /// A stored string is not JSON of the declared type, for this reason of cty's.
    Undecodable(String),
    /// A stored string is empty, and the type is not `string`.
    Empty,
    /// A Vault field has this Go type.
    NotAString(&'static str),
    /// A store offers a value for a variable without a type, at which nomad-pack panics.
    Untyped,
    /// A stored collection's elements come out with different types, at which nomad-pack panics.
    MixedElements,
    /// The text of a flag or an environment variable is no constant expression.
    Expression(Error),
    /// This value does not convert to the declared type, for this reason of cty's.
    Mismatch(Value, String),
}

impl Offer {
    pub(crate) fn new(origin: Origin, text: Option<&[u8]>, value: Result<Value, Refusal>) -> Self {
        Self { origin, text: text.map(Vec::from), unread: Vec::new(), value }
    }
}

impl Variable {
    pub fn declared_type(&self) -> Option<&Type> {
        self.constraint.as_ref().map(|(ty, _)| ty)
    }

    /// The offer that counts.
    pub fn winner(&self) -> Option<&Offer> {
        self.offers.last()
    }

    pub fn value(&self) -> Option<&Value> {
        self.winner()?.value.as_ref().ok()
    }

    /// Adds an offer above the earlier ones. It gets `optional()` defaults only where its value is an object.
    pub(crate) fn add(&mut self, mut offer: Offer) {
        if let (Some(ty), Ok(value @ Value::Mapping(mapping))) = (self.declared_type(), &offer.value)
            && mapping.element.is_none()
        {
            offer.value = Ok(ty.fill_defaults(value));
        }
        self.offers.push(offer);
    }
}

/// The variables that a file declares. What is wrong with it goes to `errors`.
pub(crate) fn declare(source: &Source, scope: &Scope, errors: &mut Vec<Error>) -> Vec<Variable> {
    let Ok(body) = wadi_hcl::parse_file(source).map_err(|error| errors.push(error)) else { return Vec::new() };
    let content = body.content(&FILE, errors);
    let mut declared = BTreeMap::<String, Variable>::new();
    for block in content.blocks_named("variable") {
        match decode(block, scope) {
            Ok(variable) => {
                let replaces = declared.get(&variable.name).map(|earlier| earlier.header.clone());
                declared.insert(variable.name.clone(), Variable { replaces, ..variable });
            }
            Err(error) => errors.push(error),
        }
    }
    errors.extend(content.blocks_named("nomad_variable").filter_map(|block| check_nomad_variable(block, scope).err()));
    let mut variables: Vec<_> = declared.into_values().collect();
    variables.sort_by_key(|variable| variable.header.start);
    variables
}

fn decode(block: &Block, scope: &Scope) -> Result<Variable, Error> {
    let content = block.body.checked_content(&VARIABLE)?;
    if !wadi_hcl::is_identifier(block.label()) {
        let detail = "Name must start with a letter or underscore and may contain only letters, digits, underscores, \
                      and dashes.";
        return Err(Error::new(ErrorKind::Structure, &block.header, "Invalid variable name", detail));
    }
    let description = content.attribute("description").map(|attribute| {
        let lead = "The description attribute is expected to be of type string";
        string(attribute, scope, "Invalid type for description", lead)
    });
    let description = description.transpose()?.unwrap_or_default();
    let constraint = content.attribute("type").map(|Attribute { expr, .. }| {
        expr.to_type(TypeSyntax::ConstraintWithDefaults(scope)).map(|ty| (ty, expr.span().clone()))
    });
    let constraint = constraint.transpose()?;
    let ty = constraint.as_ref().map(|(ty, _)| ty);
    let default = content.attribute("default").map(|attribute| default(&attribute.expr, ty, scope));
    Ok(Variable {
        name: block.label().to_owned(),
        description,
        header: block.header.clone(),
        body: block.body.span().clone(),
        replaces: None,
        offers: default.transpose()?.into_iter().collect(),
        validations: content.blocks.iter().map(|block| validation(block, scope)).collect::<Result<_, _>>()?,
        constraint,
    })
}

fn default(expr: &Expr, constraint: Option<&Type>, scope: &Scope) -> Result<Offer, Error> {
    let written = expr.evaluate(scope)?;
    let offer = |value| Ok(Offer::new(Origin::Default(expr.span().clone()), None, value));
    let Some(ty) = constraint else { return offer(Ok(written)) };
    pay_for_typing(ty, &written, scope, expr.span())?;
    let value = ty.fill_defaults(&written);
    // nomad-pack goes by the types' names, so any tuple passes for a tuple type, and `{}` for an object type.
    let has_attributes = value.entries().is_some_and(|entries| !entries.is_empty());
    if ty.friendly_name() == value.type_of().friendly_name() && !has_attributes {
        return offer(Ok(value));
    }
    offer(value.convert(ty).map_err(|why| Refusal::Mismatch(written, why)))
}

/// Pays for giving a value a type, with that type's defaults.
pub(crate) fn pay_for_typing(ty: &Type, value: &Value, scope: &Scope, span: &Span) -> Result<(), Error> {
    scope.spend_on(value, span)?;
    scope.spend_on_typing(value, ty, span)
}

fn validation(block: &Block, scope: &Scope) -> Result<Validation, Error> {
    let content = block.body.checked_content(&VALIDATION)?;
    let message = required(block, &content, "error_message")?;
    Ok(Validation {
        header: block.header.clone(),
        condition: required(block, &content, "condition")?.expr.clone(),
        message: string(message, scope, "Invalid error_message type", "error_message must be a string")?,
    })
}

/// `nomad-pack run` writes these to Nomad. A render only checks them.
fn check_nomad_variable(block: &Block, scope: &Scope) -> Result<(), Error> {
    let content = block.body.checked_content(&NOMAD_VARIABLE)?;
    for attribute in [required(block, &content, "path")?].into_iter().chain(content.attribute("namespace")) {
        let name = &attribute.name;
        let lead = format!("The {name} attribute must be a string");
        string(attribute, scope, &format!("Invalid type for {name}"), &lead)?;
    }
    let items = required(block, &content, "items")?;
    let value = items.expr.evaluate(scope)?;
    let (summary, lead) = ("Invalid type for items", "The items attribute must be an object or map");
    value.entries().map(drop).ok_or_else(|| wrong_type(items, &value, Type::map(Type::Any), summary, lead))
}

fn required<'a>(block: &Block, content: &'a wadi_hcl::Content, name: &str) -> Result<&'a Attribute, Error> {
    content.attribute(name).ok_or_else(|| {
        let detail = format!("The '{name}' attribute is required for {} blocks", block.name);
        Error::new(ErrorKind::Structure, &block.header, "Missing required attribute", detail)
    })
}

/// The value of an argument that takes a string and converts nothing else to one.
fn string(attribute: &Attribute, scope: &Scope, summary: &str, lead: &str) -> Result<String, Error> {
    let value = attribute.expr.evaluate(scope)?;
    value.as_text().map(ToString::to_string).ok_or_else(|| wrong_type(attribute, &value, Type::String, summary, lead))
}

fn wrong_type(attribute: &Attribute, value: &Value, expected: Type, summary: &str, lead: &str) -> Error {
    let actual = value.type_of();
    let detail = format!("{lead}, got {}", actual.friendly_name());
    Error::new(ErrorKind::WrongType { expected, actual }, &attribute.span(), summary, detail)
}
