//! Reading and naming files.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};
use std::rc::Rc;

use anyhow::{Context, Result, ensure};
use wadi_scenario::MAX_SCENARIO_BYTES;

pub(crate) fn is_standard_input(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// How messages name a path.
pub(crate) fn label(path: &Path) -> String {
    let shown = path.strip_prefix(".").ok().filter(|rest| !rest.as_os_str().is_empty()).unwrap_or(path);
    if is_standard_input(path) { "standard input".to_owned() } else { shown.display().to_string() }
}

/// The path from the root, without `.` and `..`. The file need not exist.
pub(crate) fn absolute(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for step in std::path::absolute(Path::new(".").join(path)).as_deref().unwrap_or(path).components() {
        match step {
            Component::ParentDir => _ = plain.pop(),
            step => plain.push(step),
        }
    }
    plain
}

/// The path from the working folder if it lies in there, as messages should name it.
pub(crate) fn from_here(path: &Path) -> PathBuf {
    let path = absolute(path);
    path.strip_prefix(absolute(Path::new("."))).map_or_else(|_| path.clone(), |rest| Path::new(".").join(rest))
}

/// A relative path as a name in a scenario, with slashes on every system.
pub(crate) fn name(path: &Path) -> String {
    path.iter().map(|step| step.to_string_lossy()).collect::<Vec<_>>().join("/")
}

fn read_bytes(path: &Path) -> Result<Vec<u8>> {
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

/// Enough of a file to tell what it is. It is empty for a file that is not text or cannot be read.
pub(crate) fn beginning(path: &Path) -> String {
    const LENGTH: u64 = 256 << 10;
    let mut bytes = Vec::new();
    let is_text =
        File::open(path).and_then(|file| file.take(LENGTH).read_to_end(&mut bytes)).is_ok() && !bytes.contains(&0);
    if is_text { String::from_utf8_lossy(&bytes).into_owned() } else { String::new() }
}

/// Texts that stand in for files, such as an editor's unsaved ones.
#[derive(Clone, Default)]
pub(crate) struct Buffers(Rc<BTreeMap<PathBuf, String>>);

impl Buffers {
    pub(crate) fn insert(&mut self, path: &Path, text: String) {
        Rc::make_mut(&mut self.0).insert(absolute(path), text);
    }

    pub(crate) fn get(&self, path: &Path) -> Option<&String> {
        if self.0.is_empty() { None } else { self.0.get(&absolute(path)) }
    }

    pub(crate) fn read_text(&self, path: &Path) -> Result<String> {
        self.get(path).cloned().map_or_else(|| read_text(path), Ok)
    }
}
