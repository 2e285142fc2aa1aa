//! What HCL 1 allowed, and so old jobspecs still have, but Nomad no longer reads.

use wadi_hcl::{Attribute, Body, Error, ErrorKind, Expr, Span, is_identifier};

use super::hcl::{BLOCK_OR_ARGUMENT, ERROR};
use super::syntax::SYNTAX;
use crate::explain::problem::words::code;
use crate::explain::problem::{Finding, Repair};
use crate::source::span_of;

const AS_MAP: &str = "A name with dots has to be the quoted key of a map, as in `env = { \"a.b\" = \"c\" }`.";

fn habit(what: &str, cure: &str) -> String {
    format!("{what} is a habit of HCL 1, which Nomad no longer reads. {cure}")
}

pub(super) fn explain(error: &Error, span: &Span) -> Option<Finding> {
    let syntax = |title: &str, what: &str, cure: &str| SYNTAX.in_hcl(span, title, habit(what, cure));
    let is_block_header = || span.after().rest_of_line().trim_start().starts_with('{');
    Some(match (&error.kind, error.summary.as_str()) {
        (ErrorKind::ArgumentForBlock, _) => argument_for_block(span),
        (ErrorKind::TypeExpression, _) => {
            let help = habit("A type in quotes, or a collection without the type of its elements,", &error.detail);
            ERROR.in_hcl(span, &error.summary, help).repair(modern_type(span)?)
        }
        (ErrorKind::QuotedName, _) => syntax("An argument's name takes no quotes", "Quoting a name", AS_MAP)
            .repair(unquote_name(span).or_else(|| block_to_map(span))),
        (_, "Argument or block definition required") if dotted_name(span.rest_of_line()).is_some() => {
            syntax("An argument's name cannot hold a dot", "A bare name with dots", AS_MAP).repair(block_to_map(span))
        }
        (_, "Invalid block definition") if span.text() == "=" && is_block_header() => {
            let equals = wadi_template::Span::new(span.start, span.start + span.rest_of_line().find('{')?);
            syntax("A block is written without `=`", "An `=` before a block", "Leave it out.")
                .repair(Repair::new("Remove `=`").replace(equals, ""))
        }
        (_, "Argument definition required" | "Invalid single-argument block definition") => {
            let cure = "A block on one line can hold only one argument, and no block.";
            syntax("This block needs several lines", "Writing more on one line", cure).repair(unfold(span)?)
        }
        _ => return None,
    })
}

fn indentation(span: &Span) -> &str {
    let line = span.source.line_at(span.start).1;
    &line[..line.len() - line.trim_start().len()]
}

fn line_end(span: &Span) -> &'static str {
    if span.source.text().contains("\r\n") { "\r\n" } else { "\n" }
}

fn argument_for_block(name: &Span) -> Finding {
    let title = format!("{} is a block, not an argument", code(name.text()));
    let finding =
        BLOCK_OR_ARGUMENT.in_hcl(name, title, habit("Setting a block with `=`", "A block is written without it."));
    let written = wadi_hcl::parse_file(&name.source).ok().and_then(|file| attribute_at(&file, name));
    finding.repair(written.and_then(|attribute| as_blocks(&attribute)))
}

fn attribute_at(body: &Body, name: &Span) -> Option<Attribute> {
    let content = body.as_written()?;
    match content.blocks.iter().find(|block| (block.body.span().start..block.body.span().end).contains(&name.start)) {
        Some(block) => attribute_at(&block.body, name),
        None => content.attributes.iter().find(|attribute| attribute.name_span == *name).cloned(),
    }
}

/// A map as one block, or a list of maps as several.
fn as_blocks(Attribute { name, name_span, expr }: &Attribute) -> Option<Repair> {
    let is_laid_out = |(key, value): &(Expr, Expr)| {
        is_identifier(key.span().text()) && !value.span().after().rest_of_line().trim_start().starts_with(',')
    };
    if expr.as_object().is_some_and(|pairs| pairs.iter().all(is_laid_out)) {
        let equals = wadi_template::Span::new(name_span.end, expr.span().start);
        return Some(Repair::new("Remove `=`").replace(equals, " "));
    }
    let new_line = [line_end(name_span), indentation(name_span)].concat();
    let block = |map: &Expr| {
        let line = |(key, value): &(Expr, Expr)| {
            format!("{new_line}  {} = {}", key.span().text().trim_matches('"'), value.span().text())
        };
        Some(format!("{name} {{{}{new_line}}}", map.as_object()?.iter().map(line).collect::<String>()))
    };
    let blocks: Vec<String> =
        expr.as_tuple().unwrap_or(std::slice::from_ref(expr)).iter().map(block).collect::<Option<_>>()?;
    Some(Repair::new("Write it as a block").replace(span_of(&name_span.to(expr.span())), blocks.join(&new_line)))
}

