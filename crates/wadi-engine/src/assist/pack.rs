//! Answers for an editor about a pack's own `[[ ]]` actions.

use std::collections::BTreeSet;

use wadi_pack::{Pack, Resolved};
use wadi_scenario::Scenario;
use wadi_scenario::assist::{Completion, CompletionKind, Hover, Pass, Piece, Read, ReadState, TemplateTrace};
use wadi_template::Budget;

use super::complete::choice;
use super::hover::hover_in;
use super::inspect::MAX_PIECES;
use crate::explain::pack::definitions;
use crate::explain::template::view::Outline;
use crate::run::pack::{FileRun, PackRun, RenderedPack};
use crate::run::template::{KEPT_OUTPUT, opening};
use crate::source::{Location, Locator};

const META_PATHS: [&str; 5] = ["pack.name", "pack.version", "pack.description", "pack.path", "app.url"];

/// What wrote each piece of each of the pack's outputs.
pub(super) fn traces(rendered: &RenderedPack, scenario: &Scenario, locator: &Locator<'_>) -> Vec<TemplateTrace> {
    let entries: BTreeSet<_> = rendered.entries().iter().collect();
    let read = |entry: &wadi_stores::Entry| Read {
        dependency: entry.label(&scenario.stores),
        state: ReadState::Received,
        received: String::new(),
        pointers: vec![entry.pointer()],
        place: None,
    };
    // The files share their reads, so the first lists them all.
    let mut reads: Vec<_> = entries.into_iter().map(read).collect();
    rendered.outputs().map(|run| trace(rendered, run, std::mem::take(&mut reads), locator)).collect()
}

fn trace(rendered: &RenderedPack, run: &FileRun, reads: Vec<Read>, locator: &Locator<'_>) -> TemplateTrace {
    let (mut pieces, mut start) = (Vec::new(), 0);
    for stretch in rendered.stretches(run).into_iter().take(MAX_PIECES) {
        let end = start + stretch.bytes.len();
        let pointers = stretch.write.map(|write| rendered.pointers(run, write)).unwrap_or_default();
        let is_action = !stretch.is_verbatim;
        pieces.extend(locator.place(&stretch.typed).map(|place| Piece { start, end, place, is_action, pointers }));
        start = end;
    }
    let error = run.pass.error.as_ref();
    let location = error.and_then(|error| rendered.file_of(&error.source)?.source.locate(error.span));
    let pass = Pass {
        reads,
        output: opening(&run.text(), KEPT_OUTPUT).to_vec().into(),
        error: error.map(ToString::to_string),
        error_place: location.and_then(|location| locator.place(&location)),
    };
    TemplateTrace { output: run.file.output_name(), job: None, passes: vec![pass], pieces }
}

/// The values of the action at a byte of a file, in the first run that came by it.
pub(super) fn hover(pack: &PackRun, path: &str, offset: usize) -> Option<(Location, Hover)> {
    let rendered = pack.rendered()?;
    let mut found = rendered.files.iter().filter(|file| file.path == path).flat_map(|file| {
        let (outline, source) = (Outline::of(rendered.templates_of(file)), &file.source);
        let at = source.offset_of(path, offset);
        rendered.runs.iter().filter_map(move |it| hover_in(&outline, source, &it.pass.record, at?, &pack.dialect))
    });
    let first = found.next()?;
    Some(if first.1.stages.is_empty() {
        found.find(|(_, hover)| !hover.stages.is_empty()).unwrap_or(first)
    } else {
        first
    })
}

/// The pack whose folder holds a file.
fn owner<'r>(resolved: &'r Resolved, path: &str) -> Option<&'r Pack> {
    resolved.packs.iter().filter(|pack| path.starts_with(&pack.folder)).max_by_key(|pack| pack.folder.len())
}

/// What a function takes as its first, quoted argument in a file.
pub(super) fn names_for(function: &str, scenario: &Scenario, path: &str) -> Vec<Completion> {
    let plain = |name: &str| choice(name, CompletionKind::Path, "", "");
    match function {
        "var" | "must_var" => with_owner(scenario, path, |pack| {
            let describe = |variable: &wadi_pack::Variable| {
                let ty = variable.declared_type().map(ToString::to_string).unwrap_or_default();
                choice(&variable.name, CompletionKind::Path, ty, &variable.description)
            };
            pack.variables.iter().map(describe).collect()
        }),
        "meta" | "must_meta" => META_PATHS.map(plain).into(),
        "template" => {
            let defined = scenario.files.values().flat_map(|text| definitions(text)).map(|(name, ..)| name);
            defined.collect::<BTreeSet<_>>().into_iter().map(plain).collect()
        }
        "fileRelative" | "fileContents" => scenario.files.keys().map(|path| plain(path)).collect(),
        "nomadVariable" => scenario.stores.nomad.variables.iter().map(|variable| plain(&variable.path)).collect(),
        _ => Vec::new(),
    }
}

/// What can follow a lone dot in a file: the pack's dependencies.
pub(super) fn dependencies(scenario: &Scenario, path: &str) -> Vec<Completion> {
    with_owner(scenario, path, |pack| {
        let enabled = pack.metadata.dependencies.iter().filter(|dependency| dependency.enabled);
        enabled.map(|dependency| choice(dependency.key(), CompletionKind::Field, "dependency", "")).collect()
    })
}

fn with_owner(scenario: &Scenario, path: &str, choices: impl Fn(&Pack) -> Vec<Completion>) -> Vec<Completion> {
    owner(&wadi_pack::resolve(scenario, &mut Budget::default()), path).map(choices).unwrap_or_default()
}
