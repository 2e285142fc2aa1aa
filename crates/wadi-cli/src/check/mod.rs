//! `wadi check`.

mod fix;
mod github;
mod json;
mod short;
mod summary;
mod upgrade;

use std::path::{Path, PathBuf};

use anyhow::{Error, Result, ensure};
use serde_json::{Value, json};
use wadi_scenario::{Place, Report, Severity, Status};

use self::summary::{Cause, Summary};
use crate::arguments::{Check, CheckFormat};
use crate::discover::{self, Survey};
use crate::disk::{self, Buffers};
use crate::input::Input;
use crate::loader::Loader;
use crate::terminal::{print, say};
use crate::{Verdict, diagnostics, secrets, shown, steps};

/// One input and what came of it.
struct Checked {
    input: Input,
    /// As it may be printed.
    report: Report,
    /// The titles of the fixes that were made.
    fixed: Vec<String>,
    /// Why it failed, if it did.
    cause: Option<Cause>,
}

/// A line of a project file that had no effect.
struct Unused {
    file: String,
    line: usize,
    title: String,
}

const UNUSED: &str = "unused-setting";

pub(crate) fn run(arguments: &Check) -> Result<Verdict> {
    let (paths, buffers) = paths_and_buffers(arguments)?;
    let mut loader = Loader::new(&arguments.settings, buffers);
    let mut output = Output { arguments, summary: Summary::default(), results: Vec::new() };
    let survey = Survey::of(&paths, &mut loader)
        .unwrap_or_else(|error| Survey { unusable: vec![(paths[0].clone(), error)], ..Survey::default() });
    if let Some(target) = arguments.upgrade_to {
        return upgrade::run(arguments, target, &survey, &mut loader);
    }
    for path in &survey.inputs {
        match loader.load(path).and_then(|input| check(input, arguments)) {
            Ok(checked) => output.checked(checked)?,
            Err(error) => output.unusable(path, &error)?,
        }
    }
    survey.unusable.iter().try_for_each(|(path, error)| output.unusable(path, error))?;
    let is_whole = !output.summary.has(Cause::Unusable);
    let unused = if is_whole { unused_settings(&loader, &paths, &survey) } else { Vec::new() };
    output.finish(&survey, &unused)
}

/// With `--stdin-filename`, standard input stands in for that file. A file of a pack is checked with its pack.
fn paths_and_buffers(arguments: &Check) -> Result<(Vec<PathBuf>, Buffers)> {
    let (mut paths, mut buffers) = (arguments.paths.clone(), Buffers::default());
    if let Some(file) = &arguments.stdin_filename {
        let is_piped = paths.iter().any(|path| disk::is_standard_input(path));
        ensure!(is_piped || paths == [Path::new(".")], "--stdin-filename needs - among the paths");
        buffers.insert(file, disk::read_text(Path::new("-"))?);
        let named = discover::pack_around(file).unwrap_or(file).to_owned();
        paths
            .iter_mut()
            .filter(|path| !is_piped || disk::is_standard_input(path))
            .for_each(|path| path.clone_from(&named));
    }
    Ok((paths, buffers))
}

fn check(mut input: Input, arguments: &Check) -> Result<Checked> {
    let (mut report, mut fixed) = (input.render(), Vec::new());
    if arguments.fix || arguments.unsafe_fixes {
        fixed = fix::apply_and_save(&mut input, report, arguments)?;
        report = input.render();
    }
    let cause = cause_of_failure(&report, arguments.deny_warnings || input.setup.deny_warnings == Some(true));
    let report = shown::for_a_log(&input, report, arguments.log.show_secrets);
    Ok(Checked { input, report, fixed, cause })
}

fn cause_of_failure(report: &Report, deny_warnings: bool) -> Option<Cause> {
    let of = |severity| shown::all(report).filter(move |diagnostic| diagnostic.severity == severity);
    let only_lacks_data =
        of(Severity::Error).next().is_some() && of(Severity::Error).all(|error| error.absent.is_some());
    match shown::status(report) {
        Status::Rendered => (deny_warnings && of(Severity::Warning).next().is_some()).then_some(Cause::Warnings),
        _ if only_lacks_data => Some(Cause::AbsentData),
        Status::Unknown => Some(Cause::Undecided),
        _ => Some(Cause::Fault),
    }
}

