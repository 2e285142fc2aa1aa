//! Pack mode beyond the recorded cases: nomad-pack's rarer rules, the report's account of variables, and the way from a
//! job's problem back into the pack.

use serde_json::json;
use wadi_engine::{complete, hover, inspect, render};
use wadi_scenario::{Content, Diagnostic, LayerKind, Report, Scenario, Status};

const TEMPLATE: &str = "templates/app.nomad.tpl";

fn metadata(name: &str, rest: &str) -> String {
    format!("app {{ url = \"\" }}\npack {{\n name = \"{name}\"\n version = \"1\"\n}}\n{rest}")
}

fn pack(variables: &str, template: &str, mut rest: serde_json::Value) -> Scenario {
    (rest["version"], rest["mode"]) = (1.into(), "pack".into());
    for (path, text) in [("metadata.hcl", &*metadata("shop", "")), ("variables.hcl", variables), (TEMPLATE, template)] {
        if rest["files"][path].is_null() {
            rest["files"][path] = text.into();
        }
    }
    Scenario::from_json(&rest.to_string()).expect("it is a scenario")
}

fn job_writing(data: &str) -> String {
    format!(
        "job \"shop\" {{\n group \"app\" {{\n  task \"main\" {{\n   driver = \"docker\"\n   template {{\n    \
         destination = \"local/a\"\n    data = <<EOT\n{data}\nEOT\n   }}\n  }}\n }}\n}}\n"
    )
}

fn text(report: &Report, name: &str) -> String {
    match report.files.get(name) {
        Some(Content::Text(text)) => text.clone(),
        _ => panic!("no {name} in {report:#?}"),
    }
}

fn under<'a>(scenario: &'a Scenario, diagnostic: &Diagnostic) -> &'a str {
    let place = diagnostic.place.as_ref().expect("it has a place");
    &scenario.files[&place.file][place.start..place.end]
}

fn first_fix_applied(scenario: &Scenario, diagnostic: &Diagnostic) -> Scenario {
    let mut mended = scenario.clone();
    mended.apply(diagnostic.fixes.first().unwrap_or_else(|| panic!("no fix: {diagnostic:#?}"))).expect("it fits");
    mended
}

#[test]
fn the_report_tells_every_layer_and_the_chain_from_the_wire() {
    let rest = json!({
        "files": { "site.hcl": "x = 4" }, "var_files": ["site.hcl"], "vars": { "x": "5" },
        "env": { "NOMAD_PACK_VAR_x": "3" }, "var_sources": ["consul://example.com/shop"],
        "stores": { "consul": { "kv": { "shop/x": "2" } } },
    });
    let report = render(&pack("variable \"x\" {\n type = number\n default = 1\n}", "a", rest)).pack.unwrap();
    let layers = &report.variables[0].layers;
    let told: Vec<_> = layers.iter().map(|layer| (layer.kind, layer.value.as_deref().unwrap(), layer.won)).collect();
    use LayerKind::{Consul, Default, Env, Var, VarFile};
    assert_eq!(
        told,
        [(Default, "1", false), (Consul, "2", false), (Env, "3", false), (VarFile, "4", false), (Var, "5", true)]
    );
    assert_eq!((layers[1].wire.as_deref(), layers[1].text.as_deref()), (Some("Mg=="), Some("2")));
    assert_eq!(report.sources[0].pointers, ["/stores/consul/kv/shop~1x"]);
}

#[test]
fn a_conversion_error_links_to_both_places_and_keeps_the_view() {
    let rest = json!({ "var_sources": ["nomad:///shop"], "stores": { "nomad": { "variables": [{ "path": "shop", "items": { "x": "a, b" } }] } } });
    let scenario = pack("variable \"x\" { type = list(string) }", "[[ var \"x\" . | toJson ]]", rest);
    let report = render(&scenario);
    let error = &report.diagnostics[0];
    assert_eq!(
        (under(&scenario, error), error.pointer.as_deref()),
        ("list(string)", Some("/stores/nomad/variables/0"))
    );
    assert_eq!(error.types.as_ref().unwrap().expected, "list(string)");
    assert!(report.pack.as_ref().unwrap().variables[0].layers[0].error.is_some());
    assert_eq!(text(&render(&first_fix_applied(&scenario, error)), "shop/app.nomad"), "[\"a\",\"b\"]");
}

#[test]
fn the_diagnostic_has_the_whole_error_in_the_helper_that_fails() {
    let helper = "\u{feff}[[ define \"first\" ]][[ index (list) 5 ]][[ end ]]";
    let scenario = pack("", "[[ template \"first\" . ]]", json!({ "files": { "templates/_a.tpl": helper } }));
    let report = render(&scenario);
    assert_eq!(report.message.as_deref(), Some("5"));
    let error = &report.diagnostics[0];
    assert!(error.message.as_ref().unwrap().starts_with("template: shop/templates/_a.tpl:1:23: executing \"first\""));
    assert_eq!(under(&scenario, error), "index (list) 5");
}

