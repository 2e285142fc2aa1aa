//! The names and functions that `${…}` knows in a driver's `config`.

use std::collections::{BTreeMap, BTreeSet};

use wadi_hcl::{Error, ErrorKind, Scope, Text, Type, Value};
use wadi_scenario::{PatchOperation, Severity};

use super::StartInput;
use crate::path::Isolation;
use crate::review::{Review, rules};
use crate::{Section, Task, references};

/// The value of a name that a real node may have and the mock lacks. It is a character for private use.
pub(super) const UNKNOWN: &str = "\u{f8ff}";

const FUNCTIONS: [&str; 15] = [
    "abs",
    "coalesce",
    "concat",
    "hasindex",
    "int",
    "jsondecode",
    "jsonencode",
    "length",
    "lower",
    "max",
    "min",
    "reverse",
    "strlen",
    "substr",
    "upper",
];
/// How the attributes begin that a client finds by itself, beside those of the mock.
const FINGERPRINTS: &str = "consul. cpu.modelname cpu.numcores. cpu.frequency. cpu.reservablecores cpu.usablecompute driver. \
    kernel.landlock nomad. numa. os.cgroups. os.signals platform. plugins. unique.consul. unique.platform. unique.storage. vault.";
/// How the variables begin that Consul, a device or a storage plugin may add.
const SET_BY_HOOKS: &str = "CONSUL_ CSI_ENDPOINT NOMAD_ENVOY_ NOMAD_envoy_ NVIDIA_";
/// What a task outside a container usually inherits from the client's own environment.
const INHERITED: [&str; 9] = ["JAVA_HOME", "LANG", "LC_ALL", "LOGNAME", "PWD", "SHELL", "TMPDIR", "TZ", "USER"];
const MOST_ROOTS: usize = 200;
const STEPS_PER_VARIABLE: usize = 8;
/// A name with more dots than this would make a value too deep to walk.
const MOST_PARTS: usize = 16;

/// Whether the error is only that the client has a function which Wadi lacks, or defines otherwise.
pub(super) fn is_beyond_wadi(error: &Error) -> bool {
    let called = error.span.as_ref().map_or("", |span| span.text());
    matches!(error.kind, ErrorKind::UnknownFunction)
        && FUNCTIONS.iter().any(|name| called.contains(&format!("{name}(")) || called == *name)
}

/// The strings that may hold something to expand.
fn texts_in(section: &Section, found: &mut Vec<Text>) {
    fn add(value: &Value, span: &wadi_hcl::Span, found: &mut Vec<Text>) {
        found.extend(value.as_text().filter(|text| text.contains('{')).map(|text| text.placed_at(span)));
        let keys = value.entries().into_iter().flat_map(BTreeMap::keys).filter(|key| key.contains('{'));
        found.extend(keys.map(|key| Text::from(key.as_str()).placed_at(span)));
        value.parts().for_each(|part| add(part, span, found));
    }
    section.arguments.iter().for_each(|argument| add(&argument.value, argument.attribute.expr.span(), found));
    section.children.iter().for_each(|child| texts_in(child, found));
}

