//! The page around the panes: its bar, dialogs, notices and shortcuts.

use gloo::events::{EventListener, EventListenerOptions};
use gloo::utils::window;
use wadi_scenario::Mode;
use wadi_scenario::permalink::{self, LinkError};
use wasm_bindgen::JsCast;
use web_sys::Element;
use yew::prelude::*;

use crate::examples::{self, ExamplesDialog};
use crate::functions::FunctionsDialog;
use crate::layout::Pane;
use crate::shared::Shared;
use crate::state::{Action, Notice, Session, State};
use crate::ui::{self, Icon};
use crate::workbench::Workbench;

const MODES: [(Mode, &str); 3] = [(Mode::Template, "Template"), (Mode::Job, "Job"), (Mode::Pack, "Pack")];

#[derive(Clone, Copy, PartialEq)]
enum Popup {
    Examples,
    Functions,
}

#[component]
pub(crate) fn App() -> Html {
    let state = use_reducer(|| State::new(examples::opening().into()));
    let session = Session { dispatcher: state.dispatcher(), read_only: false };
    let popup = use_state(|| None::<Popup>);
    use_effect_with(session.clone(), |session| {
        open_link(session);
        let (for_links, for_keys) = (session.clone(), session.clone());
        let options = EventListenerOptions::enable_prevent_default();
        let listeners = [
            EventListener::new(&window(), "hashchange", move |_| open_link(&for_links)),
            EventListener::new_with_options(&window(), "keydown", options, move |event| undo_by_key(&for_keys, event)),
        ];
        move || drop(listeners)
    });

    let onclose = ui::setter(&popup).reform(|()| None);
    let dialog = popup.map(|popup| match popup {
        Popup::Examples => html! { <ExamplesDialog {onclose} /> },
        Popup::Functions => html! { <FunctionsDialog mode={state.scenario().mode} {onclose} /> },
    });
    html! {
        <ContextProvider<Session> context={session.clone()}>
            <div class={classes!("app", session.read_only.then_some("read-only"))}>
                {bar(&state, &session, &ui::setter(&popup))}
                <Workbench state={Shared::new((*state).clone())} panes={Pane::ALL.to_vec()} />
                {notice(state.notice.as_ref(), &session)}
                {dialog}
            </div>
        </ContextProvider<Session>>
    }
}

fn bar(state: &State, session: &Session, open: &Callback<Option<Popup>>) -> Html {
    let opener = |name: &'static str, popup| ui::button("quiet", name, open.reform(move |_| Some(popup)));
    html! {
        <header class="bar">
            <h1>{"Wadi"}</h1>
            {ui::segments("Mode", &MODES, state.scenario().mode, &session.on(Action::SwitchMode))}
            {opener("Examples", Popup::Examples)}
            <p class="tagline">{"A dry run for Nomad templates. Nothing you type leaves this browser."}</p>
            <div class="actions">
                {ui::icon_button("edits", Icon::UNDO, "Undo", state.can_undo().then(|| session.on(|_| Action::Undo)))}
                {ui::icon_button("edits", Icon::REDO, "Redo", state.can_redo().then(|| session.on(|_| Action::Redo)))}
                {opener("Functions", Popup::Functions)}
            </div>
        </header>
    }
}

fn notice(notice: Option<&Notice>, session: &Session) -> Html {
    let drawn = notice.map(|notice| {
        let (Notice::Plain(text) | Notice::Undoable(text) | Notice::Error(text)) = notice;
        html! {
            <div class={classes!("notice", matches!(notice, Notice::Error(_)).then_some("error"))}>
                <p>{ui::prose(text)}</p>
                if matches!(notice, Notice::Undoable(_)) { {ui::button("link", "Undo this", session.on(|_| Action::Undo))} }
                {ui::icon_button("", Icon::CLOSE, "Dismiss", Some(session.on(|_| Action::Notify(None))))}
            </div>
        }
    });
    // A screen reader announces changes only to a live region that was there before.
    html! { <aside class="notices" aria-label="Notices" aria-live="polite">{drawn}</aside> }
}

/// Opens the scenario in the address bar, if there is one.
fn open_link(session: &Session) {
    match permalink::decode(&window().location().hash().unwrap_or_default()) {
        Ok(scenario) => session.send(Action::Open(Box::new(scenario))),
        Err(LinkError::NotALink) => {}
        Err(error) => session.notify(Notice::Error(format!("Not opened: {error}."))),
    }
}

fn undo_by_key(session: &Session, event: &Event) {
    let Some(event) = event.dyn_ref::<KeyboardEvent>() else { return };
    // What is typed in these is no part of the scenario, so the browser's own undo serves them.
    let is_apart = |target: Element| matches!(target.closest("dialog, [type=search], .cm-panel"), Ok(Some(_)));
    if !(event.ctrl_key() || event.meta_key()) || event.alt_key() || event.target_dyn_into().is_some_and(is_apart) {
        return;
    }
    match (event.key().to_ascii_lowercase().as_str(), event.shift_key()) {
        ("z", false) => session.send(Action::Undo),
        ("z", true) | ("y", false) => session.send(Action::Redo),
        _ => return,
    }
    event.prevent_default();
}
