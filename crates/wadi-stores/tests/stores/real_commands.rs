//! The copied commands and the import, against the oracle's real `consul`, `vault` and `nomad`.

use std::io::Write;
use std::process::{Command, Stdio};

use wadi_stores::Stores;
use wadi_stores::import::Import;

use crate::{import_into, imported, stores};

const AWKWARD: &str = r#"{
    "consul": {"kv": {
        "-k": "it's $(x) `y` !z\n*", "at": "@file", "dash": "-", "empty": "", "minus": "-5", "slash": "\\@a",
        "a b/größe": "a\r\nb", "blob": {"base64": "/wAB"}
    }},
    "vault": {"mounts": {
        "secret": {"type": "kv-v2", "secrets": {
            "a b": [{"user": "o'clock"}, null, {"port": 5432, "list": [true], "a=b": "@file"}],
            "plain": {"port": "80", "url": "db:5432"}
        }},
        "kv": {"type": "kv-v1", "secrets": {"app": {"empty": "", "lines": "a\nb\n"}, "n": {"n": 1.10}}}
    }},
    "nomad": {"variables": [
        {"path": "a", "items": {"x": "1 2", "y": "a=b", "z": "${a}\n"}},
        {"path": "b", "namespace": "dev", "items": {"dash": "-", "empty": "", "at": "@file", "a.b": "\t"}}
    ]}
}"#;

/// Commands that read all of it back, each with the Vault path to import its output at.
const READS: [(&str, &str); 8] = [
    ("consul kv export", ""),
    ("vault kv get -format=json -version=1 'secret/a b'", "secret/a b"),
    ("vault kv get -format=json 'secret/a b'", "http://127.0.0.1:8200/v1/secret/data/a%20b"),
    ("vault kv get -field=data -format=json secret/plain", "secret/plain"),
    ("vault kv get -format=json kv/app", "kv/app"),
    ("vault kv get -format=json kv/n", "kv/n"),
    ("nomad var get -out=hcl a", ""),
    ("nomad var get -out=json -namespace=dev b 2>&1", ""),
];

/// Commands whose output cannot be imported, with what the error advises.
const REFUSED: [(&str, &str); 12] = [
    ("vault kv get secret/plain", "vault kv get -format=json"),
    ("vault kv get kv/app", "vault kv get -format=json"),
    ("vault read kv/app", "vault read -format=json"),
    ("vault kv list secret", "vault kv list -format=json"),
    ("vault kv get -field=data 'secret/a b'", "-format=json"),
    ("vault kv metadata get secret/plain", "vault kv get -format=json"),
    ("vault kv metadata get -format=json secret/plain", "metadata"),
    ("vault kv put -format=json secret/other a=b", "metadata"),
    ("nomad var get -out=table a", "nomad var get -out=json"),
    ("nomad var list -out=table", "nomad var list -out=json"),
    ("consul kv get -detailed at", "consul kv export"),
    ("consul kv put x/y 1 > /dev/null; consul kv get -recurse x", "consul kv export"),
];

const SPECIFICATION: &str = r#"
path = "spec" /* a comment */
items {
  port = 80, yes = true, no = false
  numbers = -3 // another
  fraction = 1.50
  octal = 010
  hex = 0x1f
  "a b" = "$${a} ${b} \u00e9"
  plain = <<EOT
  x
EOT
  indented = <<-EOT
    x
      y
    EOT
  uneven = <<-EOT
    x
  y
    EOT
}
"#;

/// Runs bash with the real commands and new servers, and gives what each of the steps printed. All must succeed.
fn outputs(steps: &[&str]) -> Vec<String> {
    let script: String = steps.iter().map(|step| format!("set -e\n{step}\nprintf '\\0'\n")).collect();
    let mut shell = Command::new("python3")
        .args(["-B", concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/oracle/shell.py")])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    shell.stdin.take().unwrap().write_all(script.as_bytes()).unwrap();
    let output = shell.wait_with_output().unwrap();
    let printed: Vec<_> = String::from_utf8(output.stdout).unwrap().split_terminator('\0').map(str::to_owned).collect();
    assert!(output.status.success(), "a command failed after these printed: {printed:#?}");
    printed
}

#[test]
#[ignore = "it needs the oracle's servers; `cargo xtask test oracle` runs it"]
fn the_copied_commands_fill_real_servers_whose_output_imports() {
    let original = stores(AWKWARD);
    let fill = original.commands();
    // A variable that exists already must be replaced.
    let mut steps = vec!["nomad var put a old=1", &fill];
    steps.extend(READS.iter().chain(&REFUSED).map(|(command, _)| command));
    steps.extend(["vault kv get -field=data secret/plain", "vault kv list -format=json kv"]);
    let mut printed = outputs(&steps).into_iter().skip(2);
    let mut next = || printed.next().unwrap();

    let mut read = Stores::default();
    for (command, vault_path) in READS {
        import_into(&mut read, &next(), vault_path).expect(command);
    }
    assert_eq!(read, original);
    for (command, advice) in REFUSED {
        let error = Import::parse(&next()).expect_err(command);
        assert!(error.message.contains(advice), "{command}: {error}");
    }
    for (vault_path, changes) in [("secret/plain", 1), ("kv", 2)] {
        assert_eq!(import_into(&mut read, &next(), vault_path).unwrap().changes.len(), changes);
        assert_eq!(read, original);
    }
}

#[test]
#[ignore = "it needs the oracle's servers; `cargo xtask test oracle` runs it"]
fn a_specification_imports_as_nomad_stores_it() {
    let printed = outputs(&[
        &format!("nomad var put -in=hcl -out=json - <<'END'{SPECIFICATION}END"),
        "nomad var init > /dev/null; cat spec.nv.hcl",
        "nomad var put -out=json path/to/variable @spec.nv.hcl",
    ]);
    assert_eq!(imported(SPECIFICATION, ""), imported(&printed[0], ""));
    assert_eq!(imported(&printed[1], ""), imported(&printed[2], ""));
}
