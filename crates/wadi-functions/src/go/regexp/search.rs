//! Runs an automaton by backtracking that never tries a branch twice at one place.
//!
//! The library's own matchers cannot be stopped when the budget runs out, and they take quadratic time to find all
//! matches of some patterns. This one remembers its failures from one match to the next.

use std::ops::Range;

use regex_automata::nfa::thompson::{NFA, State};
use regex_automata::util::primitives::StateID;
use wadi_template::{Budget, Limit, limits};

/// Branches that wait to be tried.
const MAX_PENDING: usize = 8 << 20;

enum Pending {
    Branch(StateID, usize),
    RestoreSlot(usize, Option<usize>),
}

pub(super) struct Search<'s> {
    automaton: &'s NFA,
    text: &'s str,
    /// For each state, how many branching states come before it.
    fork_numbers: Vec<usize>,
    forks: usize,
    /// One bit for each branching state at each place in the text.
    tried: Vec<u8>,
    pending: Vec<Pending>,
    slots: Vec<Option<usize>>,
}

impl<'s> Search<'s> {
    pub(super) fn new(automaton: &'s NFA, text: &'s str, budget: &mut Budget) -> Result<Self, Limit> {
        let mut forks = 0;
        let number = |state: &State| {
            let next = forks + usize::from(matches!(state, State::Union { .. } | State::BinaryUnion { .. }));
            std::mem::replace(&mut forks, next)
        };
        let fork_numbers: Vec<usize> = automaton.states().iter().map(number).collect();
        let bytes =
            limits::reserve_text((forks as u64 * (text.len() as u64 + 1)).div_ceil(8)).or(Err(Limit::Memory))?;
        budget.spend((fork_numbers.len() / 4 + bytes / 64) as u64)?;
        let slots = vec![None; automaton.group_info().slot_len()];
        Ok(Self { automaton, text, fork_numbers, forks, tried: vec![0; bytes], pending: Vec::new(), slots })
    }

    /// The groups of the last match.
    pub(super) fn groups(&self) -> impl Iterator<Item = Option<Range<usize>>> {
        self.slots.as_chunks().0.iter().map(|[start, end]| Some((*start)?..(*end)?))
    }

    /// The leftmost match that starts at `from` or later.
    pub(super) fn find(&mut self, from: usize, budget: &mut Budget) -> Result<Option<Range<usize>>, Limit> {
        self.slots.fill(None);
        let last = if self.automaton.is_always_start_anchored() { 0 } else { self.text.len() };
        for start in (from..=last).filter(|start| self.text.is_char_boundary(*start)) {
            self.pending.push(Pending::Branch(self.automaton.start_anchored(), start));
            while let Some(next) = self.pending.pop() {
                let end = match next {
                    Pending::Branch(state, at) => self.follow(state, at, budget)?,
                    Pending::RestoreSlot(slot, value) => {
                        self.slots[slot] = value;
                        None
                    }
                };
                if let Some(end) = end {
                    budget.spend(self.forks as u64 / 8)?;
                    // What was tried at the match's end did not fail, and the next match may start there.
                    (end * self.forks..(end + 1) * self.forks).for_each(|bit| self.tried[bit / 8] &= !(1 << (bit % 8)));
                    self.pending.clear();
                    return Ok(Some(start..end));
                }
            }
        }
        Ok(None)
    }

    /// Whether this is the first visit to a branching state at this place.
    fn is_new(&mut self, state: StateID, at: usize) -> bool {
        let bit = at * self.forks + self.fork_numbers[state];
        let (byte, mask) = (&mut self.tried[bit / 8], 1 << (bit % 8));
        std::mem::replace(byte, *byte | mask) & mask == 0
    }

    /// Takes the preferred way from `state` until it fails or a match ends.
    fn follow(&mut self, mut state: StateID, mut at: usize, budget: &mut Budget) -> Result<Option<usize>, Limit> {
        let (automaton, text) = (self.automaton, self.text.as_bytes());
        loop {
            budget.spend(1)?;
            if self.pending.len() > MAX_PENDING {
                return Err(Limit::Memory);
            }
            let here = at;
            let mut consumed = |next: Option<StateID>| next.inspect(|_| at += 1);
            let next = match automaton.state(state) {
                State::ByteRange { trans } => consumed(trans.matches(text, here).then_some(trans.next)),
                State::Sparse(transitions) => consumed(transitions.matches(text, here)),
                State::Dense(transitions) => consumed(transitions.matches(text, here)),
                State::Look { look, next } => automaton.look_matcher().matches(*look, text, at).then_some(*next),
                State::Union { alternates } => self.branch(state, at, alternates, budget)?,
                State::BinaryUnion { alt1, alt2 } => self.branch(state, at, &[*alt1, *alt2], budget)?,
                State::Capture { next, slot, .. } => {
                    self.pending.push(Pending::RestoreSlot(slot.as_usize(), self.slots[*slot].replace(at)));
                    Some(*next)
                }
                State::Fail => None,
                State::Match { .. } => return Ok(Some(at)),
            };
            let Some(next) = next else { return Ok(None) };
            state = next;
        }
    }

    fn branch(
        &mut self,
        fork: StateID,
        at: usize,
        ways: &[StateID],
        budget: &mut Budget,
    ) -> Result<Option<StateID>, Limit> {
        let Some((first, others)) = ways.split_first().filter(|_| self.is_new(fork, at)) else { return Ok(None) };
        budget.spend(others.len() as u64 / 4)?;
        self.pending.extend(others.iter().rev().map(|way| Pending::Branch(*way, at)));
        Ok(Some(*first))
    }
}
