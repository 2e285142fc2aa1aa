//! One task, from its secrets and environment to its last template.

use std::cell::LazyCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use wadi_hcl::Text;
use wadi_jobspec::{Allocation, Environment, TaskFolders};
use wadi_reads::Access;
use wadi_scenario::{Diagnostic, EnvOrigin, EnvVariable, Severity, TaskReport};
use wadi_template::Limit;

use super::edits;
use super::job_run::JobRun;
use super::places::{self, Noted, span_of};
use super::problems::{self, environment};
use crate::checks;
use crate::session::{Purpose, Session};
use crate::task::{Outcome, Rendering, Task, TemplateBlock, Variables};

/// The key of a rendering that stands for no file.
pub(super) const NO_FILE: &str = "";
/// What setting up a task or a template costs, beside the work that its contents make.
pub(super) const STEPS_PER_PART: u64 = 2_000;

/// Why a task ends before its templates run.
pub(super) struct Refusal {
    pub(super) outcome: Outcome,
    pub(super) noted: Box<Noted>,
}

impl Noted {
    /// This problem as the cause of an outcome.
    pub(super) fn ends_task(self, outcome: Outcome) -> Refusal {
        Refusal { outcome, noted: Box::new(self) }
    }
}

pub(super) struct TaskRun<'a, 'j, 's> {
    pub(super) session: &'a mut Session<'s>,
    pub(super) job: &'a mut JobRun<'j>,
    pub(super) allocation: &'a Allocation<'a>,
    pub(super) task: &'a wadi_jobspec::Task,
    pub(super) folders: TaskFolders,
    pub(super) report: TaskReport,
    /// One for each template of the report that has an `output`.
    pub(super) renderings: Vec<Rendering>,
    /// Problems that belong to no template's run.
    diagnostics: Vec<Diagnostic>,
    /// How the task ended before any template ran. Its templates are still rendered, to find their problems.
    stopped: Option<Outcome>,
}

impl<'a, 'j, 's> TaskRun<'a, 'j, 's> {
    pub(super) fn new(
        session: &'a mut Session<'s>,
        job: &'a mut JobRun<'j>,
        allocation: &'a Allocation<'a>,
        task: &'a wadi_jobspec::Task,
    ) -> Self {
        let report = TaskReport {
            group: allocation.group.name.clone(),
            task: task.name.clone(),
            driver: task.driver.clone(),
            place: places::place(&task.section.block.header, &session.locator).unwrap_or_default(),
            ..TaskReport::default()
        };
        let (folders, renderings, diagnostics) = (allocation.folders(task), Vec::new(), Vec::new());
        Self { session, job, allocation, task, folders, report, renderings, diagnostics, stopped: None }
    }

    pub(super) fn render(mut self) -> (TaskReport, Vec<Rendering>) {
        if let Err(limit) = self.render_all() {
            self.job.is_out_of_budget = true;
            let outcome = Outcome::Unknown(format!("Wadi cannot tell: the job needs {limit}"));
            let header = &self.task.section.block.header;
            let noted = Noted::new(checks::limits::exceeded(limit, span_of(header)), Some(header));
            self.refuse(noted.ends_task(outcome), None);
        }
        if let Some(stopped) = &self.stopped {
            for rendering in &mut self.renderings {
                (rendering.outcome, rendering.env) = (stopped.clone(), None);
            }
        }
        self.renderings.push(Rendering {
            outcome: self.stopped.unwrap_or(Outcome::Rendered),
            key: NO_FILE.to_owned(),
            output: Vec::new(),
            env: None,
            written: BTreeMap::new(),
            diagnostics: self.diagnostics,
            variable_reads: Vec::new(),
        });
        let outcomes = self.renderings.iter().map(|rendering| &rendering.outcome);
        self.report.status =
            outcomes.min_by_key(|outcome| outcome.precedence()).map(Outcome::status).unwrap_or_default();
        for diagnostic in self.renderings.iter_mut().flat_map(|rendering| &mut rendering.diagnostics) {
            (diagnostic.group, diagnostic.task) = (Some(self.report.group.clone()), Some(self.report.task.clone()));
        }
        (self.report, self.renderings)
    }

    fn render_all(&mut self) -> Result<(), Limit> {
        self.session.budget.spend(STEPS_PER_PART)?;
        let secrets = self.fetch_secrets()?;
        let environment = Rc::new(self.environment(&self.folders.as_seen(), &secrets)?);
        let templates = self.resolve_templates(&environment, &secrets)?;
        if self.seeks_warnings() {
            environment::check(self.task, &environment, &secrets).into_iter().for_each(|noted| self.warn(noted, None));
        }
        let context = self.context(Some(environment.clone()));
        self.render_templates(&templates, &context, &environment)?;
        self.report.environment = self.describe_variables(&environment);
        Ok(())
    }

