//! Gives each row an identity that the scenario lacks, so that its focus, its refused text and its open folds stay with
//! it while it is renamed or moved and while others come and go.

use yew::prelude::*;

#[derive(Clone, PartialEq)]
pub(super) struct Member {
    /// What it adds to its collection's pointer: a name or a position.
    pub(super) step: String,
    /// What it is known by: its name in a map, and all of its value in a list.
    pub(super) likeness: String,
}

#[derive(Clone, Default, PartialEq)]
pub(super) struct Listing {
    pub(super) is_map: bool,
    /// Those that are drawn, in the collection's order.
    pub(super) members: Vec<Member>,
    /// How many the collection has.
    pub(super) total: usize,
    /// The step of the member that is being worked on.
    pub(super) pinned: Option<String>,
}

#[derive(PartialEq, Properties)]
pub(super) struct StableRowsProps {
    pub(super) listing: Listing,
    /// One for each member.
    pub(super) rows: Vec<Html>,
}

#[component]
pub(super) fn StableRows(StableRowsProps { listing, rows }: &StableRowsProps) -> Html {
    let identities = use_mut_ref(Identities::default);
    let mut identities = identities.borrow_mut();
    identities.update(listing);
    identities.shown.iter().map(|&(position, key)| html! { <key={key}>{rows[position].clone()}</> }).collect()
}

/// Whether a member that was drawn before is one that is to be drawn now.
type Resemblance<'a> = &'a dyn Fn(&Member, &Member) -> bool;

#[derive(Default)]
struct Identities {
    listing: Listing,
    /// In the order shown, each member's position in the listing with the key of its element.
    shown: Vec<(usize, usize)>,
    keys_used: usize,
}

impl Identities {
    fn update(&mut self, new: &Listing) {
        let old = std::mem::replace(&mut self.listing, new.clone());
        let is_pinned = |member: &Member| new.pinned.as_ref() == Some(&member.step);
        let same_size = new.total == old.total;
        // Of two equal members of a list, only the pin tells which one was deleted.
        self.shown.retain(|&(position, _)| new.is_map || new.total >= old.total || !is_pinned(&old.members[position]));

        let is_edited = |was: &Member, is: &Member| {
            same_size && if new.is_map { is_pinned(was) || is_pinned(is) } else { was.step == is.step }
        };
        let resemblances: [Resemblance; 3] =
            [&|was, is| same_size && was == is, &|was, is| was.likeness == is.likeness, &is_edited];
        let mut unclaimed: Vec<usize> = (0..new.members.len()).collect();
        let mut successors = vec![None; self.shown.len()];
        for resembles in resemblances {
            for (successor, &(position, _)) in successors.iter_mut().zip(&self.shown).filter(|(it, _)| it.is_none()) {
                let found = unclaimed.iter().position(|&it| resembles(&old.members[position], &new.members[it]));
                *successor = found.map(|found| unclaimed.remove(found));
            }
        }

        // A map is sorted, but a row must not jump while its name is typed, and a new one appears beside its button.
        let keeps_order = new.is_map && unclaimed.iter().all(|&position| is_pinned(&new.members[position]));
        let kept = successors.into_iter().zip(&self.shown).filter_map(|(position, &(_, key))| Some((position?, key)));
        self.shown = kept.chain(unclaimed.iter().copied().zip(self.keys_used..)).collect();
        self.keys_used += unclaimed.len();
        if !keeps_order {
            let mut in_order = vec![(0, 0); self.shown.len()];
            self.shown.iter().for_each(|&row| in_order[row.0] = row);
            self.shown = in_order;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each letter is a member. The result has each one's key after it.
    fn after(identities: &mut Identities, is_map: bool, letters: &str, pinned: &str) -> String {
        let member = |(position, letter): (usize, char)| Member {
            step: if is_map { letter.into() } else { position.to_string() },
            likeness: letter.into(),
        };
        let members: Vec<_> = letters.char_indices().map(member).collect();
        identities.update(&Listing { is_map, total: members.len(), members, pinned: Some(pinned.to_owned()) });
        identities.shown.iter().map(|&(position, key)| format!("{}{key}", &letters[position..=position])).collect()
    }

    #[test]
    fn rows_of_a_map_move_only_when_they_change_from_elsewhere() {
        let map = &mut Identities::default();
        assert_eq!(after(map, true, "bc", ""), "b0c1");
        assert_eq!(after(map, true, "cz", "z"), "z0c1", "renamed");
        assert_eq!(after(map, true, "acz", "a"), "z0c1a2", "added");
        assert_eq!(after(map, true, "az", "a"), "z0a2", "deleted");
        assert_eq!(after(map, true, "acz", "a"), "a2c3z0", "undone");
        assert_eq!(after(map, true, "abc", "z"), "a2c3b0", "the renaming undone");
    }

    #[test]
    fn rows_of_a_list_keep_their_keys_as_their_positions_change() {
        let list = &mut Identities::default();
        assert_eq!(after(list, false, "aaab", ""), "a0a1a2b3");
        assert_eq!(after(list, false, "aab", "0"), "a1a2b3", "the first of equals deleted");
        assert_eq!(after(list, false, "xab", "0"), "x1a2b3", "edited");
        assert_eq!(after(list, false, "xba", "0"), "x1b3a2", "moved");
        assert_eq!(after(list, false, "yxba", "0"), "y4x1b3a2", "a deletion undone");
    }
}
