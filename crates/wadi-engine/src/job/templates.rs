//! A task's `template` blocks: their paths, their text and their part of the report.

use std::rc::Rc;

use wadi_jobspec::{Environment, Mounts, Section, TaskFile};
use wadi_scenario::{TaskPath, TemplateReport};
use wadi_template::Limit;

use super::problems::{self, paths};
use super::task_run::{Refusal, STEPS_PER_PART, TaskRun};
use super::{edits, places};
use crate::problem::Repair;
use crate::source::MappedText;
use crate::task::{Outcome, Task, TemplateBlock, Variables};

const STEPS_PER_TEMPLATE_BYTE: u64 = 4;

/// A `template` block with its paths resolved.
pub(super) struct Template<'a> {
    pub(super) section: &'a Section,
    pub(super) destination: TaskFile,
    pub(super) source: Option<TaskFile>,
}

impl<'a> TaskRun<'a, '_, '_> {
    pub(super) fn resolve_templates(
        &mut self,
        environment: &Environment,
        secrets: &Variables,
    ) -> Result<Vec<Template<'a>>, Limit> {
        let paths_of = |section: &'a Section| [section.string("destination"), section.string("source")];
        // The client expands paths with the host's folders in the variables, whatever the task will see.
        let on_host = match self.task.templates().flat_map(paths_of).flatten().any(|path| path.contains("${")) {
            true => &self.environment(&self.folders.on_host(), secrets)?,
            false => environment,
        };
        let (mut templates, budget) = (Vec::new(), &mut self.session.budget);
        for section in self.task.templates() {
            let destination =
                self.folders.destination(section.text("destination").unwrap_or_default(), on_host, budget)?;
            let source = section.text("source").filter(|source| !source.is_empty());
            let source = source.map(|source| self.folders.source(source, on_host, budget)).transpose()?;
            templates.push(Template { section, destination, source });
        }
        self.check_clashes(&templates);
        Ok(templates)
    }

    fn check_clashes(&mut self, templates: &[Template]) {
        let destinations = paths::Destinations::of(templates);
        for template in templates.iter().filter(|template| template.destination.key.is_some()) {
            let written = Some(&template.destination.written);
            if let Some(refusal) = destinations.unwritable(template) {
                self.refuse(refusal, written);
            } else if let Some(noted) = destinations.overwritten(template) {
                self.warn(noted, written);
            }
        }
    }

    pub(super) fn render_templates(
        &mut self,
        templates: &[Template],
        context: &Rc<Task>,
        environment: &Environment,
    ) -> Result<(), Limit> {
        let (task, has_deliveries) = (self.task, self.allocation.has_deliveries(self.task));
        let mounts = Mounts::of(task);
        for template in templates {
            self.session.budget.spend(STEPS_PER_PART)?;
            let (mut report, written) = (self.describe(template), Some(&template.destination.written));
            match self.template_block(template, has_deliveries) {
                Ok(block) => {
                    self.session.budget.spend(STEPS_PER_TEMPLATE_BYTE * block.source.text.len() as u64)?;
                    if self.seeks_warnings() {
                        let in_path = paths::check_destination(task, &mounts, template, environment);
                        let in_text = problems::text::check(&template.section.text("data").unwrap_or_default());
                        in_path.into_iter().chain(in_text).for_each(|noted| self.warn(noted, written));
                    }
                    self.render_block(context, block, &template.destination, &mut report);
                }
                Err(refusal) => {
                    report.status = refusal.outcome.status();
                    self.refuse(refusal, written);
                }
            }
            self.report.templates.push(report);
        }
        Ok(())
    }

    fn describe(&self, Template { section, destination, source }: &Template) -> TemplateReport {
        let path = |file: &TaskFile| TaskPath {
            written: file.written.to_string(),
            resolved: if file.visible { &file.seen } else { &file.host }.clone(),
            visible: file.visible,
        };
        TemplateReport {
            destination: path(destination),
            source: source.as_ref().map(path),
            env: section.flag("env") == Some(true),
            place: places::place(&section.block.header, &self.session.locator).unwrap_or_default(),
            ..TemplateReport::default()
        }
    }

    fn render_block(&mut self, context: &Rc<Task>, block: TemplateBlock, file: &TaskFile, report: &mut TemplateReport) {
        let mut rendering = self.run_template(context, block);
        for diagnostic in &mut rendering.diagnostics {
            diagnostic.template = Some(file.written.to_string());
        }
        if rendering.outcome == Outcome::Rendered && file.in_task.is_none() {
            self.job.shared.insert(file.host.clone(), String::from_utf8_lossy(&rendering.output).into_owned());
        }
        (report.output, report.status) = (Some(rendering.key.clone()), rendering.outcome.status());
        self.renderings.push(rendering);
        self.job.is_out_of_budget |= self.session.budget.remaining() == 0;
    }

    fn template_block(&self, template: &Template, has_deliveries: bool) -> Result<TemplateBlock, Refusal> {
        let Template { section, destination, source } = template;
        let key = paths::check_reach(template)?;
        let text = self.text_of(template, has_deliveries)?;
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

    /// Its `data`, or else its `source`: another template's output, or the scenario's file that stands for a delivery.
    fn text_of(
        &self,
        Template { section, source, .. }: &Template,
        has_deliveries: bool,
    ) -> Result<MappedText, Refusal> {
        let mut text = MappedText { text: String::new(), segments: Vec::new() };
        let Some(source) = source else {
            places::append(&mut text, &section.text("data").unwrap_or_default());
            return Ok(text);
        };
        if let Some(written) = self.job.shared.get(&source.host) {
            places::append_computed(&mut text, written, section.span_of("source"));
            return Ok(text);
        }
        match source.mock_name().filter(|_| has_deliveries) {
            Some(name) => match self.job.files.get(name) {
                Some(contents) => Ok(MappedText::file(name, contents)),
                None => Err(paths::unmocked_source(section, source, name)),
            },
            None => Err(paths::missing_source(section, source, self.job.files)),
        }
    }
}
