//! Parsing HCL's native and JSON syntaxes. Parsing stops at the first error.

mod collection;
mod expression;
mod json;
mod lexer;
mod nesting;
mod parser;
mod references;
mod resubmit;
mod steps;
mod structure;
mod template;
mod tree;

pub(crate) use json::parse_json;
pub use lexer::is_identifier;
use lexer::{Kind, Start};
use parser::Parser;
pub use references::Reference;
pub use tree::Expr;
pub(crate) use tree::{Call, For, Loop, Node, Operator, Part, Step, StepKind};

use crate::{Body, Error, Quoting, Result, Source, Text};

/// Parses a file in the native syntax.
pub fn parse_file(source: &Source) -> Result<Body> {
    Parser::new(&Text::of_source(source), source.span(0..0), Start::Code)?.file()
}

/// The syntax error that HCL 2.9 finds in a file. It has no `::` in names, and fewer kinds of error.
pub fn early_syntax_error(source: &Source) -> Option<Error> {
    Parser::new(&Text::of_source(source), source.span(0..0), Start::Code).and_then(|parser| parser.early().file()).err()
}

/// Parses a file in the JSON syntax.
pub fn parse_json_file(source: &Source) -> Result<Body> {
    let root = parse_json(source)?;
    if root.as_object().is_none() && root.as_tuple().is_none() {
        let detail =
            "The root value in a JSON-based configuration must be either a JSON object or a JSON array of objects.";
        return Err(Error::syntax(&root.start_span(), "Root value must be object", detail));
    }
    Ok(Body::json(root))
}

/// Parses a source that holds one expression, such as the text of a `-var`.
pub fn parse_expression(source: &Source) -> Result<Expr> {
    whole_expression(Parser::new(&Text::of_source(source), source.span(0..0), Start::Code)?)
}

fn whole_expression(mut parser: Parser) -> Result<Expr> {
    let expr = parser.ignoring_newlines(Parser::expression)?;
    parser.ignoring_newlines(|parser| {
        let detail = "An expression was successfully parsed, but extra characters were found after it.";
        parser.expect(Kind::End, "Extra characters after expression", detail)
    })?;
    Ok(expr)
}

impl Expr {
    /// JSON has no bare words, so where HCL wants a name or a type it parses a string.
    pub(crate) fn unquoted(&self) -> Expr {
        let Node::JsonString(text) = self.node() else { return self.clone() };
        Parser::new(text, self.span().clone(), Start::Code).and_then(whole_expression).unwrap_or_else(|_| self.clone())
    }

    /// The template that this JSON string holds.
    pub(crate) fn json_template(&self, text: &Text) -> Result<Expr> {
        let mut parser = Parser::new(text, self.span().clone(), Start::Template)?;
        parser.template(self.span().before(), Kind::End, Quoting::Quoted)
    }
}
