//! The files in `recorded/` are what real servers and their commands gave for `recorded/stores.json`.
#![cfg(test)]

mod collisions;
mod command_output;
mod commands;
mod import;
mod real_commands;
mod round_trips;
mod wire;

use std::collections::BTreeMap;

use wadi_stores::Stores;
use wadi_stores::import::{Import, ImportError, Outcome};

type Env = BTreeMap<String, String>;

fn recorded(name: &str) -> String {
    std::fs::read_to_string(format!("{}/tests/stores/recorded/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

fn stores(json: &str) -> Stores {
    serde_json::from_str(json).unwrap()
}

fn recorded_stores() -> Stores {
    stores(&recorded("stores.json"))
}

fn import_into(stores: &mut Stores, text: &str, vault_path: &str) -> Result<Outcome, ImportError> {
    Import::parse(text)?.apply(stores, &mut Env::new(), vault_path)
}

fn imported(text: &str, vault_path: &str) -> Stores {
    let mut stores = Stores::default();
    import_into(&mut stores, text, vault_path).unwrap();
    stores
}

fn imported_env(text: &str) -> Env {
    let mut env = Env::new();
    Import::parse(text).unwrap().apply(&mut Stores::default(), &mut env, "").unwrap();
    env
}
