//! Run it with `cargo xtask fuzz TARGET`.
#![no_main]

use std::sync::LazyLock;

static TARGET: LazyLock<fn(&str)> = LazyLock::new(|| {
    let name = std::env::var("WADI_FUZZ_TARGET").unwrap_or_default();
    wadi_fuzz::TARGETS.iter().find(|(known, _)| *known == name).expect("WADI_FUZZ_TARGET names a target").1
});

libfuzzer_sys::fuzz_target!(|input: &[u8]| TARGET(&String::from_utf8_lossy(input)));
