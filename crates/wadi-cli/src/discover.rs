//! Tells inputs apart, and finds them in folders.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use walkdir::WalkDir;

use crate::arguments::Kind;
use crate::disk;
use crate::side_files::is_hidden;

/// Folders of other tools, which hold no templates of the person's.
const SKIPPED_FOLDERS: [&str; 2] = ["node_modules", "target"];

pub(crate) fn is_pack(folder: &Path) -> bool {
    folder.join("metadata.hcl").is_file()
}

pub(crate) fn kind_by_extension(path: &Path) -> Option<Kind> {
    match path.extension()?.to_ascii_lowercase().to_str()? {
        "tpl" | "tmpl" | "ctmpl" => Some(Kind::Template),
        "nomad" | "hcl" => Some(Kind::Job),
        "json" => Some(Kind::Scenario),
        _ => None,
    }
}

fn has_job_block(text: &str) -> bool {
    text.lines().any(|line| line.trim_start_matches('\u{feff}').starts_with("job ") && line.contains('{'))
}

fn has_scenario_fields(text: &str) -> bool {
    ["\"version\"", "\"mode\"", "\"files\""].iter().all(|field| text.contains(field))
}

/// What a file that the person named is.
pub(crate) fn kind_of(path: &Path, text: &str) -> Kind {
    kind_by_extension(path).unwrap_or_else(|| match text {
        _ if disk::is_standard_input(path) || has_scenario_fields(text) => Kind::Scenario,
        _ if has_job_block(text) => Kind::Job,
        _ => Kind::Template,
    })
}

/// Whether a file that a search came upon is an input. Most JSON and HCL files are something else.
fn is_input(path: &Path) -> bool {
    let name = path.to_string_lossy();
    let holds = |test: fn(&str) -> bool| disk::read_text(path).is_ok_and(|text| test(&text));
    match kind_by_extension(path) {
        Some(Kind::Job) => name.ends_with(".nomad") || name.ends_with(".nomad.hcl") || holds(has_job_block),
        Some(Kind::Scenario) => name.ends_with(".wadi.json") || holds(has_scenario_fields),
        kind => kind.is_some(),
    }
}

/// The packs, jobspecs, templates and scenarios in a folder.
pub(crate) fn inputs_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut inputs = Vec::new();
    let mut entries = WalkDir::new(folder).sort_by_file_name().into_iter().filter_entry(|entry| {
        !is_hidden(entry) && (entry.depth() == 0 || !SKIPPED_FOLDERS.iter().any(|name| entry.file_name() == *name))
    });
    while let Some(entry) = entries.next() {
        let entry = entry.with_context(|| format!("cannot search {}", disk::label(folder)))?;
        if entry.file_type().is_dir() && is_pack(entry.path()) {
            entries.skip_current_dir();
            inputs.push(entry.into_path());
        } else if entry.path().is_file() && is_input(entry.path()) {
            inputs.push(entry.into_path());
        }
    }
    ensure!(!inputs.is_empty(), "{} holds no template, jobspec, pack or scenario", disk::label(folder));
    Ok(inputs)
}

pub(crate) fn is_template(path: &Path) -> bool {
    kind_by_extension(path) == Some(Kind::Template)
}
