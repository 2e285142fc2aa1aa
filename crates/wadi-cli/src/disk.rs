//! Reading and naming files.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use wadi_scenario::MAX_SCENARIO_BYTES;

pub(crate) fn is_standard_input(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// How messages name a path.
pub(crate) fn label(path: &Path) -> String {
    let shown = path.strip_prefix(".").ok().filter(|rest| !rest.as_os_str().is_empty()).unwrap_or(path);
    if is_standard_input(path) { "standard input".to_owned() } else { shown.display().to_string() }
}

/// A relative path as a name in a scenario, with slashes on every system.
pub(crate) fn name(path: &Path) -> String {
    path.iter().map(|step| step.to_string_lossy()).collect::<Vec<_>>().join("/")
}

fn read_bytes(path: &Path) -> Result<Vec<u8>> {
    let read = || {
        let source: Box<dyn Read> =
            if is_standard_input(path) { Box::new(io::stdin()) } else { Box::new(File::open(path)?) };
        let mut bytes = Vec::new();
        source.take(MAX_SCENARIO_BYTES as u64 + 1).read_to_end(&mut bytes)?;
        ensure!(bytes.len() <= MAX_SCENARIO_BYTES, "it is larger than the limit of {} MiB", MAX_SCENARIO_BYTES >> 20);
        Ok(bytes)
    };
    read().with_context(|| format!("cannot read {}", label(path)))
}

pub(crate) fn read_text(path: &Path) -> Result<String> {
    String::from_utf8(read_bytes(path)?).with_context(|| format!("{} is not UTF-8 text; save it as UTF-8", label(path)))
}
