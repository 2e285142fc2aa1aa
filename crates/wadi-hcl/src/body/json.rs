//! Bodies in the JSON syntax, where only a schema tells an argument from a block.

use super::{ERRORS_PER_BODY, first_repeat};
use crate::error::quote;
use crate::syntax::Node;
use crate::{Attribute, Block, Body, Content, Error, ErrorKind, Expr, Result, Schema, Span, Text};

pub(super) fn attributes(expr: &Expr) -> Result<Vec<Attribute>> {
    if expr.as_object().is_none() {
        return Err(wrong_type(expr, "A JSON object is required here, setting the arguments for this block."));
    }
    let attributes = properties(expr)?;
    check_unique(&attributes, "Duplicate attribute definition").map(|()| attributes)
}

fn check_unique(attributes: &[Attribute], summary: &str) -> Result<()> {
    let Some((first, again)) = first_repeat(attributes) else { return Ok(()) };
    let detail = format!("The argument {} was already set at {}.", quote(again.name.as_str()), first.span());
    Err(Error::new(ErrorKind::Structure, &again.name_span, summary, detail))
}

fn wrong_type(expr: &Expr, detail: &str) -> Error {
    Error::new(ErrorKind::Structure, &expr.span().first(), "Incorrect JSON value type", detail)
}

/// The properties of a JSON object, or of an array of them, less the comments.
fn properties(expr: &Expr) -> Result<Vec<Attribute>> {
    let mut found = Vec::new();
    for object in expr.as_tuple().unwrap_or(std::slice::from_ref(expr)).iter().filter(|item| !item.is_null()) {
        let Some(pairs) = object.as_object() else {
            let wanted = if expr.as_tuple().is_some() {
                "A JSON object"
            } else {
                "Either a JSON object or JSON array of objects"
            };
            let detail = format!("{wanted} is required here, to define arguments and child blocks.");
            return Err(wrong_type(object, &detail));
        };
        for (key, value) in pairs {
            if let Node::JsonString(name) = key.node()
                && name.as_str() != "//"
            {
                found.push(Attribute { name: name.clone(), name_span: key.span().clone(), expr: value.clone() });
            }
        }
    }
    Ok(found)
}

/// Adds to `content` what the schema allows, and gives the errors in the rest.
pub(super) fn content(expr: &Expr, schema: &Schema, content: &mut Content) -> Vec<Error> {
    let (mut errors, mut strays) = (Vec::new(), Vec::new());
    for property in properties(expr).map_err(|error| errors.push(error)).unwrap_or_default() {
        match schema.labels_of(&property.name) {
            _ if schema.arguments.contains(&property.name.as_str()) => content.attributes.push(property),
            Some(labels) => {
                errors.extend(add_blocks(&property, &property.expr, labels, &[], &mut content.blocks).err())
            }
            None => strays.push(property),
        }
    }
    errors.extend(check_unique(&content.attributes, "Duplicate argument").err());
    errors.extend(strays.iter().take(ERRORS_PER_BODY).map(|property| schema.unknown_property(property, content)));
    errors
}

/// Each label is one level of nested objects, and an array stands for several blocks.
fn add_blocks(
    property: &Attribute,
    expr: &Expr,
    wanted: &[&str],
    labels: &[(Text, Span)],
    blocks: &mut Vec<Block>,
) -> Result<()> {
    let name = &property.name;
    if let Some((label, rest)) = wanted.split_first() {
        let labelled = properties(expr)?;
        if labelled.is_empty() {
            let detail =
                format!("At least one object property is required, whose name represents the {name} block's {label}.");
            return Err(Error::new(ErrorKind::Structure, &expr.span().first(), "Missing block label", detail));
        }
        return labelled.into_iter().try_for_each(|inner| {
            add_blocks(property, &inner.expr, rest, &[labels, &[(inner.name, inner.name_span)]].concat(), blocks)
        });
    }
    if expr.as_tuple().is_none() && expr.as_object().is_none() && !expr.is_null() {
        let what = format!("representing the contents of one or more {} blocks", quote(name));
        return Err(wrong_type(expr, &format!("Either a JSON object or a JSON array is required, {what}.")));
    }
    let bodies = expr.as_tuple().unwrap_or(std::slice::from_ref(expr)).iter().filter(|body| !body.is_null());
    blocks.extend(bodies.map(|body| Block {
        name: name.clone(),
        name_span: property.name_span.clone(),
        labels: labels.to_vec(),
        header: expr.span().first(),
        body: Body::json(body.clone()),
    }));
    Ok(())
}
