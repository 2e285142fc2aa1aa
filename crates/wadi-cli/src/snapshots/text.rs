//! A report as the text of a snapshot, and the difference between two of those.

use std::collections::BTreeSet;
use std::time::Duration;

use anstyle::{AnsiColor, Style};
use similar::{ChangeTag, DiffOp, TextDiff};
use wadi_scenario::{Content, EnvOrigin, Report, Severity};

use crate::shown;
use crate::terminal::{printable, printable_line};

/// Only a file that begins so is ever replaced or removed.
pub(super) const HEADER: &str = "# Written by `wadi test --update`.";
/// They stand around what depends on a secret, so that a later diff can hide it even when the template is gone.
const SECRET: (&str, &str) = ("⟦", "⟧");
const GUTTER: &str = "  |";
const CONTEXT_LINES: usize = 2;
/// After this, a diff is still right but no longer the shortest.
const DIFF_TIME: Duration = Duration::from_secs(5);

/// `masked` is the report of the same scenario with its secrets masked.
pub(super) fn snapshot(report: &Report, masked: Option<&Report>) -> String {
    let text = |report: &Report| {
        let mut lines = vec![HEADER.to_owned()];
        describe(report, "", &mut lines);
        report.jobs.iter().for_each(|(name, job)| describe(job, &format!(" of {name}"), &mut lines));
        lines
    };
    let mut lines = text(report);
    masked.iter().for_each(|masked| mark_secrets(&mut lines, &text(masked)));
    lines.join("\n") + "\n"
}

fn describe(report: &Report, of: &str, lines: &mut Vec<String>) {
    lines.extend([String::new(), printable_line(&format!("status{of}: {}", shown::name_of(report.status)))]);
    let errors = report.diagnostics.iter().filter(|found| found.severity == Severity::Error).map(|error| &error.code);
    lines.extend(errors.collect::<BTreeSet<_>>().into_iter().map(|code| format!("error: {code}")));
    lines.extend(report.missing.iter().map(|read| printable_line(&format!("waits for: {read}"))));
    let mut section = |heading: String, text: &str| {
        lines.extend([String::new(), printable_line(&format!("{heading}{of}"))]);
        let indented =
            |line: &str| if line.is_empty() { GUTTER.to_owned() } else { format!("{GUTTER} {}", printable(line)) };
        lines.extend(text.split_terminator('\n').map(indented));
        lines.extend((!text.is_empty() && !text.ends_with('\n')).then(|| "  (no newline at the end)".to_owned()));
    };
    for (name, content) in &report.files {
        match content {
            Content::Text(text) => section(format!("file {name}"), text),
            Content::Binary { base64 } => section(format!("base64 of file {name}"), &format!("{base64}\n")),
        }
    }
    for (task, variables) in environments(report).into_iter().filter(|(_, variables)| !variables.is_empty()) {
        let assignment = |(name, value): (&String, &Content)| match value {
            Content::Text(text) => format!("{name}={}\n", text.replace('\\', "\\\\").replace('\n', "\\n")),
            Content::Binary { base64 } => format!("{name} (base64)={base64}\n"),
        };
        section(format!("environment {task}"), &variables.into_iter().map(assignment).collect::<String>());
    }
}

/// By task. What Nomad gives to every task is left out, since no change of the job shows there.
fn environments(report: &Report) -> Vec<(String, Vec<(&String, &Content)>)> {
    let Some(job) = &report.job else {
        return report.env.iter().map(|(task, variables)| (task.clone(), variables.iter().collect())).collect();
    };
    let mut environments = Vec::new();
    for task in &job.tasks {
        let own = task.environment.iter().filter(|variable| variable.origin != EnvOrigin::Nomad);
        environments.push((format!("{}/{}", task.group, task.task), own.map(|it| (&it.name, &it.value)).collect()));
    }
    environments
}

/// Marks whatever the masked snapshot does not have too.
fn mark_secrets(lines: &mut [String], masked: &[String]) {
    let public: BTreeSet<_> = masked.iter().collect();
    // Where a secret changes the number of lines, this finds the counterparts again after them.
    let pairs = if lines.len() == masked.len() {
        vec![DiffOp::Replace { old_index: 0, old_len: lines.len(), new_index: 0, new_len: lines.len() }]
    } else {
        similar::capture_diff_slices(similar::Algorithm::Myers, lines, masked)
    };
    for pair in pairs {
        let mut counterparts = masked[pair.new_range()].iter();
        for line in &mut lines[pair.old_range()] {
            let counterpart = counterparts.next().map_or(GUTTER, String::as_str);
            if !public.contains(line) {
                *line = marked(line, counterpart);
            }
        }
    }
}

/// The line with marks around the whole words in which it differs from the masked one.
fn marked(line: &str, masked: &str) -> String {
    let is_word = char::is_alphanumeric;
    let same = |(ours, theirs): (char, char)| (ours == theirs).then(|| ours.len_utf8());
    let start = line.chars().zip(masked.chars()).map_while(same).sum();
    let (before, rest) = line.split_at(line[..start].trim_end_matches(is_word).len());
    let end = rest.len() - rest.chars().rev().zip(masked[before.len()..].chars().rev()).map_while(same).sum::<usize>();
    let (secret, after) = rest.split_at(rest.len() - rest[end..].trim_start_matches(is_word).len());
    format!("{before}{}{secret}{}{after}", SECRET.0, SECRET.1)
}

fn hidden(line: &str) -> String {
    match line.split_once(SECRET.0) {
        Some((before, rest)) => {
            format!(
                "{before}{}secret{}{}",
                SECRET.0,
                SECRET.1,
                rest.rsplit_once(SECRET.1).map_or("", |(_, after)| after)
            )
        }
        None => line.to_owned(),
    }
}

/// The changed lines with some around them, under the heading of the file or environment that they belong to.
pub(super) fn difference(old: &str, new: &str, show_secrets: bool) -> String {
    let shown = |line: &str| printable(&if show_secrets { line.to_owned() } else { hidden(line) });
    let diff = TextDiff::configure().timeout(DIFF_TIME).diff_lines(old, new);
    let (new_lines, mut lines): (Vec<_>, Vec<_>) = (new.lines().collect(), Vec::new());
    for hunk in diff.grouped_ops(CONTEXT_LINES) {
        let change = hunk.iter().find(|operation| !matches!(operation, DiffOp::Equal { .. }));
        let above = new_lines.iter().take(change.map_or(0, |change| change.new_range().start));
        let heading = above.rev().find(|line| line.starts_with(char::is_alphabetic)).unwrap_or(&"");
        lines.push(format!("{BOLD}@@ {}{BOLD:#}", shown(heading)));
        for change in hunk.iter().flat_map(|operation| diff.iter_changes(operation)) {
            let (sign, style) = match change.tag() {
                ChangeTag::Delete => ('-', AnsiColor::Red.on_default()),
                ChangeTag::Insert => ('+', AnsiColor::Green.on_default()),
                ChangeTag::Equal => (' ', Style::new()),
            };
            lines.push(format!("{style}{sign}{}{style:#}", shown(change.value().trim_end_matches('\n'))));
        }
    }
    lines.join("\n")
}

const BOLD: Style = Style::new().bold();

pub(super) fn holds_secrets(snapshot: &str) -> bool {
    snapshot.contains(SECRET.0)
}
