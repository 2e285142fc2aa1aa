//! The far side of `wadi_functions::rare`.

use wasm_bindgen::prelude::*;

// With the default allocator inlined, LLVM takes the header before a zeroed buffer for zero too, and freeing it traps.
#[cfg(target_family = "wasm")]
#[global_allocator]
static ALLOCATOR: talc::wasm::WasmDynamicTalc = talc::wasm::new_wasm_dynamic_allocator();

#[wasm_bindgen]
pub fn answer(request: &[u8]) -> Vec<u8> {
    wadi_functions::rare::answer(request)
}
