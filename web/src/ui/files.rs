//! Buttons that read and write files on the person's computer.

use web_sys::HtmlInputElement;
use yew::prelude::*;

use super::{Icon, icon_and_text};
use crate::bridge;
use crate::source::{Files, on_chosen_files};

#[derive(PartialEq, Properties)]
pub(crate) struct FileButtonProps {
    pub(crate) label: &'static str,
    #[prop_or_default]
    pub(crate) multiple: bool,
    pub(crate) onfiles: Callback<Result<Files, String>>,
}

#[component]
pub(crate) fn FileButton(props: &FileButtonProps) -> Html {
    let chooser = use_node_ref();
    let input = chooser.clone();
    let choose = Callback::from(move |_| input.cast::<HtmlInputElement>().iter().for_each(|input| input.click()));
    html! {
        <>
            {icon_and_text("", Icon::FOLDER, props.label, choose)}
            <input type="file" ref={chooser} hidden=true multiple={props.multiple} onchange={on_chosen_files(&props.onfiles)} />
        </>
    }
}

pub(crate) fn save_button(label: &str, name: &str, text: &str) -> Html {
    let (name, text) = (name.to_owned(), text.to_owned());
    icon_and_text("", Icon::SAVE, label, Callback::from(move |_| bridge::save_file(&name, &text)))
}
