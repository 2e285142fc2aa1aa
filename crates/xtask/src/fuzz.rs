//! Runs one target of `wadi-fuzz` under libFuzzer, starting from the conformance cases.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, bail};
use serde_json::Value;

use crate::shell::{self, command, files_under, output};

/// Coverage counters work on stable Rust. Overflow checks turn a silent wrap into a finding.
const FLAGS: &str = "--cfg fuzzing -Cpasses=sancov-module -Cllvm-args=-sanitizer-coverage-level=3 \
    -Cllvm-args=-sanitizer-coverage-inline-8bit-counters -Cllvm-args=-sanitizer-coverage-pc-table -Coverflow-checks";

pub(crate) fn run(target: &str, seconds: u64) -> Result<()> {
    let corpus = Path::new("target/fuzz/corpus").join(target);
    fs::create_dir_all(&corpus)?;
    for (index, seed) in seeds(target)?.iter().enumerate() {
        fs::write(corpus.join(format!("seed-{index}")), seed)?;
    }
    let names =
        ["template", "hcl"].map(|language| fs::read_to_string(format!("tests/conformance/{language}-functions.txt")));
    let words: String = names
        .into_iter()
        .flatten()
        .flat_map(|names| names.lines().map(|name| format!("\" {name} \"\n")).collect::<Vec<_>>())
        .collect();
    fs::write("target/fuzz/words", words)?;

    // Naming the target keeps the flags away from build scripts and macros.
    let host = output(&mut command("rustc --print host-tuple")).context("rustc does not name its host")?;
    let build = format!(
        "cargo build --package wadi-fuzz --features libfuzzer --profile fuzz --target {host} --target-dir target/fuzz"
    );
    shell::run(command(&build).env("RUSTFLAGS", FLAGS))?;
    let findings = format!("crates/wadi-fuzz/inputs/{target}/");
    fs::create_dir_all(&findings)?;
    let fuzz = format!(
        "target/fuzz/{host}/fuzz/wadi-fuzz -max_total_time={seconds} -max_len=4096 -timeout=60 -rss_limit_mb=2048 \
         -report_slow_units=60 -dict=target/fuzz/words -fork=1 -ignore_crashes=1 -artifact_prefix={findings}"
    );
    shell::run(command(&fuzz).arg(corpus).env("WADI_FUZZ_TARGET", target))
}

fn seeds(target: &str) -> Result<Vec<String>> {
    let mut scenarios = Vec::new();
    for suite in files_under(Path::new("tests/conformance"))?
        .iter()
        .filter(|path| path.extension().is_some_and(|ending| ending == "jsonl"))
    {
        for line in fs::read_to_string(suite)?.lines() {
            scenarios.push(serde_json::from_str::<Value>(line)?["scenario"].take());
        }
    }
    let file = |name: &'static str| scenarios.iter().filter_map(move |scenario| scenario["files"][name].as_str());
    let pack = |scenario: &Value| {
        let files = scenario["files"].as_object().filter(|_| scenario["mode"] == "pack")?;
        Some(files.iter().filter_map(|(name, text)| Some(format!("{name}\n{}\0", text.as_str()?))).collect())
    };
    Ok(match target {
        "template" => file("main.tpl").map(String::from).collect(),
        "decoders" => {
            file("main.tpl").flat_map(|text| text.split(['`', '"']).skip(1).step_by(2)).map(String::from).collect()
        }
        "job" => file("job.nomad.hcl").map(String::from).collect(),
        "pack" => scenarios.iter().filter_map(pack).collect(),
        "import" => {
            let exports = files_under(Path::new("crates/wadi-stores/tests/stores/recorded"))?
                .into_iter()
                .filter_map(|path| fs::read_to_string(path).ok());
            exports.chain(scenarios.iter().step_by(20).map(Value::to_string)).collect()
        }
        other => bail!("there is no target `{other}`; the targets are template, decoders, job, pack and import"),
    })
}
