//! The project file, `wadi.toml`: what each input of a folder is given.

mod globs;
mod parse;
mod setup;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use anyhow::{Result, anyhow};
use wadi_scenario::Status;

use self::globs::Globs;
pub(crate) use self::setup::{Setup, Usage};
use crate::arguments::ProjectChoice;
use crate::disk::{self, Buffers};

pub(crate) const PROJECT_FILE: &str = "wadi.toml";
const SNAPSHOTS: &str = "wadi-snapshots";

#[derive(Default)]
pub(crate) struct Project {
    /// The project file's absolute path. Inputs that have none share a project without settings.
    pub(crate) file: Option<PathBuf>,
    /// The absolute path of the folder that paths and globs count from.
    pub(crate) root: PathBuf,
    snapshots: Option<PathBuf>,
    exclude: Globs,
    for_all: Setup,
    by_glob: Vec<(Globs, Setup)>,
    data_sets: Vec<(Globs, DataSet)>,
    /// Of every glob, variable and allowed code.
    usages: Vec<Rc<Usage>>,
}

/// One way in which `wadi test` renders an input.
#[derive(Clone)]
pub(crate) struct DataSet {
    pub(crate) name: Option<String>,
    pub(crate) expected: Status,
    pub(crate) setup: Setup,
}

impl Project {
    /// The path as it is seen from the project's folder, if it lies in there.
    pub(crate) fn relative(&self, path: &Path) -> Option<PathBuf> {
        disk::absolute(path).strip_prefix(&self.root).ok().map(Path::to_owned)
    }

    pub(crate) fn excludes(&self, path: &Path) -> bool {
        !self.exclude.is_empty() && self.relative(path).is_some_and(|path| self.exclude.cover(&path))
    }

    pub(crate) fn snapshot_folder(&self) -> PathBuf {
        self.snapshots.clone().unwrap_or_else(|| disk::from_here(&self.root.join(SNAPSHOTS)))
    }

    /// The settings for all inputs, overridden by those of each `[[jobs]]` section that covers this one.
    pub(crate) fn setup_of(&self, path: &Path) -> Setup {
        self.covering(&self.by_glob, path).fold(self.for_all.clone(), Setup::overridden_by)
    }

    /// Those that name the input, or else one without a name.
    pub(crate) fn data_sets_of(&self, path: &Path) -> Vec<DataSet> {
        let setup = self.setup_of(path);
        let on_top = |set: &DataSet| DataSet { setup: setup.clone().overridden_by(&set.setup), ..set.clone() };
        let named: Vec<_> = self.covering(&self.data_sets, path).map(on_top).collect();
        if named.is_empty() { vec![DataSet { name: None, expected: Status::Rendered, setup }] } else { named }
    }

    fn covering<'a, T>(&self, sections: &'a [(Globs, T)], path: &Path) -> impl Iterator<Item = &'a T> + use<'a, T> {
        let path = self.relative(path);
        let covers = move |(globs, _): &&(Globs, T)| path.as_ref().is_some_and(|path| globs.cover(path));
        sections.iter().filter(covers).map(|(_, section)| section)
    }

    /// The lines that have had no effect on any input so far.
    pub(crate) fn unused(&self) -> impl Iterator<Item = &Usage> {
        self.usages.iter().map(Rc::as_ref).filter(|usage| !usage.is_used())
    }
}

/// Finds the nearest project file above an input, and reads each only once.
pub(crate) struct Projects {
    choice: ProjectChoice,
    buffers: Buffers,
    by_file: BTreeMap<PathBuf, Result<Rc<Project>, String>>,
    none: Rc<Project>,
}

impl Projects {
    pub(crate) fn new(choice: ProjectChoice, buffers: Buffers) -> Self {
        let none = Rc::new(Project { root: disk::absolute(Path::new(".")), ..Project::default() });
        Self { choice, buffers, by_file: BTreeMap::new(), none }
    }

    pub(crate) fn of(&mut self, path: &Path) -> Result<Rc<Project>> {
        let file = match &self.choice.project {
            _ if self.choice.no_project => None,
            Some(file) => Some(disk::absolute(file)),
            None => {
                disk::absolute(path).ancestors().map(|folder| folder.join(PROJECT_FILE)).find(|file| file.is_file())
            }
        };
        let Some(file) = file else { return Ok(self.none.clone()) };
        let read = |file: &PathBuf| {
            let project = self.buffers.read_text(&disk::from_here(file)).and_then(|text| parse::project(file, &text));
            project.map(Rc::new).map_err(|error| format!("{error:#}"))
        };
        self.by_file.entry(file).or_insert_with_key(read).clone().map_err(|error| anyhow!(error))
    }

    /// Those that have been asked for.
    pub(crate) fn all(&self) -> impl Iterator<Item = &Project> {
        self.by_file.values().flatten().map(Rc::as_ref)
    }
}
