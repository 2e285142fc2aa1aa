//! Bounds on time, depth and memory, so that no template can hang or crash its host.

use std::fmt;

use crate::value::live_bytes;

/// Steps in one render, over all its passes. A step is 10 to 20 ns of work.
/// A fuzzer gets fewer, or it would spend its time in endless loops.
pub const MAX_STEPS: u64 = if cfg!(fuzzing) { 1_000_000 } else { 40_000_000 };
/// Bytes in one string or one output.
pub const MAX_TEXT: usize = 32 << 20;
/// Entries in one list or map.
pub const MAX_ITEMS: usize = 2_000_000;
/// Bytes held by all values at once.
pub(crate) const MAX_MEMORY: usize = 256 << 20;
/// Levels of blocks, parentheses, or lists and maps inside each other.
pub const MAX_NESTING: usize = 200;
/// Levels of `template` calls.
pub(crate) const MAX_CALL_DEPTH: usize = 10_000;
/// Bytes in a template's source.
pub(crate) const MAX_SOURCE: usize = 4 << 20;
/// Bytes of a value or of a function's own words in an error, which is copied, redacted and shown many times.
const MAX_MESSAGE: usize = 256 << 10;
/// Bytes that one step scans.
pub const BYTES_PER_STEP: usize = 4;
/// Bytes of a text that stay in a processor's cache, where copying is fastest.
const CACHED_BYTES: usize = 1 << 20;

/// The steps that copying a text takes.
#[inline]
pub(crate) fn copying_steps(bytes: usize) -> usize {
    bytes / if bytes <= CACHED_BYTES { 64 } else { 8 }
}

/// A bound that was passed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Limit {
    Steps,
    Text,
    Items,
    Memory,
    Nesting,
    CallDepth,
    Source,
}

impl fmt::Display for Limit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Steps => write!(f, "more than {} million steps of work", MAX_STEPS / 1_000_000),
            Self::Text => write!(f, "a text of more than {} MiB", MAX_TEXT >> 20),
            Self::Items => write!(f, "a list or map of more than {} million entries", MAX_ITEMS / 1_000_000),
            Self::Memory => write!(f, "more than {} MiB of values", MAX_MEMORY >> 20),
            Self::Nesting => write!(f, "more than {MAX_NESTING} levels of nesting"),
            Self::CallDepth => write!(f, "more than {MAX_CALL_DEPTH} levels of template calls"),
            Self::Source => write!(f, "a template of more than {} MiB", MAX_SOURCE >> 20),
        }
    }
}

/// The work that a render may still do.
#[derive(Clone, Debug)]
pub struct Budget {
    steps: u64,
}

impl Default for Budget {
    fn default() -> Self {
        Self::new(MAX_STEPS)
    }
}

impl Budget {
    pub fn new(steps: u64) -> Self {
        Self { steps }
    }

    pub fn remaining(&self) -> u64 {
        self.steps
    }

    #[inline]
    pub(crate) fn refund(&mut self, steps: u64) {
        self.steps = self.steps.saturating_add(steps);
    }

    /// Pays for work before it is done.
    #[inline]
    pub fn spend(&mut self, steps: u64) -> Result<(), Limit> {
        let affordable = steps <= self.steps;
        self.steps = self.steps.saturating_sub(steps);
        if affordable { Ok(()) } else { Err(Limit::Steps) }
    }
}

/// Checks that a text of this many bytes may be built, and gives the size back as a `usize`.
pub fn reserve_text(bytes: impl TryInto<usize>) -> Result<usize, Limit> {
    bytes.try_into().ok().filter(|&bytes| bytes <= MAX_TEXT).ok_or(Limit::Text)
}

/// Checks that a list or map of this many entries may be built, and gives the count back as a `usize`.
pub fn reserve_items(count: impl TryInto<usize>) -> Result<usize, Limit> {
    count.try_into().ok().filter(|&count| count <= MAX_ITEMS).ok_or(Limit::Items)
}

/// A part of an error's text, cut off at the limit.
pub(crate) fn cut_short(mut message: String) -> String {
    if message.len() > MAX_MESSAGE {
        message.truncate(message.floor_char_boundary(MAX_MESSAGE));
        message.push('…');
    }
    message
}

/// The depth of the next level down in a walk over a value, which may hold itself.
pub fn deeper(depth: usize) -> Result<usize, Limit> {
    if depth < MAX_NESTING { Ok(depth + 1) } else { Err(Limit::Nesting) }
}

/// Checks the memory that all values hold now. Call it now and then while building many.
#[inline]
pub fn check_memory() -> Result<(), Limit> {
    if live_bytes() <= MAX_MEMORY { Ok(()) } else { Err(Limit::Memory) }
}
