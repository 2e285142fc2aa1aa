//! Matching a template's directives with their ends.

use std::ops::Range;

use super::{Expr, Loop, Part};
use crate::limits::DEPTH;
use crate::text::TextBuilder;
use crate::{Error, Result, Span, Text};

/// A template's parts in a row, before `if` and `for` are matched with their ends.
pub(super) enum Item {
    /// Text, and the part of it that trimming has left.
    Text(Text, Range<usize>),
    Interpolation(Expr),
    If(Expr),
    For(Loop),
    /// `else`, `endif` or `endfor`.
    Closer(&'static str),
}

pub(super) type Row = Vec<(Item, Span)>;

/// The parts of a template that closes at `end`, and stands `depth` levels deep.
pub(super) fn nest(row: Row, end: &Span, depth: usize) -> Result<Vec<Part>> {
    let (parts, stray) = Nesting { items: row.into_iter(), end }.parts(depth)?;
    let detail = "The control directives within this template are unbalanced.";
    stray.map_or(Ok(parts), |(closer, span)| Err(unexpected(closer, &span, detail)))
}

fn unexpected(closer: &str, span: &Span, detail: &str) -> Error {
    Error::syntax(span, &format!("Unexpected {closer} directive"), detail)
}

struct Nesting<'a> {
    items: std::vec::IntoIter<(Item, Span)>,
    end: &'a Span,
}

type Closer = Option<(&'static str, Span)>;

impl Nesting<'_> {
    /// Parts up to a closing directive or the template's end. Neighbouring texts become one.
    fn parts(&mut self, depth: usize) -> Result<(Vec<Part>, Closer)> {
        let mut parts = Vec::new();
        while let Some((item, mut span)) = self.items.next() {
            parts.push(match item {
                Item::Closer(closer) => return Ok((parts, Some((closer, span)))),
                Item::Text(text, kept) => {
                    let mut joined = TextBuilder::default();
                    joined.push_slice(&text, kept);
                    while let [(Item::Text(text, kept), next), ..] = self.items.as_slice() {
                        joined.push_slice(text, kept.clone());
                        span.end = next.end;
                        self.items.next();
                    }
                    Part::Text(joined.finish(), span)
                }
                Item::Interpolation(expr) => Part::Interpolation(expr, span),
                Item::If(_) | Item::For(_) if depth >= DEPTH => return Err(Error::too_deep(&span)),
                Item::If(condition) => self.conditional(condition, span, depth + 1)?,
                Item::For(header) => self.repetition(header, span, depth + 1)?,
            });
        }
        Ok((parts, None))
    }

    fn conditional(&mut self, condition: Expr, span: Span, depth: usize) -> Result<Part> {
        let (yes, closer) = self.parts(depth)?;
        let (no, closer) = if matches!(closer, Some(("else", _))) { self.parts(depth)? } else { (Vec::new(), closer) };
        match closer {
            Some(("endif", _)) => Ok(Part::If { condition, yes, no, span }),
            Some(("else", at)) => {
                Err(unexpected("else", &at, &format!("Already in the else clause for the if started at {span}.")))
            }
            Some((other, at)) => {
                Err(unexpected(other, &at, &format!("Expecting an endif directive for the if started at {span}.")))
            }
            None => Err(self.unended("if", &span)),
        }
    }

    fn repetition(&mut self, header: Loop, span: Span, depth: usize) -> Result<Part> {
        match self.parts(depth)? {
            (body, Some(("endfor", _))) => Ok(Part::For { header, body, span }),
            (_, Some(("else", at))) => {
                Err(unexpected("else", &at, "An else clause is not expected for a for directive."))
            }
            (_, Some((other, at))) => {
                let detail = format!("Expecting an endfor directive corresponding to the for directive at {span}.");
                Err(unexpected(other, &at, &detail))
            }
            (_, None) => Err(self.unended("for", &span)),
        }
    }

    fn unended(&self, keyword: &str, span: &Span) -> Error {
        let detail = format!("The {keyword} directive at {span} is missing its corresponding end{keyword} directive.");
        Error::syntax(self.end, "Unexpected end of template", &detail)
    }
}
