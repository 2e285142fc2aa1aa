//! The arguments and blocks of a file or block, checked against a schema.

use std::collections::BTreeMap;
use std::rc::Rc;

use crate::error::{did_you_mean, quote};
use crate::syntax::Node;
use crate::{Error, ErrorKind, Expr, Result, Source, Span, Text};

/// What a file or a block holds. Cloning shares it.
#[derive(Clone, Debug)]
pub struct Body(Syntax);

#[derive(Clone, Debug)]
enum Syntax {
    Native(Rc<Content>, Span),
    /// In JSON, only a schema tells an argument from a block.
    Json(Expr),
}

/// `name = expr`.
#[derive(Clone, Debug)]
pub struct Attribute {
    pub name: Text,
    pub name_span: Span,
    pub expr: Expr,
}

/// `name "label" { body }`.
#[derive(Clone, Debug)]
pub struct Block {
    pub name: Text,
    pub name_span: Span,
    pub labels: Vec<(Text, Span)>,
    /// The name and the labels.
    pub header: Span,
    pub body: Body,
}

/// Arguments and blocks, each in the order written.
#[derive(Clone, Debug, Default)]
pub struct Content {
    pub attributes: Vec<Attribute>,
    pub blocks: Vec<Block>,
}

/// What a body may hold.
#[derive(Clone, Copy, Debug, Default)]
pub struct Schema<'a> {
    pub arguments: &'a [&'static str],
    /// Those of `arguments` that must be set.
    pub required: &'a [&'static str],
    pub blocks: &'a [BlockType],
}

/// A block's name and the names of its labels.
pub type BlockType = (&'static str, &'static [&'static str]);

impl Attribute {
    pub fn span(&self) -> Span {
        self.name_span.to(self.expr.span())
    }
}

impl Block {
    /// An empty block that stands in no file.
    pub fn unwritten() -> Self {
        let span = Source::new("", "").span(0..0);
        let body = Body::native(Content::default(), span.clone());
        Self { name: Text::default(), name_span: span.clone(), labels: Vec::new(), header: span, body }
    }

    /// The first label, or nothing.
    pub fn label(&self) -> &str {
        self.labels.first().map_or("", |(label, _)| label)
    }

    fn check_labels(&self, wanted: &[&str]) -> Result<()> {
        let (name, count, names) = (&self.name, wanted.len(), || wanted.join(", "));
        if let Some((_, extra)) = self.labels.get(count) {
            let detail = match count {
                0 => format!("No labels are expected for {name} blocks."),
                _ => format!("Only {count} labels ({}) are expected for {name} blocks.", names()),
            };
            return Err(Error::new(ErrorKind::Structure, extra, format!("Extraneous label for {name}"), detail));
        }
        let Some(missing) = wanted.get(self.labels.len()) else { return Ok(()) };
        let detail = format!("All {name} blocks must have {count} labels ({}).", names());
        Err(Error::new(
            ErrorKind::Structure,
            &self.body.span().first(),
            format!("Missing {missing} for {name}"),
            detail,
        ))
    }
}

impl Content {
    pub fn attribute(&self, name: &str) -> Option<&Attribute> {
        self.attributes.iter().find(|attribute| *attribute.name == *name)
    }

    pub fn blocks_named<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a Block> {
        self.blocks.iter().filter(move |block| *block.name == *name)
    }
}

impl Schema<'_> {
    fn labels_of(&self, name: &str) -> Option<&'static [&'static str]> {
        self.blocks.iter().find(|(known, _)| *known == name).map(|(_, labels)| *labels)
    }

    fn block_names(&self) -> Vec<&'static str> {
        self.blocks.iter().map(|(name, _)| *name).collect()
    }

    fn unknown_argument(&self, attribute: &Attribute, set: &Content) -> Error {
        let name = quote(attribute.name.as_str());
        let known: Vec<_> = self.arguments.iter().copied().filter(|known| set.attribute(known).is_none()).collect();
        let mut hint = did_you_mean(&attribute.name, known.iter().copied());
        let is_block = self.labels_of(&attribute.name).is_some();
        if hint.is_empty() && is_block {
            hint = format!(" Did you mean to define a block of type {name}?");
        }
        let kind = if is_block { ErrorKind::ArgumentForBlock } else { ErrorKind::UnknownName { is_block, known } };
        let detail = format!("An argument named {name} is not expected here.{hint}");
        Error::new(kind, &attribute.name_span, "Unsupported argument", detail)
    }

    fn unknown_block(&self, block: &Block) -> Error {
        let (name, known) = (quote(block.name.as_str()), self.block_names());
        let mut hint = did_you_mean(&block.name, known.iter().copied());
        let is_block = !self.arguments.contains(&block.name.as_str());
        if hint.is_empty() && !is_block {
            hint = format!(" Did you mean to define argument {name}? If so, use the equals sign to assign it a value.");
        }
        let kind = if is_block { ErrorKind::UnknownName { is_block, known } } else { ErrorKind::BlockForArgument };
        let detail = format!("Blocks of type {name} are not expected here.{hint}");
        Error::new(kind, &block.name_span, "Unsupported block type", detail)
    }

    fn unknown_property(&self, property: &Attribute) -> Error {
        let known = [self.arguments, &self.block_names()].concat();
        let hint = did_you_mean(&property.name, known.iter().copied());
        let detail = format!("No argument or block type is named {}.{hint}", quote(property.name.as_str()));
        let kind = ErrorKind::UnknownName { is_block: false, known };
        Error::new(kind, &property.name_span, "Extraneous JSON object property", detail)
    }
}

