//! Packs for the examples of problems.

use wadi_scenario::Scenario;
use wadi_stores::ConsulValue;

/// A pack with the variables `port` and `zones`, the dependency `cache`, and this template.
pub(crate) fn pack(template: &str) -> Scenario {
    let scenario = Scenario::from_json(wadi_pack::functions::EXAMPLE_SCENARIO).unwrap();
    with_file(scenario, "templates/app.conf.tpl", template)
}

pub(crate) fn with_file(mut scenario: Scenario, path: &str, text: &str) -> Scenario {
    scenario.files.insert(path.into(), text.into());
    scenario
}

pub(crate) fn pack_without(path: &str) -> Scenario {
    let mut scenario = pack("a");
    scenario.files.retain(|other, _| !other.starts_with(path));
    scenario
}

pub(crate) fn pack_declaring(variables: &str) -> Scenario {
    with_file(pack("a"), "variables.hcl", variables)
}

pub(crate) fn with_var_file(scenario: Scenario, path: &str, text: &str) -> Scenario {
    let mut scenario = with_file(scenario, path, text);
    scenario.var_files.push(path.into());
    scenario
}

/// A pack that reads a source. Consul has `shop/port`, and Vault's `secret/shop` has `port` as a number.
pub(crate) fn pack_reading(url: &str) -> Scenario {
    let stores = r#"{
        "consul": { "kv": { "shop/port": "80", "old/Port": "81", "old/zones": "[]" } },
        "vault": { "mounts": { "secret": { "type": "kv-v2", "secrets": { "shop": { "port": 80 } } } } }
    }"#;
    let mut scenario = pack("a");
    (scenario.stores, scenario.var_sources) = (serde_json::from_str(stores).unwrap(), vec![url.into()]);
    scenario
}

/// A pack whose variable `x` has these arguments, and finds this text in Consul.
pub(crate) fn pack_storing(arguments: &str, text: &str) -> Scenario {
    let variables = format!("variable \"x\" {{ {arguments} }}\n");
    let mut scenario = with_file(pack_reading("consul:///app"), "variables.hcl", &variables);
    std::sync::Arc::make_mut(&mut scenario.stores).consul.kv.insert("app/x".into(), ConsulValue(text.into()));
    scenario
}
