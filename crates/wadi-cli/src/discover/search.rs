//! Turns the paths of a command line into inputs, and keeps account of what it passes over.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Error, Result, anyhow};
use wadi_scenario::Scenario;
use walkdir::{DirEntry, FilterEntry, WalkDir};

use super::recognize::{Recognized, Unfit, is_named_as_jobspec, opens_job, recognize};
use super::{is_pack, kind_by_name, may_be_job};
use crate::arguments::Kind;
use crate::loader::Loader;
use crate::side_files::is_hidden;
use crate::{disk, mock_file};

/// Folders of other tools, which hold no templates of the person's.
const SKIPPED_FOLDERS: [&str; 2] = ["node_modules", "target"];

/// What a search looks at, in order.
pub(crate) fn entries_under(folder: &Path) -> FilterEntry<walkdir::IntoIter, fn(&DirEntry) -> bool> {
    WalkDir::new(folder).sort_by_file_name().into_iter().filter_entry(|entry| {
        !is_hidden(entry) && (entry.depth() == 0 || !SKIPPED_FOLDERS.iter().any(|name| entry.file_name() == *name))
    })
}

#[derive(Default)]
pub(crate) struct Survey {
    pub(crate) inputs: Vec<PathBuf>,
    /// Folders that could not be searched, or that hold no input.
    pub(crate) unusable: Vec<(PathBuf, Error)>,
    pub(crate) skipped: Vec<Skipped>,
}

pub(crate) struct Skipped {
    pub(crate) path: PathBuf,
    pub(crate) reason: String,
    /// Whether it is a job or template that goes unchecked, and so is named even unasked.
    pub(crate) is_unexpanded: bool,
}

impl Survey {
    /// A project file that cannot be read ends the search, since it may have excluded anything.
    pub(crate) fn of(paths: &[PathBuf], loader: &mut Loader<'_>) -> Result<Self> {
        let mut survey = Self::default();
        for path in paths {
            loader.projects.of(path)?;
            if !path.is_dir() {
                survey.inputs.push(path.clone());
                continue;
            }
            let mut search = Search { loader, found: Vec::new(), jobspecs: Vec::new(), survey: &mut survey };
            search.walk(path)?;
            let inputs = search.without_parts()?;
            if inputs.is_empty() {
                let error =
                    anyhow!("{} holds no template, jobspec, pack or scenario that can be checked", disk::label(path));
                survey.unusable.push((path.clone(), error));
            }
            survey.inputs.extend(inputs);
        }
        let mut seen = BTreeSet::new();
        survey.inputs.retain(|path| seen.insert(disk::label(path)));
        survey.skipped.retain(|skipped| seen.insert(disk::label(&skipped.path)));
        Ok(survey)
    }
}

struct Search<'a, 's> {
    loader: &'a mut Loader<'s>,
    survey: &'a mut Survey,
    found: Vec<(PathBuf, Kind)>,
    /// With their texts.
    jobspecs: Vec<(PathBuf, String)>,
}

impl Search<'_, '_> {
    fn walk(&mut self, folder: &Path) -> Result<()> {
        let mut entries = entries_under(folder);
        while let Some(entry) = entries.next() {
            let entry = match entry.with_context(|| format!("cannot search {}", disk::label(folder))) {
                Ok(entry) => entry,
                Err(error) => {
                    self.survey.unusable.push((folder.to_owned(), error));
                    continue;
                }
            };
            let (path, is_folder) = (entry.path(), entry.file_type().is_dir());
            // The folder above decides, so that a project can exclude another one inside it.
            let project =
                self.loader.projects.of(if entry.depth() == 0 { path } else { path.parent().unwrap_or(path) })?;
            let is_excluded = project.excludes(path) && !project.excludes(folder);
            if is_folder && (is_excluded || is_pack(path)) {
                entries.skip_current_dir();
            }
            if is_excluded {
                self.skip(path, "the project file excludes it");
            } else if is_folder && is_pack(path) {
                self.found.push((path.to_owned(), Kind::Pack));
            } else if path.is_file() {
                self.look_at(path);
            }
        }
        Ok(())
    }

    fn skip(&mut self, path: &Path, reason: &str) {
        self.survey.skipped.push(Skipped { path: path.to_owned(), reason: reason.into(), is_unexpanded: false });
    }

