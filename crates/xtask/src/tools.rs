//! Finds the tools that the tasks need, and installs those that are absent into the user's cache folder.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result, ensure};

use crate::shell::{command, output, run};

pub(crate) const WASM_TARGET: &str = "wasm32-unknown-unknown";
const CONDA_RUST: [&str; 2] = ["rust=1.96", "rust-std-wasm32-unknown-unknown=1.96"];
const PYTHON_LINTERS: [&str; 2] = ["ruff", "mypy"];

/// The programs that build WebAssembly.
pub(crate) struct WasmTools {
    cache: PathBuf,
    /// The conda prefix is put on the path but never activated, since its linker would tie native programs to it.
    path: OsString,
}

impl WasmTools {
    pub(crate) fn install() -> Result<Self> {
        let cache = cache_folder()?;
        let inherited = env::var_os("PATH").unwrap_or_default();
        let folders = [cache.join("bin"), cache.join("conda/bin")].into_iter().chain(env::split_paths(&inherited));
        let tools = Self { path: env::join_paths(folders)?, cache };
        tools.install_target()?;
        Ok(tools)
    }

    /// A command that sees these tools. Its compiler may not be the native one, so it has its own target folder.
    pub(crate) fn command(&self, line: &str) -> Command {
        let mut command = command(line);
        command.env("PATH", &self.path).env("CARGO_TARGET_DIR", "target/wasm").env_remove("CARGO");
        command
    }

    fn has_target(&self) -> bool {
        let libraries = output(self.command("rustc --print target-libdir --target").arg(WASM_TARGET));
        libraries.is_some_and(|folder| Path::new(&folder).exists())
    }

    fn install_target(&self) -> Result<()> {
        if self.has_target() || run(command("rustup target add").arg(WASM_TARGET)).is_ok() && self.has_target() {
            return Ok(());
        }
        self.conda_install(&CONDA_RUST).with_context(|| {
            format!("Rust's {WASM_TARGET} target is needed, and neither rustup nor conda-forge could supply it")
        })
    }

    fn has_std_source(&self) -> bool {
        let root = output(&mut self.command("rustc --print sysroot"));
        root.is_some_and(|root| Path::new(&root).join("lib/rustlib/src/rust/library").exists())
    }

    pub(crate) fn install_std_source(&self) -> Result<()> {
        if self.has_std_source() || run(&mut command("rustup component add rust-src")).is_ok() && self.has_std_source()
        {
            return Ok(());
        }
        self.conda_install(&[CONDA_RUST[0], CONDA_RUST[1], "rust-src=1.96"])
            .context("Rust's component rust-src is needed, and neither rustup nor conda-forge could supply it")
    }

    /// Takes conda-forge's build where that is to be had, as compiling takes minutes.
    pub(crate) fn install_binaryen(&self) -> Result<()> {
        if output(&mut self.command("wasm-opt --version")).is_some() || self.conda_install(&["binaryen"]).is_ok() {
            return Ok(());
        }
        run(command("cargo install wasm-opt --locked --root").arg(&self.cache))
            .context("wasm-opt is needed; put it on PATH")
    }

    fn conda_install(&self, packages: &[&str]) -> Result<()> {
        conda_install(&self.cache.join("conda"), packages)
    }
}

fn conda_install(prefix: &Path, packages: &[&str]) -> Result<()> {
    let mut managers = ["micromamba", "mamba", "conda"].into_iter();
    let manager = managers.find(|name| is_installed(name)).context("micromamba, mamba or conda is not on PATH")?;
    let verb = if prefix.join("conda-meta").exists() { "install" } else { "create" };
    run(command(&format!("{manager} {verb} -y -q -c conda-forge -p")).arg(prefix).args(packages))
}

/// The folder with the programs of the Go that Nomad is built with.
pub(crate) fn go_programs() -> Result<PathBuf> {
    let prefix = cache_folder()?.join("go");
    if !prefix.join("bin/go").exists() {
        conda_install(&prefix, &["go-nocgo=1.26"])?;
    }
    Ok(prefix.join("bin"))
}

/// A command of `actionlint` or of `shellcheck`, which it calls too.
pub(crate) fn workflow_linter(line: &str) -> Result<Command> {
    let prefix = cache_folder()?.join("workflows");
    if !prefix.join("bin/actionlint").exists() {
        conda_install(&prefix, &["actionlint", "shellcheck"])?;
    }
    let inherited = env::var_os("PATH").unwrap_or_default();
    let mut linter = command(line);
    linter.env("PATH", env::join_paths([prefix.join("bin")].into_iter().chain(env::split_paths(&inherited)))?);
    Ok(linter)
}

/// Installs the npm packages unless they are those of the lock file already.
pub(crate) fn install_npm_packages() -> Result<()> {
    ensure!(is_installed("npm"), "Node.js 20 or later, with npm, is needed; install it and run this again");
    let stamp = "node_modules/.installed-from";
    let lock = fs::read("package-lock.json")?;
    if fs::read(stamp).ok().as_ref() != Some(&lock) {
        run(&mut command("npm ci --ignore-scripts --no-audit --no-fund"))?;
        fs::write(stamp, lock)?;
    }
    Ok(())
}

/// A command of one of the npm packages.
pub(crate) fn npm_command(line: &str) -> Command {
    command(&format!("node_modules/.bin/{line}"))
}

/// A command of one of the Python linters, which get an environment of their own.
pub(crate) fn python_linter(line: &str) -> Result<Command> {
    let environment = cache_folder()?.join("python");
    let programs = environment.join("bin");
    if !PYTHON_LINTERS.iter().all(|linter| programs.join(linter).exists()) {
        run(command("python3 -m venv").arg(&environment)).context("Python 3, with its venv module, is needed")?;
        run(Command::new(programs.join("pip")).args(["install", "--quiet"]).args(PYTHON_LINTERS))?;
    }
    let mut linter = Command::new(programs.join("python"));
    linter.arg("-m").args(line.split_whitespace());
    Ok(linter)
}

/// The build without a window's code comes first, since it runs the tests with a third less work.
pub(crate) fn chromium() -> Result<PathBuf> {
    browser("CHROMIUM", &["chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"])
}

pub(crate) fn firefox() -> Result<PathBuf> {
    browser("FIREFOX", &["firefox-esr", "firefox"])
}

/// A browser for the tests: the one that a variable names, or the first on the path.
fn browser(variable: &str, programs: &[&str]) -> Result<PathBuf> {
    let path = env::var_os("PATH").unwrap_or_default();
    let on_path = |name| env::split_paths(&path).map(|folder| folder.join(name)).find(|file| file.is_file());
    let found = env::var_os(variable).map(PathBuf::from).or_else(|| programs.iter().find_map(on_path));
    found.with_context(|| format!("the browser tests need one of {programs:?} on PATH, or its path in {variable}"))
}

fn is_installed(program: &str) -> bool {
    output(Command::new(program).arg("--version")).is_some()
}

fn cache_folder() -> Result<PathBuf> {
    let chosen = env::var_os("XDG_CACHE_HOME").map(PathBuf::from);
    let cache = chosen.or_else(|| Some(env::home_dir()?.join(".cache"))).context("set HOME or XDG_CACHE_HOME")?;
    Ok(cache.join("wadi"))
}
