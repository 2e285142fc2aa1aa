//! The first step: run a scenario as the real tools would. It knows nothing of diagnostics.

pub(crate) mod job;
mod lone_template;
pub(crate) mod pack;
pub(crate) mod steps;
pub(crate) mod template;

use std::borrow::Cow;
use std::fmt;

use job::{JobInput, JobRun};
use pack::{PackJob, PackRun};
use steps::{Reaction, StepRun};
use template::{Runner, TaskResult, TemplateRun, Tracing};
use wadi_jobspec::{Circumstances, Submission};
use wadi_scenario::{JOB_FILE, Mode, Scenario, Status, TEMPLATE_FILE, Target};
use wadi_template::{Budget, CycleGuard};

use crate::dialect::Dialect;
use crate::source::MappedText;

/// What each template of a scenario read, wrote and failed on.
pub(crate) struct Evaluation {
    pub(crate) run: ModeRun,
    /// None are run unless a task has started.
    pub(crate) steps: Vec<StepRun>,
    /// Last, so that it runs when every value of the evaluation is gone.
    _cycles: CycleGuard,
}

pub(crate) enum ModeRun {
    Template(Box<TemplateRun>),
    Job(Box<JobRun>),
    Pack(Box<PackRun>),
    Unrunnable(Unrunnable),
}

/// Why a scenario cannot be run at all.
pub(crate) enum Unrunnable {
    /// Its mode renders the file of this name.
    MissingFile(&'static str),
    /// Its clock is not a time, for this reason.
    BadClock(String),
    /// A server refuses a `template` block that has template mode's options, in these words.
    BadChangeMode(&'static str),
    /// No target has this name.
    UnknownTarget(String),
    /// Its target runs only lone templates.
    NoJobs(Target),
}

impl Unrunnable {
    pub(crate) fn status(&self) -> Status {
        if let Self::UnknownTarget(_) = self { Status::Unknown } else { Status::Invalid }
    }
}

impl fmt::Display for Unrunnable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::MissingFile(name) => write!(f, "The scenario has no {name}"),
            Self::BadChangeMode(message) => f.write_str(message),
            Self::UnknownTarget(name) => {
                let known: Vec<_> = Target::ALL.iter().map(|target| target.name()).collect();
                write!(f, "Wadi cannot tell: it has no target {name:?}. The targets are {}", known.join(", "))
            }
            Self::NoJobs(target) => write!(f, "{target} runs no jobs or packs"),
            Self::BadClock(_) => f.write_str("The scenario's clock is not a time"),
        }
    }
}

pub(crate) fn evaluate(scenario: &Scenario, tracing: Tracing, budget: &mut Budget) -> Evaluation {
    match Target::of(scenario) {
        Some(target) => evaluate_on(target, scenario, tracing, budget),
        None => {
            let run = ModeRun::Unrunnable(Unrunnable::UnknownTarget(scenario.target()));
            Evaluation { run, steps: Vec::new(), _cycles: CycleGuard::default() }
        }
    }
}

/// Whichever target the scenario names itself.
pub(crate) fn evaluate_on(target: Target, scenario: &Scenario, tracing: Tracing, budget: &mut Budget) -> Evaluation {
    let cycles = CycleGuard::default();
    let dialect = Dialect::on(target, scenario.options.function_denylist.as_deref());
    let mut runner = Runner::in_dialect(dialect, scenario, tracing, budget);
    let first =
        runner.as_mut().map_err(|why| Unrunnable::BadClock(why.clone())).and_then(|runner| run(runner, scenario));
    let mut evaluation =
        Evaluation { run: first.unwrap_or_else(ModeRun::Unrunnable), steps: Vec::new(), _cycles: cycles };
    let steps = scenario.steps();
    if let Ok(runner) = &mut runner
        && !steps.is_empty()
        && evaluation.has_started()
    {
        evaluation.steps = steps::run(runner, scenario, &steps, &evaluation.start(scenario));
    }
    evaluation
}

fn run(runner: &mut Runner<'_>, scenario: &Scenario) -> Result<ModeRun, Unrunnable> {
    let file = |name| scenario.files.get(name).ok_or(Unrunnable::MissingFile(name));
    Ok(match scenario.mode {
        Mode::Template => {
            if runner.dialect.has_tasks() {
                Reaction::of_options(&scenario.options).map_err(Unrunnable::BadChangeMode)?;
            }
            ModeRun::Template(lone_template::run(runner, scenario, file(TEMPLATE_FILE)?).into())
        }
        _ if !runner.dialect.has_tasks() => return Err(Unrunnable::NoJobs(runner.dialect.target)),
        Mode::Job => {
            let Scenario { files, vars, var_files, env, placement, acl, .. } = scenario;
            let submission = Submission { name: JOB_FILE, text: file(JOB_FILE)?, files, vars, var_files };
            let circumstances = &Circumstances::of(scenario, runner.dialect.target);
            ModeRun::Job(job::run(runner, &JobInput { submission, env, placement, circumstances, acl: *acl }).into())
        }
        Mode::Pack => ModeRun::Pack(pack::run(runner, scenario).into()),
    })
}

/// The run of a task's template, with the job of a pack that holds it.
#[derive(Clone, Copy)]
pub(crate) struct TaskTemplate<'e> {
    pub(crate) run: &'e TemplateRun,
    pub(crate) job: Option<&'e PackJob>,
}

impl<'e> TaskTemplate<'e> {
    /// The template's text, mapped to the files that the person edits.
    pub(crate) fn source(self) -> Cow<'e, MappedText> {
        let own = &self.run.block.source;
        self.job.map_or(Cow::Borrowed(own), |job| Cow::Owned(own.through(JOB_FILE, &job.jobspec)))
    }
}

impl Evaluation {
    /// Every template that ran in a task, in order.
    pub(crate) fn task_templates(&self) -> Vec<TaskTemplate<'_>> {
        let mut all = Vec::new();
        match &self.run {
            ModeRun::Template(run) => all.push(TaskTemplate { run, job: None }),
            ModeRun::Job(job) => all.extend(job.template_runs().map(|run| TaskTemplate { run, job: None })),
            ModeRun::Pack(pack) => {
                for job in &pack.jobs {
                    all.extend(job.run.template_runs().map(|run| TaskTemplate { run, job: Some(job) }));
                }
            }
            ModeRun::Unrunnable(_) => {}
        }
        all
    }

    /// The scenario's own job, or those of its pack.
    pub(crate) fn jobs(&self) -> Vec<&JobRun> {
        match &self.run {
            ModeRun::Job(job) => vec![job],
            ModeRun::Pack(pack) => pack.jobs.iter().map(|job| &job.run).collect(),
            _ => Vec::new(),
        }
    }

    fn lone_template(&self) -> Option<&TemplateRun> {
        if let ModeRun::Template(run) = &self.run { Some(run) } else { None }
    }

    fn has_started(&self) -> bool {
        self.lone_template().is_some_and(|run| run.dialect.has_tasks() && run.result() == TaskResult::Rendered)
            || self.jobs().iter().any(|job| job.has_started())
    }

    /// The running tasks, before any step.
    pub(crate) fn start(&self, scenario: &Scenario) -> StepRun {
        StepRun::at_start(scenario, self.lone_template(), &self.jobs())
    }

    pub(crate) fn pack(&self) -> Option<&PackRun> {
        if let ModeRun::Pack(pack) = &self.run { Some(pack) } else { None }
    }
}
