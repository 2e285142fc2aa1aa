//! Compiles an expression into states that each take one whole character.
//!
//! An automaton over bytes would need thousands of states for each repeat of a class such as `\pL`.

use std::rc::Rc;

use super::Error;
use super::class::Set;

/// Parts of an expression, with each repeat written out.
const MAX_PARTS: usize = 500_000;

pub(super) enum Expression {
    Character(Rc<Set>),
    Look(Look),
    Sequence(Vec<Self>),
    Choice(Vec<Self>),
    Group(usize, Box<Self>),
    Repeat { inner: Box<Self>, min: u32, max: Option<u32>, greedy: bool },
}

impl From<Set> for Expression {
    fn from(set: Set) -> Self {
        Self::Character(set.into())
    }
}

impl Expression {
    fn may_be_empty(&self) -> bool {
        match self {
            Self::Character(_) => false,
            Self::Look(_) => true,
            Self::Sequence(parts) => parts.iter().all(Self::may_be_empty),
            Self::Choice(ways) => ways.iter().any(Self::may_be_empty),
            Self::Group(_, inner) => inner.may_be_empty(),
            Self::Repeat { inner, min, .. } => *min == 0 || inner.may_be_empty(),
        }
    }
}

/// A test of the place between two characters.
#[derive(Clone, Copy)]
pub(super) enum Look {
    Start,
    End,
    LineStart,
    LineEnd,
    WordBoundary,
    NoWordBoundary,
}

impl Look {
    pub(super) fn holds(self, text: &[u8], at: usize) -> bool {
        let (before, after) = (text[..at].last(), text.get(at));
        let in_word = |byte: Option<&u8>| byte.is_some_and(|byte| byte.is_ascii_alphanumeric() || *byte == b'_');
        match self {
            Self::Start => before.is_none(),
            Self::End => after.is_none(),
            Self::LineStart => matches!(before, None | Some(b'\n')),
            Self::LineEnd => matches!(after, None | Some(b'\n')),
            Self::WordBoundary => in_word(before) != in_word(after),
            Self::NoWordBoundary => in_word(before) == in_word(after),
        }
    }
}

/// A state's place among the automaton's.
pub(super) type StateId = usize;

pub(super) enum State {
    Character(Rc<Set>, StateId),
    Look(Look, StateId),
    /// Notes where a group starts or ends.
    Mark {
        slot: usize,
        next: StateId,
    },
    /// The fork's number among all forks, and the ways on, of which the first is preferred.
    Fork(usize, Vec<StateId>),
    Match,
}

pub(super) struct Automaton {
    pub(super) states: Vec<State>,
    pub(super) start: StateId,
    pub(super) forks: usize,
    /// How many parts were compiled.
    pub(super) parts: usize,
}

impl Automaton {
    pub(super) fn new(expression: &Expression) -> Result<Self, Error> {
        let mut automaton = Self { states: vec![State::Match], start: 0, forks: 0, parts: 0 };
        automaton.start = automaton.compile(expression, 0)?;
        Ok(automaton)
    }

    /// Whether a match can begin only at the text's start.
    pub(super) fn is_anchored(&self) -> bool {
        matches!(self.states[self.start], State::Look(Look::Start, _))
    }

    fn add(&mut self, state: State) -> StateId {
        self.states.push(state);
        self.states.len() - 1
    }

    fn fork(&mut self, ways: Vec<StateId>) -> State {
        self.forks += 1;
        State::Fork(self.forks - 1, ways)
    }

    fn once_more_or_on(&mut self, again: StateId, on: StateId, greedy: bool) -> State {
        self.fork(if greedy { vec![again, on] } else { vec![on, again] })
    }

    /// The first of the states that match an expression and then go on to `next`.
    fn compile(&mut self, expression: &Expression, next: StateId) -> Result<StateId, Error> {
        self.parts += 1;
        if self.parts > MAX_PARTS {
            return Err(Error::TooLarge);
        }
        let state = match expression {
            Expression::Character(set) => State::Character(set.clone(), next),
            Expression::Look(look) => State::Look(*look, next),
            Expression::Sequence(parts) => return parts.iter().try_rfold(next, |next, part| self.compile(part, next)),
            Expression::Choice(ways) if ways.len() == 1 => return self.compile(&ways[0], next),
            Expression::Choice(ways) => {
                let ways = ways.iter().map(|way| self.compile(way, next)).collect::<Result<_, _>>()?;
                self.fork(ways)
            }
            Expression::Group(index, inner) => {
                let end = self.add(State::Mark { slot: 2 * index + 1, next });
                State::Mark { slot: 2 * index, next: self.compile(inner, end)? }
            }
            Expression::Repeat { inner, min, max, greedy } => {
                let (rest, required) = match max {
                    Some(max) => (self.at_most(inner, max - min, *greedy, next)?, *min),
                    None => (self.endless(inner, *min > 0, *greedy, next)?, min.saturating_sub(1)),
                };
                return (0..required).try_fold(rest, |next, _| self.compile(inner, next));
            }
        };
        Ok(self.add(state))
    }

    fn at_most(&mut self, inner: &Expression, count: u32, greedy: bool, on: StateId) -> Result<StateId, Error> {
        (0..count).try_fold(on, |rest, _| {
            let again = self.compile(inner, rest)?;
            let fork = self.once_more_or_on(again, on, greedy);
            Ok(self.add(fork))
        })
    }

    /// `x+`, or else `x*`.
    fn endless(&mut self, inner: &Expression, needs_one: bool, greedy: bool, on: StateId) -> Result<StateId, Error> {
        let fork = self.add(State::Match);
        let again = self.compile(inner, fork)?;
        self.states[fork] = self.once_more_or_on(again, on, greedy);
        if needs_one {
            Ok(again)
        } else if inner.may_be_empty() {
            // As `(x+)?`, so that a first, empty turn counts.
            let optional = self.once_more_or_on(again, on, greedy);
            Ok(self.add(optional))
        } else {
            Ok(fork)
        }
    }
}
