//! The plain data that the engine, the page and the command line share.

pub mod assist;
mod diagnostic;
mod job;
mod placement;
mod report;

pub use diagnostic::{Diagnostic, Edit, Fix, PatchOperation, Place, Related, Severity, TypeMismatch};
pub use job::{EnvOrigin, EnvVariable, JobReport, JobVariable, TaskPath, TaskReport, TemplateReport};
pub use placement::Placement;
pub use report::{Content, Report, Status};
