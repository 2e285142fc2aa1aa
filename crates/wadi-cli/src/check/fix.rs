//! `wadi check --fix`.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use anyhow::{Context, Result};
use wadi_scenario::{Diagnostic, Fix, Report, Scenario, Severity};

use crate::arguments::Check;
use crate::input::Input;
use crate::{diagnostics, disk, saving, secrets, shown};

/// A fix moves the text after it and may uncover the next problem, so each is followed by a new render.
const MAX_FIXES: usize = 200;

/// Problems whose fix bends the template to the mock data, such as by reading an older version of a secret.
const DATA_PROBLEMS: [&str; 4] = ["missing-secret-version", "service-unhealthy", "service-tag", "keys-deeper-down"];

/// Makes the fixes that only edit files, saves those files, and gives the fixes' titles.
pub(super) fn apply_and_save(input: &mut Input, mut report: Report, arguments: &Check) -> Result<Vec<String>> {
    let original = input.scenario.files.clone();
    let mut tried = BTreeSet::from([original.clone()]);
    let mut titles = Vec::new();
    while titles.len() < MAX_FIXES {
        let attempt = |diagnostic| {
            let fix = best(diagnostic, arguments.unsafe_fixes)?;
            attempt(input, diagnostic, fix).filter(|fixed| tried.insert(fixed.scenario.files.clone()))
        };
        let Some(fixed) = shown::all(&report).find_map(attempt) else { break };
        // A title may quote a secret.
        let in_log = shown::for_a_log(input, report, arguments.log.show_secrets);
        let counterpart =
            shown::all(&in_log).flat_map(|found| &found.fixes).find(|fix| secrets::does_the_same(fix, &fixed.fix));
        titles.push(counterpart.map_or_else(|| format!("Mend `{}`", fixed.code), |fix| fix.title.clone()));
        (input.scenario, report) = (fixed.scenario, fixed.report);
    }
    save(input, &original)?;
    Ok(titles)
}

/// The fix that `--fix` or `--unsafe-fixes` would make.
///
/// A problem that a change of the stores could end is left to the person: the mock data may be what is wrong.
pub(super) fn best(diagnostic: &Diagnostic, may_be_unsafe: bool) -> Option<&Fix> {
    if diagnostic.severity == Severity::Hint || may_lie_in_the_data(diagnostic) {
        return None;
    }
    let mut of_sources =
        diagnostic.fixes.iter().enumerate().filter(|(_, fix)| !fix.edits.is_empty() && fix.patch.is_empty());
    of_sources.find(|(position, _)| may_be_unsafe || diagnostic.safe_fixes.contains(position)).map(|(_, fix)| fix)
}

struct Fixed {
    code: String,
    fix: Fix,
    scenario: Scenario,
    report: Report,
}

/// The scenario after a fix, unless the problem is still there at the same place.
fn attempt(input: &Input, diagnostic: &Diagnostic, fix: &Fix) -> Option<Fixed> {
    let mut scenario = input.scenario.clone();
    scenario.apply(fix).ok()?;
    let report = input.render_in_its_place(&scenario);
    let remains = shown::all(&report).any(|other| {
        (&other.code, &other.title, &other.place) == (&diagnostic.code, &diagnostic.title, &diagnostic.place)
    });
    (!remains).then(|| Fixed { code: diagnostic.code.clone(), fix: fix.clone(), scenario, report })
}

fn may_lie_in_the_data(diagnostic: &Diagnostic) -> bool {
    let mut patches = diagnostic.fixes.iter().flat_map(|fix| &fix.patch);
    DATA_PROBLEMS.contains(&diagnostic.code.as_str())
        || patches.any(|step| diagnostics::path_of(step).starts_with("/stores"))
}

/// Writes each changed file back where it came from, or nothing if one has no such place.
fn save(input: &Input, original: &BTreeMap<String, String>) -> Result<()> {
    let writable = |path: Option<&PathBuf>| {
        let path = path.filter(|path| !disk::is_standard_input(path) && input.buffers.get(path).is_none()).cloned();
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
