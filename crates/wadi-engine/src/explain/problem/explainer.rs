//! What every check has at hand, and the bound on the work of them all.

use std::cell::Cell;

use wadi_scenario::Scenario;
use wadi_template::limits::MAX_STEPS;

use crate::source::Locator;

/// What it takes to compare one name with one entry of a store.
const STEPS_PER_ENTRY_SEARCHED: u64 = 16;
/// A dry run only asks whether one problem is gone, which a search of a larger store seldom changes.
const MAX_SEARCHED_IN_DRY_RUN: usize = 500;
/// Searches leave this much for the other checks.
const KEPT_FROM_SEARCHES: u64 = MAX_STEPS / 4;

#[derive(Clone, Copy)]
pub(crate) struct Explainer<'a> {
    pub(crate) scenario: &'a Scenario,
    pub(crate) locator: &'a Locator<'a>,
    pub(crate) effort: &'a Effort,
}

/// The steps that explaining has taken. Past its limit, errors are still told, but without a search for their cause.
pub(crate) struct Effort {
    spent: Cell<u64>,
    largest_search: usize,
}

impl Effort {
    pub(crate) fn full() -> Self {
        Self { spent: Cell::new(0), largest_search: usize::MAX }
    }

    pub(crate) fn for_dry_run() -> Self {
        Self { spent: Cell::new(0), largest_search: MAX_SEARCHED_IN_DRY_RUN }
    }

    pub(crate) fn spent(&self) -> u64 {
        self.spent.get()
    }

    /// Pays for some work, if there is enough left for it.
    pub(crate) fn affords(&self, steps: u64) -> bool {
        self.pay_within(steps, MAX_STEPS)
    }

    /// Pays for comparing a name with this many entries, if there is enough left for it.
    pub(crate) fn affords_search(&self, entries: usize) -> bool {
        let steps = entries as u64 * STEPS_PER_ENTRY_SEARCHED;
        entries <= self.largest_search && self.pay_within(steps, MAX_STEPS - KEPT_FROM_SEARCHES)
    }

    fn pay_within(&self, steps: u64, limit: u64) -> bool {
        let total = Some(self.spent.get() + steps).filter(|total| *total <= limit);
        total.inspect(|total| self.spent.set(*total)).is_some()
    }
}
