//! Every file of a report in one list, whatever its mode.

use std::collections::BTreeSet;

use wadi_scenario::{Content, Report, Status, TaskReport, TemplateReport};

use super::job_name;
use crate::analysis::with_jobs;
use crate::trace::OutputId;

/// A file that a template wrote, or began to.
pub(super) struct Output<'a> {
    pub(super) id: OutputId,
    /// In a pack, the job whose task gets it.
    job_name: Option<&'a str>,
    pub(super) content: Option<&'a Content>,
    pub(super) status: Status,
    pub(super) origin: Option<(&'a TaskReport, &'a TemplateReport)>,
}

impl<'a> Output<'a> {
    fn new(
        job: Option<&String>,
        report: &'a Report,
        path: &str,
        origin: Option<(&'a TaskReport, &'a TemplateReport)>,
    ) -> Self {
        let whole = report.files.get(path);
        let alone = if whole.is_some() { Status::Rendered } else { report.status };
        Self {
            id: OutputId { job: job.cloned(), path: path.to_owned() },
            job_name: None,
            content: whole.or_else(|| report.partial.get(path)),
            status: origin.map_or(alone, |(_, template)| template.status),
            origin,
        }
    }

    pub(super) fn is_partial(&self) -> bool {
        self.status != Status::Rendered
    }

    pub(super) fn is_binary(&self) -> bool {
        matches!(self.content, Some(Content::Binary { .. }))
    }

    /// The headings that it stands under in the tree, from the outermost.
    pub(super) fn branch(&self) -> [Option<&str>; 3] {
        let task = self.origin.map(|(task, _)| task);
        [self.job_name, task.map(|task| &*task.group), task.map(|task| &*task.task)]
    }

    /// Its path below its branch.
    pub(super) fn name(&self) -> &str {
        let [_, group, task] = self.branch();
        let folders = [group, task].into_iter().flatten();
        folders.fold(&self.id.path, |path, folder| {
            path.strip_prefix(folder).and_then(|rest| rest.strip_prefix('/')).unwrap_or(path)
        })
    }
}

pub(super) fn outputs(top: &Report) -> Vec<Output<'_>> {
    let mut all = Vec::new();
    for (job, report) in with_jobs(top) {
        let job_name = job.map(|jobspec| job_name(top, jobspec));
        let output = |path: &String, origin| Output { job_name, ..Output::new(job, report, path, origin) };
        let tasks = report.job.iter().flat_map(|job| &job.tasks);
        let templates = tasks.flat_map(|task| task.templates.iter().map(move |template| (task, template)));
        let mut of_tasks: Vec<_> =
            templates.filter_map(|origin| Some(output(origin.1.output.as_ref()?, Some(origin)))).collect();
        let mut claimed = BTreeSet::new();
        claimed.extend(of_tasks.iter().map(|output| output.id.path.clone()));
        let others = report.files.keys().chain(report.partial.keys()).filter(|path| !claimed.contains(*path));
        all.extend(others.map(|path| output(path, None)));
        all.append(&mut of_tasks);
    }
    if let Some(printed) = top.pack.as_ref().and_then(|pack| pack.outputs.as_ref()) {
        all.push(Output {
            content: Some(printed),
            status: Status::Rendered,
            ..Output::new(None, top, "outputs.tpl", None)
        });
    }
    all
}
