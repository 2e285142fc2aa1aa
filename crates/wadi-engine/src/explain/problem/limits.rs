//! Where Wadi cannot tell what Nomad would do.

use wadi_scenario::PatchOperation;
use wadi_template::{Limit, Span};

use super::{Finding, Repair, problems};
use crate::dialect::Dialect;

problems! {
    /// Wadi cannot work out what this read or call gives, and never invents data. Add a mock answer for it.
    pub(crate) MOCK_MISSING = "mock-missing", template("{{ range caRoots }}{{ .Name }}{{ end }}");

    /// The render needs more time, memory or depth than [Wadi's limits](limits.md) allow. Nomad has no such limits, and would
    /// hang or run out of memory on most templates that reach them.
    pub(crate) LIMIT_EXCEEDED = "limit-exceeded", template(r#"{{ define "a" }}{{ template "a" }}{{ end }}{{ template "a" }}"#);
}

pub(crate) fn mock_missing(span: Span, what: &str, pointer: String, blank: Vec<PatchOperation>) -> Finding {
    let help = format!("Wadi cannot work out this answer from the mock stores, and it invents none. Add {what}.");
    let repair = Repair::new("Add a placeholder").patch(blank);
    MOCK_MISSING
        .at(span, "There is no mock answer for this", help)
        .absent(what.replace('`', ""))
        .pointer(pointer)
        .repair(repair)
}

pub(crate) fn exceeded(limit: Limit, span: Span, dialect: &Dialect) -> Finding {
    let cause = match limit {
        Limit::Steps => "Look for a loop that runs far longer than meant, or for costly work inside one.",
        Limit::Text | Limit::Items | Limit::Memory => {
            "Look for a value that grows with every turn of a loop, or for a count that is too large."
        }
        Limit::Nesting => "Look for a map that holds itself, or flatten what is nested so deeply.",
        Limit::CallDepth => "Look for a template that calls itself with nothing to stop it.",
        Limit::Source => "Split it into several templates.",
    };
    LIMIT_EXCEEDED.at(
        span,
        format!("Wadi stopped at {limit}"),
        format!("This is a limit of Wadi's, not an error of {}'s. {cause}", dialect.words.tool),
    )
}
