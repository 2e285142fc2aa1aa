//! Completion, which has to work in a template that does not parse yet.

use wadi_scenario::assist::{Completion, CompletionKind, Completions};
use wadi_scenario::{Mode, Scenario};
use wadi_template::format::preview;
use wadi_template::syntax::{Keyword, is_name_char};
use wadi_template::{Budget, Delimiters, Function, Span, Value};

use super::{functions, jobspec, pack, paths, template_at, traced};
use crate::explain::template::view::values::{field_names, is_identifier, member, methods};
use crate::explain::template::view::{Outline, Site};
use crate::run::template::{Runner, TemplateBlock, TemplateRun, Tracing};
use crate::source::MappedText;
use crate::source::loose::{self, Tag};

const MAX_FIELDS: usize = 500;
const SHOWN_VALUE: usize = 80;

/// What could be typed at a byte of a file.
pub fn complete(scenario: &Scenario, file: &str, offset: usize) -> Completions {
    if let Some(in_hcl) = jobspec::complete(scenario, file, offset) {
        return in_hcl;
    }
    let mut budget = Budget::default();
    let evaluation = traced(scenario, &mut budget);
    let found = template_at(&evaluation, file, offset).and_then(|(template, at)| {
        let mut runner = Runner::new(scenario, Tracing::Everything, &mut budget).ok()?;
        in_template(scenario, &mut runner, template.run, at)
    });
    let (typed, choices) = found.or_else(|| in_pack(scenario, file, offset)).unwrap_or_default();
    let after = scenario.files.get(file).and_then(|text| text.get(offset..)).unwrap_or_default();
    Completions { start: offset.saturating_sub(typed), end: offset + rest_of_word(after, &choices), choices }
}

/// How much of the text after the cursor belongs to the word that a choice replaces.
fn rest_of_word(after: &str, choices: &[Completion]) -> usize {
    let is_path = choices.first().is_some_and(|choice| choice.kind == CompletionKind::Path);
    let belongs = |next: char| is_name_char(next) || is_path && "/.-:@~".contains(next);
    if choices.is_empty() { 0 } else { after.len() - after.trim_start_matches(belongs).len() }
}

pub(super) fn choice(
    text: impl Into<String>,
    kind: CompletionKind,
    detail: impl Into<String>,
    help: impl Into<String>,
) -> Completion {
    Completion { text: text.into(), kind, detail: detail.into(), help: help.into() }
}

fn functions_and_keywords(mode: Mode) -> Vec<Completion> {
    let keywords = Keyword::ALL.into_iter().map(|keyword| choice(keyword.word(), CompletionKind::Keyword, "", ""));
    functions(mode)
        .into_iter()
        .map(|function| choice(function.name, CompletionKind::Function, function.signature, function.help))
        .chain(keywords)
        .collect()
}

/// Where the action that is open at the end of `before` begins.
fn open_action(before: &str, delimiters: Delimiters<'_>) -> Option<usize> {
    before.rfind(delimiters.left).filter(|&start| !before[start + delimiters.left.len()..].contains(delimiters.right))
}

/// What stands before the name that `before` ends with, and the length of that name.
fn split_name(before: &str) -> (&str, usize) {
    let stem = before.trim_end_matches(is_name_char);
    (stem, before.len() - stem.len())
}

fn in_pack(scenario: &Scenario, file: &str, offset: usize) -> Option<(usize, Vec<Completion>)> {
    let before = scenario.files.get(file).filter(|_| scenario.mode == Mode::Pack)?.get(..offset)?;
    let inside = &before[open_action(before, wadi_pack::DELIMITERS)?..];
    if let Some((function, typed)) = open_argument(inside) {
        return Some((typed, pack::names_for(function, scenario, file)));
    }
    let (stem, typed) = split_name(inside);
    let choices = match stem.strip_suffix('.') {
        Some(holder) if holder.ends_with([' ', '(', '$']) => pack::dependencies(scenario, file),
        None if !stem.ends_with('$') => functions_and_keywords(Mode::Pack),
        _ => Vec::new(),
    };
    Some((typed, choices))
}

/// The function whose quoted argument is still open at the end of `inside`, and how much of it is typed.
fn open_argument(inside: &str) -> Option<(&str, usize)> {
    let quote = loose::open_string(inside)?;
    let function = loose::names(&inside[..quote]).into_iter().rfind(|name| is_identifier(name)).unwrap_or_default();
    Some((function, inside.len() - quote - 1))
}

