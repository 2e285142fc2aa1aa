//! Makes a report fit to show: without allowed codes and secrets, with the person's own names, each problem once.

use std::collections::BTreeMap;

use wadi_scenario::{Diagnostic, JOB_FILE, Report, Status, TEMPLATE_FILE};

use crate::input::Input;
use crate::secrets;

/// A report's own diagnostics, then those of a pack's jobs.
pub(crate) fn all(report: &Report) -> impl Iterator<Item = &Diagnostic> {
    report.diagnostics.iter().chain(report.jobs.values().flat_map(|job| &job.diagnostics))
}

/// A pack that renders has the status of the first of its jobs that does not.
pub(crate) fn status(report: &Report) -> Status {
    let mut statuses = [report].into_iter().chain(report.jobs.values()).map(|report| report.status);
    statuses.find(|status| *status != Status::Rendered).unwrap_or_default()
}

/// Such as `blocked`.
pub(crate) fn name_of(status: Status) -> String {
    format!("{status:?}").to_lowercase()
}

/// The report as `check` and `test` print it.
pub(crate) fn for_a_log(input: &Input, mut report: Report, show_secrets: bool) -> Report {
    let has_words = all(&report).next().is_some() || status(&report) != Status::Rendered || !report.assumed.is_empty();
    if has_words
        && !show_secrets
        && let Some(masked) = secrets::masked(&input.scenario)
    {
        secrets::conceal(&mut report, &input.render_in_its_place(&masked));
    }
    use_own_names(input, &mut report);
    report
}

/// The engine knows every jobspec and bare template by one name. Nomad's messages name a file without its folder.
pub(crate) fn use_own_names(input: &Input, report: &mut Report) {
    for name in [JOB_FILE, TEMPLATE_FILE] {
        // The person may have another file or a key of that name.
        let is_mentioned = input.scenario.files.values().any(|text| text.contains(&format!("{name}\"")));
        let Some(file_name) = input.paths.get(name).filter(|_| !is_mentioned).and_then(|path| path.file_name()) else {
            continue;
        };
        let (label, file_name) = (input.label_of(name), file_name.to_string_lossy());
        report.message.iter_mut().for_each(|message| *message = message.replace(name, &file_name));
        for Diagnostic { title, help, message, related, fixes, .. } in &mut report.diagnostics {
            message.iter_mut().for_each(|message| *message = message.replace(name, &file_name));
            let others =
                related.iter_mut().map(|related| &mut related.title).chain(fixes.iter_mut().map(|fix| &mut fix.title));
            [title, help].into_iter().chain(others).for_each(|text| *text = text.replace(name, &label));
        }
    }
}

/// A diagnostic, and its repeats in other groups or tasks.
pub(crate) struct Problem<'r> {
    pub(crate) diagnostic: &'r Diagnostic,
    repeats: Vec<&'r Diagnostic>,
}

pub(crate) fn problems(report: &Report) -> Vec<Problem<'_>> {
    let (mut problems, mut positions) = (Vec::<Problem<'_>>::new(), BTreeMap::new());
    for diagnostic in all(report) {
        let place = diagnostic.place.as_ref().map(|place| (&place.file, place.start, place.end));
        let position = *positions.entry((&diagnostic.code, place, &diagnostic.title)).or_insert(problems.len());
        match problems.get_mut(position) {
            Some(problem) => problem.repeats.push(diagnostic),
            None => problems.push(Problem { diagnostic, repeats: Vec::new() }),
        }
    }
    problems
}

impl Problem<'_> {
    /// The groups, tasks and templates that it belongs to.
    pub(crate) fn context(&self) -> Option<String> {
        let of_kind = |kind: &str, name: fn(&Diagnostic) -> &Option<String>| {
            let mut names = Vec::new();
            for name in [self.diagnostic].iter().chain(&self.repeats).filter_map(|found| name(found).as_ref()) {
                names.extend(Some(format!("`{name}`")).filter(|name| !names.contains(name)));
            }
            let plural = if names.len() > 1 { "s" } else { "" };
            (!names.is_empty()).then(|| format!("{kind}{plural} {}", first_few(&names)))
        };
        let parts =
            [of_kind("group", |it| &it.group), of_kind("task", |it| &it.task), of_kind("template", |it| &it.template)];
        let parts: Vec<_> = parts.into_iter().flatten().collect();
        (!parts.is_empty()).then(|| format!("in {}", parts.join(", ")))
    }
}

pub(crate) const FEW: usize = 10;

pub(crate) fn first_few(names: &[String]) -> String {
    let (named, others) = names.split_at(FEW.min(names.len()));
    let rest = if others.is_empty() { String::new() } else { format!(", and {} more", others.len()) };
    named.join(", ") + &rest
}

/// Such as `1 entry` or `2 entries`.
pub(crate) fn counted(count: usize, one: &str, many: &str) -> String {
    format!("{count} {}", if count == 1 { one } else { many })
}
