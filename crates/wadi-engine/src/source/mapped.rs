use std::rc::Rc;

use wadi_hcl::Quoting;
use wadi_scenario::Edit;
use wadi_template::Span;

/// A stretch of one of the scenario's files.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Location {
    pub(crate) file: Rc<str>,
    pub(crate) span: Span,
}

/// How a stretch of text relates to what was typed for it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Spelling {
    /// Byte for byte the same.
    Verbatim,
    /// An escape such as `\"` or `$${`, which an edit can only take whole.
    Escaped,
    /// The value of an expression, which no edit may touch.
    Computed,
}

#[derive(Clone, Debug)]
pub(crate) struct Segment {
    /// Where it stands in the derived text.
    pub(crate) span: Span,
    pub(crate) typed: Location,
    pub(crate) spelling: Spelling,
    pub(crate) quoting: Quoting,
}

impl Segment {
    /// Where a byte of the derived text was typed, or `otherwise` when only the whole segment can be placed.
    fn typed_offset(&self, offset: usize, otherwise: usize) -> usize {
        match self.spelling {
            Spelling::Verbatim => {
                self.typed.span.start + offset.clamp(self.span.start, self.span.end) - self.span.start
            }
            _ if offset <= self.span.start => self.typed.span.start,
            _ if offset >= self.span.end => self.typed.span.end,
            _ => otherwise,
        }
    }
}

/// Text that knows where each of its bytes was typed.
#[derive(Clone, Debug, Default)]
pub(crate) struct MappedText {
    pub(crate) text: String,
    /// In order and without gaps.
    pub(crate) segments: Vec<Segment>,
}

impl MappedText {
    /// A whole file, as it stands.
    pub(crate) fn file(name: &str, text: &str) -> Self {
        let span = Span::new(0, text.len());
        let typed = Location { file: name.into(), span };
        Self {
            text: text.to_owned(),
            segments: vec![Segment { span, typed, spelling: Spelling::Verbatim, quoting: Quoting::Plain }],
        }
    }

    /// The segments that a span touches. An empty span touches the one that it begins, or at the very end the last.
    pub(crate) fn touched(&self, span: Span) -> &[Segment] {
        let first = self.segments.partition_point(|segment| segment.span.end <= span.start);
        let first = first.min(self.segments.len().saturating_sub(1));
        let end = self.segments.partition_point(|segment| segment.span.start < span.end);
        self.segments.get(first..end.max(first + 1)).unwrap_or_default()
    }

    pub(crate) fn segment_at(&self, offset: usize) -> Option<&Segment> {
        self.touched(Span::at(offset)).first()
    }

    /// Where a span was typed. One that was put together from several places gives the first of them.
    pub(crate) fn locate(&self, span: Span) -> Option<Location> {
        let touched = self.touched(span);
        let first = touched.first()?;
        let follows = |segment: &&Segment| {
            segment.typed.file == first.typed.file && segment.typed.span.start >= first.typed.span.start
        };
        let last = touched.iter().rfind(follows)?;
        let start = first.typed_offset(span.start, first.typed.span.start);
        let end = last.typed_offset(span.end, last.typed.span.end);
        Some(Location { file: first.typed.file.clone(), span: Span::new(start, end.max(start)) })
    }

    /// The edit of a file that puts `text` in the place of a span, where one can do so.
    pub(crate) fn edit(&self, span: Span, text: &str) -> Option<Edit> {
        let touched = match self.touched(span) {
            // An insertion between two segments goes to the earlier where the later cannot take it.
            [only] if span.start == span.end && only.spelling == Spelling::Computed => {
                self.touched(Span::new(span.start.checked_sub(1)?, span.end))
            }
            touched => touched,
        };
        let (first, last) = (touched.first()?, touched.last()?);
        let is_editable = |segment: &Segment| {
            segment.spelling != Spelling::Computed
                && segment.typed.file == first.typed.file
                && segment.quoting == first.quoting
        };
        let in_order = touched.windows(2).all(|pair| pair[0].typed.span.end <= pair[1].typed.span.start);
        let (start, end) = (first.typed_offset(span.start, usize::MAX), last.typed_offset(span.end, usize::MAX));
        (in_order && touched.iter().all(is_editable) && start <= end && end != usize::MAX).then(|| Edit {
            file: first.typed.file.to_string(),
            start,
            end,
            text: first.quoting.escape(text),
        })
    }

    /// The same text, where what was typed in `file` is traced on to the places that `file` was itself made from.
    pub(crate) fn through(&self, file: &str, derived: &MappedText) -> Self {
        let trace =
            |inner: &Segment| if &*inner.typed.file == file { derived.trace(inner) } else { vec![inner.clone()] };
        Self { text: self.text.clone(), segments: self.segments.iter().flat_map(trace).collect() }
    }

    /// A segment that stands in this text, cut where its bytes were typed in different places.
    fn trace(&self, inner: &Segment) -> Vec<Segment> {
        let here = inner.typed.span;
        let part = |span, typed: Option<Location>, is_typed: bool| {
            let spelling = if is_typed { inner.spelling } else { Spelling::Computed };
            Some(Segment { span, typed: typed?, spelling, quoting: inner.quoting })
        };
        let outers = self.touched(here);
        if inner.spelling != Spelling::Verbatim {
            let is_typed = matches!(outers, [only] if only.spelling == Spelling::Verbatim);
            return part(inner.span, self.locate(here), is_typed).into_iter().collect();
        }
        let cut = |outer: &Segment| {
            let [start, end] = [outer.span.start, outer.span.end].map(|at| at.clamp(here.start, here.end));
            let [from, to] = [start, end].map(|at| inner.span.start + at - here.start);
            part(Span::new(from, to), self.locate(Span::new(start, end)), outer.spelling == Spelling::Verbatim)
        };
        outers.iter().filter_map(cut).collect()
    }

    /// The byte of this text that was typed at an offset of a file.
    pub(crate) fn offset_of(&self, file: &str, offset: usize) -> Option<usize> {
        let typed_there = |segment: &&Segment| &*segment.typed.file == file && segment.spelling != Spelling::Computed;
        let mut candidates = self.segments.iter().filter(typed_there);
        let segment = candidates.clone().find(|segment| segment.typed.span.range().contains(&offset));
        match segment {
            Some(segment) if segment.spelling == Spelling::Verbatim => {
                Some(segment.span.start + offset - segment.typed.span.start)
            }
            Some(segment) => Some(segment.span.start),
            None => candidates.find(|segment| segment.typed.span.end == offset).map(|segment| segment.span.end),
        }
    }
}
