//! The page around the panes: its bar and its dialogs.

use yew::prelude::*;

use crate::drafts::{Drafts, DraftsDialog, use_saving};
use crate::examples::{self, ExamplesDialog};
use crate::frame::{frame, use_new_session};
use crate::functions::FunctionsDialog;
use crate::layout::Pane;
use crate::notices::Notices;
use crate::share::{EmbedDialog, ShareDialog, use_masking_of_new_work};
use crate::shared::Shared;
use crate::state::{Action, Document, MODES, Notice, Session, State, Target, main_file, mode_name};
use crate::targets::{self, TargetsDialog};
use crate::ui::{self, Icon};
use crate::workbench::Workbench;
use crate::{address, bridge};

#[derive(Clone, Copy, PartialEq)]
enum Popup {
    Targets,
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
    let session = use_new_session(&state, false);
    let popup = use_state(|| None::<Popup>);
    let unsaved = use_saving(&drafts, state.document(), &ui::setter(&popup).reform(|()| Some(Popup::Drafts)));
    use_masking_of_new_work(state.document());
    address::use_links(state.document(), &session);
    use_effect_with((), |()| bridge::prepare_offline());

    let (scenario, onclose) = (state.scenario().clone(), ui::setter(&popup).reform(|()| None));
    let dialog = popup.map(|popup| match popup {
        Popup::Targets => html! { <TargetsDialog {scenario} {onclose} /> },
        Popup::Examples => html! { <ExamplesDialog {onclose} /> },
        Popup::Drafts => {
            html! { <DraftsDialog drafts={(*drafts).clone()} document={state.document().clone()} {onclose} /> }
        }
        Popup::Functions => html! { <FunctionsDialog mode={scenario.mode} target={scenario.target()} {onclose} /> },
        Popup::Share => html! { <ShareDialog {scenario} {onclose} /> },
        Popup::Embed => html! { <EmbedDialog {scenario} {onclose} /> },
    });
    let content = html! {
        <>
            {bar(&state, &session, &ui::setter(&popup))}
            <Workbench state={Shared::new((*state).clone())} panes={Pane::ALL.to_vec()} />
            {dialog.unwrap_or_default()}
            <Notices notice={state.notice.clone()}>{unsaved}</Notices>
        </>
    };
    frame(&session, content)
}

fn bar(state: &State, session: &Session, open: &Callback<Option<Popup>>) -> Html {
    let modes = MODES.map(|mode| (mode, mode_name(mode)));
    let opener = |name: &'static str, popup| ui::button("quiet", name, open.reform(move |_| Some(popup)));
    html! {
        <header class="bar">
            <h1>{"Wadi"}</h1>
            {ui::segments("Mode", &modes, state.scenario().mode, &session.on(Action::SwitchMode))}
            {targets::opener(state.scenario(), open.reform(|_| Some(Popup::Targets)))}
            {ui::button("quiet", "New", start_blank(state, session))}
            {opener("Examples", Popup::Examples)}
            {opener("Drafts", Popup::Drafts)}
            <p class="tagline"><span>{"A dry run for Nomad templates. "}</span>{"Nothing you type leaves this browser."}</p>
            <div class="actions">
                {ui::icon_button("edits repeats", Icon::UNDO, "Undo", state.can_undo().then(|| session.on(|_| Action::Undo)))}
                {ui::icon_button("edits repeats", Icon::REDO, "Redo", state.can_redo().then(|| session.on(|_| Action::Redo)))}
                {opener("Functions", Popup::Functions)}
                <a href="pitfalls.html" target="_blank">{"Pitfalls"}</a>
                {opener("Embed", Popup::Embed)}
                {ui::button("primary", "Share", open.reform(|_| Some(Popup::Share)))}
            </div>
        </header>
    }
}

fn start_blank(state: &State, session: &Session) -> Callback<MouseEvent> {
    let (mode, session) = (state.scenario().mode, session.clone());
    Callback::from(move |_| {
        let blank = Document::blank(mode);
        let cursor = Target::cursor(main_file(&blank.scenario), 0);
        session.send(Action::Restore(blank));
        session.send(Action::Reveal(cursor));
        let noun = mode_name(mode).to_ascii_lowercase();
        session.notify(Notice::Undoable(format!("Started a blank {noun}, with empty stores.")));
    })
}

/// The link in the address bar, with the draft one undo behind it; or else the draft; or else the opening example.
fn first_state(drafts: &Drafts) -> State {
    let (draft, link) = (drafts.resume(), address::scenario());
    let fault = link.as_ref().err().or(draft.as_ref().err()).cloned();
    let mut state = match (draft.ok().flatten(), link.ok().flatten()) {
        (Some(draft), Some(linked)) => {
            let mut state = State::new(draft);
            state.apply(Action::Open { scenario: Box::new(linked), origin: address::LINK.to_owned(), is_kept: false });
            state.notice = Some(Notice::Undoable("Opened the link. Your earlier work is in Drafts.".to_owned()));
            state
        }
        (Some(draft), None) => State::new(draft),
        (None, Some(linked)) => State::new(Document::new(linked, address::LINK)),
        (None, None) => State::new(examples::opening()),
    };
    state.onchange = drafts.saver();
    state.notice = fault.map(Notice::Error).or(state.notice);
    state
}
