//! The functions that a pack's template can call.

use std::sync::LazyLock;

use wadi_functions::sprig;
use wadi_pack::functions::{self, EXAMPLE_FILE, EXAMPLE_SCENARIO};
use wadi_scenario::Scenario;
use wadi_scenario::assist::FunctionInfo;
use wadi_template::syntax::is_name_char;
use wadi_template::{BUILTINS, Function};

/// What a pack has in the place of one of a Nomad template's own functions.
const COUNTERPARTS: [(&str, &str); 12] = [
    ("base64Decode", "b64dec"),
    ("base64Encode", "b64enc"),
    ("loop", "until"),
    ("parseBool", "fromJson"),
    ("parseFloat", "float64"),
    ("parseInt", "int"),
    ("parseJSON", "fromJson"),
    ("toJSON", "toJson"),
    ("toLower", "lower"),
    ("toUnescapedJSON", "toRawJson"),
    ("toUpper", "upper"),
    ("trimSpace", "trim"),
];

/// Code or advice for a Nomad template, with each function under the name that it has in a pack.
pub(crate) fn respelled(text: &str) -> String {
    let respell = |part: &str| {
        let name = part.trim_end_matches(|last| !is_name_char(last));
        let counterpart = COUNTERPARTS.iter().find(|(nomads, _)| *nomads == name).map(|(_, ours)| *ours);
        let ours = counterpart.or(name.strip_prefix("sprig_").filter(|bare| !bare.is_empty())).unwrap_or(name);
        [ours, &part[name.len()..]].concat()
    };
    text.split_inclusive(|next| !is_name_char(next)).map(respell).collect()
}

/// As [`respelled`], for code that calls no function of sprig's without its prefix.
pub(crate) fn respelled_code(code: &str) -> String {
    // Sprig has a `split` too, which gives a map.
    let parts = code.split_inclusive(|next| !is_name_char(next));
    respelled(&parts.map(|part| if part == "split " { "splitList " } else { part }).collect::<String>())
}

fn describe(family: String, function: &Function, is_for_nomad: bool) -> FunctionInfo {
    let (example, output) = function.example.unwrap_or_default();
    let adapted = || {
        respelled_code(example)
            .replace("[{{", r#"{{ "[" }}{{"#)
            .replace("{{", "[[")
            .replace(" }}", " ]]")
            .replace("-}}", "-]]")
    };
    FunctionInfo {
        name: function.name.into(),
        family,
        signature: function.signature(function.name),
        help: function.help.replace("sprig_", ""),
        example: if is_for_nomad { adapted() } else { example.into() },
        output: output.into(),
    }
}

/// Every function, Go's builtins too, in the order of the reference.
pub(crate) fn all() -> &'static [FunctionInfo] {
    static ALL: LazyLock<Vec<FunctionInfo>> = LazyLock::new(|| {
        let own = functions::GROUPS.iter().map(|group| (group.title.to_owned(), group.functions, false));
        let sprig =
            sprig::GROUPS.iter().map(|group| (format!("Sprig: {}", group.title.to_lowercase()), group.functions, true));
        let families = own.chain([("Go's builtins".to_owned(), BUILTINS, true)]).chain(sprig);
        let list = |(family, functions, is_for_nomad): (String, &'static [Function], bool)| {
            // Sprig's `slice` takes the place of Go's.
            let is_called =
                |function: &&Function| functions::find(function.name).is_none_or(|it| std::ptr::eq(it, *function));
            functions.iter().filter(is_called).map(move |function| describe(family.clone(), function, is_for_nomad))
        };
        families.flat_map(list).collect()
    });
    &ALL
}

pub(crate) fn find(name: &str) -> Option<&'static FunctionInfo> {
    all().iter().find(|function| function.name == name)
}

/// A pack that renders a function's example.
pub(crate) fn example_scenario(function: &str) -> Option<Scenario> {
    let mut scenario = Scenario::from_json(EXAMPLE_SCENARIO).ok()?;
    scenario.files.insert(EXAMPLE_FILE.into(), find(function)?.example.clone());
    if ["env", "expandenv"].contains(&function) {
        scenario.env.insert("TIER".into(), "prod".into());
    }
    Some(scenario)
}
