//! Repairs of HCL that keep its layout.

use wadi_hcl::{Span, Value};
use wadi_jobspec::Section;
use wadi_scenario::PatchOperation;
use wadi_stores::pointer::Token;

use super::Repair;
use super::words::code;
use crate::source::span_of;

const INDENT: &str = "  ";

fn indentation(line: &str) -> &str {
    &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
}

/// Puts `new` in the place of the first `old` within a span.
pub(crate) fn rename(span: &Span, old: &str, new: &str) -> Option<Repair> {
    let start = span.start + span.text().find(old)?;
    Some(Repair::using(wadi_template::Span::new(start, start + old.len()), new))
}

pub(crate) fn add_file(name: &str, text: &str) -> Repair {
    let created = PatchOperation::Add { path: format!("/files/{}", Token(name)), value: text.into() };
    Repair::new(format!("Add the file {}", code(name))).patch([created])
}

/// Adds lines at the top of the block whose `body`, braces included, is given. JSON gets no such edit.
pub(crate) fn add_lines(repair: Repair, body: &Span, lines: &[&str]) -> Option<Repair> {
    if wadi_jobspec::is_json(body.source.text()) {
        return None;
    }
    let (inside, outer) = (body.text().strip_prefix('{')?, indentation(body.source.line_at(body.start).1));
    let laid_out = |indent: &str, end: &str| {
        lines.iter().map(|line| [if line.is_empty() { "" } else { indent }, line, end].concat()).collect::<String>()
    };
    let deeper = [outer, INDENT].concat();
    let Some((first, rest)) = inside.split_once('\n') else {
        let only = inside.strip_suffix('}')?.trim();
        let kept = if only.is_empty() { String::new() } else { format!("{deeper}{only}\n") };
        return Some(repair.replace(span_of(body), format!("{{\n{}{kept}{outer}}}", laid_out(&deeper, "\n"))));
    };
    let next =
        rest.lines().find(|line| !line.trim().is_empty()).map(indentation).filter(|indent| indent.len() > outer.len());
    let end = if first.ends_with('\r') { "\r\n" } else { "\n" };
    Some(repair.insert(body.end - rest.len(), laid_out(next.unwrap_or(&deeper), end)))
}

/// Gives string arguments of a block new values, and adds those that it lacks.
pub(crate) fn set_strings(mut repair: Repair, section: &Section, values: &[(&str, &str)]) -> Option<Repair> {
    let mut added = Vec::new();
    for (name, text) in values {
        let value = Value::from(*text).to_string();
        match section.argument(name) {
            Some(argument) => repair = repair.replace(span_of(argument.attribute.expr.span()), value),
            None => added.push(format!("{name} = {value}")),
        }
    }
    if added.is_empty() {
        return Some(repair);
    }
    add_lines(repair, section.block.body.span(), &added.iter().map(String::as_str).collect::<Vec<_>>())
}

pub(crate) fn grant_vault(task_body: &Span) -> Option<Repair> {
    add_lines(Repair::new("Add `vault {}` to the task"), task_body, &["vault {}", ""])
}
