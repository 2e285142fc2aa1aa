//! `wadi check --fix`.

use std::collections::BTreeSet;

use anyhow::{Result, ensure};
use wadi_scenario::{Diagnostic, PatchOperation, Report, Scenario, Severity};

use crate::input::Input;
use crate::{diagnostics, disk};

/// A fix moves the text after it and may uncover the next problem, so each is followed by a new render.
const MAX_FIXES: usize = 200;

/// Problems whose fix bends the template to the mock data, such as by reading an older version of a secret.
const DATA_PROBLEMS: [&str; 4] = ["missing-secret-version", "service-unhealthy", "service-tag", "keys-deeper-down"];

/// Makes the fixes that only edit files, saves those files, and gives the fixes' titles.
///
/// A problem that a change of the stores could end is left to the person: the mock data may be what is wrong.
pub(crate) fn apply_and_save(input: &mut Input) -> Result<Vec<String>> {
    let original = input.scenario.files.clone();
    let mut report = wadi_engine::render(&input.scenario);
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
    save(input, |name, text| original.get(name) != Some(text))?;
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

fn save(input: &Input, is_changed: impl Fn(&String, &String) -> bool) -> Result<()> {
    let changed = input.scenario.files.iter().filter(|(name, text)| is_changed(name, text));
    let (on_disk, embedded): (Vec<_>, Vec<_>) = changed.partition(|(name, _)| input.paths.contains_key(*name));
    let mut writes: Vec<_> = on_disk.into_iter().map(|(name, text)| (Some(&input.paths[name]), text.clone())).collect();
    if !embedded.is_empty() {
        // Read afresh, so that what came from options stays out of the file.
        let document = input.document.as_ref().filter(|path| !disk::is_standard_input(path));
        let mut saved = document
            .map(|path| anyhow::Ok(Scenario::from_json(&disk::read_text(path)?)?))
            .transpose()?
            .unwrap_or_default();
        saved.files.extend(embedded.into_iter().map(|(name, text)| (name.clone(), text.clone())));
        writes.push((document, saved.to_pretty_json()));
    }
    let can_write = writes.iter().all(|(path, _)| path.is_some_and(|path| !disk::is_standard_input(path)));
    ensure!(can_write, "--fix has no file to write for {}", input.label);
    writes
        .iter()
        .filter_map(|(path, text)| Some(((*path)?, text)))
        .try_for_each(|(path, text)| disk::replace(path, text))
}
