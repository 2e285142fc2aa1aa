//! The data that the client holds for a running task, and how it follows the stores.

use std::rc::Rc;

use fnv::FnvHashMap;
use wadi_functions::json;
use wadi_stores::{Entry, NomadVariable, Stores};
use wadi_template::{Budget, Limit, Value};

use super::{Reads, STEPS_PER_DEPENDENCY, STEPS_PER_ENTRY, Slot, SlotKey};
use crate::answer::{Answer, Data};
use crate::vault::server::VaultServer;
use crate::{Access, Dependency, Files, Problem, Servers};

/// What the last passes of a task's templates asked for, each with its answer. All else has been forgotten.
#[derive(Clone, Default)]
pub struct Watched {
    servers: Servers,
    access: Access,
    answers: Vec<(Rc<Dependency>, Answer)>,
}

/// What the client notices of a change to the stores.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Changes {
    pub changed: Vec<Rc<Dependency>>,
    /// These are gone from the stores. The client waits for them to come back, and keeps their old values meanwhile.
    pub kept: Vec<Rc<Dependency>>,
}

impl Watched {
    /// From the reads of the templates of one task.
    pub fn of(templates: &[&Reads]) -> Self {
        let Some(first) = templates.first() else { return Self::default() };
        let (mut seen, mut answers) = (FnvHashMap::<SlotKey, usize>::default(), Vec::new());
        for slot in templates.iter().flat_map(|reads| reads.asked.iter().map(|read| &reads.slots[read.slot])) {
            if seen.insert(SlotKey::of(&slot.dependency), 0).is_none() {
                answers.extend(slot.answer.clone().map(|answer| (slot.dependency.clone(), answer)));
            }
        }
        Self { servers: first.servers.clone(), access: first.access.clone(), answers }
    }

    /// Asks changed servers for everything again.
    pub fn follow(&mut self, servers: &Servers, budget: &mut Budget) -> Result<Changes, Limit> {
        let earlier = self.servers.stores.clone();
        self.servers = servers.placed_like(&self.servers);
        let mut asker = Reads::new(self.servers.clone(), Files::default(), self.access.clone(), "");
        let mut changes = Changes::default();
        for (dependency, held) in self.answers.iter_mut().filter(|(it, _)| !matches!(**it, Dependency::File { .. })) {
            budget.spend(STEPS_PER_DEPENDENCY + STEPS_PER_ENTRY * self.servers.entries_searched(dependency) as u64)?;
            let answer = asker.answer(dependency);
            let is_same = match (&*held, &answer) {
                (Ok(_), Err(Problem::Blocked)) => {
                    changes.kept.push(dependency.clone());
                    continue;
                }
                // A list holds no items, but each variable's time of change.
                (Ok(old), Ok(new)) if matches!(**dependency, Dependency::VariableList(_)) => {
                    variables(old, &earlier).eq(variables(new, &self.servers.stores))
                }
                (Ok(old), Ok(new)) => is_alike(&old.value, &new.value, budget),
                (old, new) => old.as_ref().err() == new.as_ref().err(),
            };
            changes.changed.extend((!is_same).then(|| dependency.clone()));
            *held = answer;
        }
        Ok(changes)
    }
}

fn variables<'s>(list: &Data, stores: &'s Stores) -> impl Iterator<Item = &'s NomadVariable> {
    let variable = |entry| if let Entry::NomadVariable(at) = entry { stores.nomad.variables.get(at) } else { None };
    (list.entries)().into_iter().filter_map(variable)
}

fn is_alike(old: &Value, new: &Value, budget: &mut Budget) -> bool {
    let mut encoded = |value| json::write(value, json::Style::COMPACT, budget).ok();
    old.bytes() == new.bytes() && encoded(old).is_some_and(|old| Some(old) == encoded(new))
}

impl Reads {
    /// For a template that runs again: what the task watches is there from the first pass.
    pub fn knowing(mut self, watched: &Watched) -> Self {
        self.servers = watched.servers.clone();
        self.vault = VaultServer::new(&self.servers, self.access.vault);
        for (dependency, answer) in &watched.answers {
            self.slots_by_key.insert(SlotKey::of(dependency), self.slots.len());
            self.slots.push(Slot { dependency: dependency.clone(), answer: Some(answer.clone()), first_asked: None });
        }
        self.owed += watched.answers.len() as u64 * STEPS_PER_ENTRY;
        self
    }
}
