//! Keeps the values of Vault's secrets and Nomad's variables out of what is printed.
//!
//! A diagnostic may show a part of a value, or what a function made of it, so no search of its text is enough. The
//! verdict comes from the real scenario, and every word from a render of the masked one.

use wadi_scenario::{Diagnostic, Fix, Masking, PatchOperation, Report, Scenario};

const HIDDEN: &str = "(hidden, since it depends on a secret)";
const MASKED: &str = " The values of secrets are masked here; `--show-secrets` shows them.";

/// The scenario with its secrets masked, if it has any.
pub(crate) fn masked(scenario: &Scenario) -> Option<Scenario> {
    let masked = scenario.masked(Masking::default());
    let differs = masked.stores != scenario.stores || masked.plugins != scenario.plugins;
    (differs || masked.steps() != scenario.steps()).then_some(masked)
}

/// Rewords the report's diagnostics, message, missing reads and assumed entries. Its files and environments stay as they are.
pub(crate) fn conceal(report: &mut Report, masked: &Report) {
    if report.message.is_some() && report.message != masked.message {
        report.message = masked.message.clone().filter(|_| masked.status == report.status).or(Some(HIDDEN.into()));
    }
    report.missing.iter_mut().filter(|read| !masked.missing.contains(read)).for_each(|read| *read = HIDDEN.into());

    for assumed in report.assumed.iter_mut().filter(|assumed| !masked.assumed.contains(assumed)) {
        *assumed = PatchOperation::Add { path: format!("/an entry {HIDDEN}"), value: Default::default() };
    }

    reword(&mut report.diagnostics, &masked.diagnostics);
    for (index, step) in report.steps.iter_mut().enumerate() {
        let counterpart = masked.steps.get(index);
        reword(&mut step.diagnostics, counterpart.map_or(&[], |step| &step.diagnostics));
        if step.message.is_some() && step.message != counterpart.and_then(|step| step.message.clone()) {
            step.message = Some(HIDDEN.into());
        }
    }
    for (name, job) in &mut report.jobs {
        conceal(job, masked.jobs.get(name).unwrap_or(&Report::default()));
    }
}

fn reword(all: &mut [Diagnostic], masked: &[Diagnostic]) {
    let mut spare: Vec<_> = masked.iter().filter(|other| !all.contains(other)).collect();
    for real in all.iter_mut().filter(|real| !masked.contains(real)) {
        let counterpart = spare.iter().position(|other| other.code == real.code && other.place == real.place);
        *real = counterpart.map_or_else(|| without_words(real), |position| in_words_of(spare.remove(position), real));
    }
}

fn in_words_of(masked: &Diagnostic, real: &Diagnostic) -> Diagnostic {
    let mut shown = masked.clone();
    shown.severity = real.severity;
    if (&shown.title, &shown.help, &shown.message) != (&real.title, &real.help, &real.message) {
        shown.help += MASKED;
    }
    // A fix that differs would write a placeholder where the real value belongs.
    (shown.fixes, shown.safe_fixes) = Default::default();
    for fix in &masked.fixes {
        if let Some(position) = real.fixes.iter().position(|other| does_the_same(fix, other)) {
            shown.safe_fixes.extend(real.safe_fixes.contains(&position).then_some(shown.fixes.len()));
            shown.fixes.push(fix.clone());
        }
    }
    shown
}

pub(crate) fn does_the_same(fix: &Fix, other: &Fix) -> bool {
    fix.edits == other.edits && fix.patch == other.patch
}

fn without_words(real: &Diagnostic) -> Diagnostic {
    let mut shown = Diagnostic::default();
    (shown.code, shown.severity, shown.place) = (real.code.clone(), real.severity, real.place.clone());
    (shown.end_line, shown.end_column) = (real.end_line, real.end_column);
    shown.title = "This problem depends on the value of a secret".into();
    shown.help = "Its details could give the secret away; `--show-secrets` shows them.".into();
    shown
}

/// Takes the offending value out of an error about mock data, such as ``invalid type: integer `4711`, expected text``.
pub(crate) fn without_value(error: &anyhow::Error) -> anyhow::Error {
    let mut text = format!("{error:#}");
    if let Some(start) = ["invalid type: ", "invalid value: "].iter().find_map(|words| text.find(words))
        && let Some(end) = text.rfind(", expected ").filter(|end| *end > start)
        && let Some(quote) = text[start..end].find(['"', '`'])
    {
        text.replace_range(start + quote - 1..end, "");
    }
    anyhow::anyhow!(text)
}
