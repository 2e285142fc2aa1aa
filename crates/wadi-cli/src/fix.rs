//! `wadi check --fix`.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use anyhow::{Context, Result};
use wadi_scenario::{Diagnostic, PatchOperation, Report, Scenario, Severity};

use crate::input::Input;
use crate::{diagnostics, disk, saving};

/// A fix moves the text after it and may uncover the next problem, so each is followed by a new render.
const MAX_FIXES: usize = 200;

/// Problems whose fix bends the template to the mock data, such as by reading an older version of a secret.
const DATA_PROBLEMS: [&str; 4] = ["missing-secret-version", "service-unhealthy", "service-tag", "keys-deeper-down"];

/// Makes the fixes that only edit files, saves those files, and gives the fixes' titles.
///
/// A problem that a change of the stores could end is left to the person: the mock data may be what is wrong.
pub(crate) fn apply_and_save(input: &mut Input, mut report: Report) -> Result<Vec<String>> {
    let original = input.scenario.files.clone();
    let mut tried = BTreeSet::from([original.clone()]);
    let mut titles = Vec::new();
    while titles.len() < MAX_FIXES {
        let attempt = |diagnostic| {
            attempt(&input.scenario, diagnostic).filter(|fixed| tried.insert(fixed.scenario.files.clone()))
        };
        let Some(fixed) = diagnostics::all(&report).find_map(attempt) else { break };
        titles.push(fixed.title);
        (input.scenario, report) = (fixed.scenario, fixed.report);
    }
    save(input, &original)?;
    Ok(titles)
}

struct Fixed {
    title: String,
    scenario: Scenario,
    report: Report,
}

/// The scenario after a problem's best fix, unless the problem is still there at the same place.
fn attempt(scenario: &Scenario, diagnostic: &Diagnostic) -> Option<Fixed> {
    if diagnostic.severity == Severity::Hint || may_lie_in_the_data(diagnostic) {
        return None;
    }
    let fix = diagnostic.fixes.iter().find(|fix| !fix.edits.is_empty() && fix.patch.is_empty())?;
    let mut scenario = scenario.clone();
    scenario.apply(fix).ok()?;
    let report = wadi_engine::render(&scenario);
    let remains = diagnostics::all(&report).any(|other| {
        (&other.code, &other.title, &other.place) == (&diagnostic.code, &diagnostic.title, &diagnostic.place)
    });
    (!remains).then(|| Fixed { title: fix.title.clone(), scenario, report })
}

fn may_lie_in_the_data(diagnostic: &Diagnostic) -> bool {
    use PatchOperation::{Add, Remove, Replace};
    let mut patches = diagnostic.fixes.iter().flat_map(|fix| &fix.patch);
    DATA_PROBLEMS.contains(&diagnostic.code.as_str())
        || patches.any(|(Add { path, .. } | Replace { path, .. } | Remove { path })| path.starts_with("/stores"))
}

/// Writes each changed file back where it came from, or nothing if one has no such place.
fn save(input: &Input, original: &BTreeMap<String, String>) -> Result<()> {
    let writable = |path: Option<&PathBuf>| {
        let path = path.filter(|path| !disk::is_standard_input(path)).cloned();
        path.with_context(|| format!("--fix has no file to write for {}", input.label))
    };
    let (mut writes, mut embedded) = (Vec::new(), BTreeMap::new());
    for (name, text) in input.scenario.files.iter().filter(|(name, text)| original.get(*name) != Some(text)) {
        match input.paths.get(name) {
            None => _ = embedded.insert(name.clone(), text.clone()),
            path => writes.push((writable(path)?, text.clone())),
        }
    }
    if !embedded.is_empty() {
        // Read afresh, so that what came from options stays out of the file.
        let document = writable(input.document.as_ref())?;
        let mut saved = Scenario::from_json(&disk::read_text(&document)?)?;
        saved.files.extend(embedded);
        writes.push((document, saving::scenario_file(&saved)?));
    }
    saving::replace(&writes)
}
