//! A server's reply for an entry, whose every edit is taken back into the entry or refused.

use wadi_scenario::Scenario;
use wadi_stores::Entry;
use wadi_transfer::data::{Refusal, Rewired};
use yew::prelude::*;

use super::refusal;
use crate::engine::{Answer, Snapshot};
use crate::shared::Shared;
use crate::state::{Action, Session};
use crate::ui;

#[derive(PartialEq, Properties)]
pub(crate) struct WireProps {
    pub(crate) session: Session,
    pub(crate) scenario: Shared<Scenario>,
    pub(crate) pointer: AttrValue,
    /// The reply that the entry gives now.
    pub(crate) body: AttrValue,
}

pub(crate) enum WireEvent {
    Typed(String),
    Answered { basis: Shared<Scenario>, text: Shared<String>, answer: Answer<Rewired> },
}

/// What was typed, which stays on show while it is refused or is only another way to write the reply.
struct Typed {
    text: Shared<String>,
    /// It lapses when the reply becomes anything else, as by an undo.
    for_body: AttrValue,
    refusal: Option<Refusal>,
}

pub(crate) struct WireEditor {
    field: NodeRef,
    typed: Option<Typed>,
}

impl Component for WireEditor {
    type Message = WireEvent;
    type Properties = WireProps;

    fn create(_: &Context<Self>) -> Self {
        Self { field: NodeRef::default(), typed: None }
    }

    fn update(&mut self, context: &Context<Self>, event: WireEvent) -> bool {
        let props = context.props();
        match event {
            WireEvent::Typed(text) => {
                let (text, refusal) = (Shared::new(text), self.typed.take().and_then(|typed| typed.refusal));
                ask(context, text.clone());
                self.typed = Some(Typed { text, for_body: props.body.clone(), refusal });
            }
            WireEvent::Answered { basis, text, answer } => {
                let Some(typed) = self.typed.as_mut().filter(|typed| typed.text == text) else { return false };
                if basis == props.scenario { typed.settle(props, answer) } else { ask(context, text) }
            }
        }
        true
    }

    fn changed(&mut self, context: &Context<Self>, old: &WireProps) -> bool {
        let body = &context.props().body;
        self.typed.take_if(|typed| *body != old.body && *body != typed.for_body);
        true
    }

    fn view(&self, context: &Context<Self>) -> Html {
        let props = context.props();
        let value = self.typed.as_ref().map_or_else(|| props.body.clone(), |typed| typed.text.to_string().into());
        let refused = self.typed.as_ref().and_then(|typed| typed.refusal.as_ref());
        let oninput = context.link().callback(|event| WireEvent::Typed(ui::typed(&event)));
        html! {
            <>
                <textarea class="wire" ref={&self.field} aria-label="Reply" aria-invalid={refused.map(|_| "true")}
                    spellcheck="false" autocapitalize="off" readonly={props.session.read_only}
                    rows={value.split('\n').count().to_string()} value={&value} {oninput} />
                if let Some(refused) = refused { {refusal(refused, Some(&self.field))} }
            </>
        }
    }
}

fn ask(context: &Context<WireEditor>, text: Shared<String>) {
    let (basis, pointer) = (context.props().scenario.clone(), context.props().pointer.clone());
    context.link().send_future(async move {
        let answer = Snapshot::new(basis.clone()).rewire(&pointer, &text).await;
        WireEvent::Answered { basis, text, answer }
    });
}

impl Typed {
    fn settle(&mut self, props: &WireProps, answer: Answer<Rewired>) {
        self.refusal = match answer {
            Ok(None) => return,
            Ok(Some(Rewired { refusal: Some(refusal), .. })) => Some(refusal),
            Ok(Some(rewired)) => self.apply(props, rewired).err().map(unapplied),
            Err(reason) => Some(unapplied(reason)),
        };
    }

    fn apply(&mut self, props: &WireProps, Rewired { scenario, pointer, .. }: Rewired) -> Result<(), String> {
        let stores = Scenario::from_json(&scenario).map_err(|error| error.to_string())?.stores;
        let view = Entry::from_pointer(&pointer).and_then(|entry| stores.wire_view(&entry));
        self.for_body = view.map(|view| view.body).unwrap_or_default().into();
        if stores != props.scenario.stores {
            props.session.send(Action::typing(&props.pointer, |scenario| scenario.stores = stores));
            props.session.send(Action::Pin(pointer));
        }
        Ok(())
    }
}

fn unapplied(message: String) -> Refusal {
    Refusal { kind: "not applied".to_owned(), message, selection: None }
}
