//! HCL's errors in the words of older releases. Only the messages change, so an explanation keeps the better place.

use wadi_hcl::{Error, ErrorKind, Source};
use wadi_scenario::{Change, Target};

use crate::{ProblemKind, Rejection, is_json};

const NO_ELEMENT: &str = "The given key does not identify an element in this collection value.";

pub(crate) fn reword(mut rejection: Rejection, target: Target) -> Rejection {
    for problem in &mut rejection.problems {
        if let ProblemKind::Hcl(error) = &problem.kind
            && let Some(early) = early_form(error, target)
        {
            problem.message = early.to_string();
        }
        reword_types(&mut problem.message, target);
    }
    Rejection::new(rejection.problems)
}

/// Takes `, but have TYPE` out of a message, for a target that does not say it.
pub(crate) fn reword_types(message: &mut String, target: Target) {
    const REQUIRED: &str = " required";
    while let Some(at) = message.find(" required, but have ").filter(|_| !target.has(Change::FoundTypeInHclErrors)) {
        let start = at + REQUIRED.len();
        let after = message[start + 1..].trim_start_matches(|next: char| next.is_ascii_lowercase() || next == ' ');
        message.replace_range(start..message.len() - after.len(), "");
    }
}

/// The error of a text that only an older parser refuses.
pub(crate) fn refused_syntax(name: &str, text: &str, target: Target) -> Option<Error> {
    let may_differ = !target.has(Change::HclWording) && text.contains("::") && !is_json(text);
    may_differ.then(|| wadi_hcl::early_syntax_error(&Source::new(name, text)))?
}

fn early_form(error: &Error, target: Target) -> Option<Error> {
    let (span, detail, mut early) = (error.span.as_ref()?, &error.detail, error.clone());
    let says = |parts: &[&str]| parts.iter().any(|part| detail.contains(part));
    early.detail = match (error.summary.as_str(), &error.kind) {
        ("Unsuitable value", _) if !target.has(Change::NullDurationWording) => {
            early.summary += " type";
            "Unsuitable value: expected a string but found {{{}}}".into()
        }
        _ if target.has(Change::HclWording) => return None,
        _ if error.is_syntax() => {
            return wadi_hcl::early_syntax_error(&span.source).filter(|_| !is_json(span.source.text()));
        }
        ("Invalid index", _) if says(&["greater than", "negative", "no elements", "An object only"]) => {
            NO_ELEMENT.into()
        }
        ("Unsupported attribute", _) if says(&["Can't access"]) => "This value does not have any attributes.".into(),
        (_, ErrorKind::WrongType { expected, actual }) if says(&["consistent types"]) => format!(
            "The true and false result expressions must have consistent types. The given expressions are {} and {}, \
             respectively.",
            expected.friendly_name(),
            actual.friendly_name()
        ),
        (_, ErrorKind::TypeExpression) if span.text() == "optional" => {
            early.span =
                Some(span.source.span(span.start..span.start + call_length(&span.source.text()[span.start..])?));
            "Keyword \"optional\" is not a valid type constructor.".into()
        }
        _ => return None,
    };
    Some(early)
}

/// Up to the parenthesis that closes the first one.
fn call_length(text: &str) -> Option<usize> {
    let mut depth = 0_usize;
    let close = text.bytes().position(|byte| {
        depth = (depth + usize::from(byte == b'(')).saturating_sub(usize::from(byte == b')'));
        byte == b')' && depth == 0
    });
    close.map(|close| close + 1)
}
