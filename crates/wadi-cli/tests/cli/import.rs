use crate::{Folder, STORES, scenario};

const KEYS: &str = r#"[{"key": "name", "flags": 0, "value": "QWRh"}]"#;
const SECRET: &str = r#"{"lease_id": "", "data": {"data": {"pin": 7}, "metadata": {"version": 1}}}"#;

#[test]
fn replies_fill_a_stores_file_that_render_reads() {
    let template = r#"{{ key "name" }} {{ (secret "secret/app").Data.data.pin }} {{ env "A" }} {{ nomadVarList }}"#;
    let folder = Folder::with(&[("a.tpl", template), ("secret.json", SECRET), (".env", "A=1\r\n")]);
    let ran = folder.pipe(KEYS, "import - secret.json .env --vault-path secret/app --into stores.json").exits(0);
    ran.says("replace Consul key name").says("add     Vault secret secret/app");
    assert_eq!(folder.run("render a.tpl --stores stores.json").exits(0).out, "Ada 7 1 [nomad/jobs/example]");
}

#[test]
fn a_scenario_keeps_its_files() {
    let folder = Folder::with(&[("s.json", &scenario(r#"{{ key "name" }}"#))]);
    folder.pipe(KEYS, "import - --into s.json").exits(0);
    assert_eq!(folder.run("render s.json").exits(0).out, "Ada");
}

#[test]
fn without_a_file_the_stores_are_printed() {
    assert_eq!(
        Folder::with(&[]).pipe(KEYS, "import -").exits(0).json(),
        serde_json::json!({"consul": {"kv": {"name": "Ada"}}})
    );
}

#[test]
fn a_dry_run_or_an_error_changes_nothing() {
    let folder =
        Folder::with(&[("keys.json", KEYS), ("secret.json", SECRET), ("bad.json", &KEYS.replace("QWRh", "Ada!"))]);
    folder.run("import keys.json --into stores.json --dry-run").exits(0).says("replace");
    folder.run("import keys.json secret.json --into stores.json").exits(2).says("--vault-path");
    folder.run("import keys.json bad.json --into stores.json").exits(2).says("bad.json: line 1, column 39");
    folder.run("import stores.json --into keys.json").exits(2).says("neither a stores file nor a scenario");
    assert_eq!((folder.read("stores.json"), folder.read("keys.json")), (STORES.into(), KEYS.into()));
}

#[test]
fn masking_covers_what_is_imported_and_nothing_else() {
    let secret = SECRET.replace(r#""pin": 7"#, r#""pin": "hunter2""#);
    let folder = Folder::with(&[("secret.json", &secret), (".env", "TOKEN=hunter2\n")]);
    folder.pipe(KEYS, "import - secret.json .env --vault-path secret/app --mask --into stores.json").exits(0);
    let written = folder.read("stores.json");
    assert!(!written.contains("hunter2") && !written.contains("Ada"), "{written}");
    assert!(written.contains("xxxxxx1") && written.contains("Xxx") && written.contains("plum,fig"), "{written}");
    assert!(folder.pipe(KEYS, "import - --mask=secrets").exits(0).out.contains("Ada"));
}