#[test]
fn the_first_fix_mends_a_template() {
    let variables = "variable \"port\" { default = 80 }\nvariable \"db\" { default = { hosts = [\"a\", \"b\"] } }";
    let helper = json!({ "files": { "templates/_a.tpl": "[[ define \"port\" ]][[ var \"port\" . ]][[ end ]]" } });
    let mut unmended = Vec::new();
    for (template, wanted) in [
        ("[[ .my.port ]] [[ len .shop.db.hosts ]] [[ $.nomad_pack.pack.name ]]", "80 2 shop"),
        ("[[ .port ]]", "80"),
        ("[[ var \"port\" ]]", "80"),
        ("[[ range var \"db.hosts\" . ]][[ var \"port\" . ]][[ end ]]", "8080"),
        ("[[ range var \"db.host\" . ]][[ . ]][[ end ]]", "ab"),
        ("[[ template \"port\" ]]", "80"),
        ("x[[ var \"Port\" . ]]", "x80"),
        ("[[ var \"db.hosts\" . ]]", "[\"a\",\"b\"]"),
        ("[[ var \"port\" . | toJSON ]]", "80"),
        ("[[ var \"port\" . | upper ]]", "80"),
        ("[[ range \"a,b\" ]][[ . ]][[ end ]]", "ab"),
        ("[[ if eq (var \"port\" .) \"80\" ]]yes[[ end ]]", "yes"),
        ("if [[ -z \"$A\" ]]; then", "if [[ -z \"$A\" ]]; then"),
        ("[[servers]]\n", "[[servers]]\n"),
        ("[[ key \"a\" ]]", "{{ key \"a\" }}"),
    ] {
        let scenario = pack(variables, template, helper.clone());
        let report = render(&scenario);
        let mended = render(&first_fix_applied(&scenario, report.diagnostics.first().expect(template)));
        let is_mended = mended.files.get("shop/app.nomad") == Some(&Content::Text(wanted.into()));
        if !is_mended || !mended.diagnostics.is_empty() {
            unmended.push((template, mended.files, mended.diagnostics));
        }
    }
    assert!(unmended.is_empty(), "{unmended:?}");
}

#[test]
fn an_inner_problem_and_its_fix_lie_in_the_pack() {
    let helper = "[[ define \"list\" ]]{{ with nomadVar \"nomad/jobs/[[ .Name ]]\" }}{{ .csv | split \",\" | len }}{{ end }}[[ end ]]";
    let rest = json!({
        "files": { "templates/_a.tpl": helper },
        "stores": { "nomad": { "variables": [{ "path": "nomad/jobs/shop", "items": { "csv": "a,b" } }] } },
    });
    let scenario =
        pack("", &job_writing("[[ (vars .).absent | default \"\" ]]<no value>[[ template \"list\" . ]]"), rest);
    let report = render(&scenario);
    let job = &report.jobs["shop/app.nomad"];
    assert_eq!((report.status, job.status), (Status::Rendered, Status::Failed));
    assert_eq!(under(&scenario, &job.diagnostics[0]), ".csv");
    assert_eq!(job.job.as_ref().unwrap().tasks[0].place.file, TEMPLATE);
    let mended = first_fix_applied(&scenario, &job.diagnostics[0]);
    assert_eq!(text(&render(&mended).jobs["shop/app.nomad"], "app/main/local/a"), "2\n");

    let shown = hover(&mended, "templates/_a.tpl", helper.find(".csv").unwrap() + 1).unwrap();
    assert_eq!((&*shown.place.file, &*shown.stages[0].value), ("templates/_a.tpl", "\"a,b\""));
}

#[test]
fn stored_text_that_breaks_the_jobspec_points_to_its_action_and_its_entry() {
    let rest =
        json!({ "var_sources": ["consul:///shop"], "stores": { "consul": { "kv": { "shop/x": "${HOME:-none}" } } } });
    let scenario = pack("variable \"x\" { type = string }", &job_writing("[[ var \"x\" . ]]"), rest);
    let error = &render(&scenario).jobs["shop/app.nomad"].diagnostics[0];
    assert_eq!(under(&scenario, error), "[[ var \"x\" . ]]");
    assert!(error.related.iter().any(|related| related.pointer.as_deref() == Some("/stores/consul/kv/shop~1x")));
    let mended = render(&first_fix_applied(&scenario, error));
    assert_eq!(text(&mended.jobs["shop/app.nomad"], "app/main/local/a"), "${HOME:-none}\n");

    let traces = inspect(&scenario).templates;
    let piece = traces[0].pieces.iter().find(|piece| piece.is_action).unwrap();
    assert_eq!(
        (&*traces[0].output, &piece.pointers[..]),
        ("shop/app.nomad", &["/stores/consul/kv/shop~1x".to_owned()][..])
    );
}

