//! A server's reply for an entry, whose every edit is taken back into the entry, refused, or said to have no effect.

use wadi_scenario::Scenario;
use wadi_transfer::data::{Objection, Rewired};
use yew::prelude::*;

use super::objection;
use crate::engine::{Answer, Snapshot};
use crate::shared::Shared;
use crate::state::Session;
use crate::ui::{Draft, Typed, claims_as_undo};

#[derive(PartialEq, Properties)]
pub(crate) struct WireProps {
    pub(crate) session: Session,
    pub(crate) scenario: Shared<Scenario>,
    pub(crate) pointer: AttrValue,
    /// The reply that the entry gives now.
    pub(crate) body: AttrValue,
}

pub(crate) enum WireEvent {
    Typed(Typed),
    Answered { asked_in: Shared<Scenario>, text: String, answer: Answer<Rewired> },
    Left,
    Abandoned,
}

pub(crate) struct WireEditor {
    field: NodeRef,
    draft: Option<Draft<Objection>>,
    /// The scenario and the pointer whose reply the draft began as. Each key is applied to these, since the draft still
    /// has what was derived from them, such as the id of a service's check.
    basis: Option<(Shared<Scenario>, AttrValue)>,
}

impl Component for WireEditor {
    type Message = WireEvent;
    type Properties = WireProps;

    fn create(_: &Context<Self>) -> Self {
        Self { field: NodeRef::default(), draft: None, basis: None }
    }

    fn update(&mut self, context: &Context<Self>, event: WireEvent) -> bool {
        let props = context.props();
        match event {
            WireEvent::Typed(typed) => {
                if self.draft.is_none() {
                    self.basis = None;
                }
                self.ask(context, typed.text());
                self.draft = Some(Draft::after(self.draft.take(), typed, &props.body, &props.pointer));
            }
            WireEvent::Answered { asked_in, text, answer } => {
                let Some(draft) = self.draft.as_mut().filter(|draft| draft.text() == text) else { return false };
                if asked_in == props.scenario { settle(draft, props, answer) } else { self.ask(context, text) }
            }
            WireEvent::Left => {
                self.basis = None;
                self.draft.take_if(|draft| draft.is_settled());
            }
            WireEvent::Abandoned => self.draft.take().iter().for_each(|draft| draft.take_back(&props.session)),
        }
        true
    }

    fn changed(&mut self, context: &Context<Self>, old: &WireProps) -> bool {
        let body = &context.props().body;
        self.draft.take_if(|draft| *body != old.body && *body != draft.for_value);
        // Another entry has changed, which the old basis would change back.
        self.basis.take_if(|_| *body == old.body && context.props().scenario != old.scenario);
        true
    }

    fn view(&self, context: &Context<Self>) -> Html {
        let (props, link) = (context.props(), context.link());
        let value = self.draft.as_ref().map_or_else(|| props.body.clone(), |draft| draft.text().into());
        let objected = self.draft.as_ref().and_then(|draft| draft.objection.as_ref());
        let is_unsettled = self.draft.as_ref().is_some_and(|draft| !draft.is_settled());
        let onkeydown =
            link.batch_callback(move |key| (is_unsettled && claims_as_undo(&key)).then_some(WireEvent::Abandoned));
        html! {
            <>
                <textarea class="wire" ref={&self.field} aria-label="Reply" aria-invalid={objected.map(|_| "true")}
                    spellcheck="false" autocapitalize="off" readonly={props.session.read_only}
                    rows={value.split('\n').count().to_string()} value={&value} {onkeydown}
                    oninput={link.callback(|event| WireEvent::Typed(Typed::of(&event)))}
                    onblur={link.callback(|_| WireEvent::Left)} />
                if let Some(objected) = objected { {objection(objected, Some(&self.field))} }
            </>
        }
    }
}

impl WireEditor {
    fn ask(&mut self, context: &Context<Self>, text: String) {
        let WireProps { scenario, pointer, .. } = context.props();
        let (basis, pointer) = self.basis.get_or_insert_with(|| (scenario.clone(), pointer.clone())).clone();
        let asked_in = scenario.clone();
        context.link().send_future(async move {
            let answer = Snapshot::new(basis).rewire(&pointer, &text).await;
            WireEvent::Answered { asked_in, text, answer }
        });
    }
}

fn settle(draft: &mut Draft<Objection>, props: &WireProps, answer: Answer<Rewired>) {
    let unapplied = |message| Objection { kind: "not applied".to_owned(), message, selection: None };
    match answer {
        Ok(None) => {}
        Ok(Some(Rewired::Refused(objection))) => draft.refuse(&props.session, objection),
        Ok(Some(Rewired::Applied { scenario, pointer, body, unused })) => match Scenario::from_json(&scenario) {
            Ok(Scenario { stores, .. }) => {
                draft.accept(body.into());
                draft.objection = unused;
                if stores != props.scenario.stores {
                    draft.streak.store(&props.session, &pointer, |scenario| scenario.stores = stores);
                }
            }
            Err(error) => draft.refuse(&props.session, unapplied(error.to_string())),
        },
        Err(reason) => draft.refuse(&props.session, unapplied(reason)),
    }
}