/// Finding a suggestion takes time, and no one reads a longer list.
const ERRORS_PER_BODY: usize = 20;

impl Body {
    pub(crate) fn native(content: Content, span: Span) -> Self {
        Self(Syntax::Native(Rc::new(content), span))
    }

    pub(crate) fn json(expr: Expr) -> Self {
        Self(Syntax::Json(expr))
    }

    /// A block's body with its braces, or a whole file.
    pub fn span(&self) -> &Span {
        match &self.0 {
            Syntax::Native(_, span) => span,
            Syntax::Json(expr) => expr.span(),
        }
    }

    /// Everything in a body of the native syntax, unchecked. Nothing in JSON.
    pub fn as_written(&self) -> Option<&Content> {
        if let Syntax::Native(content, _) = &self.0 { Some(content) } else { None }
    }

    /// The arguments of a body that may have any, but no blocks.
    pub fn attributes(&self) -> Result<Vec<Attribute>> {
        match &self.0 {
            Syntax::Native(content, _) => match content.blocks.first() {
                Some(block) => {
                    let summary = format!("Unexpected {} block", quote(block.name.as_str()));
                    Err(Error::new(
                        ErrorKind::BlockForArgument,
                        &block.name_span,
                        summary,
                        "Blocks are not allowed here.",
                    ))
                }
                None => Ok(content.attributes.clone()),
            },
            Syntax::Json(expr) if expr.as_object().is_none() => {
                Err(wrong_json(expr, "A JSON object is required here, setting the arguments for this block."))
            }
            Syntax::Json(expr) => {
                let attributes = properties(expr)?;
                check_unique(&attributes, "Duplicate attribute definition").map(|()| attributes)
            }
        }
    }

    /// What the schema allows. All else is added to `errors`.
    pub fn content(&self, schema: &Schema, errors: &mut Vec<Error>) -> Content {
        let (mut content, mut found) = (Content::default(), Vec::new());
        let mut unknown: Vec<Error> = Vec::new();
        match &self.0 {
            Syntax::Native(written, _) => {
                let is_known = |attribute: &&Attribute| schema.arguments.contains(&attribute.name.as_str());
                content.attributes.extend(written.attributes.iter().filter(is_known).cloned());
                let strays = written.attributes.iter().filter(|attribute| !is_known(attribute)).take(ERRORS_PER_BODY);
                unknown.extend(strays.map(|attribute| schema.unknown_argument(attribute, &content)));
                for block in &written.blocks {
                    match schema.labels_of(&block.name).map(|labels| block.check_labels(labels)) {
                        Some(Ok(())) => content.blocks.push(block.clone()),
                        Some(Err(error)) => found.push(error),
                        None if unknown.len() < ERRORS_PER_BODY => unknown.push(schema.unknown_block(block)),
                        None => {}
                    }
                }
            }
            Syntax::Json(expr) => found.extend(json_content(expr, schema, &mut content).err()),
        }
        for name in schema.required.iter().filter(|name| content.attribute(name).is_none()) {
            let detail = format!("The argument \"{name}\" is required, but no definition was found.");
            errors.push(Error::new(ErrorKind::Structure, &self.span().before(), "Missing required argument", detail));
        }
        errors.extend(found.into_iter().chain(unknown).take(ERRORS_PER_BODY));
        content
    }

    /// What the schema allows, or the first thing that it does not.
    pub fn checked_content(&self, schema: &Schema) -> Result<Content> {
        let mut errors = Vec::new();
        let content = self.content(schema, &mut errors);
        errors.into_iter().next().map_or(Ok(content), Err)
    }
}

fn check_unique(attributes: &[Attribute], summary: &str) -> Result<()> {
    let Some((first, again)) = first_repeat(attributes) else { return Ok(()) };
    let detail = format!("The argument {} was already set at {}.", quote(again.name.as_str()), first.span());
    Err(Error::new(ErrorKind::Structure, &again.name_span, summary, detail))
}

/// The first argument whose name an earlier one has, after that earlier one.
pub(crate) fn first_repeat(attributes: &[Attribute]) -> Option<(&Attribute, &Attribute)> {
    let mut seen = BTreeMap::new();
    attributes.iter().find_map(|again| seen.insert(again.name.as_str(), again).map(|first| (first, again)))
}

fn wrong_json(expr: &Expr, detail: &str) -> Error {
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
            return Err(wrong_json(
                object,
                &format!("{wanted} is required here, to define arguments and child blocks."),
            ));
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

fn json_content(expr: &Expr, schema: &Schema, content: &mut Content) -> Result<()> {
    for property in properties(expr)? {
        if schema.arguments.contains(&property.name.as_str()) {
            content.attributes.push(property);
        } else {
            let labels = schema.labels_of(&property.name).ok_or_else(|| schema.unknown_property(&property))?;
            json_blocks(&property, &property.expr, labels, &[], &mut content.blocks)?;
        }
    }
    check_unique(&content.attributes, "Duplicate argument")
}

/// Each label is one level of nested objects, and an array stands for several blocks.
fn json_blocks(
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
            json_blocks(property, &inner.expr, rest, &[labels, &[(inner.name, inner.name_span)]].concat(), blocks)
        });
    }
    if expr.as_tuple().is_none() && expr.as_object().is_none() && !expr.is_null() {
        let what = format!("representing the contents of one or more {} blocks", quote(name));
        return Err(wrong_json(expr, &format!("Either a JSON object or a JSON array is required, {what}.")));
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
