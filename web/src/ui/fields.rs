//! The browser's own form controls.

use web_sys::{HtmlInputElement, HtmlSelectElement};
use yew::prelude::*;

/// A box that narrows a list.
pub(crate) fn search_box(label: &'static str, query: &UseStateHandle<String>) -> Html {
    let setter = query.setter();
    let oninput = move |event: InputEvent| setter.set(typed(&event));
    html! { <input type="search" aria-label={label} placeholder={label} value={(**query).clone()} {oninput} /> }
}

/// A drop-down list, which tells the position of the choice. It is disabled when it has no callback.
pub(crate) fn select(label: &str, names: &[&str], chosen: usize, onchoose: Option<Callback<usize>>) -> Html {
    let position = |event: Event| {
        usize::try_from(event.target_unchecked_into::<HtmlSelectElement>().selected_index()).unwrap_or_default()
    };
    // A browser ignores `selected` on an option that a person has touched, so the chosen one is made afresh.
    let option = |(index, name): (usize, &&str)| {
        let selected = index == chosen;
        html! { <option key={format!("{name} {selected}")} {selected}>{*name}</option> }
    };
    html! {
        <select aria-label={label.to_owned()} disabled={onchoose.is_none()}
            onchange={onchoose.map(|onchoose| onchoose.reform(position))}>
            {for names.iter().enumerate().map(option)}
        </select>
    }
}

/// It is disabled when it has no callback.
pub(crate) fn checkbox(label: Html, checked: bool, onchange: Option<Callback<bool>>) -> Html {
    let is_checked = |event: Event| event.target_unchecked_into::<HtmlInputElement>().checked();
    html! {
        <label class="check">
            <input type="checkbox" {checked} disabled={onchange.is_none()}
                onchange={onchange.map(|onchange| onchange.reform(is_checked))} />
            <span>{label}</span>
        </label>
    }
}

/// Text to read and select.
pub(crate) fn text_box(label: &str, text: &str) -> Html {
    html! { <textarea class="text-box" readonly=true aria-label={label.to_owned()} value={text.to_owned()} /> }
}

/// The text of the field or text area that was typed in.
pub(crate) fn typed(event: &InputEvent) -> String {
    event.target_unchecked_into::<HtmlInputElement>().value()
}
