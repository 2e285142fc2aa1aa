//! The functions that a Nomad template can call.

use std::sync::LazyLock;

use fnv::FnvHashMap;
use wadi_functions::{helpers, sprig};
use wadi_scenario::Change;
use wadi_template::{BUILTINS, Function};

use super::{Library, Lifetime, Listed, SPRIG_PREFIX, client, family, sprig_families};

pub(super) static LIBRARY: Library = Library { find, all, lifetime, sprig_prefix: SPRIG_PREFIX, counterparts: &[] };

/// The families that keep their declared names, in the order of the reference.
fn unprefixed() -> impl Iterator<Item = (&'static str, &'static [Function])> {
    let helpers = helpers::GROUPS.iter().map(|group| (group.title, group.functions));
    wadi_reads::FAMILIES.iter().copied().chain([("The task", client::FUNCTIONS)]).chain(helpers)
}

/// The functions that older releases lack.
const ADDED: [(&str, Change); 5] = [
    ("byPort", Change::PortsAndPartitions),
    ("partitions", Change::PortsAndPartitions),
    ("exportedServices", Change::PortsAndPartitions),
    ("sprig_sha512sum", Change::Sha512),
    ("importedServices", Change::ImportedServices),
];

fn lifetime(name: &str) -> Lifetime {
    match ADDED.iter().find(|(added, _)| *added == name) {
        Some((_, change)) => Lifetime::Since(*change),
        None if name.strip_prefix(SPRIG_PREFIX).is_some_and(|bare| !sprig::in_nomad(bare)) => {
            Lifetime::Until(Change::RepeatableSprig)
        }
        None => Lifetime::Always,
    }
}

type ByName = FnvHashMap<&'static str, &'static Function>;

fn by_name(functions: &mut dyn Iterator<Item = &'static Function>) -> ByName {
    functions.map(|function| (function.name, function)).collect()
}

fn find(name: &str) -> Option<&'static Function> {
    static UNPREFIXED: LazyLock<ByName> =
        LazyLock::new(|| by_name(&mut unprefixed().flat_map(|(_, functions)| functions)));
    static SPRIG: LazyLock<ByName> =
        LazyLock::new(|| by_name(&mut sprig::GROUPS.iter().flat_map(|group| group.functions)));
    match name.strip_prefix(SPRIG_PREFIX) {
        Some(bare) => SPRIG.get(bare).copied(),
        None => UNPREFIXED.get(name).copied(),
    }
}

fn all() -> &'static [Listed] {
    static ALL: LazyLock<Vec<Listed>> = LazyLock::new(|| {
        let own = unprefixed().chain([("Go's builtins", BUILTINS)]);
        own.flat_map(|(title, functions)| family(title.into(), "", functions))
            .chain(sprig_families(SPRIG_PREFIX))
            .collect()
    });
    &ALL
}
