//! The stores as each step leaves them, and edits of these that keep the later steps meaning what they did.

use std::collections::BTreeMap;
use std::sync::Arc;

use wadi_stores::pointer::steps;
use wadi_stores::{Entry, Json, Stores};

use crate::difference::{Shape, as_json, shape_of};
use crate::{MAX_SCENARIO_STEPS, PatchOperation, Scenario, Step};

impl Scenario {
    /// The stores at the start, and then after each step. A step that does not apply, or is past the limit, changes nothing.
    pub fn stages(&self) -> Vec<Arc<Stores>> {
        let mut stages = vec![self.stores.clone()];
        for (index, step) in self.steps().iter().enumerate() {
            let after = (index < MAX_SCENARIO_STEPS).then(|| step.apply(&stages[index]).ok()).flatten();
            stages.push(after.unwrap_or_else(|| stages[index].clone()));
        }
        stages
    }

    /// Sets the stores at the start if `number` is 0, and else rewrites that step so that it leads to them.
    ///
    /// The later steps follow an entry that this moves or renames, and forget one that it removes.
    pub fn set_stage(&mut self, number: usize, stores: Arc<Stores>) {
        let mut steps = self.steps();
        if number <= steps.len() && !steps.is_empty() {
            let stages = self.stages();
            let (earlier, later) = steps.split_at_mut(number);
            if !later.is_empty() {
                follow(later, &stages[number], &Step::between("", &stages[number], &stores).patch);
            }
            if let Some(step) = earlier.last_mut() {
                step.patch = Step::between("", &stages[number - 1], &stores).patch;
            }
            self.set_steps(steps);
        }
        if number == 0 {
            self.stores = stores;
        }
    }

    /// Leads the steps through other stages, one for each of [`Self::stages`]. `unapplied` edits a step that has no stage.
    pub(crate) fn restage(&mut self, new: &[Arc<Stores>], unapplied: fn(&mut Step)) {
        let (old, mut steps) = (self.stages(), self.steps());
        for (index, step) in steps.iter_mut().enumerate() {
            if Arc::ptr_eq(&old[index], &old[index + 1]) {
                unapplied(step);
            } else {
                step.patch = Step::between("", &new[index], &new[index + 1]).patch;
            }
        }
        self.stores = new[0].clone();
        self.set_steps(steps);
    }
}

/// The entries of `after` that differ from their namesakes in `before`, each with whether it has such a namesake at all.
pub fn changed_entries(before: &Stores, after: &Stores) -> Vec<(Entry, bool)> {
    let (old, new, mut known) = (as_json(before), as_json(after), BTreeMap::<String, Vec<&Json>>::new());
    for entry in before.entries() {
        known.entry(entry.label(before)).or_default().push(value_of(&old, &entry));
    }
    let judged = |entry: Entry| match known.get(&entry.label(after)) {
        Some(values) if values.contains(&value_of(&new, &entry)) => None,
        values => Some((entry, values.is_some())),
    };
    after.entries().into_iter().filter_map(judged).collect()
}

fn value_of<'a>(stores: &'a Json, entry: &Entry) -> &'a Json {
    steps(&entry.pointer()).unwrap_or_default().iter().skip(1).fold(stores, |outer, name| {
        outer.as_array().and_then(|items| items.get(name.parse::<usize>().ok()?)).unwrap_or(outer.get(name))
    })
}

/// Adapts the later steps to an edit of the stores that they start from.
fn follow(later: &mut [Step], before: &Stores, edit: &[PatchOperation]) {
    use PatchOperation::{Add, Remove};
    let is_named = |path: &str| matches!(shape_of(parent(path)), Shape::Map | Shape::Secret);
    if let [Remove { path: old }, Add { path: new, .. }] = edit
        && is_named(old)
        && parent(old) == parent(new)
    {
        return rewrite(later, &mut |operation| {
            let renamed = inside(operation.path(), old).map(|rest| format!("{new}{rest}"));
            Some(renamed.unwrap_or_else(|| operation.path().to_owned()))
        });
    }
    let mut lengths = [
        ("/stores/consul/services", before.consul.services.len()),
        ("/stores/nomad/services", before.nomad.services.len()),
        ("/stores/nomad/variables", before.nomad.variables.len()),
    ];
    for operation in edit {
        let (path, is_removal) = (operation.path(), matches!(operation, Remove { .. }));
        match lengths.iter_mut().find(|(list, _)| *list == parent(path)) {
            Some((list, length)) if is_removal || matches!(operation, Add { .. }) => {
                shift(later, list, position_in(path, list).map_or(*length, |(position, _)| position), is_removal);
                *length = if is_removal { length.saturating_sub(1) } else { *length + 1 };
            }
            _ if is_removal && is_named(path) => forget(later, path),
            _ => {}
        }
    }
}

/// Drops what is done to a member of a map, until it is added again.
fn forget(later: &mut [Step], gone: &str) {
    let mut is_back = false;
    rewrite(later, &mut |operation| {
        is_back |= matches!(operation, PatchOperation::Add { path, .. } if path == gone);
        (is_back || inside(operation.path(), gone).is_none()).then(|| operation.path().to_owned())
    });
}

/// Renumbers the members of a list, which has lost or gained the one at a position.
fn shift(later: &mut [Step], list: &str, mut edited: usize, is_removal: bool) {
    let mut is_settled = false;
    rewrite(later, &mut |operation| {
        let Some((position, rest)) = position_in(operation.path(), list).filter(|_| !is_settled) else {
            return Some(operation.path().to_owned());
        };
        let adds = rest.is_empty() && matches!(operation, PatchOperation::Add { .. });
        let removes = rest.is_empty() && matches!(operation, PatchOperation::Remove { .. });
        let moved = if position < edited || adds && position == edited {
            edited = edited.saturating_add(usize::from(adds)) - usize::from(removes);
            position
        } else if !is_removal {
            position.saturating_add(1)
        } else if position > edited {
            position - 1
        } else {
            is_settled = removes;
            return None;
        };
        Some(format!("{list}/{moved}{rest}"))
    });
}

/// Gives each operation in turn a new path, or drops it.
fn rewrite(later: &mut [Step], new_path: &mut dyn FnMut(&PatchOperation) -> Option<String>) {
    for step in later {
        step.patch.retain_mut(|operation| {
            let Some(new) = new_path(operation) else { return false };
            let (PatchOperation::Add { path, .. }
            | PatchOperation::Replace { path, .. }
            | PatchOperation::Remove { path }) = operation;
            *path = new;
            true
        });
    }
}

fn parent(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(parent, _)| parent)
}

/// The rest of a path that leads to another or into it.
fn inside<'a>(path: &'a str, outer: &str) -> Option<&'a str> {
    path.strip_prefix(outer).filter(|rest| rest.is_empty() || rest.starts_with('/'))
}

/// The member of a list that a path leads to, and the rest of the path.
fn position_in<'a>(path: &'a str, list: &str) -> Option<(usize, &'a str)> {
    let rest = inside(path, list)?.strip_prefix('/')?;
    let (position, rest) = rest.split_at(rest.find('/').unwrap_or(rest.len()));
    Some((position.parse().ok()?, rest))
}
