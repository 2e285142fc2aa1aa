//! From what a template wrote to what nomad-pack prints.

use std::ops::Range;

use bstr::ByteSlice;
use wadi_functions::strings;

/// What Go prints for a missing value. nomad-pack deletes it, wherever it came from.
const NO_VALUE: &str = "<no value>";

pub fn text(written: &[u8]) -> Vec<u8> {
    written.replace(NO_VALUE, "")
}

/// The stretches that make up the [`text`].
pub fn kept(written: &[u8]) -> Vec<Range<usize>> {
    let mut start = 0;
    let ends = written.find_iter(NO_VALUE).chain([written.len()]);
    ends.map(|end| std::mem::replace(&mut start, end + NO_VALUE.len())..end).collect()
}

/// Whether nomad-pack leaves the file out, for holding only white space.
pub fn is_blank(written: &[u8]) -> bool {
    strings::trim_space(&text(written)).is_empty()
}
