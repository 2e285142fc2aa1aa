//! Problems as workflow commands, which GitHub Actions shows as annotations.

use std::path::Path;

use wadi_scenario::{Report, Severity};

use super::{UNUSED, Unused};
use crate::disk;
use crate::input::Input;
use crate::shown::{self, Problem};
use crate::terminal::printable;

pub(super) fn annotations(input: &Input, report: &Report) -> String {
    shown::problems(report).iter().map(|problem| annotation(input, problem)).collect()
}

pub(super) fn unused(Unused { file, line, title }: &Unused) -> String {
    format!("::notice file={},line={line},title={UNUSED}::{}\n", property(file), data(title))
}

pub(super) fn changed(label: &str, title: &str, reasons: &[String]) -> String {
    format!("::error file={},title={}::{}\n", property(label), property(title), data(&reasons.join("\n")))
}

pub(super) fn unusable(path: &Path, error: &anyhow::Error) -> String {
    format!("::error file={}::{}\n", property(&disk::label(path)), data(&format!("{error:#}")))
}

fn annotation(input: &Input, problem: &Problem<'_>) -> String {
    let diagnostic = problem.diagnostic;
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
    lines.extend(problem.context().into_iter().chain([diagnostic.help.clone()]).chain(diagnostic.message.clone()));
    format!("::{level} {place},title={}::{}\n", property(&diagnostic.code), data(&lines.join("\n")))
}

fn data(text: &str) -> String {
    printable(text).replace('%', "%25").replace('\n', "%0A")
}

fn property(text: &str) -> String {
    data(text).replace(':', "%3A").replace(',', "%2C")
}
