//! The protocol's addresses: URIs for paths, and lines with UTF-16 columns for bytes.

use std::path::{Path, PathBuf};

use lsp_types::{Position, Range, Uri};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

use crate::disk;

const ESCAPED: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b'~').remove(b':');

/// None for what is not a file on this machine, such as a buffer that has no name yet.
pub(super) fn path_of(uri: &Uri) -> Option<PathBuf> {
    uri.as_str().strip_prefix("file:")?;
    let path = percent_decode_str(uri.path().as_str()).decode_utf8().ok()?;
    Some(disk::absolute(Path::new(if cfg!(windows) { path.trim_start_matches('/') } else { &path })))
}

pub(super) fn uri_of(path: &Path) -> Option<Uri> {
    let path = disk::absolute(path).to_str()?.replace(std::path::MAIN_SEPARATOR, "/");
    format!("file:///{}", utf8_percent_encode(path.trim_start_matches('/'), ESCAPED)).parse().ok()
}

pub(super) struct Lines<'t> {
    text: &'t str,
    starts: Vec<usize>,
}

impl<'t> Lines<'t> {
    pub(super) fn of(text: &'t str) -> Self {
        let ends = text.match_indices(['\n', '\r']).map(|(at, _)| at).filter(|at| !text[*at..].starts_with("\r\n"));
        Self { text, starts: std::iter::once(0).chain(ends.map(|at| at + 1)).collect() }
    }

    fn position(&self, offset: usize) -> Position {
        let offset = self.text.floor_char_boundary(offset);
        let line = self.starts.partition_point(|start| *start <= offset) - 1;
        let before = self.text[self.starts[line]..offset].trim_end_matches('\r');
        Position::new(line as u32, before.encode_utf16().count() as u32)
    }

    pub(super) fn range(&self, start: usize, end: usize) -> Range {
        Range::new(self.position(start), self.position(end))
    }

    /// A position past the end of its line means that end.
    pub(super) fn offset(&self, position: Position) -> usize {
        let Some(&start) = self.starts.get(position.line as usize) else { return self.text.len() };
        let line = self.text[start..].split(['\n', '\r']).next().unwrap_or_default();
        let mut units = 0;
        let is_past = |(_, next): &(usize, char)| {
            units += next.len_utf16();
            units > position.character as usize
        };
        start + line.char_indices().find(is_past).map_or(line.len(), |(at, _)| at)
    }

    pub(super) fn bytes(&self, range: Range) -> std::ops::Range<usize> {
        let start = self.offset(range.start);
        start..self.offset(range.end).max(start)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn offsets_and_paths_survive_the_round_trip(text in "[aé😀 %#?\r\n]{1,20}") {
            let lines = Lines::of(&text);
            for (at, _) in text.char_indices().filter(|(at, next)| !(*next == '\n' && text[..*at].ends_with('\r'))) {
                prop_assert_eq!(lines.offset(lines.position(at)), at);
            }
            let path = disk::absolute(Path::new(&text));
            prop_assert_eq!(path_of(&uri_of(&path).unwrap()), Some(path));
        }
    }
}
