//! Mistakes in a job that Nomad accepts: each draws its code, and a correct neighbour stays quiet.

use wadi_engine::render;
use wadi_scenario::{Content, JOB_FILE, Mode, Report, Scenario, Severity, Status};

fn job(group: &str, driver: &str, config: &str, task: &str) -> Scenario {
    let image = if driver == "docker" { "image = \"busybox\"" } else { "" };
    let task = format!("task \"main\" {{\ndriver = \"{driver}\"\nconfig {{\n{image}\n{config}\n}}\n{task}\n}}");
    let mut scenario = Scenario::template("");
    let text = format!("job \"example\" {{\ngroup \"app\" {{\n{group}\n{task}\n}}\n}}\n");
    (scenario.mode, scenario.files) = (Mode::Job, [(JOB_FILE.into(), text)].into());
    std::sync::Arc::make_mut(&mut scenario.stores).consul.kv.insert("app/name".into(), "shop".into());
    scenario
}

fn docker(config: &str, task: &str) -> Scenario {
    job("", "docker", config, task)
}

fn raw_exec(task: &str) -> Scenario {
    job("", "raw_exec", "command = \"true\"", task)
}

fn block(destination: &str, settings: &str, text: &str) -> String {
    format!("template {{\ndestination = \"{destination}\"\n{settings}\ndata = <<EOT\n{text}\nEOT\n}}\n")
}

fn codes(report: &Report) -> Vec<&str> {
    report.diagnostics.iter().map(|found| found.code.as_str()).collect()
}

/// Takes the first fix of the problem with this code, and gives the report of the job, which then has no problem.
fn mended(mut scenario: Scenario, code: &str) -> Report {
    let before = render(&scenario);
    let problem =
        before.diagnostics.iter().find(|found| found.code == code).unwrap_or_else(|| panic!("{:?}", codes(&before)));
    scenario.apply(problem.fixes.first().unwrap_or_else(|| panic!("{problem:#?}"))).expect("the fix applies");
    let after = render(&scenario);
    assert_eq!(codes(&after), [""; 0], "{}", scenario.files[JOB_FILE]);
    after
}

fn assert_quiet(scenario: Scenario) {
    assert_eq!(codes(&render(&scenario)), [""; 0], "{}", scenario.files[JOB_FILE]);
}

fn text(text: &str) -> Content {
    Content::Text(text.into())
}

#[test]
fn an_action_in_env_moves_into_a_template() {
    let after = mended(docker("", "env {\nNAME = \"{{ key \\\"app/name\\\" }}\"\n}"), "action-outside-template");
    assert_eq!(after.env["app/main"]["NAME"], text("shop"));
    assert_quiet(docker("args = [\"--format\", \"{{ .Name }}\"]", ""));
}

#[test]
fn a_command_has_to_be_executable_and_outside_secrets() {
    let script = |path: &str, perms: &str| docker(&format!("command = \"/{path}\""), &block(path, perms, "#!/bin/sh"));
    mended(script("secrets/run.sh", "perms = \"755\""), "command-in-secrets");
    mended(script("local/run.sh", ""), "command-not-executable");
    assert_quiet(docker("command = \"/bin/sh\"\nargs = [\"/secrets/run.sh\"]", &block("secrets/run.sh", "", "true")));
    mended(docker("command = \"app\"\nargs = [\"--id=$NOMAD_ALLOC_ID\"]", ""), "command-has-no-shell");
    assert_quiet(docker("command = \"sh\"\nargs = [\"-c\", \"app --id=$NOMAD_ALLOC_ID | tee\"]", ""));
}

#[test]
fn a_port_has_to_be_published_and_named_by_its_label() {
    let network = |mode: &str| format!("network {{\nmode = \"{mode}\"\nport \"http\" {{ to = 80 }}\n}}\n");
    mended(job(&network("host"), "docker", "", ""), "port-not-published");
    assert_quiet(job(&network("bridge"), "docker", "", ""));
    let service = network("bridge") + "service {\nname = \"web\"\nport = 80\n}";
    mended(job(&service, "docker", "", ""), "port-number-not-mapped");
}

#[test]
fn a_volume_has_to_name_the_written_file() {
    let mounting =
        |source: &str| docker(&format!("volumes = [\"{source}:/etc/app.conf\"]"), &block("local/app.conf", "", "a"));
    for source in ["local/app.cnf", "/local/app.conf", "app.conf"] {
        mended(mounting(source), "volume-misses-template");
    }
    assert_quiet(mounting("local"));
}

#[test]
fn once_beside_a_watched_template_loses_variables() {
    let blocks =
        block("local/a.env", "env = true\nonce = true", "A=1") + &block("local/b", "", "{{ key \"app/name\" }}");
    assert!(render(&docker("", &blocks)).env["app/main"].is_empty());
    assert_eq!(mended(docker("", &blocks), "once-loses-variables").env["app/main"]["A"], text("1"));
}

#[test]
fn file_reads_the_host_s_folder_of_the_task() {
    let reading = |call: &str| block("local/b", "", call) + &block("local/a", "", "plum");
    let guarded = r#"{{ if key "app/name" }}{{ file (print (env "NOMAD_TASK_DIR") "/a") }}{{ end }}"#;
    let report = render(&raw_exec(&reading(guarded)));
    assert_eq!(report.files["app/main/local/b"], text("plum\n\n"));
    assert!(report.diagnostics.iter().all(|found| found.severity == Severity::Hint));
    let racing = render(&raw_exec(&reading(r#"{{ file (print (env "NOMAD_TASK_DIR") "/a") }}"#)));
    assert_eq!((codes(&racing), racing.diagnostics[0].severity), (vec!["file-of-sibling-template"], Severity::Warning));
    let in_docker = render(&docker("", &reading(guarded)));
    assert_eq!((in_docker.status, codes(&in_docker)), (Status::Failed, vec!["file-read-on-host"]));
    let artifact = "artifact { source = \"https://example.com/a\" }\n".to_owned();
    let delivered = artifact + &block("local/b", "", r#"{{ file (print (env "NOMAD_TASK_DIR") "/a") }}"#);
    assert_eq!(render(&raw_exec(&delivered)).status, Status::Unknown);
}

#[test]
fn a_shell_s_length_on_a_heredoc_s_last_line_is_named() {
    let blocks = block("local/a.sh", "", "echo \"${#ARR[@]} items\"") + &block("local/b", "", "b");
    assert_eq!(mended(docker("", &blocks), "text-read-as-hcl").files.len(), 2);
}

#[test]
fn a_read_of_a_store_in_hcl_is_not_escaped_away() {
    let report = render(&docker("", "env {\nTOKEN = \"${vault(\"kv/app\")}\"\n}"));
    assert_eq!((codes(&report), report.diagnostics[0].fixes.len()), (vec!["store-read-in-hcl"], 0));
}

#[test]
fn a_mistyped_port_label_in_the_settings_is_renamed() {
    let mut scenario =
        job("network {\nport \"http\" {}\n}", "docker", "", &block("local/a", "", "{{ env \"NOMAD_PORT_http\" }}"));
    scenario.placement.dynamic_ports.insert("htp".into(), 8080);
    assert_eq!(mended(scenario, "setting-has-no-effect").files["app/main/local/a"], text("8080\n"));
}
