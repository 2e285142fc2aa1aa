//! Undo and redo.

/// How many steps can be undone.
const DEPTH: usize = 100;
/// The pause after which typing starts a new step.
const BURST_MILLISECONDS: f64 = 800.0;

/// A keystroke. Those that follow each other closely in one file or field make one step.
#[derive(Clone)]
pub(crate) struct Keystroke {
    pub(super) subject: String,
    pub(super) milliseconds: f64,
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
        let continues = self.last_keystroke.as_ref().zip(keystroke.as_ref()).is_some_and(|(last, now)| {
            last.subject == now.subject && now.milliseconds - last.milliseconds < BURST_MILLISECONDS
        });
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

    fn keystroke(subject: &str, milliseconds: f64) -> Option<Keystroke> {
        Some(Keystroke { subject: subject.to_owned(), milliseconds })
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
    fn the_oldest_steps_are_forgotten() {
        let mut history = History::new(0);
        (1..=1000).for_each(|step| history.record(step, None));
        assert_eq!((history.past.len(), history.past[0]), (DEPTH, 1000 - DEPTH));
    }
}
