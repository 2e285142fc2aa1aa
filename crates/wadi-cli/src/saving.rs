//! Writes files so that a failure loses nothing, and a file keeps its owner and its mode.

use std::fs::{self, File, Metadata};
use std::io::{self, Write};
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result, ensure};
use cap_std::fs::{Dir, OpenOptions};
use wadi_scenario::{MAX_SCENARIO_BYTES, Scenario};
use wadi_stores::Stores;

use crate::disk::label;
use crate::terminal::say;

pub(crate) fn scenario_file(scenario: &Scenario) -> Result<String> {
    readable(scenario.to_pretty_json(), || scenario.to_json())
}

pub(crate) fn stores_file(stores: &Stores) -> Result<String> {
    readable(stores.to_pretty_json(), || serde_json::to_string(stores).unwrap_or_default())
}

/// The indented form of a document, or else the compact one, so long as Wadi can read it again.
fn readable(indented: String, compact: impl FnOnce() -> String) -> Result<String> {
    let text = if indented.len() <= MAX_SCENARIO_BYTES { indented } else { compact() };
    let limit = MAX_SCENARIO_BYTES >> 20;
    ensure!(text.len() <= MAX_SCENARIO_BYTES, "nothing was written: the result would pass the limit of {limit} MiB");
    Ok(text)
}

/// The file that a path leads to, which need not exist, and its folder.
fn resolve(path: &Path) -> io::Result<(PathBuf, PathBuf)> {
    let target = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
    Ok((target.parent().unwrap_or(&target).to_owned(), target))
}

/// Keeps other runs of Wadi from updating a file, for as long as the result lives. The lock is on the folder, since
/// the file itself is replaced.
pub(crate) fn lock(path: &Path) -> io::Result<File> {
    let lock =
        if cfg!(unix) { File::open(resolve(path)?.0) } else { File::create(std::env::temp_dir().join("wadi.lock")) }?;
    lock.lock()?;
    Ok(lock)
}

/// Replaces the texts of files, unless one is read-only. A new file is for its owner alone.
pub(crate) fn replace(files: &[(PathBuf, String)]) -> Result<()> {
    for (path, _) in files {
        let is_read_only = fs::metadata(path).is_ok_and(|file| file.permissions().readonly());
        ensure!(!is_read_only, "nothing was written: {} is read-only", label(path));
    }
    files
        .iter()
        .try_for_each(|(path, text)| replace_one(path, text).with_context(|| format!("cannot write {}", label(path))))
}

fn replace_one(path: &Path, text: &str) -> io::Result<()> {
    let (folder, target) = resolve(path)?;
    let existing = target.exists().then(|| File::options().write(true).open(&target)).transpose()?;
    let mut draft = tempfile::NamedTempFile::new_in(folder)?;
    fill(draft.as_file_mut(), text.as_bytes())?;
    if let Some(mut existing) = existing {
        let metadata = existing.metadata()?;
        if take_owner(draft.as_file(), &metadata).is_err() {
            // Only writing into another user's file leaves it theirs. The draft has shown that there is room.
            drop(draft);
            fill(&mut existing, text.as_bytes())?;
            return existing.set_len(text.len() as u64);
        }
        draft.as_file().set_permissions(metadata.permissions())?;
    }
    draft.persist(target)?;
    Ok(())
}

/// Some file systems report a full disk only when they are made to store the bytes.
fn fill(file: &mut File, bytes: &[u8]) -> io::Result<()> {
    file.write_all(bytes).and_then(|()| file.sync_all())
}

#[cfg(unix)]
fn take_owner(file: &File, model: &Metadata) -> io::Result<()> {
    use std::os::unix::fs::{MetadataExt, fchown};
    fchown(file, Some(model.uid()), Some(model.gid()))
}

#[cfg(not(unix))]
fn take_owner(_: &File, _: &Metadata) -> io::Result<()> {
    Ok(())
}

/// Writes files into a folder and nowhere else, whatever their names are and whatever links the folder holds.
/// No file is replaced until all have been written. It names each one on standard error.
pub(crate) fn write_within(folder: &Path, files: &[(String, Vec<u8>)]) -> Result<()> {
    for (name, _) in files {
        let stays_inside =
            Path::new(name).components().all(|step| matches!(step, Component::Normal(_) | Component::CurDir));
        ensure!(stays_inside, "nothing was written: `{name}` would lie outside {}", label(folder));
    }
    let root = fs::create_dir_all(folder).and_then(|()| Dir::open_ambient_dir(folder, cap_std::ambient_authority()));
    let root = root.with_context(|| format!("cannot open the folder {}", label(folder)))?;
    let shown = |name| label(&folder.join(name));
    let mut drafts = Vec::new();
    for (number, (name, bytes)) in files.iter().enumerate() {
        let path = Path::new(name).with_file_name(format!(".wadi-{}-{number}", std::process::id()));
        let draft = Draft { root: &root, path };
        let existing = fs::symlink_metadata(folder.join(name)).ok().filter(Metadata::is_file);
        draft.write(bytes, existing).with_context(|| format!("cannot write {}", shown(name)))?;
        drafts.push((draft, name));
    }
    for (draft, name) in drafts {
        root.rename(&draft.path, &root, name).with_context(|| format!("cannot write {}", shown(name)))?;
        say(&format!("wrote {}", shown(name)));
    }
    Ok(())
}

/// A file that is to take another's place. Writing through the old one would also change its links elsewhere.
struct Draft<'r> {
    root: &'r Dir,
    path: PathBuf,
}

impl Draft<'_> {
    fn write(&self, bytes: &[u8], existing: Option<Metadata>) -> io::Result<()> {
        self.root.create_dir_all(self.path.parent().unwrap_or(Path::new("")))?;
        let mut file = self.root.open_with(&self.path, OpenOptions::new().write(true).create_new(true))?.into_std();
        if let Some(existing) = existing {
            // Few users may give a file away, and the mode protects it all the same.
            _ = take_owner(&file, &existing);
            file.set_permissions(existing.permissions())?;
        }
        fill(&mut file, bytes)
    }
}

impl Drop for Draft<'_> {
    fn drop(&mut self) {
        // It is gone already if it has taken its place.
        _ = self.root.remove_file(&self.path);
    }
}
