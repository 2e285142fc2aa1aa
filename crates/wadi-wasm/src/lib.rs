//! The JavaScript API. `package/wadi.d.ts` declares its functions, and `types.mjs` generates their types.

use serde::Serialize;
use wadi_scenario::{Scenario, Target};
use wasm_bindgen::prelude::*;

type Answer = Result<JsValue, JsValue>;

// Rendering makes and frees many small values, which this does faster than the default allocator.
#[cfg(target_family = "wasm")]
#[global_allocator]
static ALLOCATOR: talc::wasm::WasmDynamicTalc = talc::wasm::new_wasm_dynamic_allocator();

// wasm-bindgen's own conversion copies a string one character at a time, which takes a tenth of a large render.
#[wasm_bindgen]
extern "C" {
    type TextEncoder;

    #[wasm_bindgen(constructor)]
    fn new() -> TextEncoder;

    #[wasm_bindgen(method)]
    fn encode(this: &TextEncoder, text: &JsValue) -> Vec<u8>;
}

thread_local! {
    static ENCODER: TextEncoder = TextEncoder::new();
}

/// Hands the engine the `answer` of the module `wadi-rare`, or a function that gives no bytes while that is not there.
#[cfg(target_family = "wasm")]
#[wasm_bindgen(js_name = connectRare)]
pub fn connect_rare(answer: js_sys::Function) {
    wadi_functions::rare::connect(Box::new(move |request| {
        let answered = answer.call1(&JsValue::UNDEFINED, &js_sys::Uint8Array::from(request));
        answered.map(|bytes| js_sys::Uint8Array::from(bytes).to_vec()).unwrap_or_default()
    }));
}

/// A scenario is given as an object or as its JSON text.
fn read(scenario: &JsValue) -> Result<Scenario, JsValue> {
    let text = if scenario.is_string() { scenario.clone() } else { js_sys::JSON::stringify(scenario)?.into() };
    let text = String::from_utf8(ENCODER.with(|encoder| encoder.encode(&text))).map_err(JsError::from)?;
    Scenario::from_json(&text).map_err(|error| JsError::from(error).into())
}

/// Anything but text means the default, so that `modes.map(functions)` works.
fn target_named(name: &JsValue) -> Result<Target, JsError> {
    Target::named(&name.as_string().unwrap_or_default()).ok_or_else(|| JsError::new("there is no such target"))
}

fn plain(answer: &impl Serialize) -> Answer {
    Ok(answer.serialize(&serde_wasm_bindgen::Serializer::json_compatible())?)
}

fn optional(answer: Option<impl Serialize>) -> Answer {
    answer.map_or(Ok(JsValue::UNDEFINED), |answer| plain(&answer))
}

#[wasm_bindgen]
pub fn render(scenario: &JsValue) -> Answer {
    plain(&wadi_engine::render(&read(scenario)?))
}

#[wasm_bindgen]
pub fn inspect(scenario: &JsValue) -> Answer {
    plain(&wadi_engine::inspect(&read(scenario)?))
}

#[wasm_bindgen(js_name = whatIf)]
pub fn what_if(scenario: &JsValue) -> Answer {
    plain(&wadi_engine::what_if(&read(scenario)?))
}

#[wasm_bindgen]
pub fn hover(scenario: &JsValue, file: &str, offset: usize) -> Answer {
    optional(wadi_engine::hover(&read(scenario)?, file, offset))
}

#[wasm_bindgen]
pub fn complete(scenario: &JsValue, file: &str, offset: usize) -> Answer {
    plain(&wadi_engine::complete(&read(scenario)?, file, offset))
}

#[wasm_bindgen(js_name = createMissingData)]
pub fn create_missing_data(scenario: &JsValue) -> Answer {
    optional(wadi_engine::create_missing_data(&read(scenario)?))
}

#[wasm_bindgen(js_name = viewEntry)]
pub fn view_entry(scenario: &JsValue, pointer: &str) -> Answer {
    optional(wadi_engine::view_entry(&read(scenario)?, pointer))
}

#[wasm_bindgen(js_name = compareTargets)]
pub fn compare_targets(scenario: &JsValue) -> Answer {
    plain(&wadi_engine::compare_targets(&read(scenario)?, Target::ALL))
}

#[wasm_bindgen]
pub fn functions(mode: JsValue, target: JsValue) -> Answer {
    plain(&wadi_engine::functions_on(target_named(&target)?, serde_wasm_bindgen::from_value(mode)?))
}

#[wasm_bindgen(js_name = exampleScenario)]
pub fn example_scenario(function: &str, mode: JsValue, target: JsValue) -> Answer {
    wadi_engine::example_scenario_on(
        target_named(&target)?,
        function,
        serde_wasm_bindgen::from_value::<Option<_>>(mode)?.unwrap_or_default(),
    )
    .map_or(Ok(JsValue::UNDEFINED), |scenario| js_sys::JSON::parse(&scenario.to_json()))
}
