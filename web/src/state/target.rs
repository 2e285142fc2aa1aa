//! Where the person asks to go.

use wadi_scenario::{Edit, Fix, PatchOperation, Place, Scenario};
use wadi_stores::pointer::steps;

pub(crate) enum Target {
    Place(Place),
    /// An entry or a setting, whose value gets the focus.
    Pointer(String),
    /// The pointer of something just added, whose name gets the focus.
    Added(String),
}

impl Target {
    pub(crate) fn pointer(&self) -> Option<&str> {
        match self {
            Self::Place(_) => None,
            Self::Pointer(pointer) | Self::Added(pointer) => Some(pointer),
        }
    }

    /// The cursor at an offset of a file.
    pub(crate) fn cursor(file: &str, offset: usize) -> Self {
        Self::Place(Place { file: file.to_owned(), start: offset, end: offset, ..Place::default() })
    }

    /// What a fix has changed: the file that it created, or else its first edit, or else what it patched.
    pub(super) fn changed_by(fix: &Fix, before: &Scenario, after: &Scenario) -> Option<Self> {
        if let Some((file, text)) = after.files.iter().find(|(file, _)| !before.files.contains_key(*file)) {
            return Some(Self::cursor(file, text.len()));
        }
        if let Some(Edit { file, start, text, .. }) = fix.edits.iter().min_by_key(|edit| edit.start) {
            return Some(Self::cursor(file, start + text.len()));
        }
        let (PatchOperation::Add { path, .. } | PatchOperation::Replace { path, .. } | PatchOperation::Remove { path }) =
            fix.patch.first()?;
        match &steps(path)?[..] {
            [field, file] if field == "files" => after.files.contains_key(file).then(|| Self::cursor(file, 0)),
            _ => Some(Self::Pointer(path.clone())),
        }
    }
}
