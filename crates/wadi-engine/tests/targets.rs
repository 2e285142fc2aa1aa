//! Each difference between targets, on the last target before it and the first one with it.
//! The recorded cases cover 1.7, 1.9 and 1.11. What is expected of the others here is read from their source.

#![allow(clippy::unwrap_used)]

use serde_json::{Value, json};
use wadi_engine::{compare_targets, complete, example_scenario_on, functions_on, render};
use wadi_scenario::{Change, Content, JOB_FILE, Mode, Report, Scenario, Status, Target};

fn scenario(mode: &str, file: &str, text: &str, mut fields: Value) -> Scenario {
    (fields["version"], fields["mode"], fields["files"][file]) = (1.into(), mode.into(), text.into());
    let services: Vec<_> =
        (1..=3).map(|n| json!({"name": "db", "id": format!("db-{n}"), "address": "192.0.2.1", "port": n})).collect();
    fields["stores"] = json!({
        "nomad": {"variables": [{"path": "shop", "items": {"user": "ada"}}], "services": services},
        "vault": {"mounts": {"secret": {"type": "kv-v2", "secrets": {"shop": {"user": "ada"}}}}},
    });
    Scenario::from_json(&fields.to_string()).unwrap()
}

fn template_with(text: &str, fields: Value) -> Scenario {
    scenario("template", "main.tpl", text, fields)
}

fn template(text: &str) -> Scenario {
    template_with(text, json!({}))
}

fn job(in_job: &str, in_group: &str, in_task: &str) -> Scenario {
    let task = format!("task \"main\" {{\ndriver = \"docker\"\nconfig {{\nimage = \"busybox\"\n}}\n{in_task}\n}}");
    let text = format!("job \"example\" {{\n{in_job}\ngroup \"app\" {{\n{in_group}\n{task}\n}}\n}}\n");
    scenario("job", JOB_FILE, &text, json!({}))
}

fn job_template(in_group: &str, in_task: &str, text: &str) -> Scenario {
    job("", in_group, &format!("{in_task}\ntemplate {{\ndestination = \"local/out\"\ndata = <<EOT\n{text}\nEOT\n}}"))
}

fn edited(mut scenario: Scenario, old: &str, new: &str) -> Scenario {
    scenario.files.values_mut().for_each(|text| *text = text.replacen(old, new, 1));
    scenario
}

fn on(target: &str, mut scenario: Scenario) -> Scenario {
    scenario.set_target(target.into());
    scenario
}

/// The status, the files and the message on one line.
fn ending(report: &Report) -> String {
    let text =
        |content: &Content| if let Content::Text(text) = content { text.trim().to_owned() } else { String::new() };
    let files: String = report.files.values().map(text).collect();
    format!("{:?} [{files}] {}$", report.status, report.message.as_deref().unwrap_or_default())
}

fn assert_turns(scenario: &Scenario, version: &str, before: &str, after: &str) {
    let first = Target::ALL.iter().position(|target| target.name() == format!("nomad-{version}")).unwrap();
    for (index, target) in Target::ALL.iter().enumerate().filter(|(_, target)| !target.is_vault_agent()) {
        let ending = ending(&render(&on(target.name(), scenario.clone())));
        let wanted = if index < first { before } else { after };
        assert!(ending.contains(wanted), "{target}: want {wanted:?}, got {ending}\n{:?}", scenario.files);
    }
}

