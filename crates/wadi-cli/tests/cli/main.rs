//! Runs the built command in a scratch folder.
#![cfg(test)]

mod absent_data;
mod check;
mod import;
mod jobs;
mod link;
mod lsp;
mod project;
mod render;
mod saving;
mod search;
mod secrets;
mod snapshots;
mod steps;
mod targets;

use std::fs;
use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use serde_json::Value;

const STORES: &str = r#"{
    "consul": {"kv": {"name": "Tim"}},
    "nomad": {"variables": [{"path": "nomad/jobs/example", "items": {"csv": "plum,fig"}}]}
}"#;

/// It fails, since an item is not a string.
const SPLIT: &str = r#"{{ with nomadVar "nomad/jobs/example" }}{{ .csv | split "," | len }}{{ end }}"#;

struct Folder(tempfile::TempDir);

struct Ran {
    status: i32,
    out: String,
    err: String,
}

impl Ran {
    fn json(&self) -> Value {
        serde_json::from_str(&self.out).unwrap()
    }

    #[track_caller]
    fn exits(self, status: i32) -> Self {
        assert_eq!(self.status, status, "{}{}", self.out, self.err);
        self
    }

    /// On neither standard output nor standard error.
    #[track_caller]
    fn never_says(self, text: &str) -> Self {
        assert!(!self.out.contains(text) && !self.err.contains(text), "{}{}", self.out, self.err);
        self
    }

    #[track_caller]
    fn says(self, text: &str) -> Self {
        assert!(self.err.contains(text), "{}", self.err);
        self
    }
}

impl Folder {
    /// A folder with these files and `stores.json`.
    fn with(files: &[(&str, &str)]) -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        [("stores.json", STORES)].iter().chain(files).for_each(|(name, text)| folder.write(name, text));
        folder
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, text: &str) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), text).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// Runs `wadi` with arguments that spaces separate.
    fn run(&self, arguments: &str) -> Ran {
        self.pipe("", arguments)
    }

    fn pipe(&self, input: &str, arguments: &str) -> Ran {
        self.start(&[], "", input, arguments)
    }

    /// Runs `wadi` with more environment variables, in a folder inside this one.
    fn start(&self, env: &[(&str, &str)], folder: &str, input: &str, arguments: &str) -> Ran {
        let mut command = Command::new(env!("CARGO_BIN_EXE_wadi"));
        command.args(arguments.split_whitespace()).current_dir(self.path(folder));
        command.env_remove("CLICOLOR_FORCE").envs(env.iter().copied());
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
        let output = child.wait_with_output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Ran { status: output.status.code().unwrap(), out: text(output.stdout), err: text(output.stderr) }
    }
}

/// A jobspec with one template, whose `data` is on line 9 if `variables` has one line.
fn job(variables: &str, data: &str) -> String {
    format!(
        r#"{variables}
job "example" {{
  group "app" {{
    task "main" {{
      driver = "docker"
      config {{ image = "app" }}
      template {{
        destination = "local/out.txt"
        data        = {data}
      }}
    }}
  }}
}}
"#
    )
}

fn scenario(template: &str) -> String {
    let stores: Value = serde_json::from_str(STORES).unwrap();
    serde_json::json!({ "version": 1, "mode": "template", "files": { "main.tpl": template }, "stores": stores })
        .to_string()
}

#[test]
fn the_schema_and_completions_are_printed() {
    let folder = Folder::with(&[]);
    assert_eq!(folder.run("schema").exits(0).json()["required"], serde_json::json!(["version", "mode", "files"]));
    assert!(folder.run("completions bash").exits(0).out.contains("--deny-warnings"));
}
