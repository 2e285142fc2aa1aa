//! Finds the job, pack or template that a document is a part of, and loads it as `wadi check` would.

use std::path::{Path, PathBuf};

use anyhow::Result;
use lsp_types::{Range, Uri};
use wadi_scenario::Report;

use super::positions::{self, Lines};
use super::session::{Session, Snapshot};
use super::stamps::Stamps;
use crate::arguments::Kind;
use crate::discover::{self, Recognized};
use crate::input::Input;
use crate::loader::Loader;
use crate::project::PROJECT_FILE;
use crate::{disk, shown, working_folder};

/// The search for the job that reads a file looks at no more entries than this.
const MAX_SEARCHED: usize = 20_000;

/// Loads inputs from one snapshot, and notes the files on which they depend.
pub(super) struct Workspace<'s> {
    loader: Loader<'s>,
    pub(super) stamps: Stamps,
}

impl<'s> Workspace<'s> {
    pub(super) fn new(session: &'s Session, snapshot: &Snapshot) -> Self {
        Self { loader: Loader::new(&session.arguments.settings, snapshot.buffers()), stamps: Stamps::default() }
    }

    /// The path of the input that a document belongs to. Wadi has nothing to say of a document that has none.
    pub(super) fn owner_of(&mut self, document: &Path) -> Option<PathBuf> {
        document.ancestors().skip(1).for_each(|folder| self.stamps.note(&folder.join(PROJECT_FILE)));
        let project = self.loader.projects.of(document).ok();
        if project.as_ref().is_some_and(|project| project.excludes(document)) {
            return None;
        }
        if let Some(pack) = discover::pack_around(document) {
            return Some(pack.to_owned());
        }
        let text = self.loader.buffers.get(document)?.clone();
        let recognized = discover::recognize(document, &text, &mut self.loader.neighbours);
        if matches!(recognized, Recognized::Input(Kind::Job)) || discover::may_be_job(document) {
            return Some(document.to_owned());
        }
        let root = project.map(|project| project.root.clone()).filter(|root| document.starts_with(root));
        let reader = self.job_that_reads(document, root.as_deref().or(document.parent())?);
        reader.or_else(|| (matches!(recognized, Recognized::Input(Kind::Template))).then(|| document.to_owned()))
    }

    fn job_that_reads(&mut self, file: &Path, root: &Path) -> Option<PathBuf> {
        let name = file.file_name()?.to_str()?;
        let entries = discover::entries_under(root).flatten().take(MAX_SEARCHED);
        let jobs = entries.map(walkdir::DirEntry::into_path).filter(|path| discover::may_be_job(path));
        for job in jobs {
            let text = self.loader.buffers.read_text(&job).unwrap_or_default();
            // A computed name is looked for only by a job whose folder holds the file.
            let may_read =
                text.contains(name) || text.contains("file") && job.parent().is_some_and(|it| file.starts_with(it));
            if may_read && self.loader.load(&job).is_ok_and(|mut input| reads(&mut input, file)) {
                return Some(job);
            }
        }
        None
    }

    pub(super) fn load(&mut self, owner: &Path) -> Result<Input> {
        let project = self.loader.projects.of(owner)?;
        let setup = project.setup_of(owner);
        let named = [&setup.stores, &setup.var_files].into_iter().flatten().flatten();
        named.chain(&self.loader.settings.stores).for_each(|path| self.stamps.note(path));
        let mut input = self.loader.load_with(owner, setup)?;
        input.paths.values().for_each(|path| self.stamps.note(path));
        // Without a project file, a fresh repository would be all red for lack of data.
        if project.file.is_none() && self.loader.settings.assumes_data().is_none() {
            input.scenario.set_assume_data(true);
        }
        Ok(input)
    }

    /// The input that a document belongs to. The files that the job reads are in it only once it has run.
    pub(super) fn around(&mut self, uri: &Uri) -> Result<Option<Analysis>> {
        let Some((document, owner)) = positions::path_of(uri).and_then(|it| Some((it.clone(), self.owner_of(&it)?)))
        else {
            return Ok(None);
        };
        let mut input = self.load(&owner)?;
        if name_in(&input, &document).is_none() {
            input.render();
        }
        Ok(name_in(&input, &document).map(|name| Analysis { name, input }))
    }
}

/// A document in its input.
pub(super) struct Analysis {
    pub(super) input: Input,
    /// The document's name in the scenario.
    pub(super) name: String,
}

impl Analysis {
    pub(super) fn lines(&self) -> Lines<'_> {
        Lines::of(&self.input.scenario.files[&self.name])
    }
}

/// What an editor is told of an input. It says nothing of what is no input at all, such as a policy.
pub(super) fn report_of(input: &mut Input) -> Report {
    if input.unfit.is_some() {
        return Report::default();
    }
    let mut report = input.render();
    // An editor does not know in which folder Nomad will be run.
    report.diagnostics.retain(|diagnostic| diagnostic.code != working_folder::CODE);
    shown::use_own_names(input, &mut report);
    report
}

/// The file on disk and the range in it, for some bytes of one of the scenario's files.
pub(super) fn locate(input: &Input, file: &str, start: usize, end: usize) -> Option<(PathBuf, Range)> {
    Some((disk::absolute(input.paths.get(file)?), Lines::of(input.scenario.files.get(file)?).range(start, end)))
}

fn name_in(input: &Input, file: &Path) -> Option<String> {
    input.paths.iter().find(|(_, path)| disk::absolute(path) == file).map(|(name, _)| name.clone())
}

fn reads(job: &mut Input, file: &Path) -> bool {
    if name_in(job, file).is_none() && !job.unread.is_empty() {
        job.scenario.set_assume_data(true);
        job.render();
    }
    job.unfit.is_none() && name_in(job, file).is_some()
}
