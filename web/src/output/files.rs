//! The rendered files: a tree of groups, tasks and files beside the chosen one's text.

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
}

#[component]
pub(super) fn Files(FilesProps { rendered, trace, onpoint }: &FilesProps) -> Html {
    let chosen = use_state(|| None::<OutputId>);
    let whitespace = use_state(|| false);
    let paging = use_paging(200);
    let all = outputs(&rendered.answer);
    let last_shown = use_mut_ref(|| None::<OutputId>);
    let shown = to_show(&all, chosen.as_ref(), last_shown.take().as_ref());
    last_shown.replace(shown.map(|output| output.id.clone()));
    let text = Shared::from(use_memo((rendered.clone(), shown.map(|output| output.id.clone())), |_| {
        let content = shown.and_then(|output| output.content);
        content.map(|(Content::Text(text) | Content::Binary { base64: text })| text.clone()).unwrap_or_default()
    }));
    let Some(shown) = shown else {
        let rendered = rendered.answer.status == Status::Rendered;
        return ui::empty(if rendered { "There is no template to render." } else { "Nothing was written." });
    };

    let leaf = |output: &Output| leaf(output, shown, trace, &ui::setter(&chosen));
    let is_jobspec = shown.id.job.is_none() && rendered.answer.jobs.contains_key(&shown.id.path);
    let settings = EditorSettings {
        label: "Rendered text".to_owned(),
        syntax: if is_jobspec { Syntax::jobspec() } else { Syntax::default() },
        read_only: true,
        whitespace: *whitespace,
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
                    {ui::toggle("Whitespace", &whitespace)}
                    <CopyButton label="Copy the output" {text} />
                </div>
            </div>
        </div>
    }
}

/// Until a file is chosen, the view goes to one that fails, and stays there once that is mended. A pack stays on its own
/// files.
fn to_show<'a>(all: &'a [Output<'a>], chosen: Option<&OutputId>, last: Option<&OutputId>) -> Option<&'a Output<'a>> {
    let find = |id| all.iter().find(|output| Some(&output.id) == id);
    let last = find(last);
    let failing = last.into_iter().chain(all).find(|output| output.is_partial() && output.id.job.is_none());
    find(chosen).or(failing).or(last).or(all.first())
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

fn leaf(output: &Output, shown: &Output, trace: &Trace, choose: &Callback<Option<OutputId>>) -> Html {
    let (id, (tone, icon)) = (output.id.clone(), status_look(output.status));
    let is_shown = id == shown.id;
    let is_traced = !is_shown && trace.outputs.iter().any(|(traced, _)| *traced == id);
    html! {
        <button type="button" class={classes!(is_traced.then_some("traced"))} title={id.path.clone()}
            aria-current={is_shown.then_some("true")} onclick={choose.reform(move |_| Some(id.clone()))}>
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
