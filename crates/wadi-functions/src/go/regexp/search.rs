//! Runs an automaton by backtracking that never tries a branch twice at one place.
//!
//! The regex crate's matchers cannot be stopped when the budget runs out, and they take quadratic time to find all
//! matches of some patterns. This one remembers its failures from one match to the next.

use std::ops::Range;

use wadi_template::{Budget, Limit, limits};

use super::automaton::{Automaton, State, StateId};
use super::class::holds;

/// Branches that wait to be tried.
const MAX_PENDING: usize = 8 << 20;

enum Pending {
    Branch(StateId, usize),
    RestoreSlot(usize, Option<usize>),
}

pub(super) struct Search<'s> {
    automaton: &'s Automaton,
    text: &'s str,
    /// One bit for each fork at each place in the text.
    tried: Vec<u8>,
    pending: Vec<Pending>,
    slots: Vec<Option<usize>>,
}

impl<'s> Search<'s> {
    pub(super) fn new(
        automaton: &'s Automaton,
        groups: usize,
        text: &'s str,
        budget: &mut Budget,
    ) -> Result<Self, Limit> {
        let bits = automaton.forks as u64 * (text.len() as u64 + 1);
        let bytes = limits::reserve_text(bits.div_ceil(8)).or(Err(Limit::Memory))?;
        budget.spend((groups + bytes / 64) as u64)?;
        Ok(Self { automaton, text, tried: vec![0; bytes], pending: Vec::new(), slots: vec![None; 2 * groups] })
    }

    /// The groups of the last match.
    pub(super) fn groups(&self) -> impl Iterator<Item = Option<Range<usize>>> {
        self.slots.as_chunks().0.iter().map(|[start, end]| Some((*start)?..(*end)?))
    }

    /// The leftmost match that starts at `from` or later.
    pub(super) fn find(&mut self, from: usize, budget: &mut Budget) -> Result<Option<Range<usize>>, Limit> {
        self.slots.fill(None);
        let last = if self.automaton.is_anchored() { 0 } else { self.text.len() };
        for start in (from..=last).filter(|start| self.text.is_char_boundary(*start)) {
            self.pending.push(Pending::Branch(self.automaton.start, start));
            while let Some(next) = self.pending.pop() {
                let end = match next {
                    Pending::Branch(state, at) => self.follow(state, at, budget)?,
                    Pending::RestoreSlot(slot, value) => {
                        self.slots[slot] = value;
                        None
                    }
                };
                if let Some(end) = end {
                    let forks = self.automaton.forks;
                    budget.spend(forks as u64 / 8)?;
                    // What was tried at the match's end did not fail, and the next match may start there.
                    (end * forks..(end + 1) * forks).for_each(|bit| self.tried[bit / 8] &= !(1 << (bit % 8)));
                    self.pending.clear();
                    self.slots[..2].copy_from_slice(&[Some(start), Some(end)]);
                    return Ok(Some(start..end));
                }
            }
        }
        Ok(None)
    }

    /// Whether this is the first visit to a fork at this place.
    fn is_new(&mut self, fork: usize, at: usize) -> bool {
        let bit = at * self.automaton.forks + fork;
        let (byte, mask) = (&mut self.tried[bit / 8], 1 << (bit % 8));
        std::mem::replace(byte, *byte | mask) & mask == 0
    }

    /// Takes the preferred way from `state` until it fails or a match ends.
    fn follow(&mut self, mut state: StateId, mut at: usize, budget: &mut Budget) -> Result<Option<usize>, Limit> {
        let (automaton, text) = (self.automaton, self.text);
        loop {
            budget.spend(1)?;
            if self.pending.len() > MAX_PENDING {
                return Err(Limit::Memory);
            }
            let next = match &automaton.states[state] {
                State::Character(set, next) => text[at..].chars().next().filter(|c| holds(set, *c)).map(|c| {
                    at += c.len_utf8();
                    *next
                }),
                State::Look(look, next) => look.holds(text.as_bytes(), at).then_some(*next),
                State::Fork(fork, ways) => self.branch(*fork, at, ways, budget)?,
                State::Mark { slot, next } => {
                    self.pending.push(Pending::RestoreSlot(*slot, self.slots[*slot].replace(at)));
                    Some(*next)
                }
                State::Match => return Ok(Some(at)),
            };
            let Some(next) = next else { return Ok(None) };
            state = next;
        }
    }

    fn branch(
        &mut self,
        fork: usize,
        at: usize,
        ways: &[StateId],
        budget: &mut Budget,
    ) -> Result<Option<StateId>, Limit> {
        let Some((first, others)) = ways.split_first().filter(|_| self.is_new(fork, at)) else { return Ok(None) };
        budget.spend(others.len() as u64 / 4)?;
        self.pending.extend(others.iter().rev().map(|way| Pending::Branch(*way, at)));
        Ok(Some(*first))
    }
}
