//! Runs the cases in `tests/conformance`, whose results were recorded from the real tools.
//! `WADI_CASES=vault/,nomad/` runs only those whose names begin so.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use serde::Deserialize;
use wadi_scenario::{Content, Diagnostic, Fix, Report, Scenario, Severity, Status};

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/conformance");
const FIX_ROUNDS: usize = 5;
/// A code that more mistakes than this draw explains none of them.
const MISTAKES_PER_CODE: usize = 5;

#[derive(Deserialize)]
struct RecordedCase {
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
    actions: Option<BTreeMap<String, Vec<String>>>,
    #[serde(default)]
    steps: Vec<Expected>,
}

fn read(path: &Path) -> String {
    std::fs::read_to_string(path).unwrap_or_else(|error| panic!("{}: {error}", path.display()))
}

fn cases() -> Vec<RecordedCase> {
    let prefixes = std::env::var("WADI_CASES").unwrap_or_default();
    let paths = std::fs::read_dir(FOLDER).expect("the cases are there").flatten().map(|entry| entry.path());
    let suites: Vec<_> =
        paths.filter(|path| path.extension().is_some_and(|ending| ending == "jsonl")).map(|path| read(&path)).collect();
    let parse = |line| serde_json::from_str::<RecordedCase>(line).unwrap_or_else(|error| panic!("{error}: {line}"));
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
    let has_error = report.diagnostics.iter().any(|diagnostic| diagnostic.severity == Severity::Error);
    same("an error diagnostic", Some(&(report.status != Status::Rendered)), &has_error)?;
    same("files", expected.files.as_ref(), &report.files)?;
    same("env", expected.env.as_ref(), &report.env)?;
    same("missing", expected.missing.as_ref(), &report.missing)?;
    for (name, job) in &expected.jobs {
        compare(job, report.jobs.get(name).ok_or(format!("no job {name}"))?)?;
    }
    same("the number of steps", Some(&expected.steps.len()), &report.steps.len())?;
    for (number, (wanted, step)) in (1..).zip(expected.steps.iter().zip(&report.steps)) {
        let mut alone = Report::default();
        (alone.status, alone.files, alone.env) = (step.status, step.files.clone(), step.env.clone());
        (alone.message, alone.diagnostics) = (step.message.clone(), step.diagnostics.clone());
        let result = compare(wanted, &alone).and_then(|()| same("actions", wanted.actions.as_ref(), &step.actions));
        result.map_err(|fault| format!("step {number}: {fault}"))?;
    }
    // Wadi stops at the first syntax error, and so does not count the others.
    let counts_others = expected.message.ends_with(" other diagnostic(s)");
    let wanted =
        expected.message.rsplit_once(", and ").filter(|_| counts_others).map_or(&*expected.message, |(first, _)| first);
    if message.contains(wanted) {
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
    let twin =
        |case: &RecordedCase| cases.iter().find(|twin| twin.name == case.name.replace("mistakes/", "corrected/"));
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

fn all_diagnostics(report: &Report) -> impl Iterator<Item = &Diagnostic> {
    report.diagnostics.iter().chain(report.jobs.values().flat_map(|job| &job.diagnostics))
}

/// Whether a fix leaves a scenario with an error that is the fix's own doing.
fn check_fix(scenario: &Scenario, before: &Report, problem: &Diagnostic, fix: &Fix) -> Result<(), String> {
    let mut mended = scenario.clone();
    mended.apply(fix).map_err(|error| error.to_string())?;
    let after = wadi_engine::render(&mended);
    let errors = |report: &Report| report.diagnostics.iter().filter(|found| found.severity == Severity::Error).count();
    let is_unparsed =
        |found: &Diagnostic| found.message.as_deref().is_some_and(|message| message.contains(": parse: "));
    let unparsed = |report: &Report| report.diagnostics.iter().filter(|found| is_unparsed(found)).count();
    let is_inserted = |error: &Diagnostic| {
        let Some(place) = error.place.as_ref().filter(|_| error.severity == Severity::Error) else { return false };
        let underlined = &mended.files[&place.file][place.start..place.end];
        let is_new = !scenario.files.get(&place.file).is_some_and(|text| text.contains(underlined));
        is_new && fix.edits.iter().any(|edit| edit.file == place.file && edit.text.contains(underlined))
    };
    let is_worse = before.status != Status::Invalid
        && (after.status == Status::Invalid || unparsed(&after) > unparsed(before))
        || problem.severity != Severity::Error && errors(&after) > errors(before)
        || after.diagnostics.iter().any(is_inserted);
    let undoes = |other: &Fix| {
        let mut twice = mended.clone();
        twice.apply(other).is_ok() && twice == *scenario
    };
    let first_edit = all_diagnostics(&after).flat_map(|found| &found.fixes).find(|next| !next.edits.is_empty());
    if is_worse || first_edit.is_some_and(undoes) { Err(format!("{}: {:?}", fix.title, after.message)) } else { Ok(()) }
}

#[test]
fn no_fix_adds_an_error_of_its_own_or_is_undone_by_the_next() {
    let mut results = Vec::new();
    for RecordedCase { name, scenario, .. } in cases() {
        let before = wadi_engine::render(&scenario);
        for problem in all_diagnostics(&before) {
            results.extend(problem.fixes.iter().map(|fix| (name.clone(), check_fix(&scenario, &before, problem, fix))));
        }
    }
    assert_all(results.into_iter());
}
