//! Goes to the control that a pointer names.

use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlElement, HtmlInputElement, ScrollIntoViewOptions, ScrollLogicalPosition};
use yew::prelude::*;

use crate::pointers::is_within;
use crate::shared::Shared;
use crate::state::Target;

/// For each new target, calls `prepare` to have its control drawn, and then focuses that inside the returned node.
#[hook]
pub(super) fn use_reveal<F: FnOnce(&str) + 'static>(target: &Option<Shared<Target>>, prepare: F) -> NodeRef {
    let form = use_node_ref();
    let prepared = use_state(|| None);
    let set_prepared = prepared.setter();
    use_effect_with(target.clone(), move |target| {
        if let Some(pointer) = target.as_deref().and_then(Target::pointer) {
            prepare(pointer);
            set_prepared.set(target.clone());
        }
    });
    use_effect_with(((*prepared).clone(), form.clone()), |(target, form)| {
        if let (Some(target), Some(form)) = (target, form.cast()) {
            focus(&form, target);
        }
    });
    form
}

/// Settles for the nearest thing around the pointer's own, which may not exist yet.
fn focus(form: &Element, target: &Target) -> Option<()> {
    let pointer = target.pointer()?;
    let all = form.query_selector_all("[data-pointer]").ok()?;
    let elements = (0..all.length()).rev().filter_map(|index| all.get(index)?.dyn_into::<Element>().ok());
    let around = elements.filter_map(|element| Some((element.get_attribute("data-pointer")?, element)));
    let (_, nearest) = around.filter(|(own, _)| is_within(pointer, own)).max_by_key(|(own, _)| own.len())?;

    // A patch names the end of a list as `-`.
    let rows = nearest.query_selector_all(":scope > [data-pointer]").ok()?;
    let last = rows.length().checked_sub(1).and_then(|index| rows.get(index)?.dyn_into::<Element>().ok());
    let nearest = last.filter(|_| pointer.ends_with("/-")).unwrap_or(nearest);

    while let Some(folded) = nearest.closest("details:not([open])").ok()? {
        folded.set_attribute("open", "").ok()?;
    }
    let options = ScrollIntoViewOptions::new();
    options.set_block(ScrollLogicalPosition::Nearest);
    nearest.scroll_into_view_with_scroll_into_view_options(&options);
    let value =
        nearest.query_selector("textarea:not(details *)").ok()?.filter(|_| matches!(target, Target::Pointer(_)));
    let control = value.or_else(|| nearest.query_selector("input, textarea, select, .add").ok()?)?;
    control.dyn_ref::<HtmlElement>()?.focus().ok()?;
    control.dyn_ref().map(HtmlInputElement::select)
}
