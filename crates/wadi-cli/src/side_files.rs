//! Finds the files that a jobspec or a pack brings along, since the engine reads none itself.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use walkdir::{DirEntry, WalkDir};

use crate::disk;

/// The most files that are taken from one folder.
const MAX_FILES: usize = 5000;

/// Files by their names in a scenario.
type Named = Vec<(String, PathBuf)>;

pub(crate) fn is_hidden(entry: &DirEntry) -> bool {
    entry.depth() > 0 && entry.file_name().as_encoded_bytes().starts_with(b".")
}

/// All files below a folder, but for hidden ones.
pub(crate) fn under(folder: &Path) -> Result<Named> {
    let mut files = Vec::new();
    for entry in
        WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter().filter_entry(|entry| !is_hidden(entry))
    {
        let entry = entry.with_context(|| format!("cannot read the folder {}", disk::label(folder)))?;
        if entry.file_type().is_file() {
            files.push((disk::name(entry.path().strip_prefix(folder)?), entry.into_path()));
            ensure!(files.len() <= MAX_FILES, "{} holds more than the limit of {MAX_FILES} files", disk::label(folder));
        }
    }
    Ok(files)
}

/// The files that a jobspec may read, from its own folder or else from the current one, where Nomad looks.
///
/// Paths are not evaluated. If the jobspec calls a file function at all, each quoted text that names a file counts.
/// A text such as `"conf/${var.name}.tpl"` counts for every file that it could name.
pub(crate) fn named_by(jobspec: &str, folder: &Path) -> Result<Named> {
    if !["file(", "fileexists(", "filebase64(", "fileset("].iter().any(|call| jobspec.contains(call)) {
        return Ok(Vec::new());
    }
    let mut texts: Vec<_> = jobspec.split(['"', '\n']).filter(|text| !text.is_empty()).collect();
    texts.sort_unstable();
    texts.dedup();
    let mut files = Vec::new();
    for root in [folder, Path::new("")].map(|root| Path::new(".").join(root)) {
        for text in &texts {
            if root.join(text).is_file() {
                files.push((text.trim_start_matches("./").to_owned(), root.join(text)));
            }
        }
        for pattern in patterns(jobspec) {
            files.extend(matching(&root, pattern.trim_start_matches("./"))?);
        }
    }
    Ok(files)
}

/// The first arguments of file functions that stand for many paths.
fn patterns(jobspec: &str) -> impl Iterator<Item = String> {
    let arguments = |call: &'static str| {
        jobspec.split(call).skip(1).filter_map(|rest| rest.trim_start().strip_prefix('"')?.split('"').next())
    };
    let interpolated =
        ["file(", "fileexists(", "filebase64("].into_iter().flat_map(arguments).filter(|text| text.contains("${"));
    interpolated
        .map(str::to_owned)
        .chain(arguments("fileset(").map(|folder| format!("{}/${{}}", folder.trim_end_matches('/'))))
}

/// The files whose paths start and end as a text with `${…}` in it does.
fn matching(root: &Path, pattern: &str) -> Result<Named> {
    let start = pattern.split("${").next().unwrap_or_default();
    let end = pattern.rsplit('}').next().unwrap_or_default();
    let folder = start.rfind('/').map_or("", |slash| &start[..=slash]);
    if !root.join(folder).is_dir() {
        return Ok(Vec::new());
    }
    let files = under(&root.join(folder))?.into_iter().map(|(name, path)| (format!("{folder}{name}"), path));
    Ok(files.filter(|(name, _)| name.starts_with(start) && name.ends_with(end)).collect())
}
