//! The text that a person typed: getting back to it from derived text, and reading it where it does not parse.

mod hcl;
mod locator;
pub(crate) mod loose;
mod mapped;

pub(crate) use hcl::span_of;
pub(crate) use locator::Locator;
pub(crate) use mapped::{Location, MappedText, Segment, Spelling};
pub(crate) use wadi_hcl::Quoting;
