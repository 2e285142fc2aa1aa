//! `wadi link`.

use std::fs;
use std::path::Path;

use anyhow::{Result, ensure};
use wadi_scenario::{MAX_SCENARIO_BYTES, Masking, Scenario, permalink};

use crate::arguments::{Link, Masked};
use crate::loader::Loader;
use crate::terminal::{print, say};
use crate::{diagnostics, disk, saving};

pub(crate) fn run(arguments: &Link) -> Result<()> {
    let input = Loader::load_alone(&arguments.input, &arguments.settings)?;
    let masking = Masked::masking(&arguments.mask);
    let scenario = input.scenario.masked(masking);
    diagnostics::note_placeholders(&scenario);
    if let Some(folder) = &arguments.out {
        let files = unpacked(&scenario)?;
        if !arguments.force {
            refuse_to_replace(folder, &files)?;
        }
        return saving::write_within(folder, &files);
    }
    if input.is_link && arguments.base.is_empty() {
        return Ok(print(saving::scenario_file(&scenario)?)?);
    }

    ensure!(
        scenario.to_json().len() <= MAX_SCENARIO_BYTES,
        "no link was made: {}",
        wadi_scenario::ScenarioError::TooLarge
    );
    let link = permalink::encode(&arguments.base, &scenario);
    print(format!("{link}\n"))?;
    if input.paths.len() > 1 {
        let paths: Vec<_> = input.paths.values().map(|path| disk::label(path)).collect();
        say(&format!("note: the link holds these files as they are: {}", paths.join(", ")));
    }
    if !masking.vault && scenario.masked(Masking::default()) != scenario {
        say("warning: anyone who has the link can read its secrets; --mask replaces them with placeholders");
    }
    if link.len() > permalink::LONG_LINK {
        say(&format!(
            "warning: the link has {} characters, and some programs cut such links off; --out makes files to send",
            link.len()
        ));
    }
    Ok(())
}

fn refuse_to_replace(folder: &Path, files: &[(String, Vec<u8>)]) -> Result<()> {
    let differs = |path: &Path, bytes: &[u8]| {
        let same = |file: fs::Metadata| file.len() == bytes.len() as u64 && file.is_file();
        fs::symlink_metadata(path).is_ok_and(|file| !(same(file) && fs::read(path).is_ok_and(|old| old == bytes)))
    };
    let paths = files.iter().map(|(name, bytes)| (folder.join(name), bytes));
    let lost: Vec<_> = paths.filter(|(path, bytes)| differs(path, bytes)).map(|(path, _)| disk::label(&path)).collect();
    ensure!(
        lost.is_empty(),
        "nothing was written, since it would replace {}; choose another folder, or add --force",
        lost.join(", ")
    );
    Ok(())
}

/// The scenario's files, its stores for `--stores`, and the whole of it. A file of its own keeps its name.
fn unpacked(scenario: &Scenario) -> Result<Vec<(String, Vec<u8>)>> {
    let mut files = scenario.files.clone();
    let whole = saving::scenario_file(scenario)?;
    for (name, text) in [("scenario.json", whole), ("stores.json", saving::stores_file(&scenario.stores)?)] {
        let mut name = name.to_owned();
        while files.contains_key(&name) {
            name.insert_str(0, "wadi-");
        }
        files.insert(name, text);
    }
    Ok(files.into_iter().map(|(name, text)| (name, text.into_bytes())).collect())
}
