//! The plain data that the engine, the page and the command line share.

pub mod assist;
mod diagnostic;
mod report;

pub use diagnostic::{Diagnostic, Edit, Fix, PatchOperation, Place, Related, Severity, TypeMismatch};
pub use report::{Content, Report, Status};
