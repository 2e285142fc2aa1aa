//! No format of `check` shows a secret unless it is asked to.

use serde_json::{Value, json};

use crate::{Folder, job};

const MARK: &str = "hunter2";
const FORMATS: [&str; 5] = ["text", "text --verbose", "json", "github", "short"];

fn with_password(password: &str) -> String {
    json!({"vault": {"mounts": {"kv": {"type": "kv-v1", "secrets": {"app": {"pw": password}}}}}}).to_string()
}

#[test]
fn a_whole_a_part_and_a_transformed_secret_stay_hidden() {
    for (template, options, shown) in [
        ("{{ .Data.pw | parseInt }}", "", "hunter2#tail"),
        ("PW={{ .Data.pw }}", "--as-env", "hunter2"),
        ("{{ .Data.pw | toUpper | parseInt }}", "", "HUNTER2"),
        ("{{ .Data.pw | base64Encode | parseInt }}", "", "aHVudGVy"),
        ("{{ key .Data.pw }}", "", "hunter2"),
        (
            "{{ if eq .Data.pw `hun` | not | and (.Data.pw | regexMatch `^h`) }}{{ sprig_fail .Data.pw }}{{ end }}",
            "",
            "hunter2",
        ),
    ] {
        let template = format!("{{{{ with secret `kv/app` }}}}{template}{{{{ end }}}}");
        let folder = Folder::with(&[("a.tpl", &template), ("s.json", &with_password("hunter2#tail"))]);
        let check =
            |more: &str| folder.run(&format!("check a.tpl --stores s.json --deny-warnings {options} {more}")).exits(1);
        check("--show-secrets --verbose").says(shown);
        for format in FORMATS {
            check(&format!("--format {format}")).never_says(shown).never_says("tail\"").never_says("#tail");
        }
        folder.run(&format!("test a.tpl --stores s.json {options}")).exits(1).never_says(shown);
    }
}

#[test]
fn an_assumed_entry_that_a_secret_names_stays_hidden() {
    let template = "{{ with secret `kv/app` }}{{ key .Data.pw }}{{ end }}";
    let folder = Folder::with(&[("a.tpl", template), ("s.json", &with_password(MARK))]);
    folder.run("check --stores s.json --assume-data -v").exits(0).says("assumed for an entry (hidden").never_says(MARK);
    folder.run("check --stores s.json --assume-data -v --show-secrets").says(MARK);
}

#[test]
fn a_secret_that_a_pack_reads_stays_hidden() {
    let folder = Folder::with(&[
        ("web/metadata.hcl", "app { url = \"\" }\npack {\n  name = \"web\"\n  version = \"1.0.0\"\n}\n"),
        ("web/variables.hcl", "variable \"pw\" { type = string }\n"),
        ("web/templates/web.nomad.tpl", &job("", r#""{{ [[ var "pw" . ]] }}""#)),
        ("s.json", &json!({"nomad": {"variables": [{"path": "web", "items": {"pw": MARK}}]}}).to_string()),
    ]);
    let check =
        |more: &str| folder.run(&format!("check web --stores s.json --var-source nomad:///web {more}")).exits(1);
    check("--show-secrets").says(MARK);
    FORMATS.iter().for_each(|format| _ = check(&format!("--format {format}")).never_says(MARK));
}

#[test]
fn an_error_in_the_stores_file_does_not_quote_its_value() {
    let stores = json!({"nomad": {"variables": [{"path": "a", "items": MARK}]}}).to_string();
    let folder = Folder::with(&[("a.tpl", "a"), ("s.json", &stores)]);
    folder.run("check a.tpl --stores s.json").exits(2).says("--stores s.json: line 1").never_says(MARK);
}

fn mark_strings(value: &mut Value) {
    match value {
        Value::String(text) if text.starts_with('{') => *text = text.replace("example", MARK),
        Value::String(text) => *text = text.replacen(|c: char| c.is_alphanumeric(), &format!("{MARK}#"), 1),
        Value::Array(items) => items.iter_mut().for_each(mark_strings),
        Value::Object(fields) => fields.values_mut().for_each(mark_strings),
        _ => {}
    }
}

fn once_fetched(template: &str) -> String {
    let reads = "{{ $app := secret `kv/app` }}{{ $keys := secret `kv/keys` }}{{ if and $app $keys }}";
    format!("{reads}{template}{{{{ end }}}}")
}

fn with_secrets_for_literals(template: &str) -> String {
    let pieces = template.split('"').enumerate();
    pieces.map(|(position, piece)| if position % 2 == 1 { "$app.Data.user" } else { piece }).collect()
}

/// Each example of `docs/problems.md` runs as a template, as an environment file and inside a job. Every value of
/// Vault and Nomad is marked, and Consul's keys are read from Vault too. In a second variant, so is every quoted text.
#[test]
fn no_example_of_a_problem_shows_a_marked_secret() {
    let read = |path: &str| std::fs::read_to_string(format!("{}/{path}", env!("CARGO_MANIFEST_DIR"))).unwrap();
    let mut stores: Value =
        serde_json::from_str(&read("../wadi-engine/src/explain/problem/example-stores.json")).unwrap();
    stores["vault"]["mounts"]["kv"]["secrets"]["keys"] = stores["consul"]["kv"].clone();
    for values in ["/vault/mounts/kv/secrets", "/vault/mounts/secret/secrets", "/nomad/variables/0/items"] {
        mark_strings(stores.pointer_mut(values).unwrap());
    }
    let folder = Folder::with(&[("stores.json", &stores.to_string())]);
    let page = read("../../docs/problems.md");
    let examples: Vec<_> =
        page.split("```text\n").skip(1).filter_map(|rest| Some(rest.split_once("\n```")?.0)).collect();
    for (number, example) in examples.iter().enumerate().filter(|(_, example)| example.contains("{{")) {
        let from_vault = once_fetched(&example.replace("key \"", "index $keys.Data \""));
        let in_job = job("", &format!("<<EOT\n{from_vault}\nEOT")).replace("driver", "vault {}\ndriver");
        folder.write(&format!("all/{number}.nomad"), &in_job);
        for (variant, template) in [once_fetched(&with_secrets_for_literals(example)), from_vault].iter().enumerate() {
            let scenario =
                json!({"version": 1, "mode": "template", "files": {"main.tpl": template}, "options": {"env": true}});
            folder.write(&format!("all/{number}-{variant}.tpl"), template);
            folder.write(&format!("all/{number}-{variant}.json"), &scenario.to_string());
        }
    }
    let check = |more: &str| folder.run(&format!("check all --stores stores.json {more}")).exits(1);
    let shown = check("--show-secrets --json").json();
    let leaks = shown["results"].as_array().unwrap().iter().filter(|result| result.to_string().contains(MARK));
    let leaks: Vec<_> = leaks.map(|result| result["path"].as_str().unwrap()).collect();
    assert!(examples.len() > 150 && leaks.len() > 20, "too few show the mark when asked: {leaks:?}");
    let hides = |ran: crate::Ran| ran.never_says(MARK).never_says(&MARK.to_uppercase());
    hides(check("--json"));
    // The other formats print a part of the same, so the examples that have something to hide are enough.
    let paths = leaks.join(" ");
    for more in ["--verbose", "--format github", "--format short", "--unsafe-fixes"] {
        hides(folder.run(&format!("check {paths} --stores stores.json {more}")));
    }
}
