//! Every task of an accepted job, one after another.

use std::collections::BTreeMap;

use wadi_jobspec::Job;
use wadi_reads::Files;
use wadi_scenario::{JobReport, Report, Scenario};

use super::places::Places;
use super::task_run::{NO_FILE, TaskRun};
use crate::session::Session;
use crate::task::{self, Variables};

const TASK_FOLDERS: [&str; 3] = ["local/", "secrets/", "alloc/"];
/// Looking for warnings about the blocks around the templates stops after this many.
const MAX_WARNINGS: usize = 200;

/// What the tasks of one job share.
pub(super) struct JobRun<'a> {
    pub(super) places: &'a Places,
    /// The files beside the jobspec.
    pub(super) files: &'a Variables,
    pub(super) added_env: &'a Variables,
    /// Those of `files` that stand for what a task finds in its folders.
    pub(super) task_files: Files,
    /// What templates have written to shared folders, by the path on the host.
    pub(super) shared: BTreeMap<String, String>,
    pub(super) warnings_left: usize,
    pub(super) is_out_of_budget: bool,
}

impl<'a> JobRun<'a> {
    fn new(places: &'a Places, Scenario { files, env, .. }: &'a Scenario) -> Self {
        let in_task = files.iter().filter(|(name, _)| TASK_FOLDERS.iter().any(|folder| name.starts_with(folder)));
        Self {
            places,
            files,
            added_env: env,
            task_files: Files::new(in_task.map(|(name, text)| (name.clone(), text.into())).collect()),
            shared: BTreeMap::new(),
            warnings_left: MAX_WARNINGS,
            is_out_of_budget: false,
        }
    }
}

/// Renders the job's tasks, and adds each to `described`.
pub(super) fn run(session: &mut Session<'_>, job: &Job, places: &Places, described: &mut JobReport) -> Report {
    let placement = job.place(&session.scenario.placement);
    let mut run = JobRun::new(places, session.scenario);
    let mut renderings = Vec::new();
    'tasks: for allocation in job.allocations(&placement) {
        for task in &allocation.group.tasks {
            let (task_report, of_task) = TaskRun::new(session, &mut run, &allocation, task).render();
            let name = format!("{}/{}", task_report.group, task_report.task);
            described.tasks.push(task_report);
            renderings.extend(of_task.into_iter().map(|rendering| (name.clone(), rendering)));
            if run.is_out_of_budget {
                break 'tasks;
            }
        }
    }
    let mut report = Report::default();
    task::add_to_report(&mut report, renderings);
    report.files.remove(NO_FILE);
    report.partial.remove(NO_FILE);
    (described.id, described.namespace, described.placement) = (job.id.clone(), job.namespace.clone(), placement);
    report
}
