//! `wadi import`.

use std::path::Path;
use std::slice::Iter;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use wadi_scenario::{Masking, Scenario};
use wadi_stores::import::{ChangeKind, Import, Outcome};
use wadi_stores::{Format, pointer};

use crate::arguments::Masked;
use crate::mock_file::Destination;
use crate::terminal::{print, say};
use crate::{arguments, disk, saving};

pub(crate) fn run(arguments: &arguments::Import) -> Result<()> {
    // Read before the lock is taken, since a pipe may be slow.
    let texts = arguments.files.iter().map(|path| disk::read_text(path)).collect::<Result<Vec<_>>>()?;
    let mut destination = Destination::open(arguments.into.as_deref(), !arguments.dry_run)?;
    let mut vault_paths = arguments.vault_paths.iter();
    let mut outcomes = Vec::new();
    for (path, text) in arguments.files.iter().zip(texts) {
        let (format, outcome) =
            apply(&text, &mut destination.scenario, &mut vault_paths).with_context(|| disk::label(path))?;
        mask(&mut destination, &outcome, Masked::masking(&arguments.mask))?;
        outcomes.push((path, format, outcome));
    }
    ensure!(vault_paths.next().is_none(), "there are more --vault-path options than replies of Vault");

    let text = destination.text()?;
    for (path, format, outcome) in outcomes {
        describe(path, format, &outcome);
    }
    match &arguments.into {
        _ if arguments.dry_run => Ok(()),
        Some(path) => saving::replace(&[(path.clone(), text)]),
        None => Ok(print(text)?),
    }
}

/// Masks what an import brought. The file's other values may have been typed by hand, and stay.
fn mask(destination: &mut Destination, outcome: &Outcome, masking: Masking) -> Result<()> {
    if masking == Masking::NONE {
        return Ok(());
    }
    let masked = destination.scenario.masked(masking);
    let pointers = || outcome.changes.iter().map(|change| change.pointer.as_str());
    for name in pointers().filter_map(|pointer| pointer::steps(pointer.strip_prefix("/env")?)?.pop()) {
        destination.scenario.env.extend(masked.env.get(&name).map(|value| (name.clone(), value.clone())));
    }
    destination.scenario.set_masked_kinds(masked.masked_kinds());
    destination.take_entries(&masked, pointers())
}

/// Imports one text. A reply of Vault takes the next of the paths.
fn apply(text: &str, scenario: &mut Scenario, vault_paths: &mut Iter<'_, String>) -> Result<(Format, Outcome)> {
    const NO_PATH: &str = "a reply of Vault does not name its path; add one such as `--vault-path secret/app`";
    let import = Import::parse(text)?;
    let vault_path = if import.needs_vault_path() { vault_paths.next().context(NO_PATH)? } else { "" };
    Ok((import.format(), import.apply(Arc::make_mut(&mut scenario.stores), &mut scenario.env, vault_path)?))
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
