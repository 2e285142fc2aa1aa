//! What the recorded cases cannot show: mocks, files, access rules, and the data that diagnostics are made from.
#![cfg(test)]

use std::collections::BTreeMap;
use std::sync::Arc;

use wadi_reads::{Access, EXAMPLE_SCENARIO, FAMILIES, FailureKind, Problem, ReadState, Reads, Servers};
use wadi_stores::{Entry, Json, Stores};
use wadi_template::{Budget, Delimiters, Options, States, Templates, Value};

struct Rendering {
    /// The output, or the reason of the error.
    text: String,
    /// For each pass, the state of each read.
    passes: Vec<Vec<ReadState>>,
    problems: Vec<Problem>,
    pointers: Vec<String>,
}

wadi_template::functions! {
    static CLIENT;

    /// Stands in for the client's function, with which the example of `file` finds the task's folder.
    "env"(_, name: string) -> string {
        Ok(if &**name == b"NOMAD_TASK_DIR" { "/local" } else { "" }.into())
    }
}

fn example_stores() -> Stores {
    serde_json::from_str(&EXAMPLE_SCENARIO.parse::<Json>().unwrap().get("stores").to_string()).unwrap()
}

fn run_with(template: &str, stores: Stores, access: Access) -> Rendering {
    let helpers = wadi_functions::helpers::GROUPS.iter().map(|group| group.functions);
    let functions: Vec<_> =
        FAMILIES.iter().map(|(_, functions)| *functions).chain(helpers).chain([CLIENT]).flatten().collect();
    let mut templates = Templates::default();
    let lookup = |name: &str| functions.iter().copied().find(|function| function.name == name);
    templates.parse("", template, Delimiters::default(), &lookup).unwrap();

    let files = BTreeMap::from([("local/motd".to_owned(), "Welcome".into())]);
    let mut states = States::default();
    states.set(Reads::new(Servers::new(Arc::new(stores)), files.into(), access, "/local/out"));
    let mut passes = Vec::new();
    loop {
        states.get::<Reads>().start_pass();
        let execution = templates.execute("", Value::Nil, Options::default(), &mut states, &mut Budget::default());
        let reads = states.get::<Reads>();
        passes.push(reads.asked().iter().map(|read| read.state).collect());
        if execution.error.is_some() || reads.is_complete() || !reads.fetch() {
            return Rendering {
                text: execution
                    .error
                    .map_or_else(|| String::from_utf8(execution.output).unwrap(), |error| error.reason()),
                passes,
                problems: reads.asked().iter().filter_map(|read| reads.problem(read)).cloned().collect(),
                pointers: reads.asked().iter().flat_map(|read| reads.pointers(read)).collect(),
            };
        }
    }
}

fn run(template: &str) -> Rendering {
    run_with(template, example_stores(), Access::default())
}

fn failure(run: Rendering) -> (FailureKind, String) {
    match &run.problems[..] {
        [Problem::Failed(failure)] => (failure.kind.clone(), failure.message.clone()),
        other => panic!("{other:?}"),
    }
}

#[test]
fn every_example_renders_what_it_says() {
    for function in FAMILIES.iter().flat_map(|(_, functions)| *functions) {
        let (template, output) = function.example.unwrap();
        assert_eq!(run(template).text, output, "{}", function.name);
    }
}

