//! What is wrong with a pack, and what nomad-pack does in silence that its author did not mean.

mod calls;
mod context;
mod guesses;
pub(crate) mod jobs;
mod loading;
mod sources;
mod stored;
mod syntax;
mod templates;
mod variables;

pub(crate) use syntax::definitions;
use wadi_hcl::Span;
use wadi_pack::{Error, ErrorKind, Origin, Resolved, Variable};
use wadi_scenario::{Diagnostic, Edit, Fix, PatchOperation, Place, Related, Scenario, Severity};
use wadi_stores::pointer::Token;
use wadi_stores::{Entry, Json};
use wadi_template::Limit;

use crate::explain::problem::limits::LIMIT_EXCEEDED;
use crate::explain::problem::words::code;
use crate::explain::problem::{Explainer, Finding, Repair};
use crate::run::pack::PackRun;
use crate::source::Locator;

/// One check reports no more than this.
const MAX_PER_CHECK: usize = 20;
/// A name is compared with this many others, in the search for the one that was meant.
const MAX_COMPARED: usize = 200;
/// The checks of a pack are bounded by their counts, and paid for afterwards so that dry runs stay within their budget.
const STEPS_PER_DIAGNOSTIC: u64 = 20_000;

/// A pack whose files and variables have been read.
#[derive(Clone, Copy)]
pub(crate) struct LoadedPack<'a> {
    pub(crate) scenario: &'a Scenario,
    pub(crate) resolved: &'a Resolved,
    pub(crate) locator: &'a Locator<'a>,
}

impl<'a> LoadedPack<'a> {
    pub(crate) fn place(self, span: &Span) -> Option<Place> {
        self.locator.place(&span.into())
    }

    /// A field of the newest version of a Vault secret.
    pub(crate) fn vault_field(self, entry: &Entry, name: &str) -> Option<&'a Json> {
        let Entry::VaultSecret { mount, path } = entry else { return None };
        self.scenario.stores.vault.mounts.get(mount)?.secrets.get(path)?.latest()?.get(name)
    }

    /// Links a problem to another place, which may lie in another file.
    fn related(self, mut finding: Finding, title: impl Into<String>, span: &Span) -> Finding {
        finding.diagnostic.related.push(Related { title: title.into(), place: self.place(span), pointer: None });
        finding
    }

    /// Links a problem that lies elsewhere to its variable's declaration.
    fn declared(self, finding: Finding, variable: &Variable) -> Finding {
        self.related(finding, format!("{} is declared here", code(&variable.name)), type_or_header(variable))
    }
}

fn type_or_header(variable: &Variable) -> &Span {
    variable.constraint.as_ref().map_or(&variable.header, |(_, span)| span)
}

/// Where in the scenario a value stands, unless that is in a file.
pub(crate) fn pointer_of(origin: &Origin) -> Option<String> {
    match origin {
        Origin::Store(_, entry) => Some(entry.pointer()),
        Origin::Env(key) => Some(format!("/env/{}", Token(key))),
        Origin::Flag(name) => Some(format!("/vars/{}", Token(name))),
        Origin::Default(_) | Origin::File { .. } => None,
    }
}

/// A repair of one file, which need not be the one that the problem lies in, nor exist yet.
fn editing(title: impl Into<String>, file: &str, range: std::ops::Range<usize>, text: impl Into<String>) -> Repair {
    let edit = Edit { file: file.into(), start: range.start, end: range.end, text: text.into() };
    Fix { title: title.into(), edits: vec![edit], patch: Vec::new() }.into()
}

/// A repair that puts a string at a place in the scenario.
fn setting(title: impl Into<String>, path: String, text: &str) -> Repair {
    Repair::new(title).patch([PatchOperation::Replace { path, value: text.into() }])
}

