//! Job mode where Nomad's recorded answers say nothing: places, fixes, the report's tree and the scenario's settings.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};
use wadi_engine::render;
use wadi_scenario::{Content, Diagnostic, EnvOrigin, JOB_FILE, Report, Scenario, Severity, Status, TaskReport};

/// `settings` are further fields of the scenario. Its `files` lie beside the jobspec.
fn job(text: &str, mut settings: Value) -> Scenario {
    (settings["version"], settings["mode"]) = (json!(1), json!("job"));
    settings["files"][JOB_FILE] = json!(text);
    Scenario::from_json(&settings.to_string()).expect("it is a scenario")
}

/// Where the lines have no `config`, the task gets the least that its driver takes.
fn in_task(driver: &str, lines: &str) -> String {
    let required = if driver == "docker" { "image" } else { "command" };
    let config = if lines.contains("config") { String::new() } else { format!("config {{ {required} = \"a\" }}\n") };
    let task = format!("    task \"main\" {{\n      driver = \"{driver}\"\n{config}{lines}\n    }}");
    format!("job \"shop\" {{\n  group \"app\" {{\n{task}\n  }}\n}}\n")
}

fn template(destination: &str, data: &str) -> String {
    format!("      template {{\n        destination = \"{destination}\"\n        data = {data}\n      }}")
}

fn writing(data: &str) -> String {
    in_task("docker", &template("local/out", data))
}

fn output<'r>(report: &'r Report, path: &str) -> &'r str {
    match report.files.get(path) {
        Some(Content::Text(text)) => text,
        _ => panic!("no {path} in {report:#?}"),
    }
}

fn first_task(report: &Report) -> &TaskReport {
    &report.job.as_ref().expect("a job report").tasks[0]
}

fn underlined<'s>(scenario: &'s Scenario, diagnostic: &Diagnostic) -> &'s str {
    let place = diagnostic.place.as_ref().expect("it has a place");
    &scenario.files[&place.file][place.start..place.end]
}

/// Takes the first fix of the first problem, which must have this code.
fn mend(scenario: &mut Scenario, code: &str) -> Report {
    let report = render(scenario);
    let problem = report.diagnostics.first().filter(|problem| problem.code == code);
    let fix =
        problem.and_then(|problem| problem.fixes.first()).unwrap_or_else(|| panic!("no fix for {code} in {report:#?}"));
    scenario.apply(fix).expect("the fix applies");
    render(scenario)
}

