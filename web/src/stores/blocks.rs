//! The ways in which the forms group their controls.

use yew::prelude::*;

use crate::ui;

pub(super) fn section(title: &'static str, purpose: &str, content: Html) -> Html {
    html! { <div class="section"><div class="section-head"><h3>{title}</h3>{ui::note(purpose)}</div>{content}</div> }
}

/// What is seldom needed, folded away unless `open`.
pub(super) fn folded(title: &'static str, open: bool, content: Html) -> Html {
    html! { <details open={open}><summary>{title}</summary>{content}</details> }
}

pub(super) fn grid<const N: usize>(fields: [Html; N]) -> Html {
    html! { <div class="grid">{Html::from_iter(fields)}</div> }
}
