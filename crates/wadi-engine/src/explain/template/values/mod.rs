//! Values of the wrong type or shape for what a template does with them.

pub(crate) mod arguments;
pub(crate) mod calls;
pub(crate) mod fields;
pub(crate) mod iteration;
pub(crate) mod key_lists;
pub(crate) mod scope;
pub(crate) mod wrapped;

use wadi_template::{ExecError, Fault};

use crate::explain::problem::{Finding, limits};
use crate::explain::template::syntax::names;
use crate::explain::template::view::PassView;

/// An error in running a template, by its deepest cause that shows.
pub(crate) fn explain(view: PassView<'_>, error: &ExecError) -> Finding {
    let (span, cause) = (error.span, fields::cause_of_nothing(view, error).or_else(|| wrapped::explain(view, error)));
    cause.unwrap_or_else(|| match &error.fault {
        Fault::Limit(limit) => limits::exceeded(*limit, span, view.template.dialect),
        Fault::Call { .. } => calls::explain(view, error),
        Fault::CannotRange { .. } | Fault::CountWithIndex { .. } | Fault::CannotPrint { .. } => {
            iteration::explain(view, error)
        }
        Fault::NoField { .. }
        | Fault::UnexportedField { .. }
        | Fault::NilReceiver { .. }
        | Fault::NilMethod { .. }
        | Fault::NoEntry { .. } => fields::explain(view, error),
        Fault::UndefinedVariable { .. } => names::variable(view.template, span),
        Fault::UndefinedTemplate { name } => scope::undefined_template(view, span, &name.lossy()),
        _ => arguments::explain(view, error),
    })
}
