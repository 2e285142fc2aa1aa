//! From HCL's spans and strings to the files that the person edits.

use wadi_hcl::{Origin, Source, Text};
use wadi_scenario::{Diagnostic, Fix, JOB_FILE, Place};
use wadi_template::Span;

use crate::problem::{Code, Finding, Repair};
use crate::source::{Location, Locator, MappedText, Quoting, Segment, Spelling};

pub(crate) fn span_of(span: &wadi_hcl::Span) -> Span {
    Span::new(span.start, span.end)
}

/// A finding whose spans count in an HCL source. One without a source has no place.
pub(crate) struct Noted {
    pub(crate) finding: Finding,
    source: Option<Source>,
}

impl Code {
    /// A warning about HCL text.
    pub(crate) fn in_hcl<'a>(
        self,
        span: impl Into<Option<&'a wadi_hcl::Span>>,
        title: impl Into<String>,
        help: impl Into<String>,
    ) -> Noted {
        let span = span.into();
        Noted::new(self.at(span.map(span_of).unwrap_or_default(), title, help), span)
    }
}

impl Noted {
    /// A finding about the source that holds `span`.
    pub(super) fn new(finding: Finding, span: Option<&wadi_hcl::Span>) -> Self {
        Self { finding, source: span.map(|span| span.source.clone()) }
    }

    pub(crate) fn pointer(self, pointer: impl Into<Option<String>>) -> Self {
        self.with(|finding| finding.pointer(pointer))
    }

    pub(crate) fn with(self, change: impl FnOnce(Finding) -> Finding) -> Self {
        Self { finding: change(self.finding), ..self }
    }

    pub(crate) fn repair(self, repair: impl Into<Option<Repair>>) -> Self {
        self.with(|finding| finding.repair(repair))
    }

    /// The diagnostic, where the source is a file of the scenario as it stands.
    pub(crate) fn locate(self, locator: &Locator<'_>) -> Diagnostic {
        let (name, text) = self.source.as_ref().map_or(("", ""), |source| (source.name(), source.text()));
        self.finding.locate(&MappedText::file(name, text), locator)
    }
}

/// The jobspec, kept so that each finding in it need not copy it.
pub(super) struct Places {
    jobspec: MappedText,
}

impl Places {
    pub(super) fn new(jobspec: &str) -> Self {
        Self { jobspec: MappedText::file(JOB_FILE, jobspec) }
    }

    pub(super) fn locate(&self, noted: Noted, locator: &Locator<'_>) -> Diagnostic {
        match noted.source.as_ref().is_some_and(|source| source.name() == JOB_FILE) {
            true => noted.finding.locate(&self.jobspec, locator),
            false => noted.locate(locator),
        }
    }

    /// A repair of the jobspec as a fix, for a diagnostic about other text.
    pub(super) fn fix(&self, repair: Option<Repair>) -> Option<Fix> {
        repair?.into_fix(&self.jobspec)
    }
}

fn location(span: &wadi_hcl::Span) -> Location {
    Location { file: span.source.name().into(), span: span_of(span) }
}

pub(crate) fn place(span: &wadi_hcl::Span, locator: &Locator<'_>) -> Option<Place> {
    locator.place(&location(span))
}

/// Adds a string value to `mapped`.
pub(super) fn append(mapped: &mut MappedText, text: &Text) {
    let offset = mapped.text.len();
    mapped.text.push_str(text);
    mapped.segments.extend(text.pieces().iter().map(|piece| Segment {
        span: Span::new(offset + piece.range.start, offset + piece.range.end),
        typed: location(&piece.span),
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
pub(super) fn append_computed(mapped: &mut MappedText, text: &str, cause: &wadi_hcl::Span) {
    let span = Span::new(mapped.text.len(), mapped.text.len() + text.len());
    mapped.text.push_str(text);
    mapped.segments.push(Segment {
        span,
        typed: location(cause),
        spelling: Spelling::Computed,
        quoting: Quoting::Plain,
    });
}