/// Only a search of a project's whole folder can tell that a setting has no use.
fn unused_settings(loader: &Loader<'_>, paths: &[PathBuf], survey: &Survey) -> Vec<Unused> {
    let mut unused = Vec::new();
    for project in loader.projects.all() {
        if let Some(file) = &project.file
            && paths.iter().any(|path| project.root.starts_with(disk::absolute(path)))
        {
            // This counts the globs of data sets as used where they match.
            survey.inputs.iter().for_each(|path| drop(project.data_sets_of(path)));
            let file = disk::label(&disk::from_here(file));
            unused.extend(project.unused().map(|it| Unused {
                file: file.clone(),
                line: it.line,
                title: it.complaint.clone(),
            }));
        }
    }
    unused
}

impl Checked {
    fn never_ran(&self) -> impl Iterator<Item = &Place> {
        self.report.jobs.values().chain([&self.report]).flat_map(|report| &report.never_ran)
    }

    fn print(&self, is_verbose: bool) {
        diagnostics::note_placeholders(&self.input.scenario);
        diagnostics::print(&self.input, &self.report, if is_verbose { usize::MAX } else { 0 });
        if is_verbose {
            diagnostics::note_assumed(&self.report);
            self.never_ran().for_each(|place| say(&format!("note: never ran: {}", self.input.position(place))));
        }
        if is_verbose || self.cause.is_some() {
            steps::note(&self.report);
        }
        say(&format!("{} {}", if self.cause.is_none() { "ok     " } else { "FAILED " }, self.input.label));
    }
}

/// Prints in the chosen format as results come, and keeps count.
struct Output<'a> {
    arguments: &'a Check,
    summary: Summary,
    results: Vec<Value>,
}

impl Output<'_> {
    fn checked(&mut self, mut checked: Checked) -> Result<()> {
        self.summary.add(&checked);
        if self.arguments.format == CheckFormat::Text && !self.arguments.log.verbose {
            self.summary.fold_hints(&mut checked.report);
        }
        if self.arguments.format != CheckFormat::Json {
            checked.fixed.iter().for_each(|title| say(&format!("fixed   {}: {title}", checked.input.label)));
        }
        match self.arguments.format {
            CheckFormat::Text => checked.print(self.arguments.log.verbose),
            CheckFormat::Json => self.results.push(json::result(&checked)),
            CheckFormat::Github => print(github::annotations(&checked.input, &checked.report))?,
            CheckFormat::Short => print(short::lines(&checked.input, &checked.report))?,
        }
        Ok(())
    }

    fn unusable(&mut self, path: &Path, error: &Error) -> Result<()> {
        self.summary.fail(Cause::Unusable);
        let error = if self.arguments.log.show_secrets { error } else { &secrets::without_value(error) };
        match self.arguments.format {
            CheckFormat::Text => diagnostics::print_error(error),
            CheckFormat::Json => {
                self.results.push(json!({ "path": disk::label(path), "passed": false, "error": format!("{error:#}") }));
            }
            CheckFormat::Github => print(github::unusable(path, error))?,
            CheckFormat::Short => print(short::unusable(path, error))?,
        }
        Ok(())
    }

    fn finish(self, survey: &Survey, unused: &[Unused]) -> Result<Verdict> {
        let verdict = self.summary.verdict();
        match self.arguments.format {
            CheckFormat::Json => {
                print(format!(
                    "{:#}\n",
                    json::whole(verdict == Verdict::Passed, &self.results, &survey.skipped, unused)
                ))?;
                return Ok(verdict);
            }
            CheckFormat::Text => unused.iter().for_each(|unused| say(short::unused(unused).trim_end())),
            CheckFormat::Github => print(unused.iter().map(github::unused).collect::<String>())?,
            CheckFormat::Short => print(unused.iter().map(short::unused).collect::<String>())?,
        }
        diagnostics::note_skipped(&survey.skipped, self.arguments.log.verbose);
        self.summary.print(survey.skipped.len(), self.arguments.log.verbose);
        Ok(verdict)
    }
}
