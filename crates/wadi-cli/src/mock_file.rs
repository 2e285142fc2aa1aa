//! A file of mock data, as `--stores` reads it and as `import` and `mock` update it.

use std::collections::BTreeMap;
use std::fs::File;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use serde_json::json;
use wadi_scenario::{Mode, Scenario, TEMPLATE_FILE};
use wadi_stores::import::Import;
use wadi_stores::{Format, Json, Stores};

use crate::fields::Fields;
use crate::terminal::say;
use crate::{discover, disk, saving};

/// The fields of a scenario that describe the cluster, as against the work that runs on it.
const OF_THE_CLUSTER: [&str; 12] = [
    "placement",
    "acl",
    "sockaddr",
    "plugins",
    "clock",
    "seed",
    "stock_client",
    "enterprise",
    "target",
    "dispatch_meta",
    "dispatch_payload",
    "masked_kinds",
];

pub(crate) struct MockFile {
    import: Import,
    stores: Arc<Stores>,
    pub(crate) fields: Fields,
    /// What stands in for files and required variables. Only a scenario that has nothing to render gives them.
    pub(crate) files: BTreeMap<String, String>,
    pub(crate) vars: BTreeMap<String, String>,
}

impl MockFile {
    pub(crate) fn parse(text: &str) -> Result<Self> {
        let import = Import::parse(text)?;
        ensure!(
            !import.is_guess(),
            "this is not store data; for a Vault secret's fields, use `wadi import --vault-path`"
        );
        ensure!(!import.needs_vault_path(), "a reply of Vault does not name its path; use `wadi import --vault-path`");
        let (mut stores, mut env) = (Stores::default(), BTreeMap::new());
        import.apply(&mut stores, &mut env, "")?;
        let scenario = if is_scenario(text, &import) { Scenario::from_json(text)? } else { Scenario::default() };
        let mut fields = Fields::of(&scenario, &OF_THE_CLUSTER);
        if !env.is_empty() {
            fields.merge(&Fields::one("env", json!(env)));
        }
        if let Some(denied) = &scenario.options.function_denylist {
            fields.merge(&Fields::one("options", json!({ "function_denylist": denied })));
        }
        let (files, vars) =
            if holds_only_data(&scenario) { (scenario.files, scenario.vars) } else { Default::default() };
        Ok(Self { import, stores: stores.into(), fields, files, vars })
    }

    /// Its entries replace those of the same name.
    pub(crate) fn add_to(&self, stores: &mut Arc<Stores>) -> Result<()> {
        if **stores == Stores::default() {
            stores.clone_from(&self.stores);
        } else {
            self.import.apply(Arc::make_mut(stores), &mut BTreeMap::new(), "")?;
        }
        Ok(())
    }
}

fn is_scenario(text: &str, import: &Import) -> bool {
    let has_files =
        || text.trim_start_matches('\u{feff}').parse::<Json>().is_ok_and(|json| *json.get("files") != Json::Null);
    import.format() == Format::Stores && discover::has_scenario_fields(text) && has_files()
}

/// Whether a scenario has nothing to render, and only holds data for others.
pub(crate) fn holds_only_data(scenario: &Scenario) -> bool {
    scenario.mode == Mode::Template && !scenario.files.contains_key(TEMPLATE_FILE)
}

/// The stores file or scenario that `--into` names.
#[derive(Default)]
pub(crate) struct Destination {
    pub(crate) scenario: Scenario,
    was_scenario: bool,
    _lock: Option<File>,
}

impl Destination {
    /// With `will_write`, other updates of the file wait for as long as the result lives.
    pub(crate) fn open(path: Option<&Path>, will_write: bool) -> Result<Self> {
        let mut destination = Self { _lock: path.filter(|_| will_write).and_then(lock), ..Self::default() };
        if let Some(path) = path.filter(|path| path.exists()) {
            destination.read(&disk::read_text(path)?).with_context(|| format!("--into {}", disk::label(path)))?;
        }
        Ok(destination)
    }

    fn read(&mut self, text: &str) -> Result<()> {
        if text.trim().is_empty() {
            return Ok(());
        }
        let import = Import::parse(text)?;
        ensure!(import.format() == Format::Stores, "this is neither a stores file nor a scenario");
        self.was_scenario = *text.trim_start_matches('\u{feff}').parse::<Json>()?.get("files") != Json::Null;
        if self.was_scenario {
            self.scenario = Scenario::from_json(text)?;
        } else {
            import.apply(Arc::make_mut(&mut self.scenario.stores), &mut self.scenario.env, "")?;
        }
        Ok(())
    }

    /// A stores file has no place for the environment and the like. `--stores` reads a scenario just as well.
    pub(crate) fn text(&self) -> Result<String> {
        let mut only_stores = Scenario { stores: self.scenario.stores.clone(), ..Scenario::default() };
        only_stores.set_masked_kinds(self.scenario.masked_kinds());
        let text = if self.was_scenario || self.scenario != only_stores {
            saving::scenario_file(&self.scenario)?
        } else {
            saving::stores_file(&self.scenario.stores)?
        };
        // Its values lie deeper now than they did in their own file.
        Import::parse(&text).context("nothing was written: Wadi could not read the result")?;
        Ok(text)
    }

    /// Takes over the entries of the stores that these pointers lead to or into.
    pub(crate) fn take_entries<'a>(
        &mut self,
        from: &Scenario,
        pointers: impl IntoIterator<Item = &'a str>,
    ) -> Result<()> {
        let taken = from.without_unread(pointers).stores;
        if *taken != Stores::default() {
            let import = Import::parse(&serde_json::to_string(&taken)?)?;
            import.apply(Arc::make_mut(&mut self.scenario.stores), &mut BTreeMap::new(), "")?;
        }
        Ok(())
    }
}

/// Some network file systems have no such locks, which is no reason to refuse the update.
fn lock(path: &Path) -> Option<File> {
    let warn = |error: &_| say(&format!("warning: cannot lock {} against other imports: {error}", disk::label(path)));
    saving::lock(path).inspect_err(warn).ok()
}
