//! A template as a Nomad client renders it for a task.

mod block;
pub(crate) mod env_file;
mod passes;
mod probe;
mod runner;
mod task_result;

pub(crate) use block::{TaskContext, TemplateBlock};
pub(crate) use passes::{Ending, KEPT_OUTPUT, MAX_PASSES, Pass, is_wadis_own, opening};
pub(crate) use probe::{Probed, nature, nature_without_data};
pub(crate) use runner::{Runner, TemplateRun, Tracing};
pub(crate) use task_result::TaskResult;