/// A scenario that shows a change, with a part of how it ends before and after.
fn example_of(change: Change) -> (Scenario, &'static str, &'static str) {
    let merged =
        |name| template(&format!(r#"{{{{ {name} (sprig_dict "a" "x") (sprig_dict "a" (sprig_dict "k" 1)) }}}}"#));
    let denying = |list: &str| json!({"options": {"function_denylist": [list]}});
    let validated =
        "variable \"v\" {\ndefault = 1\nvalidation {\ncondition = var.v > 0\nerror_message = \"too small\"\n}\n}\njob";
    match change {
        Change::AllocationAddresses => (
            job_template(
                "network {\nmode = \"bridge\"\nport \"a\" {}\n}",
                "",
                r#"{{ env "NOMAD_ALLOC_INTERFACE_a" }}"#,
            ),
            "Rendered []",
            "[eth0]",
        ),
        Change::HclWording => {
            (edited(job("", "", ""), "}\n}\n}\n", "}\n}\n"), "Argument or block definition", "Unclosed")
        }
        Change::AddressFamilies => (
            job_template("", "resources {\nnetwork {\nport \"a\" {}\n}\n}", r#"{{ env "NOMAD_IPv4_a" }}"#),
            "Rendered []",
            "[127.0.0.1]",
        ),
        Change::PortsAndPartitions => (template(r#"{{ service "a" | byPort }}"#), "not defined", "[map[]]"),
        Change::SamenessGroups => {
            (template(r#"{{ keyOrDefault "a?sameness-group=b" "c" }}"#), "ns,peer,partition$", "[c]")
        }
        Change::MergeReplacesWithMap => (merged("mergeMapWithOverride"), "[map[a:x]]", "[map[a:map[k:1]]]"),
        Change::ElseWith => {
            (template("{{ with 0 }}{{ else with 2 }}{{ . }}{{ end }}"), "unexpected <with> in else", "[2]")
        }
        Change::NodePool => (template(r#"{{ env "node.pool" }}"#), "Rendered []", "[default]"),
        Change::SlashInEnvKey => {
            (template_with("a/b=1", json!({"options": {"env": true}})), "[A-Za-z0-9_.] but", "Rendered")
        }
        Change::ExecuteTemplateDenied => {
            (template(r#"{{ define "a" }}x{{ end }}{{ executeTemplate "a" }}"#), "[x]", "disabled")
        }
        Change::Sha512 => (template(r#"{{ sprig_sha512sum "a" | len }}"#), "not defined", "[128]"),
        Change::CamelCaseLowers => (template(r#"{{ sprig_camelcase "FOO_BAR" }}"#), "[FOOBAR]", "[FooBar]"),
        Change::SprigMergeReplacesWithMap => (merged("sprig_mergeOverwrite"), "[map[a:x]]", "[map[a:map[k:1]]]"),
        Change::PercentInErrors => (template(r#"{{ sprig_fail "5%d" }}"#), "5%!d(MISSING)$", "5%d$"),
        Change::NullDurationWording => (job("", "", "kill_timeout = null"), "{{{}}}", "duration value: nil"),
        Change::VaultSubkeys => {
            (template(r#"{{ with secret "secret/subkeys/shop" }}{{ len .Data.subkeys }}{{ end }}"#), "no secret", "[1]")
        }
        Change::RangeOverInteger => (template("{{ range 2 }}{{ . }}{{ end }}"), "can't iterate over 2", "[01]"),
        Change::RepeatableSprig => (template("{{ sprig_uuidv4 | len }}"), "[36]", "not defined"),
        Change::DenylistPatterns => (template_with(r#"{{ toUpper "a" }}"#, denying("to*")), "[A]", "disabled"),
        Change::FoundTypeInHclErrors => {
            (job("", "count = []", ""), "number required$", "number required, but have tuple$")
        }
        Change::UnixAddress => {
            (job_template("", "identity {\nenv = true\n}", r#"{{ env "NOMAD_UNIX_ADDR" }}"#), "Rendered []", "api.sock")
        }
        Change::HostVolumeAccessModes => (
            job("", "volume \"a\" {\ntype = \"host\"\nsource = \"a\"\naccess_mode = \"single-node-writer\"\n}", ""),
            "cannot have an access mode",
            "Rendered",
        ),
        Change::EmptyHookRefused => (job("", "", "lifecycle {\nhook = \"\"\n}"), "Rendered", "no lifecycle hook"),
        Change::ConnectOverCni => (
            job(
                "",
                "network {\nmode = \"cni/a\"\n}\nservice {\nname = \"a\"\nport = \"80\"\nconnect {\nsidecar_service {}\n}\n}",
                "",
            ),
            "requires bridge network",
            "Rendered",
        ),
        Change::JobMaxCount => (job("", "count = 50001", ""), "Rendered", "job_max_count"),
        Change::SysbatchRescheduleRefused => (
            job("type = \"sysbatch\"\nreschedule {\nattempts = 0\nunlimited = false\n}", "", ""),
            "Rendered",
            "should not have",
        ),
        Change::ConstraintAttributesChecked => (
            job("constraint {\nattribute = \"${cpu.arch}\"\nvalue = \"a\"\n}", "", ""),
            "Rendered",
            "unsupported attribute",
        ),
        Change::AllocIsReserved => (edited(job("", "", ""), "main", "alloc"), "Rendered", "cannot be named"),
        Change::ComparedTypesInErrors => {
            (template(r#"{{ lt 1 "a" }}"#), "for comparison$", "comparison: int and string$")
        }
        Change::SandboxWording => (template(r#"{{ file "/a" }}"#), "file: lstat", "target path: lstat"),
        Change::ImportedServices => {
            (template("{{ if false }}{{ importedServices }}{{ end }}"), "not defined", "Rendered")
        }
        Change::DeniedVariableFails => (
            Scenario { acl: Some(true), ..job_template("", "", r#"{{ with nomadVar "shop" }}{{ end }}"#) },
            "Blocked",
            "403",
        ),
        Change::VariableIsMap => {
            (template(r#"{{ $v := nomadVar "shop" }}{{ $v.user }} {{ index $v "user" }}"#), "nil pointer", "[ada ada]")
        }
        Change::FreeValidationMessage => (edited(job("", "", ""), "job", validated), "full sentence", "Rendered"),
        Change::ServiceChoiceBySha256 => {
            (template(r#"{{ range nomadService 3 "key" "db" }}{{ .Port }}{{ end }}"#), "[132]", "[312]")
        }
        _ => panic!("no example of: {change}"),
    }
}

#[test]
fn each_change_shows_from_its_release_on() {
    for change in Change::ALL.iter().copied() {
        let (scenario, before, after) = example_of(change);
        let first = Target::ALL.iter().find(|target| target.has(change)).unwrap();
        assert_turns(&scenario, first.name().trim_start_matches("nomad-"), before, after);
    }
}

#[test]
fn each_block_and_argument_is_taken_by_the_releases_that_have_it() {
    let script = "template {\ndestination = \"a\"\ndata = \"a\"\nchange_mode = \"script\"\nchange_script {\ncommand = \"/a\"\nrun_on_first_render = true\n}\n}";
    let added = [
        ("1.8", "`ui` needs Nomad 1.8.0", job("ui {}", "", "")),
        ("1.8", "`disconnect` needs Nomad 1.8.0", job("", "disconnect {}", "")),
        ("1.8", "`secrets` needs Nomad 1.8.3", job("", "", "resources {\nsecrets = 2\n}")),
        (
            "1.9",
            "`chown` needs Nomad 1.9.2",
            job("", "", "artifact {\nsource = \"https://example.com/a\"\nchown = true\n}"),
        ),
        (
            "1.10",
            "`sticky` needs Nomad 1.10.0",
            job("", "volume \"a\" {\ntype = \"host\"\nsource = \"a\"\nsticky = true\n}", ""),
        ),
        (
            "1.10",
            "`once` needs Nomad 1.10.2",
            job("", "", "template {\ndestination = \"a\"\ndata = \"a\"\nonce = true\n}"),
        ),
        ("1.10", "`kind` needs Nomad 1.10.3", job("", "service {\nname = \"a\"\nkind = \"\"\n}", "")),
        (
            "1.11",
            "`secret` needs Nomad 1.11.0",
            job("", "", "secret \"a\" {\nprovider = \"nomad\"\npath = \"shop\"\n}"),
        ),
        ("2.0", "`max_run_duration` needs Nomad 2.0.3", job("type = \"batch\"", "max_run_duration = \"1h\"", "")),
        ("2.0", "`extra_claims` needs Nomad 2.0.3", job("", "", "identity {\nextra_claims = [\"a\"]\n}")),
        ("2.0", "`run_on_first_render` needs Nomad 2.0.5", job("", "", script)),
    ];
    for (version, title, scenario) in added {
        assert_turns(&scenario, version, "expected here", "Rendered");
        assert_eq!(render(&on("nomad-1.7", scenario)).diagnostics[0].title, title);
    }
    let with_token = job("vault_token = \"\"", "", "");
    assert_turns(&with_token, "1.10", "Rendered", "not expected here");
    assert_eq!(render(&with_token).diagnostics[0].title, "`vault_token` was removed in Nomad 1.10.0");
    assert_turns(&job("", "", "lifecycle {}"), "1.10", "Rendered", "\"hook\" is required");
    assert_turns(
        &job("", "max_run_duration = \"1h\"", ""),
        "2.0",
        "not expected",
        "\"service\" does not allow max_run_duration",
    );
    assert_turns(&edited(job("", "", ""), "image", "cgroupns = \"host\"\nimage"), "1.10", "cgroupns", "Rendered");
}

#[test]
fn a_strict_template_still_fails_the_first_pass_on_nomad_2() {
    let strict = template_with(
        r#"{{ $v := nomadVar "shop" }}{{ $v.user }}"#,
        json!({"options": {"error_on_missing_key": true}}),
    );
    assert_turns(&strict, "2.0", "nil pointer", "map has no entry for key \"user\"");
    assert!(!render(&strict).diagnostics[0].help.contains("no longer"));
}

#[test]
fn a_problem_names_the_release_that_it_depends_on() {
    let said = [
        ("nomad-1.11", Change::RepeatableSprig, "`sprig_uuidv4` was removed in Nomad 1.10.2"),
        ("nomad-1.11", Change::VariableIsMap, "Nomad 2.0.1 no longer fails here"),
        ("nomad-1.11", Change::AllocIsReserved, "Since Nomad 1.11.0"),
        ("nomad-1.11", Change::FreeValidationMessage, "Since Nomad 2.0.5"),
        ("nomad-1.10", Change::DeniedVariableFails, "Since Nomad 1.11.2"),
        ("nomad-1.9", Change::ExecuteTemplateDenied, "Since Nomad 1.9.4"),
        ("nomad-1.9", Change::UnixAddress, "Since Nomad 1.10.3"),
        ("nomad-1.8", Change::ElseWith, "`else with` needs Nomad 1.9.0"),
        ("nomad-1.8", Change::RangeOverInteger, "needs Nomad 1.9.7"),
        ("nomad-1.8", Change::SlashInEnvKey, "Since Nomad 1.9.0"),
        ("nomad-1.8", Change::VaultSubkeys, "Since Nomad 1.9.7"),
        ("nomad-1.7", Change::PortsAndPartitions, "`byPort` needs Nomad 1.8.2"),
        ("nomad-1.7", Change::SamenessGroups, "Since Nomad 1.8.2"),
        ("vault-agent", Change::ImportedServices, "Vault Agent has no `importedServices`"),
    ];
    for (target, change, words) in said {
        let found = render(&on(target, example_of(change).0)).diagnostics;
        assert!(found.iter().any(|it| it.title.contains(words) || it.help.contains(words)), "{words}: {found:#?}");
    }
}

#[test]
fn the_report_names_its_target_and_an_unknown_one_gives_no_verdict() {
    assert_eq!(render(&template("a")).target, "nomad-1.11");
    let report = render(&on("1.9.7", template("a")));
    assert_eq!((report.status, report.target.as_str()), (Status::Unknown, "1.9.7"));
    assert!(Target::ALL.iter().all(|target| report.message.as_ref().unwrap().contains(target.name())));
    assert_eq!(report.diagnostics[0].fixes[0].title, "Run as Nomad 1.9");
}

#[test]
fn the_functions_and_completion_follow_the_target() {
    for target in Target::ALL.iter().copied() {
        let listed = functions_on(target, Mode::Template);
        let has = |name: &str| listed.iter().any(|function| function.name == name);
        assert_eq!(
            (has("sprig_env"), has("byPort")),
            (!target.has(Change::RepeatableSprig), target.has(Change::PortsAndPartitions))
        );
        for function in
            listed.iter().filter(|function| !function.name.starts_with("sprig_gen") && target.name() == "nomad-1.7")
        {
            let report = render(&example_scenario_on(target, &function.name, Mode::Template).unwrap());
            assert_eq!(report.files.get("out"), Some(&Content::Text(function.output.clone())), "{}", function.example);
        }
        let typing = on(target.name(), job("", "", "template {\nonc\n}"));
        let offered = complete(&typing, JOB_FILE, typing.files[JOB_FILE].find("onc\n").unwrap() + 3);
        assert_eq!(format!("{offered:?}").contains("\"once\""), target.has(Change::RepeatableSprig), "{target}");
    }
}

#[test]
fn a_comparison_names_the_targets_that_differ_and_the_change_behind_each() {
    let summary = |scenario: &Scenario| -> Vec<_> {
        let found = compare_targets(scenario, Target::ALL).into_iter();
        found.map(|it| format!("{} {:?} {:?} {}", it.target, it.status, it.files, it.reasons.join(" "))).collect()
    };
    assert!(summary(&template(r#"{{ lt 1 "a" }}"#)).is_empty());
    let two = summary(&template(r#"{{ sprig_camelcase "A_BC" }}{{ env "node.pool" }}"#));
    assert_eq!(two[1], format!("nomad-1.8 Rendered [\"out\"] {} {}", Change::NodePool, Change::CamelCaseLowers));
    assert!(two.len() == 3 && two[2].starts_with("vault-agent"), "{two:?}");
    let mended = summary(&example_of(Change::VariableIsMap).0);
    assert!(mended.len() == 1 && mended[0].ends_with(&Change::VariableIsMap.to_string()), "{mended:?}");
    let refused = summary(&on("nomad-1.9", job("vault_token = \"\"", "", "")));
    assert_eq!(refused.len(), 3);
    assert_eq!(refused[2], "nomad-2.0 Invalid [] On Nomad 2.0: `vault_token` was removed in Nomad 1.10.0.");
}

#[test]
fn vault_agent_speaks_of_no_task() {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/conformance");
    let suites =
        ["vault-agent", "vault-agent-more", "mistakes", "vault", "consul", "nomad", "headline", "language", "sprig"];
    let mut slips = std::collections::BTreeSet::new();
    for suite in suites.map(|name| std::fs::read_to_string(format!("{folder}/{name}.jsonl")).unwrap()) {
        let cases = suite.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()["scenario"].to_string());
        for scenario in cases.map(|text| Scenario::from_json(&text).unwrap()).filter(|it| it.mode == Mode::Template) {
            for found in render(&on("vault-agent", scenario)).diagnostics {
                let texts = found.fixes.into_iter().map(|fix| fix.title).chain([found.title, found.help]);
                slips.extend(texts.filter(|text| {
                    let as_store = [
                        "Nomad variable",
                        "Nomad service",
                        "Nomad has no variable",
                        "in Nomad",
                        "asks Nomad",
                        "Nomad cannot store",
                    ];
                    let prose = as_store
                        .iter()
                        .fold(text.split('`').step_by(2).collect::<String>(), |prose, it| prose.replace(it, ""));
                    ["task", "alloc", "client", "job", "Nomad"].iter().any(|word| prose.contains(word))
                }));
            }
        }
    }
    assert!(slips.is_empty(), "{slips:#?}");
    let report = render(&on("vault-agent", template(r#"{{ with secret "secret/none" }}{{ end }}"#)));
    assert!(report.diagnostics[0].help.contains("tries again for ever"), "{:?}", report.diagnostics);
}
