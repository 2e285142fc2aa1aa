//! A typed problem, with its place and its fixes.

use serde::{Deserialize, Serialize};

use crate::PatchOperation;

/// One problem in a scenario.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Diagnostic {
    /// A stable name for this kind of problem.
    pub code: String,
    pub severity: Severity,
    /// What is wrong, in one line. Code stands between backticks.
    pub title: String,
    /// The cause and the cure. Code stands between backticks.
    pub help: String,
    /// Where the problem is, in a file that the person edits.
    #[serde(flatten)]
    pub place: Option<Place>,
    /// The line in which the place ends.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub end_line: Option<usize>,
    /// The column just past the place's last character.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub end_column: Option<usize>,
    /// Where the problem is only that some data is absent, a short name for that data.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub absent: Option<String>,
    /// A JSON Pointer to the store entry or option concerned.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub pointer: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub types: Option<TypeMismatch>,
    /// What the real tool says of this problem.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub message: Option<String>,
    /// `message` before Nomad replaced secret values with `[redacted]`, where that changed it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub unredacted: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub group: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub task: Option<String>,
    /// The `destination` of the template concerned, as written.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub template: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub related: Vec<Related>,
    /// The best fix comes first.
    #[serde(default)]
    pub fixes: Vec<Fix>,
    /// The positions in `fixes` of those that keep the author's meaning, and so can be made without a review.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub safe_fixes: Vec<usize>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    /// The scenario does not render.
    #[default]
    Error,
    /// It renders, but almost surely not as meant.
    Warning,
    Hint,
}

/// A stretch of a scenario's file.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Place {
    pub file: String,
    /// Counts from 1.
    pub line: usize,
    /// Counts characters from 1.
    pub column: usize,
    /// A UTF-8 byte offset.
    pub start: usize,
    /// A UTF-8 byte offset, past the last byte.
    pub end: usize,
}

/// The type that was needed beside the one that came.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct TypeMismatch {
    pub expected: String,
    pub actual: String,
}

/// Another place that has a part in a problem.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Related {
    pub title: String,
    #[serde(flatten)]
    pub place: Option<Place>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub pointer: Option<String>,
}

/// A change to the scenario that ends a problem.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Fix {
    pub title: String,
    /// Changes to files. They do not overlap, and all offsets are those before any is made.
    #[serde(default)]
    pub edits: Vec<Edit>,
    /// A JSON Patch for the rest of the scenario.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub patch: Vec<PatchOperation>,
}

/// Replaces the UTF-8 bytes from `start` to `end` of a file.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Edit {
    pub file: String,
    pub start: usize,
    pub end: usize,
    pub text: String,
}
