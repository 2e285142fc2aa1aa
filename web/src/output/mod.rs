//! The Output pane: what a render gives, and how it came about.

mod denials;
mod environment;
mod files;
mod outputs;
mod passes;
mod variables;

use wadi_scenario::{Content, Mode, Report, Status, Target};
use yew::prelude::*;

pub(crate) use self::denials::Denials;
use self::environment::Environment;
use self::files::{Files, Recall};
use self::passes::Passes;
pub(crate) use self::variables::as_typed;
use crate::analysis::{Inspected, Rendered, with_jobs};
use crate::layout::{Pane, pane};
use crate::shared::Shared;
use crate::state::use_session;
use crate::trace::{Pointing, Trace};
use crate::ui::{self, Icon, Tab, use_paging};

const FILES: &str = "Files";
const ENVIRONMENT: &str = "Environment";
const PASSES: &str = "Passes";
const VARIABLES: &str = "Variables";

#[derive(PartialEq, Properties)]
pub(crate) struct OutputProps {
    pub(crate) rendered: Option<Rendered>,
    pub(crate) inspected: Option<Inspected>,
    pub(crate) trace: Shared<Trace>,
    /// Whether the engine has stopped, rather than not loaded yet.
    pub(crate) failed: bool,
    pub(crate) onpoint: Callback<Option<Pointing>>,
}

#[component]
pub(crate) fn OutputPane(props: &OutputProps) -> Html {
    let (session, paging) = (use_session(), use_paging(50));
    let chosen = use_state(|| FILES);
    // Kept here, since the view of the files goes away with its tab.
    let (recall, whitespace) = (Shared::from(use_mut_ref(Recall::default)), use_state(|| false));
    let Some(rendered) = &props.rendered else {
        let text =
            if props.failed { "There is no output, because the engine stopped." } else { "Loading the engine…" };
        return pane(Pane::Output, Html::default(), html! { <div class="pane-body">{ui::empty(text)}</div> });
    };
    let report = &rendered.answer;
    let variables_set = with_jobs(report).flat_map(|(_, report)| report.env.values()).map(|set| set.len()).sum();
    let mut tabs = vec![FILES.into(), Tab { count: variables_set, ..ENVIRONMENT.into() }, PASSES.into()];
    tabs.extend((rendered.scenario.mode == Mode::Pack).then(|| VARIABLES.into()));

    let tab = if tabs.iter().any(|tab| tab.name == *chosen) { *chosen } else { FILES };
    let content = match tab {
        VARIABLES => variables::variables(rendered, &session, &paging),
        ENVIRONMENT => html! { <Environment rendered={rendered.clone()} /> },
        PASSES => html! { <Passes rendered={rendered.clone()} inspected={props.inspected.clone()} /> },
        _ => html! {
            <Files rendered={rendered.clone()} trace={props.trace.clone()} onpoint={&props.onpoint} {recall} {whitespace} />
        },
    };
    let head = html! {
        <>
            {ui::tabs("Views of the output", tabs, tab, &ui::setter(&chosen))}
            {verdict(rendered.scenario.mode, report)}
        </>
    };
    pane(Pane::Output, head, ui::tab_panel(tab, content))
}

fn verdict(mode: Mode, report: &Report) -> Html {
    let target = Target::named(&report.target).filter(|target| *target != Target::default());
    let is_agent = target.is_some_and(Target::is_vault_agent);
    // A pack's own status says nothing of its jobs.
    let (job, report) = with_jobs(report).find(|(_, it)| it.status != Status::Rendered).unwrap_or((None, report));
    let is_pack = mode == Mode::Pack && job.is_none();
    let words = match report.status {
        Status::Rendered => "Rendered",
        Status::Failed if is_agent => "Would retry for ever",
        Status::Blocked if is_agent => "Would wait for ever",
        Status::Failed if is_pack => "Pack would fail",
        Status::Failed => "Task would be killed",
        Status::Blocked => "Task would wait for ever",
        Status::Invalid if is_pack => "Pack would be rejected",
        Status::Invalid if mode == Mode::Template => "Template would be rejected",
        Status::Invalid => "Job would be rejected",
        Status::Unknown => "Wadi cannot tell",
    };
    let words = target.map_or_else(|| words.to_owned(), |target| format!("{words} on {target}"));
    let (tone, icon) = status_look(report.status);
    html! { <p class={classes!("verdict", tone)} role="status">{icon.html()}{words}</p> }
}

fn status_look(status: Status) -> (&'static str, Icon) {
    match status {
        Status::Rendered => ("good", Icon::DONE),
        Status::Failed | Status::Invalid => ("error", Icon::ERROR),
        Status::Blocked => ("warning", Icon::WAITING),
        Status::Unknown => ("warning", Icon::WARNING),
    }
}

/// Text as it is, and other bytes in base64 with a label that says so.
fn content(content: &Content) -> Html {
    match content {
        Content::Text(text) => text.into(),
        Content::Binary { base64 } => html! { <>{ui::badge("", "base64")}{" "}{base64}</> },
    }
}

/// What a pack's jobspec calls its job, given the jobspec's key in the report.
pub(crate) fn job_name<'a>(pack: &'a Report, jobspec: &'a str) -> &'a str {
    let job = pack.jobs.get(jobspec).and_then(|report| report.job.as_ref());
    job.map(|job| job.id.as_str()).filter(|id| !id.is_empty()).unwrap_or(jobspec)
}

/// The heading of something in a job, which in a pack says which job.
fn heading(report: &Report, jobspec: Option<&String>, text: &str) -> Html {
    let job = jobspec.map(|jobspec| format!("{} / ", job_name(report, jobspec))).unwrap_or_default();
    html! { <h3>{job}{text}</h3> }
}
