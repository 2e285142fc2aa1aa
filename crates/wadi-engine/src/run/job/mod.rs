//! A jobspec as `nomad job run` reads it, and then every template of every task.

mod disk;
mod secrets;
mod task;
mod templates;

use std::collections::BTreeMap;

use task::TaskRunner;
pub(crate) use task::{EarlyFailure, Obstacle, TaskRun};
pub(crate) use templates::{BlockFault, BlockRun};
use wadi_jobspec::{Circumstances, Group, Objection, Parsed, Submission, Task};
use wadi_scenario::Placement;

use crate::dialect::{Dialect, Variables};
use crate::run::template::{Runner, TaskResult, TemplateRun};

/// A job, and the cluster that it is given to.
pub(crate) struct JobInput<'a> {
    pub(crate) submission: Submission<'a>,
    /// Added to each task's environment.
    pub(crate) env: &'a Variables,
    pub(crate) placement: &'a Placement,
    pub(crate) circumstances: &'a Circumstances,
    /// Whether Nomad's ACLs are on, where that is known.
    pub(crate) acl: Option<bool>,
}

/// Everything that happened to one job.
pub(crate) struct JobRun {
    pub(crate) dialect: Dialect,
    pub(crate) parsed: Parsed,
    /// What the server rejects the job for, or else warns of.
    pub(crate) objections: Vec<Objection>,
    /// With every default filled in.
    pub(crate) placement: Placement,
    /// In the jobspec's order. Those after a task that used up the budget are left out.
    pub(crate) tasks: Vec<TaskRun>,
}

/// What the tasks of one job share while they run.
struct Shared<'a> {
    input: &'a JobInput<'a>,
    /// What templates have written to shared folders, by the path on the host.
    written: BTreeMap<String, String>,
}

pub(crate) fn run(runner: &mut Runner<'_>, input: &JobInput<'_>) -> JobRun {
    let (parsed, objections) = wadi_jobspec::submit(&input.submission, input.circumstances, runner.budget);
    let (mut placement, mut tasks) = (Placement::default(), Vec::new());
    if let Ok(job) = &parsed.job {
        placement = job.place(input.placement);
        runner.place(&placement.datacenter(), &placement.region());
        let mut shared = Shared { input, written: BTreeMap::new() };
        'tasks: for allocation in job.allocations(&placement) {
            for task in &allocation.group.tasks {
                tasks.push(TaskRunner::new(runner, &mut shared, &allocation, task).run());
                if runner.budget.remaining() == 0 {
                    break 'tasks;
                }
            }
        }
    }
    JobRun { dialect: runner.dialect.clone(), parsed, objections, placement, tasks }
}

impl JobRun {
    /// Each task that ran, with its group and its run.
    pub(crate) fn task_runs(&self) -> impl Iterator<Item = (&Group, &Task, &TaskRun)> {
        let groups = self.parsed.job.iter().flat_map(|job| &job.groups);
        let tasks = groups.flat_map(|group| group.tasks.iter().map(move |task| (group, task)));
        tasks.zip(&self.tasks).map(|((group, task), run)| (group, task, run))
    }

    /// The templates of the job's tasks, with those that Nomad writes for `secret` blocks.
    pub(crate) fn template_runs(&self) -> impl Iterator<Item = &TemplateRun> {
        self.tasks.iter().flat_map(|task| {
            task.secrets.iter().filter_map(|secret| secret.template.as_ref()).chain(task.template_runs())
        })
    }

    pub(crate) fn has_started(&self) -> bool {
        self.parsed.job.is_ok() && self.result() == TaskResult::Rendered
    }

    /// What becomes of an accepted job.
    pub(crate) fn result(&self) -> TaskResult {
        TaskResult::of_all(self.tasks.iter().map(TaskRun::result))
    }
}
