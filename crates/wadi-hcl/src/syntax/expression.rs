//! Parsing expressions.

use std::rc::Rc;

use super::lexer::{Kind, Token};
use super::parser::Parser;
use super::{Call, Expr, For, Loop, Node, Operator, Step, StepKind};
use crate::{Error, Number, Quoting, Result, Span, Value};

const STAR: Kind = Kind::Operator(Operator::Multiply);
const INVALID_FOR: &str = "Invalid 'for' expression";

/// The error for a file that ends inside brackets.
fn unterminated(open: &Span, what: &str, closer: &str, nesting: &str) -> Error {
    let detail = format!(
        "There is no {closer} before the end of the file. This may be caused by incorrect {nesting} nesting elsewhere in \
         this file."
    );
    Error::syntax(open, &format!("Unterminated {what}"), &detail)
}

impl Parser {
    pub(super) fn expression(&mut self) -> Result<Expr> {
        let condition = self.operation(0)?;
        if self.take_mark(b'?').is_none() {
            return Ok(condition);
        }
        let yes = self.deeper(Self::expression)?;
        let detail = "The conditional operator (...?...:...) requires a false expression, delimited by a colon.";
        self.expect(Kind::Mark(b':'), "Missing false expression in conditional", detail)?;
        let no = self.deeper(Self::expression)?;
        let span = condition.span().to(no.span());
        Ok(Expr::new(Node::Conditional { condition, yes, no }, span))
    }

    /// Operands joined by operators that bind tighter than `floor`.
    fn operation(&mut self, floor: u8) -> Result<Expr> {
        let mut left = self.operand()?;
        while let Some(level) = self.next_operator().map(Operator::precedence).filter(|level| *level > floor) {
            let (mut rest, mut span) = (Vec::new(), left.span().clone());
            while let Some(operator) = self.next_operator().filter(|operator| operator.precedence() == level) {
                self.take();
                let right = self.deeper(|parser| parser.operation(level))?;
                span.end = right.span().end;
                rest.push((operator, right));
            }
            left = Expr::new(Node::Operation(left, rest), span);
        }
        Ok(left)
    }

    fn next_operator(&mut self) -> Option<Operator> {
        if let Kind::Operator(operator) = self.peek().kind { Some(operator) } else { None }
    }

    fn operand(&mut self) -> Result<Expr> {
        let root = self.term()?;
        let mut span = root.span().clone();
        let steps = self.steps(&mut span)?;
        Ok(if steps.is_empty() { root } else { Expr::new(Node::Access(root, steps), span) })
    }

    /// Attributes, indexes and splats. `whole` is stretched over them.
    fn steps(&mut self, whole: &mut Span) -> Result<Vec<Step>> {
        let mut steps = Vec::new();
        loop {
            let step = if let Some(dot) = self.take_mark(b'.') {
                self.after_dot(dot)?
            } else if let Some(open) = self.take_mark(b'[') {
                self.after_bracket(open)?
            } else {
                return Ok(steps);
            };
            whole.end = step.span.end;
            let kind = match step.kind {
                StepKind::Splat(_) if step.span.text().starts_with('.') => StepKind::Splat(self.dotted_steps(whole)?),
                StepKind::Splat(_) => StepKind::Splat(self.deeper(|parser| parser.steps(whole))?),
                kind => kind,
            };
            steps.push(Step { kind, span: step.span });
        }
    }

    /// What `.*` applies to each element: only the steps that are written with a dot.
    fn dotted_steps(&mut self, whole: &mut Span) -> Result<Vec<Step>> {
        let mut steps = Vec::new();
        while let Some(dot) = self.take_mark(b'.') {
            if self.peek().kind == STAR {
                let detail = "A splat expression (*) cannot be used inside another attribute-only splat expression.";
                return Err(self.unexpected("Nested splat expression not allowed", detail));
            }
            let step = self.after_dot(dot)?;
            whole.end = step.span.end;
            steps.push(step);
        }
        Ok(steps)
    }

