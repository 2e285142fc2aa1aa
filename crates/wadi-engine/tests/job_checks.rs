//! What Wadi adds to the verdicts of a server and a driver: places, help and fixes. And the help while writing a jobspec.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};
use wadi_engine::{complete, hover, render};
use wadi_scenario::{Content, Diagnostic, JOB_FILE, Scenario, Severity, Status};

const IMAGE: &str = "config {\nimage = \"a\"\n}";

fn jobspec(in_job: &str, in_group: &str, driver: &str, in_task: &str) -> String {
    let task = format!("task \"main\" {{\ndriver = \"{driver}\"\n{in_task}\n}}");
    format!("job \"shop\" {{\n{in_job}\ngroup \"app\" {{\n{in_group}\n{task}\n}}\n}}\n")
}

fn scenario(text: &str, mut settings: Value) -> Scenario {
    (settings["version"], settings["mode"], settings["files"]) = (json!(1), json!("job"), json!({JOB_FILE: text}));
    Scenario::from_json(&settings.to_string()).expect("it is a scenario")
}

fn in_job(lines: &str) -> Scenario {
    scenario(&jobspec(lines, "", "docker", IMAGE), json!({}))
}

fn in_group(lines: &str) -> Scenario {
    scenario(&jobspec("", lines, "docker", IMAGE), json!({}))
}

fn in_task(lines: &str) -> Scenario {
    scenario(&jobspec("", "", "docker", &format!("{IMAGE}\n{lines}")), json!({}))
}

fn in_config(driver: &str, lines: &str) -> Scenario {
    scenario(&jobspec("", "network {\nport \"http\" {}\n}", driver, &format!("config {{\n{lines}\n}}")), json!({}))
}

fn first_problem(scenario: &Scenario) -> Diagnostic {
    render(scenario).diagnostics.into_iter().next().unwrap_or_else(|| panic!("no problem in {:?}", scenario.files))
}

fn underlined<'s>(scenario: &'s Scenario, problem: &Diagnostic) -> &'s str {
    let place = problem.place.as_ref().expect("it has a place");
    scenario.files[&place.file][place.start..place.end].trim_matches('"')
}

/// The first problem has this code and underlines this text, and its first fix ends it.
fn assert_mended(mut scenario: Scenario, code: &str, text: &str) {
    let problem = first_problem(&scenario);
    assert_eq!((problem.code.as_str(), underlined(&scenario, &problem)), (code, text));
    scenario.apply(problem.fixes.first().unwrap_or_else(|| panic!("no fix in {problem:#?}"))).expect("it applies");
    let report = render(&scenario);
    assert!(report.status == Status::Rendered && report.diagnostics.iter().all(|it| it.code != code), "{report:#?}");
}

#[test]
fn a_servers_refusal_is_underlined_at_its_argument_and_mended() {
    let service = |lines| in_group(&format!("network {{\nport \"http\" {{}}\n}}\nservice {{\n{lines}\n}}"));
    let check = "port = \"http\"\ncheck {\ntype = \"http\"\ninterval = \"9s\"\ntimeout = \"1s\"\n}";
    assert_mended(service("name = \"shop_web\""), "invalid-service-name", "shop_web");
    assert_mended(service("port = \"htpp\""), "unknown-port-label", "htpp");
    assert_mended(service(check), "invalid-check", "check");
    assert_mended(in_group("restart {\nmode = \"dealy\"\n}"), "invalid-restart", "dealy");
    assert_mended(in_task("lifecycle {\nhook = \"pre-start\"\n}"), "invalid-lifecycle", "pre-start");
    assert_mended(in_group("update {\nhealthy_deadline = \"10m\"\n}"), "invalid-update", "10m");
}

#[test]
fn the_help_names_a_default_that_takes_part() {
    let help = first_problem(&in_group("update {\nhealthy_deadline = \"10m\"\n}")).help;
    assert!(help.contains("`progress_deadline`") && help.contains("default"), "{help}");
}

#[test]
fn a_servers_warning_is_a_hint() {
    let scenario = in_group("network {\nmbits = 10\n}");
    assert_eq!((render(&scenario).status, first_problem(&scenario).severity), (Status::Rendered, Severity::Hint));
    assert_mended(scenario, "deprecated-setting", "10");
}

#[test]
fn a_fix_can_change_the_edition_or_the_dispatch() {
    assert_mended(
        in_task("resources {\ncores = 1\nnuma {\naffinity = \"require\"\n}\n}"),
        "needs-enterprise",
        "require",
    );
    assert_mended(in_job("type = \"batch\"\nparameterized {\nmeta_required = [\"a\"]\n}"), "dispatch-incomplete", "a");
}

