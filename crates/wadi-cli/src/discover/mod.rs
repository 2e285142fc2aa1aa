//! Tells inputs apart, and finds them in folders.

mod expanders;
mod layers;
mod recognize;
mod search;

use std::path::Path;

pub(crate) use self::expanders::Neighbours;
pub(crate) use self::recognize::{Recognized, Unfit, recognize};
pub(crate) use self::search::{Skipped, Survey, entries_under};
use crate::arguments::Kind;
use crate::disk;

pub(crate) fn is_pack(folder: &Path) -> bool {
    folder.join("metadata.hcl").is_file()
}

/// The pack that a file belongs to.
pub(crate) fn pack_around(file: &Path) -> Option<&Path> {
    let folders = file.ancestors().skip(1).map(|folder| if folder == Path::new("") { Path::new(".") } else { folder });
    folders.filter(|folder| is_pack(folder)).last()
}

fn kind_by_extension(path: &Path) -> Option<Kind> {
    match path.extension()?.to_ascii_lowercase().to_str()? {
        "tpl" | "tmpl" | "ctmpl" => Some(Kind::Template),
        "nomad" | "hcl" => Some(Kind::Job),
        "json" => Some(Kind::Scenario),
        _ => None,
    }
}

fn kind_by_name(path: &Path) -> Option<Kind> {
    if recognize::is_named_as_jobspec(path) { Some(Kind::Job) } else { kind_by_extension(path) }
}

/// Whether a file has a name that jobspecs have.
pub(crate) fn may_be_job(path: &Path) -> bool {
    kind_by_name(path) == Some(Kind::Job)
}

fn has_job_block(text: &str) -> bool {
    text.lines().any(|line| line.trim_start_matches('\u{feff}').starts_with("job ") && line.contains('{'))
}

pub(crate) fn has_scenario_fields(text: &str) -> bool {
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
