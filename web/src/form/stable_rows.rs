//! Keeps the rows of a sorted map where they are while one is renamed or added, so that the focus stays in it.

use yew::prelude::*;

#[derive(PartialEq, Properties)]
pub(super) struct StableRowsProps {
    /// By name, in the map's order.
    pub(super) rows: Vec<(String, Html)>,
    /// The name of the row that is being worked on.
    pub(super) pinned: Option<String>,
}

#[component]
pub(super) fn StableRows(props: &StableRowsProps) -> Html {
    let order = use_mut_ref(Order::default);
    let mut order = order.borrow_mut();
    let names: Vec<&str> = props.rows.iter().map(|(name, _)| name.as_str()).collect();
    order.update(&names, props.pinned.as_deref());
    let keyed = order.rows.iter().filter_map(|(name, key)| {
        let (_, row) = props.rows.iter().find(|(other, _)| other == name)?;
        Some(html! { <key={*key}>{row.clone()}</> })
    });
    keyed.collect()
}

/// Names in the order shown, each with the key of its element.
#[derive(Default)]
struct Order {
    rows: Vec<(String, usize)>,
    keys_used: usize,
}

impl Order {
    fn update(&mut self, names: &[&str], pinned: Option<&str>) {
        let is_new = |name: &&str| self.rows.iter().all(|(known, _)| known != name);
        let mut arrived: Vec<&str> = names.iter().copied().filter(is_new).collect();
        let worked_on = pinned.filter(|name| arrived.contains(name));
        let mut gone = self.rows.iter_mut().filter(|(name, _)| !names.contains(&name.as_str()));
        if let (Some(new_name), Some((old_name, _)), None) = (worked_on, gone.next(), gone.next()) {
            new_name.clone_into(old_name);
            arrived.retain(|name| *name != new_name);
        }
        self.rows.retain(|(name, _)| names.contains(&name.as_str()));
        self.rows.extend(arrived.iter().map(|name| (*name).to_owned()).zip(self.keys_used..));
        self.keys_used += arrived.len();
        if worked_on.is_none() && !arrived.is_empty() {
            let mut unsorted = std::mem::take(&mut self.rows);
            for name in names {
                self.rows.extend(unsorted.extract_if(.., |(known, _)| known == name));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn after(order: &mut Order, names: &[&str], pinned: Option<&str>) -> String {
        order.update(names, pinned);
        order.rows.iter().map(|(name, key)| format!("{name}{key}")).collect()
    }

    #[test]
    fn rows_move_only_when_they_change_from_elsewhere() {
        let mut order = Order::default();
        assert_eq!(after(&mut order, &["b", "c"], None), "b0c1");
        assert_eq!(after(&mut order, &["c", "z"], Some("z")), "z0c1", "renamed");
        assert_eq!(after(&mut order, &["a", "c", "z"], Some("a")), "z0c1a2", "added");
        assert_eq!(after(&mut order, &["a", "z"], Some("a")), "z0a2", "deleted");
        assert_eq!(after(&mut order, &["a", "c", "z"], Some("a")), "a2c3z0", "undone");
    }
}
