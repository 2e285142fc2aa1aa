//! Looks for differences between Wadi and Nomad, with seeded random templates.

mod grammar;

use std::fs;
use std::io::Write;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, bail, ensure};
use serde_json::{Value, json};

use crate::{oracle, shell};
use grammar::Generator;

const GRAMMAR: &str = "tests/oracle/grammar.txt";
const STORES: &str = "tests/oracle/stores.json";
const DIFFERENCES: &str = "target/differences.jsonl";
const WADI: &str = "target/debug/wadi";
const PROBES_PER_TEMPLATE: usize = 4;
/// The address that Wadi prints for every pointer, in the bases that `printf` has. Real ones differ from run to run.
const ADDRESS: [&str; 5] =
    ["c000100000", "C000100000", "824634769408", "14000004000000", "1100000000000000000100000000000000000000"];

/// Which templates to make.
pub(crate) struct Hunt {
    pub(crate) seed: u64,
    pub(crate) count: usize,
    /// Every probe mentions one of these, unless there are none.
    pub(crate) mentions: Vec<String>,
}

impl Hunt {
    fn probes<'h>(&'h self, grammar: &'h str) -> Result<impl Iterator<Item = String> + 'h> {
        if let Some(word) = self.mentions.iter().find(|word| !grammar.contains(*word)) {
            bail!("{GRAMMAR} does not mention `{word}`");
        }
        let mut generator = Generator::new(grammar, self.seed)?;
        let is_wanted =
            |probe: &String| self.mentions.is_empty() || self.mentions.iter().any(|word| probe.contains(word));
        Ok(std::iter::repeat_with(move || generator.probe()).filter(is_wanted))
    }
}

/// Prints probes, without running anything.
pub(crate) fn print_probes(hunt: &Hunt) -> Result<()> {
    let grammar = fs::read_to_string(GRAMMAR)?;
    hunt.probes(&grammar)?.take(hunt.count).try_for_each(|probe| Ok(writeln!(std::io::stdout(), "{probe}")?))
}

/// Runs the templates through Wadi and the oracle, and keeps those on which they differ as recorded cases.
pub(crate) fn run(hunt: &Hunt) -> Result<()> {
    let &Hunt { seed, count, .. } = hunt;
    shell::run(&mut shell::command("cargo build --package wadi-cli"))?;
    let cases = make_cases(hunt)?;
    let recorded =
        exchange(oracle::command().arg("-"), &cases.iter().map(|case| format!("{case}\n")).collect::<String>())?;
    ensure!(recorded.lines().count() == count, "the oracle failed");
    let (mut differences, mut judged) = (Vec::new(), 0);
    for line in recorded.lines() {
        let case: Value = serde_json::from_str(line)?;
        let (expected, report) = (&case["expect"], render(&case["scenario"])?);
        if expected["status"] == "unrecorded" {
            continue;
        }
        judged += 1;
        if let Some(field) = differing_field(expected, &report) {
            let shown = |outcome: &Value| {
                format!(
                    "{} {}",
                    outcome[field],
                    outcome["message"].as_str().filter(|_| field == "status").unwrap_or("")
                )
            };
            let template = case["scenario"]["files"]["main.tpl"].as_str().unwrap_or_default();
            println!("{}\n{template}\n  Nomad: {}\n  Wadi:  {}\n", case["name"], shown(expected), shown(&report));
            differences.push(format!("{line}\n"));
        }
    }
    fs::write(DIFFERENCES, differences.concat())?;
    let agreed = judged - differences.len();
    println!(
        "seed {seed}: {agreed} of {judged} agree ({:.2}%); the others are in {DIFFERENCES}",
        100.0 * agreed as f64 / judged as f64
    );
    Ok(())
}

/// A failure hides all output, so a probe that fails in Wadi gets a template of its own. The others share one.
fn make_cases(hunt: &Hunt) -> Result<Vec<Value>> {
    let grammar = fs::read_to_string(GRAMMAR)?;
    let stores: Value = serde_json::from_str(&fs::read_to_string(STORES)?)?;
    let scenario =
        |text: &str| json!({ "version": 1, "mode": "template", "files": { "main.tpl": text }, "stores": stores });
    let (mut probes, mut templates, mut waiting) = (hunt.probes(&grammar)?, Vec::new(), Vec::new());
    while templates.len() < hunt.count
        && let Some(probe) = probes.next()
    {
        let report = render(&scenario(&probe))?;
        if !can_be_judged(&report) {
            continue;
        } else if report["status"] != "rendered" {
            templates.push(probe);
            continue;
        }
        waiting.push(probe);
        if waiting.len() == PROBES_PER_TEMPLATE {
            let shared = std::mem::take(&mut waiting).join("\n");
            templates.extend(can_be_judged(&render(&scenario(&shared))?).then_some(shared));
        }
    }
    let case = |(index, text): (usize, &String)| json!({ "name": format!("hunt/{}-{index}", hunt.seed), "scenario": scenario(text) });
    Ok(templates.iter().enumerate().map(case).collect())
}

/// Not if it prints an address, nor past Wadi's limits: a map that holds itself would crash Nomad.
fn can_be_judged(report: &Value) -> bool {
    let outcome = format!("{} {}", report["files"], report["message"]);
    report["status"] != "unknown" && !ADDRESS.iter().any(|address| outcome.contains(address))
}

/// The conformance suite's rule: the recorded fields are equal, and the recorded message is part of the report's.
fn differing_field(expected: &Value, report: &Value) -> Option<&'static str> {
    let message = |outcome: &Value| outcome["message"].as_str().unwrap_or_default().to_owned();
    let unequal = ["status", "files", "missing"]
        .into_iter()
        .find(|field| expected.get(field).is_some_and(|value| *value != report[field]));
    unequal.or((!message(report).contains(&message(expected))).then_some("message"))
}

fn render(scenario: &Value) -> Result<Value> {
    let report = exchange(Command::new(WADI).args(["render", "--json", "-"]), &scenario.to_string())?;
    serde_json::from_str(&report).with_context(|| format!("Wadi gave no report for {}", scenario["files"]))
}

/// What a program prints once it has read all of `input`.
fn exchange(program: &mut Command, input: &str) -> Result<String> {
    let mut child = program.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
    child.stdin.take().context("the program has no input")?.write_all(input.as_bytes())?;
    Ok(String::from_utf8(child.wait_with_output()?.stdout)?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_report_must_match_the_recorded_fields_and_hold_the_message() {
        let recorded = json!({ "status": "failed", "message": "no such key" });
        let judge = |report| differing_field(&recorded, &report);
        assert_eq!(judge(json!({ "status": "failed", "files": {}, "message": "Failed: no such key" })), None);
        assert_eq!(judge(json!({ "status": "failed", "message": "no such map" })), Some("message"));
        assert_eq!(judge(json!({ "status": "rendered" })), Some("status"));
        let output = |text| json!({ "status": "rendered", "files": { "out": text } });
        assert_eq!(differing_field(&output("a"), &output("b")), Some("files"));
    }
}
