//! Changes to the stores while the tasks run, and what comes of them.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use wadi_stores::{Json, Stores, pointer};

use crate::fix::patched;
use crate::{Content, Diagnostic, FixError, PatchOperation, Scenario, Status};

/// The most steps that Wadi runs of one scenario.
pub const MAX_SCENARIO_STEPS: usize = 32;

/// One change to the stores. It is made once the one before it has settled.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Step {
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub title: String,
    /// A JSON Patch of `add`, `replace` and `remove`, whose paths begin with `/stores`.
    #[serde(default)]
    pub patch: Vec<PatchOperation>,
}

/// Why a step's patch does not fit the stores.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct StepError(FixError);

impl fmt::Display for StepError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            FixError::Path(path) if !is_in_stores(path) => write!(f, "its path {path} does not lie under /stores"),
            FixError::Path(path) | FixError::Edit(path) => write!(f, "the stores have nothing at {path}"),
            FixError::Scenario(crate::ScenarioError::Malformed { reason, .. }) => {
                write!(f, "it would break the stores: {reason}")
            }
            FixError::Scenario(error) => write!(f, "{error}"),
        }
    }
}

impl std::error::Error for StepError {}

impl Step {
    pub fn new(title: impl Into<String>, patch: Vec<PatchOperation>) -> Self {
        Self { title: title.into(), patch }
    }

    /// The stores after this step.
    pub fn apply(&self, stores: &Arc<Stores>) -> Result<Arc<Stores>, StepError> {
        let before = Scenario { stores: stores.clone(), ..Scenario::default() };
        patched(&before, &self.patch, prepare).map(|after| after.stores).map_err(StepError)
    }
}

fn is_in_stores(path: &str) -> bool {
    path.strip_prefix("/stores").is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}

/// Makes up for what the stores' JSON leaves out, and gives nothing if the operation has no target.
fn prepare(document: &mut Json, operation: &PatchOperation) -> Option<()> {
    let steps = pointer::steps(operation.path()).filter(|_| is_in_stores(operation.path()))?;
    let names: Vec<_> = steps.iter().map(String::as_str).collect();
    // A secret with one version is written without its list.
    if let [_, "vault", "mounts", _, "secrets", _, next, ..] = names[..]
        && let Some(secret) = find(document, &names[..6])
        && secret.as_object().is_some_and(|fields| !fields.contains_key(next))
        && (next == "-" || next == "0" || next == "1" && names.len() == 7)
    {
        *secret = Json::Array(vec![std::mem::take(secret)]);
    }
    let may_be_default =
        matches!(names[..], [_] | [_, _] | [_, _, _] | [_, _, "services" | "variables" | "mounts" | "replies", _, _]);
    match operation {
        PatchOperation::Add { .. } => Some(()),
        _ if find(document, &names).is_some() => Some(()),
        _ if may_be_default && (names.len() < 5 || find(document, &names[..4]).is_some()) => {
            crate::fix::add(document, operation.path(), Json::Null)
        }
        _ => None,
    }
}

fn find<'d>(document: &'d mut Json, names: &[&str]) -> Option<&'d mut Json> {
    names.iter().try_fold(document, |current, name| match current {
        Json::Object(fields) => fields.get_mut(*name),
        Json::Array(items) => items.get_mut(name.parse::<usize>().ok()?),
        _ => None,
    })
}

/// How things stand once a step has settled.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct StepReport {
    #[serde(skip_serializing_if = "String::is_empty")]
    pub title: String,
    /// `failed` if a task is killed, and `invalid` if the patch does not apply. Only a `rendered` step has another after it.
    pub status: Status,
    /// All files as they now stand.
    pub files: BTreeMap<String, Content>,
    /// By `GROUP/TASK`, the variables from templates that the running process has.
    pub env: BTreeMap<String, BTreeMap<String, Content>>,
    /// By `GROUP/TASK` and sorted: `restart`, `signal:SIGHUP`, `script` or `kill`.
    pub actions: BTreeMap<String, Vec<String>>,
    /// The error in the real tool's own words.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub message: Option<String>,
    /// The problems that this step brings, most important first.
    pub diagnostics: Vec<Diagnostic>,
    /// What happens to the tasks that read changed data, the worst first.
    pub effects: Vec<Effect>,
}

/// Something that happens to a task when data changes.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Effect {
    /// As `GROUP/TASK`.
    pub task: String,
    pub consequence: Consequence,
    /// What happens, why and about when, as a sentence. Code stands between backticks.
    pub text: String,
}

/// The kinds of effect, the worst first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Consequence {
    Killed,
    /// A template stops following its data.
    Frozen,
    /// The task goes on with a value that the stores no longer hold.
    Stale,
    Restarted,
    /// The task gets a signal, or its `change_script` runs.
    Signalled,
    /// Wadi reached a limit of its own, or lacks a mock.
    Unknown,
    #[default]
    Nothing,
}

/// A change that could well happen to the data, and what it would do.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Accident {
    pub step: Step,
    /// The worst of its effects.
    pub consequence: Consequence,
    pub effects: Vec<Effect>,
}
