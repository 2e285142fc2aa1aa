//! The values that reach a job or pack only if it declares the variable.

use std::collections::{BTreeMap, BTreeSet};

use wadi_hcl::{Content, Schema};
use wadi_scenario::{JOB_FILE, Mode, Scenario};

use crate::project::Setup;

const NOMAD_PREFIX: &str = "NOMAD_VAR_";
pub(crate) const PACK_PREFIX: &str = "NOMAD_PACK_VAR_";

/// The process's environment, without what is not text.
pub(crate) fn environment() -> impl Iterator<Item = (String, String)> {
    std::env::vars_os().filter_map(|(name, value)| Some((name.into_string().ok()?, value.into_string().ok()?)))
}

/// From weakest to strongest, a variable takes a stand-in if it has no default, `NOMAD_VAR_*`, the project's var
/// files, its `vars`, the var files of the command line and `--var`. In a scenario `vars` beats every var file, so a
/// value is left out where something stronger sets the variable. The first `of_project` var files are the project's.
pub(crate) fn offer(scenario: &mut Scenario, stand_ins: &BTreeMap<String, String>, setup: &Setup, of_project: usize) {
    let of_nomad = |(name, value): (String, String)| Some((name.strip_prefix(NOMAD_PREFIX)?.to_owned(), value));
    let from_environment: Vec<_> = environment().filter_map(of_nomad).filter(|_| scenario.mode == Mode::Job).collect();
    if from_environment.is_empty() && stand_ins.is_empty() && setup.vars.is_empty() {
        return;
    }
    let declared = Declared::in_scenario(scenario);
    let in_any_file = set_in(scenario, &scenario.var_files);
    let in_own_files = set_in(scenario, &scenario.var_files[of_project..]);
    let may_be_sourced =
        |name: &str| !scenario.var_sources.is_empty() || scenario.env.contains_key(&format!("{PACK_PREFIX}{name}"));

    let mut offered = stand_ins.clone();
    offered.retain(|name, _| declared.has_default(name) == Some(false) && !may_be_sourced(name));
    offered.extend(from_environment.into_iter().filter(|(name, _)| declared.has_default(name).is_some()));
    offered.retain(|name, _| !in_any_file.contains(name));
    for (name, (value, usage)) in setup.vars.iter().filter(|(name, _)| declared.has_default(name).is_some()) {
        usage.note();
        if !in_own_files.contains(name) {
            offered.insert(name.clone(), value.clone());
        }
    }
    offered.append(&mut scenario.vars);
    scenario.vars = offered;
}

/// Whether each variable has a default. A dependency's is listed as `*.name`.
#[derive(Default)]
struct Declared(BTreeMap<String, bool>);

impl Declared {
    fn in_scenario(scenario: &Scenario) -> Self {
        let mut declared = Self::default();
        for (name, text) in &scenario.files {
            match (scenario.mode, name.as_str()) {
                (Mode::Job, JOB_FILE) | (Mode::Pack, "variables.hcl") => declared.add("", text),
                (Mode::Pack, name) if name.ends_with("/variables.hcl") => declared.add("*.", text),
                _ => {}
            }
        }
        declared
    }

    /// What does not parse declares nothing. The engine reports it.
    fn add(&mut self, prefix: &str, text: &str) {
        const TOP: Schema =
            Schema { arguments: &[], required: &[], blocks: &[("variables", &[]), ("variable", &["name"])] };
        const VARIABLE: Schema = Schema { arguments: &["default"], required: &[], blocks: &[] };
        let Ok(body) = wadi_jobspec::parse_syntax("", text) else { return };
        let top: Content = body.content(&TOP, &mut Vec::new());
        for block in top.blocks_named("variable") {
            let has_default = block.body.content(&VARIABLE, &mut Vec::new()).attribute("default").is_some();
            self.0.insert(format!("{prefix}{}", block.label()), has_default);
        }
        for attribute in top.blocks_named("variables").flat_map(|block| block.body.attributes().unwrap_or_default()) {
            self.0.insert(format!("{prefix}{}", attribute.name.as_str()), true);
        }
    }

    /// `None` if the variable is not declared.
    fn has_default(&self, name: &str) -> Option<bool> {
        self.0.get(name).or_else(|| self.0.get(&format!("*.{}", name.rsplit_once('.')?.1))).copied()
    }
}

fn set_in(scenario: &Scenario, var_files: &[String]) -> BTreeSet<String> {
    let texts = var_files.iter().filter_map(|name| scenario.files.get(name));
    let attributes = texts.filter_map(|text| wadi_jobspec::parse_syntax("", text).ok()?.attributes().ok());
    attributes.flatten().map(|attribute| attribute.name.as_str().to_owned()).collect()
}
