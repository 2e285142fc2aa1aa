//! The stages of `cargo xtask test`.

use std::ffi::OsString;
use std::path::Path;
use std::process::Command;

use anyhow::{Result, bail};

use crate::server::Server;
use crate::shell::{self, command, files_under};
use crate::site::{self, Build};
use crate::tools::{self, WASM_TARGET, WasmTools};

const CARGO_TEST: &str = "cargo test --workspace --exclude wadi-bindgen";

/// Runs one stage, or all. `files` narrows a stage of Node tests.
pub(crate) fn run(stage: Option<&str>, build: Build, files: &[OsString]) -> Result<()> {
    match stage {
        Some("lint") => lint(),
        Some("rust") => rust(),
        Some("oracle") => oracle(),
        Some("install") => site::build(build).and_then(|()| shell::run(&mut node_tests("tests/install", files)?)),
        Some("package") => site::build(build).and_then(|()| package(files)),
        Some("browser") => site::build_site(build).and_then(|()| browser(files)),
        Some(other) => {
            bail!("there is no stage `{other}`; the stages are lint, rust, package, browser, oracle and install")
        }
        None if !files.is_empty() => bail!("unexpected argument {:?}", files[0]),
        None => all(build),
    }
}

/// Linking the site and waiting for a browser leave a core idle, so the other stages run meanwhile.
fn all(build: Build) -> Result<()> {
    // Asked first, so that a missing browser is not news after the long build.
    tools::chromium().and(tools::firefox())?;
    // Or both sides would install these at once.
    tools::install_npm_packages()?;
    WasmTools::install()?;
    let xtask = std::env::current_exe()?;
    shell::side_by_side(
        || {
            site::build_site(build)?;
            shell::side_by_side(|| browser(&[]), || site::build_package(build))?;
            package(&[])
        },
        || {
            ["lint", "rust"]
                .into_iter()
                .try_for_each(|stage| shell::run_aside(Command::new(&xtask).args(["test", stage])))
        },
    )
}

fn lint() -> Result<()> {
    shell::run(&mut command("cargo fmt --all --check"))?;
    // Each crate is checked once: the page for the browser, and the rest for this machine.
    shell::run(&mut command("cargo clippy --workspace --exclude wadi-web --all-targets -- -D warnings"))?;
    let for_browser = format!("cargo clippy --package wadi-web --all-targets --target {WASM_TARGET} -- -D warnings");
    shell::run(&mut WasmTools::install()?.command(&for_browser))?;
    tools::install_npm_packages()?;
    shell::run(&mut tools::npm_command("eslint --max-warnings 0"))?;
    shell::run(&mut tools::npm_command("tsc"))?;
    shell::run(&mut tools::npm_command("tsc --project web/offline"))?;
    shell::run(&mut tools::workflow_linter("actionlint")?)?;
    shell::run(&mut tools::workflow_linter("shellcheck .ci/run crates/wadi-cli/finish-release.sh")?)?;
    for line in ["ruff check tests/oracle", "ruff format --check tests/oracle", "mypy --strict tests/oracle"] {
        shell::run(&mut tools::python_linter(line)?)?;
    }
    Ok(())
}

fn rust() -> Result<()> {
    shell::run(&mut command(CARGO_TEST))
}

/// The tests that need real Nomad, Consul and Vault. Those need root, so a whole run leaves this stage out.
fn oracle() -> Result<()> {
    shell::run(&mut command(&format!("{CARGO_TEST} --test stores real_commands -- --ignored --test-threads=1")))
}

fn package(files: &[OsString]) -> Result<()> {
    shell::run(&mut node_tests("tests/package", files)?)
}

pub(crate) fn browser(files: &[OsString]) -> Result<()> {
    tools::install_npm_packages()?;
    // A sub-path, because the site must work wherever it is put.
    let server = Server::bind(0, "/tools/wadi/")?;
    let mut tests = node_tests("tests/browser", files)?;
    tests.env("WADI_URL", server.url()).env("CHROMIUM", tools::chromium()?).env("FIREFOX", tools::firefox()?);
    std::thread::spawn(|| server.run());
    shell::run(&mut tests)
}

fn node_tests(folder: &str, chosen: &[OsString]) -> Result<Command> {
    let mut node = command("node --test --test-concurrency=1 --test-reporter=spec");
    if chosen.is_empty() {
        let all = files_under(Path::new(folder))?;
        node.args(all.iter().filter(|file| file.to_string_lossy().contains(".test.")));
    }
    node.args(chosen);
    Ok(node)
}
