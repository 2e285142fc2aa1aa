//! Parsing arguments and blocks.

use super::lexer::{Kind, Token};
use super::parser::Parser;
use crate::body::first_repeat;
use crate::error::quote;
use crate::{Attribute, Block, Body, Content, Error, ErrorKind, Quoting, Result, Span, Text};

const ITEM_REQUIRED: &str = "Argument or block definition required";
const ITEM_DETAIL: &str = "An argument or block definition is required here.";

fn unclosed_block(open: &Span) -> Error {
    let detail = "There is no closing brace for this block before the end of the file. This may be caused by incorrect \
                  brace nesting elsewhere in this file.";
    Error::new(ErrorKind::UnclosedBlock, open, "Unclosed configuration block", detail)
}

impl Parser {
    pub(super) fn file(&mut self) -> Result<Body> {
        let content = self.items(None)?;
        Ok(Body::native(content, self.locate(0..self.source.len())))
    }

    /// Items up to the brace that closes `open`, or to the end of the file.
    fn items(&mut self, open: Option<&Span>) -> Result<Content> {
        let mut content = Content::default();
        loop {
            match (self.peek().kind, open) {
                (Kind::Newline, _) => drop(self.take()),
                (Kind::Identifier, _) => self.item(&mut content)?,
                (Kind::End, None) | (Kind::Mark(b'}'), Some(_)) => break,
                (Kind::End, Some(open)) if !self.is_early => return Err(unclosed_block(open)),
                (Kind::OpenQuote, _) => {
                    let error = self.unexpected("Invalid argument name", "Argument names must not be quoted.");
                    return Err(error.of_kind(ErrorKind::QuotedName));
                }
                _ => return Err(self.unexpected(ITEM_REQUIRED, ITEM_DETAIL)),
            }
        }
        let Some((first, again)) = first_repeat(&content.attributes) else { return Ok(content) };
        let (name, place) = (quote(again.name.as_str()), &first.name_span);
        let detail = format!("The argument {name} was already set at {place}. Each argument may be set only once.");
        Err(Error::new(ErrorKind::Structure, &again.name_span, "Attribute redefined", detail))
    }

    fn item(&mut self, content: &mut Content) -> Result<()> {
        let name = self.take();
        if self.starts_block() {
            content.blocks.push(self.block(name)?);
            return self
                .line_end("Missing newline after block definition", "A block definition must end with a newline.");
        }
        content.attributes.push(self.attribute(name)?);
        if self.peek().kind == Kind::Mark(b',') {
            let detail = "Argument definitions must be separated by newlines, not commas. An argument definition must \
                          end with a newline.";
            return Err(self.unexpected("Unexpected comma after argument", detail).of_kind(ErrorKind::Separator));
        }
        self.line_end("Missing newline after argument", "An argument definition must end with a newline.")
    }

    fn starts_block(&mut self) -> bool {
        matches!(self.peek().kind, Kind::OpenQuote | Kind::Identifier | Kind::Mark(b'{'))
    }

    fn line_end(&mut self, summary: &str, detail: &str) -> Result<()> {
        match self.peek().kind {
            Kind::Newline | Kind::End => Ok(()),
            _ => Err(self.unexpected(summary, detail)),
        }
    }

    fn attribute(&mut self, name: Token) -> Result<Attribute> {
        let name_span = self.span(name);
        if self.take_mark(b'=').is_none() {
            let detail =
                format!("{ITEM_DETAIL} To set an argument, use the equals sign \"=\" to introduce the argument value.");
            return Err(Error::syntax(&name_span, ITEM_REQUIRED, &detail));
        }
        Ok(Attribute { name: self.text(name).into(), name_span, expr: self.expression()? })
    }

    fn block(&mut self, name: Token) -> Result<Block> {
        let labels = self.labels()?;
        let open = self.take();
        let open = self.span(open);
        let content = match self.peek().kind {
            Kind::Newline | Kind::End | Kind::Mark(b'}') => self.deeper(|parser| parser.items(Some(&open)))?,
            _ => self.single_line_body(&open)?,
        };
        let close = self.take();
        let name_span = self.span(name);
        Ok(Block {
            name: self.text(name).into(),
            header: name_span.to(labels.last().map_or(&name_span, |(_, span)| span)),
            name_span,
            labels,
            body: Body::native(content, open.to(&self.span(close))),
        })
    }

    fn labels(&mut self) -> Result<Vec<(Text, Span)>> {
        let mut labels = Vec::new();
        let detail = loop {
            let token = self.peek();
            match token.kind {
                Kind::Mark(b'{') => return Ok(labels),
                Kind::OpenQuote => labels.push(self.quoted_label()?),
                Kind::Identifier => {
                    self.take();
                    labels.push((self.text(token).into(), self.span(token)));
                }
                Kind::Mark(b'=') => {
                    break "The equals sign \"=\" indicates an argument definition, and must not be used when defining a block.";
                }
                Kind::Newline => {
                    break "A block definition must have block content delimited by \"{\" and \"}\", starting on the same \
                           line as the block header.";
                }
                _ => break "Either a quoted string block label or an opening brace (\"{\") is expected here.",
            }
        };
        Err(self.unexpected("Invalid block definition", detail))
    }

    fn quoted_label(&mut self) -> Result<(Text, Span)> {
        let open = self.take();
        let label = match self.take_if(Kind::Text) {
            Some(token) => self.unescape(token, Quoting::Quoted, true)?,
            None => Text::default(),
        };
        let close = self.take();
        let span = self.span(close);
        let (summary, detail) = match close.kind {
            Kind::CloseQuote => return Ok((label.normalized(), self.span(open).to(&span))),
            Kind::End => (
                "Unterminated string literal",
                "Unable to find the closing quote mark before the end of the file.".into(),
            ),
            _ => {
                let sign = if close.kind == Kind::OpenDirective { '%' } else { '$' };
                let cure = format!("To include a literal \"{sign}\", double it (as \"{sign}{sign}\") to escape it.");
                ("Invalid string literal", format!("Template sequences are not allowed in this string. {cure}"))
            }
        };
        Err(Error::syntax(&span, summary, &detail))
    }

    /// The one argument of `block { name = value }`.
    fn single_line_body(&mut self, open: &Span) -> Result<Content> {
        let name = self.expect(Kind::Identifier, ITEM_REQUIRED, ITEM_DETAIL)?;
        if self.starts_block() {
            let detail = format!(
                "A single-line block definition can contain only a single argument. If you meant to define argument {}, \
                 use an equals sign to assign it a value. To define a nested block, place it on a line of its own within \
                 its parent block.",
                quote(self.text(name))
            );
            let next = self.peek();
            return Err(Error::syntax(&self.locate(name.start..next.end), "Argument definition required", &detail));
        }
        let attribute = self.attribute(name)?;
        let detail = match self.peek().kind {
            Kind::Mark(b'}') => return Ok(Content { attributes: vec![attribute], blocks: Vec::new() }),
            Kind::End if !self.is_early => return Err(unclosed_block(open)),
            Kind::Mark(b',') => {
                "Single-line block syntax can include only one argument definition. To define multiple arguments, use the \
                 multi-line block syntax with one argument definition per line."
            }
            Kind::Newline => {
                "An argument definition on the same line as its containing block creates a single-line block definition, \
                 which must also be closed on the same line. Place the block's closing brace immediately after the \
                 argument definition."
            }
            _ => {
                "A single-line block definition must end with a closing brace immediately after its single argument definition."
            }
        };
        Err(self.unexpected("Invalid single-argument block definition", detail))
    }
}
