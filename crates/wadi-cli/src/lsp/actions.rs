//! Code actions: the fixes of the problems under the cursor, the rendered files, and a link.

use std::sync::atomic::{AtomicI32, Ordering};

use anyhow::{Context, Result, bail};
use lsp_server::{Notification, Request};
use lsp_types::{CodeActionParams, ExecuteCommandParams, MessageType, ShowMessageParams, TextEdit};
use serde_json::{Map, Value, from_value, json};
use wadi_scenario::{Fix, Masking, permalink};

use super::analysis::{self, Workspace};
use super::session::{Session, Snapshot};
use super::{framing, positions, publisher};
use crate::input::Input;
use crate::{render, shown};

const SHOW_RENDERED: &str = "wadi.showRendered";
const LINK: &str = "wadi.link";
/// Each takes the URI of a document.
pub(super) const COMMANDS: [(&str, &str); 2] =
    [(SHOW_RENDERED, "Show the rendered files"), (LINK, "Make a link to the playground, with secrets masked")];

pub(super) fn offer(session: &Session, snapshot: &Snapshot, params: Value) -> Result<Value> {
    let CodeActionParams { text_document, range, context, .. } = from_value(params)?;
    let around = Workspace::new(session, snapshot).around(&text_document.uri).ok().flatten();
    let Some(mut around) = around.filter(|around| around.input.unfit.is_none()) else { return Ok(json!([])) };
    let (report, chosen) = (analysis::report_of(&mut around.input), around.lines().bytes(range));
    let mut actions = Vec::new();
    for problem in shown::problems(&report).into_iter().map(|problem| problem.diagnostic) {
        let is_chosen = problem
            .place
            .as_ref()
            .is_some_and(|it| it.file == around.name && it.start <= chosen.end && chosen.start <= it.end);
        for (position, fix) in problem.fixes.iter().enumerate().filter(|_| is_chosen) {
            actions.extend(changes(&around.input, fix, snapshot).map(|changes| {
                json!({
                    "title": fix.title,
                    "kind": "quickfix",
                    "diagnostics": [publisher::converted(&around.input, problem, snapshot).1],
                    "isPreferred": problem.safe_fixes.contains(&position),
                    "edit": { "changes": changes },
                })
            }));
        }
    }
    for (command, title) in COMMANDS {
        let command = json!({ "title": title, "command": command, "arguments": [text_document.uri] });
        actions.push(json!({ "title": title, "kind": "source", "command": command }));
    }
    actions.retain(|action| {
        context.only.as_ref().is_none_or(|kinds| kinds.iter().any(|kind| action["kind"] == kind.as_str()))
    });
    Ok(actions.into())
}

/// The edits by URI. There are none for a fix that changes the mock data or a setting.
fn changes(input: &Input, fix: &Fix, snapshot: &Snapshot) -> Option<Map<String, Value>> {
    let mut changes = Map::new();
    for edit in &fix.edits {
        let (path, range) = analysis::locate(input, &edit.file, edit.start, edit.end)?;
        let edits = changes.entry(snapshot.uri_of(&path)?.as_str()).or_insert_with(|| json!([]));
        edits.as_array_mut()?.push(json!(TextEdit::new(range, edit.text.clone())));
    }
    fix.patch.is_empty().then_some(changes)
}

/// The result is the text of the rendered files, or the link.
pub(super) fn execute(session: &Session, snapshot: &Snapshot, params: Value) -> Result<Value> {
    let ExecuteCommandParams { command, arguments, .. } = from_value(params)?;
    let uri = from_value(arguments.into_iter().next().unwrap_or_default())?;
    let mut input =
        Workspace::new(session, snapshot).around(&uri)?.context("this is not a job, a template or a pack")?.input;
    let report = analysis::report_of(&mut input);
    match command.as_str() {
        SHOW_RENDERED => {
            let mut text = render::with_headings(&render::files(&report)?);
            text.extend(
                report
                    .message
                    .iter()
                    .flat_map(|message| format!("==> {} <==\n{message}\n", shown::name_of(report.status)).into_bytes()),
            );
            if text.is_empty() {
                tell("The job has no templates.".into());
            } else {
                show(session, &text)?;
            }
            Ok(String::from_utf8_lossy(&text).into())
        }
        LINK => {
            let link = permalink::encode(&session.arguments.base, &input.scenario.masked(Masking::default()));
            tell(link.clone());
            Ok(link.into())
        }
        _ => bail!("Wadi has no command {command}"),
    }
}

fn show(session: &Session, text: &[u8]) -> Result<()> {
    static REQUESTS: AtomicI32 = AtomicI32::new(0);
    let path = session.write_preview("rendered", text)?;
    match positions::uri_of(&path).filter(|_| session.shows_documents()) {
        Some(uri) => {
            let id = REQUESTS.fetch_add(1, Ordering::Relaxed).into();
            framing::send(Request::new(id, "window/showDocument".into(), json!({ "uri": uri, "takeFocus": true })));
        }
        None => tell(format!("The rendered files are in {}", path.display())),
    }
    Ok(())
}

fn tell(message: String) {
    framing::send(Notification::new(
        "window/showMessage".into(),
        ShowMessageParams { typ: MessageType::INFO, message },
    ));
}
