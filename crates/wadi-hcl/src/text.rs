//! Strings that know where each of their bytes was typed.

use std::fmt;
use std::ops::{Deref, Range};
use std::rc::Rc;

use unicode_normalization::{IsNormalized, is_nfc_quick};
use unicode_segmentation::UnicodeSegmentation;

use crate::{Source, Span};

/// A string value with its source map. Cloning shares it, and comparing ignores the map.
#[derive(Clone, Default)]
pub struct Text(Rc<TextBuilder>);

/// A stretch of a [`Text`] and where it came from.
#[derive(Clone, Debug, PartialEq)]
pub struct Piece {
    pub range: Range<usize>,
    pub span: Span,
    pub quoting: Quoting,
    pub origin: Origin,
}

/// What surrounds a piece in its source, and so how new text must be escaped there.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Quoting {
    /// A whole file, or a value given outside any file: nothing is special.
    Plain,
    /// `${` and `%{` are special.
    Heredoc,
    /// So are backslashes, quotes and line ends.
    Quoted,
}

impl Quoting {
    /// What to type in this quoting to get `text`.
    pub fn escape(self, text: &str) -> String {
        const SPECIAL: [(&str, &str); 7] =
            [("${", "$${"), ("%{", "%%{"), ("\\", "\\\\"), ("\"", "\\\""), ("\n", "\\n"), ("\r", "\\r"), ("\t", "\\t")];
        let special = match self {
            Self::Plain => &[],
            Self::Heredoc => &SPECIAL[..2],
            Self::Quoted => &SPECIAL[..],
        };
        special.iter().fold(text.to_owned(), |text, (plain, escaped)| text.replace(plain, escaped))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    /// The same bytes as its span.
    Verbatim,
    /// Another spelling of its span, such as `\n` or `$${`.
    Escape,
    /// An unknown name such as `${NOMAD_ALLOC_DIR}`, which Nomad keeps as text.
    KeptName,
    /// The value of the expression at its span.
    Computed,
}

impl Piece {
    /// The source of a part of this piece. Only a verbatim piece can be divided.
    fn span_of(&self, range: &Range<usize>) -> Span {
        if self.origin != Origin::Verbatim {
            return self.span.clone();
        }
        let offset = |at: usize| self.span.start + (at.clamp(self.range.start, self.range.end) - self.range.start);
        self.span.source.span(offset(range.start)..offset(range.end))
    }
}

impl Text {
    /// All of a source, exactly as it stands.
    pub(crate) fn of_source(source: &Source) -> Self {
        let mut builder = TextBuilder::default();
        builder.push(source.text(), source.span(0..source.text().len()), Quoting::Plain, Origin::Verbatim);
        builder.into_exact()
    }

    pub fn as_str(&self) -> &str {
        &self.0.text
    }

    /// The pieces in order. Bytes that a function made up lie in none until [`Self::placed_at`] is called.
    pub fn pieces(&self) -> &[Piece] {
        &self.0.pieces
    }

    /// The pieces that share a byte with a range.
    pub fn pieces_in(&self, range: Range<usize>) -> &[Piece] {
        let rest = &self.pieces()[self.pieces().partition_point(|piece| piece.range.end <= range.start)..];
        &rest[..rest.partition_point(|piece| piece.range.start < range.end)]
    }

    /// Where a range was typed. If its ends lie in unrelated places, where its start was.
    pub fn locate(&self, range: Range<usize>) -> Option<Span> {
        let pieces = self.pieces_in(range.start..range.end.max(range.start + 1));
        let Some((first, last)) = pieces.first().zip(pieces.last()) else {
            return self.pieces().last().map(|piece| piece.span.after());
        };
        let (first, last) = (first.span_of(&range), last.span_of(&range));
        Some(if first.source == last.source && first.start <= last.start { first.to(&last) } else { first })
    }

    /// This text, with the bytes that have no place put down to the expression at `span`.
    pub fn placed_at(&self, span: &Span) -> Self {
        if self.pieces().iter().map(|piece| piece.range.len()).sum::<usize>() == self.len() {
            return self.clone();
        }
        let mut builder = TextBuilder::default();
        builder.push_placed(self, span, Quoting::Plain);
        builder.into_exact()
    }

