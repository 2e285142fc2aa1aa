//! One task, from its secrets and environment to its last template.

use std::cell::LazyCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use wadi_hcl::Text;
use wadi_jobspec::{Allocation, Environment, Section, TaskFile, TaskFolders};
use wadi_reads::Access;
use wadi_scenario::{Diagnostic, EnvOrigin, EnvVariable, Scenario, Severity, TaskPath, TaskReport, TemplateReport};
use wadi_template::{Limit, Str};

use super::edits;
use super::places::{self, Noted, Places, span_of};
use super::problems::{self, environment, paths};
use crate::checks;
use crate::problem::Repair;
use crate::session::{Purpose, Session};
use crate::source::MappedText;
use crate::task::{Outcome, Rendering, Task, TemplateBlock, Variables};

/// The key of a rendering that stands for no file.
pub(super) const NO_FILE: &str = "";
/// What setting up a task or a template costs, beside the work that its contents make.
const STEPS_PER_PART: u64 = 2_000;
const STEPS_PER_TEMPLATE_BYTE: u64 = 4;
const TASK_FOLDERS: [&str; 3] = ["local/", "secrets/", "alloc/"];

/// What the tasks of one job share.
pub(super) struct JobRun<'a> {
    pub(super) places: &'a Places,
    /// The files beside the jobspec.
    pub(super) files: &'a Variables,
    pub(super) added_env: &'a Variables,
    /// Those of `files` that stand for what a task finds in its folders.
    task_files: BTreeMap<String, Str>,
    /// What templates have written to shared folders, by the path on the host.
    shared: BTreeMap<String, String>,
    pub(super) is_out_of_budget: bool,
}

impl<'a> JobRun<'a> {
    pub(super) fn new(places: &'a Places, scenario: &'a Scenario) -> Self {
        let (files, added_env) = (&scenario.files, &scenario.env);
        let in_task = files.iter().filter(|(name, _)| TASK_FOLDERS.iter().any(|folder| name.starts_with(folder)));
        let task_files = in_task.map(|(name, text)| (name.clone(), text.into())).collect();
        Self { places, files, added_env, task_files, shared: BTreeMap::new(), is_out_of_budget: false }
    }
}

pub(super) struct TaskRun<'a, 'j, 's> {
    pub(super) session: &'a mut Session<'s>,
    pub(super) job: &'a mut JobRun<'j>,
    pub(super) allocation: &'a Allocation<'a>,
    pub(super) task: &'a wadi_jobspec::Task,
    folders: TaskFolders,
    report: TaskReport,
    renderings: Vec<Rendering>,
    /// Problems that belong to no template's run.
    diagnostics: Vec<Diagnostic>,
    /// How the task ended before any template ran. Its templates are still rendered, to find their problems.
    stopped: Option<Outcome>,
}

