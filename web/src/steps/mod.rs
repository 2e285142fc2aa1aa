//! Changes to the data while the tasks run: choosing and editing a step, what comes of it, and the obvious accidents.

mod diff;
mod marks;
mod outcome;
mod strip;
mod what_if;

use wadi_scenario::{Consequence, Status, StepReport};

pub(crate) use self::marks::Marks;
pub(crate) use self::outcome::StepOutcome;
pub(crate) use self::strip::{buttons, strip, use_focus_on_step};
pub(crate) use self::what_if::WhatIfDialog;

/// A consequence's tone and its word.
fn look(consequence: Consequence) -> (&'static str, &'static str) {
    match consequence {
        Consequence::Killed => ("error", "killed"),
        Consequence::Frozen => ("warning", "frozen"),
        Consequence::Stale => ("warning", "stale"),
        Consequence::Restarted => ("accent", "restarted"),
        Consequence::Signalled => ("accent", "signalled"),
        Consequence::Nothing => ("", "nothing"),
        _ => ("warning", "unknown"),
    }
}

/// The worst that a step does to a task.
pub(crate) fn worst(step: &StepReport) -> Consequence {
    match step.status {
        Status::Invalid | Status::Unknown => Consequence::Unknown,
        _ => step.effects.first().map(|effect| effect.consequence).unwrap_or_default(),
    }
}
