//! The files that a pack is made of.

use wadi_hcl::{Source, Span};
use wadi_pack::folder::METADATA;
use wadi_template::strconv::quote;

use super::{LoadedPack, editing};
use crate::explain::problem::words::{code, did_you_mean, listed, nearest};
use crate::explain::problem::{Finding, Repair, problems};
use crate::run::pack::RenderedPack;
use crate::source::span_of;

problems! {
    /// Every pack needs `metadata.hcl`, with an `app` and a `pack` block, and `variables.hcl`, which may be empty.
    INCOMPLETE = "pack-incomplete", pack_without("variables.hcl");

    /// A dependency is read from `deps/NAME`, where `nomad-pack deps vendor` puts it. Wadi fetches nothing.
    DEPENDENCY_MISSING = "dependency-missing", pack_without("deps/");

    /// nomad-pack leaves out a template that renders only white space, and fails when none is left.
    NOTHING_RENDERED = "nothing-rendered", pack("[[ if false ]]a[[ end ]]");

    /// Only a file in `templates/` whose name ends in `.nomad.tpl` is a jobspec. One without `.tpl` is not rendered at
    /// all.
    NOT_A_JOBSPEC = "not-a-pack-jobspec", with_file(pack("a"), "templates/shop.nomad", "job \"shop\" {}");
}

const APP_BLOCK: &str = "app {\n  url = \"\"\n}\n\n";
const PACK_BLOCK: &str = "pack {\n  name    = \"example\"\n  version = \"0.1.0\"\n}\n\n";
/// Endings that look like a jobspec's.
const JOBSPEC_LIKE: [&str; 4] = [".nomad", ".nomad.hcl", ".nomad.hcl.tpl", ".nomad.tmpl"];

/// The start of a file.
fn top_of(path: &str) -> Span {
    Source::new(path, "").span(0..0)
}

pub(super) fn missing_file(loaded: LoadedPack<'_>, path: &str) -> Finding {
    let deeper =
        loaded.scenario.files.keys().find(|other| other.ends_with(&format!("/{path}")) && !other.starts_with("deps/"));
    let (help, text) = match deeper {
        Some(deeper) => (
            format!("nomad-pack looks for it at the top of the pack's folder, but this file is at {}.", code(deeper)),
            None,
        ),
        None if path.ends_with(METADATA) => (
            "Every pack needs this file, which gives its name and version.".into(),
            Some(format!("{APP_BLOCK}{}\n", PACK_BLOCK.trim_end())),
        ),
        None => ("nomad-pack needs the file even where it declares nothing.".into(), Some(String::new())),
    };
    INCOMPLETE
        .in_hcl(None, format!("The pack has no {}", code(path)), help)
        .pointer("/files".to_owned())
        .repair(text.map(|text| editing(format!("Create {}", code(path)), path, 0..0, text)))
}

pub(super) fn missing_block(loaded: LoadedPack<'_>, file: &str, name: &str) -> Finding {
    let start =
        loaded.scenario.files.get(file).map_or(0, |text| text.len() - text.trim_start_matches('\u{feff}').len());
    let help = "It needs an `app` block with `url`, and a `pack` block with `name` and `version`.";
    let block = if name == "app" { APP_BLOCK } else { PACK_BLOCK };
    let finding = INCOMPLETE.in_hcl(&top_of(file), format!("{} has no {} block", code(file), code(name)), help);
    finding.repair(editing("Add the block", file, start..start, block))
}

pub(super) fn missing_dependency(loaded: LoadedPack<'_>, folder: &str, label: &Span) -> Finding {
    let (parent, name) = folder.split_at(folder.rfind("deps/").map_or(0, |at| at + "deps/".len()));
    let vendored =
        loaded.scenario.files.keys().filter_map(|path| path.strip_prefix(parent)?.strip_suffix("/metadata.hcl"));
    let vendored: Vec<_> = vendored.filter(|name| !name.contains('/')).collect();
    let meant = nearest(name, &vendored);
    let help = format!(
        "nomad-pack looks for a dependency in the folder that is named after its label, and not its alias. {} holds {}. `nomad-pack deps vendor` \
         fetches missing dependencies, which Wadi cannot do.{}",
        code(parent),
        listed(&vendored),
        did_you_mean(meant)
    );
    DEPENDENCY_MISSING
        .in_hcl(label, format!("There is no pack in {}", code(folder)), help)
        .repair(meant.map(|meant| Repair::new(format!("Use {}", code(meant))).replace(span_of(label), quote(meant))))
}

pub(super) fn nothing_rendered(loaded: LoadedPack<'_>, rendered: &RenderedPack) -> wadi_scenario::Diagnostic {
    let finding = match rendered.runs.iter().find(|run| !run.file.is_after_run()) {
        Some(run) => {
            let help = "nomad-pack leaves out a template that gives only white space, and fails when none is left.";
            NOTHING_RENDERED.in_hcl(&top_of(&run.file.path), "Every template comes out blank", help)
        }
        None => {
            let help = "It renders the files in `templates/` that end in `.tpl`, except those whose name begins with `_`. \
                        A jobspec ends in `.nomad.tpl`.";
            NOTHING_RENDERED.in_hcl(None, "The pack has no template", help).pointer("/files".to_owned())
        }
    };
    finding.locate(loaded.locator)
}

pub(super) fn unrendered_jobspecs(loaded: LoadedPack<'_>) -> impl Iterator<Item = Finding> {
    let folders: Vec<_> = loaded.resolved.packs.iter().map(|pack| pack.path("templates/")).collect();
    let in_templates = move |path: &&String| {
        folders.iter().filter_map(|folder| path.strip_prefix(folder)).any(|name| !name.starts_with('_'))
    };
    let look_alikes =
        loaded.scenario.files.keys().filter(|path| JOBSPEC_LIKE.iter().any(|ending| path.ends_with(ending)));
    look_alikes.filter(in_templates).map(|path| {
        let fate = if path.ends_with(".tpl") { "renders it, but does not run it" } else { "ignores it" };
        let help = format!("Its name does not end in `.nomad.tpl`, so nomad-pack {fate}.");
        NOT_A_JOBSPEC.in_hcl(&top_of(path), format!("{} is not one of the pack's jobs", code(path)), help)
    })
}
