//! Imports between the engine's folders go one way.

#![allow(clippy::unwrap_used)]

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

/// Each may use only those before it.
const LAYERS: [&str; 9] = ["source", "dialect", "run", "explain", "assume", "fixes", "report", "assist", "catalogue"];
const SOURCE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/src");

type Module = Vec<String>;

/// Each file's module and text.
fn files(folder: &Path, module: &[String]) -> Vec<(Module, String)> {
    let mut found = Vec::new();
    for path in std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        let name = path.file_stem().unwrap().to_string_lossy().into_owned();
        let own = if ["mod", "lib"].contains(&&*name) { module.to_vec() } else { [module, &[name]].concat() };
        if path.is_dir() {
            found.extend(files(&path, &own));
        } else if path.extension().is_some_and(|ending| ending == "rs") && !path.to_string_lossy().ends_with("tests.rs")
        {
            found.push((own, std::fs::read_to_string(path).unwrap()));
        }
    }
    found
}

/// The paths that a text names through `crate::` or `super::`, with one for each name in a list between braces.
fn paths_named(module: &[String], text: &str) -> Vec<Module> {
    let mut paths = Vec::new();
    for (keyword, base) in [("crate::", &[][..]), ("super::", &module[..module.len().saturating_sub(1)])] {
        for rest in text.split(keyword).skip(1) {
            let (path, after) =
                rest.split_at(rest.find(|next: char| !next.is_alphanumeric() && !"_:".contains(next)).unwrap());
            let list = after.strip_prefix('{').map_or("", |list| list.split('}').next().unwrap());
            for name in list.split(',') {
                let steps = path.split("::").chain([name.trim()]).filter(|step| !step.is_empty()).map(String::from);
                paths.push(base.iter().cloned().chain(steps).collect());
            }
        }
    }
    paths
}

/// The innermost folder that holds a module or an item. A file at the top counts as a folder.
fn folder_of(path: &[String]) -> String {
    let is_folder = |length: &usize| Path::new(SOURCE).join(path[..*length].join("/")).is_dir();
    path[..(1..=path.len()).rfind(is_folder).unwrap_or(path.len().min(1))].join("/")
}

/// By folder, the other folders that it uses.
fn imports() -> BTreeMap<String, BTreeSet<String>> {
    let mut imports = BTreeMap::<_, BTreeSet<_>>::new();
    for (module, text) in files(Path::new(SOURCE), &[]).into_iter().filter(|(module, _)| !module.is_empty()) {
        let own = folder_of(&module);
        let used = paths_named(&module, &text).into_iter().map(|path| folder_of(&path));
        // A `mod.rs` reaches the folders inside its own without a path that names them.
        let inner = own.rsplit_once('/').map(|(outer, _)| outer.to_owned());
        imports.entry(own.clone()).or_default().extend(used.filter(|used| *used != own && used != "render"));
        inner.into_iter().for_each(|outer| _ = imports.entry(outer).or_default().insert(own.clone()));
    }
    imports
}

#[test]
fn each_step_uses_only_the_steps_before_it() {
    let rank = |folder: &str| LAYERS.iter().position(|layer| folder.split('/').next() == Some(layer)).expect(folder);
    let imports = imports();
    assert!(imports["report"].contains("run") && imports["explain/job"].contains("run/job"));
    for (folder, used) in imports {
        assert!(used.iter().all(|other| rank(other) <= rank(&folder)), "{folder} uses {used:?}");
    }
}

#[test]
fn no_folders_use_each_other_in_a_circle() {
    let mut left = imports();
    while let Some(leaf) = left.iter().find(|(_, used)| used.iter().all(|other| !left.contains_key(other))) {
        left.remove(&leaf.0.clone());
    }
    assert!(left.is_empty(), "these are in a circle, or use a folder that is: {left:#?}");
}

#[test]
fn running_knows_nothing_of_diagnostics() {
    for (module, text) in files(&Path::new(SOURCE).join("run"), &[]) {
        let words: BTreeSet<_> = text.split(|next: char| !next.is_alphanumeric()).collect();
        assert!(!["Diagnostic", "Fix", "Report", "Severity"].iter().any(|name| words.contains(name)), "{module:?}");
    }
}
