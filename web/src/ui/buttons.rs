//! Buttons. One with the class `edits` changes the scenario, and is hidden where that is read-only.

use gloo::timers::callback::Timeout;
use gloo::utils::window;
use js_sys::Reflect;
use wasm_bindgen_futures::JsFuture;
use yew::platform::spawn_local;
use yew::prelude::*;

use super::Icon;
use crate::shared::Shared;
use crate::state::{Notice, use_session};

const CONFIRMATION_MILLISECONDS: u32 = 1500;

pub(crate) fn button(class: &'static str, content: impl Into<Html>, onclick: Callback<MouseEvent>) -> Html {
    fn draw(class: &'static str, content: Html, onclick: Callback<MouseEvent>) -> Html {
        html! { <button type="button" {class} {onclick}>{content}</button> }
    }
    draw(class, content.into(), onclick)
}

pub(crate) fn icon_and_text(class: &'static str, icon: Icon, text: &str, onclick: Callback<MouseEvent>) -> Html {
    button(class, html! { <>{icon.html()}<span>{super::prose(text)}</span></> }, onclick)
}

/// A button that is disabled when it has no callback.
pub(crate) fn icon_button(class: &'static str, icon: Icon, label: &str, onclick: Option<Callback<MouseEvent>>) -> Html {
    let label = AttrValue::from(label.to_owned());
    html! {
        <button type="button" class={classes!("quiet", "square", class)} aria-label={&label} title={&label}
            disabled={onclick.is_none()} {onclick}>
            {icon.html()}
        </button>
    }
}

/// A button that stays pressed.
pub(crate) fn toggle(label: &'static str, pressed: &UseStateHandle<bool>) -> Html {
    let (state, now) = (pressed.setter(), **pressed);
    html! {
        <button type="button" class="quiet toggle" aria-pressed={now.to_string()} onclick={move |_| state.set(!now)}>
            {label}
        </button>
    }
}

#[derive(PartialEq, Properties)]
pub(crate) struct CopyButtonProps {
    pub(crate) label: AttrValue,
    pub(crate) text: Shared<String>,
    /// Shows the label on a full button, rather than an icon alone.
    #[prop_or_default]
    pub(crate) labelled: bool,
    #[prop_or_default]
    pub(crate) primary: bool,
}

#[component]
pub(crate) fn CopyButton(props: &CopyButtonProps) -> Html {
    let session = use_session();
    let copied = use_state(|| false);
    let (text, set_copied) = (props.text.clone(), copied.setter());
    let onclick = Callback::from(move |_| {
        let (text, set_copied, session) = (text.clone(), set_copied.clone(), session.clone());
        spawn_local(async move {
            if copy(&text).await {
                set_copied.set(true);
                Timeout::new(CONFIRMATION_MILLISECONDS, move || set_copied.set(false)).forget();
            } else {
                session
                    .notify(Notice::Error("The browser does not allow copying here. Select the text instead.".into()));
            }
        });
    });
    let (icon, label) = if *copied { (Icon::DONE, "Copied") } else { (Icon::COPY, props.label.as_str()) };
    let class = if props.primary { "primary" } else { "" };
    if props.labelled {
        icon_and_text(class, icon, label, onclick)
    } else {
        icon_button("", icon, label, Some(onclick))
    }
}

async fn copy(text: &str) -> bool {
    let navigator = window().navigator();
    // A page served over plain HTTP has no clipboard.
    Reflect::has(&navigator, &"clipboard".into()) == Ok(true)
        && JsFuture::from(navigator.clipboard().write_text(text)).await.is_ok()
}
