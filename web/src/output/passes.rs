//! Each run of each template: what it asked for, received and wrote, and where it died.

use wadi_scenario::assist::{Pass, Read, ReadState, TemplateTrace};
use wadi_scenario::{Content, Mode, Scenario};
use yew::prelude::*;

use super::content;
use crate::analysis::Inspected;
use crate::problems::{go_to, links};
use crate::state::{Session, use_session};
use crate::ui::{self, Window, use_window};

const PRIMER: &str = "Nomad runs a template first with nothing fetched, then again with what it asked for, until it \
                      asks for nothing new. An error in any pass kills the task.";

#[derive(PartialEq, Properties)]
pub(super) struct PassesProps {
    pub(super) inspected: Option<Inspected>,
}

#[component]
pub(super) fn Passes(PassesProps { inspected }: &PassesProps) -> Html {
    let session = use_session();
    let window = use_window(20);
    let Some(inspected) = inspected else { return ui::empty("Following the passes…") };
    let scenario = &inspected.scenario;
    let templates: Vec<_> = inspected.answer.templates.iter().filter(|template| !template.passes.is_empty()).collect();
    if templates.is_empty() {
        return ui::empty("No template ran.");
    }

    let template = |TemplateTrace { output, passes, .. }: &&TemplateTrace| {
        let drawn =
            (1..).zip(passes).take(window.size).map(|(number, it)| pass(number, it, &session, scenario, &window));
        html! {
            <div class="section">
                if scenario.mode != Mode::Template { <div class="section-head"><h3>{output}</h3></div> }
                <ol class="passes">{for drawn}</ol>
                {window.footer(passes.len())}
            </div>
        }
    };
    html! {
        <div class="padded">
            {ui::note(PRIMER)}{for templates.iter().take(window.size).map(template)}{window.footer(templates.len())}
        </div>
    }
}

fn pass(number: usize, pass: &Pass, session: &Session, scenario: &Scenario, window: &Window) -> Html {
    let Pass { reads, output, error, error_place } = pass;
    let any = |state| reads.iter().any(|read| read.state == state);
    let outcome = match error {
        Some(_) => ui::badge("error", "died"),
        None if any(ReadState::Pending) => ui::badge("", "asked for data"),
        None if any(ReadState::Missing) => ui::badge("warning", "data missing"),
        None => ui::badge("good", "complete"),
    };
    let row = |Read { dependency, state, received, place, .. }: &Read| {
        let state = match state {
            ReadState::Pending => ui::badge("", "not fetched yet"),
            ReadState::Received => ui::badge("good", "received"),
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
                {ui::table("samples", &["Asked for", "State", "Got"], reads.iter().take(window.size).map(row))}
                {window.footer(reads.len())}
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
