//! A rendered pack, with the way back from its output to its templates.

use std::rc::Rc;

use wadi_pack::folder::OUTPUTS;
use wadi_pack::{Rendered, TemplateFile};
use wadi_scenario::Scenario;
use wadi_stores::Entry;
use wadi_template::syntax::{Mistake, Source, Template};
use wadi_template::{ParseError, Span, Templates, Write};

use crate::dialect::Dialect;
use crate::run::template::{Pass, TaskResult, is_wadis_own};
use crate::source::{Location, MappedText, Quoting, Segment, Spelling};

pub(crate) struct RenderedPack {
    /// In the order of their names, and then `outputs.tpl`.
    pub(crate) files: Vec<Rc<PackFile>>,
    pub(crate) templates: Templates,
    pub(crate) parse_errors: Vec<ParseError>,
    pub(crate) runs: Vec<FileRun>,
    origins: Vec<Entry>,
}

/// One of the files that are parsed as templates.
pub(crate) struct PackFile {
    template: TemplateFile,
    pub(crate) source: MappedText,
}

impl std::ops::Deref for PackFile {
    type Target = TemplateFile;

    fn deref(&self) -> &TemplateFile {
        &self.template
    }
}

pub(crate) struct FileRun {
    pub(crate) file: Rc<PackFile>,
    /// It may have run through other files too.
    pub(crate) pass: Pass,
}

impl PackFile {
    fn new(template: TemplateFile, scenario: &Scenario) -> Self {
        let (length, whole) = (template.text.len(), scenario.files.get(&template.path).map_or(0, String::len));
        let mut source = MappedText::file(&template.path, &template.text);
        // The text lacks the file's byte order mark.
        source.segments.iter_mut().for_each(|all| all.typed.span = Span::new(whole.saturating_sub(length), whole));
        Self { template, source }
    }

    /// Whether it is `outputs.tpl`, which no render depends on.
    pub(crate) fn is_after_run(&self) -> bool {
        self.name == OUTPUTS
    }
}

impl FileRun {
    /// Whether `nomad-pack render` prints it.
    pub(super) fn is_output(&self) -> bool {
        !self.file.is_after_run() && !wadi_pack::output::is_blank(&self.pass.output)
    }

    pub(crate) fn text(&self) -> Vec<u8> {
        wadi_pack::output::text(&self.pass.output)
    }
}

/// A stretch of a file's output, after nomad-pack has deleted `<no value>` from it.
pub(crate) struct Stretch<'a> {
    pub(crate) bytes: &'a [u8],
    /// None past the end of a very long trace.
    pub(crate) write: Option<&'a Write>,
    pub(crate) typed: Location,
    pub(crate) is_verbatim: bool,
}

impl RenderedPack {
    pub(crate) fn new(rendered: Rendered, scenario: &Scenario) -> Self {
        let Rendered { files, templates, mut parse_errors, mut runs, outputs, origins } = rendered;
        match outputs {
            Some(Ok(run)) => runs.push(run),
            Some(Err(error)) => parse_errors.push(*error),
            None => {}
        }
        let files: Vec<_> = files.into_iter().map(|file| Rc::new(PackFile::new(file, scenario))).collect();
        let adopt = |wadi_pack::Run { file, execution }| FileRun { file: files[file].clone(), pass: execution.into() };
        let runs = runs.into_iter().map(adopt).collect();
        Self { files, templates, parse_errors, runs, origins }
    }

    pub(crate) fn file_of(&self, source: &Source) -> Option<&PackFile> {
        let wanted = (source.name == OUTPUTS, &source.name);
        let index = self.files.binary_search_by_key(&wanted, |file| (file.is_after_run(), &file.name)).ok()?;
        Some(&self.files[index])
    }

    /// The templates that one file defines.
    pub(crate) fn templates_of(&self, file: &PackFile) -> impl Iterator<Item = &Template> {
        self.templates.iter().filter(|template| template.source.name == file.name)
    }

    /// What keeps the pack from rendering, if one of its templates does.
    pub(crate) fn failure(&self, dialect: &Dialect) -> Option<TaskResult> {
        if let Some(error) = self.parse_errors.first().filter(|error| error.source.name != OUTPUTS) {
            return Some(match error.mistake {
                Mistake::Limit(_) => TaskResult::unknown(error),
                _ => TaskResult::Failed((dialect.errors.parse)(&error.source.name, error)),
            });
        }
        let errors = self.runs.iter().filter(|run| !run.file.is_after_run()).filter_map(|run| run.pass.error.as_ref());
        Some(match errors.min_by_key(|error| is_wadis_own(error))? {
            error if is_wadis_own(error) => TaskResult::unknown(&error.reason()),
            error => {
                TaskResult::Failed((dialect.errors.execution)(&error.source.name, &wadi_pack::shortened_message(error)))
            }
        })
    }

    /// The runs that `nomad-pack render` prints.
    pub(crate) fn outputs(&self) -> impl Iterator<Item = &FileRun> {
        self.runs.iter().filter(|run| run.is_output())
    }

    /// What `outputs.tpl` renders. Nothing is deleted from it.
    pub(crate) fn after_run(&self) -> Option<Vec<u8>> {
        let last = &self.runs.last().filter(|it| it.file.is_after_run())?.pass;
        last.error.is_none().then(|| last.output.clone())
    }

    /// Every store entry that a template's calls have had a value from.
    pub(crate) fn entries(&self) -> &[Entry] {
        &self.origins
    }

    /// The store entries that a write's value was made from.
    pub(crate) fn pointers(&self, run: &FileRun, write: &Write) -> Vec<String> {
        let origins = run.pass.record.origins(write);
        let mut pointers: Vec<_> = origins.iter().filter_map(|it| Some(self.origins.get(it.mark)?.pointer())).collect();
        pointers.dedup();
        pointers
    }

    /// A run's text, piece by piece and without gaps.
    pub(crate) fn stretches<'a>(&self, FileRun { file, pass }: &'a FileRun) -> Vec<Stretch<'a>> {
        let (output, writes) = (&pass.output, &pass.record.writes);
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
                    self.file_of(&write.source)?.source.locate(span)
                });
                let typed = typed.unwrap_or_else(|| untraced.clone());
                stretches.push(Stretch { bytes: &output[kept.start..end], write, typed, is_verbatim });
                kept.start = end;
            }
        }
        stretches
    }

    /// A run's text, with one segment for each of its stretches. Bytes that are not UTF-8 become U+FFFD, as they do on
    /// the way to Nomad's API.
    pub(super) fn mapped(&self, run: &FileRun) -> MappedText {
        let mut mapped = MappedText::default();
        for Stretch { bytes, typed, is_verbatim, .. } in self.stretches(run) {
            let start = mapped.text.len();
            mapped.text.push_str(&String::from_utf8_lossy(bytes));
            let spelling = if is_verbatim { Spelling::Verbatim } else { Spelling::Computed };
            let span = Span::new(start, mapped.text.len());
            mapped.segments.push(Segment { span, typed, spelling, quoting: Quoting::Plain });
        }
        mapped
    }
}
