//! Files and stretches of them.

use std::cell::OnceCell;
use std::fmt;
use std::ops::Range;
use std::rc::Rc;

use unicode_segmentation::UnicodeSegmentation;

/// A named text. Cloning shares it.
#[derive(Clone)]
pub struct Source(Rc<SourceData>);

struct SourceData {
    name: String,
    text: String,
    line_starts: OnceCell<Vec<usize>>,
}

impl Source {
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Self {
        Self(Rc::new(SourceData { name: name.into(), text: text.into(), line_starts: OnceCell::new() }))
    }

    pub fn name(&self) -> &str {
        &self.0.name
    }

    pub fn text(&self) -> &str {
        &self.0.text
    }

    pub fn span(&self, range: Range<usize>) -> Span {
        Span { source: self.clone(), start: range.start, end: range.end }
    }

    /// The line of an offset, counted from 1, and what precedes the offset on that line.
    pub fn line_at(&self, offset: usize) -> (usize, &str) {
        let starts = self
            .0
            .line_starts
            .get_or_init(|| std::iter::once(0).chain(self.text().match_indices('\n').map(|(at, _)| at + 1)).collect());
        let line = starts.partition_point(|&start| start <= offset);
        (line, self.text().get(starts[line - 1]..offset).unwrap_or_default())
    }

    /// HCL's columns count what a reader sees as one character. That is slow, so a very long line counts code points.
    fn position(&self, offset: usize) -> (usize, usize) {
        const LONG_LINE: usize = 4096;
        let (line, before) = self.line_at(offset);
        let before = before.trim_start_matches('\u{feff}');
        (line, 1 + if before.len() > LONG_LINE { before.chars().count() } else { before.graphemes(true).count() })
    }
}

impl PartialEq for Source {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

impl fmt::Debug for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

/// The UTF-8 bytes from `start` to `end` of a source. It prints as HCL's ranges do: `job.hcl:3,5-9`.
#[derive(Clone, Debug, PartialEq)]
pub struct Span {
    pub source: Source,
    pub start: usize,
    pub end: usize,
}

impl Span {
    pub fn text(&self) -> &str {
        self.source.text().get(self.start..self.end).unwrap_or_default()
    }

    /// The source from the start of this span to the end of that line.
    pub fn rest_of_line(&self) -> &str {
        self.source.text().get(self.start..).unwrap_or_default().lines().next().unwrap_or_default()
    }

    /// From the start of this span to the end of a later one.
    pub fn to(&self, last: &Span) -> Span {
        self.source.span(self.start..last.end)
    }

    /// The first character, such as an opening bracket.
    pub fn first(&self) -> Span {
        self.source.span(self.start..self.start + self.text().chars().next().map_or(0, char::len_utf8))
    }

    /// The empty span at this one's start.
    pub fn before(&self) -> Span {
        self.source.span(self.start..self.start)
    }

    /// The empty span at this one's end.
    pub fn after(&self) -> Span {
        self.source.span(self.end..self.end)
    }
}

impl fmt::Display for Span {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (line, column) = self.source.position(self.start);
        let (end_line, end_column) = self.source.position(self.end);
        write!(f, "{}:{line},{column}-", self.source.name())?;
        if end_line != line {
            write!(f, "{end_line},")?;
        }
        write!(f, "{end_column}")
    }
}
