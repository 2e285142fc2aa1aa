//! `wadi mock`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use wadi_scenario::{Fix, PatchOperation, Scenario};
use wadi_stores::Entry;

use crate::arguments::Mock;
use crate::discover::Survey;
use crate::disk::{self, Buffers};
use crate::loader::Loader;
use crate::mock_file::Destination;
use crate::shown::{self, counted};
use crate::terminal::{print, say};
use crate::{diagnostics, saving};

pub(crate) fn run(arguments: &Mock) -> Result<()> {
    let mut destination = Destination::open(arguments.into.as_deref(), true)?;
    // Each input is loaded with what the earlier ones were given, so that they share their placeholders.
    let so_far = arguments.into.clone().unwrap_or_else(|| PathBuf::from("the placeholders so far"));
    let mut settings = arguments.settings.clone();
    settings.stores.push(so_far.clone());
    let mut loader = Loader::new(&settings, Buffers::default());
    loader.set_buffer(&so_far, saving::scenario_file(&destination.scenario)?);

    let survey = Survey::of(&arguments.paths, &mut loader)?;
    diagnostics::note_skipped(&survey.skipped, false);
    survey.unusable.into_iter().try_for_each(|(_, error)| Err::<(), _>(error))?;
    let mut added = 0;
    for path in &survey.inputs {
        let mut input = loader.load(path)?;
        input.scenario.set_assume_data(false);
        // This reads the files that the job turns out to need, which must not get placeholders.
        input.render();
        if let Some(fix) = wadi_engine::create_missing_data(&input.scenario).filter(|_| input.unfit.is_none()) {
            let names = take(&mut destination, &input.scenario, &fix).with_context(|| input.label.clone())?;
            say(&format!("{}: {}", input.label, shown::first_few(&names)));
            added += names.len();
            loader.set_buffer(&so_far, saving::scenario_file(&destination.scenario)?);
        }
    }
    let Some(path) = &arguments.into else { return Ok(print(destination.text()?)?) };
    if added > 0 || !path.exists() {
        saving::replace(&[(path.clone(), destination.text()?)])?;
    }
    say(&format!("{} written to {}", counted(added, "placeholder", "placeholders"), disk::label(path)));
    advise(path, &survey.inputs, &mut loader)
}

/// Copies what the fix adds to a scenario, and names those parts.
fn take(destination: &mut Destination, before: &Scenario, fix: &Fix) -> Result<Vec<String>> {
    let mut after = before.clone();
    after.apply(fix)?;
    // The patch counts positions in lists that the destination may have only a part of, so whole entries are taken.
    let (old, new) = (serde_json::to_value(before)?, serde_json::to_value(&after)?);
    let mut entries = after.stores.entries();
    entries.retain(|entry| old.pointer(&entry.pointer()) != new.pointer(&entry.pointer()));
    let pointers: Vec<_> = entries.iter().map(Entry::pointer).collect();
    destination.take_entries(&after, pointers.iter().map(String::as_str))?;

    let is_setting = |operation: &&PatchOperation| !diagnostics::path_of(operation).starts_with("/stores");
    let rest = Fix { patch: fix.patch.iter().filter(is_setting).cloned().collect(), ..Fix::default() };
    destination.scenario.apply(&rest)?;
    let settings = rest.patch.iter().map(diagnostics::name_of_added);
    Ok(entries.iter().map(|entry| entry.label(&after.stores)).chain(settings).collect())
}

/// Says how to use the file, unless a project does so already.
fn advise(file: &Path, inputs: &[PathBuf], loader: &mut Loader<'_>) -> Result<()> {
    let Some(input) = inputs.first() else { return Ok(()) };
    let project = loader.projects.of(input)?;
    let is_used =
        project.setup_of(input).stores.iter().flatten().any(|used| disk::absolute(used) == disk::absolute(file));
    match project.relative(file).filter(|_| project.file.is_some()) {
        _ if is_used => {}
        Some(name) => say(&format!("note: to use it, put stores = [{:?}] at the top of wadi.toml", disk::name(&name))),
        None => say(&format!("note: to use it, give --stores {}", disk::label(file))),
    }
    Ok(())
}
