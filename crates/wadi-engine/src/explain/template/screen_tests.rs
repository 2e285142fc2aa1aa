//! The screen only saves time: every check, run on every operand, finds no more than it lets through.

use wadi_scenario::{Diagnostic, Scenario};
use wadi_template::Budget;

use super::Suspects;
use crate::explain::problem::{Effort, Explainer};
use crate::explain::template::view::{BlockOrigin, MAX_EXAMINED, Outline, WrittenTemplate};
use crate::explain::template::warnings::OPERAND_CHECKS;
use crate::explain::template::{examine, explain};
use crate::run::evaluate;
use crate::run::template::{TemplateRun, Tracing};
use crate::source::Locator;

const CASES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/conformance");

#[derive(serde::Deserialize)]
struct RecordedCase {
    name: String,
    scenario: Scenario,
}

fn unscreened(explainer: Explainer<'_>, run: &TemplateRun) -> Vec<Diagnostic> {
    let sites = Outline::new(&run.templates).sites;
    let operands = sites.iter().flat_map(|site| OPERAND_CHECKS.map(|(kind, _)| (site.operand.id, kind))).collect();
    let everything = Suspects { operands, elsewhere: true };
    examine(WrittenTemplate::of_task(explainer, run, BlockOrigin::Options), run, Some(&everything))
}

#[test]
fn the_screen_hides_no_warning_in_any_recorded_case() {
    let suites = std::fs::read_dir(CASES).unwrap().map(|entry| entry.unwrap().path());
    let suites = suites.filter(|path| path.extension().is_some_and(|ending| ending == "jsonl"));
    let lines: String = suites.map(|path| std::fs::read_to_string(path).unwrap()).collect();
    let (mut compared, mut faults) = (0, Vec::new());
    for RecordedCase { name, scenario } in lines.lines().map(|line| serde_json::from_str(line).unwrap()) {
        let evaluation = evaluate(&scenario, Tracing::Everything, &mut Budget::default());
        let (locator, effort) = (Locator::new(&scenario.files), Effort::full());
        let explainer = Explainer { scenario: &scenario, locator: &locator, effort: &effort };
        for run in evaluation.task_templates().iter().map(|template| template.run) {
            if run.block.source.text.len() <= MAX_EXAMINED {
                let screened = explain(explainer, run, BlockOrigin::Options);
                let hidden = unscreened(explainer, run).into_iter().filter(|found| !screened.contains(found));
                faults.extend(hidden.map(|found| format!("{name}: {}: {}", found.code, found.title)));
                compared += 1;
            }
        }
    }
    assert!(compared > 2_000, "only {compared} templates were compared");
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}
