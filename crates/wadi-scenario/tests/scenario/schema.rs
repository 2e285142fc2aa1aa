use schemars::Schema;
use schemars::generate::SchemaSettings;
use schemars::transform::RecursiveTransform;
use wadi_scenario::{JSON_SCHEMA, Scenario};

#[test]
fn the_committed_schema_is_current() {
    let drop_default = |schema: &mut Schema| drop(schema.remove("default"));
    let generator = SchemaSettings::draft2020_12().with_transform(RecursiveTransform(drop_default)).into_generator();
    let current = serde_json::to_string_pretty(&generator.into_root_schema_for::<Scenario>()).unwrap() + "\n";
    if std::env::var_os("WADI_UPDATE").is_some() {
        return std::fs::write(concat!(env!("CARGO_MANIFEST_DIR"), "/scenario.schema.json"), current).unwrap();
    }
    let parsed = |text| serde_json::from_str::<serde_json::Value>(text).ok();
    assert!(parsed(&current) == parsed(JSON_SCHEMA), "run `WADI_UPDATE=1 cargo test -p wadi-scenario schema`");
}
