//! Tries the obvious accidents on the data that the running tasks read.

use serde_json::Value as Json;
use wadi_reads::{Dependency, Read, Reads};
use wadi_scenario::{Accident, Consequence, PatchOperation, Scenario, Step};
use wadi_stores::{Entry, Stores};
use wadi_template::Budget;

use crate::assume::Assumed;
use crate::report::effects;
use crate::run::evaluate;
use crate::run::template::{Runner, Tracing};

/// No more accidents than this are tried, and no more entries of one list.
const MAX_ACCIDENTS: usize = 400;
const MAX_PER_LIST: usize = 10;

/// What it would do if an entry that is read were changed or deleted, or if a service lost instances. The worst come first.
///
/// Each accident happens by itself to the stores at the start. There are none unless a task has started.
pub fn what_if(scenario: &Scenario) -> Vec<Accident> {
    let mut scenario = Assumed::of(scenario).scenario.into_owned();
    scenario.set_steps(Vec::new());
    let (untraced, budget) = (Tracing::Where(|_| false), &mut Budget::default());
    let evaluation = evaluate(&scenario, untraced, budget);
    let (start, mut steps) = (evaluation.start(&scenario), Vec::<Step>::new());
    let document: Json = serde_json::from_str(&scenario.to_json()).unwrap_or_default();
    for run in evaluation.task_templates().into_iter().map(|template| template.run).filter(|_| !start.tasks.is_empty())
    {
        for read in &run.last.reads {
            let found = if steps.len() < MAX_ACCIDENTS {
                accidents(&scenario.stores, &document, &read.dependency, &entries_behind(&run.reads, read))
            } else {
                Vec::new()
            };
            steps.extend(
                found.into_iter().filter(|new| steps.iter().all(|old| old.patch != new.patch)).collect::<Vec<_>>(),
            );
        }
    }
    let Ok(runner) = &mut Runner::new(&scenario, untraced, budget) else { return Vec::new() };
    let mut all: Vec<Accident> = Vec::new();
    for step in steps {
        let (run, mut accident) = (start.then(runner, &scenario, &step, 1), Accident::default());
        (accident.step, accident.effects) = (step, effects::of_step(&run, None));
        let worst = accident.effects.first().map(|effect| effect.consequence).unwrap_or_default();
        accident.consequence = if run.fault.is_some() { Consequence::Unknown } else { worst };
        all.insert(all.partition_point(|other| other.consequence <= accident.consequence), accident);
    }
    all
}

/// The entries of a service's answer include those that only describe its nodes, and are no instances of it.
fn entries_behind(reads: &Reads, read: &Read) -> Vec<Entry> {
    match (&*read.dependency, read.value.as_list()) {
        (Dependency::Health(_), Some(list)) => (0..list.len()).filter_map(|at| reads.element_entry(read, at)).collect(),
        _ => reads.entries(read),
    }
}

/// `document` is the scenario's JSON, and `entries` are those that answered the read.
fn accidents(stores: &Stores, document: &Json, dependency: &Dependency, entries: &[Entry]) -> Vec<Step> {
    let removal = |entry: &Entry| PatchOperation::Remove { path: entry.pointer() };
    if let Dependency::Health(wadi_reads::HealthQuery { name, .. }) | Dependency::NomadService { name, .. } = dependency
    {
        let position =
            |entry: &Entry| if let Entry::ConsulService(at) | Entry::NomadService(at) = entry { *at } else { 0 };
        // From the back, so that the positions before stay as they are.
        let mut instances: Vec<&Entry> = Vec::new();
        for entry in entries {
            instances.insert(instances.partition_point(|other| position(other) > position(entry)), entry);
        }
        return match instances[..] {
            [] => Vec::new(),
            [only] => vec![Step::new(format!("The service {name} loses its only instance"), vec![removal(only)])],
            [last, ..] => vec![
                Step::new(format!("The service {name} loses one instance"), vec![removal(last)]),
                Step::new(
                    format!("The service {name} loses all instances"),
                    instances.into_iter().map(removal).collect(),
                ),
            ],
        };
    }
    let mut steps = Vec::new();
    for entry in entries.iter().take(MAX_PER_LIST) {
        let (name, inside) = match entry {
            Entry::ConsulKey(key) => (format!("The key {key}"), ""),
            Entry::NomadVariable(at) => (format!("The variable {}", stores.nomad.variables[*at].path), "/items"),
            Entry::VaultSecret { mount, path } => (format!("The secret {mount}/{path}"), ""),
            Entry::VaultReply(path) => (format!("Vault's reply for {path}"), "/data"),
            _ => continue,
        };
        let path = entry.pointer() + inside;
        if let Some(mut value) = document.pointer(&path).cloned() {
            match &mut value {
                Json::Array(versions) => versions.last_mut().into_iter().for_each(change),
                value => change(value),
            }
            steps.push(Step::new(format!("{name} is changed"), vec![PatchOperation::Replace { path, value }]));
        }
        // Without its reply, Wadi could not tell what Vault says.
        if !matches!(entry, Entry::VaultReply(_)) {
            steps.push(Step::new(format!("{name} is deleted"), vec![removal(entry)]));
        }
    }
    steps
}

/// Gives every part of a value another value of the same form, so that what parsed before still does.
fn change(value: &mut Json) {
    match value {
        Json::String(text) => *text = changed_text(text),
        Json::Bool(flag) => *flag = !*flag,
        Json::Number(number) => *value = changed_text(&number.to_string()).parse().unwrap_or_default(),
        Json::Array(items) => items.iter_mut().for_each(change),
        Json::Object(fields) => fields.values_mut().for_each(change),
        Json::Null => {}
    }
}

fn changed_text(text: &str) -> String {
    let is_base64 = text.len() >= 8
        && text.len().is_multiple_of(4)
        && text.trim_end_matches('=').bytes().all(|it| it.is_ascii_alphanumeric());
    match (text.parse::<Json>(), text.rfind(|it: char| it.is_ascii_digit())) {
        (Ok(mut inner @ (Json::Object(_) | Json::Array(_) | Json::Bool(_) | Json::String(_))), _) => {
            change(&mut inner);
            serde_json::to_string(&inner).unwrap_or_default()
        }
        (Err(_), _) if is_base64 => format!("bmV3{text}"),
        (_, Some(at)) => {
            let digit = text.as_bytes()[at];
            format!("{}{}{}", &text[..at], char::from(if digit == b'9' { b'8' } else { digit + 1 }), &text[at + 1..])
        }
        _ => format!("{text}-new"),
    }
}
