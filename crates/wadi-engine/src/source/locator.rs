use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use wadi_scenario::Place;

use super::mapped::{Location, MappedText};

/// Turns byte offsets in a scenario's files into lines and columns.
pub(crate) struct Locator<'s> {
    files: &'s BTreeMap<String, String>,
    /// The name and text of a file that the scenario does not have, such as a jobspec that a pack rendered.
    derived: Option<(&'s str, &'s str)>,
    /// These two are made for a file when it is first asked about.
    line_starts: RefCell<BTreeMap<Rc<str>, Vec<usize>>>,
    wholes: RefCell<BTreeMap<Rc<str>, Rc<MappedText>>>,
}

impl<'s> Locator<'s> {
    pub(crate) fn new(files: &'s BTreeMap<String, String>) -> Self {
        Self { files, derived: None, line_starts: RefCell::default(), wholes: RefCell::default() }
    }

    pub(crate) fn with_file(self, name: &'s str, text: &'s str) -> Self {
        Self { derived: Some((name, text)), ..self }
    }

    fn text(&self, file: &str) -> Option<&'s str> {
        let derived = self.derived.filter(|(name, _)| *name == file).map(|(_, text)| text);
        derived.or_else(|| self.files.get(file).map(String::as_str))
    }

    /// A whole file as mapped text. One that the scenario lacks is empty.
    pub(crate) fn whole(&self, file: &str) -> Rc<MappedText> {
        let whole = || MappedText::file(file, self.text(file).unwrap_or_default()).into();
        self.wholes.borrow_mut().entry(file.into()).or_insert_with(whole).clone()
    }

    /// The place, widened to whole characters. A file that the scenario lacks has none.
    pub(crate) fn place(&self, location: &Location) -> Option<Place> {
        let text = self.text(&location.file)?;
        let start = text.floor_char_boundary(location.span.start);
        let end = text.ceil_char_boundary(location.span.end.min(text.len())).max(start);
        let mut line_starts = self.line_starts.borrow_mut();
        let starts = line_starts
            .entry(location.file.clone())
            .or_insert_with(|| std::iter::once(0).chain(text.match_indices('\n').map(|(at, _)| at + 1)).collect());
        let line = starts.partition_point(|&line_start| line_start <= start);
        let column = 1 + text[starts[line - 1]..start].chars().count();
        Some(Place { file: location.file.to_string(), line, column, start, end })
    }

    /// The line and the column just past a place.
    pub(crate) fn end_of(&self, place: &Place) -> Option<(usize, usize)> {
        let end =
            self.place(&Location { file: place.file.as_str().into(), span: wadi_template::Span::at(place.end) })?;
        Some((end.line, end.column))
    }

    /// Where a span of derived text was typed.
    pub(crate) fn place_in(&self, text: &MappedText, span: wadi_template::Span) -> Option<Place> {
        self.place(&text.locate(span)?)
    }
}
