//! A rendered pack in the engine's own terms, so that the checks and assists of a task's template work on it.

use std::cell::LazyCell;
use std::rc::Rc;

use wadi_pack::folder::OUTPUTS;
use wadi_pack::{DELIMITERS, Rendered, TemplateFile};
use wadi_scenario::{Scenario, Status};
use wadi_stores::Entry;
use wadi_template::syntax::{Mistake, Source};
use wadi_template::{ParseError, Span, Templates, Write};

use crate::checks::outline::Outline;
use crate::source::{Location, MappedText, Quoting, Segment, Spelling};
use crate::task::{Ending, Pass, Run, Task, TemplateBlock, Variables, is_wadis_own};

pub(crate) struct Outcome {
    /// In the order of their names, and then `outputs.tpl`.
    pub(super) files: Vec<Rc<File>>,
    pub(super) templates: Rc<Templates>,
    pub(super) parse_errors: Vec<ParseError>,
    pub(super) runs: Vec<FileRun>,
    /// A task with nothing in it, as nomad-pack runs outside any.
    pub(super) task: Task,
    origins: Vec<Entry>,
}

/// One of the files that are parsed as templates.
pub(super) struct File {
    template: TemplateFile,
    pub(super) block: TemplateBlock,
}

impl std::ops::Deref for File {
    type Target = TemplateFile;

    fn deref(&self) -> &TemplateFile {
        &self.template
    }
}

pub(super) struct FileRun {
    pub(super) file: Rc<File>,
    /// Its one pass may have run through other files too.
    pub(super) run: Run,
}

impl File {
    fn new(template: TemplateFile, scenario: &Scenario) -> Self {
        let (length, whole) = (template.text.len(), scenario.files.get(&template.path).map_or(0, String::len));
        let mut source = MappedText::file(&template.path, &template.text);
        // The text lacks the file's byte order mark.
        source.segments.iter_mut().for_each(|all| all.typed.span = Span::new(whole.saturating_sub(length), whole));
        let block = TemplateBlock {
            left_delimiter: DELIMITERS.left.into(),
            right_delimiter: DELIMITERS.right.into(),
            in_pack: true,
            ..TemplateBlock::new(source, template.output_name(), template.output_name())
        };
        Self { template, block }
    }

    /// Whether it is `outputs.tpl`, which no render depends on.
    pub(super) fn is_after_run(&self) -> bool {
        self.name == OUTPUTS
    }
}

impl FileRun {
    pub(super) fn text(&self) -> Vec<u8> {
        wadi_pack::output::text(&self.run.last.output)
    }
}

/// A stretch of a file's output, after nomad-pack has deleted `<no value>` from it.
pub(super) struct Stretch<'a> {
    pub(super) bytes: &'a [u8],
    /// None past the end of a very long trace.
    pub(super) write: Option<&'a Write>,
    pub(super) typed: Location,
    pub(super) is_verbatim: bool,
}

impl Outcome {
    pub(super) fn new(rendered: Rendered, scenario: &Scenario) -> Self {
        let Rendered { files, templates, mut parse_errors, mut runs, outputs, origins } = rendered;
        match outputs {
            Some(Ok(run)) => runs.push(run),
            Some(Err(error)) => parse_errors.push(*error),
            None => {}
        }
        let files: Vec<_> = files.into_iter().map(|file| Rc::new(File::new(file, scenario))).collect();
        let templates = Rc::new(templates);
        let adopt = |wadi_pack::Run { file, execution }| {
            let last =
                Pass { output: execution.output, error: execution.error, record: execution.record, reads: Vec::new() };
            let ending =
                last.error.as_ref().map_or(Ending::Rendered, |error| Ending::Failed { redacted: error.to_string() });
            let (earlier, later, reads, written) = Default::default();
            let run = Run { templates: templates.clone(), ending, earlier, last, later, reads, written };
            FileRun { file: files[file].clone(), run }
        };
        let runs = runs.into_iter().map(adopt).collect();
        let env = LazyCell::new(Box::new(Variables::new) as Box<dyn FnOnce() -> Variables>);
        let task = Task { env, access: Default::default(), files: Default::default(), grant_vault: None };
        Self { files, templates, parse_errors, runs, task, origins }
    }

