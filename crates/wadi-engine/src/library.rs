//! The functions that a Nomad template can call.

use std::sync::LazyLock;

use fnv::FnvHashMap;
use wadi_functions::{helpers, sprig};
use wadi_template::{BUILTINS, Function};

use crate::task::client;

const SPRIG_PREFIX: &str = "sprig_";
const DEFAULT_DENYLIST: [&str; 3] = ["executeTemplate", "plugin", "writeToFile"];

/// A function under the name that a template calls it by.
pub(crate) struct Listed {
    pub(crate) name: String,
    pub(crate) family: &'static str,
    pub(crate) function: &'static Function,
}

/// The families that keep their declared names, in the order of the reference.
fn unprefixed() -> impl Iterator<Item = (&'static str, &'static [Function])> {
    let helpers = helpers::GROUPS.iter().map(|group| (group.title, group.functions));
    wadi_reads::FAMILIES.iter().copied().chain([("The task", client::FUNCTIONS)]).chain(helpers)
}

type ByName = FnvHashMap<&'static str, &'static Function>;

fn by_name(functions: &mut dyn Iterator<Item = &'static Function>) -> ByName {
    functions.map(|function| (function.name, function)).collect()
}

static UNPREFIXED: LazyLock<ByName> = LazyLock::new(|| by_name(&mut unprefixed().flat_map(|(_, functions)| functions)));
/// Those that Nomad offers.
static SPRIG: LazyLock<ByName> = LazyLock::new(|| {
    let all = sprig::GROUPS.iter().flat_map(|group| group.functions);
    by_name(&mut all.filter(|function| sprig::in_nomad(function.name)))
});

/// Every function, Go's builtins too.
pub(crate) fn all() -> &'static [Listed] {
    static ALL: LazyLock<Vec<Listed>> = LazyLock::new(|| {
        let list = |prefix: &'static str| {
            move |(family, functions): (&'static str, &'static [Function])| {
                functions.iter().map(move |function| Listed {
                    name: [prefix, function.name].concat(),
                    family,
                    function,
                })
            }
        };
        let sprig = sprig::GROUPS.iter().map(|group| (group.title, group.functions)).flat_map(list(SPRIG_PREFIX));
        let offered = sprig.filter(|listed| !is_left_out_of_sprig(listed.function.name));
        unprefixed().chain([("Go's builtins", BUILTINS)]).flat_map(list("")).chain(offered).collect()
    });
    &ALL
}

pub(crate) fn names() -> impl Iterator<Item = &'static str> {
    all().iter().map(|listed| listed.name.as_str())
}

/// A function that Nomad adds to Go's builtins.
pub(crate) fn find(name: &str) -> Option<&'static Function> {
    match name.strip_prefix(SPRIG_PREFIX) {
        Some(bare) => SPRIG.get(bare).copied(),
        None => UNPREFIXED.get(name).copied(),
    }
}

/// As [`find`], on a client whose `function_denylist` is this, or else the default.
pub(crate) fn find_allowed(name: &str, denylist: Option<&[String]>) -> Option<&'static Function> {
    let function = find(name)?;
    let is_denied = match denylist {
        Some(patterns) => patterns.iter().any(|pattern| matches_glob(pattern, name)),
        None => DEFAULT_DENYLIST.contains(&name),
    };
    Some(if is_denied { client::denied() } else { function })
}

/// The denylist, as it is or by default, less the patterns that match `name`.
pub(crate) fn denylist_without(name: &str, denylist: Option<&[String]>) -> Vec<String> {
    let mut patterns = denylist.map_or_else(|| DEFAULT_DENYLIST.map(String::from).to_vec(), <[String]>::to_vec);
    patterns.retain(|pattern| !matches_glob(pattern, name));
    patterns
}

/// Only `*` is special.
fn matches_glob(pattern: &str, name: &str) -> bool {
    let mut parts = pattern.split('*');
    let Some(rest) = name.strip_prefix(parts.next().unwrap_or_default()) else { return false };
    let Some(suffix) = parts.next_back() else { return rest.is_empty() };
    parts
        .try_fold(rest, |rest, part| Some(&rest[rest.find(part)? + part.len()..]))
        .is_some_and(|rest| rest.ends_with(suffix))
}

pub(crate) fn is_left_out_of_sprig(name: &str) -> bool {
    !sprig::in_nomad(name)
}

pub(crate) fn reads_store(function: &Function) -> bool {
    let mut families = wadi_reads::FAMILIES.iter().filter(|(title, _)| *title != "Grouping");
    families.any(|(_, functions)| functions.as_ptr_range().contains(&std::ptr::from_ref(function)))
}

/// Whether the function looks something up by the name or path that it is given.
pub(crate) fn reads_by_name(function: &Function) -> bool {
    reads_store(function) || ["env", "mustEnv", "envOrDefault"].contains(&function.name)
}

/// Whether a call of this name shows that a template is written for Nomad.
pub(crate) fn is_particular_to_nomad(name: &str) -> bool {
    name.starts_with(SPRIG_PREFIX) || find(name).is_some_and(reads_by_name)
}
