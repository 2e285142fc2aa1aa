//! Which entries the templates, or a pack's sources, read.

use std::collections::{BTreeMap, BTreeSet};

use wadi_scenario::SourceReport;
use wadi_scenario::assist::{Inspection, Read, ReadState};

use crate::output::Denials;
use crate::pointers::{is_within, touches};

/// The store has nothing to answer with. An entry can exist and be so, as a deleted version is.
pub(super) const MISSING: &str = "missing";
/// The task may not read it, whether it exists or not.
const REFUSED: &str = "refused";

#[derive(Default, PartialEq)]
pub(crate) struct Reads {
    /// Without an inspection, no entry can be called unread.
    known: bool,
    received: BTreeSet<String>,
    /// For each pass, the reads that got no answer.
    unanswered: Vec<Vec<Read>>,
}

impl Reads {
    pub(crate) fn new(inspection: &Inspection, sources: &[SourceReport]) -> Self {
        let mut reads = Self { known: true, ..Self::default() };
        for source in sources {
            reads.received.extend(source.pointers.iter().cloned());
        }
        for pass in inspection.templates.iter().flat_map(|template| &template.passes) {
            let (unanswered, answered): (Vec<_>, _) =
                pass.reads.iter().partition(|read| read.state == ReadState::Missing);
            reads.received.extend(answered.into_iter().flat_map(|read| read.pointers.iter().cloned()));
            reads.unanswered.push(unanswered.into_iter().cloned().collect());
        }
        reads
    }

    /// The word to mark an entry with.
    pub(super) fn mark(&self, entry: &str, denials: &Denials) -> Option<&'static str> {
        if touches(&self.received, entry) {
            return Some("read");
        }
        let failed =
            self.judged(denials).find(|(read, _)| read.pointers.iter().any(|pointer| is_within(pointer, entry)));
        self.known.then(|| failed.map_or("unread", |(_, word)| word))
    }

    /// In Nomad's words, the reads that got no answer, each with the word for why.
    pub(super) fn unanswered(&self, denials: &Denials) -> BTreeMap<&str, &'static str> {
        let mut words = BTreeMap::new();
        words.extend(self.judged(denials).map(|(read, word)| (read.dependency.as_str(), word)));
        words
    }

    fn judged(&self, denials: &Denials) -> impl Iterator<Item = (&Read, &'static str)> {
        self.unanswered.iter().flat_map(move |pass| {
            pass.iter().map(move |read| (read, if denials.covers(read, pass) { REFUSED } else { MISSING }))
        })
    }
}
