//! Keeps the editor's diagnostics up to date with its documents and with the disk.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::time::Duration;

use lsp_server::Notification;
use lsp_types::{
    Diagnostic, DiagnosticRelatedInformation, DiagnosticSeverity, Location, NumberOrString, PublishDiagnosticsParams,
    Range,
};
use wadi_scenario::Severity;

use super::analysis::{self, Workspace};
use super::framing;
use super::session::{Session, Snapshot};
use super::stamps::Stamps;
use crate::input::Input;
use crate::shown;

const DISK_INTERVAL: Duration = Duration::from_millis(300);

type ByFile = BTreeMap<PathBuf, Vec<Diagnostic>>;

pub(super) fn run(session: &Session) {
    let (mut generation, mut stamps, mut marked) = (0, Stamps::default(), BTreeSet::new());
    loop {
        match session.next_after(generation, DISK_INTERVAL) {
            Some(snapshot) => {
                generation = snapshot.generation;
                stamps = publish_all(session, &snapshot, &mut marked);
            }
            None if stamps.have_changed() => session.change(|_| {}),
            None => {}
        }
    }
}

/// Gives up as soon as the snapshot is stale. `marked` are the files in which the editor shows problems.
fn publish_all(session: &Session, snapshot: &Snapshot, marked: &mut BTreeSet<PathBuf>) -> Stamps {
    let (mut workspace, mut owners) = (Workspace::new(session, snapshot), BTreeSet::new());
    let mut all = ByFile::new();
    let edited = snapshot.last_edited.iter().filter(|path| snapshot.documents.contains_key(*path));
    for document in edited.chain(snapshot.documents.keys()) {
        let Some(owner) = workspace.owner_of(document).filter(|owner| owners.insert(owner.clone())) else { continue };
        let found = match workspace.load(&owner) {
            Ok(mut input) => of_input(&mut input, document, snapshot),
            Err(error) => [(document.clone(), vec![unusable(&error)])].into(),
        };
        for (path, diagnostics) in &found {
            let known = all.entry(path.clone()).or_default();
            known.extend(diagnostics.iter().filter(|new| !known.contains(new)).cloned().collect::<Vec<_>>());
        }
        if !session.if_current(snapshot, || found.keys().for_each(|path| publish(snapshot, path, &all[path], marked))) {
            return workspace.stamps;
        }
    }
    let cleared: BTreeSet<_> =
        marked.iter().chain(snapshot.last_edited.iter()).filter(|path| !all.contains_key(*path)).cloned().collect();
    session.if_current(snapshot, || cleared.iter().for_each(|path| publish(snapshot, path, &[], marked)));
    workspace.stamps
}

fn publish(snapshot: &Snapshot, path: &Path, diagnostics: &[Diagnostic], marked: &mut BTreeSet<PathBuf>) {
    let Some(uri) = snapshot.uri_of(path) else { return };
    let version = snapshot.documents.get(path).map(|document| document.version);
    let params = PublishDiagnosticsParams { uri, diagnostics: diagnostics.into(), version };
    framing::send(Notification::new("textDocument/publishDiagnostics".into(), params));
    _ = if diagnostics.is_empty() { marked.remove(path) } else { marked.insert(path.to_owned()) };
}

/// Every open file of the input has an entry. A problem without a place stands at the start of `document`.
fn of_input(input: &mut Input, document: &Path, snapshot: &Snapshot) -> ByFile {
    let report = analysis::report_of(input);
    let open = input
        .paths
        .values()
        .map(|path| crate::disk::absolute(path))
        .filter(|path| snapshot.documents.contains_key(path));
    let mut found: ByFile = open.map(|path| (path, Vec::new())).collect();
    for problem in shown::problems(&report) {
        let (path, diagnostic) = converted(input, problem.diagnostic, snapshot);
        found.entry(path.unwrap_or_else(|| document.to_owned())).or_default().push(diagnostic);
    }
    found
}

pub(super) fn converted(
    input: &Input,
    found: &wadi_scenario::Diagnostic,
    snapshot: &Snapshot,
) -> (Option<PathBuf>, Diagnostic) {
    let locate = |place: &Option<wadi_scenario::Place>| {
        place.as_ref().and_then(|it| analysis::locate(input, &it.file, it.start, it.end))
    };
    let (path, range) = locate(&found.place).unzip();
    let related = found.related.iter().filter_map(|related| {
        let (path, range) = locate(&related.place)?;
        Some(DiagnosticRelatedInformation {
            location: Location::new(snapshot.uri_of(&path)?, range),
            message: related.title.clone(),
        })
    });
    let severity = match found.severity {
        Severity::Error => DiagnosticSeverity::ERROR,
        Severity::Warning => DiagnosticSeverity::WARNING,
        Severity::Hint => DiagnosticSeverity::HINT,
    };
    let mut diagnostic =
        plain(range.unwrap_or_default(), severity, &found.code, format!("{}\n{}", found.title, found.help));
    diagnostic.related_information = Some(related.collect::<Vec<_>>()).filter(|related| !related.is_empty());
    (path, diagnostic)
}

fn unusable(error: &anyhow::Error) -> Diagnostic {
    plain(
        Range::default(),
        DiagnosticSeverity::ERROR,
        "unusable-input",
        format!("Wadi cannot check this file: {error:#}"),
    )
}

fn plain(range: Range, severity: DiagnosticSeverity, code: &str, message: String) -> Diagnostic {
    Diagnostic::new(
        range,
        Some(severity),
        Some(NumberOrString::String(code.into())),
        Some("wadi".into()),
        message,
        None,
        None,
    )
}
