//! A text field whose every keystroke is offered to its owner.

use yew::prelude::*;

use super::typing::{Draft, Streak, Typed, claims_as_undo};
use crate::state::Session;

/// The most lines that a field grows to before it scrolls.
const MAX_ROWS: usize = 12;
/// The longest value that is repeated under a refusal.
const MAX_REPEATED: usize = 60;

/// Takes typed text, and returns the text of the value that results, or why it is refused.
pub(crate) type Accept = Callback<(String, Streak), Result<String, String>>;

/// What a field holds.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Shape {
    Line,
    /// A line whose end tells it from others, and so stays in view.
    Name,
    /// Nearly always one line, so Enter ends the typing and only Shift+Enter starts a second.
    Value,
    Lines,
}

#[derive(PartialEq, Properties)]
pub(crate) struct InputProps {
    pub(crate) session: Session,
    /// That of the thing that it edits.
    pub(crate) pointer: AttrValue,
    pub(crate) label: AttrValue,
    pub(crate) value: AttrValue,
    pub(crate) accept: Accept,
    pub(crate) placeholder: AttrValue,
    pub(crate) shape: Shape,
}

pub(crate) enum Gesture {
    Typed(Typed),
    Finished,
    Abandoned,
}

pub(crate) struct Input {
    draft: Option<Draft<String>>,
}

impl Component for Input {
    type Message = Gesture;
    type Properties = InputProps;

    fn create(_: &Context<Self>) -> Self {
        Self { draft: None }
    }

    fn update(&mut self, context: &Context<Self>, event: Gesture) -> bool {
        let InputProps { session, pointer, value, accept, .. } = context.props();
        match event {
            Gesture::Typed(typed) => {
                let mut draft = Draft::after(self.draft.take(), typed, value, pointer);
                // Browsers hand over LF alone, whatever the value's own line ends.
                let meant = if value.contains("\r\n") { draft.text().replace('\n', "\r\n") } else { draft.text() };
                match accept.emit((meant, draft.streak)) {
                    Ok(value) => draft.accept(value.into()),
                    Err(reason) => draft.refuse(session, reason),
                }
                self.draft = Some(draft);
                true
            }
            Gesture::Finished => self.draft.take_if(|draft| draft.is_settled()).is_some(),
            Gesture::Abandoned => self.draft.take().is_some(),
        }
    }

    fn changed(&mut self, context: &Context<Self>, old: &InputProps) -> bool {
        let value = &context.props().value;
        self.draft.take_if(|draft| *value != old.value && *value != draft.for_value);
        true
    }

    fn view(&self, context: &Context<Self>) -> Html {
        let InputProps { session, label, value: stored, placeholder, shape, .. } = context.props();
        let value = self.draft.as_ref().map_or_else(|| stored.clone(), |draft| draft.text().into());
        let error = self.draft.as_ref().and_then(|draft| draft.objection.as_ref());
        let (invalid, readonly) = (error.map(|_| "true"), session.read_only);

        let oninput = context.link().callback(|event| Gesture::Typed(Typed::of(&event)));
        let onblur = context.link().callback(|_| Gesture::Finished);
        let enter_finishes = *shape != Shape::Lines && !value.contains('\n');
        let onkeydown = context.link().batch_callback(move |event: KeyboardEvent| {
            if enter_finishes && event.key() == "Enter" && !event.shift_key() && !event.is_composing() {
                event.prevent_default();
                return Some(Gesture::Finished);
            }
            (invalid.is_some() && claims_as_undo(&event)).then_some(Gesture::Abandoned)
        });
        let rows = value.split('\n').take(MAX_ROWS).count().to_string();
        let name = (*shape == Shape::Name && !value.is_empty()).then(|| value.clone());
        html! {
            <span class="input" data-name={name}>
                if matches!(shape, Shape::Value | Shape::Lines) {
                    <textarea aria-label={label} aria-invalid={invalid} spellcheck="false" autocapitalize="off"
                        {rows} {placeholder} {readonly} {value} {oninput} {onblur} {onkeydown} />
                } else {
                    <input aria-label={label} aria-invalid={invalid} spellcheck="false" autocapitalize="off"
                        autocomplete="off" {placeholder} {readonly} {value} {oninput} {onblur} {onkeydown} />
                }
                if let Some(error) = error {
                    <span class="input-error"><span role="alert">{error}</span>{" "}{still_stored(stored)}</span>
                }
            </span>
        }
    }
}

fn still_stored(value: &str) -> Html {
    if value.is_empty() || value.len() > MAX_REPEATED {
        html! { <span class="note">{"The value stays as it was."}</span> }
    } else {
        html! { <span class="note">{"It stays "}{super::code(value)}{"."}</span> }
    }
}
