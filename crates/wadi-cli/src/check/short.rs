//! Problems as one line each, which editors and `grep` understand.

use std::path::Path;

use wadi_scenario::{Report, Severity};

use super::{UNUSED, Unused};
use crate::input::Input;
use crate::terminal::printable_line;
use crate::{disk, shown};

pub(super) fn lines(input: &Input, report: &Report) -> String {
    let line_of = |shown::Problem { diagnostic, .. }: &shown::Problem<'_>| {
        let severity = match diagnostic.severity {
            Severity::Error => "error",
            Severity::Warning => "warning",
            Severity::Hint => "hint",
        };
        let (position, inner) = match &diagnostic.place {
            Some(place) if input.paths.contains_key(&place.file) => (input.position(place), String::new()),
            // A line of a file inside a scenario is no line of the repository.
            inner => {
                let inner = inner.as_ref().map(|place| format!(" (at {})", input.position(place)));
                (format!("{}:1:1", input.label), inner.unwrap_or_default())
            }
        };
        line(&position, severity, &diagnostic.code, &format!("{}{inner}", diagnostic.title))
    };
    shown::problems(report).iter().map(line_of).collect()
}

pub(super) fn unusable(path: &Path, error: &anyhow::Error) -> String {
    line(&format!("{}:1:1", disk::label(path)), "error", "unusable-input", &format!("{error:#}"))
}

pub(super) fn unused(Unused { file, line: number, title }: &Unused) -> String {
    line(&format!("{file}:{number}:1"), "hint", UNUSED, title)
}

fn line(position: &str, severity: &str, code: &str, title: &str) -> String {
    printable_line(&format!("{position}: {severity}[{code}]: {title}")) + "\n"
}