fn modern_type(span: &Span) -> Option<Repair> {
    let ty = match span.text().trim_matches('"') {
        collection @ ("list" | "map" | "set") => format!("{collection}(string)"),
        primitive @ ("string" | "number" | "bool") => primitive.to_owned(),
        _ => return None,
    };
    Some(Repair::using(span_of(span), ty))
}

fn unquote_name(open: &Span) -> Option<Repair> {
    let name = open.rest_of_line().split('"').nth(1).filter(|name| is_identifier(name))?;
    let quoted = wadi_template::Span::new(open.start, open.end + name.len() + 1);
    Some(Repair::new("Remove the quotes").replace(quoted, name))
}

/// The `a.b` of a line that begins `a.b =`.
fn dotted_name(line: &str) -> Option<&str> {
    let name = line.split_once('=')?.0.trim_end();
    (name.contains('.') && name.chars().all(|c| c.is_alphanumeric() || "._-/".contains(c))).then_some(name)
}

/// Turns the block that was opened last before `name` into a map, and quotes its names that have dots.
fn block_to_map(name: &Span) -> Option<Repair> {
    let (before, after) = name.source.text().split_at_checked(name.start)?;
    let is_opener = |(at, _): &(usize, &str)| !before[..*at].ends_with(['$', '%', '{']);
    let header = before[..before.rmatch_indices('{').find(is_opener)?.0].trim_end();
    let block = header.lines().last().map(str::trim).filter(|block| is_identifier(block))?;
    let mut repair = Repair::new(format!("Write {} as a map", code(block))).insert(header.len(), " =");
    let mut start = name.start;
    for line in after.split_inclusive('\n').take_while(|line| !line.trim_start().starts_with('}')) {
        let at = start + line.len() - line.trim_start().len();
        if let Some(key) = dotted_name(line.trim_start()) {
            repair = repair.wrap(wadi_template::Span::new(at, at + key.len()), "\"", "\"");
        }
        start += line.len();
    }
    Some(repair)
}

/// Gives each argument and each brace of a line a line of its own.
fn unfold(span: &Span) -> Option<Repair> {
    let start = span.start - span.source.line_at(span.start).1.len();
    let line = span.source.text()[start..].lines().next()?.trim_end();
    let (mut lines, mut depth) = (Vec::new(), 0_usize);
    for item in items_of(line) {
        depth -= usize::from(item == "}" && depth > 0);
        lines.push([indentation(span), &"  ".repeat(depth.min(wadi_hcl::limits::DEPTH)), item].concat());
        depth += usize::from(item.ends_with('{'));
    }
    let whole = wadi_template::Span::new(start, start + line.len());
    (lines.len() > 1).then(|| Repair::new("Spread it over several lines").replace(whole, lines.join(line_end(span))))
}

/// The block headers, arguments and closing braces of a line.
fn items_of(line: &str) -> Vec<&str> {
    let (mut items, mut start, mut is_quoted, mut nesting, mut is_argument) = (Vec::new(), 0, false, 0_usize, false);
    for (at, character) in line.char_indices() {
        let (before, after) = (&line[..at], &line[at + character.len_utf8()..]);
        let names_argument =
            || after.trim_start_matches(|c: char| c.is_alphanumeric() || c == '_').strip_prefix(" = ").is_some();
        let cuts: &[(usize, usize)] = match character {
            '"' if !before.ends_with('\\') => {
                is_quoted = !is_quoted;
                continue;
            }
            _ if is_quoted => continue,
            '#' => break,
            '=' => {
                is_argument = true;
                continue;
            }
            '{' if !is_argument && after.starts_with('}') => continue,
            '}' if !is_argument && before.ends_with('{') => &[(at + 1, at + 1)],
            '{' if !is_argument => &[(at + 1, at + 1)],
            '{' | '[' | '(' => {
                nesting += 1;
                continue;
            }
            '}' | ']' | ')' if nesting > 0 => {
                nesting -= 1;
                continue;
            }
            '}' => &[(at, at), (at + 1, at + 1)],
            ',' if nesting == 0 => &[(at, at + 1)],
            ' ' if nesting == 0 && is_argument && names_argument() => &[(at, at)],
            _ => continue,
        };
        for (end, next) in cuts {
            items.push(line[start..*end].trim());
            (start, is_argument) = (*next, false);
        }
    }
    items.push(line[start..].trim());
    items.retain(|item| !item.is_empty());
    items
}
