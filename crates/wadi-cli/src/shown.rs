//! Makes a report fit to show: without allowed codes and secrets, with the person's own names, each problem once.

use std::collections::BTreeMap;

use wadi_scenario::{Diagnostic, JOB_FILE, Report, Status, TEMPLATE_FILE, Target};

use crate::input::Input;
use crate::secrets;

/// A report's own diagnostics, then those of a pack's jobs, and then those of each step.
pub(crate) fn all(report: &Report) -> impl Iterator<Item = &Diagnostic> {
    numbered(report).map(|(_, diagnostic)| diagnostic)
}

/// Each diagnostic with the number of its step, which is 0 for the first render.
pub(crate) fn numbered(report: &Report) -> impl Iterator<Item = (usize, &Diagnostic)> {
    let reports = move || [report].into_iter().chain(report.jobs.values());
    let first = reports().flat_map(|report| &report.diagnostics).map(|found| (0, found));
    first.chain((0..report.steps.len()).flat_map(move |index| {
        let steps = reports().filter_map(move |report| report.steps.get(index));
        steps.flat_map(|step| &step.diagnostics).map(move |found| (index + 1, found))
    }))
}

/// The diagnostics of a report's first render and of each of its steps, without those of its jobs.
pub(crate) fn lists(report: &mut Report) -> impl Iterator<Item = &mut Vec<Diagnostic>> {
    [&mut report.diagnostics].into_iter().chain(report.steps.iter_mut().map(|step| &mut step.diagnostics))
}

/// A report that renders has the status of the first of its pack's jobs, or else of its steps, that does not.
pub(crate) fn status(report: &Report) -> Status {
    let first = [report].into_iter().chain(report.jobs.values()).map(|report| report.status);
    let mut statuses = first.chain(report.steps.iter().map(|step| step.status));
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
        for Diagnostic { title, help, message, related, fixes, .. } in lists(report).flatten() {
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
    /// The number of the step in which it first arose, or 0.
    step: usize,
}

pub(crate) fn problems(report: &Report) -> Vec<Problem<'_>> {
    let (mut problems, mut positions) = (Vec::<Problem<'_>>::new(), BTreeMap::new());
    for (step, diagnostic) in numbered(report) {
        let place = diagnostic.place.as_ref().map(|place| (&place.file, place.start, place.end));
        let position = *positions.entry((&diagnostic.code, place, &diagnostic.title)).or_insert(problems.len());
        match problems.get_mut(position) {
            Some(problem) => problem.repeats.push(diagnostic),
            None => problems.push(Problem { diagnostic, repeats: Vec::new(), step }),
        }
    }
    problems
}

impl Problem<'_> {
    /// The step, groups, tasks and templates that it belongs to.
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
        let step = (self.step > 0).then(|| format!("step {}", self.step));
        let parts: Vec<_> = step.into_iter().chain(parts.into_iter().flatten()).collect();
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

/// A target's name, with how far Wadi can be trusted on it.
pub(crate) fn label(target: Target) -> String {
    if target.is_recorded() { target.to_string() } else { format!("{target} (read from its source)") }
}
