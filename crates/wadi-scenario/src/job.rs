//! The parts of a report that describe a jobspec.

use serde::{Deserialize, Serialize};

use crate::{Content, Place, Placement, Status};

/// A jobspec as Nomad understood it. Of a rejected one, only `variables` is filled.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default)]
pub struct JobReport {
    pub id: String,
    pub namespace: String,
    /// In the order of their declarations.
    pub variables: Vec<JobVariable>,
    /// In the jobspec's order, so a group's tasks are together.
    pub tasks: Vec<TaskReport>,
    /// The scenario's `placement` with every default filled in.
    pub placement: Placement,
}

/// A `variable` block and the value that it got.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct JobVariable {
    pub name: String,
    /// Such as `list(string)`; `any` where none is declared or implied.
    #[serde(rename = "type")]
    pub type_name: String,
    pub description: String,
    /// As it would be typed in `vars`. A variable without one is required.
    pub default: Option<String>,
    /// As it would be typed in `vars`.
    pub value: Option<String>,
    /// `default`, `vars` or the path of a var file.
    pub set_by: Option<String>,
    pub place: Place,
}

/// What one task gets.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct TaskReport {
    pub group: String,
    pub task: String,
    pub driver: String,
    pub status: Status,
    pub place: Place,
    pub templates: Vec<TemplateReport>,
    /// What the task's process starts with, sorted by name.
    pub environment: Vec<EnvVariable>,
}

/// One `template` block.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct TemplateReport {
    pub destination: TaskPath,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub source: Option<TaskPath>,
    /// Its key in the report's `files` or `partial`; none when the destination is refused.
    pub output: Option<String>,
    /// Whether its output is read back as environment variables.
    pub env: bool,
    pub status: Status,
    pub place: Place,
}

/// A `destination` or `source`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct TaskPath {
    /// After HCL and before the client, such as `${NOMAD_SECRETS_DIR}/app.env`.
    pub written: String,
    /// Where the task finds the file, such as `/secrets/app.env`; its place on the host when it is not `visible`.
    pub resolved: String,
    /// Whether the task's driver lets it see the file.
    pub visible: bool,
}

/// One variable of a task's environment.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct EnvVariable {
    pub name: String,
    pub value: Content,
    pub origin: EnvOrigin,
    /// The argument or block that set it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub place: Option<Place>,
}

/// What set an environment variable.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub enum EnvOrigin {
    /// Nomad sets it for every task.
    Nomad,
    JobMeta,
    GroupMeta,
    TaskMeta,
    Port,
    Vault,
    /// The scenario's `env`.
    Scenario,
    EnvBlock,
    /// A template with `env = true`.
    Template,
}