    fn look_at(&mut self, path: &Path) {
        let kind = kind_by_name(path);
        let mentions_job = |text: &str| text.lines().any(|line| opens_job(line.trim_start()) && line.contains('"'));
        if kind.is_none() && !mentions_job(&disk::beginning(path)) {
            return;
        }
        let is_surely_input = is_named_as_jobspec(path) || path.to_string_lossy().ends_with(".wadi.json");
        let text = match (self.loader.buffers.read_text(path), kind) {
            (Ok(text), _) => text,
            // Loading it will give the error.
            (Err(_), Some(kind)) if is_surely_input || kind == Kind::Template => {
                return self.found.push((path.to_owned(), kind));
            }
            (Err(_), Some(Kind::Scenario)) => return,
            (Err(_), _) if mentions_job(&disk::beginning(path)) => {
                return self.found.push((path.to_owned(), Kind::Job));
            }
            (Err(error), _) => return self.skip(path, &format!("{error:#}")),
        };
        let is_data = || Scenario::from_json(&text).is_ok_and(|scenario| mock_file::holds_only_data(&scenario));
        match recognize(path, &text, &mut self.loader.neighbours) {
            Recognized::Input(Kind::Scenario) if !is_surely_input && is_data() => {
                self.skip(path, "this scenario holds data, and nothing to render");
            }
            Recognized::Input(kind) => {
                self.found.push((path.to_owned(), kind));
                self.jobspecs.extend((kind == Kind::Job).then(|| (path.to_owned(), text)));
            }
            Recognized::Unfit(Unfit::Empty) if is_surely_input => self.found.push((path.to_owned(), Kind::Job)),
            Recognized::Unfit(Unfit::Unexpanded(_)) if self.loader.settings.decide_kind() => {
                self.found.push((path.to_owned(), kind.unwrap_or(Kind::Job)));
            }
            Recognized::Unfit(unfit) => {
                let is_unexpanded = matches!(unfit, Unfit::Unexpanded(_));
                self.survey.skipped.push(Skipped { path: path.to_owned(), reason: unfit.to_string(), is_unexpanded });
            }
            Recognized::Unknown if kind == Some(Kind::Job) => self.skip(path, "it has no `job` block"),
            Recognized::Unknown if kind.is_none() => self.skip(path, "its `job` block is a part of some other text"),
            Recognized::Unknown => {}
        }
    }

    /// Leaves out the files that a jobspec reads: they are checked there, with their own settings, or not at all.
    fn without_parts(mut self) -> Result<Vec<PathBuf>> {
        let with_text = |skipped: &Skipped| {
            let is_read = skipped.is_unexpanded || may_be_job(&skipped.path);
            Some((skipped.path.clone(), is_read.then(|| disk::read_text(&skipped.path).ok())??))
        };
        let skipped_jobspecs: Vec<_> = self.survey.skipped.iter().filter_map(with_text).collect();
        let (checked, unchecked) = (parts_of(&self.jobspecs, self.loader)?, parts_of(&skipped_jobspecs, self.loader)?);
        let is_among = |path: &Path, parts: &BTreeSet<_>| path.canonicalize().is_ok_and(|path| parts.contains(&path));
        self.survey.skipped.retain(|skipped| !is_among(&skipped.path, &checked));
        let mut inputs = Vec::new();
        for (path, kind) in std::mem::take(&mut self.found) {
            match kind {
                Kind::Template if is_among(&path, &checked) => {}
                Kind::Template if is_among(&path, &unchecked) => {
                    self.skip(&path, "it belongs to a job that is skipped")
                }
                _ => inputs.push(path),
            }
        }
        Ok(inputs)
    }
}

/// The real paths of the files that these jobspecs may read.
fn parts_of(jobspecs: &[(PathBuf, String)], loader: &mut Loader<'_>) -> Result<BTreeSet<PathBuf>> {
    let (mut parts, mut patterns) = (Vec::new(), BTreeSet::new());
    for (path, jobspec) in jobspecs {
        let project = loader.projects.of(path)?;
        let files = loader.folders.side_files(jobspec, path.parent().unwrap_or(path), &project.root);
        let unseen = files.matching.iter().filter(|matches| patterns.insert(matches.pattern.clone()));
        parts.extend(unseen.flat_map(|matches| matches.all()).map(|(_, part)| part.clone()));
        parts.extend(files.named.into_values().chain(project.setup_of(path).files.into_values()));
        parts.extend(loader.settings.files.iter().map(|(_, part)| part.into()));
    }
    Ok(parts.iter().filter_map(|part| part.canonicalize().ok()).collect())
}
