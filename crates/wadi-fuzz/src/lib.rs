//! What a fuzzer feeds its input to. A target panics only where Wadi has a bug.

use std::sync::{Arc, LazyLock};

use wadi_scenario::{JOB_FILE, Mode, Scenario, Severity, Status, permalink};
use wadi_stores::import::Import;
use wadi_stores::{Entry, Stores};

pub type Target = fn(&str);

pub const TARGETS: [(&str, Target); 5] =
    [("template", template), ("decoders", decoders), ("job", job), ("pack", pack), ("import", import)];

/// Actions that each give `$text` to a parser of Wadi's own.
const DECODERS: [&str; 18] = [
    "parseJSON $text | toJSONPretty",
    "parseJSON $text | toYAML",
    "parseJSON $text | toTOML",
    "parseYAML $text | toYAML",
    "parseYAML $text | spew_sdump",
    "regexReplaceAll $text $text $text",
    "printf $text 1 2.5 $text nil (split `,` $text)",
    "parseFloat $text",
    "base64Decode $text",
    "timestamp $text",
    "sprig_mustToDate $text $text",
    "sprig_mustToDate `2006-01-02T15:04:05Z07:00` `2026-01-01T00:00:00Z` | sprig_mustDateModify $text",
    "sprig_semverCompare $text `1.2.3`",
    "sprig_semver $text",
    "sprig_urlParse $text | sprig_urlJoin",
    "sockaddr $text",
    "service $text",
    "secret $text",
];

static STORES: LazyLock<Arc<Stores>> =
    LazyLock::new(|| wadi_engine::example_scenario("key", Mode::Template).unwrap_or_default().stores);

fn scenario(mode: Mode, files: impl IntoIterator<Item = (String, String)>) -> Scenario {
    let mut scenario = Scenario::default();
    (scenario.mode, scenario.files, scenario.stores) = (mode, files.into_iter().collect(), STORES.clone());
    scenario
}

/// Renders, and holds the report to its contract.
fn render(scenario: &Scenario) -> Status {
    let report = wadi_engine::render(scenario);
    let has_error = report.diagnostics.iter().any(|diagnostic| diagnostic.severity == Severity::Error);
    assert_eq!(has_error, report.status != Status::Rendered, "an error comes exactly when it does not render");
    for place in report.diagnostics.iter().filter_map(|diagnostic| diagnostic.place.as_ref()) {
        assert!(scenario.files[&place.file].get(place.start..place.end).is_some(), "a place lies in its file");
    }
    report.status
}

/// Also asks for each assist, at an offset that the input decides.
fn render_and_assist(scenario: &Scenario) {
    let Some((file, text)) = scenario.files.iter().next_back().filter(|_| render(scenario) != Status::Unknown) else {
        return;
    };
    let offset = text.bytes().map(usize::from).sum::<usize>() % (text.len() + 1);
    match offset % 4 {
        0 => _ = wadi_engine::inspect(scenario),
        1 => _ = wadi_engine::hover(scenario, file, offset),
        2 => _ = wadi_engine::complete(scenario, file, offset),
        _ => _ = wadi_engine::create_missing_data(scenario),
    }
}

fn template(text: &str) {
    let mut scenario = scenario(Mode::Template, Scenario::template(text).files);
    scenario.options.env = text.contains('=') && text.len().is_multiple_of(2);
    scenario.options.error_on_missing_key = text.len().is_multiple_of(5);
    render_and_assist(&scenario);
}

fn decoders(text: &str) {
    for action in DECODERS {
        let mut scenario = Scenario::template(format!("{{{{ $text := env `TEXT` }}}}{{{{ {action} }}}}"));
        scenario.env.insert("TEXT".into(), text.into());
        scenario.sockaddr = Some("192.0.2.10/24".into());
        render(&scenario);
    }
    let mut env_file = Scenario::template(text);
    env_file.options.env = true;
    render(&env_file);
}

fn job(text: &str) {
    render_and_assist(&scenario(Mode::Job, [(JOB_FILE.into(), text.into())]));
}

/// Each file is its name, a line end and its text, and ends with a zero byte.
fn pack(text: &str) {
    let files = text.split('\0').filter_map(|file| file.split_once('\n'));
    let mut scenario = scenario(Mode::Pack, files.map(|(name, text)| (name.into(), text.into())));
    scenario.var_sources =
        vec!["consul:///app".into(), "vault:///secret/app".into(), "nomad:///nomad/jobs/example".into()];
    render_and_assist(&scenario);
}

fn import(text: &str) {
    _ = permalink::decode(text);
    if let Ok(scenario) = Scenario::from_json(text) {
        assert_eq!(Scenario::from_json(&scenario.to_json()).as_ref(), Ok(&scenario), "a scenario survives being saved");
        render(&scenario);
    }
    let mut stores = Stores::clone(&STORES);
    if let Ok(import) = Import::parse(text) {
        _ = import.apply(&mut stores, &mut Default::default(), "secret/imported");
    }
    for entry in
        [Entry::ConsulKey("app/name".into()), Entry::ConsulService(0), Entry::NomadVariable(0), Entry::NomadService(0)]
    {
        _ = stores.set_from_wire(&entry, text);
    }
}

#[test]
fn no_kept_input_breaks_its_target() {
    let mut count = 0;
    for (name, target) in TARGETS {
        let folder = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("inputs").join(name);
        for input in std::fs::read_dir(folder).into_iter().flatten() {
            target(&String::from_utf8_lossy(&std::fs::read(input.unwrap().path()).unwrap()));
            count += 1;
        }
    }
    assert!(count > 0, "the inputs are there");
}
