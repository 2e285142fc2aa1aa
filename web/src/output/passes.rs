//! Each run of each template: what it asked for, received and wrote, and where it died.

use wadi_scenario::assist::{Pass, Read, ReadState, TemplateTrace};
use wadi_scenario::{Content, Mode, Scenario, Status};
use yew::prelude::*;

use super::outputs::outputs;
use super::{Denials, content, heading};
use crate::analysis::{Inspected, Rendered};
use crate::links::{go_to, links};
use crate::state::{Session, use_session};
use crate::trace::OutputId;
use crate::ui::{self, Paging, use_paging};

const PRIMER: &str = "Nomad runs a template first with nothing fetched, then again with what it asked for, until it \
                      asks for nothing new. An error in any pass kills the task.";

#[derive(PartialEq, Properties)]
pub(super) struct PassesProps {
    pub(super) rendered: Rendered,
    pub(super) inspected: Option<Inspected>,
}

#[component]
pub(super) fn Passes(PassesProps { rendered, inspected }: &PassesProps) -> Html {
    let session = use_session();
    let paging = use_paging(20);
    let Some(inspected) = inspected else { return ui::empty("Following the passes…") };
    let scenario = &inspected.scenario;
    let templates: Vec<_> = inspected.answer.templates.iter().filter(|template| !template.passes.is_empty()).collect();
    if templates.is_empty() {
        return ui::empty("No template ran.");
    }

    let denials = Denials::new(&rendered.answer);
    let files = outputs(&rendered.answer);
    let template = |template: &&TemplateTrace| {
        let (TemplateTrace { output, job, passes, .. }, id) = (template, OutputId::of(template));
        // An env file can be written to its end and still kill the task, when Nomad reads it back.
        let status = match scenario.mode {
            Mode::Template => Some(rendered.answer.status),
            _ => files
                .iter()
                .find(|file| file.id == id)
                .and_then(|file| file.origin)
                .filter(|(_, block)| block.env)
                .map(|(_, block)| block.status),
        };
        let is_fatal = status == Some(Status::Failed) && rendered.scenario == *scenario;
        let drawn = (1..).zip(passes).take(paging.size);
        let drawn = drawn.map(|(number, it)| pass(number, it, is_fatal, &denials, &session, scenario, &paging));
        html! {
            <div class="section">
                if scenario.mode != Mode::Template { <div class="section-head">{heading(&rendered.answer, job.as_ref(), output)}</div> }
                <ol class="passes">{for drawn}</ol>
                {paging.footer(passes.len())}
            </div>
        }
    };
    html! {
        <div class="padded">
            {ui::note(PRIMER)}{for templates.iter().take(paging.size).map(template)}{paging.footer(templates.len())}
        </div>
    }
}

fn pass(
    number: usize,
    pass: &Pass,
    is_fatal: bool,
    denials: &Denials,
    session: &Session,
    scenario: &Scenario,
    paging: &Paging,
) -> Html {
    let Pass { reads, output, error, error_place } = pass;
    let any = |state| reads.iter().any(|read| read.state == state);
    let outcome = match error {
        Some(_) => ui::badge("error", "died"),
        None if any(ReadState::Pending) => ui::badge("", "asked for data"),
        None if reads.iter().any(|read| denials.covers(read, reads)) => ui::badge("warning", "read refused"),
        None if any(ReadState::Missing) => ui::badge("warning", "data missing"),
        None if is_fatal => ui::badge("error", "written, but it kills the task"),
        None => ui::badge("good", "complete"),
    };
    let row = |read @ Read { dependency, state, received, place, .. }: &Read| {
        let state = match state {
            ReadState::Pending => ui::badge("", "not fetched yet"),
            ReadState::Received => ui::badge("good", "received"),
            ReadState::Missing if denials.covers(read, reads) => ui::badge("warning", "refused"),
            ReadState::Missing => ui::badge("warning", "missing"),
        };
        let asked = place
            .clone()
            .map_or_else(|| dependency.into(), |place| ui::button("link", dependency, go_to(session, place)));
        vec![asked, state, received.into()]
    };
    html! {
        <li>
            <div class="section-head"><strong>{format!("Pass {number}")}</strong>{outcome}</div>
            if !reads.is_empty() {
                {ui::table(&["Asked for", "State", "Got"], reads.iter().take(paging.size).map(row))}
                {paging.footer(reads.len())}
            }
            if *output == Content::Text(String::new()) {
                {ui::note("Wrote nothing.")}
            } else {
                <details><summary>{"What it wrote"}</summary><pre>{content(output)}</pre></details>
            }
            if let Some(error) = error {
                <pre class="death">{error}{" "}{links(session, scenario, error_place.as_ref(), None)}</pre>
            }
        </li>
    }
}
