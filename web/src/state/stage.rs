//! The chosen moment of the scenario, whose stores the forms show and edit: the start, or the time after a step.

use std::sync::Arc;

use wadi_scenario::{Scenario, Step};
use wadi_stores::Stores;

#[derive(Default)]
pub(crate) struct Stage {
    /// That of the step, or 0 at the start.
    pub(crate) number: usize,
    pub(crate) steps: Vec<Step>,
    /// The stores at the start and after each step.
    all: Vec<Arc<Stores>>,
}

impl Stage {
    /// Goes to the last step if there is none with the number.
    pub(super) fn of(scenario: &Scenario, number: usize) -> Self {
        let steps = scenario.steps();
        Self { number: number.min(steps.len()), steps, all: scenario.stages() }
    }

    pub(super) fn is(&self, scenario: &Scenario, number: usize) -> bool {
        self.number == number && Arc::ptr_eq(&self.all[0], &scenario.stores) && self.steps == scenario.steps()
    }

    pub(crate) fn stores(&self) -> &Arc<Stores> {
        &self.all[self.number]
    }

    /// The chosen step, with the stores that it finds.
    pub(crate) fn step(&self) -> Option<(&Step, &Arc<Stores>)> {
        self.number.checked_sub(1).map(|index| (&self.steps[index], &self.all[index]))
    }

    /// Lets a change see this stage's stores as the scenario's own, and keeps what it does to them in the step.
    pub(super) fn edit(&self, scenario: &mut Scenario, change: impl FnOnce(&mut Scenario)) {
        let start = std::mem::replace(&mut scenario.stores, self.stores().clone());
        change(scenario);
        let edited = std::mem::replace(&mut scenario.stores, start);
        if !Arc::ptr_eq(&edited, self.stores()) {
            scenario.set_stage(self.number, edited);
        }
    }

    pub(super) fn remove_step(&self, scenario: &mut Scenario) {
        let Some((_, before)) = self.step() else { return };
        scenario.set_stage(self.number, before.clone());
        let mut steps = scenario.steps();
        steps.remove(self.number - 1);
        scenario.set_steps(steps);
    }

    /// The step becomes the one with the number, and the later ones adapt to it.
    pub(super) fn insert_step(&self, scenario: &mut Scenario, number: usize, step: &Step) {
        let mut steps = self.steps.clone();
        steps.insert(number - 1, Step::new(&step.title, Vec::new()));
        scenario.set_steps(steps);
        if let Ok(after) = step.apply(&self.all[number - 1]) {
            scenario.set_stage(number, after);
        }
    }
}
