use std::cell::RefCell;
use std::collections::BTreeMap;

use wadi_scenario::Place;

use super::Location;

/// Turns byte offsets in a scenario's files into lines and columns.
pub(crate) struct Locator<'s> {
    files: &'s BTreeMap<String, String>,
    /// Made for a file when it is first asked about.
    line_starts: RefCell<BTreeMap<String, Vec<usize>>>,
}

impl<'s> Locator<'s> {
    pub(crate) fn new(files: &'s BTreeMap<String, String>) -> Self {
        Self { files, line_starts: RefCell::default() }
    }

    /// The place, widened to whole characters. A file that the scenario lacks has none.
    pub(crate) fn place(&self, location: &Location) -> Option<Place> {
        let (file, text) = self.files.get_key_value(&*location.file)?;
        let start = text.floor_char_boundary(location.span.start);
        let end = text.ceil_char_boundary(location.span.end.min(text.len())).max(start);
        let mut line_starts = self.line_starts.borrow_mut();
        let starts = line_starts
            .entry(file.clone())
            .or_insert_with(|| std::iter::once(0).chain(text.match_indices('\n').map(|(at, _)| at + 1)).collect());
        let line = starts.partition_point(|&line_start| line_start <= start);
        let column = 1 + text[starts[line - 1]..start].chars().count();
        Some(Place { file: file.clone(), line, column, start, end })
    }
}
