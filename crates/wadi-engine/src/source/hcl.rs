//! From HCL's spans and strings to the files that the person edits.

use wadi_hcl::{Origin, Quoting, Text};
use wadi_template::Span;

use super::mapped::{Location, MappedText, Segment, Spelling};

pub(crate) fn span_of(span: &wadi_hcl::Span) -> Span {
    Span::new(span.start, span.end)
}

impl From<&wadi_hcl::Span> for Location {
    fn from(span: &wadi_hcl::Span) -> Self {
        Self { file: span.source.name().into(), span: span_of(span) }
    }
}

impl MappedText {
    /// Adds a string value.
    pub(crate) fn push(&mut self, text: &Text) {
        let offset = self.text.len();
        self.text.push_str(text);
        self.segments.extend(text.pieces().iter().map(|piece| Segment {
            span: Span::new(offset + piece.range.start, offset + piece.range.end),
            typed: (&piece.span).into(),
            spelling: match piece.origin {
                Origin::Verbatim => Spelling::Verbatim,
                Origin::KeptName if *piece.span.text() == text[piece.range.clone()] => Spelling::Verbatim,
                Origin::Escape => Spelling::Escaped,
                Origin::KeptName | Origin::Computed => Spelling::Computed,
            },
            quoting: piece.quoting,
        }));
    }

    /// Adds text that no one typed, but that the text at `cause` stands for.
    pub(crate) fn push_computed(&mut self, text: &str, cause: &wadi_hcl::Span) {
        let span = Span::new(self.text.len(), self.text.len() + text.len());
        self.text.push_str(text);
        let (spelling, quoting) = (Spelling::Computed, Quoting::Plain);
        self.segments.push(Segment { span, typed: cause.into(), spelling, quoting });
    }
}
