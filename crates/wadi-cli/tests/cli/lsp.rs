//! The language server, over the raw protocol and under Neovim.

use std::io::{BufReader, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use lsp_server::Message;
use serde_json::{Value, json};

use crate::{Folder, job};

/// Only a server that hangs takes this long.
const PATIENCE: Duration = Duration::from_secs(120);

struct Editor {
    folder: Folder,
    server: Child,
    messages: Receiver<Value>,
    version: i32,
}

impl Editor {
    fn with(files: &[(&str, &str)]) -> Self {
        let mut command = Command::new(env!("CARGO_BIN_EXE_wadi"));
        let mut server = command.arg("lsp").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let (mut output, (sender, messages)) = (BufReader::new(server.stdout.take().unwrap()), channel());
        std::thread::spawn(move || {
            while Message::read(&mut output).unwrap().is_some_and(|it| sender.send(json!(it)).is_ok()) {}
        });
        let mut editor = Self { folder: Folder::with(files), server, messages, version: 0 };
        editor.ask("initialize", json!({ "capabilities": {}, "rootUri": editor.uri("") }));
        editor
    }

    fn uri(&self, name: &str) -> String {
        format!("file://{}", self.folder.path(name).display())
    }

    fn write(&mut self, bytes: &str) {
        self.server.stdin.as_mut().unwrap().write_all(bytes.as_bytes()).unwrap();
    }

    fn send(&mut self, message: Value) {
        self.write(&format!("Content-Length: {}\r\n\r\n{message}", message.to_string().len()));
    }

    fn until(&self, is_wanted: impl Fn(&Value) -> bool) -> Value {
        std::iter::repeat_with(|| self.messages.recv_timeout(PATIENCE).unwrap()).find(is_wanted).unwrap()
    }

    fn ask(&mut self, method: &str, params: Value) -> Value {
        self.send(json!({ "jsonrpc": "2.0", "id": method, "method": method, "params": params }));
        let answer = self.until(|message| message["id"] == method);
        answer.get("error").unwrap_or(&answer["result"]).clone()
    }

    fn at(&mut self, method: &str, name: &str, line: u32, character: u32) -> Value {
        let position = json!({ "line": line, "character": character });
        let range = json!({ "start": position, "end": position });
        let params = json!({ "textDocument": { "uri": self.uri(name) }, "position": position, "range": range, "context": { "diagnostics": [] } });
        self.ask(&format!("textDocument/{method}"), params)
    }

    fn set(&mut self, name: &str, text: &str) {
        self.version += 1;
        let document = json!({ "uri": self.uri(name), "languageId": "hcl", "version": self.version, "text": text });
        self.send(
            json!({ "jsonrpc": "2.0", "method": "textDocument/didOpen", "params": { "textDocument": document } }),
        );
    }

    /// Sets a document's text, and gives the diagnostics for that text.
    fn typed(&mut self, name: &str, text: &str) -> Value {
        self.set(name, text);
        self.until(|it| it["params"]["uri"] == self.uri(name) && it["params"]["version"] == self.version)["params"]["diagnostics"].take()
    }

    fn until_codes(&self, name: &str, wanted: &[&str]) {
        self.until(|it| it["params"]["uri"] == self.uri(name) && codes(&it["params"]["diagnostics"]) == wanted);
    }
}

impl Drop for Editor {
    fn drop(&mut self) {
        self.server.stdin.take();
        self.server.wait().unwrap();
    }
}

fn codes(diagnostics: &Value) -> Vec<&str> {
    diagnostics.as_array().unwrap().iter().map(|diagnostic| diagnostic["code"].as_str().unwrap()).collect()
}

fn heredoc(line: &str) -> String {
    job("", &format!("<<EOT\n{line}\nEOT"))
}

#[test]
fn a_problem_and_its_fix_lie_at_utf16_columns_in_a_file_with_crlf() {
    let mut editor = Editor::with(&[]);
    let found = editor.typed("a.nomad", &heredoc(r#"😀é {{ key "absent" | toUper }}"#).replace('\n', "\r\n"));
    let range = json!({ "start": { "line": 9, "character": 22 }, "end": { "line": 9, "character": 28 } });
    assert_eq!((codes(&found), &found[0]["range"]), (vec!["unknown-function"], &range));
    let actions = editor.at("codeAction", "a.nomad", 9, 24);
    assert_eq!(actions[0]["edit"]["changes"][editor.uri("a.nomad")], json!([{ "range": range, "newText": "toUpper" }]));
    assert_eq!(editor.typed("a.nomad", &heredoc(r#"{{ key "absent" | toUpper }}"#)), json!([]));
}

#[test]
fn hover_and_completion_work_in_hcl_and_in_a_heredoc() {
    let mut editor = Editor::with(&[("wadi.toml", "stores = [\"stores.json\"]")]);
    editor.typed("a.nomad", &heredoc(r#"{{ with nomadVar "nomad/jobs/example" }}{{ .csv }}{{ end }}"#));
    let value = editor.at("hover", "a.nomad", 9, 45)["contents"]["value"].to_string();
    assert!(value.contains("plum,fig") && value.contains("NomadVarItem"), "{value}");
    assert!(editor.at("hover", "a.nomad", 7, 10)["contents"]["value"].to_string().contains("written"));
    assert_eq!(editor.at("completion", "a.nomad", 9, 44)[0]["textEdit"]["newText"], "csv");
    assert!(
        editor.at("completion", "a.nomad", 4, 6).as_array().unwrap().iter().any(|item| item["label"] == "kill_timeout")
    );
}

#[test]
fn the_project_file_and_the_stores_are_read_again_when_they_change() {
    let mut editor = Editor::with(&[]);
    assert_eq!(editor.typed("a.tpl", r#"{{ key "colour" }}"#), json!([]));
    editor.folder.write("wadi.toml", "stores = [\"stores.json\"]");
    editor.until_codes("a.tpl", &["missing-key"]);
    editor.folder.write("stores.json", "{");
    editor.until_codes("a.tpl", &["unusable-input"]);
    editor.folder.write("stores.json", r#"{"consul": {"kv": {"colour": "red"}}}"#);
    editor.until_codes("a.tpl", &[]);
}

#[test]
fn a_template_is_checked_as_part_of_the_job_that_reads_it() {
    let jobspec = job("", "file(\"conf/a.yml\")\nleft_delimiter = \"[[\"\nright_delimiter = \"]]\"");
    let mut editor = Editor::with(&[("jobs/a.nomad", &jobspec), ("jobs/conf/a.yml", "a")]);
    let found = editor.typed("jobs/conf/a.yml", r#"{{ no template }} [[ env "NOMAD_JOB_NAM" ]]"#);
    assert_eq!(codes(&found), ["misspelt-env"]);
    assert_eq!(editor.typed("README.md", "{{ nothing }}"), json!([]));
}

#[test]
fn a_file_of_a_pack_is_checked_with_its_pack() {
    let metadata = "app { url = \"\" }\npack {\n name = \"a\"\n version = \"1\"\n}\n";
    let mut editor =
        Editor::with(&[("a/metadata.hcl", metadata), ("a/variables.hcl", ""), ("a/templates/a.nomad.tpl", "")]);
    assert_eq!(codes(&editor.typed("a/templates/a.nomad.tpl", &job("", r#"[[ "a" | qoute ]]"#))), ["unknown-function"]);
}

#[test]
fn commands_give_the_rendered_files_and_a_masked_link() {
    let mut editor = Editor::with(&[("wadi.toml", "stores = [\"stores.json\"]")]);
    editor.typed("a.nomad", &heredoc(r#"{{ key "name" }}"#));
    let actions = editor.at("codeAction", "a.nomad", 0, 0);
    assert_eq!(
        editor.ask("workspace/executeCommand", actions[0]["command"].clone()),
        "==> app/main/local/out.txt <==\nTim\n\n"
    );
    let link = editor.ask("workspace/executeCommand", actions[1]["command"].clone());
    let linked = wadi_scenario::permalink::decode(link.as_str().unwrap()).unwrap().to_json();
    assert!(linked.contains("Tim") && !linked.contains("plum"), "{linked}");
}

#[test]
fn a_slow_render_holds_nothing_up_and_its_result_is_dropped() {
    let mut editor = Editor::with(&[]);
    editor.typed("b.tpl", "{{ toUpper `a` }}");
    editor.set("a.tpl", "{{ range loop 100000 }}{{ range loop 100000 }}{{ end }}{{ end }}");
    let request = json!({ "textDocument": { "uri": editor.uri("b.tpl") }, "position": { "line": 0, "character": 4 } });
    editor.send(json!({ "jsonrpc": "2.0", "id": 1, "method": "textDocument/hover", "params": request }));
    let uri = editor.uri("a.tpl");
    assert_eq!(editor.until(|it| it["id"] == 1 || it["params"]["uri"] == uri)["id"], 1);
    editor.set("a.tpl", "a");
    let first = editor.until(|it| it["params"]["uri"] == uri);
    assert_eq!((&first["params"]["version"], &first["params"]["diagnostics"]), (&json!(3), &json!([])));
}

#[test]
fn malformed_messages_do_not_end_the_server() {
    let mut editor = Editor::with(&[]);
    for bytes in [
        "Content-Length: 2\r\n\r\n{]",
        "Content-Length: x\r\n\r\n{}",
        "noise\r\n\r\n{}",
        "Content-Length: 99999999999\r\n\r\n",
    ] {
        editor.write(bytes);
        assert_eq!(editor.ask("textDocument/hover", json!(7))["code"], -32602);
    }
    editor.send(json!({ "jsonrpc": "2.0", "method": "textDocument/didChange", "params": {} }));
    assert_eq!(editor.ask("no/method", json!({}))["code"], -32601);
    assert_eq!(editor.ask("shutdown", Value::Null), Value::Null);
    editor.send(json!({ "jsonrpc": "2.0", "method": "exit" }));
    assert!(editor.server.wait().unwrap().success());
}

#[test]
fn neovim_shows_a_problem_and_applies_its_fix() {
    let folder = Folder::with(&[
        ("a.nomad", &heredoc(r#"é {{ key "name" | toUper }}"#)),
        ("edit.lua", include_str!("edit.lua")),
    ]);
    let mut neovim = Command::new("nvim");
    neovim
        .args(["--headless", "--clean", "-n", "a.nomad", "-c", "luafile edit.lua", "-c", "cquit"])
        .current_dir(folder.path(""));
    neovim
        .env("WADI", env!("CARGO_BIN_EXE_wadi"))
        .env("XDG_STATE_HOME", folder.path("state"))
        .env("XDG_CACHE_HOME", folder.path("state"));
    let output = neovim.stdin(Stdio::null()).output().expect("this test needs Neovim as `nvim`");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    assert_eq!(folder.read("a.nomad"), heredoc(r#"é {{ key "name" | toUpper }}"#));
}