    /// In Unicode's composed form, as every cty string is.
    pub(crate) fn normalized(self) -> Self {
        let is_doubtful = |text: &str| !text.is_ascii() && is_nfc_quick(text.chars()) != IsNormalized::Yes;
        if !is_doubtful(&self) {
            return self;
        }
        let doubtful: Vec<_> = self.grapheme_indices(true).filter(|(_, cluster)| is_doubtful(cluster)).collect();
        let composed = wadi_functions::rare::composed(doubtful.iter().map(|(_, cluster)| *cluster).collect());
        let changes: Vec<_> = doubtful.into_iter().zip(composed).filter(|((_, old), new)| old != new).collect();
        if changes.is_empty() {
            return self.clone();
        }
        let mut builder = TextBuilder::default();
        let mut copied = 0;
        for ((start, cluster), composed) in changes {
            builder.push_slice(&self, copied..start);
            copied = start + cluster.len();
            match self.pieces_in(start..copied).first().zip(self.locate(start..copied)) {
                Some((piece, span)) => builder.push(&composed, span, piece.quoting, Origin::Escape),
                None => builder.push_str(&composed),
            }
        }
        builder.push_slice(&self, copied..self.len());
        builder.into_exact()
    }

    /// The part of this text that `part` borrows.
    pub(crate) fn keep(&self, part: &str) -> Self {
        let mut builder = TextBuilder::default();
        builder.push_part(self, part);
        builder.finish()
    }
}

impl Deref for Text {
    type Target = str;

    fn deref(&self) -> &str {
        self.as_str()
    }
}

impl AsRef<[u8]> for Text {
    fn as_ref(&self) -> &[u8] {
        self.as_bytes()
    }
}

impl PartialEq for Text {
    fn eq(&self, other: &Self) -> bool {
        self.as_str() == other.as_str()
    }
}

impl From<String> for Text {
    fn from(text: String) -> Self {
        TextBuilder { text, pieces: Vec::new() }.finish()
    }
}

impl From<&str> for Text {
    fn from(text: &str) -> Self {
        text.to_owned().into()
    }
}

impl fmt::Display for Text {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self)
    }
}

impl fmt::Debug for Text {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.as_str().fmt(f)
    }
}

#[derive(Default)]
pub(crate) struct TextBuilder {
    text: String,
    pieces: Vec<Piece>,
}

impl TextBuilder {
    /// Adds text that has no place.
    pub(crate) fn push_str(&mut self, text: &str) {
        self.text.push_str(text);
    }

    pub(crate) fn push(&mut self, text: &str, span: Span, quoting: Quoting, origin: Origin) {
        let start = self.text.len();
        self.text.push_str(text);
        let range = start..self.text.len();
        match self.pieces.last_mut() {
            _ if text.is_empty() => {}
            Some(last)
                if (last.origin, origin) == (Origin::Verbatim, Origin::Verbatim)
                    && (last.range.end, last.span.end, last.quoting) == (start, span.start, quoting)
                    && last.span.source == span.source =>
            {
                last.range.end = range.end;
                last.span.end = span.end;
            }
            _ => self.pieces.push(Piece { range, span, quoting, origin }),
        }
    }

    pub(crate) fn push_text(&mut self, text: &Text) {
        self.push_slice(text, 0..text.len());
    }

    /// Adds the part of `text` that `part` borrows.
    pub(crate) fn push_part(&mut self, text: &Text, part: &str) {
        let start = part.as_ptr().addr().saturating_sub(text.as_ptr().addr());
        self.push_slice(text, start..start + part.len());
    }

    pub(crate) fn push_slice(&mut self, text: &Text, range: Range<usize>) {
        self.copy(text, range, None, None);
    }

    /// Adds a slice of source text that stands in `quoting`.
    pub(crate) fn push_quoted(&mut self, text: &Text, range: Range<usize>, quoting: Quoting) {
        self.copy(text, range, Some(quoting), None);
    }

    /// Adds text, and puts its bytes that have no place down to `span`.
    pub(crate) fn push_placed(&mut self, text: &Text, span: &Span, quoting: Quoting) {
        self.copy(text, 0..text.len(), None, Some((span, quoting)));
    }

    fn copy(&mut self, text: &Text, range: Range<usize>, quoting: Option<Quoting>, rest: Option<(&Span, Quoting)>) {
        let slice = |range: Range<usize>| text.get(range).unwrap_or_default();
        let push_unplaced = |builder: &mut Self, gap: &str| match rest {
            Some((span, quoting)) if !gap.is_empty() => builder.push(gap, span.clone(), quoting, Origin::Computed),
            _ => builder.push_str(gap),
        };
        let mut copied = range.start;
        for piece in text.pieces_in(range.clone()) {
            let part = piece.range.start.max(range.start)..piece.range.end.min(range.end);
            push_unplaced(self, slice(copied..part.start));
            copied = part.end;
            self.push(slice(part.clone()), piece.span_of(&part), quoting.unwrap_or(piece.quoting), piece.origin);
        }
        push_unplaced(self, slice(copied..range.end));
    }

    pub(crate) fn finish(self) -> Text {
        self.into_exact().normalized()
    }

    /// The text as it was pushed, for source code and other text that is not a value yet.
    pub(crate) fn into_exact(self) -> Text {
        Text(Rc::new(self))
    }
}