#[test]
fn a_templates_problem_is_underlined_and_mended_in_every_quoting() {
    let action = r#"{{ "é" | toUper }}"#;
    let jobspecs = [
        writing(&format!("<<-EOT\n          $${{A}} ${{1 + 1}}\n          {action}\n          EOT")),
        writing(r#""\t$${A}\n{{ \"\u00e9\" | toUper }}""#),
        writing("chomp(file(\"./a.tpl\"))"),
        format!("locals {{\n  text = <<EOT\n{action}\nEOT\n}}\n{}", writing("\"a${local.text}\"")),
        writing(&format!("<<EOT\n{action}\nEOT")).replace('\n', "\r\n"),
    ];
    for text in jobspecs {
        let mut scenario = job(&text, json!({"files": {"a.tpl": action}}));
        let problem = render(&scenario).diagnostics.remove(0);
        assert_eq!(underlined(&scenario, &problem), "toUper");
        assert_eq!(
            [problem.group, problem.task, problem.template],
            ["app", "main", "local/out"].map(|name| Some(name.into()))
        );
        assert!(output(&mend(&mut scenario, "unknown-function"), "app/main/local/out").contains('É'));
    }
}

#[test]
fn a_fix_inside_a_quoted_string_is_escaped() {
    let mut scenario = job(&writing("\"${NOMAD_TASK_NAME}\""), json!({}));
    assert_eq!(output(&mend(&mut scenario, "interpolation-in-data"), "app/main/local/out"), "main");
}

#[test]
fn one_fix_escapes_a_whole_script() {
    let script = "a=${A:-1} n=${#a}\necho 'x' ${1%.*} ${@} ${B:-${C}}\ncurl -w %{http_code}\n";
    let mut scenario = job(&writing(&format!("<<EOT\n{script}EOT")), json!({}));
    assert_eq!(output(&mend(&mut scenario, "text-read-as-hcl"), "app/main/local/out"), script);
}

#[test]
fn a_slip_in_real_hcl_is_not_taken_for_shell_text() {
    let report = render(&job(&writing("\"${var.a +}\""), json!({})));
    assert_eq!(report.diagnostics[0].code, "hcl-syntax");
}

#[test]
fn a_block_with_a_dotted_name_becomes_a_map() {
    let lines =
        format!("env {{\nA = \"${{NOMAD_DC}}\"\n\"a.b\" = 1\n}}\n{}", template("local/out", r#""{{ env \"a.b\" }}""#));
    assert_eq!(output(&mend(&mut job(&in_task("docker", &lines), json!({})), "hcl-syntax"), "app/main/local/out"), "1");
}

#[test]
fn every_template_is_rendered_when_one_fails() {
    let blocks = [
        template("local/a", "\"{{ nope }}\""),
        template("../b", "\"b\""),
        template("local/c", "\"c{{ key \\\"k\\\" }}\""),
    ];
    let report = render(&job(&in_task("docker", &blocks.join("\n")), json!({})));
    assert_eq!(report.message.as_deref(), Some("template: template destination path escapes alloc directory"));
    let statuses: Vec<_> = first_task(&report).templates.iter().map(|template| template.status).collect();
    assert_eq!(statuses, [Status::Failed, Status::Failed, Status::Blocked]);
    assert_eq!(report.diagnostics.iter().filter(|problem| problem.severity == Severity::Error).count(), 3);
}

#[test]
fn paths_follow_the_driver() {
    let blocks = template("etc/conf", "\"{{ env \\\"NOMAD_TASK_DIR\\\" }}\"")
        + "\n"
        + &template("${NOMAD_SECRETS_DIR}/a", "\"a\"");
    let seen = |driver: &str| {
        let report = render(&job(&in_task(driver, &blocks), json!({})));
        let [conf, secret] = &first_task(&report).templates[..] else { panic!("two templates") };
        assert_eq!(secret.destination.written, "${NOMAD_SECRETS_DIR}/a");
        assert_eq!(conf.destination.visible, report.diagnostics.is_empty());
        (conf.destination.visible, output(&report, "app/main/etc/conf").to_owned(), secret.destination.resolved.clone())
    };
    assert_eq!(seen("docker"), (false, "/local".into(), "/secrets/a".into()));
    assert_eq!(seen("exec"), (true, "/local".into(), "/secrets/a".into()));
    let (visible, local, secret) = seen("raw_exec");
    assert!(visible && local.starts_with("/opt/nomad/") && secret == local.replace("/local", "/secrets/a"));
}

#[test]
fn an_absolute_destination_is_mended_with_a_mount() {
    let lines = format!("      config {{ image = \"a\" }}\n{}", template("/etc/a.conf", "\"a\""));
    let mut scenario = job(&in_task("docker", &lines), json!({}));
    let report = mend(&mut scenario, "destination-unseen");
    assert!(report.diagnostics.is_empty() && output(&report, "app/main/local/etc/a.conf") == "a");
    assert!(scenario.files[JOB_FILE].contains("volumes = [\"local/etc/a.conf:/etc/a.conf\"]"));
}

#[test]
fn a_source_is_a_file_beside_the_jobspec_only_when_an_artifact_could_bring_it() {
    let block = "      template {\n        source = \"local/a.tpl\"\n        destination = \"local/out\"\n      }";
    let files = json!({"files": {"local/a.tpl": "{{ 1 }}"}});
    let mut beside = job(&in_task("docker", block), files.clone());
    assert_eq!(output(&mend(&mut beside, "source-not-on-client"), "app/main/local/out"), "1");

    let fetched = in_task("docker", &format!("      artifact {{ source = \"https://example.com/a.tpl\" }}\n{block}"));
    assert_eq!(output(&render(&job(&fetched, files)), "app/main/local/out"), "1");
    assert_eq!(render(&job(&fetched, json!({}))).status, Status::Unknown);
}

#[test]
fn acl_decides_what_a_read_of_another_jobs_variable_draws() {
    let outcome = |path: &str, acl: Value| {
        let text = writing(&format!("<<EOT\n{{{{ with nomadVar \"{path}\" }}}}{{{{ .a }}}}{{{{ end }}}}\nEOT"));
        let stores = json!({"nomad": {"variables": [{"path": path, "items": {"a": "1"}}]}});
        let report = render(&job(&text, json!({"stores": stores, "acl": acl})));
        (
            report.status,
            report.diagnostics.into_iter().map(|problem| (problem.code, problem.severity)).collect::<Vec<_>>(),
        )
    };
    let drawn = |severity| vec![("variable-of-another-job".to_owned(), severity)];
    assert_eq!(outcome("nomad/jobs/other", Value::Null), (Status::Rendered, drawn(Severity::Hint)));
    assert_eq!(outcome("nomad/jobs/other", json!(true)), (Status::Failed, drawn(Severity::Error)));
    assert_eq!(outcome("nomad/jobs/other", json!(false)), (Status::Rendered, Vec::new()));
    assert_eq!(outcome("nomad/jobs/shop/app", json!(true)), (Status::Rendered, Vec::new()));
}

#[test]
fn each_variable_of_the_environment_has_its_origin() {
    let lines = format!(
        "vault {{}}\nmeta {{ t = 1 }}\nenv {{ RACK = \"${{meta.rack}}\" }}\n{}",
        template("local/e", "\"SET=1\"\nenv = true")
    );
    let text = in_task("docker", &lines).replace(
        "  group \"app\" {",
        "meta = { j = 1 }\ngroup \"app\" {\nmeta { g = 1 }\nnetwork {\nport \"a\" {}\nport \"b\" {}\n}",
    );
    let placement = json!({"node_meta": {"rack": "r7"}, "dynamic_ports": {"b": 20000}, "alloc_index": 3});
    let report = render(&job(&text, json!({"env": {"OUTER": "1"}, "placement": placement})));
    for (name, value, origin) in [
        ("NOMAD_ALLOC_NAME", "shop.app[3]", EnvOrigin::Nomad),
        ("NOMAD_META_j", "1", EnvOrigin::JobMeta),
        ("NOMAD_META_G", "1", EnvOrigin::GroupMeta),
        ("NOMAD_META_t", "1", EnvOrigin::TaskMeta),
        ("NOMAD_PORT_a", "20001", EnvOrigin::Port),
        ("NOMAD_PORT_b", "20000", EnvOrigin::Port),
        ("VAULT_TOKEN", "hvs.mock-vault-token", EnvOrigin::Vault),
        ("OUTER", "1", EnvOrigin::Scenario),
        ("RACK", "r7", EnvOrigin::EnvBlock),
        ("SET", "1", EnvOrigin::Template),
    ] {
        let variable = first_task(&report).environment.iter().find(|variable| variable.name == name).expect(name);
        assert_eq!((&variable.value, variable.origin), (&Content::Text(value.into()), origin));
        assert_eq!(variable.place.is_some(), !matches!(origin, EnvOrigin::Nomad | EnvOrigin::Scenario), "{name}");
    }
}

#[test]
fn a_rejected_job_still_lists_its_variables_as_vars_would_take_them() {
    let declarations =
        "variable \"tags\" {\n default = [\"a\"]\n description = \"Tags\"\n}\nvariable \"image\" { type = string }\n";
    let mut scenario = job(&(declarations.to_owned() + &writing("var.image")), json!({}));
    let variables = render(&scenario).job.expect("a job report").variables;
    assert_eq!((variables[0].default.as_deref(), variables[0].description.as_str()), (Some("[\"a\"]"), "Tags"));
    assert_eq!((variables[1].type_name.as_str(), &variables[1].value), ("string", &None));
    let mended = mend(&mut scenario, "unset-variable").job.expect("a job report").variables;
    assert_eq!((mended[1].value.as_deref(), mended[1].set_by.as_deref()), (Some("image"), Some("vars")));
}

#[test]
fn a_plugins_secret_needs_a_mock() {
    let lines = "secret \"db\" {\nprovider = \"aws\"\npath = \"a\"\n}\nenv { U = \"${secret.db.user}\" }";
    let mut scenario = job(&in_task("docker", lines), json!({}));
    let report = mend(&mut scenario, "mock-missing");
    let user = first_task(&report).environment.iter().find(|variable| variable.name == "U");
    assert_eq!(user.map(|variable| &variable.value), Some(&Content::Text("user".into())));
}

#[test]
fn a_job_past_the_limits_is_unknown() {
    let content = "content {\ndriver = \"exec\"\nconfig { command = \"a\" }\n}";
    let tasks = format!("dynamic \"task\" {{\nfor_each = range(1000)\nlabels = [task.key]\n{content}\n}}");
    let text = format!("job \"a\" {{\nmeta {{ m = indent(900000, \"\\n\") }}\n{tasks}\n}}\n");
    let report = render(&job(&text, json!({})));
    assert_eq!((report.status, report.diagnostics[0].code.as_str()), (Status::Unknown, "limit-exceeded"));
}

#[test]
fn warnings_about_destinations_end_but_every_file_is_written() {
    let blocks: Vec<_> = (0..300).map(|n| template(&format!("etc/{n}"), "\"a\"")).collect();
    let report = render(&job(&in_task("docker", &blocks.join("\n")), json!({})));
    assert_eq!((report.files.len(), report.diagnostics.len()), (300, 200));
}

#[test]
fn a_mount_covers_its_own_path_and_those_below() {
    let blocks = ["etc/a", "one", "etcetera/a", "in/a"].map(|path| template(path, "\"a\"")).join("\n");
    let config =
        "config {\nimage = \"a\"\nvolumes = [\"./etc/:/etc\"]\nmount {\nsource = \"one\"\ntarget = \"in\"\n}\n}\n";
    let report = render(&job(&in_task("docker", &format!("{config}{blocks}")), json!({})));
    let unseen: Vec<_> = report.diagnostics.iter().filter_map(|problem| problem.template.as_deref()).collect();
    assert_eq!(unseen, ["etcetera/a", "in/a"]);
}

#[test]
fn a_very_long_destination_is_written() {
    for part in ["a/", "${NOMAD_DC "] {
        let path = format!("local/{}a", part.repeat(10_000));
        let report = render(&job(&in_task("docker", &template(&path.replace("${", "$${"), "\"a\"")), json!({})));
        assert_eq!(output(&report, &format!("app/main/{path}")), "a");
    }
}

fn busy_jobspec() -> String {
    let lines = [
        "      config {\n        image = \"a\"\n        volumes = [\"a:/b\"]\n      }\n      env {\n        A = \"${NOMAD_DC} é\"\n      }"
            .to_owned(),
        template(
            "${NOMAD_TASK_DIR}/é",
            "<<-EOT\n  %{ for x in var.v ~}\n  ${x} $${y} {{ env \"A\" }}\n  %{ endfor }\n  EOT",
        ),
        template("/etc/b", "\"${upper(local.l)}\\n{{ 1 }}\""),
    ];
    format!("variable \"v\" {{\n  default = [1]\n}}\nlocals {{ l = \"é\" }}\n{}", in_task("docker", &lines.join("\n")))
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_damaged_jobspec_gets_a_consistent_report(
        damage in prop::collection::vec((any::<prop::sample::Index>(), 0..3usize, "[\"'{}$%=,;.\\\\\n<é“ ]{0,2}"), 1..3),
    ) {
        let mut text = busy_jobspec();
        for (at, removed, inserted) in damage {
            let start = text.floor_char_boundary(at.index(text.len()));
            text.replace_range(start..text.ceil_char_boundary((start + removed).min(text.len())), &inserted);
        }
        let scenario = job(&text, json!({}));
        let report = render(&scenario);
        let has_error = report.diagnostics.iter().any(|problem| problem.severity == Severity::Error);
        prop_assert_eq!(has_error, report.status != Status::Rendered);
        for problem in &report.diagnostics {
            prop_assert!(problem.place.is_some() && !problem.help.is_empty(), "{problem:?}");
            prop_assert!(problem.fixes.iter().all(|fix| scenario.clone().apply(fix).is_ok()));
        }
    }

    #[test]
    fn an_env_template_is_read_back_from_wherever_it_was_written(
        parts in prop::collection::vec("a|\\.\\.|\\.||local|\\$\\{NOMAD_(TASK|ALLOC|SECRETS)_DIR\\}|\\$\\{X\\}", 0..4),
    ) {
        let block = template(&format!("{}/a.env", parts.join("/")), "\"A=1\"\nenv = true");
        let report = render(&job(&in_task("docker", &block), json!({})));
        prop_assert_eq!(report.files.len(), report.env.len());
        prop_assert_eq!(report.files.len() == 1, report.status == Status::Rendered);
        for key in report.files.keys() {
            prop_assert!((key.starts_with("app/main/") || key.starts_with("app/alloc/")) && !key.contains("/../"));
        }
    }
}
