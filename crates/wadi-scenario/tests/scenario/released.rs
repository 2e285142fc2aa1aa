//! What the page and the command of release 0.1.0 wrote must open whole for ever. Never edit the files in `released/`.

use wadi_scenario::{Masking, Mode, Scenario, permalink};
use wadi_stores::Json;

const MODES: [(&str, Mode); 3] = [("template", Mode::Template), ("job", Mode::Job), ("pack", Mode::Pack)];

fn sample(name: &str) -> String {
    std::fs::read_to_string(format!("{}/tests/released/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

/// Reads a scenario, and checks that every field of it is understood and would be written back as it was.
fn whole(json: &str) -> Scenario {
    let scenario = Scenario::from_json(json).unwrap();
    assert_eq!(scenario.unknown_fields(), []);
    assert_eq!(scenario.to_json().parse::<Json>().unwrap(), json.parse().unwrap());
    scenario
}

#[test]
fn a_released_file_and_its_links_open_whole() {
    for (name, mode) in MODES {
        let scenario = whole(&sample(&format!("{name}.scenario.json")));
        assert_eq!(scenario.mode, mode);
        assert_eq!(permalink::decode(&sample(&format!("{name}.link.txt"))).as_ref(), Ok(&scenario));
        let masked = permalink::decode(&sample(&format!("{name}.masked-link.txt"))).unwrap();
        assert_eq!((masked.stores, masked.files), (scenario.masked(Masking::default()).stores, scenario.files));
    }
}

#[test]
fn each_scenario_of_a_released_draft_opens_whole() {
    for (name, _) in MODES {
        let draft: Json = sample(&format!("{name}.draft.json")).parse().unwrap();
        let texts = draft.get("scenarios").as_array().unwrap();
        let scenarios: Vec<_> = texts.iter().map(|text| whole(text.as_str().unwrap())).collect();
        assert_eq!((scenarios.len(), &scenarios[0]), (3, &whole(&sample(&format!("{name}.scenario.json")))));
    }
}
