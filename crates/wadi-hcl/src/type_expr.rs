//! Expressions that name types, such as `map(object({ port = optional(number, 80) }))`.

use std::collections::BTreeMap;
use std::rc::Rc;

use crate::error::quote;
use crate::syntax::{Call, Node};
use crate::{Error, ErrorKind, Expr, Field, Result, Scope, Span, Type};

/// How much a type expression may leave open.
#[derive(Clone, Copy)]
pub enum TypeSyntax<'a> {
    /// Neither `any` nor `optional()`, as in a jobspec's variables.
    Exact,
    /// `any` and `optional(type)`.
    Constraint,
    /// Also `optional(type, default)`, as in a pack's variables. The defaults are evaluated in this scope.
    ConstraintWithDefaults(&'a Scope<'a>),
}

fn invalid<T>(span: &Span, detail: &str) -> Result<T> {
    Err(Error::new(ErrorKind::TypeExpression, span, "Invalid type specification", detail))
}

fn needs_one_argument<T>(span: &Span, constructor: &str) -> Result<T> {
    let argument = match constructor {
        "object" => "the attribute types and values as a map",
        "tuple" => "the element types as a list",
        _ => "the element type",
    };
    invalid(span, &format!("The {constructor} type constructor requires one argument specifying {argument}."))
}

impl Expr {
    /// The type that this expression names.
    pub fn to_type(&self, syntax: TypeSyntax) -> Result<Type> {
        let (expr, span) = (self.unquoted(), self.span());
        match (expr.as_keyword(), expr.node()) {
            (Some("bool"), _) => Ok(Type::Bool),
            (Some("number"), _) => Ok(Type::Number),
            (Some("string"), _) => Ok(Type::String),
            (Some("any"), _) if !matches!(syntax, TypeSyntax::Exact) => Ok(Type::Any),
            (Some("any"), _) => invalid(
                span,
                "The keyword \"any\" cannot be used in this type specification: an exact type is required.",
            ),
            (Some(name @ ("list" | "set" | "map" | "object" | "tuple")), _) => needs_one_argument(span, name),
            (Some(name), _) => {
                invalid(span, &format!("The keyword {} is not a valid type specification.", quote(name)))
            }
            (None, Node::Call(call)) => constructed(call, span, syntax),
            _ => invalid(
                span,
                "A type specification is either a primitive type keyword (bool, number, string) or a complex type \
                 constructor call, like list(string).",
            ),
        }
    }
}

fn constructed(call: &Call, span: &Span, syntax: TypeSyntax) -> Result<Type> {
    let (name, parentheses) = (call.name.as_str(), call.open.to(&call.close));
    match (name, &call.arguments[..]) {
        ("bool" | "number" | "string", _) => {
            invalid(&parentheses, &format!("Primitive type keyword \"{name}\" does not expect arguments."))
        }
        ("any", _) => invalid(&parentheses, "Type constraint keyword \"any\" does not expect arguments."),
        ("list", [element]) => element.to_type(syntax).map(Type::list),
        ("set", [element]) => element.to_type(syntax).map(Type::set),
        ("map", [element]) => element.to_type(syntax).map(Type::map),
        ("object", [attributes]) => object(attributes, syntax),
        ("tuple", [elements]) => match elements.as_tuple() {
            Some(elements) => {
                elements.iter().map(|element| element.to_type(syntax)).collect::<Result<_>>().map(Type::Tuple)
            }
            None => invalid(elements.span(), "Tuple type constructor requires a list of element types."),
        },
        ("list" | "set" | "map" | "object" | "tuple", arguments) => {
            let extra = arguments.get(1).zip(arguments.last()).map(|(second, last)| second.span().to(last.span()));
            needs_one_argument(&extra.unwrap_or(parentheses), name)
        }
        ("optional", _) => {
            invalid(&call.name_span, "Keyword \"optional\" is valid only as a modifier for object type attributes.")
        }
        _ => invalid(span, &format!("Keyword {} is not a valid type constructor.", quote(name))),
    }
}

fn object(attributes: &Expr, syntax: TypeSyntax) -> Result<Type> {
    let Some(pairs) = attributes.as_object() else {
        return invalid(
            attributes.span(),
            "Object type constructor requires a map whose keys are attribute names and whose values are the \
             corresponding attribute types.",
        );
    };
    let mut fields = BTreeMap::new();
    for (key, value) in pairs {
        let Some(name) = key.as_keyword() else {
            return invalid(key.span(), "Object constructor map keys must be attribute names.");
        };
        let field = match value.node() {
            Node::Call(call) if call.name == "optional" => optional(call, syntax)?,
            _ => Field { ty: value.to_type(syntax)?, optional: false, default: None },
        };
        if fields.insert(name.to_owned(), field).is_some() {
            return invalid(key.span(), "Object constructor map keys must be unique.");
        }
    }
    Ok(Type::Object(Rc::new(fields)))
}

fn optional(call: &Call, syntax: TypeSyntax) -> Result<Field> {
    let refuse = |span: &Span, why: &str| invalid(span, &format!("Optional attribute modifier {why}."));
    let parentheses = call.open.to(&call.close);
    match (&call.arguments[..], syntax) {
        ([], _) => refuse(&parentheses, "requires the attribute type as its argument"),
        (_, TypeSyntax::Exact) => refuse(&call.name_span, "is only for type constraints, not for exact types"),
        ([ty], _) => Ok(Field { ty: ty.to_type(syntax)?, optional: true, default: None }),
        (_, TypeSyntax::Constraint) => refuse(&parentheses, "expects only one argument: the attribute type"),
        ([ty, default], TypeSyntax::ConstraintWithDefaults(scope)) => {
            let (ty, value) = (ty.to_type(syntax)?, default.evaluate_as(scope, &Type::Any)?);
            scope.spend_on_typing(&value, &ty, default.span())?;
            let converted = value.convert(&ty).map_err(|why| {
                let detail =
                    format!("This default value is not compatible with the attribute's type constraint: {why}.");
                let kind = ErrorKind::wrong_type(&ty, &value);
                Error::new(kind, default.span(), "Invalid default value for optional attribute", detail)
            })?;
            Ok(Field { ty, optional: true, default: Some(converted) })
        }
        _ => refuse(&parentheses, "expects at most two arguments: the attribute type, and a default value"),
    }
}
