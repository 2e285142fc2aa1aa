//! The functions, as their declarations describe them.

use wadi_pack::functions::{EXAMPLE_FILE, EXAMPLE_SCENARIO};
use wadi_scenario::assist::FunctionInfo;
use wadi_scenario::{Mode, Scenario, TEMPLATE_FILE};
use wadi_template::Delimiters;

use crate::dialect::{Dialect, Listed, reads_store};
use crate::source::loose;

pub(super) fn describe(dialect: &Dialect, Listed { name, family, function }: &Listed) -> FunctionInfo {
    let (example, output) = function.example.unwrap_or_default();
    FunctionInfo {
        name: name.clone(),
        family: family.clone(),
        signature: function.signature(name),
        help: dialect.help_of(function),
        example: adapted(dialect, example),
        output: output.into(),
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

/// The functions that a mode's templates can call, family by family.
pub fn functions(mode: Mode) -> Vec<FunctionInfo> {
    let dialect = Dialect::of_mode(mode);
    dialect.functions().iter().map(|listed| describe(&dialect, listed)).collect()
}

/// A scenario that renders the example of one of a mode's functions, with the data that it reads.
pub fn example_scenario(function: &str, mode: Mode) -> Option<Scenario> {
    let dialect = Dialect::of_mode(mode);
    let example = adapted(&dialect, dialect.listed(function)?.function.example?.0);
    if mode == Mode::Pack { in_pack(function, example) } else { in_task(&dialect, function, example) }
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
    scenario.files.retain(|_, _| function == "file");
    scenario.files.insert(TEMPLATE_FILE.into(), example);
    scenario.options.function_denylist = dialect.denylist.denies(function).then(|| dialect.denylist.without(function));
    match function {
        "plugin" => _ = scenario.plugins.insert("hostname".into(), "node-1".into()),
        "sockaddr" => scenario.sockaddr = Some("10.0.0.5/24".into()),
        _ => {}
    }
    Some(scenario)
}
