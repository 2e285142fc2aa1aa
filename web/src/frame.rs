//! What the whole page and an embed both have around their panes: the session and the keys for undo.

use gloo::events::{EventListener, EventListenerOptions};
use gloo::utils::window;
use wasm_bindgen::JsCast;
use web_sys::Element;
use yew::prelude::*;

use crate::state::{Action, Session, State};
use crate::ui;

/// Starts the session that [`frame`] hands to every component.
#[hook]
pub(crate) fn use_new_session(state: &UseReducerHandle<State>, read_only: bool) -> Session {
    let session = Session::new(state.dispatcher(), read_only);
    use_effect_with(session.clone(), |session| {
        let (session, options) = (session.clone(), EventListenerOptions::enable_prevent_default());
        let listener =
            EventListener::new_with_options(&window(), "keydown", options, move |event| undo_by_key(&session, event));
        let single_clicks = ui::act_once();
        move || drop((listener, single_clicks))
    });
    session
}

pub(crate) fn frame(session: &Session, content: Html) -> Html {
    html! {
        <ContextProvider<Session> context={session.clone()}>
            <div class={classes!("app", session.read_only.then_some("read-only"))}>
                {content}
            </div>
        </ContextProvider<Session>>
    }
}

fn undo_by_key(session: &Session, event: &Event) {
    let Some(event) = event.dyn_ref::<KeyboardEvent>() else { return };
    // What is typed in these is no part of the scenario, so the browser's own undo serves them.
    let is_apart = |target: Element| matches!(target.closest("dialog, [type=search], .cm-panel"), Ok(Some(_)));
    // A field claims the key for text that it has refused.
    if event.default_prevented() {
        return;
    }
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
