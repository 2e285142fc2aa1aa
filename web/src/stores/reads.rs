//! Which entries the templates, or a pack's sources, read.

use std::collections::BTreeSet;

use wadi_scenario::SourceReport;
use wadi_scenario::assist::{Inspection, ReadState};

use crate::pointers::touches;

#[derive(Default, PartialEq)]
pub(crate) struct Reads {
    /// Without an inspection, no entry can be called unread.
    known: bool,
    received: BTreeSet<String>,
    /// Entries that exist but give no answer, such as a deleted version.
    refused: BTreeSet<String>,
    /// In Nomad's words, the reads that got no answer.
    pub(super) missing: BTreeSet<String>,
}

impl Reads {
    pub(crate) fn new(inspection: &Inspection, sources: &[SourceReport]) -> Self {
        let mut reads = Self { known: true, ..Self::default() };
        for source in sources {
            reads.received.extend(source.pointers.iter().cloned());
        }
        let passes = inspection.templates.iter().flat_map(|template| &template.passes);
        for read in passes.flat_map(|pass| &pass.reads) {
            if read.state == ReadState::Missing {
                reads.missing.insert(read.dependency.clone());
                reads.refused.extend(read.pointers.iter().cloned());
            } else {
                reads.received.extend(read.pointers.iter().cloned());
            }
        }
        reads
    }

    /// The word to mark an entry with.
    pub(super) fn mark(&self, entry: &str) -> Option<&'static str> {
        let marks = [(&self.received, "read"), (&self.refused, "missing")];
        let touched = marks.into_iter().find(|(pointers, _)| touches(pointers, entry));
        self.known.then(|| touched.map_or("unread", |(_, mark)| mark))
    }

    pub(crate) fn any_missing(&self) -> bool {
        !self.missing.is_empty()
    }
}
