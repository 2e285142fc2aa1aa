//! Operators between their operands, which Go templates do not have.

use wadi_template::Span;
use wadi_template::limits::MAX_NESTING;

use super::Broken;
use crate::explain::problem::{Finding, Repair, problems};
use crate::explain::template::view::WrittenTemplate;
use crate::source::loose;
use crate::source::loose::{grouped, span_of, words};

problems! {
    /// Go templates have no operators. `eq`, `lt`, `and`, `add` and the rest are functions, and come first.
    INFIX_OPERATOR = "infix-operator", template(r#"{{ if env "TIER" == "prod" }}live{{ end }}"#);
}

/// Operators from the loosest to the tightest, each with its function. Some of those take their operands reversed.
const LEVELS: [&[(&str, &str)]; 5] = [
    &[("||", "or"), ("or", "or")],
    &[("&&", "and"), ("and", "and")],
    &[
        ("==", "eq"),
        ("===", "eq"),
        ("=", "eq"),
        ("!=", "ne"),
        ("<", "lt"),
        ("<=", "le"),
        (">", "gt"),
        (">=", "ge"),
        ("eq", "eq"),
        ("ne", "ne"),
        ("lt", "lt"),
        ("le", "le"),
        ("gt", "gt"),
        ("ge", "ge"),
    ],
    &[("+", "add"), ("-", "subtract")],
    &[("*", "multiply"), ("/", "divide"), ("%", "modulo")],
];
const REVERSED: [&str; 3] = ["subtract", "divide", "modulo"];

pub(super) fn explain(broken: &Broken<'_>) -> Option<Finding> {
    broken.stumble()?;
    infix(broken.template, span_of(loose::expression(broken.inside()), broken.template.text()))
}

/// An expression with an operator between its operands.
pub(crate) fn infix(template: WrittenTemplate<'_>, expression: Span) -> Option<Finding> {
    let written = words(template.of(expression));
    let rewritten = prefix_form(&written, 0);
    let help = "Go templates have no operators. The function comes first and its operands follow, as in `eq $a $b`.";
    (rewritten != written.join(" ")).then(|| {
        let repair = Repair::using(expression, rewritten);
        INFIX_OPERATOR.at(expression, "An operator cannot stand between its operands", help).repair(repair)
    })
}

fn prefix_form(written: &[&str], depth: usize) -> String {
    if depth > MAX_NESTING / 4 {
        return written.join(" ");
    }
    let operand = |part: &[&str]| grouped(&prefix_form(part, depth + 1));
    for level in LEVELS {
        let function_at =
            |index: usize| level.iter().find(|(operator, _)| *operator == written[index] && written[index - 1] != "|");
        if let Some((index, (_, function))) =
            (1..written.len().saturating_sub(1)).rev().find_map(|index| Some((index, function_at(index)?)))
        {
            let (left, right) = (operand(&written[..index]), operand(&written[index + 1..]));
            return match *function {
                "add" if left.starts_with('"') || right.starts_with('"') => format!("print {left} {right}"),
                _ if REVERSED.contains(function) => format!("{function} {right} {left}"),
                _ => format!("{function} {left} {right}"),
            };
        }
    }
    if let Some(negated) = written.first().and_then(|first| first.strip_prefix('!')) {
        let rest: Vec<_> =
            std::iter::once(negated).chain(written[1..].iter().copied()).filter(|word| !word.is_empty()).collect();
        return format!("not {}", operand(&rest));
    }
    let inside_group = |word: &str| {
        let (inner, fields) = word.strip_prefix('(')?.rsplit_once(')')?;
        let inner = words(inner);
        let rewritten = prefix_form(&inner, depth + 1);
        (rewritten != inner.join(" ")).then(|| format!("({rewritten}){fields}"))
    };
    written.iter().map(|word| inside_group(word).unwrap_or_else(|| (*word).into())).collect::<Vec<_>>().join(" ")
}