    fn after_dot(&mut self, dot: Token) -> Result<Step> {
        let token = self.take();
        let kind = match (token.kind, self.text(token).split_once('.')) {
            (Kind::Identifier, _) => StepKind::Attribute(self.text(token).to_owned()),
            (STAR, _) => StepKind::Splat(Vec::new()),
            (Kind::Number, None) => StepKind::Index(self.number(token)?),
            (Kind::Number, Some((first, second))) => {
                let detail = format!(
                    "When using the legacy index syntax, chaining two indexes together is not permitted. Use the proper \
                     index syntax instead, like [{first}][{second}]."
                );
                return Err(Error::syntax(&self.span(token), "Invalid legacy index syntax", &detail));
            }
            _ => {
                let detail = "An attribute name is required after a dot.";
                return Err(Error::syntax(&self.span(token), "Invalid attribute name", detail));
            }
        };
        Ok(Step { kind, span: self.locate(dot.start..token.end) })
    }

    fn after_bracket(&mut self, open: Token) -> Result<Step> {
        let (kind, close) = if self.take_if(STAR).is_some() {
            let detail =
                "The star for a full splat operator must be immediately followed by a closing bracket (\"]\").";
            (
                StepKind::Splat(Vec::new()),
                self.expect(Kind::Mark(b']'), "Missing close bracket on splat index", detail)?,
            )
        } else {
            self.ignoring_newlines(|parser| {
                let key = StepKind::Index(parser.expression()?);
                let detail = "The index operator must end with a closing bracket (\"]\").";
                Ok((key, parser.expect(Kind::Mark(b']'), "Missing close bracket on index", detail)?))
            })?
        };
        Ok(Step { kind, span: self.locate(open.start..close.end) })
    }

    fn term(&mut self) -> Result<Expr> {
        let token = self.take();
        let span = self.span(token);
        match token.kind {
            Kind::Number => self.number(token),
            Kind::Identifier if matches!(self.peek().kind, Kind::Mark(b'(') | Kind::DoubleColon) => self.call(token),
            Kind::Identifier => {
                let node = match self.text(token) {
                    "null" => Node::Literal(Value::NULL),
                    word @ ("true" | "false") => Node::Literal(Value::Bool(word == "true")),
                    name => Node::Variable(name.into()),
                };
                Ok(Expr::new(node, span))
            }
            Kind::OpenQuote => self.template(span, Kind::CloseQuote, Quoting::Quoted),
            Kind::OpenHeredoc => self.template(span, Kind::CloseHeredoc, Quoting::Heredoc),
            Kind::Operator(Operator::Subtract) => self.unary(&span, Node::Negate),
            Kind::Mark(b'!') => self.unary(&span, Node::Not),
            Kind::Mark(b'(') => self.ignoring_newlines(|parser| parser.parentheses(&span)),
            Kind::Mark(b'[') => self.ignoring_newlines(|parser| parser.tuple(&span)),
            Kind::Mark(b'{') if self.ignoring_newlines(|parser| Ok(parser.take_keyword("for")))? => {
                self.ignoring_newlines(|parser| parser.for_expression(&span, b'}'))
            }
            Kind::Mark(b'{') => self.heeding_newlines(|parser| parser.object(&span)),
            kind => {
                let (summary, found) = match kind {
                    Kind::End => ("Missing expression", "the end of the file"),
                    _ => ("Invalid expression", "an invalid expression token"),
                };
                Err(Error::syntax(&span, summary, &format!("Expected the start of an expression, but found {found}.")))
            }
        }
    }

    fn number(&self, token: Token) -> Result<Expr> {
        let (text, span) = (self.text(token), self.span(token));
        match Number::parse(text) {
            Some(number) => Ok(Expr::new(Node::Literal(number.into()), span)),
            None if text.parse::<f64>().is_ok() => Err(Error::limit(&span, "This number is too large or too small.")),
            None => Err(Error::syntax(
                &span,
                "Invalid number literal",
                "Failed to recognize the value of this number literal.",
            )),
        }
    }

