//! What the stores send for their entries.
//!
//! The transfer module works that out, and is loaded when this view is first chosen. It runs on the page's own thread
//! here, so that a reply that is being edited never lags behind the scenario.

use std::rc::Rc;

use wadi_scenario::Scenario;
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::JsFuture;
use yew::prelude::*;

use crate::bridge::{self, Transfer};
use crate::data::WireEditor;
use crate::engine::Snapshot;
use crate::latest::{failure, use_latest};
use crate::shared::Shared;
use crate::state::Session;
use crate::ui::{self, CopyButton};

pub(super) enum Replies {
    Ready(bridge::Replies),
    /// What shows in place of each reply.
    Absent(Html),
}

/// `shown` is absent while another view is chosen.
#[hook]
pub(super) fn use_replies(shown: Option<&Shared<Snapshot>>) -> Rc<Replies> {
    let loading = use_latest(shown.is_some(), |is_wanted| async move {
        if !is_wanted {
            return Ok(None);
        }
        let module = JsFuture::from(bridge::load_transfer()).await.map_err(bridge::reason)?;
        Ok(Some(module.unchecked_into::<Transfer>()))
    });
    let ready = loading.value().cloned().zip(shown.cloned()).ok_or_else(|| loading.draw(|_| Html::default()));
    use_memo(ready, |ready| match ready {
        Ok((module, snapshot)) => module
            .replies(&snapshot.json)
            .map_or_else(|error| Replies::Absent(failure(&bridge::reason(error))), Replies::Ready),
        Err(note) => Replies::Absent(note.clone()),
    })
}

impl Replies {
    pub(super) fn draw(&self, session: &Session, scenario: &Shared<Scenario>, pointer: &AttrValue) -> Html {
        let reply = match self {
            Self::Ready(replies) => replies.of(pointer),
            Self::Absent(note) => return note.clone(),
        };
        let Some([request, body]) = reply.as_deref() else { return ui::note("The store does not serve this entry.") };
        html! {
            <div class="view">
                <div class="view-head">{ui::code(request)}<CopyButton label="Copy the reply" text={Shared::new(body.clone())} /></div>
                <WireEditor session={session.clone()} scenario={scenario.clone()} {pointer} body={body.clone()} />
            </div>
        }
    }
}

impl Drop for Replies {
    fn drop(&mut self) {
        if let Self::Ready(replies) = self {
            replies.free();
        }
    }
}