#[test]
fn each_pass_lists_a_call_once_for_each_query() {
    use ReadState::*;
    let run = run(r#"{{ range 3 }}{{ with key "app/name" }}{{ key . }}{{ end }}{{ end }}"#);
    assert_eq!(run.passes, [vec![Pending], vec![Received, Pending]]);
    assert_eq!(run.problems, [Problem::Blocked]);
}

#[test]
fn reads_point_at_the_entries_that_answered() {
    for (call, pointers) in [
        (r#"key "/app/name""#, &["/stores/consul/kv/app~1name"][..]),
        (r#"keyExists "absent""#, &[]),
        (r#"tree "app/db""#, &["/stores/consul/kv/app~1db~1host"]),
        (r#"service "v2.web""#, &["/stores/consul/services/1"]),
        (r#"secret "secret/app""#, &["/stores/vault/mounts/secret/secrets/app"]),
        (r#"pkiCert "pki/issue/web""#, &["/stores/vault/replies/pki~1issue~1web"]),
        (r#"nomadVarList"#, &["/stores/nomad/variables/0"]),
        (r#"nomadService "db""#, &["/stores/nomad/services/0"]),
    ] {
        assert_eq!(run(&format!("{{{{ {call} }}}}")).pointers, pointers, "{call}");
    }
}

#[test]
fn vault_failures_say_what_is_absent() {
    let secret = |path: &str| Entry::VaultSecret { mount: "secret".into(), path: path.into() };
    let kind = |path| failure(run(&format!(r#"{{{{ secret "{path}" }}}}"#))).0;
    assert_eq!(kind("secret/shop"), FailureKind::NoSuchSecret(secret("shop")));
    assert_eq!(
        kind("secret/app?version=4"),
        FailureKind::NoSuchVersion { secret: secret("app"), version: 4, newest: 1 }
    );
    assert_eq!(kind("secrte/app"), FailureKind::NoSuchMount);
}

#[test]
fn a_lacking_mock_is_named_and_its_blank_fills_the_gap() {
    for (call, pointer) in [
        (r#"secret "database/creds/app""#, "/vault/replies/database~1creds~1app"),
        (r#"secret "transit/encrypt/k" "plaintext=YQ==""#, "/vault/replies/transit~1encrypt~1k"),
        (r#"secrets "database/roles""#, "/vault/replies/database~1roles"),
        (r#"pkiCert "ca/web""#, "/vault/replies/ca~1web"),
        (r#"caLeaf "web""#, "/consul/ca_leaves/web"),
        ("caRoots", "/consul/ca_roots"),
        ("partitions", "/consul/partitions"),
        ("peerings", "/consul/peerings"),
        ("exportedServices", "/consul/exported_services"),
        (r#"importedServices "p""#, "/consul/imported_services"),
    ] {
        let template = format!("{{{{ {call} }}}}");
        let problems = run_with(&template, Stores::default(), Access::default()).problems;
        let [Problem::MockMissing(mock)] = &problems[..] else { panic!("{call}: {problems:?}") };
        assert_eq!(mock.entry.pointer(), format!("/stores{pointer}"));

        let steps = wadi_stores::pointer::steps(pointer).unwrap();
        let json = steps.iter().rev().fold(mock.blank.to_owned(), |inner, name| format!(r#"{{"{name}": {inner}}}"#));
        assert_eq!(run_with(&template, serde_json::from_str(&json).unwrap(), Access::default()).problems, []);
    }
}

#[test]
fn a_mocked_reply_answers_reads_and_writes() {
    let stores = r#"{"vault": {"replies": {"auth/token/create": {
        "lease_duration": 60, "data": {"n": 1.10}, "auth": {"client_token": "t", "policies": ["p"]}
    }}}}"#;
    for arguments in ["", r#" "ttl=1m""#] {
        let template = format!(r#"{{{{ with secret "auth/token/create"{arguments} }}}}"#)
            + "{{ .LeaseDuration }} {{ .Data.n }} {{ .Auth.ClientToken }} {{ .Auth.Policies }}{{ end }}";
        assert_eq!(run_with(&template, serde_json::from_str(stores).unwrap(), Access::default()).text, "60 1.10 t [p]");
    }
}

#[test]
fn the_acl_opens_a_task_s_own_paths_alone() {
    let access =
        |job| Access { variable_paths: Some(Access::own_variable_paths(job, "app", "main")), ..Access::default() };
    let template = r#"{{ with nomadVar "nomad/jobs/example" }}{{ .user }}{{ end }}"#;
    assert_eq!(run_with(template, example_stores(), access("example")).text, "grace");
    let message =
        "nomad.var.block(nomad/jobs/example@default.global): Unexpected response code: 403 (Permission denied)";
    assert_eq!(
        failure(run_with(template, example_stores(), access("other"))),
        (FailureKind::VariableDenied, message.into())
    );
    assert_eq!(run_with("{{ nomadVarList }}", example_stores(), access("other")).text, "[]");
}

#[test]
fn nomad_reads_stay_in_the_job_s_namespace() {
    let template = r#"{{ nomadVarList }} {{ nomadServices }} {{ nomadVarExists "nomad/jobs/example@default" }}"#;
    assert_eq!(
        run_with(template, example_stores(), Access { namespace: "dev".into(), ..Access::default() }).text,
        "[] [] true"
    );
}

#[test]
fn a_choice_of_services_depends_on_the_key_and_survives_other_instances() {
    let chosen = |count: u16, key: usize| {
        let services: Vec<_> = (1..=count).map(|port| format!(r#"{{"name": "db", "port": {port}}}"#)).collect();
        let stores =
            serde_json::from_str(&format!(r#"{{"nomad": {{"services": [{}]}}}}"#, services.join(","))).unwrap();
        run_with(
            &format!(r#"{{{{ range nomadService 1 "{key}" "db" }}}}{{{{ .Port }}}}{{{{ end }}}}"#),
            stores,
            Access::default(),
        )
        .text
    };
    assert!((0..10).any(|key| chosen(4, key) != chosen(4, 0)));
    assert!((0..10).all(|key| [chosen(4, key), "5".into()].contains(&chosen(5, key))));
}

#[test]
fn without_a_sandbox_file_reads_the_given_files_and_no_others() {
    let read = |path| run(&format!(r#"{{{{ file "{path}" }}}}"#));
    assert_eq!(read("local/../local/motd").text, "Welcome");
    assert_eq!(read("/etc/hosts").text, "error calling file: '/etc/hosts' is outside of sandbox");
    assert!(read("/local/a/b").text.ends_with("lstat /local: no such file or directory"));
    assert_eq!(failure(read("/local")).1, "file(/local): read /local: is a directory");
}