    fn unary(&mut self, sign: &Span, node: fn(Expr) -> Node) -> Result<Expr> {
        let operand = self.deeper(Self::operand)?;
        let span = sign.to(operand.span());
        Ok(Expr::new(node(operand), span))
    }

    fn closed(&self, node: Node, open: &Span, close: Token) -> Result<Expr> {
        Ok(Expr::new(node, open.to(&self.span(close))))
    }

    fn parentheses(&mut self, open: &Span) -> Result<Expr> {
        let inner = self.expression()?;
        let detail = "Expected a closing parenthesis to terminate the expression.";
        let close = self.expect(Kind::Mark(b')'), "Unbalanced parentheses", detail)?;
        self.closed(Node::Parentheses(inner), open, close)
    }

    fn call(&mut self, first: Token) -> Result<Expr> {
        let mut last = first;
        while self.take_if(Kind::DoubleColon).is_some() {
            let detail = "Function scope resolution symbol :: must be followed by a function name in this scope.";
            last = self.expect(Kind::Identifier, "Missing function name", detail)?;
        }
        let detail = "Function selector must be followed by an open parenthesis to begin the function call.";
        let open = self.expect(Kind::Mark(b'('), "Missing open parenthesis", detail)?;
        let (name_span, open) = (self.locate(first.start..last.end), self.span(open));
        let mut arguments = Vec::new();
        let (expands_last, close) =
            self.ignoring_newlines(|parser| parser.arguments(&name_span.to(&open), &mut arguments))?;
        let (name, close) = (self.source[first.start..last.end].to_owned(), self.span(close));
        let span = name_span.to(&close);
        Ok(Expr::new(Node::Call(Box::new(Call { name, name_span, open, arguments, expands_last, close })), span))
    }

    /// Returns whether the last argument is expanded, and the closing parenthesis.
    fn arguments(&mut self, opening: &Span, arguments: &mut Vec<Expr>) -> Result<(bool, Token)> {
        loop {
            if let Some(close) = self.take_mark(b')') {
                return Ok((false, close));
            }
            arguments.push(self.expression()?);
            let next = self.take();
            let (summary, detail) = match next.kind {
                Kind::Mark(b',') => continue,
                Kind::Mark(b')') => return Ok((false, next)),
                Kind::Ellipsis if self.peek().kind == Kind::Mark(b')') => return Ok((true, self.take())),
                Kind::End => {
                    let closer = "closing parenthesis for this function call";
                    return Err(unterminated(opening, "function call", closer, "parenthesis"));
                }
                Kind::Ellipsis => (
                    "Missing closing parenthesis",
                    "An expanded function argument (with ...) must be immediately followed by closing parentheses.",
                ),
                _ => (
                    "Missing argument separator",
                    "A comma is required to separate each function argument from the next.",
                ),
            };
            return Err(Error::syntax(&self.span(next), summary, detail));
        }
    }

    fn tuple(&mut self, open: &Span) -> Result<Expr> {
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
                Kind::End => {
                    return Err(unterminated(
                        open,
                        "tuple constructor expression",
                        "corresponding closing bracket",
                        "bracket",
                    ));
                }
                _ => {
                    let detail = "Expected a comma to mark the beginning of the next item.";
                    return Err(self.unexpected("Missing item separator", detail));
                }
            }
        }
    }

    fn object(&mut self, open: &Span) -> Result<Expr> {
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
                Kind::End => return Err(unterminated()),
                found => return Err(self.missing_value(found)),
            }
            pairs.push((key, self.expression()?));
            match self.peek().kind {
                Kind::Mark(b',') | Kind::Newline => drop(self.take()),
                Kind::Mark(b'}') => {}
                Kind::End => return Err(unterminated()),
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

    fn for_expression(&mut self, open: &Span, closer: u8) -> Result<Expr> {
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
