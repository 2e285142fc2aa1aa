//! What the chosen step does to the entries of the stores.

use std::collections::BTreeMap;

use wadi_scenario::changed_entries;

use crate::state::Stage;

#[derive(Default)]
pub(crate) struct Marks {
    /// By an entry's pointer, `added` or `changed`.
    pub(crate) words: BTreeMap<String, &'static str>,
    /// The pointer that each deleted entry had, and its label.
    pub(crate) deleted: Vec<(String, String)>,
}

impl Marks {
    /// There are none at the start.
    pub(crate) fn of(stage: &Stage) -> Option<Self> {
        let ((_, before), after, mut marks) = (stage.step()?, stage.stores(), Self::default());
        for (entry, existed) in changed_entries(before, after) {
            marks.words.insert(entry.pointer(), if existed { "changed" } else { "added" });
        }
        for (entry, _) in changed_entries(after, before).into_iter().filter(|(_, remains)| !remains) {
            marks.deleted.push((entry.pointer(), entry.label(before)));
        }
        Some(marks)
    }
}
