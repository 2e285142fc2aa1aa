//! Nomad looks for a job's files in the working folder. Wadi also finds them beside the jobspec, and warns of that.

use std::path::Path;

use wadi_scenario::{Diagnostic, JOB_FILE, Mode, Place, Report, Severity};

use crate::disk;
use crate::input::Input;

pub(crate) const CODE: &str = "file-beside-jobspec";

pub(crate) fn warning(input: &Input) -> Option<Diagnostic> {
    let jobspec = input.paths.get(JOB_FILE).filter(|_| input.scenario.mode == Mode::Job)?;
    let folder = jobspec.parent().filter(|folder| !folder.as_os_str().is_empty())?;
    let is_only_beside =
        |name: &&String| input.paths[*name] == Path::new(".").join(folder).join(name) && !Path::new(name).exists();
    let name = input
        .paths
        .keys()
        .filter(|name| *name != JOB_FILE && !input.scenario.var_files.contains(name))
        .find(is_only_beside)?;

    let mut warning = Diagnostic::default();
    warning.code = CODE.into();
    warning.severity = Severity::Warning;
    warning.title = format!("Nomad would not find `{name}` from this folder");
    warning.help = format!(
        "`file()` looks in the folder where `nomad job run` is started, not beside the jobspec. Wadi took the file from \
         `{0}`. Run Nomad and Wadi in `{0}`, or write the path as it is seen from here.",
        disk::label(folder)
    );
    let jobspec_text = &input.scenario.files[JOB_FILE];
    warning.place = first_mention(jobspec_text, name);
    warning.end_line = warning.place.as_ref().map(|place| place.line);
    warning.end_column =
        warning.place.as_ref().map(|place| place.column + jobspec_text[place.start..place.end].chars().count());
    Some(warning)
}

/// The engine's help lists the scenario's files, which here are only some of those on disk.
pub(crate) fn explain_missing_files(input: &Input, report: &mut Report) {
    const HELP: &str = "`file()` reads from the folder where `nomad job run` is started. Wadi looked beside the jobspec, in \
                        the current folder and in the project's. If the file is made later or lies elsewhere, name a \
                        stand-in with `--file`, or under `[files]` in `wadi.toml`.";
    let is_missing = |found: &&mut Diagnostic| found.code == "hcl-missing-file" && input.paths.contains_key(JOB_FILE);
    report.diagnostics.iter_mut().filter(is_missing).for_each(|found| found.help = HELP.into());
}

/// Where the jobspec names a file, or else where it first reads one.
fn first_mention(jobspec: &str, name: &str) -> Option<Place> {
    let (start, word) = [name, "file(", "fileset("].into_iter().find_map(|word| Some((jobspec.find(word)?, word)))?;
    let lines = jobspec[..start].split('\n');
    let (line, column) = (lines.clone().count(), lines.clone().next_back()?.chars().count() + 1);
    Some(Place { file: JOB_FILE.into(), line, column, start, end: start + word.len() })
}
