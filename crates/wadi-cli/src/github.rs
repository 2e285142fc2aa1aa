//! Problems as workflow commands, which GitHub Actions shows as annotations.

use std::path::Path;

use wadi_scenario::{Diagnostic, Report, Severity};

use crate::input::Input;
use crate::terminal::printable;
use crate::{diagnostics, disk};

pub(crate) fn annotations(input: &Input, report: &Report) -> String {
    diagnostics::all(report).map(|diagnostic| annotation(input, diagnostic)).collect()
}

pub(crate) fn unusable(path: &Path, error: &anyhow::Error) -> String {
    format!("::error file={}::{}\n", property(&disk::label(path)), data(&format!("{error:#}")))
}

fn annotation(input: &Input, diagnostic: &Diagnostic) -> String {
    let level = match diagnostic.severity {
        Severity::Error => "error",
        Severity::Warning => "warning",
        Severity::Hint => "notice",
    };
    let mut lines = vec![diagnostic.title.clone()];
    let place = match &diagnostic.place {
        Some(place) if input.paths.contains_key(&place.file) => {
            format!("file={},line={},col={}", property(&input.label_of(&place.file)), place.line, place.column)
        }
        // A line of a file inside a scenario is no line of the repository.
        inner => {
            lines.extend(inner.iter().map(|place| format!("at {}:{}:{}", place.file, place.line, place.column)));
            format!("file={}", property(&input.label))
        }
    };
    lines.extend(
        diagnostics::context(diagnostic).into_iter().chain([diagnostic.help.clone()]).chain(diagnostic.message.clone()),
    );
    format!("::{level} {place},title={}::{}\n", property(&diagnostic.code), data(&lines.join("\n")))
}

fn data(text: &str) -> String {
    printable(text).replace('%', "%25").replace('\n', "%0A")
}

fn property(text: &str) -> String {
    data(text).replace(':', "%3A").replace(',', "%2C")
}
