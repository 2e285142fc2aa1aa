//! Parsing tuples, objects and `for`.

use std::rc::Rc;

use super::expression::unterminated;
use super::lexer::Kind;
use super::parser::Parser;
use super::{Expr, For, Loop, Node};
use crate::{Error, Result, Span};

const INVALID_FOR: &str = "Invalid 'for' expression";

impl Parser {
    pub(super) fn tuple(&mut self, open: &Span) -> Result<Expr> {
        if self.take_keyword("for") {
            return self.for_expression(open, b']');
        }
        let mut items = Vec::new();
        loop {
            if let Some(close) = self.take_mark(b']') {
                return self.closed(Node::Tuple(items), open, close);
            }
            items.push(self.expression()?);
            match self.peek().kind {
                Kind::Mark(b',') => drop(self.take()),
                Kind::Mark(b']') => {}
                Kind::End if !self.is_early => {
                    let closer = "corresponding closing bracket";
                    return Err(unterminated(open, "tuple constructor expression", closer, "bracket"));
                }
                _ => {
                    let detail = "Expected a comma to mark the beginning of the next item.";
                    return Err(self.unexpected("Missing item separator", detail));
                }
            }
        }
    }

    pub(super) fn object(&mut self, open: &Span) -> Result<Expr> {
        let unterminated =
            || unterminated(open, "object constructor expression", "corresponding closing brace", "brace");
        let mut pairs = Vec::new();
        loop {
            while self.take_if(Kind::Newline).is_some() {}
            if let Some(close) = self.take_mark(b'}') {
                return self.closed(Node::Object(pairs), open, close);
            }
            let key = self.expression()?;
            match self.peek().kind {
                Kind::Mark(b'=' | b':') => drop(self.take()),
                Kind::End if !self.is_early => return Err(unterminated()),
                found => return Err(self.missing_value(found)),
            }
            pairs.push((key, self.expression()?));
            match self.peek().kind {
                Kind::Mark(b',') | Kind::Newline => drop(self.take()),
                Kind::Mark(b'}') => {}
                Kind::End if !self.is_early => return Err(unterminated()),
                _ => {
                    let detail = "Expected a newline or comma to mark the beginning of the next attribute.";
                    return Err(self.unexpected("Missing attribute separator", detail));
                }
            }
        }
    }

    fn missing_value(&mut self, found: Kind) -> Error {
        let hint = match found {
            Kind::Newline | Kind::Mark(b',') => {
                let detail = "Expected an attribute value, introduced by an equals sign (\"=\").";
                return self.unexpected("Missing attribute value", detail);
            }
            Kind::Identifier => {
                " If you intended to given an attribute name containing periods or spaces, write the name in quotes to \
                 create a string literal."
            }
            _ => "",
        };
        let detail = format!("Expected an equals sign (\"=\") to mark the beginning of the attribute value.{hint}");
        self.unexpected("Missing key/value separator", &detail)
    }

    /// What follows `for` in an "expression" or a "directive".
    pub(super) fn loop_header(&mut self, what: &str) -> Result<Loop> {
        let summary = format!("Invalid 'for' {what}");
        let name = |parser: &mut Self, wanted: &str| -> Result<Rc<str>> {
            let token = parser.expect(Kind::Identifier, &summary, &format!("For {what} requires {wanted}."))?;
            Ok(parser.text(token).into())
        };
        let first = name(self, "variable name after 'for'")?;
        let (key, value) = match self.take_mark(b',') {
            Some(_) => (Some(first), name(self, "value variable name after comma")?),
            None => (None, first),
        };
        if !self.take_keyword("in") {
            let wanted = match what {
                "directive" => "'in' keyword after names",
                _ => "the 'in' keyword after its name declarations",
            };
            return Err(self.unexpected(&summary, &format!("For {what} requires {wanted}.")));
        }
        Ok(Loop { key, value, collection: self.expression()? })
    }

    pub(super) fn for_expression(&mut self, open: &Span, closer: u8) -> Result<Expr> {
        let header = self.loop_header("expression")?;
        self.expect(Kind::Mark(b':'), INVALID_FOR, "For expression requires a colon after the collection expression.")?;
        let first = self.expression()?;
        let (key, value) = match self.take_if(Kind::Arrow) {
            Some(_) => (Some(first), self.expression()?),
            None => (None, first),
        };
        let ellipsis = self.take_if(Kind::Ellipsis).map(|token| self.span(token));
        let condition = if self.take_keyword("if") { Some(self.expression()?) } else { None };
        let close =
            self.expect(Kind::Mark(closer), INVALID_FOR, "Extra characters after the end of the 'for' expression.")?;
        let (span, detail) = match (closer, &key, &ellipsis) {
            (b']', Some(key), _) => (key.span(), "Key expression is not valid when building a tuple."),
            (b']', _, Some(ellipsis)) => (ellipsis, "Grouping ellipsis (...) cannot be used when building a tuple."),
            (b'}', None, _) => (value.span(), "Key expression is required when building an object."),
            _ => {
                let each = For { header, key, value, groups: ellipsis.is_some(), condition };
                return self.closed(Node::For(Box::new(each)), open, close);
            }
        };
        Err(Error::syntax(span, INVALID_FOR, detail))
    }
}
