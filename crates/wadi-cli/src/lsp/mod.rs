//! `wadi lsp`, the language server. This thread only reads messages, so that no render can hold one up.

mod actions;
mod analysis;
mod assists;
mod framing;
mod positions;
mod publisher;
mod session;
mod stamps;

use std::sync::Arc;
use std::{env, io};

use anyhow::{Result, bail};
use lsp_server::{ErrorCode, Message, Notification, Request, Response};
use lsp_types::{
    CodeActionProviderCapability, CompletionOptions, DidChangeTextDocumentParams, DidCloseTextDocumentParams,
    DidOpenTextDocumentParams, ExecuteCommandOptions, HoverProviderCapability, ServerCapabilities,
    TextDocumentSyncCapability, TextDocumentSyncKind, Uri,
};
use serde_json::{Value, from_value, json};

use self::session::{Session, Snapshot};
use crate::arguments::Lsp;
use crate::{STACK_BYTES, Verdict};

type Handler = fn(&Session, &Snapshot, Value) -> Result<Value>;

pub(crate) fn run(arguments: Lsp) -> Result<Verdict> {
    let (session, mut input) = (Arc::new(Session::new(arguments)), io::stdin().lock());
    in_background(&session, publisher::run)?;
    let mut verdict = Verdict::Failed;
    while let Some(message) = framing::read(&mut input)? {
        match message {
            Ok(Message::Request(request)) if request.method == "shutdown" => {
                verdict = Verdict::Passed;
                framing::send(Response::new_ok(request.id, ()));
            }
            Ok(Message::Request(request)) => answer(&session, request)?,
            Ok(Message::Notification(notification)) if notification.method == "exit" => break,
            Ok(Message::Notification(notification)) => take_note(&session, notification).unwrap_or_else(framing::log),
            Ok(Message::Response(_)) => {}
            Err(error) => framing::log(error),
        }
    }
    session.remove_previews();
    Ok(verdict)
}

fn in_background(session: &Arc<Session>, work: impl FnOnce(&Session) + Send + 'static) -> Result<()> {
    let session = session.clone();
    std::thread::Builder::new().stack_size(STACK_BYTES).spawn(move || work(&session))?;
    Ok(())
}

fn answer(session: &Arc<Session>, Request { id, method, params }: Request) -> Result<()> {
    let handler: Handler = match method.as_str() {
        "initialize" => {
            framing::send(Response::new_ok(id, initialize(session, &params)));
            return Ok(());
        }
        "textDocument/hover" => assists::hover,
        "textDocument/completion" => assists::complete,
        "textDocument/codeAction" => actions::offer,
        "workspace/executeCommand" => actions::execute,
        _ => {
            framing::send(Response::new_err(id, ErrorCode::MethodNotFound as i32, format!("Wadi has no {method}")));
            return Ok(());
        }
    };
    let snapshot = session.snapshot();
    in_background(session, move |session| {
        let path = from_value(params["textDocument"]["uri"].clone()).ok().as_ref().and_then(positions::path_of);
        let result = handler(session, &snapshot, params);
        let is_stale = path.is_some_and(|path| session.snapshot().text_of(&path) != snapshot.text_of(&path));
        framing::send(match result {
            _ if is_stale => Response::new_err(id, ErrorCode::ContentModified as i32, "the text has changed".into()),
            Ok(result) => Response::new_ok(id, result),
            Err(error) if error.is::<serde_json::Error>() => {
                Response::new_err(id, ErrorCode::InvalidParams as i32, error.to_string())
            }
            Err(error) => Response::new_err(id, ErrorCode::RequestFailed as i32, format!("{error:#}")),
        });
    })
}

fn initialize(session: &Session, params: &Value) -> Value {
    let mut roots = [&params["workspaceFolders"][0]["uri"], &params["rootUri"]].into_iter();
    // A job's `file()` counts from the working folder, as it does for `wadi check`.
    if let Some(root) = roots.find_map(|root| positions::path_of(&from_value::<Uri>(root.clone()).ok()?)) {
        env::set_current_dir(root).unwrap_or_else(|error| framing::log(error.into()));
    }
    session.set_shows_documents(params["capabilities"]["window"]["showDocument"]["support"] == true);
    let capabilities = ServerCapabilities {
        text_document_sync: Some(TextDocumentSyncCapability::Kind(TextDocumentSyncKind::FULL)),
        hover_provider: Some(HoverProviderCapability::Simple(true)),
        completion_provider: Some(CompletionOptions {
            trigger_characters: Some([".", "$", "\"", "/"].map(String::from).into()),
            ..CompletionOptions::default()
        }),
        code_action_provider: Some(CodeActionProviderCapability::Simple(true)),
        execute_command_provider: Some(ExecuteCommandOptions {
            commands: actions::COMMANDS.map(|(name, _)| name.to_owned()).into(),
            ..ExecuteCommandOptions::default()
        }),
        ..ServerCapabilities::default()
    };
    json!({ "capabilities": capabilities, "serverInfo": { "name": "wadi", "version": env!("CARGO_PKG_VERSION") } })
}

fn take_note(session: &Session, Notification { method, params }: Notification) -> Result<()> {
    match method.as_str() {
        "textDocument/didOpen" => {
            let opened = from_value::<DidOpenTextDocumentParams>(params)?.text_document;
            session.put(opened.uri, opened.version, opened.text);
        }
        "textDocument/didChange" => {
            let DidChangeTextDocumentParams { text_document: changed, content_changes } = from_value(params)?;
            let snapshot = session.snapshot();
            let Some(path) = positions::path_of(&changed.uri) else { return Ok(()) };
            let Some(mut text) = snapshot.text_of(&path).map(String::from) else {
                bail!("{} is not open", path.display())
            };
            for change in content_changes {
                let replaced = change.range.map_or(0..text.len(), |range| positions::Lines::of(&text).bytes(range));
                text.replace_range(replaced, &change.text);
            }
            session.put(changed.uri, changed.version, text);
        }
        "textDocument/didClose" => session.close(&from_value::<DidCloseTextDocumentParams>(params)?.text_document.uri),
        "textDocument/didSave" | "workspace/didChangeWatchedFiles" => session.change(|_| {}),
        _ => {}
    }
    Ok(())
}
