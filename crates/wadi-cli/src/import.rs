//! `wadi import`.

use std::path::Path;
use std::slice::Iter;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use wadi_scenario::Scenario;
use wadi_stores::import::{ChangeKind, Import, Outcome};
use wadi_stores::{Format, Json};

use crate::terminal::{print, say};
use crate::{arguments, disk};

pub(crate) fn run(arguments: &arguments::Import) -> Result<()> {
    let existing = arguments.into.as_deref().filter(|path| path.exists());
    let (mut scenario, was_scenario) = existing.map(open).transpose()?.unwrap_or_default();
    let mut vault_paths = arguments.vault_paths.iter();
    let mut outcomes = Vec::new();
    for path in &arguments.files {
        let text = disk::read_text(path)?;
        outcomes.push((path, apply(&text, &mut scenario, &mut vault_paths).with_context(|| disk::label(path))?));
    }
    ensure!(vault_paths.next().is_none(), "there are more --vault-path options than replies of Vault");
    for (path, (format, outcome)) in outcomes {
        describe(path, format, &outcome);
    }

    // A stores file has no place for the environment. `--stores` reads a scenario just as well.
    let text = if was_scenario || !scenario.env.is_empty() {
        scenario.to_pretty_json()
    } else {
        scenario.stores.to_pretty_json()
    };
    match &arguments.into {
        _ if arguments.dry_run => Ok(()),
        Some(path) => disk::replace(path, &text),
        None => Ok(print(text)?),
    }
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
