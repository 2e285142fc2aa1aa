//! A scenario, and where its parts came from.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use wadi_scenario::{MAX_SCENARIO_BYTES, PatchOperation, Place, Report, Scenario};
use wadi_stores::pointer;

use crate::discover::Unfit;
use crate::disk::Buffers;
use crate::project::Setup;
use crate::side_files::Matches;
use crate::{disk, shown, working_folder};

const MAX_FILES: usize = 5000;
/// How often a job is rendered to learn which files it lacks, before it is given all that it could name.
const MAX_ROUNDS: usize = 8;

#[derive(Default)]
pub(crate) struct Input {
    pub(crate) scenario: Scenario,
    /// The input's name in messages.
    pub(crate) label: String,
    /// By their names in the scenario, the files that lie on disk as they are.
    pub(crate) paths: BTreeMap<String, PathBuf>,
    /// The scenario's own file, which holds all other files.
    pub(crate) document: Option<PathBuf>,
    pub(crate) is_link: bool,
    /// Files that a jobspec could name, and that have not been read.
    pub(crate) unread: Vec<Matches>,
    /// By their names, why files that may not be needed are not in the scenario.
    pub(crate) left_out: BTreeMap<String, String>,
    /// Why there is nothing to render, if that is so.
    pub(crate) unfit: Option<Unfit>,
    /// What the project file gave it.
    pub(crate) setup: Setup,
    pub(crate) buffers: Buffers,
    bytes_read: usize,
}

impl Input {
    pub(crate) fn named(label: String, buffers: Buffers) -> Self {
        Self { label, buffers, ..Self::default() }
    }

    /// How messages name one of the scenario's files.
    pub(crate) fn label_of(&self, name: &str) -> String {
        self.paths.get(name).map_or_else(|| name.to_owned(), |path| disk::label(path))
    }

    /// Such as `jobs/app.nomad:3:14`.
    pub(crate) fn position(&self, place: &Place) -> String {
        format!("{}:{}:{}", self.label_of(&place.file), place.line, place.column)
    }

    pub(crate) fn add(&mut self, name: &str, path: &Path, text: String) -> Result<()> {
        let (label, mebibytes) = (&self.label, MAX_SCENARIO_BYTES >> 20);
        ensure!(
            self.bytes_read + text.len() <= MAX_SCENARIO_BYTES,
            "the files of {label} pass the limit of {mebibytes} MiB"
        );
        ensure!(self.paths.len() < MAX_FILES, "{label} has more than the limit of {MAX_FILES} files");
        self.bytes_read += text.len();
        self.scenario.files.insert(name.to_owned(), text);
        self.paths.insert(name.to_owned(), path.to_owned());
        Ok(())
    }

    /// Adds a file that may not be needed, if its name is free. Pictures and the like are left out.
    pub(crate) fn add_if_possible(&mut self, name: &str, path: &Path) {
        if !self.scenario.files.contains_key(name)
            && let Err(error) = self.buffers.read_text(path).and_then(|text| self.add(name, path, text))
        {
            self.left_out.insert(name.to_owned(), format!("{error:#}"));
        }
    }

    pub(crate) fn read_the_rest(&mut self) {
        for matches in std::mem::take(&mut self.unread) {
            matches.all().for_each(|(name, path)| self.add_if_possible(&name, path));
        }
    }

    /// Reads the file of this name, if it is among the unread ones.
    pub(crate) fn read_unread(&mut self, name: &str) {
        if let Some(path) = self.unread.iter().find_map(|matches| matches.get(name)).cloned() {
            self.add_if_possible(name, &path);
        }
    }

    pub(crate) fn render(&mut self) -> Report {
        if let Some(unfit) = self.unfit {
            return unfit.report();
        }
        let report = self.render_with_needed_files();
        self.completed(report)
    }

    /// The report of a variant of the scenario, such as the masked one.
    pub(crate) fn render_in_its_place(&self, scenario: &Scenario) -> Report {
        self.unfit.map_or_else(|| self.completed(wadi_engine::render(scenario)), Unfit::report)
    }

    fn completed(&self, mut report: Report) -> Report {
        report.diagnostics.extend(working_folder::warning(self));
        working_folder::explain_missing_files(self, &mut report);
        let drop_allowed = |report: &mut Report| {
            shown::lists(report).for_each(|found| found.retain(|diagnostic| !self.setup.allows(diagnostic)));
        };
        drop_allowed(&mut report);
        report.jobs.values_mut().for_each(drop_allowed);
        report
    }

    /// Of the unread files, it reads those that turn out to be needed.
    fn render_with_needed_files(&mut self) -> Report {
        let mut round = 0;
        loop {
            round += 1;
            let report = wadi_engine::render(&self.scenario);
            let lacking = || report.diagnostics.iter().filter(|found| found.code == "hcl-missing-file");
            let assumes_file =
                |operation: &_| matches!(operation, PatchOperation::Add { path, .. } if path.starts_with("/files/"));
            if self.unread.is_empty() || lacking().next().is_none() && !report.assumed.iter().any(assumes_file) {
                return report;
            }
            let before = self.paths.len();
            for operation in lacking().flat_map(|found| &found.fixes).flat_map(|fix| &fix.patch).chain(&report.assumed)
            {
                if let PatchOperation::Add { path, .. } = operation
                    && let Some([files, name]) = pointer::steps(path).as_deref()
                    && files == "files"
                {
                    self.read_unread(name);
                }
            }
            if self.paths.len() == before || round == MAX_ROUNDS {
                self.read_the_rest();
            }
        }
    }
}
