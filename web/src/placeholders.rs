//! Says which values of a shared scenario are not the real ones.

use wadi_scenario::{Placeholder, Scenario};
use yew::prelude::*;

use crate::links::reveal;
use crate::shared::Shared;
use crate::state::use_session;
use crate::ui::{self, Icon};

/// How many are named until the reader asks for all.
const NAMED_AT_FIRST: usize = 4;

#[derive(PartialEq, Properties)]
pub(crate) struct PlaceholdersProps {
    /// The scenario with its files emptied, so that typing in one does not search it again.
    pub(crate) inputs: Shared<Scenario>,
    /// Whether the Stores pane is there to go to.
    pub(crate) are_links: bool,
}

#[component]
pub(crate) fn Placeholders(PlaceholdersProps { inputs, are_links }: &PlaceholdersProps) -> Html {
    let (session, named) = (use_session(), use_state(|| NAMED_AT_FIRST));
    let all = use_memo(inputs.clone(), |inputs| inputs.placeholders());
    if all.is_empty() || *named == 0 {
        return Html::default();
    }
    let name = |(position, Placeholder { pointer, label, .. }): (usize, &Placeholder)| {
        let name = if *are_links {
            ui::button("link", label.as_str(), reveal(&session, pointer.clone()))
        } else {
            label.into()
        };
        html! { <>{if position > 0 { ", " } else { "" }}{name}</> }
    };
    let name_so_many = |number| ui::setter(&named).reform(move |_| number);
    let more = all.len().saturating_sub(*named);
    html! {
        <div class="banner placeholders" role="note" aria-label="Placeholders">
            <p>
                {"Masked when shared, so these hold placeholders, not the real values: "}
                <>{for all.iter().take(*named).enumerate().map(name)}</>
                if more > 0 { {" and "}{ui::button("link", format!("{more} more"), name_so_many(usize::MAX))} }
                {"."}
            </p>
            {ui::icon_button("", Icon::CLOSE, "Hide the list of placeholders", Some(name_so_many(0)))}
        </div>
    }
}
