//! Offers to import what was dropped on Source and looks like store data.

use wadi_scenario::Scenario;
use yew::prelude::*;

use super::plan::Texts;
use super::take_files;
use crate::data::ImportDialog;
use crate::shared::Shared;
use crate::source::banner;
use crate::state::{Action, use_session};
use crate::ui::{self, Files};

#[derive(PartialEq, Properties)]
pub(crate) struct ImportOfferProps {
    pub(crate) texts: Shared<Texts>,
    pub(crate) scenario: Shared<Scenario>,
}

#[component]
pub(crate) fn ImportOffer(ImportOfferProps { texts, scenario }: &ImportOfferProps) -> Html {
    let (session, is_importing) = (use_session(), use_state(|| false));
    let onclose = session.on(|()| Action::HoldBack(Texts::new()));
    let (given, shown) = (texts.clone(), scenario.clone());
    let add = onclose.reform(move |_| {
        let mut files = shown.files.clone();
        files.extend(Texts::clone(&given));
        take_files(&session, &shown, files, "Source files are shared as they are.");
    });
    let first = texts.keys().next().map_or("", String::as_str);
    let text = match texts.len() - 1 {
        0 => format!("`{first}` looks like store data. In Source it would be shared unmasked."),
        more => format!("`{first}` and {more} more look like store data. In Source they would be shared unmasked."),
    };
    let buttons = html! {
        <>
            {ui::button("primary", "Import into Stores", ui::setter(&is_importing).reform(|_| true))}
            {ui::button("", "Add to Source", add)}
        </>
    };
    html! {
        <>
            {banner(&text, buttons, Some(&onclose))}
            if *is_importing {
                <ImportDialog scenario={scenario.clone()} dropped={Shared::new(Ok(Files::from(Texts::clone(texts))))} {onclose} />
            }
        </>
    }
}