/// The client's variables, with a stand-in for each name in `config` that only a real one may have.
pub(super) fn scope(
    review: &mut Review,
    task: &Task,
    config: &Section,
    input: &StartInput,
    is_stock: bool,
) -> Option<Scope<'static>> {
    let (mut texts, scope) = (Vec::new(), review.scope.with_only_functions(&FUNCTIONS));
    texts_in(config, &mut texts);
    if texts.is_empty() {
        return Some(scope);
    }
    let mut known = BTreeMap::new();
    known.extend(input.environment.variables.iter().map(|(name, setting)| (name.as_str(), setting.value.as_str())));
    known.extend(input.added.iter().flatten().map(|(name, value)| (name.as_str(), value.as_str())));
    let own = known
        .iter()
        .filter(|(name, _)| !name.starts_with("secret."))
        .map(|(name, value)| ((*name).to_owned(), (*value).into()));
    let env = Value::mapping(Some(Type::String), own.collect());
    known.extend(input.environment.node.iter().map(|(name, value)| (name.as_str(), value.as_str())));
    review.afford(STEPS_PER_VARIABLE * known.len(), &config.block.header).then_some(())?;
    for text in &texts {
        for (range, written) in references(text).filter(|(range, _)| !text[..range.start].ends_with('$')) {
            let name =
                written.strip_prefix("node.").filter(|rest| rest.starts_with("attr.") || rest.starts_with("meta."));
            let name = name.unwrap_or(written);
            let place = text.locate(range).unwrap_or_else(|| config.block.header.clone());
            if !known.contains_key(name) && (input.added.is_none() || may_exist(review, name, &place, task, is_stock)) {
                known.insert(name, UNKNOWN);
            }
        }
    }
    let mut roots = nested(known.into_iter().filter(|(name, _)| name.split('.').count() <= MOST_PARTS).collect());
    let mut node = roots.get("node").and_then(Value::entries).cloned().unwrap_or_default();
    node.extend(["attr", "meta"].into_iter().filter_map(|name| Some((name.to_owned(), roots.get(name)?.clone()))));
    roots.extend([("node".to_owned(), Value::mapping(None, node)), ("env".to_owned(), env)]);
    // A lookup walks along the scope's names, so of very many it gets only those that are mentioned.
    if roots.len() > MOST_ROOTS {
        let words = BTreeSet::from_iter(
            texts.iter().flat_map(|text| text.split(|c: char| !c.is_alphanumeric() && !"_-".contains(c))),
        );
        roots.retain(|name, _| words.contains(name.as_str()) || name == "env");
    }
    review
        .afford(roots.len().saturating_sub(MOST_ROOTS).saturating_mul(roots.len()), &config.block.header)
        .then_some(())?;
    Some(roots.into_iter().rev().fold(scope, |scope, (name, value)| scope.with(name, value)))
}

/// Dotted names as objects. A name that others continue loses its own value.
fn nested(values: Vec<(&str, &str)>) -> BTreeMap<String, Value> {
    let (mut plain, mut deeper) = (BTreeMap::new(), BTreeMap::<&str, Vec<_>>::new());
    for (name, value) in values {
        match name.split_once('.') {
            Some((first, rest)) => deeper.entry(first).or_default().push((rest, value)),
            None => drop(plain.insert(name.to_owned(), value.into())),
        }
    }
    plain.extend(deeper.into_iter().map(|(name, inner)| (name.to_owned(), Value::mapping(None, nested(inner)))));
    plain
}

/// Whether a real client could know a name that the mock does not. Where that depends on its settings, a hint says so.
fn may_exist(review: &mut Review, name: &str, place: &wadi_hcl::Span, task: &Task, is_stock: bool) -> bool {
    let begins = |text: &str, prefixes: &str| prefixes.split(' ').any(|prefix| text.starts_with(prefix));
    let (kind, key) = name.split_once('.').unwrap_or(("", name));
    if kind == "attr" && begins(key, FINGERPRINTS) || begins(name, SET_BY_HOOKS) && has_hooks(task) {
        return true;
    }
    let field = if kind == "meta" { "node_meta" } else { "node_attributes" };
    let is_of_node = matches!(kind, "attr" | "meta") && !is_stock;
    let is_inherited = INHERITED.contains(&name) && task.isolation() != Isolation::Image && !is_stock;
    let is_of_cluster = !is_stock && (name == "NOMAD_MEMORY_MAX_LIMIT" || begins(name, SET_BY_HOOKS));
    rules! { review, ClientSetting:
        is_of_node => [place], "The node may lack `{name}`",
            "The task fails to start on a node without it, and the mock node has none.", remark(Severity::Hint),
            patch("Give it to the mock node", PatchOperation::Add { path: format!("/placement/{field}/{key}"), value: key.into() });
        is_inherited || is_of_cluster => [place], "The client may not set `{name}`",
            "Whether the task has this variable depends on how the client is set up. Without it, the task fails to start.",
            remark(Severity::Hint);
    }
    is_of_node || is_inherited || is_of_cluster
}

fn has_hooks(Task { section, .. }: &Task) -> bool {
    ["consul", "csi_plugin"].into_iter().any(|block| section.child(block).is_some())
        || !section.descendants(&["resources", "device"]).is_empty()
}
