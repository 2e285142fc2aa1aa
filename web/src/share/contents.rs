//! The choice of what goes into a link, which the Share and Embed dialogs have in common.

use wadi_scenario::Scenario;
use wadi_transfer::sharing::{Choices, KINDS, Prepared, Review};
use yew::prelude::*;

use super::choices;
use crate::engine::Snapshot;
use crate::latest::{Latest, use_latest};
use crate::shared::Shared;
use crate::ui::{self, Icon};

pub(super) struct Outgoing<'a> {
    pub(super) prepared: &'a Prepared,
    pub(super) review: &'a Review,
}

pub(super) struct Sharing {
    choices: UseStateHandle<Choices>,
    latest: Latest<(Prepared, Review)>,
}

#[hook]
pub(super) fn use_sharing(scenario: &Shared<Scenario>) -> Sharing {
    let choices = use_state(choices::recall);
    let latest = use_latest((scenario.clone(), *choices), |(scenario, choices)| async move {
        Snapshot::new(scenario).share(choices).await
    });
    Sharing { choices, latest }
}

impl Sharing {
    /// What the link holds, with the switches that take things out of it.
    pub(super) fn contents(&self) -> Html {
        self.latest.draw(|(prepared, review)| {
            let choices = *self.choices;
            let choose = ui::setter(&self.choices).reform(choices::remember);
            let row = |kind: &'static str, names: &str, treatment: Html| {
                html! { if !names.is_empty() { <tr><th scope="row">{kind}</th><td>{names}</td><td>{treatment}</td></tr> } }
            };
            let maskable = KINDS.into_iter().zip(&prepared.held).enumerate().map(|(position, (kind, names))| {
                let onchange = choose.reform(move |masked| {
                    let mut choices = choices;
                    choices.masked[position] = masked;
                    choices
                });
                let label = html! { <>{"Mask"}<span class="unseen">{" "}{kind}</span></> };
                row(kind, names, ui::checkbox(label, choices.masked[position], Some(onchange)))
            });
            let unread = format!("Leave out unread entries ({})", prepared.unread);
            let onunread = choose.reform(move |without_unread| Choices { without_unread, ..choices });
            let (tone, icon) = if review.alike { ("good", Icon::DONE) } else { ("warning", Icon::WARNING) };
            html! {
                <>
                    <table class="contents">
                        <caption>{"What the link will contain"}</caption>
                        <tbody>
                            {row("Source files", &prepared.files, ui::note("as they are"))}
                            {for maskable}
                            {row("Other entries", &prepared.unmaskable, ui::note("as they are"))}
                        </tbody>
                    </table>
                    {ui::note("Masking swaps values for placeholders of the same shape. Source files go as they are, \
                        as do names, paths and settings, so look for secrets in them.")}
                    if prepared.unread > 0 { {ui::checkbox(unread.into(), choices.without_unread, Some(onunread))} }
                    <p class={classes!("finding", tone)} role="status">{icon.html()}<span>{ui::prose(&review.finding)}</span></p>
                </>
            }
        })
    }

    /// Draws what can be copied. It is disabled while it is that of earlier choices, which may have masked less.
    pub(super) fn results(&self, draw: impl FnOnce(&Outgoing) -> Html) -> Html {
        let Some((prepared, review)) = self.latest.value() else { return Html::default() };
        html! { <fieldset class="stack" disabled={!self.latest.is_current}>{draw(&Outgoing { prepared, review })}</fieldset> }
    }
}
