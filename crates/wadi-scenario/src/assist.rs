//! Answers that the engine computes on request, so that a plain render does not pay for them.
//!
//! Every offset counts UTF-8 bytes. Every pointer is a JSON Pointer into the scenario.

use serde::{Deserialize, Serialize};

use crate::{Content, Place};

/// How each template of a scenario came to its output.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Inspection {
    pub templates: Vec<TemplateTrace>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct TemplateTrace {
    /// The key of the output in the report's `files` or `partial`.
    pub output: String,
    /// In pack mode, the key in `jobs` of the report that holds the output.
    pub job: Option<String>,
    pub passes: Vec<Pass>,
    /// The last pass's output in order, piece by piece. A very long output is traced only at its start.
    pub pieces: Vec<Piece>,
}

/// One run of a template.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Pass {
    pub reads: Vec<Read>,
    /// What the pass wrote, cut short when it is long.
    pub output: Content,
    /// The error that ended the pass, unredacted.
    pub error: Option<String>,
    pub error_place: Option<Place>,
}

/// Something that a pass asked a store for.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Read {
    /// In Nomad's words, such as `kv.block(app/name)`.
    pub dependency: String,
    pub state: ReadState,
    /// What the function returned in this pass, cut short when it is long.
    pub received: String,
    /// The store entries that answered.
    pub pointers: Vec<String>,
    pub place: Option<Place>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum ReadState {
    /// Not fetched yet: the function gave an empty value, and a later pass gets the data.
    Pending,
    Received,
    /// The store has no such entry, or refuses it.
    Missing,
}

/// A stretch of output and what made it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Piece {
    pub start: usize,
    pub end: usize,
    /// The text or action that wrote it.
    pub place: Place,
    pub is_action: bool,
    /// The store entries that its value came from.
    pub pointers: Vec<String>,
}

/// What there is to say about the expression or function at an offset.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Hover {
    pub place: Place,
    pub function: Option<FunctionInfo>,
    /// The value at each stage of the pipeline, the last time that it ran.
    pub stages: Vec<Sample>,
}

/// An expression with its value.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Sample {
    pub expression: String,
    pub go_type: String,
    /// Cut short when it is long.
    pub value: String,
}

/// What could be typed at an offset. A choice replaces the bytes from `start` to `end`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Completions {
    pub start: usize,
    pub end: usize,
    pub choices: Vec<Completion>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Completion {
    pub text: String,
    pub kind: CompletionKind,
    /// A signature or a type.
    pub detail: String,
    pub help: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum CompletionKind {
    Keyword,
    Function,
    Variable,
    Field,
    Method,
    Path,
}

/// A template function, as its declaration describes it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct FunctionInfo {
    pub name: String,
    /// The heading that it is listed under.
    pub family: String,
    pub signature: String,
    pub help: String,
    /// A template that calls it.
    pub example: String,
    /// What the example renders, in the scenario that the engine gives for it.
    pub output: String,
}

/// A store entry as a template sees it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct EntryView {
    /// The call that reads the entry, such as `secret "secret/data/app"`.
    pub read: String,
    /// The value of that call, then each thing inside it, by the expression that reaches it within `with`.
    pub samples: Vec<Sample>,
}