/// How many bytes before the cursor a choice replaces, and the choices.
fn in_template(
    scenario: &Scenario,
    runner: &mut Runner<'_>,
    run: &TemplateRun,
    at: usize,
) -> Option<(usize, Vec<Completion>)> {
    let (text, delimiters) = (&run.block.source.text, run.block.delimiters());
    let start = open_action(&text[..at], delimiters)?;
    let inside = &text[start + delimiters.left.len()..at];
    if inside.contains("/*") {
        return Some((0, Vec::new()));
    }
    if let Some((function, typed)) = open_argument(inside) {
        return Some((typed, paths::for_function(function, scenario, &run.task)));
    }
    let (stem, typed) = split_name(inside);
    let tag = loose::tag_at(text, delimiters, start);
    Some(match stem.strip_suffix('.') {
        Some(holder) => {
            let receiver =
                Some(&holder[loose::operand_start(holder, holder.len())..]).filter(|receiver| !receiver.is_empty());
            let choices = probe(runner, run, tag, receiver.unwrap_or("."), |run, _, site| {
                Some(members(&run.best_informed().record.value(site.operand)?))
            });
            (typed, choices.unwrap_or_default())
        }
        None if stem.ends_with('$') => (typed + 1, probe(runner, run, tag, ".", variables).unwrap_or_default()),
        None => (typed, functions_and_keywords(Mode::Template)),
    })
}

/// Runs the template with `expression` in the place of a half-typed action, and looks at the outcome.
fn probe<T>(
    runner: &mut Runner<'_>,
    TemplateRun { task, block: template, .. }: &TemplateRun,
    tag: Tag,
    expression: &str,
    look: impl Fn(&TemplateRun, &Outline<'_>, Site<'_>) -> Option<T>,
) -> Option<T> {
    let (text, Delimiters { left, right }) = (&template.source.text, template.delimiters());
    let before = &text[..tag.whole.start];
    let (opening, end) = (format!("{before}{left} if "), format!("{left} end {right}"));
    let span = Span::new(opening.len(), opening.len() + expression.len());
    let head = format!("{opening}{expression} {right}{end}");

    // The rest of the text is kept where it parses, since it may call the `define` that the cursor is in.
    let first_word = |tag: Tag| loose::names(tag.inside.of(text)).first().copied().unwrap_or_default();
    let opens = |word| ["if", "with", "range", "define", "block"].contains(&word);
    let open_blocks = loose::tags(before, template.delimiters())
        .map(first_word)
        .fold(0usize, |open, word| (open + usize::from(opens(word))).saturating_sub((word == "end").into()));
    let stand_in = if opens(first_word(tag)) { format!("{left} if false {right}") } else { String::new() };
    [stand_in + &text[tag.whole.end..], end.repeat(open_blocks)].into_iter().find_map(|tail| {
        let source = MappedText::file("", &format!("{head}{tail}"));
        let run = runner.run(task, TemplateBlock { source, ..template.clone() });
        let outline = Outline::new(&run.templates);
        let site = outline.site_of(span)?;
        look(&run, &outline, site)
    })
}

fn members(value: &Value) -> Vec<Completion> {
    let fields =
        field_names(value).into_iter().filter(|name| is_identifier(name)).take(MAX_FIELDS).filter_map(|name| {
            let field = member(value, &name)?;
            Some(choice(name, CompletionKind::Field, field.type_name(), preview(&field, SHOWN_VALUE)))
        });
    let method =
        |method: &Function| choice(method.name, CompletionKind::Method, method.signature(method.name), method.help);
    fields.chain(methods(value).map(method)).collect()
}

fn variables(run: &TemplateRun, outline: &Outline<'_>, site: Site<'_>) -> Option<Vec<Completion>> {
    let text = &run.templates.iter().next()?.source.text;
    let mut choices: Vec<Completion> = Vec::new();
    let in_sight = outline.declarations.iter().rev().filter(|declaration| outline.is_in_sight(declaration, site));
    for declaration in in_sight.take(MAX_FIELDS) {
        let name = declaration.variable.span.of(text);
        let value = outline.variable_value(declaration, &run.best_informed().record);
        let (ty, shown) = value.map(|value| (value.type_name(), preview(&value, SHOWN_VALUE))).unwrap_or_default();
        if choices.iter().all(|other| other.text != name) {
            choices.push(choice(name, CompletionKind::Variable, ty, shown));
        }
    }
    Some(choices)
}
