//! The calls of the transfer module, whose source is in `web/transfer`.

use js_sys::{Array, JsString};
use wadi_transfer::data::{Export, Preview, Rewired, Source};
use wadi_transfer::sharing::{Choices, Prepared, Review};
use wasm_bindgen::JsValue;
use wasm_bindgen_futures::JsFuture;

use crate::address;
use crate::bridge::{self, to_js};
use crate::engine::{Answer, Snapshot, call};

impl Snapshot {
    /// The text of a scenario file, with nothing masked.
    pub(crate) async fn file(&self) -> Answer<String> {
        call("file", "transfer.file", &[&self.json]).await
    }

    /// Makes what is to be shared, renders it, and compares the result with the original's.
    pub(crate) async fn share(&self, choices: Choices) -> Answer<(Prepared, Review)> {
        const LANE: &str = "share";
        let Some(original) = rendering(LANE, &self.json).await else { return Ok(None) };
        let arguments = [self.json.as_ref(), &original, &to_js(&choices), &address::site().into()];
        let Some(prepared) = call::<Prepared>(LANE, "transfer.prepare", &arguments).await? else { return Ok(None) };
        let json = JsString::from(prepared.scenario.as_str());
        let Some(shared) = rendering(LANE, &json).await else { return Ok(None) };
        let review =
            call(LANE, "transfer.review", &[&json, &prepared.link.as_str().into(), &original, &shared]).await?;
        Ok(review.map(|review| (prepared, review)))
    }

    pub(crate) async fn preview(&self, sources: &[Source]) -> Answer<Preview> {
        call("import", "transfer.preview", &[&self.json, &to_js(&sources)]).await
    }

    pub(crate) async fn rewire(&self, pointer: &str, text: &str) -> Answer<Rewired> {
        call(pointer, "transfer.rewire", &[&self.json, &pointer.into(), &text.into()]).await
    }

    pub(crate) async fn exports(&self) -> Answer<Vec<Export>> {
        call("export", "transfer.exports", &[&self.json]).await
    }
}

/// The report and the inspection, unread, or null if the engine fails. `None` when overtaken.
async fn rendering(lane: &str, json: &JsString) -> Option<JsValue> {
    let answers = Array::new();
    for method in ["render", "inspect"] {
        match JsFuture::from(bridge::call_engine(lane, method, &Array::of1(json))).await {
            Ok(answer) if answer.is_undefined() => return None,
            Ok(answer) => answers.push(&answer),
            Err(_) => return Some(JsValue::NULL),
        };
    }
    Some(answers.into())
}
