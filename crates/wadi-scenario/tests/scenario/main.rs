#![cfg(test)]

mod api_schema;
mod fix;
mod json;
mod permalink;
mod released;
mod schema;
mod sharing;
mod stages;

use wadi_scenario::Scenario;

/// A template scenario with more top-level fields.
fn scenario(fields: &str) -> Scenario {
    let comma = if fields.is_empty() { "" } else { "," };
    Scenario::from_json(&format!(
        r#"{{"version": 1, "mode": "template", "files": {{"main.tpl": "héllo"}}{comma}{fields}}}"#
    ))
    .unwrap()
}
