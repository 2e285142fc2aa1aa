//! Runs one template of a task, and keeps all that happened to it.

use std::collections::BTreeMap;
use std::rc::Rc;

use wadi_functions::Host;
use wadi_reads::{Problem, Read, Reads, Servers, Watched};
use wadi_scenario::Scenario;
use wadi_template::syntax::Mistake;
use wadi_template::{Budget, MissingKey, Options, States, Templates};

use super::block::{TaskContext, TemplateBlock};
use super::env_file::{self, Assignment, EnvError};
use super::passes::{Ending, Pass, Passes, is_wadis_own};
use super::task_result::TaskResult;
use crate::dialect::Dialect;
use crate::dialect::client::Client;

/// Which runs record what wrote each byte of their output.
#[derive(Clone, Copy)]
pub(crate) enum Tracing {
    Where(fn(&TemplateBlock) -> bool),
    /// All of them, and the passes before the last are kept too.
    Everything,
}

/// The client and the servers that all templates of a scenario share.
pub(crate) struct Runner<'b> {
    pub(crate) budget: &'b mut Budget,
    /// The clock, seed and address that each pass starts from.
    pub(crate) host: Host,
    pub(crate) dialect: Dialect,
    servers: Servers,
    plugins: Rc<BTreeMap<String, String>>,
    pub(crate) tracing: Tracing,
}

/// Everything that happened to one template.
pub(crate) struct TemplateRun {
    pub(crate) dialect: Dialect,
    pub(crate) task: Rc<TaskContext>,
    pub(crate) block: TemplateBlock,
    pub(crate) templates: Templates,
    pub(crate) ending: Ending,
    /// Only with [`Tracing::Everything`].
    pub(crate) earlier: Vec<Pass>,
    pub(crate) last: Pass,
    /// Where the last pass failed while it still waited for data: what a later one would have done.
    later: Option<Pass>,
    pub(crate) reads: Reads,
    /// What it ran against, for a probe of its other branches.
    pub(super) surroundings: (Host, Servers),
    /// The files of `writeToFile`, by the path that it was given.
    pub(crate) written: BTreeMap<String, Vec<u8>>,
    /// With `env = true`, the lines of the output up to the first bad one.
    pub(crate) assignments: Vec<Assignment>,
    pub(crate) env_error: Option<EnvError>,
}

impl<'b> Runner<'b> {
    /// The error says why the scenario's clock is not a time.
    pub(crate) fn new(scenario: &Scenario, tracing: Tracing, budget: &'b mut Budget) -> Result<Self, String> {
        Self::in_dialect(Dialect::of_tasks(scenario), scenario, tracing, budget)
    }

    pub(crate) fn in_dialect(
        dialect: Dialect,
        scenario: &Scenario,
        tracing: Tracing,
        budget: &'b mut Budget,
    ) -> Result<Self, String> {
        let mut host = Host::new(scenario.clock.as_deref(), scenario.seed)?;
        host.address.clone_from(&scenario.sockaddr);
        host.habits = dialect.habits();
        let servers = Servers::new(scenario.stores.clone()).with_conduct(dialect.conduct());
        Ok(Self { budget, host, dialect, servers, plugins: scenario.plugins.clone().into(), tracing })
    }

    /// From now on, templates reach the servers from this datacenter and region.
    pub(crate) fn place(&mut self, datacenter: &str, region: &str) {
        self.servers = self.servers.placed(datacenter, region);
    }

    pub(crate) fn run(&mut self, task: &Rc<TaskContext>, block: TemplateBlock) -> TemplateRun {
        self.run_knowing(task, block, None)
    }

