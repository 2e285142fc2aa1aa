//! The functions, as their declarations describe them.

use wadi_scenario::assist::FunctionInfo;
use wadi_scenario::{Mode, Scenario, TEMPLATE_FILE};

use crate::IS_COMPLETE;
use crate::library::{self, Listed};
use crate::pack;

pub(super) fn describe(Listed { name, family, function }: &Listed) -> FunctionInfo {
    let (example, output) = function.example.unwrap_or_default();
    FunctionInfo {
        name: name.clone(),
        family: if name.starts_with("sprig_") { format!("Sprig: {}", family.to_lowercase()) } else { (*family).into() },
        signature: function.signature(name),
        help: function.help.into(),
        example: example.into(),
        output: output.into(),
    }
}

/// The functions that a mode's templates can call, family by family.
pub fn functions(mode: Mode) -> Vec<FunctionInfo> {
    match mode {
        Mode::Pack if IS_COMPLETE => pack::library::all().to_vec(),
        _ => library::all().iter().map(describe).collect(),
    }
}

/// A scenario that renders the example of one of a mode's functions, with the data that it reads.
pub fn example_scenario(function: &str, mode: Mode) -> Option<Scenario> {
    if mode == Mode::Pack && IS_COMPLETE {
        return pack::library::example_scenario(function);
    }
    let listed = library::all().iter().find(|listed| listed.name == function)?;
    let (example, _) = listed.function.example?;
    let reads =
        crate::checks::syntax::loose::names(example).into_iter().filter_map(library::find).any(library::reads_store);
    let mut scenario =
        if reads { Scenario::from_json(wadi_reads::EXAMPLE_SCENARIO).ok()? } else { Scenario::default() };
    scenario.files.retain(|_, _| function == "file");
    scenario.files.insert(TEMPLATE_FILE.into(), example.into());
    let allowed = library::denylist_without(function, None);
    scenario.options.function_denylist =
        Some(allowed).filter(|allowed| *allowed != library::denylist_without("", None));
    match function {
        "plugin" => _ = scenario.plugins.insert("hostname".into(), "node-1".into()),
        "sockaddr" => scenario.sockaddr = Some("10.0.0.5/24".into()),
        _ => {}
    }
    Some(scenario)
}
