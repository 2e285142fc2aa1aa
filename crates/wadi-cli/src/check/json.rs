//! The results of a check as JSON.

use serde_json::{Value, json};

use super::{Checked, Unused};
use crate::discover::Skipped;
use crate::input::Input;
use crate::{disk, shown, steps};

pub(super) fn whole(passed: bool, results: &[Value], skipped: &[Skipped], unused: &[Unused]) -> Value {
    let skipped: Value =
        skipped.iter().map(|it| json!({ "path": disk::label(&it.path), "reason": it.reason })).collect();
    let unused: Value =
        unused.iter().map(|it| json!({ "file": it.file, "line": it.line, "title": it.title })).collect();
    json!({ "passed": passed, "results": results, "skipped": skipped, "unused_settings": unused })
}

/// Rendered files, assumed values and unredacted messages are left out, since a build's log is often public.
pub(super) fn result(checked: &Checked) -> Value {
    let Checked { input, report, fixed, cause } = checked;
    let mut diagnostics = json!(shown::all(report).collect::<Vec<_>>());
    for (shown, (step, _)) in diagnostics.as_array_mut().into_iter().flatten().zip(shown::numbered(report)) {
        if step > 0 {
            shown["step"] = step.into();
        }
    }
    let mut never_ran = json!(checked.never_ran().collect::<Vec<_>>());
    [&mut diagnostics, &mut never_ran].into_iter().for_each(|value| make_public(input, value));
    let jobs: Value = report.jobs.iter().map(|(name, job)| (name.clone(), json!(job.status))).collect();
    json!({
        "path": input.label, "passed": cause.is_none(), "cause": cause.map(|cause| cause.name()), "status": report.status,
        "message": report.message, "missing": report.missing, "jobs": jobs, "diagnostics": diagnostics, "fixed": fixed,
        "target": report.target, "assumed": report.assumed.len(), "never_ran": never_ran, "steps": steps::as_json(report),
    })
}

/// Gives each place and edit the path of its file on disk, and drops what Nomad would redact.
fn make_public(input: &Input, value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(|item| make_public(input, item)),
        Value::Object(fields) => {
            fields.remove("unredacted");
            for (name, value) in fields {
                match (name.as_str(), value) {
                    ("file", Value::String(file)) => *file = input.label_of(file),
                    ("related" | "fixes" | "edits", nested) => make_public(input, nested),
                    _ => {}
                }
            }
        }
        _ => {}
    }
}