#[test]
fn templates_see_the_jobs_datacenter_and_its_payload() {
    let data = r#"{{ range service "web@fra1" }}{{ .Port }}{{ end }} {{ file (print (env "NOMAD_TASK_DIR") "/in") }}"#;
    let template = format!("template {{\ndestination = \"local/a\"\ndata = <<E\n{data}\nE\n}}");
    let task = format!("config {{\ncommand = \"a\"\n}}\ndispatch_payload {{\nfile = \"in\"\n}}\n{template}");
    let text = jobspec("datacenters = [\"fra1\"]\ntype = \"batch\"\nparameterized {}", "", "raw_exec", &task);
    let stores = json!({"consul": {"services": [{"name": "web", "port": 80}]}});
    let report = render(&scenario(&text, json!({"stores": stores, "dispatch_payload": "p"})));
    assert_eq!(report.files.get("app/main/local/a"), Some(&Content::Text("80 p\n".into())), "{report:#?}");
}

#[test]
fn a_drivers_refusal_is_underlined_and_mended() {
    let docker = |lines| in_config("docker", &format!("image = \"a\"\n{lines}"));
    assert_mended(in_config("docker", "imag = \"a\""), "config-unknown-setting", "imag");
    assert_mended(docker("args = \"serve\""), "config-wrong-type", "serve");
    assert_mended(docker("ports = [\"htp\"]"), "unknown-port-label", "htp");
    assert_mended(docker("args = [\"${NOMAD_TASKDIR}\"]"), "config-unresolved", "${NOMAD_TASKDIR}");
    assert_mended(in_config("java", "jarpath = \"a.jar\""), "config-unknown-setting", "jarpath");
}

#[test]
fn a_variable_that_a_template_left_out_is_not_taken_for_shell_text() {
    let data = "{{ range nomadService \"db\" }}\nDB={{ .Address }}\n{{ end }}";
    let template = format!("template {{\ndestination = \"local/a\"\nenv = true\ndata = <<E\n{data}\nE\n}}");
    let task = format!("config {{\nimage = \"a\"\nargs = [\"${{DB}}\"]\n}}\n{template}");
    let problems = render(&scenario(&jobspec("", "", "docker", &task), json!({}))).diagnostics;
    let problem = problems.iter().find(|problem| problem.code == "config-unresolved").expect("the task fails");
    assert!(problem.title == "No template set `DB`" && problem.fixes.is_empty(), "{problem:#?}");
}

/// These drivers need root, so no recorded case covers them.
#[test]
fn exec_and_java_are_checked() {
    for (driver, lines, words) in [
        ("exec", "args = []", "The argument \"command\" is required"),
        ("exec", "command = \"a\"\npid_mode = \"own\"", "pid_mode must be \"private\" or \"host\", got \"own\""),
        (
            "exec",
            "command = \"a\"\ncap_add = [\"fly\"]",
            "cap_add configured with capabilities not supported by system: fly",
        ),
        ("java", "args = []", "jar_path or class must be specified"),
    ] {
        let report = render(&in_config(driver, lines));
        assert!(report.status == Status::Failed && report.message.as_ref().unwrap().contains(words), "{report:#?}");
    }
    assert_eq!(render(&in_config("java", "class = \"A\"\njvm_options = [\"-Xmx1g\"]")).diagnostics, []);
}

#[test]
fn what_a_client_can_be_set_up_for_fails_only_on_a_stock_client() {
    for line in
        ["privileged = true", "volumes = [\"/srv:/srv\"]", "cap_add = [\"net_admin\"]", "args = [\"${meta.rack}\"]"]
    {
        let mut scenario = in_config("docker", &format!("image = \"a\"\n{line}"));
        assert_eq!((render(&scenario).status, first_problem(&scenario).severity), (Status::Rendered, Severity::Hint));
        scenario.set_stock_client(true);
        assert_eq!((render(&scenario).status, first_problem(&scenario).severity), (Status::Failed, Severity::Error));
    }
}

#[test]
fn a_task_that_its_driver_refuses_keeps_its_files() {
    let template = "template {\ndestination = \"local/a\"\ndata = \"{{ 1 }}\"\n}";
    let report = render(&scenario(&jobspec("", "", "docker", template), json!({})));
    assert_eq!((report.status, &report.files["app/main/local/a"]), (Status::Failed, &Content::Text("1".into())));
}

#[test]
fn another_drivers_config_draws_a_hint() {
    let problem = first_problem(&in_config("podman", "anything = 1"));
    assert_eq!((problem.code.as_str(), problem.severity), ("config-not-checked", Severity::Hint));
}

#[test]
fn a_local_named_like_a_missing_variable_is_no_cycle() {
    let text = format!("locals {{ port = var.port }}\n{}", jobspec("", "", "docker", IMAGE));
    let report = render(&scenario(&text, json!({})));
    assert!(report.status == Status::Invalid && report.diagnostics.iter().all(|problem| problem.code != "local-cycle"));
}

