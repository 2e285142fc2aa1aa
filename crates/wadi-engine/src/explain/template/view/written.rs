//! A template's text and its surroundings.

use wadi_jobspec::{Section, Task};
use wadi_scenario::{PatchOperation, Scenario};
use wadi_stores::DEFAULT_NAMESPACE;
use wadi_template::{Delimiters, Span};

use crate::dialect::{Dialect, Variables};
use crate::explain::problem::{Explainer, Repair, hcl_edits};
use crate::run::template::TemplateRun;
use crate::source::MappedText;

/// A larger template gets its errors explained briefly, and no warnings.
pub(crate) const MAX_EXAMINED: usize = 256 << 10;

/// A template as it was written, whether or not it parses.
#[derive(Clone, Copy)]
pub(crate) struct WrittenTemplate<'a> {
    pub(crate) explainer: Explainer<'a>,
    pub(crate) dialect: &'a Dialect,
    pub(crate) source: &'a MappedText,
    delimiters: Delimiters<'a>,
    /// None for a pack's own template, which runs in no task.
    in_task: Option<(&'a TemplateRun, BlockOrigin<'a>)>,
}

/// Where the settings of a task's template are written.
#[derive(Clone, Copy)]
pub(crate) enum BlockOrigin<'a> {
    /// In the options of template mode.
    Options,
    /// In a jobspec. The template that Nomad writes for a `secret` block has no block.
    Jobspec { task: &'a Task, block: Option<&'a Section> },
}

impl<'a> WrittenTemplate<'a> {
    pub(crate) fn of_task(explainer: Explainer<'a>, run: &'a TemplateRun, origin: BlockOrigin<'a>) -> Self {
        let (dialect, source, delimiters) = (&run.dialect, &run.block.source, run.block.delimiters());
        Self { explainer, dialect, source, delimiters, in_task: Some((run, origin)) }
    }

    pub(crate) fn of_pack(explainer: Explainer<'a>, dialect: &'a Dialect, source: &'a MappedText) -> Self {
        Self { explainer, dialect, source, delimiters: dialect.delimiters, in_task: None }
    }

    pub(crate) fn scenario(self) -> &'a Scenario {
        self.explainer.scenario
    }

    pub(crate) fn text(self) -> &'a str {
        &self.source.text
    }

    pub(crate) fn of(self, span: Span) -> &'a str {
        span.of(self.text())
    }

    pub(crate) fn delimiters(self) -> Delimiters<'a> {
        self.delimiters
    }

    /// An action with these contents.
    pub(crate) fn tag(self, inside: &str) -> String {
        format!("{} {inside} {}", self.delimiters.left, self.delimiters.right)
    }

    /// Its run in a task.
    pub(crate) fn run(self) -> Option<&'a TemplateRun> {
        self.in_task.map(|(run, _)| run)
    }

    /// The task of a jobspec that it belongs to.
    pub(crate) fn job_task(self) -> Option<&'a Task> {
        if let (_, BlockOrigin::Jobspec { task, .. }) = self.in_task? { Some(task) } else { None }
    }

    /// What `env` reads in its task.
    pub(crate) fn env(self) -> &'a Variables {
        static NONE: Variables = Variables::new();
        self.run().map_or(&NONE, |run| &run.task.env)
    }

    pub(crate) fn namespace(self) -> &'a str {
        self.run().map_or(DEFAULT_NAMESPACE, |run| &run.task.access.namespace)
    }

    pub(crate) fn destination(self) -> &'a str {
        self.run().map_or("", |run| &run.block.destination)
    }

    /// Whether its output is read as environment variables.
    pub(crate) fn sets_env(self) -> bool {
        self.run().is_some_and(|run| run.block.env)
    }

    /// Gives its task a `vault` block.
    pub(crate) fn granting_vault(self) -> Option<Repair> {
        let body = self.job_task()?.section.block.body.span();
        self.in_jobspec(hcl_edits::grant_vault(body)?, body)
    }

    /// Gives it delimiters other than its own.
    pub(crate) fn other_delimiters(self) -> Option<Repair> {
        let titled = |[left, right]: [&str; 2]| Repair::new(format!("Use `{left}` and `{right}` as delimiters"));
        match self.in_task?.1 {
            BlockOrigin::Options => {
                let set = |name: &str, text: &str| PatchOperation::Add {
                    path: format!("/options/{name}"),
                    value: text.into(),
                };
                Some(titled(["[[", "]]"]).patch([set("left_delimiter", "[["), set("right_delimiter", "]]")]))
            }
            BlockOrigin::Jobspec { block, .. } => {
                let has_square = self.delimiters.left == "[[" || self.text().contains("[[");
                let pair @ [left, right] = if has_square { ["<%", "%>"] } else { ["[[", "]]"] };
                let settings = [("left_delimiter", left), ("right_delimiter", right)];
                self.in_jobspec(hcl_edits::set_strings(titled(pair), block?, &settings)?, &block?.block.header)
            }
        }
    }

    /// A repair of the HCL that holds `span`, for a problem in the template's own text.
    fn in_jobspec(self, repair: Repair, span: &wadi_hcl::Span) -> Option<Repair> {
        repair.into_fix(&self.explainer.locator.whole(span.source.name())).map(Repair::from)
    }
}
