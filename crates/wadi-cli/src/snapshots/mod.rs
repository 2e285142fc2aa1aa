//! `wadi test`.

mod text;

use std::collections::BTreeSet;
use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use walkdir::WalkDir;

use crate::arguments::Test;
use crate::discover::Survey;
use crate::disk::{self, Buffers};
use crate::loader::Loader;
use crate::project::{DataSet, Project};
use crate::shown::{self, counted};
use crate::terminal::{self, say};
use crate::{Verdict, diagnostics, saving, secrets};

const EXTENSION: &str = "snap";
/// The name of the snapshot of an input that no data set names.
const DEFAULT: &str = "default";

pub(crate) fn run(arguments: &Test) -> Result<Verdict> {
    let mut loader = Loader::new(&arguments.settings, Buffers::default());
    let survey = Survey::of(&arguments.paths, &mut loader)?;
    let mut tester = Tester {
        arguments,
        loader,
        claimed: BTreeSet::new(),
        verdicts: Vec::new(),
        written: 0,
        outdated: 0,
        has_secrets: false,
    };
    for path in &survey.inputs {
        let project = tester.loader.projects.of(path)?;
        for data_set in project.data_sets_of(path) {
            let verdict = tester.test(path, &project, &data_set);
            tester.record(verdict);
        }
    }
    // A folder that has lost its last job may still have snapshots. One that could not be read may still have jobs.
    let is_whole = survey.unusable.iter().all(|(_, error)| error.downcast_ref::<walkdir::Error>().is_none());
    let stale = if is_whole { tester.stale()? } else { BTreeSet::new() };
    for (_, error) in survey.unusable.into_iter().filter(|_| stale.is_empty()) {
        tester.record(Err(error));
    }
    stale.iter().try_for_each(|file| tester.discard(file))?;
    diagnostics::note_skipped(&survey.skipped, arguments.log.verbose);
    tester.print_summary(survey.skipped.len());
    Ok(tester.verdicts.into_iter().max().unwrap_or(Verdict::Passed))
}

struct Tester<'a> {
    arguments: &'a Test,
    loader: Loader<'a>,
    /// The absolute paths of the snapshots that have an input.
    claimed: BTreeSet<PathBuf>,
    verdicts: Vec<Verdict>,
    written: usize,
    /// Failures that `--update` would end.
    outdated: usize,
    has_secrets: bool,
}

