//! What a change of the data does to the tasks, in words that hold no value of the stores.

use serde_json::{Value, json};
use wadi_scenario::{Consequence, Effect, Report};

use crate::terminal::say;

/// Such as `restarted`.
pub(crate) fn name_of(consequence: Consequence) -> String {
    format!("{consequence:?}").to_lowercase()
}

/// The reason why Wadi cannot tell may quote a secret, so it is left to the step's diagnostics.
pub(crate) fn sentence(effect: &Effect) -> String {
    match effect.consequence {
        Consequence::Unknown => format!("Wadi cannot tell what happens to `{}`.", effect.task),
        _ => effect.text.clone(),
    }
}

pub(crate) fn effects_as_json(effects: &[Effect]) -> Value {
    effects.iter().map(|it| json!({ "task": it.task, "consequence": it.consequence, "text": sentence(it) })).collect()
}

pub(crate) fn as_json(report: &Report) -> Value {
    let steps = report.steps.iter().map(|step| {
        json!({ "title": step.title, "status": step.status, "actions": step.actions, "effects": effects_as_json(&step.effects) })
    });
    steps.collect()
}

/// Says what each step that was run does.
pub(crate) fn note(report: &Report) {
    for (index, step) in report.steps.iter().enumerate() {
        let title = if step.title.is_empty() { String::new() } else { format!(" ({})", step.title) };
        let idle = if step.effects.is_empty() && step.message.is_none() { " no task is touched" } else { "" };
        say(&format!("step {}{title}:{idle}", index + 1));
        step.effects
            .iter()
            .for_each(|effect| say(&format!("  {:9}  {}", name_of(effect.consequence), sentence(effect))));
    }
}
