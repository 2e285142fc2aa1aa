//! Two ways to choose one of a few views.

use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlElement};
use yew::prelude::*;

pub(crate) struct Tab {
    pub(crate) name: &'static str,
    /// How many things it holds. Zero is not shown.
    pub(crate) count: usize,
    /// Whether it holds what is being traced.
    pub(crate) traced: bool,
}

impl From<&'static str> for Tab {
    fn from(name: &'static str) -> Self {
        Self { name, count: 0, traced: false }
    }
}

/// A list of tabs, which the arrow keys move through. A [`tab_panel`] follows it.
pub(crate) fn tabs(label: &'static str, tabs: Vec<Tab>, selected: &str, onselect: &Callback<&'static str>) -> Html {
    let tab = |Tab { name, count, traced }| {
        html! {
            <button type="button" role="tab" class={classes!(traced.then_some("traced"))}
                aria-selected={(name == selected).to_string()} tabindex={if name == selected { "0" } else { "-1" }}
                onclick={onselect.reform(move |_| name)}>
                {name}
                if count > 0 { <span class="count" aria-hidden="true">{count}</span> }
            </button>
        }
    };
    html! { <div role="tablist" aria-label={label} onkeydown={move_by_key}>{for tabs.into_iter().map(tab)}</div> }
}

pub(crate) fn tab_panel(name: &'static str, content: Html) -> Html {
    // Keyed, so that one tab's scrolling and drafts do not carry over to the next.
    html! { <div key={name} role="tabpanel" class="pane-body" aria-label={name} tabindex="0">{content}</div> }
}

fn move_by_key(event: KeyboardEvent) {
    let tab: Element = event.target_unchecked_into();
    let first = || tab.parent_element()?.first_element_child();
    let last = || tab.parent_element()?.last_element_child();
    let next = match event.key().as_str() {
        "ArrowRight" => tab.next_element_sibling().or_else(first),
        "ArrowLeft" => tab.previous_element_sibling().or_else(last),
        "Home" => first(),
        "End" => last(),
        _ => None,
    };
    if let Some(next) = next.map(JsCast::unchecked_into::<HtmlElement>) {
        event.prevent_default();
        next.focus().ok();
        next.click();
    }
}

/// A row of joined buttons, of which one is pressed.
pub(crate) fn segments<T: Copy + PartialEq + 'static>(
    label: &'static str,
    choices: &[(T, &'static str)],
    chosen: T,
    onchoose: &Callback<T>,
) -> Html {
    let segment = |&(choice, name): &(T, &'static str)| {
        let pressed = (choice == chosen).to_string();
        html! { <button type="button" aria-pressed={pressed} onclick={onchoose.reform(move |_| choice)}>{name}</button> }
    };
    html! { <div class="segments" role="group" aria-label={label}>{for choices.iter().map(segment)}</div> }
}
