//! `wadi init`.

use std::path::Path;

use anyhow::{Result, ensure};

use crate::arguments::{ProjectChoice, Settings};
use crate::discover::Survey;
use crate::disk::{self, Buffers};
use crate::loader::Loader;
use crate::mock_file::MockFile;
use crate::project::PROJECT_FILE;
use crate::shown::counted;
use crate::terminal::say;
use crate::{saving, working_folder};

const STORES: &str = "stores.json";

pub(crate) fn run(folder: &Path) -> Result<()> {
    let file = folder.join(PROJECT_FILE);
    ensure!(folder.is_dir(), "{} is not a folder", disk::label(folder));
    ensure!(file.symlink_metadata().is_err(), "{} exists already, and stays as it is", disk::label(&file));
    let settings = Settings { project: ProjectChoice { project: None, no_project: true }, ..Settings::default() };
    let mut loader = Loader::new(&settings, Buffers::default());
    let survey = Survey::of(&[folder.to_owned()], &mut loader)?;

    let mut text = include_str!("wadi.example.toml").to_owned();
    let mut switch_on = |line: &str| text = text.replacen(&format!("# {line}"), line, 1);
    if disk::read_text(&folder.join(STORES)).is_ok_and(|text| MockFile::parse(&text).is_ok()) {
        switch_on(&format!("stores = [\"{STORES}\"]"));
    }
    let reads_beside_itself = |path: &_| {
        loader.load(path).is_ok_and(|mut input| {
            input.read_the_rest();
            working_folder::warning(&input).is_some()
        })
    };
    if survey.inputs.iter().map(Path::new).any(reads_beside_itself) {
        switch_on(&format!("allow = [\"{}\"]", working_folder::CODE));
    }
    saving::write_within(folder, &[(PROJECT_FILE.to_owned(), text.into_bytes())])?;
    let found = counted(survey.inputs.len(), "job, pack or template", "jobs, packs and templates");
    say(&format!("found {found}; `wadi check` checks them"));
    Ok(())
}
