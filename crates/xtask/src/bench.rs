//! The parts of `cargo xtask bench`. They measure, and judge nothing but that the outputs are right.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};

use crate::shell::{self, command, output, root};
use crate::{checks, tools};

const PEER: &str = "target/peer";
/// Where Debian's packages put Go libraries.
const GO_PATH: &str = "/usr/share/gocode";

pub(crate) fn run(part: Option<&str>) -> Result<()> {
    match part {
        Some("speed") => {
            build_peer().and_then(|()| shell::run(&mut command(&format!("node tests/bench/compare.mjs {PEER} pkg"))))
        }
        Some("scaling") => {
            shell::run(&mut command("node tests/bench/scaling.mjs"))?;
            shell::run(&mut command("node tests/bench/what-if.mjs"))
        }
        Some("limits") => {
            shell::run(&mut command("cargo build --release --package wadi-cli"))?;
            shell::run(&mut command("node tests/bench/limits.mjs"))
        }
        Some("editor") => {
            shell::run(&mut command("cargo build --release --package wadi-cli"))?;
            shell::run(&mut command("node tests/bench/editor.mjs target/release/wadi"))
        }
        Some("page") => {
            checks::browser(&["tests/browser/first-load.bench.js".into(), "tests/browser/keystroke.bench.js".into()])
        }
        Some(other) => bail!("there is no part `{other}`; the parts are speed, scaling, limits, editor and page"),
        None => ["speed", "scaling", "limits", "editor", "page"].into_iter().try_for_each(|part| run(Some(part))),
    }
}

/// Builds the baseline, Go's own `text/template`, natively and as wasm.
fn build_peer() -> Result<()> {
    let sprig = Path::new(GO_PATH).join("src/github.com/Masterminds/sprig");
    ensure!(sprig.exists(), "the baseline needs sprig: install Debian's golang-github-masterminds-sprig-dev");
    let (programs, peer) = (tools::go_programs()?, root().join(PEER));
    let go = |line: &str| {
        let mut go = std::process::Command::new(programs.join("go"));
        go.args(line.split_whitespace()).current_dir("tests/bench/peer");
        go.envs([("GO111MODULE", "off"), ("GOPATH", GO_PATH), ("CGO_ENABLED", "0")]);
        go
    };
    fs::create_dir_all(&peer)?;
    shell::run(&mut go("vet"))?;
    shell::run(go("build -o").arg(peer.join("peer")))?;
    shell::run(
        go("build")
            .arg("-ldflags=-s -w")
            .arg("-o")
            .arg(peer.join("peer.wasm"))
            .envs([("GOOS", "js"), ("GOARCH", "wasm")]),
    )?;
    let go_root = output(&mut go("env GOROOT")).context("Go does not say where it is installed")?;
    fs::copy(Path::new(&go_root).join("lib/wasm/wasm_exec.js"), peer.join("wasm_exec.cjs"))?;
    Ok(())
}
