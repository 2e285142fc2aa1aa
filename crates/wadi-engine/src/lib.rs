//! A scenario goes in and a report comes out. The engine does no I/O and reads no clock.
//!
//! ```
//! use wadi_scenario::{Content, Scenario};
//!
//! let report = wadi_engine::render(&Scenario::template(r#"{{ "a,b" | split "," | len }}"#));
//! assert_eq!(report.files["out"], Content::Text("2".into()));
//! ```

mod assist;
mod assume;
#[cfg(test)]
mod catalogue;
mod dialect;
mod explain;
mod fixes;
mod report;
mod run;
mod source;

pub use assist::{
    compare_targets, complete, example_scenario, example_scenario_on, functions, functions_on, hover, inspect,
    view_entry, what_if,
};
pub use assume::create_missing_data;
use wadi_scenario::{Report, Scenario};
use wadi_template::Budget;

/// Renders a scenario as Nomad would, and explains what is wrong with it.
pub fn render(scenario: &Scenario) -> Report {
    let assumed = assume::Assumed::of(scenario);
    let scenario = &*assumed.scenario;
    let evaluation = run::evaluate(scenario, explain::TRACING, &mut Budget::default());
    let mut explanation = explain::explain(scenario, &evaluation, &explain::Effort::full());
    assume::excuse(&assumed, &evaluation, &mut explanation);
    fixes::keep_working(scenario, &evaluation, &mut explanation);
    report::draw(&assumed, evaluation, explanation)
}
