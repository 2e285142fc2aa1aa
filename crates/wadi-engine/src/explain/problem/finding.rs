//! A problem and its repairs, before they are placed in the person's files.

use std::rc::Rc;

use wadi_scenario::{Diagnostic, Fix, PatchOperation, Related, Severity, TypeMismatch};
use wadi_template::Span;

use super::words::code;
use crate::source::{Locator, MappedText, span_of};

/// A repair of more places than this is no longer one that a person can review.
const MAX_EDITS: usize = 2_000;

/// The stable name of a kind of problem.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Code(pub(crate) &'static str);

impl Code {
    /// A warning with no place yet.
    pub(crate) fn diagnostic(self, title: impl Into<String>, help: impl Into<String>) -> Diagnostic {
        let mut diagnostic = Diagnostic::default();
        diagnostic.code = self.0.into();
        diagnostic.severity = Severity::Warning;
        (diagnostic.title, diagnostic.help) = (title.into(), help.into());
        diagnostic
    }

    /// A warning about a span of a mapped text.
    pub(crate) fn at(self, span: Span, title: impl Into<String>, help: impl Into<String>) -> Finding {
        Finding { span, diagnostic: self.diagnostic(title, help), repairs: Vec::new(), related: Vec::new(), file: None }
    }

    /// A warning about HCL text. One without a span has no place.
    pub(crate) fn in_hcl<'a>(
        self,
        span: impl Into<Option<&'a wadi_hcl::Span>>,
        title: impl Into<String>,
        help: impl Into<String>,
    ) -> Finding {
        match span.into() {
            Some(span) => self.at(span_of(span), title, help).in_file_of(span),
            None => self.at(Span::default(), title, help),
        }
    }
}

/// A problem whose spans still count in the text that a check looked at, such as a template inside a jobspec.
pub(crate) struct Finding {
    pub(crate) span: Span,
    pub(crate) diagnostic: Diagnostic,
    repairs: Vec<Repair>,
    related: Vec<(String, Span)>,
    /// For a problem in HCL, the file that holds it.
    file: Option<Rc<str>>,
}

/// A fix that may or may not work: it is offered only after a dry run.
#[derive(Clone)]
pub(crate) struct Repair {
    edits: Vec<(Span, String)>,
    /// The title, and any changes outside the derived text.
    fix: Fix,
}

impl Repair {
    pub(crate) fn new(title: impl Into<String>) -> Self {
        Fix { title: title.into(), ..Fix::default() }.into()
    }

    /// Puts `text` in the place of a span, and says so in its title.
    pub(crate) fn using(span: Span, text: impl Into<String>) -> Self {
        let text = text.into();
        Self::new(format!("Use {}", code(&text))).replace(span, text)
    }

    pub(crate) fn replace(mut self, span: Span, text: impl Into<String>) -> Self {
        self.edits.push((span, text.into()));
        self
    }

    pub(crate) fn insert(self, offset: usize, text: impl Into<String>) -> Self {
        self.replace(Span::at(offset), text)
    }

    pub(crate) fn wrap(self, span: Span, before: impl Into<String>, after: impl Into<String>) -> Self {
        self.insert(span.start, before).insert(span.end, after)
    }

    /// With the edits of another repair too.
    pub(crate) fn and(mut self, other: Repair) -> Self {
        self.edits.extend(other.edits);
        self
    }

    pub(crate) fn titled(mut self, title: impl Into<String>) -> Self {
        self.fix.title = title.into();
        self
    }

    pub(crate) fn patch(mut self, operations: impl IntoIterator<Item = PatchOperation>) -> Self {
        self.fix.patch.extend(operations);
        self
    }

    pub(crate) fn into_fix(mut self, source: &MappedText) -> Option<Fix> {
        if self.edits.len() > MAX_EDITS {
            return None;
        }
        self.edits.sort_by_key(|(span, _)| *span);
        // Edits that meet become one, so that the order in which a client makes them cannot matter.
        self.edits.dedup_by(|(later, added), (earlier, text)| {
            let meet = earlier.end == later.start;
            if meet {
                earlier.end = later.end;
                text.push_str(added);
            }
            meet
        });
        for (span, text) in self.edits.iter().filter(|(span, text)| span.of(&source.text) != text) {
            self.fix.edits.push(source.edit(*span, text)?);
        }
        (!self.fix.edits.is_empty() || !self.fix.patch.is_empty()).then_some(self.fix)
    }
}

impl From<Fix> for Repair {
    fn from(fix: Fix) -> Self {
        Self { edits: Vec::new(), fix }
    }
}

impl Finding {
    /// Says that its spans count in the HCL file that holds `span`.
    pub(crate) fn in_file_of(self, span: &wadi_hcl::Span) -> Self {
        self.in_file(span.source.name().into())
    }

    pub(crate) fn in_file(self, file: Rc<str>) -> Self {
        Self { file: Some(file), ..self }
    }

    pub(crate) fn moved_to(self, span: Span) -> Self {
        Self { span, ..self }
    }

    pub(crate) fn severity(mut self, severity: Severity) -> Self {
        self.diagnostic.severity = severity;
        self
    }

    /// A warning where the mistake is all but sure, and else a hint.
    pub(crate) fn sure(self, sure: bool) -> Self {
        self.severity(if sure { Severity::Warning } else { Severity::Hint })
    }

    pub(crate) fn types(mut self, expected: &str, actual: &str) -> Self {
        self.diagnostic.types = Some(TypeMismatch { expected: expected.into(), actual: actual.into() });
        self
    }

    pub(crate) fn pointer(mut self, pointer: impl Into<Option<String>>) -> Self {
        self.diagnostic.pointer = pointer.into();
        self
    }

    /// Says that the problem is only that this data is absent.
    pub(crate) fn absent(mut self, what: impl Into<String>) -> Self {
        self.diagnostic.absent = Some(what.into());
        self
    }

    pub(crate) fn related(mut self, title: impl Into<String>, span: Span) -> Self {
        self.related.push((title.into(), span));
        self
    }

    /// Adds a fix to try, after those added before.
    pub(crate) fn repair(self, repair: impl Into<Option<Repair>>) -> Self {
        self.repairs(repair.into())
    }

    pub(crate) fn repairs(mut self, repairs: impl IntoIterator<Item = Repair>) -> Self {
        self.repairs.extend(repairs);
        self
    }

    /// Adds the fixes of a problem that this one takes the place of.
    pub(crate) fn repairs_of(self, other: &Finding) -> Self {
        self.repairs(other.repairs.iter().cloned())
    }

    /// The diagnostic of a problem in HCL.
    pub(crate) fn locate(self, locator: &Locator<'_>) -> Diagnostic {
        let whole = locator.whole(self.file.as_deref().unwrap_or_default());
        self.locate_in(&whole, locator)
    }

    /// The diagnostic in the files that the person edits. Repairs that cannot be typed there are left out.
    pub(crate) fn locate_in(self, source: &MappedText, locator: &Locator<'_>) -> Diagnostic {
        let place = |span| locator.place_in(source, span);
        let mut diagnostic = self.diagnostic;
        diagnostic.place = place(self.span);
        diagnostic.related.extend(self.related.into_iter().map(|(title, span)| Related {
            title,
            place: place(span),
            pointer: None,
        }));
        diagnostic.fixes.extend(self.repairs.into_iter().filter_map(|repair| repair.into_fix(source)));
        diagnostic
    }
}
