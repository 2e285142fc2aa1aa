//! Errors that come only from data not having been fetched yet.

use wadi_reads::ReadState;
use wadi_template::syntax::{Keyword, Node, Term};
use wadi_template::{ExecError, Fault, Span};

use crate::explain::problem::words::code;
use crate::explain::problem::{Finding, Repair, problems};
use crate::explain::template::view::outline::{Purpose, extent};
use crate::explain::template::view::values::shown;
use crate::explain::template::view::{PassView, Site};
use crate::run::template::is_wadis_own;

problems! {
    /// Nomad first runs a template with nothing fetched, to learn what it reads. `nomadVar` and `secret` then give nil, and a
    /// field of that fails, although the data exists. `with` skips its body until the data is there.
    FIELD = "first-pass-nil", template(r#"{{ $v := nomadVar "nomad/jobs/example" }}{{ $v.user }}"#);

    /// On the first pass every list and map from a store is empty, so `index`, `slice` and `len` can fail on it.
    INDEX = "first-pass-index", template(r#"{{ (index (service "web") 0).Address }}"#);

    /// On the first pass `nomadVar` gives a nil pointer, which `range` cannot walk.
    RANGE = "first-pass-range", template(r#"{{ range nomadVar "nomad/jobs/example" }}{{ .Key }} {{ end }}"#);

    /// On the first pass a key is empty and a list has no length, so dividing by either divides by zero.
    DIVISION = "first-pass-division", template(r#"{{ 100 | divide (service "web" | len) }}"#);

    /// On the first pass a function is given an empty value where it needs a real one.
    ARGUMENT = "first-pass-argument", template(r#"{{ (secret "kv/app").Data.user | toUpper }}"#);
}

pub(crate) fn explain(view: PassView<'_>, error: &ExecError) -> Option<Finding> {
    let site = view.outline.blamed(error.span)?;
    let (call, read) = unfetched_source(view, site)?;
    let kind = match &error.fault {
        Fault::NilReceiver { .. } | Fault::NilMethod { .. } | Fault::NoEntry { .. } => FIELD,
        Fault::CannotRange { value } if value.is_nil() => RANGE,
        Fault::Call { function, .. } if ["index", "slice", "len"].contains(&function.name) => INDEX,
        Fault::Call { function, .. } if ["divide", "modulo", "div", "mod", "divf"].contains(&function.name) => DIVISION,
        Fault::Call { .. } | Fault::NoValue { .. } | Fault::NilPointerArgument { .. } => ARGUMENT,
        Fault::WrongType { value, .. } if value.is_nil() => ARGUMENT,
        _ => return None,
    };
    if is_wadis_own(error) {
        return None;
    }
    let arrives = view.problem(read).is_none();
    let reader = code(view.callee(call)?);
    let help = format!(
        "Nomad first runs a template with nothing fetched, to learn what it reads. {reader} then gives {}, and an error in \
         any pass kills the task{}. Put this part inside `with` or `if`, so that it is skipped until the data is there.",
        shown(&read.value),
        if arrives { " although the data exists" } else { "" },
    );
    let span = if kind == FIELD { site.operand.span } else { error.span };
    let finding = kind.at(span, format!("{reader} has no data yet on the first pass"), help);
    Some(
        finding
            .related("The data is read here", read.span)
            .repair(with_declaration(view, call))
            .repair(around(view, site, call)),
    )
}

/// The read that the site depends on and that had no data. It may be what sends execution into an `else`.
fn unfetched_source<'a>(view: PassView<'a>, site: Site<'a>) -> Option<(Site<'a>, &'a wadi_reads::Read)> {
    let conditions =
        view.outline.outwards(site.body).filter_map(|body| view.outline.result(&body.block?.arms[0].head.pipeline));
    let mut sources = std::iter::once(site).chain(conditions).flat_map(|start| view.outline.upstream(start));
    sources.find_map(|call| Some((call, view.read(call).filter(|read| read.state != ReadState::Received)?)))
}

/// From the node at `first` of a body, through the last one that needs a variable declared among them.
fn dependent_nodes(view: PassView<'_>, body: usize, first: usize) -> Span {
    let nodes = view.outline.bodies[body].nodes;
    let mut span = extent(&nodes[first]);
    for declaration in view.outline.declarations.iter().filter(|declaration| declaration.body == body) {
        if let Some(last_use) =
            declaration.last_use.filter(|used| span.contains(declaration.tag) && used.end > span.end)
        {
            let holder = nodes.partition_point(|node| extent(node).end < last_use.end);
            span.end = nodes.get(holder).map_or(span.end, |node| extent(node).end);
        }
    }
    span
}

/// The opening and closing tags of a new block around `span`, which trim as its first and last tags do.
fn tags_around(view: PassView<'_>, span: Span, head: &str) -> (String, String) {
    let (delimiters, text) = (view.template.delimiters(), view.of(span));
    let dash = |trims: bool| if trims { "-" } else { "" };
    let before = dash(text[delimiters.left.len()..].starts_with('-'));
    let after = dash(text[..text.len() - delimiters.right.len()].ends_with('-'));
    (
        format!("{}{before} {head} {}", delimiters.left, delimiters.right),
        format!("{} end {after}{}", delimiters.left, delimiters.right),
    )
}

fn uses_outer_dot(view: PassView<'_>, span: Span, body: usize) -> bool {
    let depth = view.outline.dot_setters(body).count();
    let is_outer_dot = |site: &Site<'_>| {
        matches!(site.operand.term, Term::Dot) && view.outline.dot_setters(site.body).count() == depth
    };
    view.outline.sites.iter().any(|site| span.contains(site.operand.span) && is_outer_dot(site))
}

/// Turns `{{ $v := read }}` into `{{ with $v := read }}`, with its `end` after the variable's last use.
fn with_declaration(view: PassView<'_>, call: Site<'_>) -> Option<Repair> {
    if call.purpose != Purpose::Variable || call.pipeline.assigns || !call.is_last() {
        return None;
    }
    let span = dependent_nodes(view, call.body, call.node);
    let keyword = if uses_outer_dot(view, span, call.body) { "if" } else { "with" };
    let title = format!("Use {}", code(format!("{keyword} {}", view.of(call.pipeline.span))));
    Some(
        Repair::new(title)
            .insert(call.pipeline.span.start, format!("{keyword} "))
            .insert(span.end, tags_around(view, span, "").1),
    )
}

/// Puts the failing action, and what depends on it, in a block that waits for the read.
fn around(view: PassView<'_>, site: Site<'_>, call: Site<'_>) -> Option<Repair> {
    // An error in an `else` is cured by skipping the whole block, whose head holds the read.
    let holder = view.outline.bodies[call.body].nodes.get(call.node)?;
    let is_in_own_block = matches!(holder, Node::Block(_))
        && extent(holder).contains(site.tag)
        && call.purpose != Purpose::Block(Keyword::Range);
    let site = if is_in_own_block { call } else { site };
    let span = dependent_nodes(view, site.body, site.node);
    let read = Span::new(
        call.span().start,
        if call.operand.fields.is_empty() { call.span().end } else { call.operand.term_span().end },
    );
    let written = if let Purpose::Group(group) = call.purpose
        && call.is_last()
    {
        view.outline.sites[group].operand.term_span()
    } else {
        read
    };
    let is_inside = span.contains(written) && site.tag == call.tag && !uses_outer_dot(view, span, site.body);
    let head = format!("{} {}", if is_inside { "with" } else { "if" }, view.of(read));
    let (open, close) = tags_around(view, span, &head);
    let repair = Repair::new(format!("Put it inside {}", code(&head))).wrap(span, open, close);
    Some(if is_inside {
        repair.replace(written, if view.template.text()[written.end..].starts_with('.') { "" } else { "." })
    } else {
        repair
    })
}
