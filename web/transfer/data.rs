//! Store data on its way in and out.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use wadi_scenario::Scenario;
use wadi_stores::export::{Document, export};
use wadi_stores::import::{ChangeKind, Import, ImportError, ImportErrorKind, unused_edits};
use wadi_stores::{Entry, Format};

/// A text to import.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Source {
    /// Empty for what was pasted.
    pub name: String,
    pub text: String,
    pub vault_path: String,
}

/// Why a text, or a part of it, is not used.
#[derive(Clone, Serialize, Deserialize)]
pub struct Objection {
    pub kind: String,
    /// With the line and column. Code stands between backticks.
    pub message: String,
    /// The start and end of the fault, in the UTF-16 units that a text field counts.
    pub selection: Option<(u32, u32)>,
}

impl Objection {
    fn new(error: &ImportError, text: &str) -> Self {
        let kind = match error.kind {
            ImportErrorKind::Empty => "empty",
            ImportErrorKind::TooLarge => "too large",
            ImportErrorKind::Syntax => "syntax",
            ImportErrorKind::UnknownFormat => "unknown format",
            ImportErrorKind::Field => "bad field",
            ImportErrorKind::Base64 => "bad base64",
            ImportErrorKind::VaultPath => "Vault path",
        };
        let units = |offset| u32::try_from(text.get(..offset)?.encode_utf16().count()).ok();
        let selection = error.place.and_then(|place| units(place.start).zip(units(place.end)));
        Self { kind: kind.to_owned(), message: error.to_string(), selection }
    }
}

/// What one source would do.
#[derive(Default, Serialize, Deserialize)]
pub struct Effect {
    pub format: String,
    pub needs_vault_path: bool,
    pub objection: Option<Objection>,
    pub notes: Vec<String>,
    /// What is lost comes first, and what stays as it is last.
    pub changes: Vec<Change>,
}

#[derive(Serialize, Deserialize)]
pub struct Change {
    /// [`REPLACED`], [`ADDED`] or [`UNCHANGED`].
    pub kind: String,
    pub label: String,
    pub pointer: String,
}

pub const REPLACED: &str = "replaced";
pub const ADDED: &str = "added";
pub const UNCHANGED: &str = "unchanged";

#[derive(Serialize, Deserialize)]
pub struct Preview {
    /// One for each source.
    pub effects: Vec<Effect>,
    /// The JSON of the scenario after all of them, unless one is refused or waits for its Vault path.
    pub scenario: Option<String>,
}

pub fn preview(mut scenario: Scenario, sources: &[Source]) -> Preview {
    let mut is_whole = true;
    let effects = sources.iter().map(|source| {
        let mut effect = Effect::default();
        let applied = apply(&mut scenario, source, &mut effect);
        is_whole &= applied == Ok(true);
        Effect { objection: applied.err().map(|error| Objection::new(&error, &source.text)), ..effect }
    });
    Preview { effects: effects.collect(), scenario: is_whole.then(|| scenario.to_json()) }
}

/// Gives false where the Vault path has yet to be typed.
fn apply(scenario: &mut Scenario, source: &Source, effect: &mut Effect) -> Result<bool, ImportError> {
    let import = Import::parse(&source.text)?;
    (effect.format, effect.needs_vault_path) = (import.format().title().to_owned(), import.needs_vault_path());
    let vault_path = source.vault_path.trim();
    if effect.needs_vault_path && vault_path.is_empty() {
        return Ok(false);
    }
    let outcome = import.apply(Arc::make_mut(&mut scenario.stores), &mut scenario.env, vault_path)?;
    for (kind, word) in
        [(ChangeKind::Replaced, REPLACED), (ChangeKind::Added, ADDED), (ChangeKind::Unchanged, UNCHANGED)]
    {
        effect.changes.extend(outcome.changes.iter().filter(|change| change.kind == kind).map(|change| Change {
            kind: word.to_owned(),
            label: change.label.clone(),
            pointer: change.pointer.clone(),
        }));
    }
    effect.notes = outcome.notes;
    Ok(true)
}

/// What an edit of an entry's wire view comes to.
#[derive(Serialize, Deserialize)]
pub enum Rewired {
    Refused(Objection),
    Applied {
        /// As JSON.
        scenario: String,
        /// Where the entry is now, as a Consul key may have been renamed.
        pointer: String,
        /// The entry's wire view now.
        body: String,
        /// Names the parts of the edit that had no effect.
        unused: Option<Objection>,
    },
}

pub fn rewire(mut scenario: Scenario, pointer: &str, text: &str) -> Option<Rewired> {
    let (entry, stores) = (Entry::from_pointer(pointer)?, Arc::make_mut(&mut scenario.stores));
    let before = stores.wire_view(&entry)?.body;
    let entry = match stores.set_from_wire(&entry, text) {
        Ok(entry) => entry,
        Err(error) => return Some(Rewired::Refused(Objection::new(&error, text))),
    };
    let body = stores.wire_view(&entry)?.body;
    let names = unused_edits(&before, text, &body);
    let unused = (!names.is_empty()).then(|| Objection {
        kind: "fixed".to_owned(),
        message: format!(
            "Changing `{}` has no effect: in Wadi that is fixed, or follows from other fields.",
            names.join("`, `")
        ),
        selection: None,
    });
    Some(Rewired::Applied { scenario: scenario.to_json(), pointer: entry.pointer(), body, unused })
}

/// The stores in one format.
#[derive(Serialize, Deserialize)]
pub struct Export {
    pub format: String,
    pub files: Vec<ExportedFile>,
}

#[derive(Serialize, Deserialize)]
pub struct ExportedFile {
    pub name: String,
    pub text: String,
    /// The path to give when importing it, where it is a reply of Vault.
    pub vault_path: Option<String>,
}

/// Every format that has something to hold.
pub fn exports(scenario: &Scenario) -> Vec<Export> {
    let in_format = |format: Format| {
        let documents = export(&scenario.stores, &scenario.env, format);
        Export {
            format: format.title().to_owned(),
            files: documents
                .into_iter()
                .map(|Document { name, text, vault_path }| ExportedFile { name, text, vault_path })
                .collect(),
        }
    };
    let commands = crate::sharing::commands(scenario);
    let script = Vec::from_iter((!commands.is_empty()).then(|| ExportedFile {
        name: "fill-stores.sh".to_owned(),
        text: commands,
        vault_path: None,
    }));
    let as_commands =
        Export { format: "Commands (consul kv put, vault kv put, nomad var put)".to_owned(), files: script };
    Format::ALL.into_iter().map(in_format).chain([as_commands]).filter(|export| !export.files.is_empty()).collect()
}
