//! Actions that are meant for another tool, which reads the file after Nomad.

use wadi_template::Span;
use wadi_template::strconv::quote;
use wadi_template::syntax::{Keyword, Mistake};

use super::Broken;
use crate::explain::problem::words::code;
use crate::explain::problem::{Finding, Repair, problems};
use crate::explain::template::view::WrittenTemplate;
use crate::source::loose;

problems! {
    /// Prometheus, Alertmanager, Traefik, Docker and others also use `{{ }}`. Nomad evaluates those actions first, unless they
    /// are quoted or the `template` block has other delimiters.
    FOREIGN_TEMPLATE = "foreign-template", template(r#"summary: "{{ $labels.instance }} is down""#);
}

/// The variables that Prometheus gives an alert's template.
const ALERT_VARIABLES: [&str; 4] = ["$labels", "$value", "$externalLabels", "$externalURL"];

pub(super) fn explain(broken: &Broken<'_>) -> Option<Finding> {
    let is_foreign = match broken.mistake {
        Mistake::UndefinedVariable => {
            ALERT_VARIABLES.contains(&broken.text()) && !declares(broken.template, broken.text())
        }
        Mistake::UndefinedFunction => {
            let is_own = super::names::meant_function(broken.template.dialect, broken.text()).is_some()
                || super::names::meant_otherwise(broken).is_some();
            !is_own
                && loose::words(broken.inside()).iter().all(|word| !word.starts_with('"'))
                && !uses_nomad(broken.template)
        }
        _ => false,
    };
    is_foreign.then(|| {
        finding(broken.template, broken.span, format!("{} seems to be meant for another tool", code(broken.text())))
    })
}

pub(crate) fn finding(template: WrittenTemplate<'_>, span: Span, title: String) -> Finding {
    let tool = template.dialect.words.tool;
    let help = format!(
        "{tool} evaluates every action in the text itself, and knows nothing of the other tool's variables. To leave an \
         action for the program that reads the file, quote it, or give the `template` block other delimiters."
    );
    FOREIGN_TEMPLATE.at(span, title, help).repairs(repairs(template, span))
}

/// The ways to pass on the action at `span`, and others like it, untouched.
pub(crate) fn repairs(template: WrittenTemplate<'_>, span: Span) -> Vec<Repair> {
    let (text, delimiters) = (template.text(), template.delimiters());
    let all = !uses_nomad(template);
    let undeclared: Vec<_> = ALERT_VARIABLES.into_iter().filter(|name| !declares(template, name)).collect();
    let is_foreign = |tag: &loose::Tag| {
        let names = loose::names(template.of(tag.inside));
        let is_control = names.first().is_some_and(|first| Keyword::ALL.iter().any(|keyword| keyword.word() == *first));
        let of_alert = names.iter().any(|name| undeclared.contains(&name.split('.').next().unwrap_or_default()));
        all || !is_control && (of_alert || tag.whole.contains(span))
    };
    let title = if all { "Quote every action" } else { "Quote the other tool's actions" };
    let quoted = loose::tags(text, delimiters).filter(is_foreign).fold(Repair::new(title), |repair, tag| {
        if template.of(tag.whole).contains('`') {
            repair.replace(
                Span::new(tag.whole.start, tag.whole.start + delimiters.left.len()),
                template.tag(&quote(delimiters.left)),
            )
        } else {
            repair.wrap(tag.whole, format!("{}`", delimiters.left), format!("`{}", delimiters.right))
        }
    });
    let redelimited = all.then(|| template.other_delimiters()).flatten();
    redelimited.into_iter().chain([quoted]).collect()
}

fn declares(template: WrittenTemplate<'_>, variable: &str) -> bool {
    let declared_after =
        |(at, _): (usize, _)| template.text()[at + variable.len()..].trim_start().starts_with([':', ',']);
    template.text().match_indices(variable).any(declared_after)
}

/// Whether any action calls a function that only Nomad has.
pub(crate) fn uses_nomad(template: WrittenTemplate<'_>) -> bool {
    let mut tags = loose::tags(template.text(), template.delimiters());
    tags.any(|tag| loose::names(template.of(tag.inside)).into_iter().any(|name| template.dialect.is_particular(name)))
}
