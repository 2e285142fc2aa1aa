//! Finds the files that a jobspec or a pack brings along, since the engine reads none itself.
//!
//! They may end up in a link, so no more are taken than the jobspec could name.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Component, Path, PathBuf};
use std::rc::Rc;

use walkdir::{DirEntry, WalkDir};

use crate::disk;

/// The HCL functions that read one file.
const READERS: [&str; 3] = ["file(", "fileexists(", "filebase64("];
/// The HCL functions with which a job can go on without a file, so that nothing reports it as missing.
const FORGIVING: [&str; 4] = ["fileexists(", "fileset(", "try(", "can("];

/// Files by their names in a scenario.
pub(crate) type Named = BTreeMap<String, PathBuf>;

pub(crate) fn is_hidden(entry: &DirEntry) -> bool {
    entry.depth() > 0 && entry.file_name().as_encoded_bytes().starts_with(b".")
}

/// The files below a folder that are not hidden. What cannot be looked at, such as a dangling link, is among them,
/// and is an error only for whoever reads it.
pub(crate) fn under(folder: &Path) -> Named {
    let entries = WalkDir::new(folder).follow_links(true).into_iter().filter_entry(|entry| !is_hidden(entry));
    let paths = entries.filter_map(|entry| match entry {
        Ok(entry) => entry.file_type().is_file().then(|| entry.into_path()),
        Err(error) => error.path().map(Path::to_owned),
    });
    let named = paths.filter_map(|path| Some((disk::name(path.strip_prefix(folder).ok()?), path)));
    named.filter(|(name, _)| !name.is_empty() && stays_in_sight(name)).collect()
}

/// The files of one folder whose names begin and end alike.
#[derive(Clone)]
pub(crate) struct Matches {
    pub(crate) pattern: Pattern,
    /// What comes before a file's name in the folder, in its name in the scenario.
    prefix: String,
    listing: Rc<Named>,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Pattern {
    folder: PathBuf,
    start: String,
    end: String,
}

impl Matches {
    pub(crate) fn all(&self) -> impl Iterator<Item = (String, &PathBuf)> {
        let Pattern { start, end, .. } = &self.pattern;
        let begun = self.listing.range(start.clone()..).take_while(move |(name, _)| name.starts_with(start));
        begun.filter(move |(name, _)| name.ends_with(end)).map(|(name, path)| (format!("{}{name}", self.prefix), path))
    }

    pub(crate) fn get(&self, name: &str) -> Option<&PathBuf> {
        let name = name.strip_prefix(&self.prefix)?;
        self.listing.get(name).filter(|_| name.starts_with(&self.pattern.start) && name.ends_with(&self.pattern.end))
    }
}

/// The files that a jobspec may read.
#[derive(Default)]
pub(crate) struct SideFiles {
    /// Those that are named in full.
    pub(crate) named: Named,
    pub(crate) matching: Vec<Matches>,
}

/// Whether the job's report will name every file that it lacks.
pub(crate) fn reports_missing_files(jobspec: &str) -> bool {
    !FORGIVING.iter().any(|call| jobspec.contains(call))
}

/// Lists each folder once, however many jobspecs look into it.
#[derive(Default)]
pub(crate) struct Folders(BTreeMap<PathBuf, Rc<Named>>);

impl Folders {
    /// Looks in the jobspec's own folder, then in the current one, where Nomad looks, and then in the project's.
    pub(crate) fn side_files(&mut self, jobspec: &str, folder: &Path, project: &Path) -> SideFiles {
        let roots = [Path::new(".").join(folder), PathBuf::from("."), disk::from_here(project)];
        let find = |name: &str| {
            let name = name.trim_start_matches("./");
            roots.iter().map(|root| root.join(name)).find(|path| path.is_file()).map(|path| (name.to_owned(), path))
        };
        let mut files = SideFiles::default();
        for wanted in wanted_by(jobspec) {
            match wanted {
                Wanted::Exactly(name) => files.named.extend(find(name)),
                Wanted::Between { start, end } => {
                    files.matching.extend(roots.iter().find_map(|root| self.matches(root, &start, end)));
                }
            }
        }
        files
    }

    fn matches(&mut self, root: &Path, start: &str, end: &str) -> Option<Matches> {
        let start = start.trim_start_matches("./");
        let (prefix, start) = start.split_at(start.rfind('/').map_or(0, |slash| slash + 1));
        let pattern = Pattern { folder: root.join(prefix), start: start.to_owned(), end: end.to_owned() };
        let listing = self.0.entry(pattern.folder.clone()).or_insert_with_key(|folder| under(folder).into()).clone();
        Some(Matches { pattern, prefix: prefix.to_owned(), listing }).filter(|matches| matches.all().next().is_some())
    }
}

/// What a jobspec says of a path, without being evaluated.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Wanted<'a> {
    Exactly(&'a str),
    Between { start: String, end: &'a str },
}

fn wanted_by(jobspec: &str) -> BTreeSet<Wanted<'_>> {
    let calls = |name| jobspec.split(name).skip(1).map(quoted);
    let (mut wanted, mut is_computed) = (Vec::new(), false);
    for argument in READERS.into_iter().flat_map(calls) {
        match argument.map(|(path, _)| (path, path.split_once("${"))) {
            Some((path, None)) => wanted.push(Wanted::Exactly(path)),
            Some((path, Some((start, _)))) if !start.is_empty() || !path.ends_with('}') => {
                wanted.push(Wanted::Between { start: start.to_owned(), end: literal_end(path) });
            }
            _ => is_computed = true,
        }
    }
    for (folder, rest) in calls("fileset(").flatten() {
        let glob = quoted(rest.trim_start().trim_start_matches(',')).map_or("", |(glob, _)| glob);
        wanted.push(Wanted::Between { start: format!("{}/", folder.trim_end_matches('/')), end: literal_end(glob) });
    }
    if is_computed {
        // The path may be a variable's default or a local.
        wanted.extend(jobspec.split(['"', '\n']).filter(|text| stays_in_sight(text)).map(Wanted::Exactly));
    }
    wanted.into_iter().collect()
}

/// The quoted text that comes next, and what follows it.
fn quoted(text: &str) -> Option<(&str, &str)> {
    text.trim_start().strip_prefix('"')?.split_once('"')
}

/// What follows the last interpolation or wildcard.
fn literal_end(pattern: &str) -> &str {
    pattern.rsplit(['}', ']', '*', '?']).next().unwrap_or_default()
}

/// Whether a path is relative, goes only downward and passes nothing hidden.
fn stays_in_sight(path: &str) -> bool {
    Path::new(path).components().all(|step| match step {
        Component::Normal(name) => !name.as_encoded_bytes().starts_with(b"."),
        other => other == Component::CurDir,
    })
}
