//! Prints problems as a compiler does.

use std::collections::BTreeMap;
use std::ops::Range;

use annotate_snippets::{AnnotationKind, Element, Group, Level, Origin, Patch, Renderer, Snippet};
use wadi_scenario::{Diagnostic, Fix, Place, Report, Scenario, Severity};

use crate::input::Input;
use crate::terminal::{self, printable, printable_line, printable_source};

/// A report's own diagnostics, then those of a pack's jobs.
pub(crate) fn all(report: &Report) -> impl Iterator<Item = &Diagnostic> {
    report.diagnostics.iter().chain(report.jobs.values().flat_map(|job| &job.diagnostics))
}

/// The group, task and template that a problem belongs to.
pub(crate) fn context(diagnostic: &Diagnostic) -> Option<String> {
    let parts = [("group", &diagnostic.group), ("task", &diagnostic.task), ("template", &diagnostic.template)];
    let parts: Vec<_> = parts.iter().filter_map(|(kind, name)| Some(format!("{kind} `{}`", name.as_ref()?))).collect();
    (!parts.is_empty()).then(|| format!("in {}", parts.join(", ")))
}

pub(crate) fn print_error(error: &anyhow::Error) {
    let title = Level::ERROR.primary_title(printable(&format!("{error:#}")));
    terminal::report(&Renderer::styled().render(&[Group::with_title(title)]));
}

pub(crate) fn note_placeholders(scenario: &Scenario) {
    const NAMED: usize = 10;
    let labels: Vec<_> = scenario.placeholders().into_iter().map(|placeholder| placeholder.label).collect();
    if !labels.is_empty() {
        let (named, others) = labels.split_at(NAMED.min(labels.len()));
        let rest = if others.is_empty() { String::new() } else { format!(", and {} more", others.len()) };
        terminal::say(&format!("note: these values are placeholders: {}{rest}", named.join(", ")));
    }
}

pub(crate) fn print(input: &Input, report: &Report) {
    if all(report).next().is_none() {
        return;
    }
    let texts = input.scenario.files.iter().map(|(name, text)| (name.as_str(), printable_source(text))).collect();
    let sources = Sources { input, texts };
    for diagnostic in all(report) {
        let groups: Vec<_> = [sources.problem(diagnostic)]
            .into_iter()
            .chain(diagnostic.fixes.iter().map(|fix| sources.fix(fix)))
            .collect();
        terminal::report(&format!("{}\n", Renderer::styled().render(&groups)));
    }
    let is_named = |name: &str| all(report).any(|found| found.message.as_ref().is_some_and(|said| said.contains(name)));
    for (_, reason) in input.left_out.iter().filter(|(name, _)| is_named(name)) {
        terminal::say(&format!("note: a file was left out: {reason}"));
    }
}

struct Sources<'a> {
    input: &'a Input,
    texts: BTreeMap<&'a str, String>,
}

/// A place to underline.
struct Mark<'a> {
    place: &'a Place,
    kind: AnnotationKind,
    label: Option<String>,
}

impl Sources<'_> {
    fn holds(&self, file: &str, span: Range<usize>) -> bool {
        self.texts.get(file).is_some_and(|text| text.get(span).is_some())
    }

    /// The file's snippet, if the span lies in it.
    fn snippet<T: Clone>(&self, file: &str, span: Range<usize>) -> Option<Snippet<'_, T>> {
        self.holds(file, span).then(|| Snippet::source(self.texts[file].as_str()).path(self.label(file)))
    }

    /// The lines around marks of one file, or only the first one's position where the text is not at hand.
    fn marked(&self, marks: &[Mark<'_>]) -> Element<'_> {
        let first = marks[0].place;
        let Some(snippet) = self.snippet(&first.file, first.start..first.end) else {
            return Origin::path(self.label(&first.file)).line(first.line).char_column(first.column).into();
        };
        let fitting = marks.iter().filter(|Mark { place, .. }| self.holds(&place.file, place.start..place.end));
        let annotate = |Mark { place, kind, label }: &Mark<'_>| {
            kind.span(place.start..place.end).label(label.as_deref().map(printable_line))
        };
        snippet.annotations(fitting.map(annotate)).into()
    }

    fn label(&self, file: &str) -> String {
        match &self.input.document {
            Some(_) if !self.input.paths.contains_key(file) => {
                printable_line(&format!("{} › {file}", self.input.label))
            }
            _ => printable_line(&self.input.label_of(file)),
        }
    }

    fn problem<'a>(&'a self, diagnostic: &'a Diagnostic) -> Group<'a> {
        let level = match diagnostic.severity {
            Severity::Error => Level::ERROR,
            Severity::Warning => Level::WARNING,
            Severity::Hint => Level::HELP.with_name("hint"),
        };
        let mut group = Group::with_title(level.primary_title(printable(&diagnostic.title)).id(&diagnostic.code));
        let mut notes = Vec::from_iter(context(diagnostic));
        notes.extend(diagnostic.pointer.iter().map(|pointer| format!("in the scenario at {pointer}")));

        let types = diagnostic.types.as_ref().map(|types| format!("expected {}, got {}", types.expected, types.actual));
        let mut marks = Vec::new();
        match &diagnostic.place {
            Some(place) => marks.push(Mark { place, kind: AnnotationKind::Primary, label: types }),
            None => {
                group = group.element(Origin::path(printable_line(&self.input.label)));
                notes.extend(types);
            }
        }
        for related in &diagnostic.related {
            match (&related.place, &related.pointer) {
                (Some(place), _) => {
                    marks.push(Mark { place, kind: AnnotationKind::Context, label: Some(related.title.clone()) })
                }
                (None, Some(pointer)) => notes.push(format!("{}: {pointer}", related.title)),
                (None, None) => notes.push(related.title.clone()),
            }
        }
        let snippets = marks.chunk_by(|left, right| left.place.file == right.place.file);
        group = group.elements(snippets.map(|marks| self.marked(marks)));

        let help =
            Some(&diagnostic.help).filter(|help| !help.is_empty()).map(|help| Level::HELP.message(printable(help)));
        let said =
            diagnostic.message.iter().map(|message| Level::NOTE.with_name("real message").message(printable(message)));
        group.elements(notes.iter().map(|note| Level::NOTE.message(printable(note)))).elements(help).elements(said)
    }

    fn fix<'a>(&'a self, fix: &'a Fix) -> Group<'a> {
        let snippets = fix.edits.chunk_by(|left, right| left.file == right.file).filter_map(|edits| {
            let extent = edits.iter().map(|edit| edit.start).min()?..edits.iter().map(|edit| edit.end).max()?;
            let patches = edits.iter().map(|edit| Patch::new(edit.start..edit.end, printable_source(&edit.text)));
            Some(self.snippet(&edits[0].file, extent)?.patches(patches))
        });
        Group::with_title(Level::HELP.with_name("fix").secondary_title(printable(&fix.title))).elements(snippets)
    }
}
