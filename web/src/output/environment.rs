//! The environment that each task starts with, and where each variable came from.

use wadi_scenario::{EnvOrigin, EnvVariable, Mode, Status, TaskReport};
use yew::prelude::*;

use super::{content, heading};
use crate::analysis::{Rendered, with_jobs};
use crate::links::links;
use crate::state::use_session;
use crate::ui::{self, use_paging};

#[derive(PartialEq, Properties)]
pub(super) struct EnvironmentProps {
    pub(super) rendered: Rendered,
}

#[component]
pub(super) fn Environment(EnvironmentProps { rendered }: &EnvironmentProps) -> Html {
    let session = use_session();
    let (rows, task_paging) = (use_paging(200), use_paging(10));
    let report = &rendered.answer;

    if rendered.scenario.mode == Mode::Template {
        let set: Vec<_> = report.env.values().flatten().collect();
        if set.is_empty() {
            return ui::empty(match report.status {
                Status::Rendered if rendered.scenario.options.env => "The output sets no variables.",
                Status::Rendered => {
                    "No variables are set. With `env` turned on in Settings, the output is read as an env file."
                }
                Status::Unknown => "Wadi cannot tell whether the task starts. Problems says why.",
                _ => "The task never starts, so it gets no variables. Problems says why.",
            });
        }
        let cells = set.iter().take(rows.size).map(|(name, value)| vec![(*name).into(), content(value)]);
        return html! { <div class="padded">{ui::table(&["Name", "Value"], cells)}{rows.footer(set.len())}</div> };
    }

    let table = |variables: Vec<&EnvVariable>| {
        let cells = variables.iter().take(rows.size).map(|EnvVariable { name, value, origin, place }| {
            let link = links(&session, &rendered.scenario, place.as_ref(), None);
            vec![name.into(), content(value), origin_name(*origin).into(), link]
        });
        html! { <>{ui::table(&["Name", "Value", "Set by", "At"], cells)}{rows.footer(variables.len())}</> }
    };
    let task = |&(job, task): &(Option<&String>, &TaskReport)| {
        let (standard, own): (Vec<_>, Vec<_>) = task.environment.iter().partition(|it| it.origin == EnvOrigin::Nomad);
        html! {
            <div class="section">
                <div class="section-head">
                    {heading(report, job, &format!("{} / {}", task.group, task.task))}
                    {ui::badge("", &task.driver)}
                    {start(task.status)}
                </div>
                if !own.is_empty() { {table(own)} }
                <details><summary>{format!("{} that Nomad gives every task", ui::count(standard.len(), "variable"))}</summary>{table(standard)}</details>
            </div>
        }
    };
    let mut tasks = Vec::new();
    for (jobspec, report) in with_jobs(report) {
        tasks.extend(report.job.iter().flat_map(|job| &job.tasks).map(|task| (jobspec, task)));
    }
    if tasks.is_empty() {
        return ui::empty("No task would start.");
    }
    html! { <div class="padded">{for tasks.iter().take(task_paging.size).map(task)}{task_paging.footer(tasks.len())}</div> }
}

fn start(status: Status) -> Html {
    match status {
        Status::Rendered => Html::default(),
        Status::Failed | Status::Invalid => ui::badge("error", "never starts"),
        Status::Blocked => ui::badge("warning", "never starts: it waits for data"),
        Status::Unknown => ui::badge("warning", "Wadi cannot tell whether it starts"),
    }
}

fn origin_name(origin: EnvOrigin) -> &'static str {
    match origin {
        EnvOrigin::Nomad => "Nomad",
        EnvOrigin::JobMeta => "job meta",
        EnvOrigin::GroupMeta => "group meta",
        EnvOrigin::TaskMeta => "task meta",
        EnvOrigin::Port => "port",
        EnvOrigin::Vault => "vault block",
        EnvOrigin::Scenario => "Environment tab",
        EnvOrigin::EnvBlock => "env block",
        EnvOrigin::Template => "template",
    }
}
