//! Builds the site in `dist/` and the npm package in `pkg/`.
//!
//! Trunk builds the page and copies `target/site/assets`, where the engine and the scripts are put first.

use std::fs;
use std::path::Path;

use anyhow::{Result, ensure};
use pico_args::Arguments;

use crate::engine::Engine;
use crate::release::{self, bundle};
use crate::shell::{empty_folder, files_under, run};
use crate::tools::{self, WasmTools};

const ASSETS: &str = "target/site/assets";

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
fn build_package(tools: &WasmTools) -> Result<()> {
    // wasm-opt would gain no speed, and its inlining doubles the time to the first render.
    Engine::COMPLETE.build(tools)?;
    let package = Path::new("pkg");
    empty_folder(package)?;
    fs::copy(Path::new(Engine::COMPLETE.folder).join("wadi.js"), package.join("bindings.js"))?;
    let others = [
        &format!("{}/wadi_bg.wasm", Engine::COMPLETE.folder),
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
    Engine::LIGHT.build(tools)?;
    Engine::LIGHT.shrink(tools)?;
    Engine::LIGHT.copy_to(&Path::new(ASSETS).join("light"))?;
    build_package(tools)?;
    Engine::COMPLETE.copy_to(&Path::new(ASSETS).join("complete"))
}

fn add_quick_engine(tools: &WasmTools, fresh: bool) -> Result<()> {
    if fresh || !Path::new(Engine::QUICK.folder).exists() {
        Engine::QUICK.build(tools)?;
    }
    Engine::QUICK.copy_to(&Path::new(ASSETS).join("light"))
}
