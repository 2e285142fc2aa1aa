//! The schema from which the npm package's TypeScript types are made.

use schemars::Schema;
use schemars::generate::SchemaSettings;
use schemars::transform::RecursiveTransform;
use serde_json::{Value, json};
use wadi_scenario::assist::{Completions, EntryView, Hover, Inspection};
use wadi_scenario::{Accident, Report, Scenario, TargetDifference};

const FILE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../wadi-wasm/api.schema.json");

#[test]
fn the_committed_api_schema_is_current() {
    let drop_default = |schema: &mut Schema| drop(schema.remove("default"));
    let settings = SchemaSettings::draft07().with_transform(RecursiveTransform(drop_default));
    let (mut given, mut answered) = (settings.clone().into_generator(), settings.for_serialize().into_generator());
    given.subschema_for::<Scenario>();
    answered.subschema_for::<(Report, Inspection, Hover, Completions, EntryView, Accident, TargetDifference)>();
    // A part of a scenario leaves out its empty fields in an answer too.
    let mut definitions = answered.take_definitions(true);
    definitions.extend(given.take_definitions(true));

    let current = json!({ "definitions": definitions });
    if std::env::var_os("WADI_UPDATE").is_some() {
        return std::fs::write(FILE, format!("{current:#}\n")).unwrap();
    }
    let committed: Value = serde_json::from_str(&std::fs::read_to_string(FILE).unwrap()).unwrap();
    assert!(current == committed, "run `WADI_UPDATE=1 cargo test -p wadi-scenario schema`");
}
