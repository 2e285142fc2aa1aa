//! A text field whose every keystroke is offered to its owner.

use yew::prelude::*;

use crate::state::use_session;

/// The most lines that a field grows to before it scrolls.
const MAX_ROWS: usize = 12;

/// Takes typed text, and returns the text of the value that results, or why it is refused.
pub(crate) type Accept = Callback<String, Result<String, String>>;

#[derive(PartialEq, Properties)]
pub(crate) struct InputProps {
    pub(crate) label: AttrValue,
    pub(crate) value: AttrValue,
    pub(crate) accept: Accept,
    #[prop_or_default]
    pub(crate) placeholder: AttrValue,
    #[prop_or_default]
    pub(crate) multiline: bool,
}

/// What was typed, which stays on show while it is refused or is only another way to write the value.
struct Draft {
    typed: String,
    /// The draft lapses when the value becomes anything else, as by an undo.
    for_value: AttrValue,
    error: Option<String>,
}

#[component]
pub(crate) fn Input(props: &InputProps) -> Html {
    let readonly = use_session().read_only;
    let draft = use_state(|| None::<Draft>);

    let (set_draft, accept, value) = (draft.setter(), props.accept.clone(), props.value.clone());
    let oninput = Callback::from(move |event: InputEvent| {
        let typed = super::typed(&event);
        // Browsers hand over LF alone, whatever the value's own line ends.
        let meant = if value.contains("\r\n") { typed.replace('\n', "\r\n") } else { typed.clone() };
        set_draft.set(Some(match accept.emit(meant) {
            Ok(accepted) => Draft { typed, for_value: accepted.into(), error: None },
            Err(error) => Draft { typed, for_value: value.clone(), error: Some(error) },
        }));
    });

    let draft = draft.as_ref().filter(|draft| draft.for_value == props.value);
    let value = draft.map_or_else(|| props.value.clone(), |draft| draft.typed.clone().into());
    let error = draft.and_then(|draft| draft.error.clone());
    let invalid = error.is_some().then_some("true");
    let rows = value.split('\n').take(MAX_ROWS).count().to_string();
    let InputProps { label, placeholder, .. } = props;
    html! {
        <span class="input">
            if props.multiline {
                <textarea aria-label={label} aria-invalid={invalid} spellcheck="false" autocapitalize="off"
                    {rows} {placeholder} {readonly} {value} {oninput} />
            } else {
                <input aria-label={label} aria-invalid={invalid} spellcheck="false" autocapitalize="off"
                    autocomplete="off" {placeholder} {readonly} {value} {oninput} />
            }
            if let Some(error) = error { <span class="input-error" role="alert">{error}</span> }
        </span>
    }
}
