//! Controls that know nothing of scenarios.

mod buttons;
mod dialog;
mod editor;
mod files;
mod icon;
mod input;
mod more;
mod tabs;

use web_sys::{HtmlInputElement, HtmlSelectElement};
use yew::prelude::*;

pub(crate) use self::buttons::{CopyButton, button, icon_and_text, icon_button, toggle};
pub(crate) use self::dialog::Dialog;
pub(crate) use self::editor::{Editor, EditorSettings, Span, Syntax, Underline};
pub(crate) use self::files::{FileButton, save_button};
pub(crate) use self::icon::Icon;
pub(crate) use self::input::{Accept, Input};
pub(crate) use self::more::{Window, use_window};
pub(crate) use self::tabs::{Tab, segments, tab_panel, tabs};

/// Text in which code stands between backticks.
pub(crate) fn prose(text: &str) -> Html {
    let part = |(index, part): (usize, &str)| if index % 2 == 1 { code(part) } else { part.into() };
    text.split('`').enumerate().map(part).collect()
}

pub(crate) fn code(text: &str) -> Html {
    html! { <code>{text}</code> }
}

/// A quiet remark, such as what an empty list is for.
pub(crate) fn note(text: &str) -> Html {
    html! { <p class="note">{prose(text)}</p> }
}

/// What a pane says in place of content.
pub(crate) fn empty(text: &str) -> Html {
    html! { <p class="empty"><span>{prose(text)}</span></p> }
}

pub(crate) fn type_name(name: &str) -> Html {
    html! { <span class="type">{name}</span> }
}

/// A small label. The tone is a class: `good`, `error`, `warning`, `accent` or none.
pub(crate) fn badge(tone: &'static str, text: &str) -> Html {
    html! { <span class={classes!("badge", tone)}>{text}</span> }
}

pub(crate) fn table(class: &'static str, headings: &[&'static str], rows: impl Iterator<Item = Vec<Html>>) -> Html {
    fn draw(class: &'static str, headings: &[&'static str], rows: Vec<Vec<Html>>) -> Html {
        let row = |cells: Vec<Html>| html! { <tr>{for cells.into_iter().map(|cell| html! { <td>{cell}</td> })}</tr> };
        html! {
            <table {class}>
                <thead><tr>{for headings.iter().map(|heading| html! { <th scope="col">{*heading}</th> })}</tr></thead>
                <tbody>{for rows.into_iter().map(row)}</tbody>
            </table>
        }
    }
    draw(class, headings, rows.collect())
}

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

pub(crate) fn checkbox(label: Html, checked: bool, onchange: Callback<bool>) -> Html {
    let onchange = onchange.reform(|event: Event| event.target_unchecked_into::<HtmlInputElement>().checked());
    html! { <label class="check"><input type="checkbox" {checked} {onchange} /><span>{label}</span></label> }
}

/// Text to read and select.
pub(crate) fn text_box(label: &str, text: &str) -> Html {
    html! { <textarea class="text-box" readonly=true aria-label={label.to_owned()} value={text.to_owned()} /> }
}

/// The text of the field or text area that was typed in.
pub(crate) fn typed(event: &InputEvent) -> String {
    event.target_unchecked_into::<HtmlInputElement>().value()
}

/// A callback that puts its input in a state.
pub(crate) fn setter<T: 'static>(state: &UseStateHandle<T>) -> Callback<T> {
    let setter = state.setter();
    Callback::from(move |value| setter.set(value))
}

/// Such as `1 error` or `2 errors`.
pub(crate) fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}
