//! Reading and writing files on the person's computer.

use std::collections::BTreeMap;

use js_sys::Promise;
use serde::Deserialize;
use web_sys::HtmlInputElement;
use yew::platform::spawn_local;
use yew::prelude::*;

use super::{Icon, icon_and_text, icon_button};
use crate::bridge;

#[derive(Deserialize)]
pub(crate) struct Files {
    /// By relative path.
    pub(crate) texts: BTreeMap<String, String>,
    /// The paths of files that are not UTF-8.
    skipped: Vec<String>,
}

impl From<BTreeMap<String, String>> for Files {
    fn from(texts: BTreeMap<String, String>) -> Self {
        Self { texts, skipped: Vec::new() }
    }
}

impl Files {
    /// A sentence that names the files that were not read.
    pub(crate) fn left_out(&self) -> Option<String> {
        (!self.skipped.is_empty()).then(|| format!("Left out, as not UTF-8 text: {}.", self.skipped.join(", ")))
    }
}

/// Gets the files once they are read, or a phrase that says why they were not.
pub(crate) type OnFiles = Callback<Result<Files, String>>;

/// What the browser's file chooser asks for.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Choice {
    File,
    Files,
    Folder,
}

#[derive(PartialEq, Properties)]
pub(crate) struct FileButtonProps {
    pub(crate) label: &'static str,
    pub(crate) choice: Choice,
    #[prop_or_default]
    pub(crate) icon_only: bool,
    pub(crate) onfiles: OnFiles,
}

#[component]
pub(crate) fn FileButton(FileButtonProps { label, choice, icon_only, onfiles }: &FileButtonProps) -> Html {
    let chooser = use_node_ref();
    let input = chooser.clone();
    let choose = Callback::from(move |_| input.cast::<HtmlInputElement>().iter().for_each(|input| input.click()));
    let icon = if *choice == Choice::Folder { Icon::FOLDER } else { Icon::FILE };
    let button =
        if *icon_only { icon_button("", icon, label, Some(choose)) } else { icon_and_text("", icon, label, choose) };
    html! {
        <>
            {button}
            <input type="file" ref={chooser} hidden=true multiple={*choice != Choice::File}
                webkitdirectory={*choice == Choice::Folder} onchange={on_chosen_files(onfiles)} />
        </>
    }
}

pub(crate) fn allow_drop(event: DragEvent) {
    if event.data_transfer().is_some_and(|transfer| transfer.types().includes(&"Files".into(), 0)) {
        event.prevent_default();
    }
}

pub(crate) fn on_dropped_files(onfiles: &OnFiles) -> Callback<DragEvent> {
    let onfiles = onfiles.clone();
    Callback::from(move |event: DragEvent| {
        if let Some(transfer) = event.data_transfer().filter(|it| it.files().is_some_and(|files| files.length() > 0)) {
            event.prevent_default();
            hand_over(bridge::read_dropped_files(&transfer), onfiles.clone());
        }
    })
}

fn on_chosen_files(onfiles: &OnFiles) -> Callback<Event> {
    let onfiles = onfiles.clone();
    Callback::from(move |event: Event| {
        let input: HtmlInputElement = event.target_unchecked_into();
        if let Some(chosen) = input.files() {
            hand_over(bridge::read_chosen_files(&chosen), onfiles.clone());
        }
        // Otherwise choosing the same files again would be no change.
        input.set_value("");
    })
}

fn hand_over(reading: Promise, onfiles: OnFiles) {
    spawn_local(async move { onfiles.emit(bridge::settle(reading).await) });
}

pub(crate) fn save_button(label: &str, name: &str, text: &str) -> Html {
    let (name, text) = (name.to_owned(), text.to_owned());
    icon_and_text("", Icon::SAVE, label, Callback::from(move |_| bridge::save_file(&name, &text)))
}
