//! `dynamic` blocks.

use crate::error::quote;
use crate::{Block, BlockType, Content, Error, ErrorKind, Expr, Result, Schema, Scope, Span, Text, Type, Value};

const STEPS_PER_BLOCK: usize = 20;

fn refuse<T>(span: &Span, summary: &str, detail: &str) -> Result<T> {
    Err(Error::new(ErrorKind::Structure, span, summary, detail))
}

impl Block {
    /// What to add to a schema so that it allows `dynamic` blocks.
    pub const DYNAMIC: BlockType = ("dynamic", &["type"]);

    /// The blocks that this `dynamic` block stands for among `allowed`, each with the scope of its iteration.
    pub fn expand<'a>(&self, allowed: &[BlockType], scope: &Scope<'a>) -> Result<Vec<(Block, Scope<'a>)>> {
        let Some((name, name_span)) = self.labels.first() else { return Ok(Vec::new()) };
        let Some((_, label_names)) = allowed.iter().find(|(known, _)| **known == **name) else {
            let kind =
                ErrorKind::UnknownName { is_block: true, known: allowed.iter().map(|(name, _)| *name).collect() };
            let detail = format!("Blocks of type {} are not expected here.", quote(name));
            return Err(Error::new(kind, name_span, "Unsupported block type", detail));
        };
        let arguments = &["iterator", "for_each", "labels"][..if label_names.is_empty() { 2 } else { 3 }];
        let spec =
            self.body.checked_content(&Schema { arguments, required: &arguments[1..], blocks: &[("content", &[])] })?;
        let iterator = iterator_name(&spec)?.unwrap_or_else(|| name.to_string());
        let Some(for_each) = spec.attribute("for_each").map(|attribute| &attribute.expr) else { return Ok(Vec::new()) };
        let collection = for_each.evaluate(scope)?;
        let Some(pairs) = collection.pairs() else {
            let detail = match collection.type_of() {
                ty if ty.is_primitive() => {
                    format!("Cannot use a {ty} value in for_each. An iterable collection is required.")
                }
                _ => "Cannot use a null value in for_each.".to_owned(),
            };
            return Err(Error::evaluation(for_each.span(), "Invalid dynamic for_each value", &detail));
        };
        let labels = label_expressions(&spec, name, label_names.len())?;
        let content = self.only_content(&spec)?;
        pairs
            .map(|(key, value)| {
                scope.spend(STEPS_PER_BLOCK, &self.header)?;
                let each = Value::object([("key".to_owned(), key), ("value".to_owned(), value.clone())]);
                let scope = scope.with(iterator.as_str(), each);
                let block = Block {
                    name: name.clone(),
                    name_span: name_span.clone(),
                    labels: labels.iter().map(|expr| label(expr, &scope)).collect::<Result<_>>()?,
                    header: self.header.clone(),
                    body: content.body.clone(),
                };
                Ok((block, scope))
            })
            .collect()
    }

    fn only_content<'a>(&self, spec: &'a Content) -> Result<&'a Block> {
        match &spec.blocks[..] {
            [content] => Ok(content),
            [] => refuse(
                &self.body.span().before(),
                "Missing dynamic content block",
                "A dynamic block must have a nested block of type \"content\" to describe the body of each generated block.",
            ),
            [_, second, ..] => refuse(
                &second.header,
                "Extraneous dynamic content block",
                "Only one nested content block is allowed for each dynamic block.",
            ),
        }
    }
}

fn iterator_name(spec: &Content) -> Result<Option<String>> {
    let Some(attribute) = spec.attribute("iterator") else { return Ok(None) };
    let (expr, span) = (attribute.expr.unquoted(), attribute.expr.span());
    match (expr.as_keyword(), expr.as_path()) {
        (Some(name), _) => Ok(Some(name.to_owned())),
        (None, Some(_)) => {
            refuse(span, "Invalid dynamic iterator name", "Dynamic iterator must be a single variable name.")
        }
        (None, None) => refuse(
            span,
            "Invalid expression",
            "A single static variable reference is required: only attribute access and indexing with constant keys. \
             No calculations, function calls, template expressions, etc are allowed here.",
        ),
    }
}

fn label_expressions<'a>(spec: &'a Content, name: &str, wanted: usize) -> Result<&'a [Expr]> {
    let Some(list) = spec.attribute("labels").map(|attribute| &attribute.expr) else { return Ok(&[]) };
    let Some(labels) = list.as_tuple() else {
        return refuse(&list.start_span(), "Invalid expression", "A static list expression is required.");
    };
    let detail = format!("Blocks of type {} require {wanted} label(s).", quote(name));
    match labels.get(wanted) {
        Some(extra) => refuse(extra.span(), "Extraneous dynamic block label", &detail),
        None if labels.len() < wanted => refuse(list.span(), "Insufficient dynamic block labels", &detail),
        None => Ok(labels),
    }
}

fn label(expr: &Expr, scope: &Scope) -> Result<(Text, Span)> {
    let value = expr.evaluate(scope)?;
    scope.spend_on(&value, expr.span())?;
    let detail = match value.convert(&Type::String) {
        Ok(Value::String(text)) => return Ok((text, expr.span().clone())),
        Ok(_) => "Cannot use a null value as a dynamic block label.".to_owned(),
        Err(why) => format!("Cannot use this value as a dynamic block label: {why}."),
    };
    Err(Error::evaluation(expr.span(), "Invalid dynamic block label", &detail))
}
