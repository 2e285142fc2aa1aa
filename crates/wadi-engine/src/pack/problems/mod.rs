//! What is wrong with a pack, and what nomad-pack does in silence that its author did not mean.

mod calls;
mod context;
#[cfg(test)]
pub(crate) mod examples;
mod guesses;
mod loading;
mod sources;
mod stored;
mod syntax;
mod templates;
mod variables;

pub(super) use loading::nothing_rendered;
pub(super) use syntax::definitions;
pub(super) use templates::of_templates;
use wadi_hcl::Span;
use wadi_pack::{Error, ErrorKind, Origin, Resolved, Variable};
use wadi_scenario::{Diagnostic, Edit, Fix, PatchOperation, Place, Related, Scenario};
use wadi_stores::pointer::Token;
use wadi_stores::{Entry, Json};
use wadi_template::Limit;

use crate::checks::limits::LIMIT_EXCEEDED;
use crate::job::places::{self, Noted};
use crate::problem::Repair;
use crate::problem::words::code;
use crate::session::Session;
use crate::source::Locator;

/// One check reports no more than this.
const MAX_PER_CHECK: usize = 20;
/// A name is compared with this many others, in the search for the one that was meant.
const MAX_COMPARED: usize = 200;

/// A pack with its variables, and its surroundings.
#[derive(Clone, Copy)]
pub(super) struct Case<'a> {
    pub(super) scenario: &'a Scenario,
    pub(super) resolved: &'a Resolved,
    locator: &'a Locator<'a>,
}

impl<'a> Case<'a> {
    pub(super) fn new(session: &'a Session<'_>, resolved: &'a Resolved) -> Self {
        Self { scenario: session.scenario, resolved, locator: &session.locator }
    }

    pub(super) fn place(self, span: &Span) -> Option<Place> {
        places::place(span, self.locator)
    }

    /// A field of the newest version of a Vault secret.
    pub(super) fn vault_field(self, entry: &Entry, name: &str) -> Option<&'a Json> {
        let Entry::VaultSecret { mount, path } = entry else { return None };
        self.scenario.stores.vault.mounts.get(mount)?.secrets.get(path)?.latest()?.get(name)
    }

    /// Links a problem to another place, which may lie in another file.
    fn related(self, mut noted: Noted, title: impl Into<String>, span: &Span) -> Noted {
        noted.finding.diagnostic.related.push(Related { title: title.into(), place: self.place(span), pointer: None });
        noted
    }

    /// Links a problem that lies elsewhere to its variable's declaration.
    fn declared(self, noted: Noted, variable: &Variable) -> Noted {
        self.related(noted, format!("{} is declared here", code(&variable.name)), type_or_header(variable))
    }
}

fn type_or_header(variable: &Variable) -> &Span {
    variable.constraint.as_ref().map_or(&variable.header, |(_, span)| span)
}

/// Where in the scenario a value stands, unless that is in a file.
pub(super) fn pointer_of(origin: &Origin) -> Option<String> {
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

pub(super) fn exceeded(limit: Limit) -> Diagnostic {
    let help = "This is a limit of Wadi's, not an error of nomad-pack's. Look for a very large file or value.";
    let mut diagnostic = LIMIT_EXCEEDED.diagnostic(format!("Wadi stopped at {limit}"), help);
    diagnostic.pointer = Some("/files".into());
    diagnostic
}

/// Why nomad-pack stops before it renders.
pub(super) fn explain(case: Case<'_>, error: &Error) -> Diagnostic {
    let noted = match &error.kind {
        ErrorKind::Limit(limit) => return exceeded(*limit),
        ErrorKind::Hcl(error) => variables::in_hcl(case, error),
        ErrorKind::SourceUrl(index, fault) => sources::bad_url(case, *index, fault),
        ErrorKind::MissingFile(path) => loading::missing_file(case, path),
        ErrorKind::MissingBlock { file, name } => loading::missing_block(case, file, name),
        ErrorKind::MissingDependency { folder, label } => loading::missing_dependency(case, folder, label),
        ErrorKind::TooManyPacks(label) => {
            let help = "This is a limit of Wadi's. Look for a pack that depends on itself.";
            LIMIT_EXCEEDED.in_hcl(label, error.to_string(), help)
        }
        ErrorKind::MissingVarFile(index) => {
            crate::job::problems::variables::missing_file(*index, &case.scenario.var_files, &case.scenario.files)
        }
        ErrorKind::VarFileFormat(index) => variables::file_format(case, *index),
        ErrorKind::Refused(id, offer) => variables::refused(case, *id, *offer),
        ErrorKind::Undeclared { name, origin } => variables::undeclared(case, name, origin),
        ErrorKind::Invalid { variable, condition, message } => variables::invalid(case, *variable, condition, message),
        ErrorKind::Required(id) => variables::required(case, *id),
        ErrorKind::NullAmongObjects(id) => variables::null_among_objects(case, *id),
    };
    noted.locate(case.locator)
}

/// Warnings and hints about the pack's variables and their sources.
pub(super) fn surprises(case: Case<'_>) -> Vec<Diagnostic> {
    let variables = || case.resolved.variables();
    let checks: [Box<dyn Iterator<Item = Noted>>; 6] = [
        Box::new((0..case.resolved.sources.len()).flat_map(|index| sources::surprises(case, index))),
        Box::new(variables().filter_map(|(_, variable)| stored::surprise(case, variable))),
        Box::new(variables().filter_map(|(_, variable)| variables::surprise(case, variable))),
        Box::new(variables().filter_map(|(_, variable)| variables::redeclared(case, variable))),
        Box::new(case.resolved.ignored.iter().map(|ignored| variables::ignored(case, ignored))),
        Box::new(loading::unrendered_jobspecs(case)),
    ];
    let mut found = Vec::new();
    for diagnostic in checks.into_iter().flat_map(|check| check.take(MAX_PER_CHECK)).map(|it| it.locate(case.locator)) {
        if !found.contains(&diagnostic) {
            found.push(diagnostic);
        }
    }
    found
}

#[cfg(test)]
pub(crate) fn of_variables() -> Vec<crate::problem::catalogue::Documented> {
    [loading::documented(), variables::documented(), sources::documented(), stored::documented()]
        .into_iter()
        .flatten()
        .collect()
}

#[cfg(test)]
pub(crate) fn of_actions() -> Vec<crate::problem::catalogue::Documented> {
    [context::documented(), calls::documented(), syntax::documented(), templates::documented()]
        .into_iter()
        .flatten()
        .collect()
}
