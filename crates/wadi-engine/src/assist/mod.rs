//! Answers for an editor. They are computed on request, so a plain render does not pay for them.

mod complete;
mod entry_view;
mod hover;
mod inspect;
mod jobspec;
mod pack;
mod paths;
mod reference;
mod skim;
mod targets;
mod what_if;

pub use complete::complete;
pub use entry_view::view_entry;
pub use hover::hover;
pub use inspect::inspect;
pub use reference::{example_scenario, example_scenario_on, functions, functions_on};
pub use targets::compare_targets;
use wadi_scenario::Scenario;
use wadi_scenario::assist::Sample;
use wadi_template::format::preview;
use wadi_template::{Budget, Value};
pub use what_if::what_if;

use crate::assume::Assumed;
use crate::run::template::Tracing;
use crate::run::{Evaluation, TaskTemplate, evaluate};

/// A value is shown up to this many bytes.
const PREVIEW: usize = 300;

fn traced(scenario: &Scenario, budget: &mut Budget) -> Evaluation {
    evaluate(&Assumed::of(scenario).scenario, Tracing::Everything, budget)
}

/// The task's template that was typed at an offset of a file, and that offset in its text.
fn template_at<'e>(evaluation: &'e Evaluation, file: &str, offset: usize) -> Option<(TaskTemplate<'e>, usize)> {
    evaluation.task_templates().into_iter().find_map(|template| {
        let source = template.source();
        Some((template, source.text.floor_char_boundary(source.offset_of(file, offset)?)))
    })
}

fn sample(expression: &str, value: &Value) -> Sample {
    Sample { expression: expression.into(), go_type: value.type_name().into(), value: preview(value, PREVIEW) }
}
