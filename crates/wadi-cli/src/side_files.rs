//! Finds the files that a jobspec or a pack brings along, since the engine reads none itself.
//!
//! They may end up in a link, so no more are taken than the jobspec could name.

use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result, ensure};
use walkdir::{DirEntry, WalkDir};

use crate::disk;

/// The most files that are taken from one folder.
const MAX_FILES: usize = 5000;
/// The HCL functions that read one file.
const READERS: [&str; 3] = ["file(", "fileexists(", "filebase64("];

/// Files by their names in a scenario.
type Named = Vec<(String, PathBuf)>;

pub(crate) fn is_hidden(entry: &DirEntry) -> bool {
    entry.depth() > 0 && entry.file_name().as_encoded_bytes().starts_with(b".")
}

/// The files below a folder that are not hidden and whose names `keeps` accepts.
pub(crate) fn under(folder: &Path, keeps: impl Fn(&str) -> bool) -> Result<Named> {
    let mut files = Vec::new();
    for entry in
        WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter().filter_entry(|entry| !is_hidden(entry))
    {
        let entry = entry.with_context(|| format!("cannot read the folder {}", disk::label(folder)))?;
        let name = disk::name(entry.path().strip_prefix(folder)?);
        if entry.file_type().is_file() && keeps(&name) {
            files.push((name, entry.into_path()));
            ensure!(files.len() <= MAX_FILES, "{} holds more than the limit of {MAX_FILES} files", disk::label(folder));
        }
    }
    Ok(files)
}

/// The files that a jobspec may read, from its own folder or else from the current one, where Nomad looks.
pub(crate) fn named_by(jobspec: &str, folder: &Path) -> Result<Named> {
    let mut files = Vec::new();
    for wanted in wanted_by(jobspec) {
        let beside = wanted.find(&Path::new(".").join(folder))?;
        files.extend(if beside.is_empty() { wanted.find(Path::new("."))? } else { beside });
    }
    Ok(files)
}

/// What a jobspec says of a path, without being evaluated.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Wanted<'a> {
    Exactly(&'a str),
    Between { start: String, end: &'a str },
}

fn wanted_by(jobspec: &str) -> Vec<Wanted<'_>> {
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
    wanted.sort_unstable();
    wanted.dedup();
    wanted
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

impl Wanted<'_> {
    fn find(&self, root: &Path) -> Result<Named> {
        match self {
            Self::Exactly(name) => {
                let name = name.trim_start_matches("./");
                Ok(Vec::from_iter(root.join(name).is_file().then(|| (name.to_owned(), root.join(name)))))
            }
            Self::Between { start, end } => {
                let start = start.trim_start_matches("./");
                let (folder, start) = start.split_at(start.rfind('/').map_or(0, |slash| slash + 1));
                if !root.join(folder).is_dir() {
                    return Ok(Vec::new());
                }
                let files = under(&root.join(folder), |name| name.starts_with(start) && name.ends_with(end))?;
                Ok(files.into_iter().map(|(name, path)| (format!("{folder}{name}"), path)).collect())
            }
        }
    }
}
