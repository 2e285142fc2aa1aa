//! The far side of `wadi_functions::rare`.

use wasm_bindgen::prelude::*;

#[wasm_bindgen]
pub fn answer(request: &[u8]) -> Vec<u8> {
    wadi_functions::rare::answer(request)
}
