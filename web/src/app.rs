//! The page around the panes: its bar, dialogs, notices and shortcuts.

use gloo::events::{EventListener, EventListenerOptions};
use gloo::utils::window;
use wadi_scenario::{Mode, Scenario};
use wasm_bindgen::JsCast;
use web_sys::Element;
use yew::prelude::*;

use crate::drafts::{Drafts, DraftsDialog, use_saving};
use crate::examples::{self, ExamplesDialog};
use crate::functions::FunctionsDialog;
use crate::layout::Pane;
use crate::share::{EmbedDialog, ShareDialog};
use crate::shared::Shared;
use crate::state::{Action, Notice, Session, State};
use crate::ui::{self, Icon};
use crate::workbench::Workbench;
use crate::{address, bridge};

const MODES: [(Mode, &str); 3] = [(Mode::Template, "Template"), (Mode::Job, "Job"), (Mode::Pack, "Pack")];

#[derive(Clone, Copy, PartialEq)]
enum Popup {
    Examples,
    Drafts,
    Functions,
    Share,
    Embed,
}

#[component]
pub(crate) fn App() -> Html {
    let drafts = use_memo((), |()| Drafts::default());
    let state = use_reducer(|| first_state(&drafts));
    let session = Session { dispatcher: state.dispatcher(), read_only: false };
    let popup = use_state(|| None::<Popup>);
    use_saving(&drafts, &session);
    use_links(state.scenario(), &session);
    use_effect_with(session.clone(), |session| {
        bridge::prepare_offline();
        let listener = undo_keys(session);
        move || drop(listener)
    });

    let (scenario, onclose) = (state.scenario().clone(), ui::setter(&popup).reform(|()| None));
    let dialog = popup.map(|popup| match popup {
        Popup::Examples => html! { <ExamplesDialog {onclose} /> },
        Popup::Drafts => {
            html! { <DraftsDialog drafts={(*drafts).clone()} document={state.document().clone()} {onclose} /> }
        }
        Popup::Functions => html! { <FunctionsDialog mode={scenario.mode} {onclose} /> },
        Popup::Share => html! { <ShareDialog {scenario} {onclose} /> },
        Popup::Embed => html! { <EmbedDialog {scenario} {onclose} /> },
    });
    html! {
        <ContextProvider<Session> context={session.clone()}>
            <div class={classes!("app", session.read_only.then_some("read-only"))}>
                {bar(&state, &session, &ui::setter(&popup))}
                <Workbench state={Shared::new((*state).clone())} panes={Pane::ALL.to_vec()} />
                {notice(state.notice.as_ref(), &session)}
                {dialog.unwrap_or_default()}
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
            {opener("Drafts", Popup::Drafts)}
            <p class="tagline">{"A dry run for Nomad templates. Nothing you type leaves this browser."}</p>
            <div class="actions">
                {ui::icon_button("edits", Icon::UNDO, "Undo", state.can_undo().then(|| session.on(|_| Action::Undo)))}
                {ui::icon_button("edits", Icon::REDO, "Redo", state.can_redo().then(|| session.on(|_| Action::Redo)))}
                {opener("Functions", Popup::Functions)}
                <a href="pitfalls.html" target="_blank">{"Pitfalls"}</a>
                {opener("Embed", Popup::Embed)}
                {ui::button("primary", "Share", open.reform(|_| Some(Popup::Share)))}
            </div>
        </header>
    }
}

pub(crate) fn notice(notice: Option<&Notice>, session: &Session) -> Html {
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

/// The link in the address bar, with the draft one undo behind it; or else the draft; or else the opening example.
fn first_state(drafts: &Drafts) -> State {
    let (draft, link) = (drafts.resume(), address::scenario());
    let fault = link.as_ref().err().or(draft.as_ref().err()).cloned();
    let mut state = match (draft.ok().flatten(), link.ok().flatten()) {
        (Some(draft), Some(linked)) => {
            let mut state = State::new(draft);
            state.apply(Action::Open(Box::new(linked)));
            state.notice = Some(Notice::Undoable("Opened the link. Your earlier work is in Drafts.".to_owned()));
            state
        }
        (Some(draft), None) => State::new(draft),
        (None, linked) => State::new(linked.unwrap_or_else(examples::opening).into()),
    };
    state.onchange = drafts.keeper();
    state.notice = fault.map(Notice::Error).or(state.notice);
    state
}

/// Opens each link that is put in the address bar, and takes it out again when the scenario changes.
#[hook]
fn use_links(scenario: &Shared<Scenario>, session: &Session) {
    use_effect_with(session.clone(), |session| {
        let session = session.clone();
        let listener = EventListener::new(&window(), "hashchange", move |_| match address::scenario() {
            Ok(Some(scenario)) => session.open(scenario, "the link"),
            Ok(None) => {}
            Err(sentence) => session.notify(Notice::Error(sentence)),
        });
        move || drop(listener)
    });
    use_effect_with(scenario.clone(), |shown| {
        let is_of_shown = address::scenario().map_or(true, |linked| linked.as_ref() == Some(shown));
        let fragment = is_of_shown.then(address::fragment);
        // By the time of the change, a newer link may stand there.
        move || {
            if fragment == Some(address::fragment()) {
                address::forget_link();
            }
        }
    });
}

pub(crate) fn undo_keys(session: &Session) -> EventListener {
    let (session, options) = (session.clone(), EventListenerOptions::enable_prevent_default());
    EventListener::new_with_options(&window(), "keydown", options, move |event| undo_by_key(&session, event))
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
