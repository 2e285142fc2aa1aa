//! Prints problems as a compiler does.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use annotate_snippets::{AnnotationKind, Element, Group, Level, Origin, Patch, Renderer, Snippet};
use wadi_scenario::{Fix, PatchOperation, Place, Report, Scenario, Severity};
use wadi_stores::{Entry, Stores, pointer};

use crate::discover::Skipped;
use crate::disk;
use crate::input::Input;
use crate::shown::{self, FEW, Problem, all, counted, first_few};
use crate::terminal::{self, printable, printable_line, printable_source};

pub(crate) fn print_error(error: &anyhow::Error) {
    let title = Level::ERROR.primary_title(printable(&format!("{error:#}")));
    terminal::report(&Renderer::styled().render(&[Group::with_title(title)]));
}

pub(crate) fn note_placeholders(scenario: &Scenario) {
    let labels: Vec<_> = scenario.placeholders().into_iter().map(|placeholder| placeholder.label).collect();
    if !labels.is_empty() {
        terminal::say(&format!("note: these values are placeholders: {}", first_few(&labels)));
    }
}

pub(crate) fn note_assumed(report: &Report) {
    let mut names: Vec<_> = report.assumed.iter().map(name_of_added).collect();
    names.dedup();
    if !names.is_empty() {
        terminal::say(&format!("note: placeholders were assumed for {}", first_few(&names)));
    }
}

pub(crate) fn path_of(operation: &PatchOperation) -> &str {
    let (PatchOperation::Add { path, .. } | PatchOperation::Replace { path, .. } | PatchOperation::Remove { path }) =
        operation;
    path
}

/// What a step of a patch adds, such as `Consul key app/port`.
pub(crate) fn name_of_added(operation: &PatchOperation) -> String {
    let field = |name: &str| match operation {
        PatchOperation::Add { value, .. } => value[name].as_str().unwrap_or_default(),
        _ => "",
    };
    let steps = pointer::steps(path_of(operation)).unwrap_or_default();
    match steps.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["stores", "consul", "services", "-"] => format!("Consul service {}", field("name")),
        ["stores", "nomad", "services", "-"] => format!("Nomad service {}", field("name")),
        ["stores", "nomad", "variables", "-"] => format!("Nomad variable {}", field("path")),
        ["stores", "vault", "mounts", mount] => format!("Vault mount {mount}"),
        ["vars", name] => format!("variable {name}"),
        ["files", name] => format!("file {name}"),
        ["env", name] => format!("environment variable {name}"),
        _ => Entry::from_pointer(path_of(operation))
            .map_or_else(|| steps.join("."), |entry| entry.label(&Stores::default())),
    }
}

/// A job that goes unchecked is always named.
pub(crate) fn note_skipped(skipped: &[Skipped], is_verbose: bool) {
    for Skipped { path, reason, .. } in skipped.iter().filter(|skipped| is_verbose || skipped.is_unexpanded) {
        terminal::say(&format!("skipped {}: {reason}", disk::label(path)));
    }
}

/// If more than `most_explained` entries of mock data are absent, they are only listed.
pub(crate) fn print(input: &Input, report: &Report, most_explained: usize) {
    let mut problems = shown::problems(report);
    if problems.is_empty() {
        return;
    }
    let is_absent = |problem: &Problem<'_>| problem.diagnostic.absent.is_some();
    let are_listed = problems.iter().filter(|problem| is_absent(problem)).count() > most_explained;
    let listed: Vec<_> = problems.extract_if(.., |problem| are_listed && is_absent(problem)).collect();
    let texts = input.scenario.files.iter().map(|(name, text)| (name.as_str(), printable_source(text))).collect();
    let sources = Sources { input, texts };
    for problem in &problems {
        let fixes = problem.diagnostic.fixes.iter().map(|fix| sources.fix(fix));
        let groups: Vec<_> = [sources.problem(problem)].into_iter().chain(fixes).collect();
        terminal::report(&format!("{}\n", Renderer::styled().render(&groups)));
    }
    list_absent(input, &listed);
    let is_named = |name: &str| all(report).any(|found| found.message.as_ref().is_some_and(|said| said.contains(name)));
    for (_, reason) in input.left_out.iter().filter(|(name, _)| is_named(name)) {
        terminal::say(&format!("note: a file was left out: {reason}"));
    }
}

fn list_absent(input: &Input, problems: &[Problem<'_>]) {
    let mut seen = BTreeSet::new();
    let entries = problems.iter().filter_map(|problem| Some((problem.diagnostic.absent.as_ref()?, problem.diagnostic)));
    let entries: Vec<_> = entries.filter(|(name, _)| seen.insert(*name)).collect();
    if entries.is_empty() {
        return;
    }
    let title = format!("the mock data lacks {} for {}", counted(entries.len(), "entry", "entries"), input.label);
    terminal::report(
        &Renderer::styled().render(&[Group::with_title(Level::ERROR.primary_title(printable_line(&title)))]),
    );
    for (name, diagnostic) in entries.iter().take(FEW) {
        let place = diagnostic.place.as_ref().map(|place| format!(" at {}", input.position(place)));
        terminal::say(&format!("  {name}{} [{}]", place.unwrap_or_default(), diagnostic.code));
    }
    if entries.len() > FEW {
        terminal::say(&format!("  and {} more, which `wadi check --verbose` explains", entries.len() - FEW));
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

    fn problem<'a>(&'a self, problem: &Problem<'a>) -> Group<'a> {
        let diagnostic = problem.diagnostic;
        let level = match diagnostic.severity {
            Severity::Error => Level::ERROR,
            Severity::Warning => Level::WARNING,
            Severity::Hint => Level::HELP.with_name("hint"),
        };
        let mut group = Group::with_title(level.primary_title(printable(&diagnostic.title)).id(&diagnostic.code));
        let mut notes = Vec::from_iter(problem.context());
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
