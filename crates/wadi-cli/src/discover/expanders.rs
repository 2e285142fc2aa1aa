//! Recognises files that another tool must expand before Nomad reads them.
//!
//! Such a file is not checked, so the signs are those that a jobspec has neither by right nor by a usual mistake.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use super::layers::{Layers, first_word};
use crate::disk;

const TERRAFORM: &str = "Terraform's `templatefile`";
/// What `${name}` alone may be meant for.
const DOLLARS: &str = "Terraform's `templatefile` or `envsubst`";
const LEVANT: &str = "Levant or nomad-pack";
const JINJA: &str = "Jinja";

/// Lines whose text nothing in Nomad or in a task expands.
const FINAL_LINES: [&str; 8] = ["job", "group", "task", "image", "datacenters", "region", "namespace", "node_pool"];
/// How many folders above a file Terraform's files are looked for.
const LEVELS: usize = 3;

/// The tool that a jobspec's own text or name points to.
pub(super) fn of_jobspec(path: &Path, text: &str, layers: &Layers) -> Option<&'static str> {
    let extension = path.extension().and_then(|extension| extension.to_str()).unwrap_or_default();
    let final_lines =
        || layers.with_strings.lines().filter(|line| FINAL_LINES.contains(&first_word(line.trim_start())));
    let is_template = ["tpl", "tmpl", "template"].contains(&extension);
    let has_own_brackets = text.contains("_delimiter") && text.contains("\"[[");
    let is_undefined = |name: &str| text.matches(name).count() == text.matches(&format!("${{{name}")).count();
    let has_variables = layers.top_level().iter().any(|(word, _)| ["variable", "variables", "locals"].contains(word));

    if ["j2", "jinja", "jinja2"].contains(&extension)
        || after(&layers.code, "{%").next().is_some()
        || final_lines().chain([layers.code.as_str()]).any(|text| after(text, "{{").any(is_jinja))
    {
        Some(JINJA)
    } else if after(if has_own_brackets { &layers.code } else { &layers.with_strings }, "[[").any(is_go_action)
        || !has_own_brackets && after(text, "[[").any(is_go_field)
    {
        Some(LEVANT)
    } else if extension == "tftpl" || is_template && (text.contains("$${") || bare_names(text).next().is_some()) {
        Some(TERRAFORM)
    } else if !has_variables
        && (layers.code.contains("%{")
            || final_lines().chain([layers.code.as_str()]).flat_map(bare_names).any(is_undefined))
    {
        Some(DOLLARS)
    } else {
        None
    }
}

/// What follows each opening mark, without a trim marker and spaces.
fn after<'t>(text: &'t str, mark: &'t str) -> impl Iterator<Item = &'t str> {
    text.split(mark).skip(1).map(|rest| rest.strip_prefix('-').unwrap_or(rest).trim_start())
}

/// A name with no arguments, such as `{{ app.tag | default("1") }}`.
fn is_jinja(inside: &str) -> bool {
    let name = first_word(inside);
    let goes_on =
        inside[name.len()..].trim_start().starts_with(['}', '|', '(']) || inside[name.len()..].starts_with(['.', '[']);
    name.starts_with(char::is_lowercase) && goes_on && !["end", "else", "timestamp"].contains(&name)
}

/// Such as `[[ .app.tag ]]`, and unlike a shell's `[[ ./a -nt b ]]`.
fn is_go_field(inside: &str) -> bool {
    let path = inside.strip_prefix('.').filter(|path| path.starts_with(char::is_alphabetic));
    let rest = path.map(|path| path.trim_start_matches(|c: char| c.is_alphanumeric() || "_.".contains(c)).trim_start());
    rest.is_some_and(|rest| ["]]", "-]]", "|"].iter().any(|end| rest.starts_with(end)))
}

fn is_go_action(inside: &str) -> bool {
    const WORDS: [&str; 12] = [
        "if",
        "range",
        "with",
        "or",
        "env",
        "var",
        "meta",
        "template",
        "fileContents",
        "consulKey",
        "consulKeyOrDefault",
        "timeNow",
    ];
    let word = first_word(inside);
    is_go_field(inside) || WORDS.contains(&word) && inside[word.len()..].starts_with(' ')
}

/// The names in `${name}` that neither HCL nor Nomad's client knows.
fn bare_names(text: &str) -> impl Iterator<Item = &str> {
    after(text, "${").filter_map(|inside| {
        let name = first_word(inside);
        let is_bare = inside[name.len()..].trim_start().starts_with('}') && !name.is_empty();
        (is_bare && !name.starts_with("NOMAD_")).then_some(name)
    })
}

/// By folder, the files that its Terraform code gives to `templatefile`.
#[derive(Default)]
pub(crate) struct Neighbours(BTreeMap<PathBuf, BTreeSet<PathBuf>>);

impl Neighbours {
    /// The tool that the files around this one give it to.
    pub(super) fn expander_of(&mut self, path: &Path) -> Option<&'static str> {
        let path = disk::absolute(path);
        path.ancestors().skip(1).take(LEVELS).find_map(|folder| {
            if folder.join("Chart.yaml").is_file() && path.starts_with(folder.join("templates")) {
                return Some("Helm");
            }
            self.0.entry(folder.to_owned()).or_insert_with(|| templates_of(folder)).contains(&path).then_some(TERRAFORM)
        })
    }
}

fn templates_of(folder: &Path) -> BTreeSet<PathBuf> {
    let paths = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    let sources = paths.filter(|path| path.extension().is_some_and(|extension| extension == "tf") && path.is_file());
    let mut templates = BTreeSet::new();
    for text in sources.filter_map(|path| disk::read_text(&path).ok()) {
        for (argument, _) in after(&text, "templatefile(").filter_map(|rest| rest.strip_prefix('"')?.split_once('"')) {
            let relative = argument.strip_prefix("${path.").and_then(|rest| rest.split_once("}/"));
            templates.insert(disk::absolute(&folder.join(relative.map_or(argument, |(_, path)| path))));
        }
    }
    templates
}
