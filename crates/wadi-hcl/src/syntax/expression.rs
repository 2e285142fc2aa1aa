//! Parsing expressions.

use super::lexer::{Kind, Token};
use super::parser::Parser;
use super::{Call, Expr, Node, Operator};
use crate::{Error, Number, Quoting, Result, Span, Value};

/// The error for a file that ends inside brackets.
pub(super) fn unterminated(open: &Span, what: &str, closer: &str, nesting: &str) -> Error {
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
                    Kind::End if !self.is_early => ("Missing expression", "the end of the file"),
                    _ => ("Invalid expression", "an invalid expression token"),
                };
                Err(Error::syntax(&span, summary, &format!("Expected the start of an expression, but found {found}.")))
            }
        }
    }

    pub(super) fn number(&self, token: Token) -> Result<Expr> {
        let (text, span) = (self.text(token), self.span(token));
        match Number::parse(text) {
            Some(number) => Ok(Expr::new(Node::Literal(number.into()), span)),
            None if text.parse::<f64>().is_ok() => Err(Error::number_out_of_range(&span)),
            None => {
                let detail = "Failed to recognize the value of this number literal.";
                Err(Error::syntax(&span, "Invalid number literal", detail))
            }
        }
    }

    fn unary(&mut self, sign: &Span, node: fn(Expr) -> Node) -> Result<Expr> {
        let operand = self.deeper(Self::operand)?;
        let span = sign.to(operand.span());
        Ok(Expr::new(node(operand), span))
    }

    pub(super) fn closed(&self, node: Node, open: &Span, close: Token) -> Result<Expr> {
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
                Kind::End if !self.is_early => {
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
}
