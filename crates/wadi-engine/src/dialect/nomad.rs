//! The functions that a Nomad template can call.

use std::sync::LazyLock;

use fnv::FnvHashMap;
use wadi_functions::{helpers, sprig};
use wadi_template::{BUILTINS, Function};

use super::{Library, Listed, SPRIG_PREFIX, client, family, sprig_families};

pub(super) static LIBRARY: Library = Library { find, all, sprig_prefix: SPRIG_PREFIX, counterparts: &[] };

/// The families that keep their declared names, in the order of the reference.
fn unprefixed() -> impl Iterator<Item = (&'static str, &'static [Function])> {
    let helpers = helpers::GROUPS.iter().map(|group| (group.title, group.functions));
    wadi_reads::FAMILIES.iter().copied().chain([("The task", client::FUNCTIONS)]).chain(helpers)
}

type ByName = FnvHashMap<&'static str, &'static Function>;

fn by_name(functions: &mut dyn Iterator<Item = &'static Function>) -> ByName {
    functions.map(|function| (function.name, function)).collect()
}

fn find(name: &str) -> Option<&'static Function> {
    static UNPREFIXED: LazyLock<ByName> =
        LazyLock::new(|| by_name(&mut unprefixed().flat_map(|(_, functions)| functions)));
    static SPRIG: LazyLock<ByName> = LazyLock::new(|| {
        let all = sprig::GROUPS.iter().flat_map(|group| group.functions);
        by_name(&mut all.filter(|function| sprig::in_nomad(function.name)))
    });
    match name.strip_prefix(SPRIG_PREFIX) {
        Some(bare) => SPRIG.get(bare).copied(),
        None => UNPREFIXED.get(name).copied(),
    }
}

fn all() -> &'static [Listed] {
    static ALL: LazyLock<Vec<Listed>> = LazyLock::new(|| {
        let own = unprefixed().chain([("Go's builtins", BUILTINS)]);
        let offered = sprig_families(SPRIG_PREFIX).filter(|listed| sprig::in_nomad(listed.function.name));
        own.flat_map(|(title, functions)| family(title.into(), "", functions)).chain(offered).collect()
    });
    &ALL
}
