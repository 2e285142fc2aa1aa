//! The rendered files: a tree of groups, tasks and files beside the chosen one's text.

use std::cell::RefCell;

use wadi_scenario::{Content, Mode, Status, TaskPath};
use yew::prelude::*;

use super::outputs::{Output, outputs};
use super::status_look;
use crate::analysis::Rendered;
use crate::editor::{Editor, EditorSettings, Syntax};
use crate::layout::Pane;
use crate::pointers::describe;
use crate::shared::Shared;
use crate::trace::{OutputId, Pointing, Trace};
use crate::ui::{self, CopyButton, use_paging};

#[derive(PartialEq, Properties)]
pub(super) struct FilesProps {
    pub(super) rendered: Rendered,
    pub(super) trace: Shared<Trace>,
    pub(super) onpoint: Callback<Option<Pointing>>,
    pub(super) recall: Shared<RefCell<Recall>>,
    pub(super) whitespace: UseStateHandle<bool>,
}

#[component]
pub(super) fn Files(FilesProps { rendered, trace, onpoint, recall, whitespace }: &FilesProps) -> Html {
    let (paging, redraw) = (use_paging(200), use_force_update());
    let all = outputs(&rendered.answer);
    let shown = recall.borrow_mut().show(&all);
    let text = Shared::from(use_memo((rendered.clone(), shown.map(|output| output.id.clone())), |_| {
        let content = shown.and_then(|output| output.content);
        content.map(|(Content::Text(text) | Content::Binary { base64: text })| text.clone()).unwrap_or_default()
    }));
    let Some(shown) = shown else {
        let rendered = rendered.answer.status == Status::Rendered;
        return ui::empty(if rendered { "There is no template to render." } else { "Nothing was written." });
    };

    let recall = recall.clone();
    let choose = Callback::from(move |id| {
        recall.borrow_mut().choose(id);
        redraw.force_update();
    });
    let leaf = |output: &Output| leaf(output, shown, trace, &choose);
    let is_jobspec = shown.id.job.is_none() && rendered.answer.jobs.contains_key(&shown.id.path);
    let settings = EditorSettings {
        label: "Rendered text".to_owned(),
        syntax: if is_jobspec { Syntax::jobspec() } else { Syntax::default() },
        read_only: true,
        whitespace: **whitespace,
    };
    // Offsets in base64 are not those of the bytes.
    let id = Some(shown.id.clone()).filter(|_| !shown.is_binary());
    let traced = id.as_ref().map(|id| trace.in_output(id)).unwrap_or_default();
    let onpoint =
        onpoint.reform(move |offset: Option<usize>| Some(Pointing::Output { id: id.clone()?, offset: offset? }));
    let in_job = rendered.scenario.mode != Mode::Template;
    html! {
        <div class="beside">
            <div class="side">
                if in_job || all.len() > 1 {
                    <nav class="tree" aria-label="Rendered files">
                        {tree(&all[..all.len().min(paging.size)], 0, &leaf)}{paging.footer(all.len())}
                    </nav>
                }
            </div>
            <div class={classes!("main", shown.is_partial().then_some("partial"))}>
                if let Some((_, template)) = shown.origin.filter(|_| in_job) {
                    <dl class="paths">
                        {path("destination", &template.destination)}
                        {template.source.as_ref().map(|source| path("source", source))}
                    </dl>
                }
                <Editor text={text.clone()} {settings} {traced} follow={trace.origin == Some(Pane::Source)} {onpoint} />
                <div class="pane-foot">
                    <p class="note">{summary(rendered, trace, shown, &text)}</p>
                    {ui::toggle("Whitespace", whitespace)}
                    <CopyButton label="Copy the output" {text} />
                </div>
            </div>
        </div>
    }
}

/// Which files the person has looked at. It outlasts a render that lacks them.
#[derive(Default)]
pub(super) struct Recall {
    /// The latest choice comes last. Earlier ones serve where it does not exist, as in another mode.
    chosen: Vec<OutputId>,
    last_shown: Option<OutputId>,
}

impl Recall {
    fn choose(&mut self, id: OutputId) {
        self.chosen.retain(|earlier| *earlier != id);
        self.chosen.push(id);
    }

    /// Until a file is chosen, the view goes to one that fails, and stays there once that is mended. A pack stays on its
    /// own files.
    fn show<'a>(&mut self, all: &'a [Output<'a>]) -> Option<&'a Output<'a>> {
        let find = |id: &OutputId| all.iter().find(|output| output.id == *id);
        let last = self.last_shown.as_ref().and_then(find);
        let failing = last.into_iter().chain(all).find(|output| output.is_partial() && output.id.job.is_none());
        let shown = self.chosen.iter().rev().find_map(find).or(failing).or(last).or(all.first())?;
        self.last_shown = Some(shown.id.clone());
        Some(shown)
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

fn leaf(output: &Output, shown: &Output, trace: &Trace, choose: &Callback<OutputId>) -> Html {
    let (id, (tone, icon)) = (output.id.clone(), status_look(output.status));
    let is_shown = id == shown.id;
    let is_traced = !is_shown && trace.outputs.iter().any(|(traced, _)| *traced == id);
    html! {
        <button type="button" class={classes!(is_traced.then_some("traced"))} title={id.path.clone()}
            aria-current={is_shown.then_some("true")} onclick={choose.reform(move |_| id.clone())}>
            <span class="name">{output.name()}</span>
            if output.is_partial() { <span class={tone} role="img" aria-label="not rendered">{icon.html()}</span> }
        </button>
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
fn summary(rendered: &Rendered, trace: &Trace, shown: &Output, text: &str) -> String {
    if let Some(place) = trace.places.first() {
        let entries: Vec<_> =
            trace.pointers.iter().take(3).map(|pointer| describe(&rendered.scenario, pointer)).collect();
        let from = if entries.is_empty() { String::new() } else { format!(" from {}", entries.join(", ")) };
        format!("Written by {}:{}{from}", place.file, place.line)
    } else if shown.is_partial() && text.is_empty() {
        "It stopped before it wrote anything.".to_owned()
    } else if shown.is_partial() {
        "Written before it stopped. The task never sees this text.".to_owned()
    } else if shown.is_binary() {
        "Not UTF-8, so shown in base64.".to_owned()
    } else {
        ui::count(text.len(), "byte")
    }
}