    pub(super) fn file_of(&self, source: &Source) -> Option<&File> {
        let wanted = (source.name == OUTPUTS, &source.name);
        let index = self.files.binary_search_by_key(&wanted, |file| (file.is_after_run(), &file.name)).ok()?;
        Some(&self.files[index])
    }

    pub(super) fn outline(&self, file: &File) -> Outline<'_> {
        Outline::of(self.templates.iter().filter(|template| template.source.name == file.name))
    }

    /// The status and nomad-pack's words, where a template keeps the pack from rendering.
    pub(super) fn failure(&self) -> Option<(Status, String)> {
        let unknown = |reason: String| (Status::Unknown, format!("Wadi cannot tell: {reason}"));
        if let Some(error) = self.parse_errors.first().filter(|error| error.source.name != OUTPUTS) {
            let is_limit = matches!(error.mistake, Mistake::Limit(_));
            return Some(if is_limit { unknown(error.to_string()) } else { (Status::Failed, error.to_string()) });
        }
        let errors =
            self.runs.iter().filter(|run| !run.file.is_after_run()).filter_map(|it| it.run.last.error.as_ref());
        let error = errors.min_by_key(|error| is_wadis_own(error))?;
        Some(if is_wadis_own(error) {
            unknown(error.reason())
        } else {
            (Status::Failed, wadi_pack::shortened_message(error))
        })
    }

    /// The runs that `nomad-pack render` prints.
    pub(super) fn outputs(&self) -> impl Iterator<Item = &FileRun> {
        self.runs.iter().filter(|it| !it.file.is_after_run() && !wadi_pack::output::is_blank(&it.run.last.output))
    }

    /// What `outputs.tpl` renders. Nothing is deleted from it.
    pub(super) fn after_run(&self) -> Option<Vec<u8>> {
        let last = &self.runs.last().filter(|it| it.file.is_after_run())?.run.last;
        last.error.is_none().then(|| last.output.clone())
    }

    /// Every store entry that a template's calls have had a value from.
    pub(super) fn entries(&self) -> &[Entry] {
        &self.origins
    }

    /// The store entries that a write's value was made from.
    pub(super) fn pointers(&self, run: &FileRun, write: &Write) -> Vec<String> {
        let origins = run.run.last.record.origins(write);
        let mut pointers: Vec<_> = origins.iter().filter_map(|it| Some(self.origins.get(it.mark)?.pointer())).collect();
        pointers.dedup();
        pointers
    }

    /// A run's text, piece by piece and without gaps.
    pub(super) fn stretches<'a>(&self, FileRun { file, run }: &'a FileRun) -> Vec<Stretch<'a>> {
        let (output, writes) = (&run.last.output, &run.last.record.writes);
        let untraced = Location { file: file.path.as_str().into(), span: Span::default() };
        let mut stretches = Vec::new();
        for mut kept in wadi_pack::output::kept(output) {
            while !kept.is_empty() {
                let write = writes.get(writes.partition_point(|write| write.output.end <= kept.start));
                let end = write.map_or(kept.end, |write| write.output.end.min(kept.end));
                let is_verbatim = write.is_some_and(|write| write.node.is_none());
                let typed = write.and_then(|write| {
                    let start = write.span.start + kept.start.saturating_sub(write.output.start);
                    let span = if is_verbatim { Span::new(start, start + end - kept.start) } else { write.span };
                    self.file_of(&write.source)?.block.source.locate(span)
                });
                let typed = typed.unwrap_or_else(|| untraced.clone());
                stretches.push(Stretch { bytes: &output[kept.start..end], write, typed, is_verbatim });
                kept.start = end;
            }
        }
        stretches
    }
}

/// The text of some stretches, with one segment for each. Bytes that are not UTF-8 become U+FFFD, as they do on the
/// way to Nomad's API.
pub(super) fn mapped(stretches: &[Stretch<'_>]) -> MappedText {
    let mut mapped = MappedText { text: String::new(), segments: Vec::new() };
    for Stretch { bytes, typed, is_verbatim, .. } in stretches {
        let start = mapped.text.len();
        mapped.text.push_str(&String::from_utf8_lossy(bytes));
        mapped.segments.push(Segment {
            span: Span::new(start, mapped.text.len()),
            typed: typed.clone(),
            spelling: if *is_verbatim { Spelling::Verbatim } else { Spelling::Computed },
            quoting: Quoting::Plain,
        });
    }
    mapped
}
