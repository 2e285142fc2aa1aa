//! Hover and completion.

use anyhow::Result;
use lsp_types::{
    CompletionItem, CompletionItemKind, CompletionTextEdit, Documentation, Hover, HoverContents, MarkupContent,
    MarkupKind, TextDocumentPositionParams, TextEdit,
};
use serde_json::{Value, from_value, to_value};
use wadi_scenario::assist::{Completion, CompletionKind};

use super::analysis::{Analysis, Workspace};
use super::session::{Session, Snapshot};

/// The document that a request names, and the byte at its position. An input that cannot be loaded has its diagnostic.
fn cursor(session: &Session, snapshot: &Snapshot, params: Value) -> Result<Option<(Analysis, usize)>> {
    let TextDocumentPositionParams { text_document, position } = from_value(params)?;
    Ok(Workspace::new(session, snapshot).around(&text_document.uri).ok().flatten().map(|analysis| {
        let offset = analysis.lines().offset(position);
        (analysis, offset)
    }))
}

pub(super) fn hover(session: &Session, snapshot: &Snapshot, params: Value) -> Result<Value> {
    let Some((analysis, offset)) = cursor(session, snapshot, params)? else { return Ok(Value::Null) };
    let Some(found) = wadi_engine::hover(&analysis.input.scenario, &analysis.name, offset) else {
        return Ok(Value::Null);
    };
    let about = found.function.iter().map(|function| format!("{}\n{}", function.signature, function.help));
    let stages =
        found.stages.iter().map(|stage| format!("{} = {}  ({})", stage.expression, stage.value, stage.go_type));
    let parts: Vec<_> = about.chain([stages.collect::<Vec<_>>().join("\n")]).filter(|part| !part.is_empty()).collect();
    // Plain text, so that a stored value is never taken for markup.
    let contents = HoverContents::Markup(MarkupContent { kind: MarkupKind::PlainText, value: parts.join("\n\n") });
    let range = (found.place.file == analysis.name).then(|| analysis.lines().range(found.place.start, found.place.end));
    Ok(to_value(Hover { contents, range })?)
}

pub(super) fn complete(session: &Session, snapshot: &Snapshot, params: Value) -> Result<Value> {
    let Some((analysis, offset)) = cursor(session, snapshot, params)? else { return Ok(Value::Null) };
    let found = wadi_engine::complete(&analysis.input.scenario, &analysis.name, offset);
    let range = analysis.lines().range(found.start, found.end);
    let item = |Completion { text, kind, detail, help }| CompletionItem {
        label: String::clone(&text),
        kind: Some(match kind {
            CompletionKind::Keyword => CompletionItemKind::KEYWORD,
            CompletionKind::Function => CompletionItemKind::FUNCTION,
            CompletionKind::Variable => CompletionItemKind::VARIABLE,
            CompletionKind::Field => CompletionItemKind::FIELD,
            CompletionKind::Method => CompletionItemKind::METHOD,
            CompletionKind::Path => CompletionItemKind::VALUE,
        }),
        detail: Some(detail),
        documentation: Some(Documentation::String(help)),
        text_edit: Some(CompletionTextEdit::Edit(TextEdit::new(range, text))),
        ..CompletionItem::default()
    };
    Ok(to_value(found.choices.into_iter().map(item).collect::<Vec<_>>())?)
}
