//! An entry as a template gets it.

use wadi_scenario::assist::{EntryView, Sample};
use yew::platform::spawn_local;
use yew::prelude::*;

use crate::engine::Snapshot;
use crate::shared::Shared;
use crate::ui::{self, CopyButton};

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
