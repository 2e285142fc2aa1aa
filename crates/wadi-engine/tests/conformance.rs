//! Runs the cases in `tests/conformance`, whose results were recorded from the real tools.
//! `WADI_CASES=vault/,nomad/` runs only those whose names begin so.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use serde::Deserialize;
use wadi_scenario::{Content, Report, Scenario, Severity, Status};

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/conformance");
const FIX_ROUNDS: usize = 5;
/// A code that more mistakes than this draw explains none of them.
const MISTAKES_PER_CODE: usize = 5;

#[derive(Deserialize)]
struct Case {
    name: String,
    scenario: Scenario,
    expect: Expected,
    cause: Option<String>,
    wanted: Option<Expected>,
}

#[derive(Deserialize)]
struct Expected {
    status: Status,
    files: Option<BTreeMap<String, Content>>,
    env: Option<BTreeMap<String, BTreeMap<String, Content>>>,
    missing: Option<Vec<String>>,
    #[serde(default)]
    message: String,
    #[serde(default)]
    jobs: BTreeMap<String, Expected>,
}

fn read(path: &Path) -> String {
    std::fs::read_to_string(path).unwrap_or_else(|error| panic!("{}: {error}", path.display()))
}

fn cases() -> Vec<Case> {
    let prefixes = std::env::var("WADI_CASES").unwrap_or_default();
    let paths = std::fs::read_dir(FOLDER).expect("the cases are there").flatten().map(|entry| entry.path());
    let suites: Vec<_> =
        paths.filter(|path| path.extension().is_some_and(|ending| ending == "jsonl")).map(|path| read(&path)).collect();
    let parse = |line| serde_json::from_str::<Case>(line).unwrap_or_else(|error| panic!("{error}: {line}"));
    let all = suites.iter().flat_map(|suite| suite.lines()).map(parse);
    all.filter(|case| prefixes.split(',').any(|prefix| case.name.starts_with(prefix))).collect()
}

fn same<T: PartialEq + std::fmt::Debug>(field: &str, expected: Option<&T>, actual: &T) -> Result<(), String> {
    match expected {
        Some(expected) if expected != actual => Err(format!("{field}: want {expected:?}, got {actual:?}")),
        _ => Ok(()),
    }
}

fn compare(expected: &Expected, report: &Report) -> Result<(), String> {
    let message = report.message.as_deref().unwrap_or_default();
    same("status", Some(&expected.status), &report.status).map_err(|fault| format!("{fault} {message}"))?;
    let mut errors = report.diagnostics.iter().filter(|diagnostic| diagnostic.severity == Severity::Error).peekable();
    same("an error diagnostic", Some(&(report.status != Status::Rendered)), &errors.peek().is_some())?;
    same("files", expected.files.as_ref(), &report.files)?;
    same("env", expected.env.as_ref(), &report.env)?;
    same("missing", expected.missing.as_ref(), &report.missing)?;
    for (name, job) in &expected.jobs {
        compare(job, report.jobs.get(name).ok_or(format!("no job {name}"))?)?;
    }
    // HCL that is rejected on the same line counts as alike.
    let mut places =
        errors.filter_map(|error| error.place.as_ref()).map(|place| format!("{}:{},", place.file, place.line));
    let same_line = expected.status == Status::Invalid && places.any(|place| expected.message.starts_with(&place));
    if message.contains(&expected.message) || same_line {
        Ok(())
    } else {
        Err(format!("message: want {:?}, got {message:?}", expected.message))
    }
}

fn assert_all(results: impl Iterator<Item = (String, Result<(), String>)>) {
    let faults: Vec<_> = results.filter_map(|(name, result)| Some(format!("{name}: {}", result.err()?))).collect();
    assert!(faults.is_empty(), "{} cases fail:\n{}", faults.len(), faults.join("\n"));
}

#[test]
fn every_case_conforms_or_is_a_known_difference() {
    let known: BTreeMap<String, String> =
        serde_json::from_str(&read(&Path::new(FOLDER).join("known-differences.json"))).unwrap();
    let cases = cases();
    assert!(!cases.is_empty());
    assert_all(cases.into_iter().map(|case| {
        let result = compare(&case.expect, &wadi_engine::render(&case.scenario));
        let inverted =
            if result.is_ok() { Err("it conforms, so take it off the known differences".into()) } else { Ok(()) };
        let result = if known.contains_key(&case.name) { inverted } else { result };
        (case.name, result)
    }));
}

#[test]
fn each_mistake_draws_a_code_that_its_corrected_twin_does_not() {
    let cases = cases();
    let codes = |scenario| -> BTreeSet<String> {
        let diagnostics = wadi_engine::render(scenario).diagnostics.into_iter();
        diagnostics.filter(|found| found.place.is_some() && !found.help.is_empty()).map(|found| found.code).collect()
    };
    let twin = |case: &Case| cases.iter().find(|twin| twin.name == case.name.replace("mistakes/", "corrected/"));
    let mistakes = cases.iter().filter(|case| case.cause.is_some());
    let drawn: Vec<_> =
        mistakes.filter_map(|case| Some((case, &codes(&case.scenario) - &codes(&twin(case)?.scenario)))).collect();
    let is_telling =
        |code: &String| drawn.iter().filter(|(_, codes)| codes.contains(code)).count() <= MISTAKES_PER_CODE;
    assert_all(drawn.iter().map(|(case, codes)| {
        (
            case.name.clone(),
            codes.iter().any(is_telling).then_some(()).ok_or(format!("nothing points out: {:?}", case.cause)),
        )
    }));
}

#[test]
fn first_fixes_lead_to_the_wanted_result() {
    let repair = |mut scenario: Scenario, wanted: &Expected| {
        for _ in 0..FIX_ROUNDS {
            let report = wadi_engine::render(&scenario);
            let fix = report.diagnostics.iter().flat_map(|found| &found.fixes).find(|fix| !fix.edits.is_empty());
            match fix {
                Some(fix) if compare(wanted, &report).is_err() => scenario.apply(fix).unwrap(),
                _ => break,
            }
        }
        compare(wanted, &wadi_engine::render(&scenario))
    };
    assert_all(cases().into_iter().filter_map(|case| Some((case.name, repair(case.scenario, &case.wanted?)))));
}

#[test]
fn corrected_twins_draw_no_warning() {
    assert_all(cases().into_iter().filter(|case| case.name.starts_with("corrected/")).map(|case| {
        let diagnostics = wadi_engine::render(&case.scenario).diagnostics;
        let alarms: Vec<_> =
            diagnostics.into_iter().filter(|found| found.severity != Severity::Hint).map(|found| found.code).collect();
        (case.name, same("warnings", Some(&Vec::new()), &alarms))
    }));
}
