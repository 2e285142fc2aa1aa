//! Checking with no mock data, and writing some.

use serde_json::json;

use crate::{Folder, job};

const REQUIRED: &str = "variable \"tag\" { type = string }";

fn reading(variables: &str, template: &str) -> String {
    job(variables, &format!("<<EOT\n{template}\nEOT"))
}

#[test]
fn absent_entries_are_one_list_and_the_summary_names_the_flag() {
    let lacking = reading("", r#"{{ key "a" }} {{ key "b" | parseInt }} {{ key "a" }}"#);
    let folder = Folder::with(&[("lacking.nomad", &lacking), ("wrong.nomad", &reading("", "{{ nope }}"))]);
    let ran = folder.run("check").exits(1).says("lacks 2 entries for lacking.nomad").never_says("error[missing-key]");
    let ran = ran.says("Consul key b at lacking.nomad:10:").says("0 passed, 2 failed").says("1 would fail in Nomad");
    ran.says("1 failed only for lack of mock data; --assume-data");
    folder.run("check --verbose").exits(1).says("error[missing-key]");
    assert_eq!(folder.run("check --json").json()["results"][0]["cause"], "absent-data");

    folder.run("check --assume-data").exits(1).says("ok      lacking.nomad").says("1 input got placeholders");
    folder.run("render lacking.nomad --assume-data").exits(0).says("assumed for Consul key").says("Consul key b");
}

#[test]
fn a_file_on_disk_is_read_and_not_assumed() {
    let jobspec = job("variable \"n\" { default = \"bad\" }", r#"file("${var.n}.tpl")"#);
    Folder::with(&[("a.nomad", &jobspec), ("bad.tpl", "{{")]).run("check --assume-data").exits(1).says("--> bad.tpl:1");
}

#[test]
fn mock_writes_placeholders_with_which_every_job_passes() {
    let shared = r#"{{ with nomadVar "nomad/jobs" }}{{ .user }}{{ end }}"#;
    let folder = Folder::with(&[
        ("a.nomad", &reading(REQUIRED, &format!(r#"{{{{ key "name" }}}} {{{{ key "port" | parseInt }}}} {shared}"#))),
        ("b.nomad", &reading("variable \"tag\" { default = \"own\" }", &format!("${{var.tag}} {shared}"))),
    ]);
    folder.run("mock --into stores.json").exits(0).says("Consul key port").says("--stores stores.json");
    let written = folder.read("stores.json");
    assert!(written.contains("Tim") && written.matches(r#""nomad/jobs""#).count() == 1, "{written}");
    folder.run("check --stores stores.json").exits(0).says("2 passed, 0 failed");
    assert!(folder.run("render b.nomad --stores stores.json").exits(0).out.contains("own"));
    folder.run("mock . --into stores.json").exits(0).says("0 placeholders");
    assert_eq!(folder.read("stores.json"), written);
}

#[test]
fn mock_prints_only_what_the_given_stores_lack() {
    let folder = Folder::with(&[("a.tpl", r#"{{ key "name" }} {{ key "other" }}"#)]);
    let printed = folder.run("mock a.tpl --stores stores.json").exits(0).json();
    assert_eq!(printed["consul"]["kv"].as_object().unwrap().keys().collect::<Vec<_>>(), ["other"]);
}

#[test]
fn a_scenario_given_as_stores_brings_its_settings() {
    let template = r#"{{ env "meta.rack" }} {{ sockaddr "GetPrivateIP" }} {{ nomadVarExists "other" }}"#;
    let mut data = json!({
        "version": 1, "mode": "template", "files": {"main.tpl": ""},
        "placement": {"node_meta": {"rack": "r7"}}, "sockaddr": "10.1.2.3/24",
    });
    let folder = Folder::with(&[("a.nomad", &reading("", template)), ("s.json", &data.to_string())]);
    assert!(folder.run("render a.nomad --stores s.json").exits(0).out.contains("r7 10.1.2.3 false"));
    data["acl"] = true.into();
    folder.write("s.json", &data.to_string());
    folder.run("render a.nomad --stores s.json").exits(1).says("403");
}
