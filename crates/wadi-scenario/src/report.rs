//! What rendering a scenario gives.

use std::collections::BTreeMap;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::{Deserialize, Serialize};

use crate::{Diagnostic, JobReport, PackReport, PatchOperation, Place, StepReport};

/// The outcome of a render.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct Report {
    pub status: Status,
    /// The name of the target that the scenario was run as. The reports of a pack's jobs have none.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub target: String,
    /// Rendered text by path.
    pub files: BTreeMap<String, Content>,
    /// By `GROUP/TASK`, the variables that `env = true` templates set.
    pub env: BTreeMap<String, BTreeMap<String, Content>>,
    /// The error in the real tool's own words.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub message: Option<String>,
    /// What a blocked task waits for, sorted, in Nomad's words.
    pub missing: Vec<String>,
    /// The problems, most important first.
    pub diagnostics: Vec<Diagnostic>,
    /// By the keys of `files`, what a template wrote before it failed or blocked. Nomad discards this text.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub partial: BTreeMap<String, Content>,
    /// The actions that the data never led to, in the templates that rendered.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub never_ran: Vec<Place>,
    /// What comes of each of the scenario's steps. The other fields describe the first render.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub steps: Vec<StepReport>,
    /// With the scenario's `assume_data`, the placeholders that were added for this render.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub assumed: Vec<PatchOperation>,
    /// In job mode, the jobspec's variables, tasks and templates.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub job: Option<JobReport>,
    /// In pack mode, the variables and where their values came from.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pack: Option<PackReport>,
    /// In pack mode, the report of each rendered jobspec.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub jobs: BTreeMap<String, Report>,
}

/// How a render ended.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Status {
    #[default]
    Rendered,
    /// The task would be killed, or the pack fails while rendering.
    Failed,
    /// The task would wait for ever for data.
    Blocked,
    /// The jobspec, or the pack's metadata or variables, is rejected first.
    Invalid,
    /// Wadi cannot tell: one of its own limits was reached, or a mock is lacking.
    Unknown,
}

/// Text, or bytes that are not UTF-8.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(untagged)]
pub enum Content {
    Text(String),
    Binary { base64: String },
}

impl From<Vec<u8>> for Content {
    fn from(bytes: Vec<u8>) -> Self {
        match String::from_utf8(bytes) {
            Ok(text) => Self::Text(text),
            Err(error) => Self::Binary { base64: BASE64_STANDARD.encode(error.as_bytes()) },
        }
    }
}
