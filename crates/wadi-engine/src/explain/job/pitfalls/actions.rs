//! A template's actions in parts of a jobspec that are never rendered.

use wadi_hcl::{Span, Text};

use super::task::PlacedTask;
use crate::dialect::Dialect;
use crate::explain::problem::words::code;
use crate::explain::problem::{Finding, Repair, hcl_edits, problems};
use crate::source::{loose, span_of};

problems! {
    /// Only the text of a `template` block is rendered. An action in `env`, `meta`, `config` or a service's tags reaches
    /// the task as it is written.
    NOT_RENDERED = "action-outside-template", job_group("", "", "env {\nNAME = \"{{ key \\\"app/name\\\" }}\"\n}");
}

const ONLY_TEMPLATES: &str = "Nomad renders `{{ }}` only in the text of a `template` block.";

pub(super) fn check(placed: PlacedTask<'_>) -> Vec<Finding> {
    let (section, mut found) = (&placed.task.section, Vec::new());
    for (name, text, entry) in section.pairs("env") {
        let help = format!("{ONLY_TEMPLATES} A block with `env = true` sets environment variables from its output.");
        let moved = || section.child("env").and_then(|_| into_template(name, text, &entry, section.block.body.span()));
        found.extend(unrendered(text, &help).map(|finding| finding.repair(moved())));
    }
    let of_group = if placed.is_first() { placed.group.blocks(&["service"]) } else { Vec::new() };
    let tags = section.children("service").map(AsRef::as_ref).chain(of_group).flat_map(|service| service.texts("tags"));
    let meta = section.pairs("meta").into_iter().map(|(_, text, _)| text.clone());
    let config = ["image", "command", "args", "entrypoint", "volumes"].into_iter().flat_map(|name| placed.config(name));
    let help = format!("{ONLY_TEMPLATES} Set a variable in a block with `env = true`, and write `${{NAME}}` here.");
    found.extend(config.chain(tags).chain(meta).filter_map(|text| unrendered(&text, &help)));
    found
}

/// Other programs use `{{ }}` too, so only an action that calls one of Nomad's own functions counts.
fn unrendered(text: &Text, help: &str) -> Option<Finding> {
    let dialect = text.contains("{{").then(Dialect::nomad)?;
    let is_nomads =
        |tag: &loose::Tag| loose::names(tag.inside.of(text)).into_iter().any(|name| dialect.is_particular(name));
    let tag = loose::tags(text, dialect.delimiters).find(is_nomads)?;
    Some(NOT_RENDERED.in_hcl(
        &text.locate(tag.whole.range())?,
        format!("{} is never rendered here", code(tag.whole.of(text))),
        help,
    ))
}

/// Moves an `entry` of the `env` block into a template of its own.
fn into_template(name: &str, text: &Text, entry: &Span, task_body: &Span) -> Option<Repair> {
    let (destination, variable) =
        (format!("  destination = \"secrets/{}.env\"", name.to_lowercase()), format!("{name}={}", text.as_str()));
    let lines = [
        "template {",
        &destination,
        "  env         = true",
        "  data        = <<-EOT",
        &format!("    {variable}"),
        "  EOT",
        "}",
        "",
    ];
    let repair = Repair::new("Move it to a template with `env = true`").replace(span_of(entry), "");
    hcl_edits::add_lines(repair, task_body, &lines).filter(|_| !text.contains(['\n', '$', '%']))
}
