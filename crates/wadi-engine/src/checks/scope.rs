//! Which dot, variable or template a name stands for.

use wadi_template::Span;
use wadi_template::strconv::quote;
use wadi_template::syntax::{Node, Term};

use super::MAX_PER_CHECK;
use super::outline::{Declaration, Purpose, Site};
use super::scene::{Scene, member};
use super::syntax::foreign;
use crate::problem::words::{code, did_you_mean, nearest};
use crate::problem::{Finding, Repair, problems};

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
pub(super) fn changed_dot<'a>(scene: Scene<'a>, site: Site<'a>, name: &str) -> Option<Finding> {
    let inner_blocks = match site.operand.term {
        Term::Dot => 1,
        Term::Variable(_) if site.declaration.is_none() => 0,
        _ => return None,
    };
    let mut outer = scene.outline.dot_setters(site.body).skip(inner_blocks);
    let (_, arm) =
        outer.find(|(keyword, arm)| scene.dot_in(*keyword, arm).is_some_and(|dot| member(&dot, name).is_some()))?;
    let pipeline = &arm.head.pipeline;
    let variable = pipeline
        .variables
        .last()
        .map_or_else(|| scene.fresh_variable("outer"), |variable| scene.of(variable.span).into());
    let declaration = if pipeline.variables.is_empty() { format!("{variable} := ") } else { String::new() };
    let repair = Repair::new(format!("Use {}", code(format!("{variable}.{name}"))))
        .insert(pipeline.span.start, declaration)
        .replace(site.operand.term_span(), variable);
    let help = "Inside `range` and `with`, the dot is the new value, and `$` is no way back, as Nomad leaves it empty. Keep the \
                outer value in a variable.";
    let finding = CHANGED_DOT.at(
        site.operand.span,
        format!("{} belongs to the dot of an outer block", code(format!(".{name}"))),
        help,
    );
    Some(finding.related("That dot is set here", pipeline.span).repair(repair))
}

/// The site reads the dot or `$` where Nomad has put nothing in it.
pub(super) fn root_data<'a>(scene: Scene<'a>, site: Site<'a>) -> Option<Finding> {
    if !scene.outline.reads_root(site) || scene.subject.template.in_pack {
        return None;
    }
    let (span, named) = (site.operand.span, code(scene.of(site.operand.span)));
    if scene.outline.bodies[site.body].in_definition {
        let help = "Inside a `define`, the dot is what the `template` action passes after the name, as in `template \"name\" .`.";
        let title = format!("{named} is empty, as this template is given no data");
        return Some(NO_ROOT_DATA.at(span, title, help).repair(pass_dot(scene)));
    }
    let name = site.operand.fields.last().map(|field| field.name()).unwrap_or_default();
    if let Some(finding) = site.operand.fields.first().and_then(|first| changed_dot(scene, site, first.name())) {
        return Some(finding);
    }
    let is_set = scene.subject.task.env.contains_key(name);
    if !is_set && !name.is_empty() && !foreign::uses_nomad(scene.subject) {
        let title = format!("{named} is empty, and seems to be meant for another tool");
        return Some(foreign::finding(scene.subject, span, title));
    }
    let call = format!("env {}", quote(name));
    let from_env = is_set.then(|| Repair::new(format!("Use {}", code(&call))).replace(span, site.in_its_place(&call)));
    let quoted = if name.is_empty() { Vec::new() } else { foreign::repairs(scene.subject, span) };
    let help = "Nomad gives a template no data, so outside `with` and `range` the dot is empty, and `$` always is. Functions such \
                as `env`, `key` and `nomadVar` fetch values.";
    Some(NO_ROOT_DATA.at(span, format!("{named} is empty here"), help).repair(from_env).repairs(quoted))
}

/// Gives the dot to each `template` action that passes nothing.
fn pass_dot(scene: Scene<'_>) -> Repair {
    let nodes = scene.outline.bodies.iter().flat_map(|body| body.nodes);
    nodes.fold(Repair::new("Pass the dot to the template"), |repair, node| match node {
        Node::Call(call) if call.pipeline.is_none() => repair.insert(call.name_span.end, " ."),
        _ => repair,
    })
}

pub(crate) fn shadowing(scene: Scene<'_>) -> impl Iterator<Item = Finding> {
    scene.outline.declarations.iter().filter_map(move |inner| shadow(scene, inner)).take(MAX_PER_CHECK)
}

fn shadow<'a>(scene: Scene<'a>, inner: &Declaration<'a>) -> Option<Finding> {
    let hidden = inner.hides?;
    let outer = &scene.outline.declarations[hidden];
    let block = scene.outline.bodies[inner.body]
        .block
        .filter(|_| inner.purpose == Purpose::Variable && outer.body != inner.body)?;
    let is_read_after = outer.last_use.is_some_and(|used| used.start > block.end.start);
    if !is_read_after && inner.last_use.is_some() {
        return None;
    }
    let builds_on_outer = scene.outline.sites_of(inner).any(|site| site.declaration == Some(hidden));
    let (span, name) = (inner.variable.span, code(scene.of(inner.variable.span)));
    let sign = span.end + scene.subject.text()[span.end..].find(":=")?;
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

pub(super) fn undefined_template(scene: Scene<'_>, span: Span, name: &str) -> Finding {
    let meant = nearest(name, scene.run.templates.iter().map(|template| template.name.lossy()));
    let help = format!(
        "A template can call only what a `define` in its own text names, not a file or another block.{}",
        did_you_mean(meant.as_ref())
    );
    let repair = meant.map(|meant| Repair::new(format!("Use {}", code(&meant))).replace(span, quote(&*meant)));
    UNDEFINED_TEMPLATE.at(span, format!("No template is called {}", code(name)), help).repair(repair)
}
