//! The arguments and blocks of a file or block, checked against a schema.

mod json;
mod schema;

use std::collections::BTreeMap;
use std::rc::Rc;

pub use schema::{BlockType, Schema};

use crate::error::quote;
use crate::{Error, ErrorKind, Expr, Result, Source, Span, Text};

/// What a file or a block holds. Cloning shares it.
#[derive(Clone, Debug)]
pub struct Body(Syntax);

#[derive(Clone, Debug)]
enum Syntax {
    Native(Rc<Content>, Span),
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

    /// HCL's error for this block, which may come only once, after `first`.
    pub fn repeats(&self, first: &Block) -> Error {
        self.duplicate(format!("Only one {} block is allowed. Another was defined at {}.", self.name, first.header))
    }

    /// The same error in other words.
    pub fn duplicate(&self, detail: String) -> Error {
        Error::new(ErrorKind::Structure, &self.header, format!("Duplicate {} block", self.name), detail)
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
        let summary = format!("Missing {missing} for {name}");
        Err(Error::new(ErrorKind::Structure, &self.body.span().first(), summary, detail))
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

/// Finding a suggestion takes time, and no one reads a longer list.
const ERRORS_PER_BODY: usize = 20;

impl Body {
    pub(crate) fn native(content: Content, span: Span) -> Self {
        Self(Syntax::Native(Rc::new(content), span))
    }

    /// The body that a JSON object, or an array of them, stands for.
    pub fn json(expr: Expr) -> Self {
        Self(Syntax::Json(expr))
    }

    /// A block's body with its braces, or a whole file.
    pub fn span(&self) -> &Span {
        match &self.0 {
            Syntax::Native(_, span) => span,
            Syntax::Json(expr) => expr.span(),
        }
    }

    /// What reading the body against a schema costs, in steps.
    pub fn weight(&self) -> usize {
        const JSON_BYTES_PER_STEP: usize = 16;
        match &self.0 {
            Syntax::Native(content, _) => content.attributes.len() + content.blocks.len(),
            Syntax::Json(expr) => expr.span().text().len() / JSON_BYTES_PER_STEP,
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
                    let detail = "Blocks are not allowed here.";
                    Err(Error::new(ErrorKind::BlockForArgument, &block.name_span, summary, detail))
                }
                None => Ok(content.attributes.clone()),
            },
            Syntax::Json(expr) => json::attributes(expr),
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
            Syntax::Json(expr) => found.extend(json::content(expr, schema, &mut content)),
        }
        let missing = schema.required.iter().filter(|name| content.attribute(name).is_none());
        errors.extend(missing.map(|name| self.missing_argument(name)));
        errors.extend(found.into_iter().chain(unknown).take(ERRORS_PER_BODY));
        content
    }

    /// HCL's error for a required argument that this body lacks.
    pub fn missing_argument(&self, name: &str) -> Error {
        let detail = format!("The argument \"{name}\" is required, but no definition was found.");
        Error::new(ErrorKind::Structure, &self.span().before(), "Missing required argument", detail)
    }

    /// What the schema allows, or the first thing that it does not.
    pub fn checked_content(&self, schema: &Schema) -> Result<Content> {
        let mut errors = Vec::new();
        let content = self.content(schema, &mut errors);
        errors.into_iter().next().map_or(Ok(content), Err)
    }
}

/// The first argument whose name an earlier one has, after that earlier one.
pub(crate) fn first_repeat(attributes: &[Attribute]) -> Option<(&Attribute, &Attribute)> {
    let mut seen = BTreeMap::new();
    attributes.iter().find_map(|again| seen.insert(again.name.as_str(), again).map(|first| (first, again)))
}
