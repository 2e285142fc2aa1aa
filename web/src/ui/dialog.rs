//! A modal dialog, which is open for as long as it is drawn.

use gloo::utils::document;
use wasm_bindgen::JsCast;
use web_sys::{HtmlDialogElement, HtmlElement};
use yew::prelude::*;

use super::{Icon, icon_button};

#[derive(PartialEq, Properties)]
pub(crate) struct DialogProps {
    pub(crate) title: AttrValue,
    /// Asks the parent to stop drawing the dialog.
    pub(crate) onclose: Callback<()>,
    /// Such as `wide` or `drawer`.
    #[prop_or_default]
    pub(crate) class: Classes,
    pub(crate) children: Html,
}

#[component]
pub(crate) fn Dialog(props: &DialogProps) -> Html {
    let node = use_node_ref();
    use_effect_with(node.clone(), |node| {
        let opener = document().active_element();
        if let Some(dialog) = node.cast::<HtmlDialogElement>() {
            dialog.show_modal().ok();
            focus(dialog.query_selector(".dialog-body :is(input, textarea, button)").ok().flatten());
        }
        let node = node.cast::<HtmlDialogElement>();
        move || {
            // While a modal dialog is open, nothing outside it can take the focus.
            node.inspect(HtmlDialogElement::close);
            focus(opener);
        }
    });

    let onclose = props.onclose.clone();
    let backdrop = node.clone();
    let onmousedown = move |event: MouseEvent| {
        if event.target() == backdrop.get().map(Into::into) {
            onclose.emit(());
        }
    };
    html! {
        <dialog ref={node} class={props.class.clone()} aria-label={&props.title}
            onclose={props.onclose.reform(drop)} {onmousedown}>
            <div class="dialog-head">
                <h2>{&props.title}</h2>
                {icon_button("", Icon::CLOSE, "Close", Some(props.onclose.reform(drop)))}
            </div>
            <div class="dialog-body">{props.children.clone()}</div>
        </dialog>
    }
}

fn focus(element: Option<web_sys::Element>) {
    if let Some(element) = element.as_ref().and_then(JsCast::dyn_ref::<HtmlElement>) {
        element.focus().ok();
    }
}
