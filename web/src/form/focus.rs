//! Where the focus goes when the control that has it goes away or moves.

use std::iter::successors;

use gloo::timers::callback::Timeout;
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlElement};
use yew::prelude::*;

/// Goes to the Delete button of the row that takes the clicked one's place, or else to the button that adds a row.
pub(super) fn leave_row(click: &MouseEvent) -> Option<()> {
    let row = row_of(click)?;
    let later = successors(row.next_element_sibling(), Element::next_element_sibling);
    let earlier = successors(row.previous_element_sibling(), Element::previous_element_sibling);
    match later.chain(earlier).find(|sibling| sibling.has_attribute("data-pointer")) {
        Some(neighbour) => focus_within(&neighbour, ".remove"),
        None => focus_within(&row.parent_element()?, ":scope > .add"),
    }
}

/// Goes to the first button of the entry around what was clicked.
pub(crate) fn to_entry(click: &MouseEvent) -> Option<()> {
    focus_within(&row_of(click)?.closest(".entry").ok()??, "button")
}

/// Comes back to the clicked row once it has moved: to its Move button, or to its field when it can move no further.
pub(crate) fn follow_row(click: &MouseEvent) {
    let Some(row) = row_of(click) else { return };
    let come_back = move || focus_within(&row, ".move:enabled").or_else(|| focus_within(&row, "input")).unwrap_or(());
    Timeout::new(0, come_back).forget();
}

fn row_of(click: &MouseEvent) -> Option<Element> {
    click.target_dyn_into::<Element>()?.closest("[data-pointer]").ok()?
}

fn focus_within(element: &Element, selector: &str) -> Option<()> {
    element.query_selector(selector).ok()??.dyn_ref::<HtmlElement>()?.focus().ok()
}
