//! What the page has to say of its last step, and of a fault that lasts.

use gloo::utils::document;
use wasm_bindgen::prelude::*;
use yew::prelude::*;

use crate::bridge;
use crate::state::{Action, Notice, use_session};
use crate::ui::{self, Icon};

#[derive(PartialEq, Properties)]
pub(crate) struct NoticesProps {
    pub(crate) notice: Option<Notice>,
    /// Stays whatever other notices come and go.
    #[prop_or_default]
    pub(crate) children: Html,
}

#[component]
pub(crate) fn Notices(NoticesProps { notice, children }: &NoticesProps) -> Html {
    let (session, home) = (use_session(), use_node_ref());
    let host = use_memo((), |()| document().create_element("div").expect("`div` is a valid name"));
    use_effect_with((home.clone(), host.clone(), session.clone()), |(home, host, session)| {
        let session = session.clone();
        let on_dialog = Closure::<dyn Fn()>::new(move || session.send(Action::DropNews));
        home.cast().inspect(|home| bridge::host_notices(home, host, &on_dialog));
        move || drop(on_dialog)
    });

    let drawn = notice.as_ref().map(|notice| {
        let (Notice::Plain(text) | Notice::Undoable(text) | Notice::Error(text)) = notice;
        let buttons = html! {
            <>
                if matches!(notice, Notice::Undoable(_)) { {ui::button("link", "Undo this", session.on(|_| Action::Undo))} }
                {ui::icon_button("", Icon::CLOSE, "Dismiss", Some(session.on(|_| Action::Notify(None))))}
            </>
        };
        card(matches!(notice, Notice::Error(_)), text, buttons)
    });
    // A screen reader announces changes only to a live region that was there before.
    let region = html! {
        <aside class="notices" aria-label="Notices" aria-live="polite">{drawn.unwrap_or_default()}{children.clone()}</aside>
    };
    html! { <><div ref={home} />{create_portal(region, (*host).clone())}</> }
}

pub(crate) fn card(is_error: bool, text: &str, buttons: Html) -> Html {
    html! { <div class={classes!("notice", is_error.then_some("error"))}><p>{ui::prose(text)}</p>{buttons}</div> }
}
