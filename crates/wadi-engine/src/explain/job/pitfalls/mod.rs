//! Mistakes in a task that Nomad accepts, and that show only once the task runs.

mod actions;
mod changes;
mod command;
mod mounts;
mod ports;
mod siblings;
mod task;

pub(crate) use changes::new_each_time;
use task::PlacedTask;
use wadi_jobspec::{Group, Task};

use crate::explain::problem::{Finding, MAX_PER_CHECK};
use crate::run::job::TaskRun;

pub(crate) fn check(group: &Group, task: &Task, run: &TaskRun) -> Vec<Finding> {
    let task = PlacedTask { group, task, run };
    let checks = [actions::check, command::check, mounts::check, ports::check, siblings::check, changes::check];
    checks.iter().flat_map(|check| check(task).into_iter().take(MAX_PER_CHECK)).collect()
}

#[cfg(test)]
pub(crate) fn documented() -> Vec<crate::explain::problem::Documented> {
    let modules = [
        actions::documented,
        command::documented,
        mounts::documented,
        ports::documented,
        siblings::documented,
        changes::documented,
    ];
    modules.iter().flat_map(|documented| documented()).collect()
}
