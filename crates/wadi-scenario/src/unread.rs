//! Leaves out the store entries that play no part, before a scenario is shared.

use std::collections::BTreeSet;
use std::sync::Arc;

use wadi_stores::{Entry, Stores};

use crate::{Scenario, changed_entries};

impl Scenario {
    /// A copy without the store entries that none of the pointers leads to or into, and that no step changes.
    pub fn without_unread<'a>(&self, read: impl IntoIterator<Item = &'a str>) -> Self {
        let read: BTreeSet<_> = read.into_iter().filter_map(Entry::from_pointer).collect();
        let (stages, mut changed) = (self.stages(), BTreeSet::new());
        for (one, other) in stages.windows(2).flat_map(|pair| [(&pair[0], &pair[1]), (&pair[1], &pair[0])]) {
            changed.extend(changed_entries(one, other).into_iter().map(|(entry, _)| entry.label(other)));
        }
        let mut read_labels = BTreeSet::new();
        read_labels.extend(read.iter().map(|entry| entry.label(&self.stores)));
        let trim = |stores: &Arc<Stores>| {
            let mut trimmed = Stores::clone(stores);
            // A step may move an entry, so only its label tells it then.
            trimmed.retain(&mut |entry| match stages.len() {
                1 => read.contains(&entry),
                _ => [&read_labels, &changed].iter().any(|labels| labels.contains(&entry.label(stores))),
            });
            Arc::new(trimmed)
        };
        let mut trimmed = self.clone();
        trimmed.restage(&stages.iter().map(trim).collect::<Vec<_>>(), |_| {});
        trimmed
    }
}
