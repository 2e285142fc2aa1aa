//! Builds the site in `dist/` and the npm package in `pkg/`.
//!
//! Trunk builds the page and copies `target/site/assets`, where the engine and the scripts are put first.

use std::fs;
use std::path::Path;

use anyhow::{Result, ensure};
use pico_args::Arguments;

use crate::release::{self, bundle};
use crate::shell::{empty_folder, files_under, run};
use crate::tools::{self, WASM_TARGET, WasmTools};

const ASSETS: &str = "target/site/assets";
const COMPLETE: &str = "target/site/complete";
const ENGINE_FILES: [&str; 2] = ["wadi.js", "wadi_bg.wasm"];
/// Room for the engine's own depth limits to be reached before the stack's end is.
const ENGINE_STACK_BYTES: usize = 8 << 20;
/// What Rust emits by default, which wasm-opt must be told of.
const WASM_FEATURES: &str = "--enable-bulk-memory --enable-multivalue --enable-mutable-globals \
    --enable-nontrapping-float-to-int --enable-reference-types --enable-sign-ext";

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Build {
    Release,
    Quick { fresh_engine: bool },
    Skip,
}

impl Build {
    pub(crate) fn from_arguments(arguments: &mut Arguments) -> Self {
        if arguments.contains("--no-build") {
            Self::Skip
        } else if arguments.contains("--quick") {
            Self::Quick { fresh_engine: arguments.contains("--engine") }
        } else {
            Self::Release
        }
    }
}

pub(crate) fn build(build: Build) -> Result<()> {
    if build == Build::Skip {
        ensure!(Path::new("dist/index.html").exists(), "there is no site yet; run `cargo xtask dist`");
        return Ok(());
    }
    tools::install_npm_packages()?;
    let tools = WasmTools::install()?;
    // Trunk runs offline so that it downloads no tools of its own, which keeps its cargo offline too.
    run(&mut tools.command("cargo fetch --quiet"))?;
    empty_folder(Path::new(ASSETS))?;
    let mut trunk = tools.command("trunk build --offline");
    if let Build::Quick { fresh_engine } = build {
        add_quick_engine(&tools, fresh_engine)?;
    } else {
        add_release_engines(&tools)?;
        trunk.arg("--release");
    }
    // The editor's aids are split off. Whatever else scripts have in common is too small to be worth a request.
    bundle("web/bridge/bridge.ts --format=esm --splitting --chunk-names=[name]", ASSETS)?;
    bundle("web/bridge/boot.ts web/bridge/worker.ts web/bridge/hub.ts --format=esm --external:./page.js", ASSETS)?;
    bundle("web/styles/page.css web/styles/pitfalls.css --loader:.svg=dataurl", ASSETS)?;
    run(&mut trunk)?;
    bundle("web/embed/embed.ts", "dist")?;
    release::finish()
}

/// Writes the complete engine to `pkg/`.
pub(crate) fn build_package(tools: &WasmTools) -> Result<()> {
    build_engine(tools, "engine", "", COMPLETE)?;
    // wasm-opt would gain no speed, and its inlining doubles the time to the first render.
    let package = Path::new("pkg");
    empty_folder(package)?;
    fs::copy(Path::new(COMPLETE).join("wadi.js"), package.join("bindings.js"))?;
    let others = [
        &format!("{COMPLETE}/wadi_bg.wasm"),
        "LICENSE-APACHE",
        "LICENSE-MIT",
        "crates/wadi-scenario/scenario.schema.json",
    ];
    for file in files_under(Path::new("crates/wadi-wasm/package"))?.into_iter().chain(others.map(Into::into)) {
        fs::copy(&file, package.join(file.file_name().unwrap_or_default()))?;
    }
    Ok(())
}

fn add_release_engines(tools: &WasmTools) -> Result<()> {
    let light = "target/site/light";
    build_engine(tools, "page", "--no-default-features", light)?;
    shrink(tools, light)?;
    add_engine(light, "light")?;
    build_package(tools)?;
    add_engine(COMPLETE, "complete")
}

fn add_quick_engine(tools: &WasmTools, fresh: bool) -> Result<()> {
    let quick = "target/site/quick";
    if fresh || !Path::new(quick).exists() {
        build_engine(tools, "quick", "", quick)?;
    }
    add_engine(quick, "light")
}

fn build_engine(tools: &WasmTools, profile: &str, features: &str, folder: &str) -> Result<()> {
    run(&mut tools.command(&format!(
        "cargo rustc --package wadi-wasm --lib --crate-type cdylib --target {WASM_TARGET} --profile {profile} \
         {features} -- -C link-arg=-zstack-size={ENGINE_STACK_BYTES}"
    )))?;
    empty_folder(Path::new(folder))?;
    // wasm-opt needs the names, and then removes them itself.
    let names = if folder == COMPLETE { "--remove-name-section" } else { "" };
    run(&mut tools.command(&format!(
        "wasm-bindgen target/wasm/{WASM_TARGET}/{profile}/wadi_wasm.wasm --target web --out-name wadi \
         --out-dir {folder} {names}"
    )))
}

fn shrink(tools: &WasmTools, folder: &str) -> Result<()> {
    // Like functions side by side, and none merged into its caller, compress best.
    let passes = "-Oz --one-caller-inline-max-function-size=0 --reorder-functions-by-name";
    run(&mut tools
        .command(&format!("wasm-opt {passes} {WASM_FEATURES} {folder}/wadi_bg.wasm -o {folder}/wadi_bg.wasm")))
}

fn add_engine(folder: &str, name: &str) -> Result<()> {
    let destination = Path::new(ASSETS).join(name);
    fs::create_dir_all(&destination)?;
    for file in ENGINE_FILES {
        fs::copy(Path::new(folder).join(file), destination.join(file))?;
    }
    Ok(())
}