impl Tester<'_> {
    fn record(&mut self, verdict: Result<Verdict>) {
        self.verdicts.push(verdict.unwrap_or_else(|error| {
            diagnostics::print_error(&if self.arguments.log.show_secrets {
                error
            } else {
                secrets::without_value(&error)
            });
            Verdict::Unusable
        }));
    }

    fn test(&mut self, path: &Path, project: &Project, data_set: &DataSet) -> Result<Verdict> {
        let label = disk::label(path) + &data_set.name.as_ref().map(|name| format!(" ({name})")).unwrap_or_default();
        let folder = project.relative(path).filter(|_| !disk::is_standard_input(path));
        let folder = folder
            .with_context(|| format!("{label} has no place for a snapshot: it lies outside the project's folder"))?;
        let name = folder.join(format!("{}.{EXTENSION}", data_set.name.as_deref().unwrap_or(DEFAULT)));
        let file = project.snapshot_folder().join(&name);
        ensure!(self.claimed.insert(disk::absolute(&file)), "{label}: two data sets have this name");

        let mut input = self.loader.load_with(path, data_set.setup.clone())?;
        let report = input.render();
        let status = shown::status(&report);
        if status != data_set.expected {
            diagnostics::print(&input, &shown::for_a_log(&input, report, self.arguments.log.show_secrets), 0);
            let [status, expected] = [status, data_set.expected].map(shown::name_of);
            say(&format!("FAILED  {label}: its status is `{status}`, not `{expected}`"));
            return Ok(Verdict::Failed);
        }
        let masked = secrets::masked(&input.scenario).map(|masked| input.render_in_its_place(&masked));
        let (old, new) = (read(&file)?, text::snapshot(&report, masked.as_ref()));
        if old.as_ref() == Some(&new) {
            say(&format!("ok      {label}"));
        } else if self.arguments.update {
            self.has_secrets |= text::holds_secrets(&new);
            saving::write_within(&project.snapshot_folder(), &[(disk::name(&name), new.into_bytes())])?;
            self.written += 1;
        } else {
            old.iter().for_each(|old| terminal::report(&text::difference(old, &new, self.arguments.log.show_secrets)));
            let problem = if old.is_some() { "it differs from" } else { "there is no" };
            say(&format!("FAILED  {label}: {problem} {}", disk::label(&file)));
            self.outdated += 1;
            return Ok(Verdict::Failed);
        }
        Ok(Verdict::Passed)
    }

    /// The snapshots for the paths of this run that have no input or data set any more.
    fn stale(&mut self) -> Result<BTreeSet<PathBuf>> {
        let mut folders = BTreeSet::new();
        for path in self.arguments.paths.iter().filter(|path| path.exists()) {
            let project = self.loader.projects.of(path)?;
            folders.extend(project.relative(path).map(|inner| project.snapshot_folder().join(inner)));
            let within = self.loader.projects.all().filter(|inner| inner.root.starts_with(disk::absolute(path)));
            folders.extend(within.map(Project::snapshot_folder));
        }
        let entries = folders.iter().flat_map(WalkDir::new).flatten().filter(|entry| entry.file_type().is_file());
        let is_stale = |file: &PathBuf| {
            file.extension().is_some_and(|extension| extension == EXTENSION)
                && !self.claimed.contains(&disk::absolute(file))
                && read(file).is_ok()
        };
        Ok(entries.map(walkdir::DirEntry::into_path).filter(is_stale).collect())
    }

    fn discard(&mut self, file: &Path) -> Result<()> {
        if self.arguments.update {
            fs::remove_file(file).with_context(|| format!("cannot remove {}", disk::label(file)))?;
            say(&format!("removed {}", disk::label(file)));
            // This ends at the first folder that holds anything else.
            _ = file.ancestors().skip(1).try_for_each(fs::remove_dir);
        } else {
            say(&format!("FAILED  {}: no input or data set has this snapshot any more", disk::label(file)));
            self.verdicts.push(Verdict::Failed);
            self.outdated += 1;
        }
        Ok(())
    }

    fn print_summary(&self, skipped: usize) {
        let passed = self.verdicts.iter().filter(|verdict| **verdict == Verdict::Passed).count();
        let mut line = format!("{passed} passed, {} failed", self.verdicts.len() - passed);
        line.extend((skipped > 0).then(|| format!(", {skipped} skipped")));
        line.extend(
            (self.written > 0).then(|| format!("; {} written", counted(self.written, "snapshot", "snapshots"))),
        );
        say(&line);
        if self.outdated > 0 {
            say(&format!(
                "  {} out of date; if that is meant, run `wadi test --update`",
                counted(self.outdated, "snapshot is", "snapshots are")
            ));
        }
        if self.has_secrets {
            say(
                "  the snapshots hold values of your mock secrets; if those are real, use `wadi import --mask` before you commit",
            );
        }
    }
}

/// The snapshot, if there is one, whatever Git or an editor has done to its line ends.
fn read(file: &Path) -> Result<Option<String>> {
    if fs::symlink_metadata(file).is_err_and(|error| error.kind() == ErrorKind::NotFound) {
        return Ok(None);
    }
    let text = fs::read_to_string(file).with_context(|| format!("cannot read {}", disk::label(file)))?;
    let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n").trim_end_matches('\n').to_owned() + "\n";
    ensure!(text.starts_with(text::HEADER), "{} is not a snapshot of Wadi's; move it away", disk::label(file));
    Ok(Some(text))
}
