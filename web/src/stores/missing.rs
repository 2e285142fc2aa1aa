//! The reads that a store could not answer, and the offer to create what they lack.

use wadi_scenario::{Fix, Scenario};
use yew::prelude::*;

use super::tabs::tab_of_read;
use super::{PAGE_SIZE, StoresProps};
use crate::analysis::Analysis;
use crate::engine::{Answer, Snapshot};
use crate::latest::use_latest;
use crate::shared::Shared;
use crate::state::{Action, use_session};
use crate::ui::{self, Icon};

/// What creates the missing data, for as long as the engine has any to create.
#[hook]
pub(crate) fn use_missing_data(analysis: &Analysis) -> Option<Callback<MouseEvent>> {
    let session = use_session();
    // The inspection follows a pause in typing, so asking after it holds up no keystroke.
    let inspected = analysis.inspected.as_ref().filter(|_| !session.read_only).map(|it| it.scenario.clone());
    let (snapshot, is_typing) = (analysis.snapshot.clone(), inspected.as_ref() != Some(&analysis.snapshot.scenario));
    let latest = use_latest(inspected, move |scenario| offer(scenario, snapshot));
    let offer = latest.value().cloned().flatten();

    // A click that comes before the answer for the newest edit waits for it.
    let is_wanted = use_state(|| false);
    let (due, set_wanted) =
        ((*is_wanted && !is_typing && latest.is_current).then(|| offer.clone()), is_wanted.setter());
    use_effect_with(due, move |due| {
        let Some(offer) = due else { return };
        set_wanted.set(false);
        if let Some((fix, basis)) = offer.as_deref().cloned() {
            session.send(Action::Fix { fix, basis });
        }
    });
    let want = use_callback(is_wanted.setter(), |_, set_wanted| set_wanted.set(true));
    offer.map(|_| want)
}

/// A fix, with the scenario that it was made for.
type Offer = Shared<(Fix, Shared<Scenario>)>;

async fn offer(scenario: Option<Shared<Scenario>>, newest: Shared<Snapshot>) -> Answer<Option<Offer>> {
    let Some(scenario) = scenario else { return Ok(Some(None)) };
    let snapshot = if newest.scenario == scenario { newest } else { Shared::new(Snapshot::new(scenario.clone())) };
    Ok(Some(snapshot.create_missing_data().await?.map(|fix| Shared::new((fix, scenario)))))
}

pub(crate) fn create_button(oncreate: Option<&Callback<MouseEvent>>) -> Html {
    let button =
        |oncreate: &Callback<_>| ui::icon_and_text("edits", Icon::ADD, "Create missing data", oncreate.clone());
    oncreate.map(button).unwrap_or_default()
}

pub(super) fn unanswered(props: &StoresProps, tab: &str) -> Html {
    let of_tab =
        props.reads.unanswered(&props.declared.denials).into_iter().filter(|(read, _)| tab_of_read(read) == tab);
    let reads: Vec<_> = of_tab.take(PAGE_SIZE).collect();
    let any_missing = reads.iter().any(|(_, word)| *word == super::reads::MISSING);
    html! {
        if !reads.is_empty() {
            <div class="missing-reads">
                <ul>{for reads.iter().map(|(read, word)| html! { <li>{ui::badge("warning", word)}{ui::code(read)}</li> })}</ul>
                {create_button(props.oncreate.as_ref().filter(|_| any_missing))}
            </div>
        }
    }
}
