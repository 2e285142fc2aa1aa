//! Undo and redo.

use wadi_scenario::Scenario;

use super::{Action, Change};

/// How many steps can be undone.
const DEPTH: usize = 100;
/// The pause after which typing in a file starts a new step.
const BURST_MILLISECONDS: f64 = 800.0;

/// A key that may join the step of the one before it.
#[derive(Clone)]
pub(crate) enum Keystroke {
    /// Those that follow each other closely in one file make one step.
    InFile { name: String, milliseconds: f64 },
    /// Those of one streak make one step.
    InField { streak: u32 },
    /// It removes its streak's step.
    Refused { streak: u32 },
}

impl Action {
    pub(crate) fn typing(file: &str, change: impl FnOnce(&mut Scenario) + 'static) -> Self {
        let keystroke = Keystroke::InFile { name: file.to_owned(), milliseconds: js_sys::Date::now() };
        Self::Edit { change: Box::new(change), keystroke: Some(keystroke) }
    }

    pub(crate) fn typing_in_field(streak: u32, change: Change) -> Self {
        Self::Edit { change, keystroke: Some(Keystroke::InField { streak }) }
    }

    pub(crate) fn taking_back(streak: u32) -> Self {
        Self::Edit { change: Box::new(|_| {}), keystroke: Some(Keystroke::Refused { streak }) }
    }
}

impl Keystroke {
    fn continues(&self, last: &Self) -> bool {
        match (last, self) {
            (Self::InFile { name: earlier, milliseconds: then }, Self::InFile { name, milliseconds }) => {
                earlier == name && milliseconds - then < BURST_MILLISECONDS
            }
            (Self::InField { streak: earlier }, Self::InField { streak } | Self::Refused { streak }) => {
                earlier == streak
            }
            _ => false,
        }
    }
}

#[derive(Clone)]
pub(super) struct History<T> {
    past: Vec<T>,
    pub(super) present: T,
    future: Vec<T>,
    last_keystroke: Option<Keystroke>,
}

impl<T> History<T> {
    pub(super) fn new(present: T) -> Self {
        Self { past: Vec::new(), present, future: Vec::new(), last_keystroke: None }
    }

    pub(super) fn record(&mut self, next: T, keystroke: Option<Keystroke>) {
        let continues =
            self.last_keystroke.as_ref().zip(keystroke.as_ref()).is_some_and(|(last, now)| now.continues(last));
        if let Some(Keystroke::Refused { .. }) = keystroke {
            if continues {
                self.undo();
                self.future.clear();
            }
            return;
        }
        let previous = std::mem::replace(&mut self.present, next);
        if !continues {
            self.past.push(previous);
            self.past.drain(..self.past.len().saturating_sub(DEPTH));
        }
        self.future.clear();
        self.last_keystroke = keystroke;
    }

    pub(super) fn undo(&mut self) {
        self.last_keystroke = None;
        if let Some(previous) = self.past.pop() {
            self.future.push(std::mem::replace(&mut self.present, previous));
        }
    }

    pub(super) fn redo(&mut self) {
        if let Some(next) = self.future.pop() {
            self.past.push(std::mem::replace(&mut self.present, next));
        }
    }

    pub(super) fn can_undo(&self) -> bool {
        !self.past.is_empty()
    }

    pub(super) fn can_redo(&self) -> bool {
        !self.future.is_empty()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn keystroke(file: &str, milliseconds: f64) -> Option<Keystroke> {
        Some(Keystroke::InFile { name: file.to_owned(), milliseconds })
    }

    #[test]
    fn a_burst_of_typing_in_one_place_is_one_step() {
        let mut history = History::new(0);
        history.record(1, keystroke("a", 0.0));
        history.record(2, keystroke("a", 100.0));
        history.record(3, keystroke("b", 200.0));
        history.record(4, keystroke("b", 5000.0));
        history.record(5, None);
        assert_eq!(history.past, [0, 2, 3, 4]);
    }

    #[test]
    fn typing_after_an_undo_starts_a_step_and_ends_redo() {
        let mut history = History::new(0);
        history.record(1, keystroke("a", 0.0));
        history.undo();
        history.record(2, keystroke("a", 1.0));
        assert_eq!((history.can_redo(), history.past), (false, vec![0]));
    }

    #[test]
    fn a_refusal_takes_back_its_own_streak_and_nothing_else() {
        let mut history = History::new(0);
        history.record(1, Some(Keystroke::InField { streak: 1 }));
        history.record(2, Some(Keystroke::InField { streak: 2 }));
        history.record(3, Some(Keystroke::InField { streak: 2 }));
        for streak in [3, 2, 2, 1] {
            history.record(9, Some(Keystroke::Refused { streak }));
        }
        assert_eq!((history.present, history.can_redo(), history.past), (1, false, vec![0]));
    }

    #[test]
    fn the_oldest_steps_are_forgotten() {
        let mut history = History::new(0);
        (1..=1000).for_each(|step| history.record(step, None));
        assert_eq!((history.past.len(), history.past[0]), (DEPTH, 1000 - DEPTH));
    }
}
