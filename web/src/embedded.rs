//! What `embed.html` shows: a scenario's panes, without the drafts and dialogs of the whole page.

use gloo::utils::{document_element, window};
use wadi_scenario::{Scenario, permalink};
use wadi_stores::Stores;
use wadi_transfer::embed::Options;
use web_sys::UrlSearchParams;
use yew::prelude::*;

use crate::frame::{frame, use_new_session};
use crate::layout::Pane;
use crate::notices::Notices;
use crate::shared::Shared;
use crate::state::{Action, Document, State};
use crate::workbench::Workbench;
use crate::{address, bridge, ui};

pub(crate) fn is_embedded() -> bool {
    document_element().has_attribute("data-embed")
}

/// Which of [`Pane::ALL`] show. Unless panes are chosen, Stores does only when it holds something.
pub(crate) fn shown_panes(options: &Options, scenario: &Scenario) -> [bool; 4] {
    let has_inputs = *scenario.stores != Stores::default()
        || !scenario.env.is_empty()
        || !scenario.vars.is_empty()
        || !scenario.steps().is_empty();
    if options.panes.contains(&true) { options.panes } else { Pane::ALL.map(|pane| pane != Pane::Stores || has_inputs) }
}

#[component]
pub(crate) fn Embedded() -> Html {
    let opened = use_memo((), |()| address::scenario().map(|found| found.map(as_asked)));
    use_effect_with((), |()| bridge::join_host());
    match &*opened {
        Ok(Some(document)) => html! { <Example document={document.clone()} /> },
        Ok(None) => refusal("Not opened: the frame's address has no `#v1=` part."),
        Err(sentence) => refusal(sentence),
    }
}

fn parameter(name: &str) -> Option<String> {
    UrlSearchParams::new_with_str(&window().location().search().ok()?).ok()?.get(name)
}

/// The frame's `target` goes before the scenario's own.
fn as_asked(mut scenario: Scenario) -> Document {
    if let Some(target) = parameter("target").filter(|target| !target.trim().is_empty()) {
        scenario.set_target(target.trim().to_ascii_lowercase());
    }
    Document::new(scenario, address::LINK)
}

fn refusal(sentence: &str) -> Html {
    html! { <main class="padded"><p class="finding error" role="alert"><span>{ui::prose(sentence)}</span></p></main> }
}

#[derive(PartialEq, Properties)]
struct ExampleProps {
    document: Document,
}

#[component]
fn Example(ExampleProps { document }: &ExampleProps) -> Html {
    let options = use_memo((), |()| Options::read(parameter));
    let state = use_reducer(|| State::new(document.clone()));
    let session = use_new_session(&state, options.read_only);

    let is_edited = *state.scenario() != document.scenario;
    // Made here rather than by the worker, so that it never lags behind an edit or waits for a download.
    let link = use_memo(state.scenario().clone(), |scenario| permalink::encode(&address::site(), scenario));
    let original = document.clone();
    let reset = session.on(move |_| Action::Restore(original.clone()));
    let panes = Pane::ALL.into_iter().zip(shown_panes(&options, state.scenario()));
    let panes: Vec<_> = panes.filter(|(_, shown)| *shown).map(|(pane, _)| pane).collect();
    let content = html! {
        <>
            <Workbench state={Shared::new((*state).clone())} {panes} />
            <footer class="pane-foot">
                {ui::note(if session.read_only { "Rendered in your browser." } else { "Live: edit this example." })}
                if is_edited { {ui::button("quiet", "Reset", reset)} }
                <a href={(*link).clone()} target="_blank" rel="noopener">{"Open in Wadi"}</a>
            </footer>
            <Notices notice={state.notice.clone()} />
        </>
    };
    frame(&session, content)
}
