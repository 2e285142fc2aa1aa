//! Compiles the page and the engine to WebAssembly, each with the script that loads it.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;

use crate::shell::{command, run, side_by_side};
use crate::tools::{WASM_TARGET, WasmTools};

/// What the compiler emits, which wasm-opt must be told of.
const WASM_FEATURES: &str = "--enable-bulk-memory --enable-multivalue --enable-mutable-globals \
    --enable-nontrapping-float-to-int --enable-reference-types --enable-sign-ext --enable-simd";
/// No function is merged into its caller, since a browser compiles a function whole at its first call. The skipped passes
/// make a module shorter but less regular, and so larger once compressed. `wadi-bindgen` has named the functions for sorting.
const SHRINKING: &str = "--low-memory-unused --one-caller-inline-max-function-size=0 \
    --skip-pass=code-folding --skip-pass=local-cse --skip-pass=merge-similar-functions --skip-pass=simplify-locals \
    --flatten --rereloop -Oz -Oz --reorder-functions-by-name";
/// Both are always named, so that their dependencies get the same features and are compiled once.
const PACKAGES: &str = "--package wadi-web --package wadi-wasm";

/// A module, by the file that cargo writes and by its name in the site.
pub(crate) struct Module {
    compiled: &'static str,
    name: &'static str,
    passes: &'static str,
}

pub(crate) const ENGINE: Module = Module { compiled: "wadi_wasm.wasm", name: "wadi", passes: SHRINKING };
/// The same source as [`ENGINE`], compiled for speed. wasm-opt only takes the functions' names out.
pub(crate) const PACKAGE_ENGINE: Module = Module { name: "package", passes: "--strip-debug", ..ENGINE };
pub(crate) const RARE: Module = Module { compiled: "wadi_rare.wasm", name: "rare", ..ENGINE };
pub(crate) const PAGE: Module = Module { compiled: "page.wasm", name: "page", ..ENGINE };
pub(crate) const TRANSFER: Module = Module { compiled: "transfer.wasm", name: "transfer", ..ENGINE };

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Profile {
    Site,
    Quick,
}

impl Profile {
    fn name(self) -> &'static str {
        match self {
            Self::Site => "site",
            Self::Quick => "quick",
        }
    }

    /// Where the finished modules lie.
    fn folder(self) -> PathBuf {
        Path::new("target/modules").join(self.name())
    }

    fn cargo(self, tools: &WasmTools, targets: &str) -> Command {
        let name = self.name();
        let mut cargo =
            tools.command(&format!("cargo build {PACKAGES} {targets} --target {WASM_TARGET} --profile {name}"));
        if self == Self::Site {
            cargo.args(["--config", ".cargo/for-size.toml"]).env("RUSTC_BOOTSTRAP", "1");
        }
        cargo
    }

    /// Builds the site's modules. It can keep the engine of the last build, if there is one.
    pub(crate) fn build(self, keeps_engine: bool) -> Result<()> {
        let tools = WasmTools::install()?;
        if self == Self::Site {
            tools.install_std_source()?;
        }
        let targets = if keeps_engine && RARE.binary(self).exists() { "--bins" } else { "--bins --lib" };
        side_by_side(
            || run(self.cargo(&tools, targets).args(["--package", "wadi-rare"])),
            || {
                run(&mut command("cargo build --quiet --package wadi-bindgen"))?;
                if self == Self::Site { tools.install_binaryen() } else { Ok(()) }
            },
        )?;
        side_by_side(
            || ENGINE.finish(self, &tools),
            || [PAGE, TRANSFER, RARE].iter().try_for_each(|module| module.finish(self, &tools)),
        )
    }
}

pub(crate) fn build_package_engine() -> Result<()> {
    let tools = WasmTools::install()?;
    run(&mut Profile::Site.cargo(&tools, "--lib --config .cargo/for-speed.toml"))?;
    PACKAGE_ENGINE.finish(Profile::Site, &tools)
}

impl Module {
    pub(crate) fn script(&self, profile: Profile) -> PathBuf {
        profile.folder().join(format!("{}.js", self.name))
    }

    pub(crate) fn binary(&self, profile: Profile) -> PathBuf {
        profile.folder().join(format!("{}_bg.wasm", self.name))
    }

    /// Binds and shrinks what cargo wrote, unless that has been done since.
    fn finish(&self, profile: Profile, tools: &WasmTools) -> Result<()> {
        let compiled = Path::new("target/wasm").join(WASM_TARGET).join(profile.name()).join(self.compiled);
        let (binary, bound) = (self.binary(profile), profile.folder().join("bound"));
        let modified = |path: &Path| fs::metadata(path).and_then(|file| file.modified()).ok();
        if modified(&binary) > modified(&compiled) {
            return Ok(());
        }
        let sorting = (profile == Profile::Site).then_some("--sortable");
        run(command("target/debug/wadi-bindgen").arg(compiled).arg(&bound).arg(self.name).args(sorting))?;
        let in_bound = |path: &Path| bound.join(path.file_name().unwrap_or_default());
        fs::rename(in_bound(&self.script(profile)), self.script(profile))?;
        match profile {
            Profile::Quick => Ok(fs::rename(in_bound(&binary), binary)?),
            Profile::Site => {
                let mut shrink = tools.command(&format!("wasm-opt {} {WASM_FEATURES}", self.passes));
                run(shrink.arg(in_bound(&binary)).arg("-o").arg(binary))
            }
        }
    }
}
