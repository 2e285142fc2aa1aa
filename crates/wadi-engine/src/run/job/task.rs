//! One task, from its secrets and environment to the start of its driver.

use std::rc::Rc;

use wadi_jobspec::{Allocation, Environment, Start, StartInput, Task, TaskFolders};
use wadi_reads::{Access, Files};
use wadi_template::Limit;

use super::Shared;
use super::secrets::SecretRun;
use super::templates::{BlockFault, BlockRun};
use crate::dialect::Variables;
use crate::run::template::env_file::EnvError;
use crate::run::template::{Runner, TaskContext, TaskResult, TemplateRun};

/// What setting up a task or a template costs, beside the work that its contents make.
pub(super) const STEPS_PER_PART: u64 = 2_000;

/// Everything that happened to one task.
#[derive(Default)]
pub(crate) struct TaskRun {
    pub(crate) group: String,
    pub(crate) secrets: Vec<SecretRun>,
    /// The values that `${secret.NAME.KEY}` can have.
    pub(crate) secret_values: Variables,
    /// What the task starts with, before its `env = true` templates.
    pub(crate) environment: Option<Rc<Environment>>,
    /// The Nomad variables that the task may read without a policy.
    pub(crate) own_variable_paths: Vec<String>,
    pub(crate) blocks: Vec<BlockRun>,
    pub(crate) failures: Vec<EarlyFailure>,
    /// How the task ended before any template ran. Its templates are still rendered, to find their problems.
    pub(crate) stopped: Option<TaskResult>,
    /// What the driver says of its `config`. It is asked even if the task would not get that far.
    pub(crate) start: Start,
}

/// Something that ends a task outside the run of any template.
pub(crate) struct EarlyFailure {
    pub(crate) obstacle: Obstacle,
    pub(crate) result: TaskResult,
}

/// Each `secret` is a position in the task's `secrets`, and each `block` one in its `blocks`.
pub(crate) enum Obstacle {
    OutOfBudget(Limit),
    SecretPathRefused {
        secret: usize,
    },
    /// The lines that Nomad wrote for the secret's items are no env file.
    SecretUnreadable {
        secret: usize,
        file: Vec<u8>,
        error: EnvError,
    },
    /// A plugin provides the value of this name, and the scenario has none.
    SecretUnmocked {
        secret: usize,
        name: String,
    },
    Block {
        block: usize,
        fault: BlockFault,
    },
}

impl TaskRun {
    /// The runs of the task's `template` blocks.
    pub(crate) fn template_runs(&self) -> impl Iterator<Item = &TemplateRun> {
        self.blocks.iter().filter_map(|block| block.run.as_ref())
    }

    pub(crate) fn result(&self) -> TaskResult {
        match (self.result_before_start(), &self.start.failure) {
            (TaskResult::Rendered, Some(message)) => TaskResult::Failed(message.trim_end().to_owned()),
            (result, _) => result,
        }
    }

    fn result_before_start(&self) -> TaskResult {
        match &self.stopped {
            Some(stopped) => TaskResult::of_all([stopped.clone()]),
            None => TaskResult::of_all(self.template_runs().map(TemplateRun::result)),
        }
    }

    pub(super) fn fail(&mut self, obstacle: Obstacle, result: TaskResult) {
        self.stop(result.clone());
        self.failures.push(EarlyFailure { obstacle, result });
    }

    pub(super) fn stop(&mut self, result: TaskResult) {
        match (&mut self.stopped, result) {
            (_, TaskResult::Rendered) => {}
            (Some(TaskResult::Blocked(missing)), TaskResult::Blocked(more)) => missing.extend(more),
            (stopped, result) => drop(stopped.get_or_insert(result)),
        }
    }
}

pub(super) struct TaskRunner<'a, 'b, 'j> {
    pub(super) runner: &'a mut Runner<'b>,
    pub(super) job: &'a mut Shared<'j>,
    pub(super) allocation: &'a Allocation<'a>,
    pub(super) task: &'a Task,
    pub(super) folders: TaskFolders,
    pub(super) run: TaskRun,
}

impl<'a, 'b, 'j> TaskRunner<'a, 'b, 'j> {
    pub(super) fn new(
        runner: &'a mut Runner<'b>,
        job: &'a mut Shared<'j>,
        allocation: &'a Allocation<'a>,
        task: &'a Task,
    ) -> Self {
        let group = allocation.group.name.clone();
        let own_variable_paths = Access::own_variable_paths(&allocation.job.id, &group, &task.name);
        let run = TaskRun { group, own_variable_paths, ..TaskRun::default() };
        Self { runner, job, allocation, task, folders: allocation.folders(task), run }
    }

    pub(super) fn run(mut self) -> TaskRun {
        if let Err(limit) = self.run_all() {
            self.run.fail(Obstacle::OutOfBudget(limit), TaskResult::unknown(&format_args!("the job needs {limit}")));
        }
        self.run
    }

    fn run_all(&mut self) -> Result<(), Limit> {
        self.runner.budget.spend(STEPS_PER_PART)?;
        self.fetch_secrets()?;
        let environment = Rc::new(self.environment(&self.folders.as_seen())?);
        self.run.environment = Some(environment.clone());
        self.resolve_blocks(&environment)?;
        self.run_blocks(&self.context(Some(environment.clone())))?;
        self.start(&environment)
    }

    fn start(&mut self, environment: &Environment) -> Result<(), Limit> {
        let added = (self.run.result_before_start() == TaskResult::Rendered).then(|| {
            let assignments = self.run.template_runs().filter(|run| run.sets_env()).flat_map(|run| &run.assignments);
            let mut added = self.run.secret_values.clone();
            added.extend(assignments.map(|it| (it.key.clone(), String::from_utf8_lossy(&it.value).into_owned())));
            added
        });
        let input = StartInput { environment, added };
        self.run.start = self.allocation.start(self.task, &input, self.job.input.circumstances, self.runner.budget)?;
        Ok(())
    }

    pub(super) fn environment(&mut self, folders: &[String; 3]) -> Result<Environment, Limit> {
        let (added, secrets) = (self.job.input.env, &self.run.secret_values);
        self.allocation.environment(self.task, folders, added, secrets, self.runner.budget)
    }

    /// What this task's templates can read.
    pub(super) fn context(&self, environment: Option<Rc<Environment>>) -> Rc<TaskContext> {
        let access = Access {
            namespace: self.allocation.job.namespace.clone(),
            vault: self.task.vault.is_some(),
            variable_paths: (self.job.input.acl == Some(true)).then(|| self.run.own_variable_paths.clone()),
        };
        let env = move || environment.map(|environment| environment.for_templates()).unwrap_or_default();
        TaskContext::new(env, access, Files::default())
    }
}
