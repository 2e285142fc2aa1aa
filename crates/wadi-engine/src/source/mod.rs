//! Getting from a byte of derived text back to the place where a person typed it.

mod locator;
mod mapped;

pub(crate) use locator::Locator;
pub(crate) use mapped::{Location, MappedText, Segment, Spelling};
pub(crate) use wadi_hcl::Quoting;
