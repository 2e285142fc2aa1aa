//! Reads pipelines, commands and operands.

use std::cell::Cell;

use super::parser::{Parsed, Parser};
use super::{
    Callee, Command, FieldName, Keyword, Mistake, NodeId, Number, Operand, Pipeline, Term, TokenKind, Variable,
};
use crate::Span;
use crate::builtins::{self, Evaluation};

/// The symbol of `$`, which every template has.
pub(crate) const ROOT_VARIABLE: usize = 0;

fn starts_operand(kind: TokenKind) -> bool {
    use TokenKind::{Bool, Character, Dot, Field, Identifier, LeftParen, Number, String, Variable};
    matches!(kind, Bool | Character | Dot | Field | Identifier | LeftParen | Number | String | Variable)
        || kind == TokenKind::Keyword(Keyword::Nil)
}

impl Parser<'_> {
    /// Reads a pipeline through the `end` token, whose span it gives too.
    pub(super) fn pipeline(&mut self, context: &'static str, end: TokenKind) -> Parsed<(Pipeline, Span)> {
        let start = self.peek_past_space().span;
        let mut pipeline =
            Pipeline { span: start, variables: Vec::new(), assigns: false, commands: Vec::with_capacity(2) };
        self.declarations(&mut pipeline, context)?;
        while starts_operand(self.peek_past_space().kind) {
            pipeline.commands.push(self.command()?);
        }
        let close = self.next();
        if close.kind != end {
            return Err(self.unexpected(close, context));
        }
        let Some(last) = pipeline.commands.last() else {
            return Err(self.error(Mistake::MissingValue(context), close.span));
        };
        pipeline.span = start.to(last.span);
        let is_inert = |head: &Operand| head.is_literal() || matches!(head.term, Term::Dot) && head.fields.is_empty();
        match pipeline.commands.iter().enumerate().skip(1).find(|(_, command)| is_inert(&command.head)) {
            Some((index, command)) => Err(self.error(Mistake::NotExecutable(index + 1), command.span)),
            None => Ok((pipeline, close.span)),
        }
    }

    fn declarations(&mut self, pipeline: &mut Pipeline, context: &'static str) -> Parsed<()> {
        while self.peek_past_space().kind == TokenKind::Variable {
            let before = self.position;
            let span = self.next().span;
            let sign = self.next_past_space();
            if !matches!(sign.kind, TokenKind::Assign | TokenKind::Declare | TokenKind::Symbol(',')) {
                self.position = before;
                break;
            }
            let variable = self.variable(span);
            pipeline.variables.push(variable);
            self.scope.declare(variable.symbol);
            if sign.kind != TokenKind::Symbol(',') {
                pipeline.assigns = sign.kind == TokenKind::Assign;
                break;
            }
            if context != "range" || pipeline.variables.len() > 1 {
                return Err(self.error(Mistake::TooManyDeclarations(context), pipeline.span.to(sign.span)));
            }
            let next = self.peek_past_space();
            if !matches!(next.kind, TokenKind::Variable | TokenKind::Close | TokenKind::RightParen) {
                return Err(self.error(Mistake::RangeNeedsVariable, next.span));
            }
        }
        Ok(())
    }

    fn variable(&mut self, span: Span) -> Variable {
        let name = self.text(span);
        Variable { span, symbol: self.numbering.variables.of(name.as_bytes()) }
    }

    /// Reads operands up to the end of the pipeline, or through a `|`.
    fn command(&mut self) -> Parsed<Command> {
        let head = self.operand()?;
        let mut command = Command { span: head.span, head, arguments: Vec::new() };
        while self.peek().kind == TokenKind::Space && starts_operand(self.peek_past_space().kind) {
            let argument = self.operand()?;
            command.span.end = argument.span.end;
            command.arguments.push(argument);
        }
        let token = self.peek();
        match token.kind {
            TokenKind::Close | TokenKind::RightParen => {}
            TokenKind::Pipe => _ = self.next(),
            _ => return Err(self.unexpected(token, "operand")),
        }
        Ok(command)
    }

    fn operand(&mut self) -> Parsed<Operand> {
        let first = self.peek();
        let (term, span) = if first.kind == TokenKind::Field { (Term::Dot, first.span) } else { self.term()? };
        let mut operand = Operand { id: NodeId(self.numbering.nodes), span, term, fields: Vec::new() };
        self.numbering.nodes += 1;
        while self.peek().kind == TokenKind::Field {
            let span = self.next().span;
            operand.span.end = span.end;
            operand.fields.push(FieldName { span, key: self.text(span)[1..].into(), resolved: Cell::new(None) });
        }
        if !operand.fields.is_empty() && (operand.is_literal() || first.kind == TokenKind::Dot) {
            return Err(self.error(Mistake::FieldOfLiteral, span));
        }
        Ok(operand)
    }

    fn term(&mut self) -> Parsed<(Term, Span)> {
        let token = self.next();
        let (span, text) = (token.span, self.text(token.span));
        let number = |parsed: Result<Number, Mistake>| parsed.map(|number| Term::Number(Box::new(number)));
        let term = match token.kind {
            TokenKind::Dot => Ok(Term::Dot),
            TokenKind::Bool => Ok(Term::Bool(text == "true")),
            TokenKind::String => Ok(Term::String(self.string(token)?.into())),
            TokenKind::Number => number(Number::parse(text)),
            TokenKind::Character => number(Number::parse_character(text)),
            TokenKind::Identifier => (self.functions)(text)
                .map(|function| (function, Evaluation::Metered))
                .or_else(|| builtins::find(text))
                .map(|(function, evaluation)| Term::Function(Callee { function, span, evaluation }))
                .ok_or(Mistake::UndefinedFunction),
            TokenKind::Variable => {
                let variable = self.variable(span);
                let known = variable.symbol == ROOT_VARIABLE || self.scope.is_in_sight(variable.symbol);
                if known { Ok(Term::Variable(variable)) } else { Err(Mistake::UndefinedVariable) }
            }
            TokenKind::LeftParen => {
                let (inner, close) =
                    self.nested(span, |parser| parser.pipeline("parenthesized pipeline", TokenKind::RightParen))?;
                return Ok((Term::Group(Box::new(inner)), span.to(close)));
            }
            _ => Ok(Term::Nil),
        };
        term.map(|term| (term, span)).map_err(|mistake| self.error(mistake, span))
    }
}