    /// What the task's process starts with: its environment, and over that what its templates set.
    fn describe_variables(&self, environment: &Environment) -> Vec<EnvVariable> {
        let mut variables = BTreeMap::new();
        for (name, setting) in &environment.variables {
            let place = setting.span.as_ref().and_then(|span| places::place(span, &self.session.locator));
            variables.insert(name, (setting.value.clone().into_bytes().into(), setting.origin, place));
        }
        let rendered = self.report.templates.iter().filter(|template| template.output.is_some());
        for (template, rendering) in rendered.zip(&self.renderings) {
            for (name, value) in rendering.env.iter().flatten() {
                variables.insert(name, (value.clone(), EnvOrigin::Template, Some(template.place.clone())));
            }
        }
        let variable =
            |(name, (value, origin, place)): (&String, _)| EnvVariable { name: name.clone(), value, origin, place };
        variables.into_iter().map(variable).collect()
    }

    pub(super) fn environment(&mut self, folders: &[String; 3], secrets: &Variables) -> Result<Environment, Limit> {
        self.allocation.environment(self.task, folders, self.job.added_env, secrets, &mut self.session.budget)
    }

    /// What this task's templates can read.
    pub(super) fn context(&self, environment: Option<Rc<Environment>>) -> Rc<Task> {
        let all_names = move || environment.map(|environment| environment.for_templates()).unwrap_or_default();
        let has_vault = self.task.vault.is_some();
        let grant_vault = if has_vault { None } else { edits::grant_vault(self.task.section.block.body.span()) };
        Rc::new(Task {
            env: LazyCell::new(Box::new(all_names)),
            access: Access {
                namespace: self.allocation.job.namespace.clone(),
                vault: has_vault,
                variable_paths: (self.session.scenario.acl == Some(true)).then(|| self.own_variable_paths()),
            },
            files: self.job.task_files.clone(),
            grant_vault: self.job.places.fix(grant_vault),
        })
    }

    fn own_variable_paths(&self) -> Vec<String> {
        Access::own_variable_paths(&self.allocation.job.id, &self.allocation.group.name, &self.task.name)
    }

    /// Renders a template, whose output is then at hand even in an assist.
    pub(super) fn run_template(&mut self, context: &Rc<Task>, block: TemplateBlock) -> Rendering {
        let mut rendering = self.session.render_template(context, block);
        if let Some(kept) = self.session.kept.last() {
            rendering.output.clone_from(&kept.run.last.output);
        }
        if self.session.scenario.acl.is_none() && !rendering.variable_reads.is_empty() {
            let (job, own) = (self.allocation.job, self.own_variable_paths());
            let hints =
                problems::access::foreign_variables(&rendering.variable_reads, job, &own, &self.session.locator);
            rendering.diagnostics.extend(hints);
        }
        rendering
    }

    pub(super) fn seeks_warnings(&self) -> bool {
        self.session.purpose == Purpose::Render && self.job.warnings_left > 0
    }

    /// Adds a warning or a hint.
    pub(super) fn warn(&mut self, noted: Noted, template: Option<&Text>) {
        self.job.warnings_left = self.job.warnings_left.saturating_sub(1);
        self.add(noted, template);
    }

    fn add(&mut self, noted: Noted, template: Option<&Text>) {
        let mut diagnostic = self.job.places.locate(noted, &self.session.locator);
        diagnostic.template = template.map(ToString::to_string);
        self.diagnostics.push(diagnostic);
    }

    /// Adds the error with which the task ends before its templates run.
    pub(super) fn refuse(&mut self, Refusal { outcome, mut noted }: Refusal, template: Option<&Text>) {
        noted.finding.diagnostic.severity = Severity::Error;
        if let Outcome::Failed(message) = &outcome {
            noted.finding.diagnostic.message = Some(message.clone());
        }
        self.add(*noted, template);
        self.stop(outcome, Vec::new());
    }

    pub(super) fn stop(&mut self, outcome: Outcome, diagnostics: Vec<Diagnostic>) {
        self.diagnostics.extend(diagnostics);
        match (&mut self.stopped, outcome) {
            (_, Outcome::Rendered) => {}
            (Some(Outcome::Blocked(missing)), Outcome::Blocked(more)) => missing.extend(more),
            (stopped, outcome) => drop(stopped.get_or_insert(outcome)),
        }
    }
}