#[test]
fn an_editor_knows_the_variables_and_their_values() {
    let scenario = pack("variable \"port\" { default = 80 }", "[[ var \"port\" . | add 1 ]]", json!({}));
    let values: Vec<_> = hover(&scenario, TEMPLATE, 4).unwrap().stages.into_iter().map(|stage| stage.value).collect();
    assert_eq!(values, ["80", "81"]);
    let offered =
        |offset| complete(&scenario, TEMPLATE, offset).choices.into_iter().map(|it| it.text).collect::<Vec<_>>();
    assert_eq!(offered(9), ["port"]);
    assert!(offered(5).contains(&"uuidv4".into()) && !offered(5).contains(&"nomadVar".into()));
}

#[test]
fn dependencies_nest_and_share_their_helpers() {
    let size = "variable \"size\" { default = \"s\" }";
    let files = json!({
        "metadata.hcl": metadata("shop", "dependency \"db\" { alias = \"main\" }\ndependency \"off\" { enabled = false }"),
        "deps/db/metadata.hcl": metadata("db", "dependency \"a\" {}\ndependency \"b\" {}"),
        "deps/db/variables.hcl": "",
        "deps/db/deps/a/metadata.hcl": metadata("a", ""), "deps/db/deps/a/variables.hcl": size,
        "deps/db/deps/a/templates/a.txt.tpl": "[[ var \"size\" . ]] [[ meta \"pack.path\" . ]]",
        "deps/db/deps/b/metadata.hcl": metadata("b", ""), "deps/db/deps/b/variables.hcl": "",
        "deps/off/templates/_a.tpl": "[[ define \"off\" ]]seen[[ end ]]",
    });
    let template = "[[ deps_tree . ]] [[ var \"size\" .main.a ]] [[ tpl `[[ template \"off\" ]]` . ]]";
    let report = render(&pack("", template, json!({ "files": files, "vars": { "main.a.size": "xl" } })));
    assert_eq!(text(&report, "shop/app.nomad"), "[.main .main.a .main.a.b] xl seen");
    assert_eq!(text(&report, "shop/main/a/a.txt"), "xl /pack/deps/db/deps/a");
}

#[test]
fn a_validation_has_functions_of_its_own() {
    let condition = r#"and(regex("(?P<n>\\d+)", var.x).n == "12", not(hasindex([1], 1))) && reverse([1, 2]) == [2, 1]
        && int(-1.5) == -1 && length(setsubtract([1, 2], [2])) == 1 && regexall("(a)|b", var.x)[1][0] == null"#;
    let variables =
        format!("variable \"x\" {{\n validation {{\n condition = ({condition})\n error_message = \"No.\"\n}}\n}}");
    let status = |text: &str| render(&pack(&variables, "a", json!({ "vars": { "x": text } }))).status;
    assert_eq!((status("ab12"), status("ab13")), (Status::Rendered, Status::Invalid));
}

#[test]
fn a_pack_without_end_meets_a_limit() {
    let own_dependency =
        json!({ "files": { "metadata.hcl": metadata("shop", "dependency \"..\" { alias = \"me\" }") } });
    let recursive = "[[ $t := `[[ tpl . . ]]` ]][[ tpl $t $t ]]";
    for scenario in [pack("", "a", own_dependency), pack("", recursive, json!({}))] {
        let thread = std::thread::Builder::new().stack_size(8 << 20).spawn(move || render(&scenario));
        let report = thread.unwrap().join().unwrap();
        assert_eq!((report.status, &*report.diagnostics[0].code), (Status::Unknown, "limit-exceeded"));
    }
}

#[test]
fn help_names_a_pack_s_functions_and_leaves_the_author_s_names_alone() {
    let report = wadi_engine::render(&pack("", r#"[[ $m := dict "loop" 1 ]][[ $m.lop ]]a"#, serde_json::json!({})));
    assert!(report.diagnostics[0].help.ends_with("Did you mean `loop`?"), "{:#?}", report.diagnostics);
    let report = wadi_engine::render(&pack("", r#"[[ range "a,b" ]][[ end ]]"#, serde_json::json!({})));
    assert!(report.diagnostics[0].help.contains("`splitList` or `fromJson`"), "{:#?}", report.diagnostics);
}

#[test]
fn a_path_with_a_default_may_lead_nowhere() {
    let scenario = pack("variable \"u\" { default = {} }", r#"[[ var "u.n" . | default "1" ]]"#, serde_json::json!({}));
    assert_eq!(wadi_engine::render(&scenario).diagnostics, []);
}
