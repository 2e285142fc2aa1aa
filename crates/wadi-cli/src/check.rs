//! `wadi check`.

use std::collections::BTreeSet;
use std::path::PathBuf;

use anyhow::Result;
use serde_json::{Value, json};
use wadi_scenario::{Report, Severity, Status};

use crate::arguments::{Check, CheckFormat, Kind};
use crate::input::Input;
use crate::loader::Loader;
use crate::side_files::Folders;
use crate::terminal::{print, say};
use crate::{Verdict, diagnostics, discover, disk, fix, github};

/// One input and what came of it.
struct Checked {
    input: Input,
    report: Report,
    /// The titles of the fixes that were made.
    fixed: Vec<String>,
    verdict: Verdict,
}

pub(crate) fn run(arguments: &Check) -> Result<Verdict> {
    let (mut verdicts, mut results) = (Vec::new(), Vec::new());
    let mut loader = Loader::new(&arguments.settings);
    for (path, usable) in targets(arguments, &mut loader.folders) {
        let checked = usable.and_then(|()| check(loader.load(&path)?, arguments));
        verdicts.push(checked.as_ref().map_or(Verdict::Unusable, |checked| checked.verdict));
        match (arguments.format, &checked) {
            (CheckFormat::Text, Ok(checked)) => checked.print(),
            (CheckFormat::Text, Err(error)) => diagnostics::print_error(error),
            (CheckFormat::Json, Ok(checked)) => results.push(checked.to_json()),
            (CheckFormat::Json, Err(error)) => {
                results.push(json!({ "path": disk::label(&path), "passed": false, "error": format!("{error:#}") }));
            }
            (CheckFormat::Github, Ok(checked)) => print(github::annotations(&checked.input, &checked.report))?,
            (CheckFormat::Github, Err(error)) => print(github::unusable(&path, error))?,
        }
    }
    let failed = verdicts.iter().filter(|verdict| **verdict != Verdict::Passed).count();
    if arguments.format == CheckFormat::Json {
        print(format!("{:#}\n", json!({ "passed": failed == 0, "results": results })))?;
    } else {
        say(&format!("{} passed, {failed} failed", verdicts.len() - failed));
    }
    Ok(verdicts.into_iter().max().unwrap_or(Verdict::Passed))
}

/// The paths that were named, with each folder replaced by the inputs in it or by the reason why there are none.
fn targets(arguments: &Check, folders: &mut Folders) -> Vec<(PathBuf, Result<()>)> {
    let mut targets = Vec::new();
    for path in &arguments.paths {
        match path.is_dir().then(|| discover::inputs_in(path)) {
            Some(Ok(found)) => targets.extend(without_parts(found, arguments, folders).map(|path| (path, Ok(())))),
            Some(Err(error)) => targets.push((path.clone(), Err(error))),
            None => targets.push((path.clone(), Ok(()))),
        }
    }
    let mut seen = BTreeSet::new();
    targets.retain(|(path, _)| seen.insert(disk::label(path)));
    targets
}

/// Leaves out the templates that a jobspec among the inputs reads: they are checked there, with their own settings.
fn without_parts(
    found: Vec<PathBuf>,
    arguments: &Check,
    folders: &mut Folders,
) -> impl Iterator<Item = PathBuf> + use<> {
    let (mut parts, mut patterns) = (Vec::new(), BTreeSet::new());
    let is_job = |path: &&PathBuf| arguments.settings.mode.or(discover::kind_by_extension(path)) == Some(Kind::Job);
    for (path, jobspec) in found.iter().filter(is_job).filter_map(|path| Some((path, disk::read_text(path).ok()?))) {
        let files = folders.side_files(&jobspec, path.parent().unwrap_or(path));
        let unseen = files.matching.iter().filter(|matches| patterns.insert(matches.pattern.clone()));
        parts.extend(unseen.flat_map(|matches| matches.all()).map(|(_, part)| part.clone()));
        parts.extend(files.named.into_values().chain(arguments.settings.files.iter().map(|(_, part)| part.into())));
    }
    let parts: BTreeSet<_> = parts.iter().filter_map(|part| part.canonicalize().ok()).collect();
    found.into_iter().filter(move |path| {
        !discover::is_template(path) || !path.canonicalize().is_ok_and(|path| parts.contains(&path))
    })
}

fn check(mut input: Input, arguments: &Check) -> Result<Checked> {
    let (mut report, mut fixed) = (input.render(), Vec::new());
    if arguments.fix {
        fixed = fix::apply_and_save(&mut input, report)?;
        report = input.render();
    }
    let renders = report.jobs.values().chain([&report]).all(|report| report.status == Status::Rendered);
    let warns = diagnostics::all(&report).any(|diagnostic| diagnostic.severity == Severity::Warning);
    let verdict = if renders && !(warns && arguments.deny_warnings) { Verdict::Passed } else { Verdict::Failed };
    Ok(Checked { input, report, fixed, verdict })
}

impl Checked {
    fn print(&self) {
        self.fixed.iter().for_each(|title| say(&format!("fixed   {}: {title}", self.input.label)));
        diagnostics::note_placeholders(&self.input.scenario);
        diagnostics::print(&self.input, &self.report);
        say(&format!("{} {}", if self.verdict == Verdict::Passed { "ok     " } else { "FAILED " }, self.input.label));
    }

    /// Rendered files and unredacted messages are left out, since a build's log is often public.
    fn to_json(&self) -> Value {
        let mut diagnostics = json!(diagnostics::all(&self.report).collect::<Vec<_>>());
        self.make_public(&mut diagnostics);
        let jobs: Value = self.report.jobs.iter().map(|(name, job)| (name.clone(), json!(job.status))).collect();
        json!({
            "path": self.input.label, "passed": self.verdict == Verdict::Passed, "status": self.report.status,
            "message": self.report.message, "missing": self.report.missing, "jobs": jobs, "diagnostics": diagnostics,
            "fixed": self.fixed,
        })
    }

    /// Gives each place and edit the path of its file on disk, and drops what Nomad would redact.
    fn make_public(&self, value: &mut Value) {
        match value {
            Value::Array(items) => items.iter_mut().for_each(|item| self.make_public(item)),
            Value::Object(fields) => {
                fields.remove("unredacted");
                for (name, value) in fields {
                    match (name.as_str(), value) {
                        ("file", Value::String(file)) => *file = self.input.label_of(file),
                        ("related" | "fixes" | "edits", nested) => self.make_public(nested),
                        _ => {}
                    }
                }
            }
            _ => {}
        }
    }
}
