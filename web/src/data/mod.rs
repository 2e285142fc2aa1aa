//! Real store data: importing it, editing it as the wire carries it, and exporting it.

mod export;
mod import;
mod wire;

use wadi_scenario::Scenario;
use wadi_transfer::data::Objection;
use web_sys::HtmlTextAreaElement;
use yew::prelude::*;

use self::export::ExportDialog;
pub(crate) use self::import::ImportDialog;
pub(crate) use self::wire::WireEditor;
use crate::shared::Shared;
use crate::ui::{self, Files, allow_drop, on_dropped_files};

/// Files that were dropped or chosen, or why they could not be read.
pub(crate) type Given = Shared<Result<Files, String>>;

/// The dialog that is open.
pub(crate) enum Exchange {
    Import(Option<Given>),
    Export,
}

pub(crate) fn buttons(open: &Callback<Option<Exchange>>) -> Html {
    html! {
        <div class="actions exchange edits">
            {ui::button("quiet", "Import", open.reform(|_| Some(Exchange::Import(None))))}
            {ui::button("quiet", "Export", open.reform(|_| Some(Exchange::Export)))}
        </div>
    }
}

/// Makes `content` take dropped files, and draws the open dialog after it.
pub(crate) fn around(content: Html, scenario: &Shared<Scenario>, open: &UseStateHandle<Option<Exchange>>) -> Html {
    let onfiles = ui::setter(open).reform(|files| Some(Exchange::Import(Some(Shared::new(files)))));
    let (scenario, onclose) = (scenario.clone(), ui::setter(open).reform(|()| None));
    let dialog = open.as_ref().map(|open| match open {
        Exchange::Import(dropped) => html! { <ImportDialog {scenario} dropped={dropped.clone()} {onclose} /> },
        Exchange::Export => html! { <ExportDialog {scenario} {onclose} /> },
    });
    html! {
        <>
            <div class="drop-zone" ondragover={allow_drop} ondrop={on_dropped_files(&onfiles)}>{content}</div>
            {dialog.unwrap_or_default()}
        </>
    }
}

/// A typed error, which selects the fault in the field where there is one.
fn objection(Objection { kind, message, selection }: &Objection, field: Option<&NodeRef>) -> Html {
    let show = field.cloned().zip(*selection).map(|(field, (start, end))| {
        let select = Callback::from(move |_| {
            if let Some(field) = field.cast::<HtmlTextAreaElement>() {
                field.set_selection_range(start, end).and_then(|()| field.focus()).ok();
            }
        });
        ui::button("link", "Show", select)
    });
    html! { <p class="refusal" role="alert">{ui::badge("error", kind)}<span>{ui::prose(message)}{" "}{show}</span></p> }
}