/// A `template` block with its paths resolved.
pub(super) struct Template<'a> {
    pub(super) section: &'a Section,
    pub(super) destination: TaskFile,
    pub(super) source: Option<TaskFile>,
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
            let noted = checks::limits::LIMIT_EXCEEDED
                .in_hcl(header, "", "")
                .with(|_| checks::limits::exceeded(limit, span_of(header)));
            self.refuse(outcome, noted, None);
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
        if self.session.purpose == Purpose::Render {
            environment::check(self.task, &environment, &secrets).into_iter().for_each(|noted| self.note(noted, None));
        }
        let mut variables = BTreeMap::new();
        for (name, setting) in &environment.variables {
            let place = setting.span.as_ref().and_then(|span| places::place(span, &self.session.locator));
            variables.insert(name.clone(), (setting.value.clone().into_bytes().into(), setting.origin, place));
        }
        let context = self.context(Some(environment.clone()));
        for template in &templates {
            let report = self.render_template(&context, template, &environment)?;
            let set = self
                .renderings
                .last()
                .filter(|last| report.output.as_ref() == Some(&last.key))
                .and_then(|last| last.env.as_ref());
            for (name, value) in set.into_iter().flatten() {
                variables.insert(name.clone(), (value.clone(), EnvOrigin::Template, Some(report.place.clone())));
            }
            self.report.templates.push(report);
        }
        let variable = |(name, (value, origin, place))| EnvVariable { name, value, origin, place };
        self.report.environment = variables.into_iter().map(variable).collect();
        Ok(())
    }

    fn environment(&mut self, folders: &[String; 3], secrets: &Variables) -> Result<Environment, Limit> {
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
            files: self.job.task_files.clone().into(),
            grant_vault: self.job.places.fix(grant_vault),
        })
    }

    fn own_variable_paths(&self) -> Vec<String> {
        Access::own_variable_paths(&self.allocation.job.id, &self.allocation.group.name, &self.task.name)
    }

    fn resolve_templates(
        &mut self,
        environment: &Environment,
        secrets: &Variables,
    ) -> Result<Vec<Template<'a>>, Limit> {
        let sections = || self.task.templates();
        let mut written =
            sections().flat_map(|section| [section.string("destination"), section.string("source")]).flatten();
        // The client expands paths with the host's folders in the variables, whatever the task will see.
        let on_host = match written.any(|path| path.contains("${")) {
            true => Some(self.environment(&self.folders.on_host(), secrets)?),
            false => None,
        };
        let (on_host, budget) = (on_host.as_ref().unwrap_or(environment), &mut self.session.budget);
        let mut templates = Vec::new();
        for section in self.task.templates() {
            let destination =
                self.folders.destination(section.text("destination").unwrap_or_default(), on_host, budget)?;
            let source = section.text("source").filter(|source| !source.is_empty());
            let source = source.map(|source| self.folders.source(source, on_host, budget)).transpose()?;
            templates.push(Template { section, destination, source });
        }
        for (outcome, noted, template) in paths::clashes(&templates) {
            match outcome {
                Some(outcome) => self.refuse(outcome, noted, Some(&template.destination.written)),
                None => self.note(noted, Some(&template.destination.written)),
            }
        }
        Ok(templates)
    }

    fn render_template(
        &mut self,
        context: &Rc<Task>,
        template: &Template,
        environment: &Environment,
    ) -> Result<TemplateReport, Limit> {
        let Template { section, destination, source } = template;
        let describe = |file: &TaskFile| TaskPath {
            written: file.written.to_string(),
            resolved: if file.visible { &file.seen } else { &file.host }.clone(),
            visible: file.visible,
        };
        let mut report = TemplateReport {
            destination: describe(destination),
            source: source.as_ref().map(describe),
            env: section.flag("env") == Some(true),
            place: places::place(&section.block.header, &self.session.locator).unwrap_or_default(),
            ..TemplateReport::default()
        };
        let block = match self.template_block(template) {
            Ok(block) => block,
            Err(refused) => {
                let (outcome, noted) = *refused;
                report.status = outcome.status();
                self.refuse(outcome, noted, Some(&destination.written));
                return Ok(report);
            }
        };
        self.session.budget.spend(STEPS_PER_PART + STEPS_PER_TEMPLATE_BYTE * block.source.text.len() as u64)?;
        if self.session.purpose == Purpose::Render {
            let in_text = section.text("data").map(|data| problems::text::check(&data));
            let found = paths::check_destination(self.task, template, environment)
                .into_iter()
                .chain(in_text.into_iter().flatten());
            found.for_each(|noted| self.note(noted, Some(&destination.written)));
        }
        let mut rendering = self.run_template(context, block);
        for diagnostic in &mut rendering.diagnostics {
            diagnostic.template = Some(destination.written.to_string());
        }
        if rendering.outcome == Outcome::Rendered && destination.in_task.is_none() {
            self.job.shared.insert(destination.host.clone(), String::from_utf8_lossy(&rendering.output).into_owned());
        }
        (report.output, report.status) = (Some(rendering.key.clone()), rendering.outcome.status());
        self.renderings.push(rendering);
        if self.session.budget.remaining() == 0 {
            self.job.is_out_of_budget = true;
        }
        Ok(report)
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

    fn template_block(&self, template: &Template) -> Result<TemplateBlock, Box<(Outcome, Noted)>> {
        let Template { section, destination, source } = template;
        let key = paths::check_reach(template)?;
        let mut text = MappedText { text: String::new(), segments: Vec::new() };
        match source {
            None => places::append(&mut text, &section.text("data").unwrap_or_default()),
            Some(source) => match (self.job.shared.get(&source.host), self.delivered(source)) {
                (Some(written), _) => places::append_computed(&mut text, written, section.span_of("source")),
                (None, Some((name, contents))) => text = MappedText::file(name, contents),
                (None, None) => {
                    return Err(paths::missing_source(section, source, self.has_deliveries(), self.job.files).into());
                }
            },
        }
        let string = |name: &str| section.string(name).unwrap_or_default().to_owned();
        let has_square = string("left_delimiter") == "[[" || text.text.contains("[[");
        let [left, right] = if has_square { ["<%", "%>"] } else { ["[[", "]]"] };
        let repair = Repair::new(format!("Use `{left}` and `{right}` as delimiters"));
        let redelimited = edits::set_strings(repair, section, &[("left_delimiter", left), ("right_delimiter", right)]);
        let plain = TemplateBlock::new(text, destination.seen.clone(), key);
        Ok(TemplateBlock {
            name: source.as_ref().map_or_else(|| plain.name.clone(), |source| source.seen.clone()),
            left_delimiter: string("left_delimiter"),
            right_delimiter: string("right_delimiter"),
            error_on_missing_key: section.flag("error_on_missing_key") == Some(true),
            env: section.flag("env") == Some(true),
            other_delimiters: self.job.places.fix(redelimited),
            ..plain
        })
    }

    /// Whether something other than a template may put files in the task's folders.
    fn has_deliveries(&self) -> bool {
        let delivers =
            |task: &wadi_jobspec::Task, blocks: &[&str]| blocks.iter().any(|name| task.section.child(name).is_some());
        delivers(self.task, &["artifact", "dispatch_payload"])
            || self
                .allocation
                .group
                .tasks
                .iter()
                .any(|other| other.name != self.task.name && delivers(other, &["lifecycle"]))
    }

    /// The scenario's file that stands for one that an artifact or another task brings.
    fn delivered(&self, source: &TaskFile) -> Option<(&'j String, &'j String)> {
        self.job.files.get_key_value(source.mock_name()?).filter(|_| self.has_deliveries())
    }

    /// Adds a warning or a hint.
    pub(super) fn note(&mut self, noted: Noted, template: Option<&Text>) {
        let mut diagnostic = self.job.places.locate(noted, &self.session.locator);
        diagnostic.template = template.map(ToString::to_string);
        self.diagnostics.push(diagnostic);
    }

    /// Adds the error with which the task ends before its templates run.
    pub(super) fn refuse(&mut self, outcome: Outcome, mut noted: Noted, template: Option<&Text>) {
        noted.finding.diagnostic.severity = Severity::Error;
        if let Outcome::Failed(message) = &outcome {
            noted.finding.diagnostic.message = Some(message.clone());
        }
        self.note(noted, template);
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
