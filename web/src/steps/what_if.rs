//! The table of obvious accidents, each of which can become a step.

use wadi_scenario::Accident;
use yew::prelude::*;

use super::look;
use crate::engine::Snapshot;
use crate::latest::use_latest;
use crate::shared::Shared;
use crate::state::{Action, use_session};
use crate::ui::{self, Dialog, use_paging};

/// How many of an accident's effects are spelt out.
const EFFECTS_SHOWN: usize = 3;

#[derive(PartialEq, Properties)]
pub(crate) struct WhatIfProps {
    pub(crate) snapshot: Shared<Snapshot>,
    pub(crate) onclose: Callback<()>,
}

#[component]
pub(crate) fn WhatIfDialog(WhatIfProps { snapshot, onclose }: &WhatIfProps) -> Html {
    let (session, paging) = (use_session(), use_paging(50));
    let latest = use_latest(snapshot.clone(), |snapshot| async move { snapshot.what_if().await });
    let row = |Accident { step, consequence, effects, .. }: &Accident| {
        let (session, chosen, (tone, word)) = (session.clone(), step.clone(), look(*consequence));
        let make = onclose.reform(move |_| session.send(Action::TryStep(chosen.clone())));
        let mut sentences: Vec<_> = effects.iter().take(EFFECTS_SHOWN).map(|effect| effect.text.clone()).collect();
        sentences.extend(
            (effects.len() > EFFECTS_SHOWN).then(|| format!("The step shows {} more.", effects.len() - EFFECTS_SHOWN)),
        );
        let accident = html! { <>{ui::button("link", step.title.as_str(), make)}{ui::note(&sentences.join(" "))}</> };
        vec![ui::badge(tone, word), accident]
    };
    let body = latest.draw(|accidents| {
        html! {
            if accidents.is_empty() {
                {ui::note("There is nothing to try, because no running task watches an entry of the stores.")}
            } else {
                {ui::note("Each of these happens by itself to the data at the start. Choose one to make it the first step.")}
                {ui::table(&["Consequence", "Accident"], accidents.iter().take(paging.size).map(row))}
                {paging.footer(accidents.len())}
            }
        }
    });
    html! { <Dialog title="What if" class="medium" {onclose}><div class="stack accidents">{body}</div></Dialog> }
}
