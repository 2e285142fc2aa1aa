//! The plain data that the engine, the page and the command line share.

pub mod assist;
mod bug_report;
mod diagnostic;
mod difference;
mod fix;
mod job;
mod mask;
mod pack;
mod patch;
pub mod permalink;
mod placeholder;
mod placement;
mod report;
mod scenario;
mod stages;
mod steps;
mod target;
mod unread;

pub use bug_report::bug_report;
pub use diagnostic::{Diagnostic, Edit, Fix, Place, Related, Severity, TypeMismatch};
pub use fix::FixError;
pub use job::{EnvOrigin, EnvVariable, JobReport, JobVariable, TaskPath, TaskReport, TemplateReport};
pub use mask::{Masking, Placeholder};
pub use pack::{Layer, LayerKind, PackReport, PackVariable, SourceReport};
pub use patch::PatchOperation;
pub use placement::Placement;
pub use report::{Content, Report, Status};
pub use scenario::{
    JOB_FILE, MAX_SCENARIO_BYTES, Mode, Options, Scenario, ScenarioError, TEMPLATE_FILE, UnknownField, Version,
};
pub use stages::changed_entries;
pub use steps::{Accident, Consequence, Effect, MAX_SCENARIO_STEPS, Step, StepError, StepReport};
pub use target::{Change, Release, Target, TargetDifference};

/// The scenario's JSON Schema.
pub const JSON_SCHEMA: &str = include_str!("../scenario.schema.json");
