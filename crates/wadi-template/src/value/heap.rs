//! Counts the memory that values hold, and frees deep ones without deep recursion.

use std::any::Any;
use std::cell::{Cell, RefCell};

/// What a value takes in wasm. Every build counts this, so that all meet the limit at the same place.
pub(super) const VALUE_BYTES: usize = 32;
const MAX_DROP_DEPTH: usize = 32;

thread_local! {
    static LIVE_BYTES: Cell<usize> = const { Cell::new(0) };
    static DROP_DEPTH: Cell<usize> = const { Cell::new(0) };
    static ANY_DEFERRED: Cell<bool> = const { Cell::new(false) };
    static DEFERRED: RefCell<Vec<Box<dyn Any>>> = const { RefCell::new(Vec::new()) };
}

#[inline]
pub(crate) fn live_bytes() -> usize {
    LIVE_BYTES.get()
}

#[inline]
pub(super) fn claim(bytes: usize) {
    LIVE_BYTES.set(LIVE_BYTES.get().saturating_add(bytes));
}

#[inline]
pub(super) fn give_back(bytes: usize) {
    LIVE_BYTES.set(LIVE_BYTES.get().saturating_sub(bytes));
}

/// A template can nest lists a million deep, so the deeper levels wait until the stack has unwound.
pub(super) fn drop_contents(contents: impl Any) {
    let depth = DROP_DEPTH.get();
    if depth == MAX_DROP_DEPTH {
        ANY_DEFERRED.set(true);
        return DEFERRED.with_borrow_mut(|deferred| deferred.push(Box::new(contents)));
    }
    DROP_DEPTH.set(depth + 1);
    drop(contents);
    if depth == 0 && ANY_DEFERRED.get() {
        while let Some(contents) = DEFERRED.with_borrow_mut(Vec::pop) {
            drop(contents);
        }
        ANY_DEFERRED.set(false);
    }
    DROP_DEPTH.set(depth);
}
