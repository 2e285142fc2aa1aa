//! An entry as its store sends it, and as a template gets it.

use wadi_scenario::Scenario;
use wadi_scenario::assist::{EntryView, Sample};
use wadi_stores::Entry;
use wadi_stores::wire::WireView;
use yew::platform::spawn_local;
use yew::prelude::*;

use crate::data::WireEditor;
use crate::engine::Snapshot;
use crate::shared::Shared;
use crate::state::Session;
use crate::ui::{self, CopyButton};

pub(super) fn on_the_wire(session: &Session, scenario: &Shared<Scenario>, pointer: &AttrValue) -> Html {
    let stores = &scenario.stores;
    let Some(WireView { request, body }) = Entry::from_pointer(pointer).and_then(|entry| stores.wire_view(&entry))
    else {
        return ui::note("The store does not serve this entry.");
    };
    html! {
        <div class="view">
            <div class="view-head">{ui::code(&request)}<CopyButton label="Copy the reply" text={Shared::new(body.clone())} /></div>
            <WireEditor session={session.clone()} scenario={scenario.clone()} {pointer} {body} />
        </div>
    }
}

#[derive(PartialEq, Properties)]
pub(super) struct AsTemplateSeesItProps {
    pub(super) snapshot: Shared<Snapshot>,
    pub(super) pointer: AttrValue,
}

#[component]
pub(super) fn AsTemplateSeesIt(props: &AsTemplateSeesItProps) -> Html {
    let answer = use_state(|| None::<Option<EntryView>>);
    let set_answer = answer.setter();
    use_effect_with((props.snapshot.clone(), props.pointer.clone()), |(snapshot, pointer)| {
        let (snapshot, pointer) = (snapshot.clone(), pointer.clone());
        spawn_local(async move { set_answer.set(Some(snapshot.view_entry(&pointer).await.unwrap_or_default())) });
    });

    let row =
        |Sample { expression, go_type, value }: &Sample| vec![expression.into(), ui::type_name(go_type), value.into()];
    match &*answer {
        None => Html::default(),
        Some(None) => ui::note("No template can read this entry."),
        Some(Some(EntryView { read, samples })) => {
            let action = format!("{{{{ with {read} }}}}");
            html! {
                <div class="view">
                    <div class="view-head">{ui::code(&action)}<CopyButton label="Copy the action" text={Shared::new(action.clone())} /></div>
                    {ui::table(&["Expression", "Go type", "Value"], samples.iter().map(row))}
                </div>
            }
        }
    }
}
