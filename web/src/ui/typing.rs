//! The one rule for when typed text becomes stored data.
//!
//! Text that is acceptable is stored at once. Keys typed one after the other, without leaving the field or moving the
//! cursor, are a streak and one step of undo. Text that is refused takes its whole streak back, so the `7000` on the way
//! to `70000` does not stay in the store.

use std::sync::atomic::{AtomicU32, Ordering};

use wadi_scenario::Scenario;
use web_sys::HtmlInputElement;
use yew::prelude::*;

use crate::state::{Action, Session};

/// A field's text after a key, split at the cursor.
#[derive(Clone, Default)]
pub(crate) struct Typed {
    before: String,
    after: String,
}

impl Typed {
    pub(crate) fn of(event: &InputEvent) -> Self {
        let field: HtmlInputElement = event.target_unchecked_into();
        let units: Vec<u16> = field.value().encode_utf16().collect();
        let cursor = field.selection_end().ok().flatten().map_or(units.len(), |cursor| cursor as usize);
        let (before, after) = units.split_at(cursor.min(units.len()));
        Self { before: String::from_utf16_lossy(before), after: String::from_utf16_lossy(after) }
    }

    pub(crate) fn text(&self) -> String {
        [&*self.before, &self.after].concat()
    }

    /// Whether this came from `last` by typing at its cursor, or by deleting one character there.
    fn follows(&self, last: &Self) -> bool {
        let is_one = |gone: Option<&str>| gone.is_some_and(|gone| gone.chars().count() == 1);
        if self.after == last.after {
            self.before.starts_with(&last.before) || is_one(last.before.strip_prefix(&self.before))
        } else {
            self.before == last.before && is_one(last.after.strip_suffix(&self.after))
        }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Streak(u32);

impl Streak {
    /// Stores what a key did to the thing at a pointer.
    pub(crate) fn store(self, session: &Session, pointer: &str, change: impl FnOnce(&mut Scenario) + 'static) {
        session.send(Action::typing_in_field(self.0, Box::new(change)));
        session.send(Action::Pin(pointer.to_owned()));
    }
}

/// What was typed in a field, which stays on show while it is refused or is only another way to write the value.
pub(crate) struct Draft<E> {
    typed: Typed,
    pub(crate) streak: Streak,
    /// The field's value and pointer when the streak began.
    origin: (AttrValue, AttrValue),
    /// The draft lapses when the value becomes anything else, as by an undo.
    pub(crate) for_value: AttrValue,
    pub(crate) objection: Option<E>,
    is_stored: bool,
}

impl<E> Draft<E> {
    /// The draft after a key. Until it is accepted or refused, it keeps the last one's objection.
    pub(crate) fn after(last: Option<Self>, typed: Typed, value: &AttrValue, pointer: &AttrValue) -> Self {
        static STREAKS: AtomicU32 = AtomicU32::new(0);
        let (streak, origin) = match last.as_ref().filter(|last| typed.follows(&last.typed)) {
            Some(last) => (last.streak, last.origin.clone()),
            None => (Streak(STREAKS.fetch_add(1, Ordering::Relaxed)), (value.clone(), pointer.clone())),
        };
        let objection = last.and_then(|last| last.objection);
        Self { typed, streak, origin, for_value: value.clone(), objection, is_stored: false }
    }

    pub(crate) fn text(&self) -> String {
        self.typed.text()
    }

    /// Whether the store holds all that it says, so that it can give way to the value.
    pub(crate) fn is_settled(&self) -> bool {
        self.is_stored && self.objection.is_none()
    }

    pub(crate) fn accept(&mut self, value: AttrValue) {
        (self.for_value, self.objection, self.is_stored) = (value, None, true);
    }

    pub(crate) fn refuse(&mut self, session: &Session, objection: E) {
        self.take_back(session);
        (self.for_value, self.objection) = (self.origin.0.clone(), Some(objection));
    }

    pub(crate) fn take_back(&self, session: &Session) {
        session.send(Action::taking_back(self.streak.0));
        session.send(Action::Pin(self.origin.1.to_string()));
    }
}

/// Whether a key asks to drop text that is not stored. The page's own undo must then leave that key alone.
pub(crate) fn claims_as_undo(event: &KeyboardEvent) -> bool {
    let is_undo = (event.ctrl_key() || event.meta_key()) && !event.shift_key() && event.key().eq_ignore_ascii_case("z");
    let is_claimed = is_undo || event.key() == "Escape";
    if is_claimed {
        event.prevent_default();
    }
    is_claimed
}

#[cfg(test)]
mod tests {
    use super::*;

    fn follows(last: &str, next: &str) -> bool {
        let typed =
            |text: &str| text.split_once('|').map(|(a, b)| Typed { before: a.into(), after: b.into() }).unwrap();
        typed(next).follows(&typed(last))
    }

    #[test]
    fn a_streak_goes_on_at_the_cursor_and_ends_elsewhere() {
        assert!(follows("70|x", "700|x") && follows("7é|x", "7|x") && follows("7|éx", "7|x"));
        assert!(!follows("9090|", "7|") && !follows("9090|", "|") && !follows("ab|", "ax|b"));
    }
}