/// The problems of the pack itself. Those of the jobs that it renders are found by [`jobs::explain`].
pub(crate) fn explain(explainer: Explainer<'_>, run: &PackRun) -> Vec<Diagnostic> {
    let loaded = LoadedPack { scenario: explainer.scenario, resolved: &run.resolved, locator: explainer.locator };
    let mut found = Vec::new();
    for error in &run.resolved.errors {
        let mut reason = rejected(loaded, error);
        reason.message = (!error.is_limit()).then(|| error.to_string());
        // A dependency that is used twice has each of its errors twice.
        if !found.contains(&reason) {
            found.push(reason);
        }
    }
    match &run.rendered {
        Some(Err(limit)) => found.push(exceeded(*limit)),
        Some(Ok(rendered)) if rendered.outputs().next().is_none() && rendered.failure(&run.dialect).is_none() => {
            found.push(loading::nothing_rendered(loaded, rendered));
        }
        _ => {}
    }
    found.iter_mut().for_each(|reason| reason.severity = Severity::Error);
    if let Some(rendered) = run.rendered() {
        found.extend(templates::explain(explainer, loaded, &run.dialect, rendered));
    }
    found.extend(surprises(loaded));
    explainer.effort.affords(found.len() as u64 * STEPS_PER_DIAGNOSTIC);
    found
}

fn exceeded(limit: Limit) -> Diagnostic {
    let help = "This is a limit of Wadi's, not an error of nomad-pack's. Look for a very large file or value.";
    let mut diagnostic = LIMIT_EXCEEDED.diagnostic(format!("Wadi stopped at {limit}"), help);
    diagnostic.pointer = Some("/files".into());
    diagnostic
}

/// Why nomad-pack stops before it renders.
fn rejected(loaded: LoadedPack<'_>, error: &Error) -> Diagnostic {
    let finding = match &error.kind {
        ErrorKind::Limit(limit) => return exceeded(*limit),
        ErrorKind::Hcl(error) => variables::in_hcl(loaded, error),
        ErrorKind::SourceUrl(index, fault) => sources::bad_url(loaded, *index, fault),
        ErrorKind::MissingFile(path) => loading::missing_file(loaded, path),
        ErrorKind::MissingBlock { file, name } => loading::missing_block(loaded, file, name),
        ErrorKind::MissingDependency { folder, label } => loading::missing_dependency(loaded, folder, label),
        ErrorKind::TooManyPacks(label) => {
            let help = "This is a limit of Wadi's. Look for a pack that depends on itself.";
            LIMIT_EXCEEDED.in_hcl(label, error.to_string(), help)
        }
        ErrorKind::MissingVarFile(index) => {
            crate::explain::job::variables::missing_file(*index, &loaded.scenario.var_files, &loaded.scenario.files)
        }
        ErrorKind::VarFileFormat(index) => variables::file_format(loaded, *index),
        ErrorKind::Refused(id, offer) => variables::refused(loaded, *id, *offer),
        ErrorKind::Undeclared { name, origin } => variables::undeclared(loaded, name, origin),
        ErrorKind::Invalid { variable, condition, message } => {
            variables::invalid(loaded, *variable, condition, message)
        }
        ErrorKind::Required(id) => variables::required(loaded, *id),
        ErrorKind::NullAmongObjects(id) => variables::null_among_objects(loaded, *id),
    };
    finding.locate(loaded.locator)
}

/// Warnings and hints about the pack's variables and their sources.
fn surprises(loaded: LoadedPack<'_>) -> Vec<Diagnostic> {
    let variables = || loaded.resolved.variables();
    let checks: [Box<dyn Iterator<Item = Finding>>; 6] = [
        Box::new((0..loaded.resolved.sources.len()).flat_map(|index| sources::surprises(loaded, index))),
        Box::new(variables().filter_map(|(_, variable)| stored::surprise(loaded, variable))),
        Box::new(variables().filter_map(|(_, variable)| variables::surprise(loaded, variable))),
        Box::new(variables().filter_map(|(_, variable)| variables::redeclared(loaded, variable))),
        Box::new(loaded.resolved.ignored.iter().map(|ignored| variables::ignored(loaded, ignored))),
        Box::new(loading::unrendered_jobspecs(loaded)),
    ];
    let mut found = Vec::new();
    for diagnostic in checks.into_iter().flat_map(|check| check.take(MAX_PER_CHECK)).map(|it| it.locate(loaded.locator))
    {
        if !found.contains(&diagnostic) {
            found.push(diagnostic);
        }
    }
    found
}

#[cfg(test)]
pub(crate) fn of_variables() -> Vec<crate::explain::problem::Documented> {
    [loading::documented(), variables::documented(), sources::documented(), stored::documented()]
        .into_iter()
        .flatten()
        .collect()
}

#[cfg(test)]
pub(crate) fn of_actions() -> Vec<crate::explain::problem::Documented> {
    [context::documented(), calls::documented(), syntax::documented(), templates::documented()]
        .into_iter()
        .flatten()
        .collect()
}
