//! The Output pane while a step is chosen: what happens to each task, and each file as a diff.

use std::collections::BTreeMap;

use wadi_scenario::{Consequence, Content, Effect, Report, Status, StepReport};
use yew::prelude::*;

use super::diff::{Line, diff};
use super::{look, worst};
use crate::analysis::{Rendered, with_jobs};
use crate::layout::{Pane, pane};
use crate::output::job_name;
use crate::ui::{self, Icon, Paging, use_paging};

#[derive(PartialEq, Properties)]
pub(crate) struct OutcomeProps {
    pub(crate) rendered: Rendered,
    /// That of the step, from 1.
    pub(crate) number: usize,
}

#[component]
pub(crate) fn StepOutcome(OutcomeProps { rendered, number }: &OutcomeProps) -> Html {
    let (items, lines) = (use_paging(20), use_paging(200));
    let (report, index) = (&rendered.answer, number - 1);
    let step = report.steps.get(index);
    let content = match step {
        Some(step) => {
            html! { <div class="padded">{effects(step, &items)}{changes(report, index, &items, &lines)}</div> }
        }
        // The engine has yet to answer for a step that was just added.
        None if rendered.scenario.steps().len() <= index => Html::default(),
        None if report.steps.is_empty() => {
            ui::empty("No task starts, so the data changes under none. Problems says why.")
        }
        None => {
            ui::empty(&format!("This step is never reached, because the run ends with step {}.", report.steps.len()))
        }
    };
    let head = html! { <><span class="moment">{format!("After step {number}")}</span>{verdict(step)}</> };
    let body =
        html! { <div class="pane-body" tabindex="0" role="group" aria-label="Outcome of the step">{content}</div> };
    pane(Pane::Output, head, body)
}

fn verdict(step: Option<&StepReport>) -> Html {
    let (tone, icon, words) = match step.map(|step| (step.status, worst(step))) {
        None => ("warning", Icon::WAITING, "Not reached"),
        Some((Status::Invalid, _)) => ("error", Icon::ERROR, "Step does not apply"),
        Some((_, Consequence::Killed)) => ("error", Icon::ERROR, "Task would be killed"),
        Some((_, Consequence::Frozen)) => ("warning", Icon::WARNING, "Files would freeze"),
        Some((_, Consequence::Stale)) => ("warning", Icon::WARNING, "Task would keep old data"),
        Some((_, Consequence::Restarted)) => ("accent", Icon::REDO, "Task would restart"),
        Some((_, Consequence::Signalled)) => ("accent", Icon::FIX, "Task would be signalled"),
        Some((_, Consequence::Nothing)) => ("good", Icon::DONE, "Tasks keep running"),
        Some(_) => ("warning", Icon::WARNING, "Wadi cannot tell"),
    };
    html! { <p class={classes!("verdict", tone)} role="status">{icon.html()}{words}</p> }
}

fn effects(step: &StepReport, paging: &Paging) -> Html {
    let effect = |Effect { consequence, text, task, .. }: &Effect| {
        let (tone, word) = look(*consequence);
        html! { <li title={task.clone()}>{ui::badge(tone, word)}<span>{ui::prose(text)}</span></li> }
    };
    html! {
        if step.effects.is_empty() {
            {ui::note(step.message.as_deref().unwrap_or("No running task watches anything that this step changes."))}
        } else {
            <ul class="changes">{for step.effects.iter().take(paging.size).map(effect)}</ul>
            {paging.footer(step.effects.len())}
        }
    }
}

/// The files and environments that differ from those before the step, and then the files that do not.
fn changes(top: &Report, index: usize, items: &Paging, lines: &Paging) -> Html {
    let (mut changed, mut same) = (Vec::new(), Vec::new());
    for (jobspec, report) in with_jobs(top).filter(|(jobspec, _)| jobspec.is_some() || top.pack.is_none()) {
        let Some(step) = report.steps.get(index) else { continue };
        let (files, env) = report.steps[..index].last().map_or((&report.files, &report.env), |it| (&it.files, &it.env));
        let job = jobspec.map(|jobspec| format!("{} / ", job_name(top, jobspec))).unwrap_or_default();
        for (path, content) in &step.files {
            let (old, new) = (files.get(path).map_or("", text), text(content));
            if old == new { &mut same } else { &mut changed }.push((
                format!("{job}{path}"),
                old.to_owned(),
                new.to_owned(),
            ));
        }
        for (task, variables) in step.env.iter().filter(|(task, variables)| env.get(*task) != Some(variables)) {
            let old = env.get(task).map(listing).unwrap_or_default();
            changed.push((format!("{job}{task}, environment"), old, listing(variables)));
        }
    }
    let difference = |(name, old, new): &(String, String, String)| file(name, &diff(old, new), lines);
    let whole = |(name, _, text): &(String, String, String)| {
        file(name, &text.split_inclusive('\n').map(Line::Kept).collect::<Vec<_>>(), lines)
    };
    html! {
        <>
            <>{for changed.iter().take(items.size).map(difference)}</>
            {items.footer(changed.len())}
            if !same.is_empty() {
                <details class="unchanged" open={changed.is_empty()}>
                    <summary>{ui::count(same.len(), "unchanged file")}</summary>
                    <>{for same.iter().take(items.size).map(whole)}</>
                    {items.footer(same.len())}
                </details>
            }
        </>
    }
}

fn text(content: &Content) -> &str {
    let (Content::Text(text) | Content::Binary { base64: text }) = content;
    text
}

fn listing(variables: &BTreeMap<String, Content>) -> String {
    variables.iter().map(|(name, value)| format!("{name}={}\n", text(value))).collect()
}

fn file(name: &str, lines: &[Line], paging: &Paging) -> Html {
    let line = |line: &Line| match *line {
        Line::Kept(text) => html! { <span>{text}</span> },
        Line::Removed(text) => html! { <del>{text}</del> },
        Line::Added(text) => html! { <ins>{text}</ins> },
        Line::Skipped(count) => html! { <i>{ui::count(count, "unchanged line")}</i> },
    };
    html! {
        <figure class="diff">
            <figcaption>{name}</figcaption>
            <pre>{for lines.iter().take(paging.size).map(line)}</pre>
            {paging.footer(lines.len())}
        </figure>
    }
}
