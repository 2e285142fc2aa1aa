//! `wadi-bindgen MODULE FOLDER NAME` writes `NAME.js` and `NAME_bg.wasm` for browsers.

use anyhow::{Result, bail};
use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<()> {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let [module, folder, name] = arguments.as_slice() else { bail!("usage: wadi-bindgen MODULE FOLDER NAME") };
    let mut bindgen = Bindgen::new();
    bindgen.input_path(module).out_name(name).web(true)?.omit_default_module_path(false).typescript(false);
    bindgen.generate(folder)
}
