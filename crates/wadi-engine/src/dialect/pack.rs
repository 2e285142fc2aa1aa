//! The functions that a pack's template can call.

use std::sync::LazyLock;

use wadi_pack::functions::{GROUPS, find};
use wadi_template::BUILTINS;

use super::{Library, Lifetime, Listed, family, sprig_families};

pub(super) static LIBRARY: Library =
    Library { find, all, lifetime: |_| Lifetime::Always, sprig_prefix: "", counterparts: &COUNTERPARTS };

const COUNTERPARTS: [(&str, &str); 13] = [
    ("base64Decode", "b64dec"),
    ("base64Encode", "b64enc"),
    ("loop", "until"),
    ("parseBool", "fromJson"),
    ("parseFloat", "float64"),
    ("parseInt", "int"),
    ("parseJSON", "fromJson"),
    // Sprig has a `split` too, which gives a map.
    ("split", "splitList"),
    ("toJSON", "toJson"),
    ("toLower", "lower"),
    ("toUnescapedJSON", "toRawJson"),
    ("toUpper", "upper"),
    ("trimSpace", "trim"),
];

fn all() -> &'static [Listed] {
    static ALL: LazyLock<Vec<Listed>> = LazyLock::new(|| {
        let own = GROUPS.iter().map(|group| (group.title, group.functions)).chain([("Go's builtins", BUILTINS)]);
        let declared = own.flat_map(|(title, functions)| family(title.into(), "", functions)).chain(sprig_families(""));
        // Sprig's `slice` takes the place of Go's.
        declared
            .filter(|listed| find(&listed.name).is_none_or(|called| std::ptr::eq(called, listed.function)))
            .collect()
    });
    &ALL
}
