//! Errors of a template that depend on the release.

use wadi_reads::Dependency;
use wadi_reads::types::{VAR_ITEMS, VAR_ITEMS_POINTER};
use wadi_scenario::Change;
use wadi_template::syntax::{Keyword, Mistake, TokenKind};
use wadi_template::{Fault, ParseError, Span, Value};

use crate::dialect::{Dialect, Lifetime};
use crate::explain::problem::words::code;
use crate::explain::problem::{Finding, problems};
use crate::explain::template::view::PassView;
use crate::run::template::env_file::Flaw;
use crate::run::template::{Ending, TemplateRun};

problems! {
    /// The target is older than the release that brought this function or piece of syntax.
    TOO_NEW = "needs-newer-release", on("nomad-1.7", template(r#"{{ with env "A" }}{{ else with env "TIER" }}{{ . }}{{ end }}"#));
}

fn too_new(span: Span, what: &str, change: Change, dialect: &Dialect, instead: &str) -> Finding {
    let target = dialect.target;
    let title = match dialect.has_tasks() {
        true => format!("{what} needs Nomad {}", change.release()),
        false => format!("{target} has no {what}"),
    };
    TOO_NEW.at(span, title, format!("The target is {target}, which does not have it yet.{instead}"))
}

/// The error of a run, if it is only that the target is too old.
pub(super) fn explain(view: PassView<'_>, run: &TemplateRun) -> Option<Finding> {
    let dialect = &run.dialect;
    if let Ending::Unparsed(error) = &run.ending {
        return unparsed(error, dialect);
    }
    let error = run.last.error.as_ref()?;
    let Fault::CannotRange { value: Value::Int(..) | Value::Uint(..) } = error.fault else { return None };
    let instead = " `loop` counts in every release.";
    let finding = too_new(error.span, "`range` over an integer", Change::RangeOverInteger, dialect, instead);
    Some(finding.repair(view.outline.site_of(error.span).map(|site| view.piped(site, "loop"))))
}

fn unparsed(error: &ParseError, dialect: &Dialect) -> Option<Finding> {
    let text = error.span.of(&error.source.text);
    match error.mistake {
        Mistake::Unexpected(TokenKind::Keyword(Keyword::With), "else") => {
            let instead = " Write `else` and `with` as two actions, and add an `end` for the second.";
            Some(too_new(error.span, "`else with`", Change::ElseWith, dialect, instead))
        }
        Mistake::UndefinedFunction if let Some(Lifetime::Since(change)) = dialect.lifetime(text) => {
            Some(too_new(error.span, &code(text), change, dialect, ""))
        }
        _ => None,
    }
}

/// Adds to the help of a run's error that another release behaves otherwise, if one does.
pub(super) fn add_remark(error: &mut Finding, run: &TemplateRun) {
    let Some(change) = cause(error.span, run).filter(|_| run.dialect.has_tasks()) else { return };
    error.diagnostic.help += &match change {
        Change::VariableIsMap => format!(" Nomad {} no longer fails here.", change.release()),
        _ => format!(" {change}"),
    };
}

fn cause(span: Span, run: &TemplateRun) -> Option<Change> {
    let lacked = |change| Some(change).filter(|change| run.dialect.lacks(*change));
    let is_pointer = |value: &Value| value.is(&VAR_ITEMS_POINTER);
    let names_group = |value: &Value| value.as_str().is_some_and(|query| query.lossy().contains("sameness-group="));
    match run.last.error.as_ref().map(|error| &error.fault) {
        Some(Fault::NilReceiver { receiver: value, .. }) if is_pointer(value) && !run.block.error_on_missing_key => {
            Some(Change::VariableIsMap)
        }
        Some(Fault::CannotRange { value }) if is_pointer(value) => Some(Change::VariableIsMap),
        Some(Fault::NilMethod { target, .. }) if **target == VAR_ITEMS => Some(Change::VariableIsMap),
        Some(Fault::Call { name, arguments, .. }) => match (name.as_str(), arguments.first()) {
            ("index" | "len", Some(value)) if is_pointer(value) && value.is_nil() => Some(Change::VariableIsMap),
            ("executeTemplate", _) if run.dialect.denylist.denies(name) => Some(Change::ExecuteTemplateDenied),
            (_, Some(query)) if names_group(query) => lacked(Change::SamenessGroups),
            _ => None,
        },
        Some(_) => None,
        None if let Some(error) = &run.env_error => {
            (error.flaw == Flaw::KeyCharacter(b'/')).then_some(Change::SlashInEnvKey)
        }
        None => match &*run.unanswered(&run.last).find(|(read, _)| read.span == span)?.0.dependency {
            Dependency::VaultRead { path, .. } if path.contains("/subkeys/") => lacked(Change::VaultSubkeys),
            _ => None,
        },
    }
}
