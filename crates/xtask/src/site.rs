//! Builds the site in `dist/` and the npm package in `pkg/`.

use std::fs;
use std::path::Path;

use anyhow::{Result, ensure};
use pico_args::Arguments;

use crate::release::{self, bundle};
use crate::shell::{command, copy_into, empty_folder, files_under, run};
use crate::tools;
use crate::wasm::{self, ENGINE, PACKAGE_ENGINE, PAGE, Profile, RARE, TRANSFER};

const ASSETS: &str = "dist/assets";

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Build {
    Release,
    Quick { fresh_engine: bool },
    Skip,
}

impl Build {
    pub(crate) fn from_arguments(arguments: &mut Arguments) -> Option<Self> {
        if arguments.contains("--no-build") {
            Some(Self::Skip)
        } else if arguments.contains("--quick") {
            Some(Self::Quick { fresh_engine: arguments.contains("--engine") })
        } else {
            arguments.contains("--release").then_some(Self::Release)
        }
    }
}

/// Builds the site, and for a release the package too.
pub(crate) fn build(build: Build) -> Result<()> {
    build_site(build).and_then(|()| build_package(build))
}

pub(crate) fn build_site(build: Build) -> Result<()> {
    let profile = match build {
        Build::Release => Profile::Site,
        Build::Quick { .. } => Profile::Quick,
        Build::Skip => {
            ensure!(Path::new("dist/index.html").exists(), "there is no site yet; run `cargo xtask dist`");
            return Ok(());
        }
    };
    tools::install_npm_packages()?;
    profile.build(build == Build::Quick { fresh_engine: false })?;
    write_site(profile)
}

fn write_site(profile: Profile) -> Result<()> {
    empty_folder(Path::new("dist"))?;
    let modules = [ENGINE, RARE, PAGE, TRANSFER];
    copy_into(Path::new(ASSETS), modules.iter().map(|module| module.binary(profile)).chain(["web/icon.svg".into()]))?;
    let scripts = modules.map(|module| module.script(profile).display().to_string()).join(" ");
    bundle(
        &format!("{scripts} --format=esm --external:./bridge.js --log-override:duplicate-object-key=silent"),
        ASSETS,
    )?;
    copy_into(Path::new("dist"), files_under(Path::new("web/pages"))?)?;
    // The editor's aids are split off. Whatever else scripts have in common is too small to be worth a request.
    bundle("web/bridge/bridge.ts --format=esm --splitting --chunk-names=[name]", ASSETS)?;
    bundle("web/bridge/boot.ts web/bridge/worker.ts web/bridge/hub.ts --format=esm --external:./page.js", ASSETS)?;
    bundle("web/styles/page.css web/styles/pitfalls.css --loader:.svg=dataurl", ASSETS)?;
    bundle("web/embed/embed.ts", "dist")?;
    release::finish()
}

/// It takes the module of rare functions from the site's build, which comes first.
pub(crate) fn build_package(build: Build) -> Result<()> {
    if build != Build::Release {
        return Ok(());
    }
    wasm::build_package_engine()?;
    let package = Path::new("pkg");
    empty_folder(package)?;
    copy_into(package, files_under(Path::new("crates/wadi-wasm/package"))?)?;
    copy_into(package, ["LICENSE-APACHE", "LICENSE-MIT", "crates/wadi-scenario/scenario.schema.json"].map(Into::into))?;
    run(&mut command("node crates/wadi-wasm/types.mjs pkg/types.d.ts"))?;
    // One script loads faster than three.
    let bindings = [package.join("bindings.js"), package.join("rare.js")];
    fs::copy(PACKAGE_ENGINE.script(Profile::Site), &bindings[0])?;
    fs::copy(RARE.script(Profile::Site), &bindings[1])?;
    bundle("pkg/wadi.js --format=esm --allow-overwrite", "pkg")?;
    bindings.iter().try_for_each(fs::remove_file)?;
    // A program hands `init` one file, so that file carries the other module.
    let [mut engine, rare] = [fs::read(PACKAGE_ENGINE.binary(Profile::Site))?, fs::read(RARE.binary(Profile::Site))?];
    engine.extend(custom_section("rare", &rare)?);
    Ok(fs::write(package.join("wadi_bg.wasm"), engine)?)
}

/// A named section of a WebAssembly module, which an engine keeps and does not run.
fn custom_section(name: &str, contents: &[u8]) -> Result<Vec<u8>> {
    let with_length = |bytes: &[u8]| -> Result<Vec<u8>> {
        let mut written = Vec::new();
        leb128::write::unsigned(&mut written, bytes.len() as u64)?;
        Ok([&written, bytes].concat())
    };
    Ok([vec![0], with_length(&[&with_length(name.as_bytes())?, contents].concat())?].concat())
}
