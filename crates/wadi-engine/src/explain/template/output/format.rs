//! Output that is not of the format that its destination promises.

use bstr::ByteSlice;
use wadi_functions::{SyntaxError, json, toml, yaml};
use wadi_template::syntax::{Keyword, Node};
use wadi_template::{Span, Write};

use crate::explain::problem::words::code;
use crate::explain::problem::{Code, Finding, Repair, problems};
use crate::explain::template::view::PassView;
use crate::explain::template::view::outline::{Body, extent};

problems! {
    /// The destination ends in `.json`, and the text is not JSON. Nomad writes it all the same, and the task fails on reading it.
    INVALID_JSON = "invalid-json-output", job_writing("local/app.json", r#"[{{ range service "web" }}"{{ .Address }}",{{ end }}]"#);

    /// The destination ends in `.yaml` or `.yml`, and the text is not YAML.
    INVALID_YAML = "invalid-yaml-output", job_writing("local/app.yaml", r#"motd: {{ key "app/motd" }}"#);

    /// The destination ends in `.toml`, and the text is not TOML.
    INVALID_TOML = "invalid-toml-output", job_writing("local/app.toml", r#"name = {{ key "app/name" }}"#);
}

/// Larger output is not checked, which would take longer than rendering it did.
const MAX_CHECKED: usize = 1 << 20;

type Checker = fn(&[u8]) -> Result<(), SyntaxError>;

fn format_of(destination: &str) -> Option<(Code, &'static str, Checker)> {
    Some(match destination.rsplit_once('.')?.1 {
        "json" => (INVALID_JSON, "JSON", json::check),
        "yaml" | "yml" => (INVALID_YAML, "YAML", yaml::check),
        "toml" => (INVALID_TOML, "TOML", |text| toml::check(&text.to_str_lossy())),
        _ => return None,
    })
}

pub(crate) fn is_checked(destination: &str) -> bool {
    format_of(destination).is_some()
}

pub(crate) fn check(view: PassView<'_>) -> Option<Finding> {
    let (output, template) = (&view.pass.output, view.template);
    let (kind, format, check) = format_of(template.destination())?;
    // Text with another tool's placeholders in it is not meant to parse yet.
    let is_final = !template.sets_env()
        && !output.trim_ascii().is_empty()
        && !output.contains_str("{{")
        && !output.contains_str("${");
    let error = (is_final && output.len() <= MAX_CHECKED).then(|| check(output).err())??;
    let offset = error.offset.min(output.len() - 1);
    let line = 1 + output[..offset].find_iter("\n").count();
    let help = format!(
        "Nomad writes the file anyway, and the task's program fails when it reads it. The fault is on line {line} of the output: {}.",
        error.message
    );
    let title =
        format!("{} is not valid {format}", code(template.destination().rsplit('/').next().unwrap_or_default()));

    let comma = output[..offset]
        .trim_ascii_end()
        .strip_suffix(b",")
        .map(<[u8]>::len)
        .filter(|_| b"]}".contains(&output[offset]));
    if let Some(comma) = comma {
        let span = view.typed(comma);
        let removal = (view.of(span) == ",").then(|| Repair::new("Remove the last comma").replace(span, ""));
        return Some(kind.at(span, title, help).repair(separate_turns(view, span).or(removal)));
    }
    let (span, repairs) = blame_value(view, offset, kind == INVALID_YAML);
    Some(kind.at(span, title, help).repairs(repairs))
}

/// The action that most likely misled a parser which stopped at `offset`, and ways to quote it and its neighbours.
fn blame_value(view: PassView<'_>, offset: usize, is_yaml: bool) -> (Span, Vec<Repair>) {
    let output = &view.pass.output;
    // The parser may stop a line or two after the value that misled it.
    let nearby = Span::new(output[..offset].rfind_iter("\n").nth(2).unwrap_or(0), offset + 1);
    let suspects: Vec<_> =
        view.writes_in(nearby).rev().filter_map(|write| Some((write, view.writer(write)?))).take(3).collect();
    let is_awkward = |write: &Write| {
        write.output.contains(&offset) || view.written(write).iter().any(|byte| b"\"'\\\n:#".contains(byte))
    };
    let culprit = suspects.iter().find(|(write, _)| is_awkward(write));
    let repairs = suspects.iter().flat_map(|(write, site)| {
        let margin = output[..write.output.start].rsplit_str("\n").next().unwrap_or_default();
        let is_block = is_yaml && margin.trim_ascii().is_empty() && view.written(write).contains(&b'\n');
        let indented = is_block.then(|| view.piped(*site, &format!("sprig_indent {} | trimSpace", margin.len())));
        indented.into_iter().chain([view.quote_as_json(*site)])
    });
    (culprit.map_or_else(|| view.typed(offset), |(_, site)| site.span()), repairs.collect())
}

/// Writes a loop's comma before each turn but the first, not after each.
fn separate_turns(view: PassView<'_>, comma: Span) -> Option<Repair> {
    let is_holder =
        |body: &&Body<'_>| body.nodes.iter().any(|node| matches!(node, Node::Text(text) if text.contains(comma)));
    let body = view.outline.bodies.iter().find(is_holder)?;
    if body.block?.keyword != Keyword::Range {
        return None;
    }
    let (head, template) = (&body.arm?.head, view.template);
    let first = view.fresh_variable("first");
    let separator = [
        template.tag(&format!("if not {first}")),
        ",".into(),
        template.tag("end"),
        template.tag(&format!("{first} = false")),
    ]
    .concat();
    let start = body.nodes.first().map_or(head.tag.end, |node| extent(node).start);
    let declaration = template.tag(&format!("{first} := true"));
    let trims = view.of(head.tag)[template.delimiters().left.len()..].starts_with('-');
    let declaration = if trims { declaration.replacen(' ', "- ", 1) } else { declaration };
    Some(
        Repair::new("Write the comma between the turns")
            .insert(head.tag.start, declaration)
            .insert(start, separator)
            .replace(comma, ""),
    )
}
