//! What an evaluation may use. Past any of these, the error's kind is [`crate::ErrorKind::Limit`].

/// How deep blocks, expressions and values may nest.
pub const DEPTH: usize = 100;
/// The tokens of one file.
pub(crate) const TOKENS: usize = 1_000_000;
/// The work that a full budget pays for. A step is an expression evaluated, an element visited or
/// [`BYTES_PER_STEP`] bytes of text handled.
pub(crate) const STEPS: usize = (wadi_template::limits::MAX_STEPS / TEMPLATE_STEPS_PER_STEP) as usize;
pub(crate) const TEMPLATE_STEPS_PER_STEP: u64 = 12;
pub(crate) const BYTES_PER_STEP: usize = 16;
/// A number lies between two to the power of this and its inverse, so within about 1e±1233.
pub(crate) const NUMBER_BITS: i64 = 4096;
