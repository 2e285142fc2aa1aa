//! `wadi-bindgen MODULE FOLDER NAME [--sortable]` writes `NAME.js` and `NAME_bg.wasm` for browsers.
//!
//! With `--sortable`, each function's name begins with its kind and size. Sorting by name then puts like functions side
//! by side, where they compress best.

use anyhow::{Result, bail};
use wasm_bindgen_cli_support::{Bindgen, Output};

fn main() -> Result<()> {
    let mut arguments: Vec<_> = std::env::args().skip(1).collect();
    let is_sortable = arguments.pop_if(|last| last == "--sortable").is_some();
    let [module, folder, name] = arguments.as_slice() else {
        bail!("usage: wadi-bindgen MODULE FOLDER NAME [--sortable]")
    };
    let mut bindgen = Bindgen::new();
    // A bundler looks for every file that a script names, and the npm package has its modules under another name.
    bindgen.input_path(module).out_name(name).web(true)?.omit_default_module_path(true).typescript(false);
    let mut output = bindgen.generate_output()?;
    if is_sortable {
        make_sortable(&mut output);
    }
    output.emit(folder)
}

fn make_sortable(output: &mut Output) {
    let functions = &mut output.wasm_mut().funcs;
    let sizes: Vec<_> = functions.iter_local().map(|(id, function)| (id, function.size())).collect();
    for (id, size) in sizes {
        if let Some(name) = &mut functions.get_mut(id).name {
            *name = format!("{} {size:06} {name}", kind(name));
        }
    }
}

/// A function's path without its type arguments. A trait's method goes by the trait, whichever type it is of.
fn kind(name: &str) -> String {
    let (mut path, mut depth, mut kept_depth) = (String::new(), 0, i32::from(name.starts_with('<')));
    for character in name.replace("->", "").chars() {
        match character {
            '<' => depth += 1,
            '>' => (depth, kept_depth) = (depth - 1, kept_depth.min(depth - 1)),
            _ if depth <= kept_depth => path.push(character),
            _ => {}
        }
    }
    path.rsplit(" as ").next().unwrap_or_default().to_owned()
}
