//! What the server's threads share: the open documents.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use anyhow::Result;
use lsp_types::Uri;
use tempfile::TempDir;

use super::positions;
use crate::arguments::Lsp;
use crate::disk::Buffers;

pub(super) struct Session {
    pub(super) arguments: Lsp,
    current: Mutex<Snapshot>,
    changed: Condvar,
    shows_documents: AtomicBool,
    /// Holds the rendered files that the editor was asked to show.
    previews: Mutex<Option<TempDir>>,
}

/// The open documents at one moment.
#[derive(Clone, Default)]
pub(super) struct Snapshot {
    /// Counts the changes, those on disk included.
    pub(super) generation: u64,
    pub(super) documents: BTreeMap<PathBuf, Arc<Document>>,
    pub(super) last_edited: Option<PathBuf>,
}

pub(super) struct Document {
    pub(super) uri: Uri,
    pub(super) version: i32,
    text: String,
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Snapshot {
    pub(super) fn text_of(&self, path: &Path) -> Option<&str> {
        Some(&self.documents.get(path)?.text)
    }

    /// An open document keeps the spelling that the editor gave its URI.
    pub(super) fn uri_of(&self, path: &Path) -> Option<Uri> {
        self.documents.get(path).map(|document| document.uri.clone()).or_else(|| positions::uri_of(path))
    }

    pub(super) fn buffers(&self) -> Buffers {
        let mut buffers = Buffers::default();
        self.documents.iter().for_each(|(path, document)| buffers.insert(path, document.text.clone()));
        buffers
    }
}

impl Session {
    pub(super) fn new(arguments: Lsp) -> Self {
        let (current, changed, shows_documents, previews) = Default::default();
        Self { arguments, current, changed, shows_documents, previews }
    }

    pub(super) fn snapshot(&self) -> Snapshot {
        locked(&self.current).clone()
    }

    pub(super) fn change(&self, change: impl FnOnce(&mut Snapshot)) {
        let mut current = locked(&self.current);
        change(&mut current);
        current.generation += 1;
        self.changed.notify_all();
    }

    pub(super) fn put(&self, uri: Uri, version: i32, text: String) {
        let Some(path) = positions::path_of(&uri) else { return };
        self.change(|current| {
            current.documents.insert(path.clone(), Arc::new(Document { uri, version, text }));
            current.last_edited = Some(path);
        });
    }

    pub(super) fn close(&self, uri: &Uri) {
        self.change(|current| drop(positions::path_of(uri).and_then(|path| current.documents.remove(&path))));
    }

    /// The snapshot after the one of this generation, if it comes in time.
    pub(super) fn next_after(&self, generation: u64, patience: Duration) -> Option<Snapshot> {
        let waited = self.changed.wait_timeout_while(locked(&self.current), patience, |it| it.generation == generation);
        let (current, _) = waited.unwrap_or_else(PoisonError::into_inner);
        (current.generation != generation).then(|| current.clone())
    }

    /// Acts only if nothing has changed since a snapshot, and lets nothing change meanwhile.
    pub(super) fn if_current(&self, snapshot: &Snapshot, act: impl FnOnce()) -> bool {
        let current = locked(&self.current);
        (current.generation == snapshot.generation).then(act).is_some()
    }

    pub(super) fn set_shows_documents(&self, shows: bool) {
        self.shows_documents.store(shows, Ordering::Relaxed);
    }

    pub(super) fn shows_documents(&self) -> bool {
        self.shows_documents.load(Ordering::Relaxed)
    }

    /// Writes a file that only this user can read, since it may hold secrets.
    pub(super) fn write_preview(&self, name: &str, bytes: &[u8]) -> Result<PathBuf> {
        let mut previews = locked(&self.previews);
        let folder = previews.take().map_or_else(|| TempDir::with_prefix("wadi-"), Ok)?;
        let file = tempfile::Builder::new()
            .prefix(&format!("{name}-"))
            .suffix(".txt")
            .tempfile_in(previews.insert(folder).path())?;
        std::fs::write(file.path(), bytes)?;
        Ok(file.keep()?.1)
    }

    pub(super) fn remove_previews(&self) {
        locked(&self.previews).take();
    }
}
