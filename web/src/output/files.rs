//! The rendered files: a tree of groups, tasks and files beside the chosen one's text.

use std::collections::BTreeSet;

use wadi_scenario::{Content, Mode, Report, Status, TaskPath, TaskReport, TemplateReport};
use yew::prelude::*;

use super::look;
use crate::analysis::{Rendered, with_jobs};
use crate::layout::Pane;
use crate::pointers::describe;
use crate::shared::Shared;
use crate::trace::{OutputId, Pointing, Trace};
use crate::ui::{self, CopyButton, Editor, EditorSettings, Syntax, use_window};

/// A file that a template wrote, or began to.
struct Output<'a> {
    id: OutputId,
    content: Option<&'a Content>,
    status: Status,
    origin: Option<(&'a TaskReport, &'a TemplateReport)>,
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
            content: whole.or_else(|| report.partial.get(path)),
            status: origin.map_or(alone, |(_, template)| template.status),
            origin,
        }
    }

    /// The headings that it stands under in the tree, from the outermost.
    fn branch(&self) -> [Option<&String>; 3] {
        let task = self.origin.map(|(task, _)| task);
        [self.id.job.as_ref(), task.map(|task| &task.group), task.map(|task| &task.task)]
    }

    /// Its path below its branch.
    fn name(&self) -> &str {
        let [_, group, task] = self.branch();
        let folders = [group, task].into_iter().flatten();
        folders.fold(&self.id.path, |path, folder| {
            path.strip_prefix(folder.as_str()).and_then(|rest| rest.strip_prefix('/')).unwrap_or(path)
        })
    }
}

fn outputs(top: &Report) -> Vec<Output<'_>> {
    let mut all = Vec::new();
    for (job, report) in with_jobs(top) {
        let output = |path: &String, origin| Output::new(job, report, path, origin);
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

#[derive(PartialEq, Properties)]
pub(super) struct FilesProps {
    pub(super) rendered: Rendered,
    pub(super) trace: Shared<Trace>,
    pub(super) onpoint: Callback<Option<Pointing>>,
}

#[component]
pub(super) fn Files(FilesProps { rendered, trace, onpoint }: &FilesProps) -> Html {
    let chosen = use_state(|| None::<OutputId>);
    let whitespace = use_state(|| false);
    let window = use_window(200);
    let all = outputs(&rendered.answer);
    let shown = all.iter().find(|output| Some(&output.id) == chosen.as_ref()).or(all.first());
    let text = Shared::from(use_memo((rendered.clone(), shown.map(|output| output.id.clone())), |_| {
        let content = shown.and_then(|output| output.content);
        content.map(|(Content::Text(text) | Content::Binary { base64: text })| text.clone()).unwrap_or_default()
    }));
    let Some(shown) = shown else {
        let rendered = rendered.answer.status == Status::Rendered;
        return ui::empty(if rendered { "There is no template to render." } else { "Nothing was written." });
    };

    let leaf = |output: &Output| {
        let (id, (tone, icon)) = (output.id.clone(), look(output.status));
        let traced = trace.outputs.iter().any(|(traced, _)| *traced == id) && id != shown.id;
        html! {
            <button type="button" class={classes!(traced.then_some("traced"))} title={id.path.clone()}
                aria-current={(id == shown.id).then_some("true")} onclick={ui::setter(&chosen).reform(move |_| Some(id.clone()))}>
                <span class="name">{output.name()}</span>
                if output.status != Status::Rendered { <span class={tone} role="img" aria-label="not rendered">{icon.html()}</span> }
            </button>
        }
    };
    let is_binary = matches!(shown.content, Some(Content::Binary { .. }));
    let is_partial = shown.status != Status::Rendered;
    let is_jobspec = shown.id.job.is_none() && rendered.answer.jobs.contains_key(&shown.id.path);
    let settings = EditorSettings {
        label: "Rendered text".to_owned(),
        syntax: if is_jobspec { Syntax::jobspec() } else { Syntax::default() },
        read_only: true,
        whitespace: *whitespace,
    };
    // Offsets in base64 are not those of the bytes.
    let id = Some(shown.id.clone()).filter(|_| !is_binary);
    let traced = id.as_ref().map(|id| trace.in_output(id)).unwrap_or_default();
    let onpoint =
        onpoint.reform(move |offset: Option<usize>| Some(Pointing::Output { id: id.clone()?, offset: offset? }));
    let in_job = rendered.scenario.mode != Mode::Template;
    html! {
        <div class="beside">
            <div class="side">
                if in_job || all.len() > 1 {
                    <nav class="tree" aria-label="Rendered files">
                        {tree(&all[..all.len().min(window.size)], 0, &leaf)}{window.footer(all.len())}
                    </nav>
                }
            </div>
            <div class={classes!("main", is_partial.then_some("partial"))}>
                if let Some((_, template)) = shown.origin.filter(|_| in_job) {
                    <dl class="paths">{path("destination", &template.destination)}{template.source.as_ref().map(|it| path("source", it))}</dl>
                }
                <Editor text={text.clone()} {settings} {traced} follow={trace.origin == Some(Pane::Source)} {onpoint} />
                <div class="pane-foot">
                    <p class="note">{summary(rendered, trace, is_partial, is_binary, &text)}</p>
                    {ui::toggle("Whitespace", &whitespace)}
                    <CopyButton label="Copy the output" text={text} />
                </div>
            </div>
        </div>
    }
}

fn tree(outputs: &[Output], depth: usize, leaf: &dyn Fn(&Output) -> Html) -> Html {
    const KINDS: [&str; 3] = ["job", "group", "task"];
    let Some(kind) = KINDS.get(depth) else {
        return outputs.iter().map(|output| html! { <li>{leaf(output)}</li> }).collect();
    };
    let items = outputs.chunk_by(|a, b| a.branch()[depth] == b.branch()[depth]).map(|run| {
        let inner = tree(run, depth + 1, leaf);
        let Some(name) = run.first().and_then(|first| first.branch()[depth]) else { return inner };
        html! { <li><details open=true><summary><span class="kind">{*kind}</span>{name}</summary><ul>{inner}</ul></details></li> }
    });
    if depth == 0 {
        html! { <ul>{for items}</ul> }
    } else {
        items.collect()
    }
}

fn path(name: &'static str, TaskPath { written, resolved, visible }: &TaskPath) -> Html {
    html! {
        <>
            <dt>{name}</dt>
            <dd>
                {ui::code(written)}<span aria-label="resolves to" role="img">{"→"}</span>{ui::code(resolved)}
                if !visible { {ui::badge("warning", "out of the task's sight")} }
            </dd>
        </>
    }
}

/// The line under the text: where the traced part came from, or else what the text is.
fn summary(rendered: &Rendered, trace: &Trace, is_partial: bool, is_binary: bool, text: &str) -> String {
    if let Some(place) = trace.places.first() {
        let entries: Vec<_> =
            trace.pointers.iter().take(3).map(|pointer| describe(&rendered.scenario, pointer)).collect();
        let from = if entries.is_empty() { String::new() } else { format!(" from {}", entries.join(", ")) };
        format!("Written by {}:{}{from}", place.file, place.line)
    } else if is_partial {
        "Written before it stopped. The task never sees this text.".to_owned()
    } else if is_binary {
        "Not UTF-8, so shown in base64.".to_owned()
    } else {
        ui::count(text.len(), "byte")
    }
}
