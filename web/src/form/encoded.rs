//! Values that are usually text, but can be edited in an encoding that holds anything.

use wadi_stores::{ConsulValue, Json};
use yew::prelude::*;

use super::Part;
use super::text::AsText;
use crate::state::use_session;
use crate::ui::{Accept, Input, Shape, select, setter};

impl Part<'_, ConsulValue> {
    pub(crate) fn bytes_input(&self, label: String) -> Html {
        let plain = |value: &ConsulValue| value.as_text().unwrap_or_default().to_owned();
        let decode = |text: &str| ConsulValue::from_base64(text).map_err(|error| format!("Not base64: {error}"));
        html! {
            <EncodedInput pointer={&self.handle.pointer} {label} encoding="base64"
                plain={self.value.as_text().map(str::to_owned)} encoded={self.value.to_base64()}
                accept_plain={self.handle.accept(|text| Ok(text.into()), plain)}
                accept_encoded={self.handle.accept(decode, ConsulValue::to_base64)} />
        }
    }
}

impl Part<'_, Json> {
    pub(crate) fn json_input(&self, label: String) -> Html {
        let plain = |value: &Json| value.as_str().unwrap_or_default().to_owned();
        html! {
            <EncodedInput pointer={&self.handle.pointer} {label} encoding="JSON"
                plain={self.value.as_str().map(str::to_owned)} encoded={self.value.to_text()}
                accept_plain={self.handle.accept(|text| Ok(text.into()), plain)}
                accept_encoded={self.handle.accept(Json::from_text, Json::to_text)} />
        }
    }
}

#[derive(PartialEq, Properties)]
struct EncodedInputProps {
    pointer: AttrValue,
    label: String,
    encoding: &'static str,
    /// Absent when the value is not text.
    plain: Option<String>,
    encoded: String,
    accept_plain: Accept,
    accept_encoded: Accept,
}

#[component]
fn EncodedInput(props: &EncodedInputProps) -> Html {
    let session = use_session();
    // It starts out chosen for a value that is not text, so that it stays when a keystroke happens to make that text.
    let chosen = use_state(|| props.plain.is_none());
    let plain = props.plain.as_ref().filter(|_| !*chosen);
    let (value, accept) = plain.map_or((&props.encoded, &props.accept_encoded), |plain| (plain, &props.accept_plain));
    let onchoose = props.plain.is_some().then(|| setter(&chosen).reform(|position| position == 1));
    html! {
        <span class="encoded">
            <Input {session} pointer={&props.pointer} label={props.label.clone()} placeholder="" shape={Shape::Lines}
                value={value.clone()} accept={accept.clone()} />
            {select("Edit as", &["text", props.encoding], plain.is_none().into(), onchoose)}
        </span>
    }
}
