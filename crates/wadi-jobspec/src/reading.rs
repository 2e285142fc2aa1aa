//! Reading an accepted job, for checks outside this crate.

use wadi_hcl::Text;

use crate::{Group, Section};

impl Section {
    /// A string argument, or the strings of a list. Every byte of each has a place.
    pub fn texts(&self, name: &str) -> Vec<Text> {
        let Some(argument) = self.argument(name) else { return Vec::new() };
        let values = std::iter::once(&argument.value).chain(argument.value.items());
        values.filter_map(|value| Some(value.as_text()?.placed_at(argument.attribute.expr.span()))).collect()
    }

    /// The number that an argument holds, as a number or as digits in a string.
    pub fn whole_number(&self, name: &str) -> Option<i64> {
        self.integer(name).or_else(|| self.string(name)?.parse().ok())
    }
}

impl Group {
    /// The group's own blocks at the end of a path of names.
    pub fn blocks(&self, path: &[&str]) -> Vec<&Section> {
        self.section.descendants(path)
    }
}
