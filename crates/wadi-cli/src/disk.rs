//! Reading and writing files.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Component, Path};

use anyhow::{Context, Result, ensure};
use cap_std::fs::{Dir, OpenOptions};
use wadi_scenario::MAX_SCENARIO_BYTES;

use crate::terminal::say;

pub(crate) fn is_standard_input(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// How messages name a path.
pub(crate) fn label(path: &Path) -> String {
    let shown = path.strip_prefix(".").ok().filter(|rest| !rest.as_os_str().is_empty()).unwrap_or(path);
    if is_standard_input(path) { "standard input".to_owned() } else { shown.display().to_string() }
}

/// A relative path as a name in a scenario, with slashes on every system.
pub(crate) fn name(path: &Path) -> String {
    path.iter().map(|step| step.to_string_lossy()).collect::<Vec<_>>().join("/")
}

pub(crate) fn read_bytes(path: &Path) -> Result<Vec<u8>> {
    let read = || {
        let source: Box<dyn Read> =
            if is_standard_input(path) { Box::new(io::stdin()) } else { Box::new(File::open(path)?) };
        let mut bytes = Vec::new();
        source.take(MAX_SCENARIO_BYTES as u64 + 1).read_to_end(&mut bytes)?;
        ensure!(bytes.len() <= MAX_SCENARIO_BYTES, "it is larger than the limit of {} MiB", MAX_SCENARIO_BYTES >> 20);
        Ok(bytes)
    };
    read().with_context(|| format!("cannot read {}", label(path)))
}

pub(crate) fn read_text(path: &Path) -> Result<String> {
    String::from_utf8(read_bytes(path)?).with_context(|| format!("{} is not UTF-8 text; save it as UTF-8", label(path)))
}

/// Replaces a file's text in one step, so that a failure loses nothing. A new file is for its owner alone.
pub(crate) fn replace(path: &Path, text: &str) -> Result<()> {
    let write = || -> io::Result<()> {
        let target = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
        let mut draft = tempfile::NamedTempFile::new_in(target.parent().unwrap_or(&target))?;
        draft.write_all(text.as_bytes())?;
        if let Ok(existing) = fs::metadata(&target) {
            draft.as_file().set_permissions(existing.permissions())?;
        }
        draft.persist(target)?;
        Ok(())
    };
    write().with_context(|| format!("cannot write {}", label(path)))
}

/// Writes files into a folder and nowhere else, whatever their names are and whatever links the folder holds.
/// It names each one on standard error.
pub(crate) fn write_within(folder: &Path, files: &[(String, Vec<u8>)]) -> Result<()> {
    for (name, _) in files {
        let stays_inside =
            Path::new(name).components().all(|step| matches!(step, Component::Normal(_) | Component::CurDir));
        ensure!(stays_inside, "nothing was written: `{name}` would lie outside {}", label(folder));
    }
    let root = fs::create_dir_all(folder).and_then(|()| Dir::open_ambient_dir(folder, cap_std::ambient_authority()));
    let root = root.with_context(|| format!("cannot open the folder {}", label(folder)))?;
    for (name, bytes) in files {
        let shown = label(&folder.join(name));
        write_new(&root, Path::new(name), bytes).with_context(|| format!("cannot write {shown}"))?;
        say(&format!("wrote {shown}"));
    }
    Ok(())
}

fn write_new(root: &Dir, path: &Path, bytes: &[u8]) -> io::Result<()> {
    if let Some(parent) = path.parent() {
        root.create_dir_all(parent)?;
    }
    // Writing through an old file would also change its hard links elsewhere.
    match root.remove_file(path) {
        Err(error) if error.kind() != io::ErrorKind::NotFound => Err(error),
        _ => root.open_with(path, OpenOptions::new().write(true).create_new(true))?.write_all(bytes),
    }
}
