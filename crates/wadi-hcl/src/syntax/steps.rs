//! Parsing what follows a value: attributes, indexes and splats.

use super::lexer::{Kind, Token};
use super::parser::Parser;
use super::{Operator, Step, StepKind};
use crate::{Error, Result, Span};

const STAR: Kind = Kind::Operator(Operator::Multiply);

impl Parser {
    /// `whole` is stretched over them.
    pub(super) fn steps(&mut self, whole: &mut Span) -> Result<Vec<Step>> {
        let mut steps = Vec::new();
        loop {
            let step = if let Some(dot) = self.take_mark(b'.') {
                self.after_dot(dot, None)?
            } else if let Some(open) = self.take_mark(b'[') {
                self.after_bracket(open)?
            } else {
                return Ok(steps);
            };
            whole.end = step.span.end;
            let kind = match step.kind {
                StepKind::Splat(_) if step.span.text().starts_with('.') => {
                    StepKind::Splat(self.dotted_steps(&step.span, whole)?)
                }
                StepKind::Splat(_) => StepKind::Splat(self.deeper(|parser| parser.steps(whole))?),
                kind => kind,
            };
            steps.push(Step { kind, span: step.span });
        }
    }

    /// What `.*` applies to each element: only the steps that are written with a dot.
    fn dotted_steps(&mut self, splat: &Span, whole: &mut Span) -> Result<Vec<Step>> {
        let mut steps = Vec::new();
        while let Some(dot) = self.take_mark(b'.') {
            if self.peek().kind == STAR {
                let detail = "A splat expression (*) cannot be used inside another attribute-only splat expression.";
                return Err(self.unexpected("Nested splat expression not allowed", detail));
            }
            let step = self.after_dot(dot, Some(splat))?;
            whole.end = step.span.end;
            steps.push(step);
        }
        Ok(steps)
    }

    /// `splat` is the `.*` that the step follows. HCL blames its star for a `.0.1` after it.
    fn after_dot(&mut self, dot: Token, splat: Option<&Span>) -> Result<Step> {
        let token = self.take();
        let kind = match (token.kind, self.text(token).split_once('.')) {
            (Kind::Identifier, _) => StepKind::Attribute(self.text(token).to_owned()),
            (STAR, _) => StepKind::Splat(Vec::new()),
            (Kind::Number, None) => StepKind::Index(self.number(token)?),
            (Kind::Number, Some((first, second))) => {
                let (span, advice) = match splat {
                    Some(splat) => (self.locate(splat.end - 1..splat.end), " with a full splat expression [*]"),
                    None => (self.span(token), ""),
                };
                let detail = format!(
                    "When using the legacy index syntax, chaining two indexes together is not permitted. Use the proper \
                     index syntax{advice} instead, like [{first}][{second}]."
                );
                return Err(Error::syntax(&span, "Invalid legacy index syntax", &detail));
            }
            _ => {
                let detail = "An attribute name is required after a dot.";
                return Err(Error::syntax(&self.span(token), "Invalid attribute name", detail));
            }
        };
        Ok(Step { kind, span: self.locate(dot.start..token.end) })
    }

    /// Where the bracket is missing, HCL skips to the one that it takes for it, and blames that.
    fn close_bracket(&mut self, summary: &str, detail: &str) -> Result<Token> {
        let mut token = self.take();
        if token.kind == Kind::Mark(b']') {
            return Ok(token);
        }
        let mut depth = 1_usize;
        while depth > 0 && token.kind != Kind::End {
            token = self.take();
            depth = depth + usize::from(token.kind == Kind::Mark(b'[')) - usize::from(token.kind == Kind::Mark(b']'));
        }
        Err(Error::syntax(&self.span(token), summary, detail))
    }

    fn after_bracket(&mut self, open: Token) -> Result<Step> {
        let (kind, close) = if self.take_if(STAR).is_some() {
            let detail =
                "The star for a full splat operator must be immediately followed by a closing bracket (\"]\").";
            let close = self.close_bracket("Missing close bracket on splat index", detail)?;
            (StepKind::Splat(Vec::new()), close)
        } else {
            self.ignoring_newlines(|parser| {
                let key = StepKind::Index(parser.expression()?);
                let detail = "The index operator must end with a closing bracket (\"]\").";
                Ok((key, parser.close_bracket("Missing close bracket on index", detail)?))
            })?
        };
        Ok(Step { kind, span: self.locate(open.start..close.end) })
    }
}
