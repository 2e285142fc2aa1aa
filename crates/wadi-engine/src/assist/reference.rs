//! The functions, as their declarations describe them.

use wadi_pack::functions::{EXAMPLE_FILE, EXAMPLE_SCENARIO};
use wadi_scenario::assist::FunctionInfo;
use wadi_scenario::{Content, Mode, Scenario, TEMPLATE_FILE, Target};
use wadi_template::Delimiters;

use crate::dialect::{Dialect, Listed, SPRIG_PREFIX, reads_store};
use crate::source::loose;

pub(super) fn describe(dialect: &Dialect, listed @ Listed { name, family, function }: &Listed) -> FunctionInfo {
    FunctionInfo {
        name: name.clone(),
        family: family.clone(),
        signature: function.signature(name),
        help: dialect.help_of(function),
        example: example_of(dialect, listed),
        output: function.example.unwrap_or_default().1.into(),
    }
}

/// An example with the dialect's delimiters and names. Those of the functions that Nomad has are written for Nomad.
fn adapted(dialect: &Dialect, example: &str) -> String {
    let (written, Delimiters { left, right }) = (Dialect::nomad().delimiters, dialect.delimiters);
    if example.contains(left) {
        return example.into();
    }
    let (mut adapted, mut copied) = (String::new(), 0);
    for tag in loose::tags(example, written) {
        adapted += &example[copied..tag.whole.start];
        // A bracket of the text would run into the delimiter.
        if let Some(bracket) = adapted.strip_suffix(&left[..1]).map(str::len) {
            adapted.replace_range(bracket.., &format!("{left} \"{}\" {right}", &left[..1]));
        }
        let inside = &example[tag.whole.start + written.left.len()..tag.whole.end - written.right.len()];
        adapted.extend([left, &dialect.translate(inside), right]);
        copied = tag.whole.end;
    }
    adapted + &example[copied..]
}

/// Sprig's functions that no Nomad of today has are declared with examples for a pack, where no name has a prefix.
fn example_of(dialect: &Dialect, Listed { name, function, .. }: &Listed) -> String {
    let example = function.example.unwrap_or_default().0;
    if name == function.name || example.contains(name.as_str()) {
        return adapted(dialect, example);
    }
    let mut prefixed = example.to_owned();
    let heads = loose::names(example).into_iter().rev().filter_map(|name| name.split('.').next());
    for bare in heads.filter(|bare| dialect.find(&[SPRIG_PREFIX, bare].concat()).is_some()) {
        prefixed.insert_str(loose::span_of(bare, example).start, SPRIG_PREFIX);
    }
    prefixed
}

/// The functions that a mode's templates can call on the default target, family by family.
pub fn functions(mode: Mode) -> Vec<FunctionInfo> {
    functions_on(Target::default(), mode)
}

/// The functions that a mode's templates can call on a target.
pub fn functions_on(target: Target, mode: Mode) -> Vec<FunctionInfo> {
    let dialect = Dialect::of_mode(mode, target);
    dialect.functions().map(|listed| describe(&dialect, listed)).collect()
}

/// A scenario that renders the example of one of a mode's functions, with the data that it reads.
pub fn example_scenario(function: &str, mode: Mode) -> Option<Scenario> {
    example_scenario_on(Target::default(), function, mode)
}

/// The same for a function of a target. It runs on that target if it renders there as it is described.
pub fn example_scenario_on(target: Target, function: &str, mode: Mode) -> Option<Scenario> {
    let dialect = Dialect::of_mode(mode, target);
    let listed = dialect.listed(function)?;
    let (example, output) = (example_of(&dialect, listed), listed.function.example?.1);
    if mode == Mode::Pack {
        return in_pack(function, example);
    }
    let mut scenario = in_task(&dialect, function, example)?;
    if target == Target::default() {
        return Some(scenario);
    }
    scenario.set_target(target.name().into());
    let is_faithful = crate::render(&scenario).files.get("out") == Some(&Content::Text(output.into()));
    if is_faithful { Some(scenario) } else { example_scenario(function, mode) }
}

fn in_pack(function: &str, example: String) -> Option<Scenario> {
    let mut scenario = Scenario::from_json(EXAMPLE_SCENARIO).ok()?;
    scenario.files.insert(EXAMPLE_FILE.into(), example);
    if ["env", "expandenv"].contains(&function) {
        scenario.env.insert("TIER".into(), "prod".into());
    }
    Some(scenario)
}

fn in_task(dialect: &Dialect, function: &str, example: String) -> Option<Scenario> {
    let reads = loose::names(&example).into_iter().filter_map(|name| dialect.find(name)).any(reads_store);
    let mut scenario =
        if reads { Scenario::from_json(wadi_reads::EXAMPLE_SCENARIO).ok()? } else { Scenario::default() };
    if function != "file" {
        scenario.files.clear();
    }
    scenario.files.insert(TEMPLATE_FILE.into(), example);
    scenario.options.function_denylist = dialect.denylist.denies(function).then(|| dialect.denylist.without(function));
    match function {
        "plugin" => _ = scenario.plugins.insert("hostname".into(), "node-1".into()),
        "sockaddr" => scenario.sockaddr = Some("10.0.0.5/24".into()),
        _ => {}
    }
    Some(scenario)
}