    /// `watched` is what the client holds already, if the task is running.
    pub(crate) fn run_knowing(
        &mut self,
        task: &Rc<TaskContext>,
        block: TemplateBlock,
        watched: Option<&Watched>,
    ) -> TemplateRun {
        let mut templates = Templates::in_language(self.dialect.language());
        let parsed = templates.parse("", &block.source.text, block.delimiters(), &|name| self.dialect.callable(name));
        let mut states = States::default();
        let reads = Reads::new(self.servers.clone(), task.files.clone(), task.access.clone(), &block.destination);
        let reads = watched.into_iter().fold(reads, Reads::knowing);
        states.set(reads.in_sandbox(task.sandbox.clone()));
        states.set(Client { env: Some(task.env.clone()), plugins: self.plugins.clone(), written: BTreeMap::new() });
        let (trace, earlier) = match self.tracing {
            Tracing::Where(is_wanted) => (is_wanted(&block), None),
            Tracing::Everything => (true, Some(Vec::new())),
        };
        let missing_key = if block.error_on_missing_key { MissingKey::Error } else { MissingKey::Zero };
        let options = Options { missing_key, trace };
        let mut passes = Passes { templates: &templates, options, host: &self.host, states, earlier };
        let (last, ending) = match parsed {
            Ok(()) => passes.settle(self.budget),
            Err(error) => (Pass::default(), Ending::Unparsed(error)),
        };
        let written = std::mem::take(&mut passes.states.get::<Client>().written);
        let later = last.error.as_ref().filter(|error| !is_wadis_own(error)).and_then(|_| passes.go_on(self.budget));
        let (reads, earlier) = (passes.states.take(), passes.earlier.unwrap_or_default());
        let sets_env = block.env && matches!(ending, Ending::Rendered);
        let (assignments, env_error) = if sets_env {
            env_file::parse_with(&last.output, self.dialect.env_key_marks())
        } else {
            Default::default()
        };
        let (dialect, task) = (self.dialect.clone(), task.clone());
        TemplateRun {
            dialect,
            task,
            block,
            templates,
            ending,
            earlier,
            last,
            later,
            reads,
            surroundings: (self.host.clone(), self.servers.clone()),
            written,
            assignments,
            env_error,
        }
    }
}

impl TemplateRun {
    /// The pass that knew the most.
    pub(crate) fn best_informed(&self) -> &Pass {
        self.later.as_ref().unwrap_or(&self.last)
    }

    /// The reads of a pass that will never get their data.
    pub(crate) fn unanswered<'a>(&'a self, pass: &'a Pass) -> impl Iterator<Item = (&'a Read, &'a Problem)> {
        pass.reads.iter().filter_map(|read| Some((read, self.reads.problem(read)?)))
    }

    /// Whether the client writes the template's file.
    pub(crate) fn has_output(&self) -> bool {
        matches!(self.ending, Ending::Rendered)
    }

    /// Whether the task gets the variables in `assignments`.
    pub(crate) fn sets_env(&self) -> bool {
        self.block.env && self.has_output() && self.env_error.is_none()
    }

    /// What becomes of a task that has only this template.
    pub(crate) fn result(&self) -> TaskResult {
        let (errors, TemplateBlock { name, destination, .. }) = (self.dialect.errors, &self.block);
        match (&self.ending, &self.last.error, &self.env_error) {
            (Ending::Unparsed(error), ..) if matches!(error.mistake, Mistake::Limit(_)) => TaskResult::unknown(error),
            (Ending::Unparsed(error), ..) => TaskResult::Failed((errors.parse)(name, error)),
            (_, Some(error), _) if is_wadis_own(error) => TaskResult::unknown(&error.reason()),
            (Ending::Failed { redacted }, ..) => {
                TaskResult::Failed((errors.execution)(name, &self.dialect.worded_execution(redacted)))
            }
            (Ending::Unsettled, ..) => TaskResult::unknown(&"every pass asks for new data"),
            (Ending::Unanswered, ..) => {
                TaskResult::of_all(self.unanswered(&self.last).map(|(read, problem)| match problem {
                    Problem::Failed(failure) => TaskResult::ReadFailed((errors.read)(&failure.message)),
                    Problem::MockMissing(mock) => {
                        TaskResult::unknown(&format_args!("the scenario lacks {}", mock.what))
                    }
                    Problem::Blocked => TaskResult::Blocked(vec![read.dependency.to_string()]),
                }))
            }
            (Ending::Rendered, _, Some(error)) => {
                TaskResult::EnvFailed(self.dialect.worded(&(errors.env_file)(destination, error)))
            }
            (Ending::Rendered, ..) => TaskResult::Rendered,
        }
    }
}
