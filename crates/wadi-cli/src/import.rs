//! `wadi import`.

use std::fs::File;
use std::path::Path;
use std::slice::Iter;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use wadi_scenario::Scenario;
use wadi_stores::import::{ChangeKind, Import, Outcome};
use wadi_stores::{Format, Json};

use crate::terminal::{print, say};
use crate::{arguments, disk, saving};

pub(crate) fn run(arguments: &arguments::Import) -> Result<()> {
    // Read before the lock is taken, since a pipe may be slow.
    let texts = arguments.files.iter().map(|path| disk::read_text(path)).collect::<Result<Vec<_>>>()?;
    let _lock = arguments.into.as_deref().filter(|_| !arguments.dry_run).and_then(lock);
    let existing = arguments.into.as_deref().filter(|path| path.exists());
    let (mut scenario, was_scenario) = existing.map(open).transpose()?.unwrap_or_default();
    let mut vault_paths = arguments.vault_paths.iter();
    let mut outcomes = Vec::new();
    for (path, text) in arguments.files.iter().zip(texts) {
        outcomes.push((path, apply(&text, &mut scenario, &mut vault_paths).with_context(|| disk::label(path))?));
    }
    ensure!(vault_paths.next().is_none(), "there are more --vault-path options than replies of Vault");

    // A stores file has no place for the environment. `--stores` reads a scenario just as well.
    let text = if was_scenario || !scenario.env.is_empty() {
        saving::scenario_file(&scenario)?
    } else {
        saving::stores_file(&scenario.stores)?
    };
    // Its values lie deeper now than they did in their own file.
    Import::parse(&text).context("nothing was written: Wadi could not read the result")?;
    for (path, (format, outcome)) in outcomes {
        describe(path, format, &outcome);
    }
    match &arguments.into {
        _ if arguments.dry_run => Ok(()),
        Some(path) => saving::replace(&[(path.clone(), text)]),
        None => Ok(print(text)?),
    }
}

/// Some network file systems have no such locks, which is no reason to refuse the import.
fn lock(path: &Path) -> Option<File> {
    let warn = |error: &_| say(&format!("warning: cannot lock {} against other imports: {error}", disk::label(path)));
    saving::lock(path).inspect_err(warn).ok()
}

/// Imports one text. A reply of Vault takes the next of the paths.
fn apply(text: &str, scenario: &mut Scenario, vault_paths: &mut Iter<'_, String>) -> Result<(Format, Outcome)> {
    const NO_PATH: &str = "a reply of Vault does not name its path; add one such as `--vault-path secret/app`";
    let import = Import::parse(text)?;
    let vault_path = if import.needs_vault_path() { vault_paths.next().context(NO_PATH)? } else { "" };
    Ok((import.format(), import.apply(Arc::make_mut(&mut scenario.stores), &mut scenario.env, vault_path)?))
}

/// The scenario or stores in a file, and whether it is a scenario.
fn open(path: &Path) -> Result<(Scenario, bool)> {
    let text = disk::read_text(path)?;
    let read = || {
        let mut scenario = Scenario::default();
        if text.trim().is_empty() {
            return Ok((scenario, false));
        }
        let import = Import::parse(&text)?;
        ensure!(import.format() == Format::Stores, "this is neither a stores file nor a scenario");
        if *text.trim_start_matches('\u{feff}').parse::<Json>()?.get("files") != Json::Null {
            return Ok((Scenario::from_json(&text)?, true));
        }
        import.apply(Arc::make_mut(&mut scenario.stores), &mut scenario.env, "")?;
        Ok((scenario, false))
    };
    read().with_context(|| format!("--into {}", disk::label(path)))
}

fn describe(path: &Path, format: Format, outcome: &Outcome) {
    say(&format!("{}: {}", disk::label(path), format.title()));
    for change in &outcome.changes {
        let verb = match change.kind {
            ChangeKind::Added => "add",
            ChangeKind::Replaced => "replace",
            ChangeKind::Unchanged => "keep",
        };
        say(&format!("  {verb:8}{}", change.label));
    }
    outcome.notes.iter().for_each(|note| say(&format!("  note: {note}")));
}