#[test]
fn a_habit_of_hcl_1_is_named_and_mended() {
    let template = |line| format!("template {{\ndestination = \"local/a\"\ndata = \"a\"\n{line}\n}}");
    for mut scenario in [
        in_task(&template("wait = { min = \"1s\", max = \"2s\" }")),
        in_task(&template("\"perms\" = \"644\"")),
        in_task("env {\na.b = 1\n}"),
        in_task("resources { cpu = 100, memory = 64 }"),
        in_task("action \"a\" = {\ncommand = \"a\"\n}"),
        in_group("network { port \"a\" {} }"),
        in_job("constraint = [{ attribute = \"${attr.kernel.name}\", value = \"linux\" }]"),
    ] {
        let problem = first_problem(&scenario);
        assert!(problem.help.contains("HCL 1"), "{problem:#?}");
        scenario.apply(&problem.fixes[0]).expect("it applies");
        assert_eq!(render(&scenario).status, Status::Rendered, "{}", scenario.files[JOB_FILE]);
    }
}

#[test]
fn thousands_of_mistakes_end_in_a_short_list() {
    let services: String = (0..3000).map(|n| format!("service {{\nname = \"a_{n}\"\nport = \"p{n}\"\n}}\n")).collect();
    let settings: String = (0..3000).map(|n| format!("setting_{n} = \"${{NOMAD_{n}}}\"\n")).collect();
    for scenario in [in_group(&services), in_config("docker", &settings)] {
        let report = render(&scenario);
        assert!(report.status != Status::Rendered && report.diagnostics.len() <= 200, "{}", report.diagnostics.len());
    }
}

/// A jobspec that does not parse before the cursor, which `‸` marks, nor after it.
fn at_cursor(driver: &str, in_task: &str) -> (Scenario, usize) {
    let text = jobspec("# café {\ntype = = \"", "meta {\na = <<EOT\n} {\nEOT\n}", driver, in_task) + "oops {";
    (scenario(&text.replace('‸', ""), json!({})), text.find('‸').expect("there is a cursor"))
}

fn choices(driver: &str, in_task: &str) -> Vec<String> {
    let (scenario, offset) = at_cursor(driver, in_task);
    complete(&scenario, JOB_FILE, offset).choices.into_iter().map(|choice| choice.text).collect()
}

#[test]
fn completion_offers_what_the_block_can_still_take() {
    for (driver, lines, offered, not_offered) in [
        ("docker", "te‸", "template", "driver"),
        ("docker", "template {\ndata = \"}\"\n‸\n}", "destination", "data"),
        ("docker", "config {\nim‸\n}", "image", "jar_path"),
        ("java", "config {\n‸\n}", "jar_path", "image"),
        ("docker", "config {\nmount {\n‸\n}\n}", "target", "image"),
        ("docker", "dynamic \"template\" {\ncontent {\n‸\n}\n}", "destination", "for_each"),
        ("docker", "template {\nchange_mode = \"‸\"\n}", "restart", "data"),
        ("docker", "leader = ‸", "true", "template"),
    ] {
        let choices = choices(driver, lines);
        assert!(choices.iter().any(|it| it == offered) && !choices.iter().any(|it| it == not_offered), "{choices:?}");
    }
    for lines in ["# ‸", "user = \"‸\"", "env {\n‸\n}", "template {\ndata = <<EOT\n‸\nEOT\n}"] {
        assert_eq!(choices("docker", lines), [""; 0], "{lines}");
    }
}

#[test]
fn hover_tells_the_type_and_the_default() {
    let described = |lines| {
        let (scenario, offset) = at_cursor("docker", lines);
        hover(&scenario, JOB_FILE, offset).and_then(|hover| hover.function)
    };
    let timeout = described("kill_ti‸meout = \"9s\"").expect("it is an argument");
    assert!(timeout.signature == "kill_timeout = duration" && timeout.help.contains("`5s`"), "{timeout:?}");
    assert!(described("config {\nim‸age = \"a\"\n}").is_some_and(|image| image.help.contains("required")));
    assert!(described("temp‸late {\n}").is_some() && described("user = temp‸late").is_none());
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_text_can_be_asked_about_anywhere(
        text in "(job |task |config |driver|dynamic |<<-?E\n|E\n|\\$\\{|/\\*|\\[\\[|[\"{}=#\\\\\né\\[\\]( ]){0,24}",
        at in any::<prop::sample::Index>(),
    ) {
        let (scenario, offset) = (scenario(&text, json!({})), at.index(text.len() + 2));
        let found = complete(&scenario, JOB_FILE, offset);
        prop_assert!(found.choices.is_empty() || text.get(found.start..found.end).is_some());
        hover(&scenario, JOB_FILE, offset);
    }
}
