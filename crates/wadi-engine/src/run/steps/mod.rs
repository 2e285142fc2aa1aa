//! The running tasks, as the stores change under them.

mod live_task;
mod reaction;

use std::sync::Arc;

use live_task::TaskId;
pub(crate) use live_task::{Fate, LiveTask, LiveTemplate, TaskChange};
pub(crate) use reaction::{ChangeMode, Reaction};
use wadi_functions::Host;
use wadi_jobspec::Task;
use wadi_reads::Servers;
use wadi_scenario::{MAX_SCENARIO_STEPS, Scenario, Step, StepError};
use wadi_stores::Stores;
use wadi_template::Limit;

use crate::run::job::JobRun;
use crate::run::template::{Runner, TaskResult, TemplateRun};

/// The clock moves on by a minute with each step.
const NANOSECONDS_PER_STEP: i64 = 60_000_000_000;
/// A patch is applied to the JSON of the stores, which is written and read again for it.
const STEPS_PER_ENTRY: u64 = 30;
/// The report holds every file once for each step.
const REPORTED_BYTES_PER_STEP: usize = 2;

/// What came of one step.
pub(crate) struct StepRun {
    pub(crate) title: String,
    pub(crate) stores: Arc<Stores>,
    /// Each task as it is afterwards, and what happened to it.
    pub(crate) tasks: Vec<(LiveTask, TaskChange)>,
    pub(crate) fault: Option<StepFault>,
}

/// Why a step was not run.
pub(crate) enum StepFault {
    Patch(StepError),
    OneTooMany,
    OutOfBudget(Limit),
}

impl StepRun {
    /// How things stand before the first step.
    pub(crate) fn at_start(scenario: &Scenario, lone: Option<&TemplateRun>, jobs: &[&JobRun]) -> Self {
        let mut tasks = Vec::new();
        if let Some((run, reaction)) =
            lone.filter(|run| run.result() == TaskResult::Rendered).zip(Reaction::of_options(&scenario.options).ok())
        {
            let id = TaskId { position: None, group: "app".into(), task: "main".into() };
            tasks.push(LiveTask::new(id, vec![(0, reaction, run)]));
        }
        for (job, run) in jobs.iter().enumerate().filter(|(_, job)| job.has_started()) {
            for (position, (group, task, run)) in
                run.task_runs().enumerate().filter(|(_, (_, task, _))| keeps_running(task))
            {
                let blocks = run.blocks.iter().enumerate().filter(|(_, block)| !block.is_once());
                let first = blocks
                    .filter_map(|(at, block)| Some((at, Reaction::of_block(&block.section), block.run.as_ref()?)));
                let id = TaskId { position: Some((job, position)), group: group.name.clone(), task: task.name.clone() };
                tasks.push(LiveTask::new(id, first.collect()));
            }
        }
        let tasks = tasks.into_iter().map(|task| (task, TaskChange::default())).collect();
        Self { title: String::new(), stores: scenario.stores.clone(), tasks, fault: None }
    }

    /// The tasks of the job at a position, or all of them.
    pub(crate) fn tasks_of(&self, job: Option<usize>) -> impl Iterator<Item = &(LiveTask, TaskChange)> {
        self.tasks.iter().filter(move |(task, _)| job.is_none() || job == task.id.position.map(|(job, _)| job))
    }

    /// The step after this one. `number` counts from 1.
    pub(crate) fn then(&self, runner: &mut Runner<'_>, scenario: &Scenario, step: &Step, number: usize) -> Self {
        let mut next = Self { title: step.title.clone(), stores: self.stores.clone(), tasks: Vec::new(), fault: None };
        next.fault = self.fill(&mut next, runner, scenario, step, number).err();
        if next.fault.is_some() {
            next.tasks.clear();
        }
        next
    }

    fn fill(
        &self,
        next: &mut Self,
        runner: &mut Runner<'_>,
        scenario: &Scenario,
        step: &Step,
        number: usize,
    ) -> Result<(), StepFault> {
        if number > MAX_SCENARIO_STEPS {
            return Err(StepFault::OneTooMany);
        }
        let bytes =
            self.tasks.iter().map(|(task, _)| task.file_bytes()).chain(scenario.files.values().map(String::len));
        let price = self.stores.entries().len() as u64 * STEPS_PER_ENTRY
            + (bytes.sum::<usize>() / REPORTED_BYTES_PER_STEP) as u64;
        runner.budget.spend(price).map_err(StepFault::OutOfBudget)?;
        next.stores = step.apply(&self.stores).map_err(StepFault::Patch)?;
        move_on(&mut runner.host, scenario, number);
        let servers = Servers::new(next.stores.clone()).with_conduct(runner.dialect.conduct());
        for mut task in self.tasks.iter().map(|(task, _)| task.clone()) {
            let change = task.follow(runner, &servers).map_err(StepFault::OutOfBudget)?;
            next.tasks.push((task, change));
        }
        next.end_groups();
        Ok(())
    }

    /// A killed task takes its group with it, before any of their new files is written.
    fn end_groups(&mut self) {
        let group_of = |task: &LiveTask| (task.id.position.map(|(job, _)| job), task.id.group.clone());
        let killed: Vec<_> =
            self.tasks.iter().filter(|(_, change)| change.is_kill()).map(|(task, _)| group_of(task)).collect();
        for (_, change) in
            self.tasks.iter_mut().filter(|(task, change)| !change.is_kill() && killed.contains(&group_of(task)))
        {
            *change = TaskChange { fate: Fate::EndsWithGroup, ..TaskChange::default() };
        }
    }

    fn is_last(&self) -> bool {
        self.fault.is_some() || self.tasks.iter().any(|(_, change)| matches!(change.fate, Fate::Ends(_)))
    }
}

/// Runs the steps until one ends a task or cannot be made.
#[inline(never)]
pub(super) fn run(runner: &mut Runner<'_>, scenario: &Scenario, steps: &[Step], start: &StepRun) -> Vec<StepRun> {
    let mut runs: Vec<StepRun> = Vec::new();
    for (index, step) in steps.iter().enumerate() {
        match runs.last() {
            Some(last) if last.is_last() => break,
            last => runs.push(last.unwrap_or(start).then(runner, scenario, step, index + 1)),
        }
    }
    runs
}

/// Later renders see a later time and other random numbers.
fn move_on(host: &mut Host, scenario: &Scenario, number: usize) {
    let seed = scenario.seed.unwrap_or_default().wrapping_add(number as u64);
    if let Ok(mut later) = Host::new(scenario.clock.as_deref(), Some(seed)) {
        later.now = later.now.add(NANOSECONDS_PER_STEP * number as i64);
        later.address = host.address.take();
        *host = later;
    }
}

/// A task with a `lifecycle` has ended or not yet begun while the others run, unless it is a sidecar.
fn keeps_running(task: &Task) -> bool {
    task.section.child("lifecycle").is_none_or(|lifecycle| lifecycle.flag("sidecar") == Some(true))
}
