//! The tables as an editor shows them.

use wadi_scenario::Target;

use super::{DRIVERS, Layout};

/// A block or an argument that may stand in some place.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Term {
    pub name: &'static str,
    /// The type of an argument's value. A block has none.
    pub ty: Option<String>,
    pub has_label: bool,
    pub is_required: bool,
    /// Whether it may stand in one block more than once.
    pub repeats: bool,
    pub default: Option<&'static str>,
    /// The values that an argument takes, if there are only a few.
    pub choices: &'static [&'static str],
    pub help: &'static str,
}

/// What may stand in the innermost of some blocks, which are given by type and label from the outside in.
///
/// `driver` is that of the task among them.
pub fn terms_in(blocks: &[(&str, &str)], driver: &str, target: Target) -> Vec<Term> {
    // The layout that a `dynamic` block's `content` has.
    let (mut at, mut made) = ("file", "");
    let mut is_in_config = false;
    for (name, label) in blocks {
        let child = |name| Layout::named(at).and_then(|layout| layout.child(name)).map_or("", |child| child.layout);
        at = match (at, *name) {
            ("task", "config") if DRIVERS.contains(&driver) => {
                is_in_config = true;
                driver
            }
            ("dynamic", "content") => made,
            (_, "dynamic") if !is_in_config => {
                made = child(label);
                "dynamic"
            }
            (_, name) => child(name),
        };
    }
    let Some(layout) = Layout::named(at) else { return Vec::new() };
    let takes_dynamic = !is_in_config && !layout.children.is_empty() && !["file", "variable", "dynamic"].contains(&at);
    let dynamic = Layout::named("dynamic").filter(|_| takes_dynamic);
    let dynamic =
        dynamic.map(|it| Term { name: "dynamic", has_label: true, repeats: true, help: it.help, ..Term::default() });
    of_layout(layout, target).into_iter().chain(dynamic).collect()
}

pub(super) fn of_layout(layout: &'static Layout, target: Target) -> Vec<Term> {
    let names = layout.names_on(target);
    let arguments = layout.arguments.iter().zip(&layout.rules).map(|(name, rule)| Term {
        name,
        ty: Some(match rule.kind {
            "duration" | "type" => rule.kind.to_owned(),
            "maps" => "map(string)".to_owned(),
            "number_maps" => "map(number)".to_owned(),
            _ => rule.ty().to_string(),
        }),
        is_required: names.required.contains(name),
        default: rule.default,
        choices: &rule.choices,
        help: rule.help,
        ..Term::default()
    });
    let blocks = layout.block_types().iter().zip(&layout.children).map(|((name, labels), child)| Term {
        name,
        has_label: !labels.is_empty(),
        repeats: child.repeats,
        help: Layout::named(child.layout).filter(|_| child.help.is_empty()).map_or(child.help, |inner| inner.help),
        ..Term::default()
    });
    let is_taken = |term: &Term| {
        names.arguments.contains(&term.name) || names.block_types().iter().any(|(name, _)| *name == term.name)
    };
    arguments.chain(blocks).filter(is_taken).collect()
}
