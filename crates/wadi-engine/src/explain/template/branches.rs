//! Errors that wait in the branches that did not run.

use wadi_scenario::{Diagnostic, Severity};
use wadi_template::limits::MAX_STEPS;
use wadi_template::{Budget, Coverage, ExecError, Probe};

use super::values;
use super::view::{Outline, PassView, WrittenTemplate};
use crate::explain::problem::{Effort, Finding, MAX_PER_CHECK, problems};
use crate::run::template::{Ending, Probed, TemplateRun, nature, nature_without_data};

problems! {
    /// The data does not lead to this action, but it fails when it runs. Wadi tries each such branch, with a sample of
    /// the right type where there is no data. It says nothing where a type depends on data that it lacks, as in a secret.
    FAILS_IN_BRANCH = "fails-in-branch", template(r#"{{ range service "standby" }}{{ .Adress }}{{ end }}"#);
}

/// One probe takes no more steps than this.
const PROBE_STEPS: u64 = MAX_STEPS / 20;
/// What it takes to outline one operand, and to look at it once for each fault.
const STEPS_PER_OPERAND: u64 = 20;

/// Those of a task's template that renders, or that only waits for data.
pub(super) fn explain(template: WrittenTemplate<'_>, run: &TemplateRun) -> Vec<Diagnostic> {
    let records = [&run.last.record];
    let nature = if template.scenario().assume_data() { nature_without_data } else { nature };
    let has_ended = matches!(run.ending, Ending::Rendered | Ending::Unanswered);
    let probe = has_ended.then(|| Probe::new(&run.templates, Coverage(&records), nature, false)).flatten();
    probe.map(|probe| examine(template, run, probe)).unwrap_or_default()
}

/// Kept out of line, so that a browser need not compile it for a template that ran whole.
#[inline(never)]
fn examine(template: WrittenTemplate<'_>, run: &TemplateRun, probe: Probe<'_>) -> Vec<Diagnostic> {
    let operands = run.templates.node_count();
    let probed = afford(template.explainer.effort, operands, &|budget| Probed::in_task(probe, run, budget));
    let Some(Probed { faults, pass }) = probed else { return Vec::new() };
    let outline = Outline::new(&run.templates);
    let view = PassView { template, outline: &outline, templates: &run.templates, pass: &pass };
    let locate = |fault: &ExecError| {
        let finding = as_warning(values::explain(view, fault), "Nomad kills the task");
        finding.locate_in(template.source, template.explainer.locator)
    };
    faults.iter().take(MAX_PER_CHECK).map(locate).collect()
}

/// A probe that found something, within what is left for explaining.
pub(crate) fn afford(effort: &Effort, operands: usize, probe: &dyn Fn(&mut Budget) -> Probed) -> Option<Probed> {
    if effort.spent() + PROBE_STEPS > MAX_STEPS || !effort.affords(operands as u64 * STEPS_PER_OPERAND) {
        return None;
    }
    let mut budget = Budget::new(PROBE_STEPS);
    let probed = probe(&mut budget);
    (effort.affords(PROBE_STEPS - budget.remaining()) && !probed.faults.is_empty()).then_some(probed)
}

/// Words the explanation of an error for one that has yet to happen.
pub(crate) fn as_warning(mut finding: Finding, outcome: &str) -> Finding {
    let Diagnostic { code, title, help, pointer, .. } = &mut finding.diagnostic;
    *code = FAILS_IN_BRANCH.0.into();
    if let Some(first) = title.get_mut(..1) {
        first.make_ascii_lowercase();
    }
    title.insert_str(0, "This fails when this branch runs: ");
    *help += &format!(" The present data does not lead here. {outcome} on the day that it does.");
    // The run knows the store entries of its own reads only.
    *pointer = None;
    finding.severity(Severity::Warning)
}
