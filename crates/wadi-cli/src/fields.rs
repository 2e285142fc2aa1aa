//! Some of a scenario's settings, to lay over another's.

use serde_json::{Map, Value, json};
use wadi_scenario::{Scenario, ScenarioError};

/// They are kept as JSON, so that a setting needs no code here.
#[derive(Clone, Default)]
pub(crate) struct Fields(Map<String, Value>);

impl Fields {
    pub(crate) fn one(name: &str, value: Value) -> Self {
        Self(Map::from_iter([(name.to_owned(), value)]))
    }

    /// Those of these fields that the scenario sets.
    pub(crate) fn of(scenario: &Scenario, names: &[&str]) -> Self {
        let Self(mut all) = Self::all_of(scenario);
        all.retain(|name, _| names.contains(&name.as_str()));
        Self(all)
    }

    fn all_of(scenario: &Scenario) -> Self {
        let settings = Scenario { files: Default::default(), stores: Default::default(), ..scenario.clone() };
        Self(serde_json::from_str(&settings.to_json()).unwrap_or_default())
    }

    /// Objects are merged, and any other value is replaced.
    pub(crate) fn merge(&mut self, later: &Self) {
        merge(&mut self.0, &later.0);
    }

    /// A scenario with nothing but these settings.
    pub(crate) fn alone(&self) -> Result<Scenario, ScenarioError> {
        let mut scenario = Scenario::default();
        self.apply_to(&mut scenario).map(|()| scenario)
    }

    pub(crate) fn apply_to(&self, scenario: &mut Scenario) -> Result<(), ScenarioError> {
        if !self.0.is_empty() {
            let mut all = Self::all_of(scenario);
            all.merge(self);
            let settings = Scenario::from_json(&json!(all.0).to_string())?;
            *scenario =
                Scenario { files: std::mem::take(&mut scenario.files), stores: scenario.stores.clone(), ..settings };
        }
        Ok(())
    }
}

fn merge(fields: &mut Map<String, Value>, later: &Map<String, Value>) {
    for (name, value) in later {
        match (fields.entry(name).or_insert(Value::Null), value) {
            (Value::Object(inner), Value::Object(later)) => merge(inner, later),
            (slot, _) => *slot = value.clone(),
        }
    }
}
