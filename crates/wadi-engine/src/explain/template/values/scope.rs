//! Which dot, variable or template a name stands for.

use wadi_template::Span;
use wadi_template::strconv::quote;
use wadi_template::syntax::{Node, Term};

use crate::explain::problem::words::{code, did_you_mean, nearest};
use crate::explain::problem::{Finding, MAX_PER_CHECK, Repair, problems};
use crate::explain::template::syntax::foreign;
use crate::explain::template::view::outline::{Declaration, Purpose};
use crate::explain::template::view::values::member;
use crate::explain::template::view::{PassView, Site};

problems! {
    /// Inside `range` and `with`, the dot is the new value. An outer one needs a variable, since Nomad leaves `$` empty.
    CHANGED_DOT = "dot-changed", template(r#"{{ with nomadVar "nomad/jobs/example" }}{{ range split "," .csv.Value }}{{ .user }}{{ end }}{{ end }}"#);

    /// Nomad gives a template no data: outside `with` and `range`, the dot and `$` are empty.
    NO_ROOT_DATA = "no-root-data", template("{{ .TIER }}");

    /// `:=` inside a block makes a new variable, which ends with the block. `=` changes the outer one.
    SHADOWED = "shadowed-variable", template(r#"{{ $level := "warn" }}{{ if true }}{{ $level := "debug" }}{{ end }}{{ $level }}"#);

    /// No `define` or `block` in the same text has this name. Each `template` block of a task stands alone.
    UNDEFINED_TEMPLATE = "undefined-template", template(r#"{{ define "header" }}a{{ end }}{{ template "heder" }}"#);
}

/// The site takes a field of the dot or of `$`, and the dot of a block further out has that field.
pub(crate) fn changed_dot<'a>(view: PassView<'a>, site: Site<'a>, name: &str) -> Option<Finding> {
    let inner_blocks = match site.operand.term {
        Term::Dot => 1,
        Term::Variable(_) if site.declaration.is_none() => 0,
        _ => return None,
    };
    let mut outer = view.outline.dot_setters(site.body).skip(inner_blocks);
    let (_, arm) =
        outer.find(|(keyword, arm)| view.dot_in(*keyword, arm).is_some_and(|dot| member(&dot, name).is_some()))?;
    let pipeline = &arm.head.pipeline;
    let variable = pipeline
        .variables
        .last()
        .map_or_else(|| view.fresh_variable("outer"), |variable| view.of(variable.span).into());
    let declaration = if pipeline.variables.is_empty() { format!("{variable} := ") } else { String::new() };
    let repair = Repair::new(format!("Use {}", code(format!("{variable}.{name}"))))
        .insert(pipeline.span.start, declaration)
        .replace(site.operand.term_span(), variable);
    let help = view.template.dialect.words.changed_dot;
    let finding = CHANGED_DOT.at(
        site.operand.span,
        format!("{} belongs to the dot of an outer block", code(format!(".{name}"))),
        help,
    );
    Some(finding.related("That dot is set here", pipeline.span).repair(repair))
}

/// The site reads the dot or `$` where Nomad has put nothing in it.
pub(crate) fn root_data<'a>(view: PassView<'a>, site: Site<'a>) -> Option<Finding> {
    // Only a task's template is given no data.
    if !view.outline.reads_root(site) || view.template.run().is_none() {
        return None;
    }
    let (span, named) = (site.operand.span, code(view.of(site.operand.span)));
    if view.outline.bodies[site.body].in_definition {
        let help = "Inside a `define`, the dot is what the `template` action passes after the name, as in `template \"name\" .`.";
        let title = format!("{named} is empty, as this template is given no data");
        return Some(NO_ROOT_DATA.at(span, title, help).repair(pass_dot(view)));
    }
    let name = site.operand.fields.last().map(|field| field.name()).unwrap_or_default();
    if let Some(finding) = site.operand.fields.first().and_then(|first| changed_dot(view, site, first.name())) {
        return Some(finding);
    }
    let is_set = view.template.env().contains_key(name);
    if !is_set && !name.is_empty() && !foreign::uses_nomad(view.template) {
        let title = format!("{named} is empty, and seems to be meant for another tool");
        return Some(foreign::finding(view.template, span, title));
    }
    let call = format!("env {}", quote(name));
    let from_env = is_set.then(|| Repair::new(format!("Use {}", code(&call))).replace(span, site.in_its_place(&call)));
    let quoted = if name.is_empty() { Vec::new() } else { foreign::repairs(view.template, span) };
    let help = "Nomad passes no data to a template. The dot is empty outside `with` and `range`, and `$` is always empty. Functions such \
                as `env`, `key` and `nomadVar` fetch values.";
    Some(NO_ROOT_DATA.at(span, format!("{named} is empty here"), help).repair(from_env).repairs(quoted))
}

/// Gives the dot to each `template` action that passes nothing.
fn pass_dot(view: PassView<'_>) -> Repair {
    let nodes = view.outline.bodies.iter().flat_map(|body| body.nodes);
    nodes.fold(Repair::new("Pass the dot to the template"), |repair, node| match node {
        Node::Call(call) if call.pipeline.is_none() => repair.insert(call.name_span.end, " ."),
        _ => repair,
    })
}

pub(crate) fn shadowing(view: PassView<'_>) -> impl Iterator<Item = Finding> {
    view.outline.declarations.iter().filter_map(move |inner| shadow(view, inner)).take(MAX_PER_CHECK)
}

fn shadow<'a>(view: PassView<'a>, inner: &Declaration<'a>) -> Option<Finding> {
    let hidden = inner.hides?;
    let outer = &view.outline.declarations[hidden];
    let block = view.outline.bodies[inner.body]
        .block
        .filter(|_| inner.purpose == Purpose::Variable && outer.body != inner.body)?;
    let is_read_after = outer.last_use.is_some_and(|used| used.start > block.end.start);
    if !is_read_after && inner.last_use.is_some() {
        return None;
    }
    let builds_on_outer = view.outline.sites_of(inner).any(|site| site.declaration == Some(hidden));
    let (span, name) = (inner.variable.span, code(view.of(inner.variable.span)));
    let sign = span.end + view.template.text()[span.end..].find(":=")?;
    let help = format!(
        "`:=` makes a second {name}, which ends with this block and leaves the outer one as it was. `=` changes the outer one."
    );
    let finding = SHADOWED.at(Span::new(span.start, sign + 2), format!("This {name} hides the outer one"), help);
    let repair = Repair::new("Assign with `=`").replace(Span::new(sign, sign + 1), "");
    Some(
        finding
            .sure(inner.last_use.is_none() || builds_on_outer)
            .related("The outer one is declared here", outer.variable.span)
            .repair(repair),
    )
}

pub(crate) fn undefined_template(view: PassView<'_>, span: Span, name: &str) -> Finding {
    let meant = nearest(name, view.templates.iter().map(|template| template.name.lossy()));
    let help = format!("{}{}", view.template.dialect.words.definitions_in_reach, did_you_mean(meant.as_ref()));
    let repair = meant.map(|meant| Repair::new(format!("Use {}", code(&meant))).replace(span, quote(&*meant)));
    UNDEFINED_TEMPLATE.at(span, format!("No template is called {}", code(name)), help).repair(repair)
}
