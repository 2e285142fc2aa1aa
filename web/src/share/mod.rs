//! The dialogs that take a scenario elsewhere: as a link, a bug report, commands, a file or an embed.

mod choices;
mod contents;
mod embed;

use wadi_scenario::Scenario;
use wadi_scenario::permalink::LONG_LINK;
use yew::prelude::*;

pub(crate) use self::choices::use_masking_of_new_work;
use self::contents::{Outgoing, use_sharing};
pub(crate) use self::embed::EmbedDialog;
use crate::shared::Shared;
use crate::ui::{self, CopyButton, Dialog, Icon};

pub(crate) const SCENARIO_FILE: &str = "wadi-scenario.json";

#[derive(PartialEq, Properties)]
pub(crate) struct ShareProps {
    pub(crate) scenario: Shared<Scenario>,
    pub(crate) onclose: Callback<()>,
}

#[component]
pub(crate) fn ShareDialog(props: &ShareProps) -> Html {
    let sharing = use_sharing(&props.scenario);
    html! {
        <Dialog title="Share" class="medium" onclose={&props.onclose}>
            <div class="stack">{sharing.contents()}{sharing.results(ways_out)}</div>
        </Dialog>
    }
}

fn ways_out(Outgoing { prepared, review }: &Outgoing) -> Html {
    let length = prepared.link.len();
    let copy = |label: &'static str, text: &String| html! { <CopyButton {label} text={Shared::new(text.clone())} labelled=true /> };
    let inside = |name: &'static str, text: &str| {
        html! { <details><summary>{name}</summary>{ui::text_box(name, text)}</details> }
    };
    html! {
        <>
            <div class="link-row">
                <input readonly=true aria-label="Link" value={prepared.link.clone()} />
                <CopyButton label="Copy link" text={Shared::new(prepared.link.clone())} labelled=true primary=true />
            </div>
            if length > LONG_LINK {
                <p class="finding warning" role="alert">
                    {Icon::WARNING.html()}
                    <span>{format!("This link has {length} characters, and chat and mail programs may cut off one of \
                        more than {LONG_LINK}. Leave out unread entries, or send a file.")}</span>
                </p>
            }
            <div class="dialog-buttons leading">
                {copy("Copy as bug report", &review.bug_report)}
                if !prepared.commands.is_empty() { {copy("Copy as commands", &prepared.commands)} }
                {ui::save_button("Save as a file", SCENARIO_FILE, &prepared.scenario)}
            </div>
            <div>
                {inside("Everything in the link", &prepared.scenario)}
                {inside("The bug report", &review.bug_report)}
                if !prepared.commands.is_empty() { {inside("The commands", &prepared.commands)} }
            </div>
        </>
    }
}
