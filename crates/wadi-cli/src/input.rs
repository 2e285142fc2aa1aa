//! A scenario, and where its parts came from.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use wadi_scenario::{MAX_SCENARIO_BYTES, PatchOperation, Report, Scenario};
use wadi_stores::pointer;

use crate::side_files::Matches;
use crate::{disk, working_folder};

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
    bytes_read: usize,
}

impl Input {
    pub(crate) fn named(label: String) -> Self {
        Self { label, ..Self::default() }
    }

    /// How messages name one of the scenario's files.
    pub(crate) fn label_of(&self, name: &str) -> String {
        self.paths.get(name).map_or_else(|| name.to_owned(), |path| disk::label(path))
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
            && let Err(error) = disk::read_text(path).and_then(|text| self.add(name, path, text))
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
        let mut report = self.render_with_needed_files();
        report.diagnostics.extend(working_folder::warning(self));
        report
    }

    /// Of the unread files, it reads those that turn out to be needed.
    fn render_with_needed_files(&mut self) -> Report {
        let mut round = 0;
        loop {
            round += 1;
            let report = wadi_engine::render(&self.scenario);
            let mut lacking = report.diagnostics.iter().filter(|found| found.code == "hcl-missing-file").peekable();
            if self.unread.is_empty() || lacking.peek().is_none() {
                return report;
            }
            let before = self.paths.len();
            for operation in lacking.flat_map(|found| &found.fixes).flat_map(|fix| &fix.patch) {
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
