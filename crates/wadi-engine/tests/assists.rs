//! In these templates, `‸` marks the cursor. Each begins with text that is not ASCII, so offsets have to be bytes.

use wadi_engine::{complete, create_missing_data, hover, inspect, render, view_entry};
use wadi_scenario::assist::ReadState;
use wadi_scenario::{Content, JOB_FILE, Mode, Scenario, Severity, Status, TEMPLATE_FILE};

fn scenario(text: &str) -> Scenario {
    let mut scenario = Scenario::template(text);
    scenario.stores =
        serde_json::from_str(include_str!("../src/explain/problem/example-stores.json")).expect("the stores are valid");
    scenario
}

fn at_cursor(marked: &str) -> (Scenario, usize) {
    let text = format!("# café 🚀\n{marked}");
    (scenario(&text.replace('‸', "")), text.find('‸').expect("there is a cursor"))
}

/// What has been typed of the choice, and the choices.
fn choices(marked: &str) -> (String, Vec<String>) {
    let (scenario, offset) = at_cursor(marked);
    let found = complete(&scenario, TEMPLATE_FILE, offset);
    (
        scenario.files[TEMPLATE_FILE][found.start..found.end].into(),
        found.choices.into_iter().map(|choice| choice.text).collect(),
    )
}

#[test]
fn completion_offers_what_fits_the_place() {
    for (marked, typed, offered, absent) in [
        ("{{ toUp‸", "toUp", "toUpper", "app/name"),
        (r#"{{ key "app/n‸" }}"#, "app/n", "app/name", "toUpper"),
        (r#"{{ with secret "‸"#, "", "secret/data/app", "app/name"),
        (r#"{{ env "NOMAD_T‸" }}"#, "NOMAD_T", "NOMAD_TASK_DIR", "app/name"),
        (r#"{{ with secret "secret/app" }}{{ .Data.data.pa‸"#, "pa", "password", "api-key"),
        (r#"{{ range service "web" }}{{ if .‸ }}x{{ end }}{{ end }}"#, "", "Address", "Data"),
        (r#"{{ with nomadVar "nomad/jobs/example" }}{{ .csv.‸ {{ end }}"#, "", "Value", "user"),
        (r#"{{ $v := nomadVar "nomad/jobs/example" }}{{ $v.‸ }}"#, "", "ItemsMap", "Value"),
        (r#"{{ (key "app/db" | parseJSON).‸ }}"#, "", "host", "Value"),
        ("{{ $a := 1 }}{{ if true }}{{ $b := 2 }}{{ end }}{{ $‸ }}", "$", "$a", "$b"),
        (
            r#"{{ define "row" }}{{ .‸ }}{{ end }}{{ range service "web" }}{{ template "row" . }}{{ end }}"#,
            "",
            "Port",
            "Data",
        ),
    ] {
        let (replaced, choices) = choices(marked);
        assert_eq!(replaced, typed, "{marked}");
        assert!(
            choices.iter().any(|choice| choice == offered) && !choices.iter().any(|choice| choice == absent),
            "{marked}: {choices:?}"
        );
    }
    assert_eq!(choices("{{ 1 }} plain ‸text").1, [""; 0]);
}

#[test]
fn completion_works_inside_an_indented_heredoc() {
    let text = "job \"a\" {\n  group \"b\" {\n    task \"c\" {\n      driver = \"docker\"\n      template {\n        destination = \"local/é\"\n        \
                data = <<-EOT\n          $${x} é\n          {{ range service \"web\" }}{{ .Po\n        EOT\n      }\n    }\n  }\n}\n";
    let mut job = scenario("");
    (job.mode, job.files) = (Mode::Job, [(JOB_FILE.into(), text.into())].into());
    let offset = text.find("Po\n").unwrap() + 2;
    let found = complete(&job, JOB_FILE, offset);
    assert_eq!((found.start, found.end), (offset - 2, offset));
    assert!(found.choices.iter().any(|choice| choice.text == "Port" && choice.detail == "int"));
}

#[test]
fn hover_shows_the_function_and_each_stage() {
    let (scenario, offset) = at_cursor(r#"{{ key "app/port" | pars‸eInt | add 1 }}"#);
    let found = hover(&scenario, TEMPLATE_FILE, offset).unwrap();
    assert_eq!(&scenario.files[TEMPLATE_FILE][found.place.start..found.place.end], "parseInt");
    assert_eq!(found.function.unwrap().name, "parseInt");
    let stages: Vec<_> = found
        .stages
        .iter()
        .map(|stage| [&stage.expression, &stage.go_type, &stage.value].map(String::as_str))
        .collect();
    assert_eq!(
        stages,
        [[r#"key "app/port""#, "string", r#""8080""#], ["parseInt", "int64", "8080"], ["add 1", "int64", "8081"]]
    );
}

#[test]
fn hover_knows_a_function_in_a_template_that_does_not_parse() {
    let (scenario, offset) = at_cursor("{{ toJS‸ON ( }}");
    assert_eq!(hover(&scenario, TEMPLATE_FILE, offset).unwrap().function.unwrap().name, "toJSON");
    assert_eq!(hover(&scenario, TEMPLATE_FILE, 2), None);
}

#[test]
fn passes_show_what_was_asked_and_where_the_template_died() {
    let trace = inspect(&scenario(r#"{{ with key "app/port" }}{{ key "app/name" }}{{ end }}"#)).templates.remove(0);
    let states: Vec<Vec<_>> =
        trace.passes.iter().map(|pass| pass.reads.iter().map(|read| read.state).collect()).collect();
    use ReadState::{Pending, Received};
    assert_eq!(states, [vec![Pending], vec![Received, Pending], vec![Received, Received]]);

    let died =
        inspect(&scenario(r#"é{{ (nomadVar "nomad/jobs/example").user }}"#)).templates.remove(0).passes.remove(0);
    assert_eq!(died.output, Content::Text("é".into()));
    assert_eq!(died.error_place.unwrap().column, 36);
    assert_eq!(died.reads[0].pointers, ["/stores/nomad/variables/0"]);
}

#[test]
fn output_is_traced_to_its_action_and_entry() {
    let text =
        r#"{{ $name := key "app/name" }}{{ range service "web" }}é {{ printf "%s@%s" $name .Address }}{{ end }}"#;
    let pieces = inspect(&scenario(text)).templates.remove(0).pieces;
    let last = pieces.last().unwrap();
    assert_eq!((pieces.len(), last.end - last.start), (4, "Corner Shop@192.0.2.12".len()));
    assert!(text[last.place.start..last.place.end].starts_with("{{ printf"));
    assert_eq!(last.pointers, ["/stores/consul/kv/app~1name", "/stores/consul/services/1"]);
}

#[test]
fn completion_in_the_middle_of_a_word_replaces_all_of_it() {
    for (text, before, word) in
        [("{{ toUpper }}", "{{ toU", "toUpper"), (r#"{{ key "app/name" }}"#, r#"{{ key "ap"#, "app/name")]
    {
        let mut scenario = Scenario::template(text);
        std::sync::Arc::make_mut(&mut scenario.stores).consul.kv.insert("app/name".into(), "shop".into());
        let found = complete(&scenario, "main.tpl", before.len());
        assert_eq!(&text[found.start..found.end], word);
    }
}

#[test]
fn missing_data_is_created_in_the_shape_that_the_template_uses() {
    let mut bare = Scenario::template(
        r#"{{ key "n" | parseInt | add 1 }} {{ with key "doc" }}{{ (parseJSON .).db.host }}{{ end }} {{ env "STAGE" }}
        {{ with secret "secret/data/a" }}{{ index .Data.data "api-key" }}{{ with secret "kv/b" }}{{ .Data.user }}{{ end }}{{ end }}
        {{ with $v := nomadVar "p" }}{{ if $v.on.Value | parseBool }}{{ key "later" }}{{ end }}{{ end }}
        {{ range service "v1.web" }}{{ .Port }}{{ end }} {{ range nomadService "db" }}{{ .Port }}{{ end }} {{ range ls "e" }}{{ .Key }}{{ end }}"#,
    );
    bare.apply(&create_missing_data(&bare).unwrap()).unwrap();
    let report = render(&bare);
    assert_eq!((report.status, &report.diagnostics[..]), (Status::Rendered, &[][..]));
    let Content::Text(output) = &report.files["out"] else { panic!("the output is text") };
    let words = [
        "2",
        "example-host",
        "example-stage",
        "example-api-keyexample-user",
        "example-later",
        "8080",
        "8080",
        "example",
    ];
    assert_eq!(output.split_whitespace().collect::<Vec<_>>(), words);
    assert_eq!(create_missing_data(&bare), None);
}

#[test]
fn an_absent_field_is_added_to_the_entry_that_is_there() {
    let mut partial = scenario(
        r#"{{ with secret "secret/app" }}{{ .Data.data.token }}{{ end }}{{ with nomadVar "nomad/jobs/example" }}{{ .zone }}{{ end }}"#,
    );
    partial.apply(&create_missing_data(&partial).unwrap()).unwrap();
    let report = render(&partial);
    assert_eq!(report.files["out"], Content::Text("example-tokenexample-zone".into()));
    assert!(report.diagnostics.iter().all(|found| found.severity == Severity::Hint));
}

#[test]
fn an_entry_is_shown_with_the_expressions_that_reach_it() {
    let row = |pointer, expression: &str| {
        let view = view_entry(&scenario(""), pointer).unwrap();
        view.samples
            .into_iter()
            .find(|sample| sample.expression == expression)
            .map(|sample| (sample.go_type, sample.value))
            .unwrap()
    };
    assert_eq!(row("/stores/nomad/variables/0", ".csv"), ("dependency.NomadVarItem".into(), "a,b,c".into()));
    assert_eq!(row("/stores/nomad/variables/0", ".csv.Value").0, "string");
    assert_eq!(row("/stores/vault/mounts/kv/secrets/app", ".Data.port").0, "json.Number");
    assert_eq!(row("/stores/vault/mounts/secret/secrets/app", r#"(index .Data.data "api-key")"#).1, r#""quill""#);
    assert_eq!(row("/stores/consul/services/1", ".Address").1, r#""192.0.2.12""#);
    assert_eq!(view_entry(&scenario(""), "/stores/consul/kv/absent"), None);
}

#[test]
fn missing_data_is_found_behind_mistakes() {
    let text = r#"{{ key 'name' }}{{ with nomadVar "app" }}{{ .csv | split "," | len }}{{ end }}
        {{ range service "web" }}{{ .Port }}{{ end }}"#;
    let mut scenario = Scenario::template(text);
    scenario.apply(&create_missing_data(&scenario).unwrap()).unwrap();
    let stores = &scenario.stores;
    assert_eq!((stores.consul.kv.len(), stores.nomad.variables.len(), stores.consul.services.len()), (1, 1, 1));
    assert_eq!(scenario.files["main.tpl"], text);
}
