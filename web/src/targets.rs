//! The choice of a version of Nomad or of Vault Agent, with what each would change.

use wadi_scenario::{Mode, Scenario, Status, Target, TargetDifference};
use yew::prelude::*;

use crate::engine::Snapshot;
use crate::latest::use_latest;
use crate::shared::Shared;
use crate::state::{Action, use_session};
use crate::ui::{self, Dialog};

/// The bar's button. A phone shows only the last word of the name.
pub(crate) fn opener(scenario: &Scenario, onclick: Callback<MouseEvent>) -> Html {
    let name = Target::of(scenario).map_or_else(|| "Target unknown".to_owned(), |target| target.to_string());
    let (first, last) = name.split_once(' ').unwrap_or_default();
    html! {
        <button type="button" class="quiet target" aria-haspopup="dialog" aria-label={format!("Target: {name}")} {onclick}>
            <span>{first}{" "}</span>{last}
        </button>
    }
}

#[derive(PartialEq, Properties)]
pub(crate) struct TargetsProps {
    pub(crate) scenario: Shared<Scenario>,
    pub(crate) onclose: Callback<()>,
}

#[component]
pub(crate) fn TargetsDialog(TargetsProps { scenario, onclose }: &TargetsProps) -> Html {
    let (session, own) = (use_session(), Target::of(scenario));
    let compared = use_latest(scenario.clone(), async |scenario| Snapshot::new(scenario).compare_targets().await);
    let choice = |target: &Target| {
        let (session, name) = (session.clone(), if *target == Target::default() { "" } else { target.name() });
        let is_own = own == Some(*target);
        let onclick = onclose.reform(move |_| {
            if !is_own {
                session.send(Action::edit(move |scenario| scenario.set_target(name.into())));
            }
        });
        let difference = compared.value().and_then(|all| all.iter().find(|it| it.target == target.name()));
        let can_run = scenario.mode == Mode::Template || !target.is_vault_agent();
        html! {
            <button type="button" class="example" aria-current={is_own.then_some("true")} disabled={!can_run} {onclick}>
                <strong>
                    {target.to_string()}
                    if !target.is_recorded() { {ui::badge("", "read from source")} }
                    if !can_run { {ui::badge("", "templates only")} }
                    {difference.map(|it| ui::badge("warning", ending(it))).unwrap_or_default()}
                </strong>
                {for difference.iter().flat_map(|it| &it.reasons).map(|reason| html! { <span>{ui::prose(reason)}</span> })}
            </button>
        }
    };
    let summary = compared.draw(|all| {
        ui::note(match all.is_empty() {
            _ if own.is_none() => "The scenario names a target that Wadi does not know.",
            true => "This scenario ends alike on all of them.",
            false => "This scenario ends differently on those that are marked.",
        })
    });
    html! {
        <Dialog title="Target" {onclose}>
            <div role="status">{summary}</div>
            <div class="targets">{for Target::ALL.iter().map(choice)}</div>
        </Dialog>
    }
}

fn ending(difference: &TargetDifference) -> &'static str {
    match difference.status {
        status if status == difference.own_status => "other output",
        Status::Rendered => "renders",
        Status::Failed => "fails",
        Status::Blocked => "waits for ever",
        Status::Invalid => "rejected",
        Status::Unknown => "cannot tell",
    }
}
