//! The engine's calls, with their types.

use js_sys::{Array, JsString};
use serde::de::DeserializeOwned;
use wadi_scenario::assist::{EntryView, FunctionInfo, Inspection};
use wadi_scenario::{Accident, Fix, Mode, Report, Scenario, Target, TargetDifference};
use wasm_bindgen::JsValue;

use crate::bridge::{self, to_js};
use crate::shared::Shared;

/// `None` when the engine has nothing to say, or a newer call of the same lane overtook this one.
pub(crate) type Answer<T> = Result<Option<T>, String>;

/// A scenario with its JSON, which is written once for all calls about it.
pub(crate) struct Snapshot {
    pub(crate) scenario: Shared<Scenario>,
    pub(crate) json: JsString,
}

impl Snapshot {
    pub(crate) fn new(scenario: Shared<Scenario>) -> Self {
        Self { json: scenario.to_json().into(), scenario }
    }

    /// Calls in one lane overtake each other. The lane `render` is that of the panes, and goes first.
    pub(crate) async fn render(&self, lane: &str) -> Answer<Report> {
        call(lane, "render", &[&self.json]).await
    }

    pub(crate) async fn inspect(&self, lane: &str) -> Answer<Inspection> {
        call(lane, "inspect", &[&self.json]).await
    }

    pub(crate) async fn create_missing_data(&self) -> Answer<Fix> {
        call("create", "createMissingData", &[&self.json]).await
    }

    pub(crate) async fn what_if(&self) -> Answer<Vec<Accident>> {
        call("what-if", "whatIf", &[&self.json]).await
    }

    pub(crate) async fn compare_targets(&self) -> Answer<Vec<TargetDifference>> {
        call("targets", "compareTargets", &[&self.json]).await
    }

    pub(crate) async fn view_entry(&self, pointer: &str) -> Answer<EntryView> {
        call(pointer, "viewEntry", &[&self.json, &pointer.into()]).await
    }
}

pub(crate) async fn functions((mode, target): (Mode, Target)) -> Answer<Vec<FunctionInfo>> {
    call("functions", "functions", &[&to_js(&mode), &target.name().into()]).await
}

pub(crate) async fn example_scenario(function: &str, (mode, target): (Mode, Target)) -> Answer<Scenario> {
    // A scenario can be read from JSON text alone.
    let arguments = [&function.into(), &to_js(&mode), &target.name().into()];
    let example = call::<serde_json::Value>("example", "exampleScenario", &arguments).await?;
    let text = example.and_then(|json| serde_json::to_string(&json).ok());
    text.map(|text| Scenario::from_json(&text).map_err(|error| error.to_string())).transpose()
}

pub(crate) async fn call<T: DeserializeOwned>(lane: &str, method: &str, arguments: &[&JsValue]) -> Answer<T> {
    bridge::settle(bridge::call_engine(lane, method, &arguments.iter().collect::<Array>())).await
}
