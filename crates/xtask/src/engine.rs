//! The three builds of the engine as WebAssembly.

use std::fs;
use std::path::Path;

use anyhow::Result;

use crate::shell::{empty_folder, run};
use crate::tools::{WASM_TARGET, WasmTools};

/// Room for the engine's own depth limits to be reached before the stack's end is.
const STACK_BYTES: usize = 8 << 20;
/// What Rust emits by default, which wasm-opt must be told of.
const WASM_FEATURES: &str = "--enable-bulk-memory --enable-multivalue --enable-mutable-globals \
    --enable-nontrapping-float-to-int --enable-reference-types --enable-sign-ext";

pub(crate) struct Engine {
    pub(crate) folder: &'static str,
    profile: &'static str,
    cargo_flags: &'static str,
    rustc_flags: &'static str,
    bindgen_flags: &'static str,
}

impl Engine {
    /// For `--quick`.
    pub(crate) const QUICK: Self =
        Self { folder: "target/site/quick", profile: "quick", cargo_flags: "", rustc_flags: "", bindgen_flags: "" };

    /// It keeps its functions' names, which wasm-opt needs and then removes itself.
    pub(crate) const LIGHT: Self =
        Self { folder: "target/site/light", profile: "page", cargo_flags: "--no-default-features", ..Self::QUICK };

    /// With SIMD, moving a struct takes a few instructions rather than a call out of the module.
    pub(crate) const COMPLETE: Self = Self {
        folder: "target/site/complete",
        profile: "engine",
        cargo_flags: "",
        rustc_flags: "-C target-feature=+simd128",
        bindgen_flags: "--remove-name-section",
    };

    pub(crate) fn build(&self, tools: &WasmTools) -> Result<()> {
        let Self { folder, profile, cargo_flags, rustc_flags, bindgen_flags } = self;
        run(&mut tools.command(&format!(
            "cargo rustc --package wadi-wasm --lib --crate-type cdylib --target {WASM_TARGET} --profile {profile} \
             {cargo_flags} -- -C link-arg=-zstack-size={STACK_BYTES} {rustc_flags}"
        )))?;
        empty_folder(Path::new(folder))?;
        run(&mut tools.command(&format!(
            "wasm-bindgen target/wasm/{WASM_TARGET}/{profile}/wadi_wasm.wasm --target web --out-name wadi \
             --out-dir {folder} {bindgen_flags}"
        )))
    }

    pub(crate) fn shrink(&self, tools: &WasmTools) -> Result<()> {
        // Like functions side by side, and none merged into its caller, compress best.
        let passes = "-Oz --one-caller-inline-max-function-size=0 --reorder-functions-by-name";
        let module = format!("{}/wadi_bg.wasm", self.folder);
        run(&mut tools.command(&format!("wasm-opt {passes} {WASM_FEATURES} {module} -o {module}")))
    }

    pub(crate) fn copy_to(&self, destination: &Path) -> Result<()> {
        fs::create_dir_all(destination)?;
        for file in ["wadi.js", "wadi_bg.wasm"] {
            fs::copy(Path::new(self.folder).join(file), destination.join(file))?;
        }
        Ok(())
    }
}
