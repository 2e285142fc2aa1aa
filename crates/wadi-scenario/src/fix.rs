//! Applies a fix to a scenario.

use std::collections::BTreeMap;
use std::fmt;

use wadi_stores::{Fields, Json, pointer};

use crate::{Edit, Fix, PatchOperation, Scenario, ScenarioError};

/// Why a fix does not fit a scenario.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum FixError {
    /// An edit of this file overlaps another, lies outside the text or splits a character.
    Edit(String),
    /// This path of the patch leads nowhere.
    Path(String),
    /// The patch gives something that is not a scenario.
    Scenario(ScenarioError),
}

impl fmt::Display for FixError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Edit(file) => write!(f, "the fix does not fit the text of {file}"),
            Self::Path(path) => write!(f, "the fix changes {path}, which the scenario does not have"),
            Self::Scenario(error) => write!(f, "the fix would break the scenario: {error}"),
        }
    }
}

impl std::error::Error for FixError {}

impl Scenario {
    /// Makes a fix's edits and then applies its patch. On an error nothing changes.
    ///
    /// Empty fields are not written in a scenario's JSON, so `add` creates the containers that its path lacks.
    pub fn apply(&mut self, fix: &Fix) -> Result<(), FixError> {
        let mut by_file: BTreeMap<&String, Vec<&Edit>> = BTreeMap::new();
        for edit in &fix.edits {
            by_file.entry(&edit.file).or_default().push(edit);
        }
        let mut fixed = self.clone();
        for (file, edits) in by_file {
            let text = fixed.files.entry(file.clone()).or_default();
            *text = edited(text, edits).ok_or_else(|| FixError::Edit(file.clone()))?;
        }
        *self = if fix.patch.is_empty() { fixed } else { patched(&fixed, &fix.patch, |_, _| Some(()))? };
        Ok(())
    }
}

fn edited(text: &str, mut edits: Vec<&Edit>) -> Option<String> {
    edits.sort_by_key(|edit| (edit.start, edit.end));
    let mut result = String::new();
    let mut copied = 0;
    for edit in edits {
        text.get(edit.start..edit.end)?;
        result += text.get(copied..edit.start)?;
        result += &edit.text;
        copied = edit.end;
    }
    Some(result + text.get(copied..)?)
}

/// `prepare` sees the document before each operation, and may refuse it.
pub(crate) fn patched(
    scenario: &Scenario,
    patch: &[PatchOperation],
    prepare: fn(&mut Json, &PatchOperation) -> Option<()>,
) -> Result<Scenario, FixError> {
    let parse = |text: String| text.parse::<Json>().map_err(|error| FixError::Scenario(error.into()));
    let exact = |value| parse(serde_json::to_string(value).unwrap_or_default());
    let mut document = parse(scenario.to_json())?;
    for operation in patch {
        prepare(&mut document, operation).ok_or_else(|| FixError::Path(operation.path().into()))?;
        let (path, done) = match operation {
            PatchOperation::Add { path, value } => (path, add(&mut document, path, exact(value)?)),
            PatchOperation::Remove { path } => (path, remove(&mut document, path)),
            PatchOperation::Replace { path, value } => {
                let value = exact(value)?;
                // A field that has its default is not in the document, so there may be nothing to remove.
                remove(&mut document, path);
                (path, add(&mut document, path, value))
            }
        };
        done.ok_or_else(|| FixError::Path(path.clone()))?;
    }
    Scenario::from_json(&document.to_string()).map_err(FixError::Scenario)
}

pub(crate) fn add(document: &mut Json, path: &str, value: Json) -> Option<()> {
    let (parent, last) = parent_of(document, path)?;
    if *parent == Json::Null {
        *parent = if last == "-" { Json::Array(Vec::new()) } else { Json::Object(Fields::new()) };
    }
    match parent {
        Json::Object(fields) => drop(fields.insert(last, value)),
        Json::Array(items) if last == "-" => items.push(value),
        Json::Array(items) => items.insert(last.parse().ok().filter(|index| *index <= items.len())?, value),
        _ => return None,
    }
    Some(())
}

fn remove(document: &mut Json, path: &str) -> Option<()> {
    match parent_of(document, path)? {
        (Json::Object(fields), last) => fields.remove(&last)?,
        (Json::Array(items), last) => items.remove(last.parse().ok().filter(|index| *index < items.len())?),
        _ => return None,
    };
    Some(())
}

/// The container that a path ends in, which is null if it did not exist, and the path's last step.
fn parent_of<'a>(document: &'a mut Json, path: &str) -> Option<(&'a mut Json, String)> {
    const MAX_STEPS: usize = 64;
    let mut steps = pointer::steps(path).filter(|steps| steps.len() <= MAX_STEPS)?;
    let last = steps.pop()?;
    let mut current = document;
    for step in steps {
        if *current == Json::Null {
            *current = Json::Object(Fields::new());
        }
        current = match current {
            Json::Object(fields) => fields.entry(step).or_default(),
            Json::Array(items) => items.get_mut(step.parse::<usize>().ok()?)?,
            _ => return None,
        };
    }
    Some((current, last))
}
