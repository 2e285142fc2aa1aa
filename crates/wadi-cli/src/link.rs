//! `wadi link`.

use anyhow::{Result, ensure};
use wadi_scenario::{MAX_SCENARIO_BYTES, Masking, Scenario, permalink};

use crate::arguments::{Link, Masked};
use crate::disk;
use crate::input::Input;
use crate::terminal::{print, say};

pub(crate) fn run(arguments: &Link) -> Result<()> {
    let input = Input::load_alone(&arguments.input, &arguments.settings)?;
    let masking = masking(&arguments.mask);
    let scenario = input.scenario.masked(masking);
    if let Some(folder) = &arguments.out {
        return disk::write_within(folder, &unpacked(&scenario));
    }
    if input.is_link && arguments.base.is_empty() {
        return Ok(print(scenario.to_pretty_json())?);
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

fn masking(chosen: &[Masked]) -> Masking {
    let has = |masked| chosen.contains(&masked) || chosen.contains(&Masked::All);
    let secrets = has(Masked::Secrets);
    Masking {
        vault: secrets,
        nomad: secrets,
        replies: secrets,
        consul: has(Masked::Consul),
        env: has(Masked::Env),
        vars: has(Masked::Vars),
    }
}

/// The scenario's files, its stores for `--stores`, and the whole of it. A file of its own keeps its name.
fn unpacked(scenario: &Scenario) -> Vec<(String, Vec<u8>)> {
    let mut files = scenario.files.clone();
    for (name, text) in
        [("scenario.json", scenario.to_pretty_json()), ("stores.json", scenario.stores.to_pretty_json())]
    {
        let mut name = name.to_owned();
        while files.contains_key(&name) {
            name.insert_str(0, "wadi-");
        }
        files.insert(name, text);
    }
    files.into_iter().map(|(name, text)| (name, text.into_bytes())).collect()
}
