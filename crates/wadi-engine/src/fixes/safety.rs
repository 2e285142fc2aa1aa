//! Which fixes can be made without a review.

use wadi_scenario::Diagnostic;

/// The problems whose first fix only writes what the author plainly meant. A fix that invents a value, removes something,
/// guesses from the mock data or picks one of two readings is not safe, and neither is that of a code not listed here.
pub(crate) const MEANING_KEPT: &[&str] = &[
    "argument-syntax",
    "bad-escape",
    "block-or-argument",
    "bracket-index",
    "comment-syntax",
    "dash-in-name",
    "dot-changed",
    "dot-in-name",
    "env-value-breaks-quoting",
    "env-value-cut",
    "env-value-newline",
    "first-pass-argument",
    "first-pass-division",
    "first-pass-index",
    "first-pass-nil",
    "first-pass-range",
    "float-printed-with-exponent",
    "hcl-unknown-function",
    "incomparable-types",
    "infix-operator",
    "json-number-compared",
    "json-number-passed",
    "json-text-not-parsed",
    "key-list-used-as-map",
    "kv1-has-no-data",
    "kv2-fields-under-data",
    "loop-syntax",
    "missing-parentheses",
    "missing-sprig-prefix",
    "nested-action",
    "nomad-var-item-compared",
    "nomad-var-item-not-number",
    "nomad-var-item-not-string",
    "nomad-var-item-serialized",
    "nomad-var-items-at-top",
    "old-pack-syntax",
    "pack-context-needed",
    "text-as-number",
    "trim-marker-spacing",
    "undefined-variable",
    "unknown-argument",
    "unknown-field",
    "unknown-function",
    "unquoted-string",
    "wrong-argument-type",
    "wrong-quotes",
];

pub(super) fn mark(diagnostic: &mut Diagnostic) {
    let only_edits = diagnostic.fixes.first().is_some_and(|fix| fix.patch.is_empty());
    if only_edits && MEANING_KEPT.contains(&diagnostic.code.as_str()) {
        diagnostic.safe_fixes = vec![0];
    }
}
