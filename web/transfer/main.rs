//! The exports of the transfer module. Scenarios cross as JSON text, and `src/transfer.rs` is the other side.

use std::sync::Arc;

use serde::Serialize;
use serde_wasm_bindgen::from_value;
use wadi_scenario::Scenario;
use wadi_stores::wire::WireView;
use wadi_stores::{Entry, Stores};
use wadi_transfer::data;
use wadi_transfer::sharing::{self, Rendering};
use wasm_bindgen::prelude::*;

type Answer = Result<JsValue, JsError>;

fn main() {}

fn answer(value: impl Serialize) -> Answer {
    Ok(serde_wasm_bindgen::to_value(&value)?)
}

/// A report and an inspection in a list, or nothing where the engine failed.
fn rendering(value: JsValue) -> Result<Option<Rendering>, JsError> {
    Ok(from_value::<Option<_>>(value)?.map(|(report, inspection)| Rendering { report, inspection }))
}

#[wasm_bindgen]
pub fn file(scenario: &str) -> Answer {
    answer(Scenario::from_json(scenario)?.to_pretty_json())
}

#[wasm_bindgen]
pub fn prepare(scenario: &str, original: JsValue, choices: JsValue, page: &str) -> Answer {
    answer(sharing::prepare(&Scenario::from_json(scenario)?, rendering(original)?.as_ref(), from_value(choices)?, page))
}

#[wasm_bindgen]
pub fn review(scenario: &str, link: &str, original: JsValue, shared: JsValue) -> Answer {
    answer(sharing::review(
        &Scenario::from_json(scenario)?,
        link,
        rendering(original)?.as_ref(),
        rendering(shared)?.as_ref(),
    ))
}

#[wasm_bindgen]
pub fn preview(scenario: &str, sources: JsValue) -> Answer {
    answer(data::preview(Scenario::from_json(scenario)?, &from_value::<Vec<_>>(sources)?))
}

#[wasm_bindgen]
pub fn rewire(scenario: &str, pointer: &str, text: &str) -> Answer {
    answer(data::rewire(Scenario::from_json(scenario)?, pointer, text))
}

/// A scenario's stores, read once to answer for many entries.
#[wasm_bindgen]
pub struct Replies(Arc<Stores>);

#[wasm_bindgen]
impl Replies {
    /// The request and the reply for an entry, if its store serves it.
    pub fn of(&self, pointer: &str) -> Option<Vec<String>> {
        let WireView { request, body } = self.0.wire_view(&Entry::from_pointer(pointer)?)?;
        Some(vec![request, body])
    }
}

#[wasm_bindgen]
pub fn replies(scenario: &str) -> Result<Replies, JsError> {
    Ok(Replies(Scenario::from_json(scenario)?.stores))
}

#[wasm_bindgen]
pub fn exports(scenario: &str) -> Answer {
    answer(data::exports(&Scenario::from_json(scenario)?))
}
