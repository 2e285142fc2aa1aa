//! What stands under the cursor.

use wadi_scenario::assist::Hover;
use wadi_scenario::{Mode, Scenario, Target};
use wadi_template::syntax::is_name_char;
use wadi_template::{Budget, Record, Span};

use super::{functions_on, jobspec, pack, reference, sample, template_at, traced};
use crate::dialect::Dialect;
use crate::explain::template::view::Outline;
use crate::run::TaskTemplate;
use crate::source::{Location, Locator, MappedText};

/// The function at a byte of a file and the value at each stage of its pipeline, or the block or argument of a jobspec.
pub fn hover(scenario: &Scenario, file: &str, offset: usize) -> Option<Hover> {
    let (location, mut hover) = jobspec::hover(scenario, file, offset).or_else(|| in_action(scenario, file, offset))?;
    hover.place = Locator::new(&scenario.files).place(&location)?;
    Some(hover)
}

fn in_action(scenario: &Scenario, file: &str, offset: usize) -> Option<(Location, Hover)> {
    let evaluation = traced(scenario, &mut Budget::default());
    let in_task = template_at(&evaluation, file, offset).and_then(|(template, at)| in_task(template, at));
    let in_pack = || pack::hover(evaluation.pack()?, file, offset);
    in_task.or_else(in_pack).or_else(|| function_by_name(scenario, file, offset))
}

fn in_task(template: TaskTemplate<'_>, at: usize) -> Option<(Location, Hover)> {
    let run = template.run;
    hover_in(&Outline::new(&run.templates), &template.source(), &run.best_informed().record, at, &run.dialect)
}

/// `at` is a byte of the outlined text.
pub(super) fn hover_in(
    outline: &Outline<'_>,
    source: &MappedText,
    record: &Record,
    at: usize,
    dialect: &Dialect,
) -> Option<(Location, Hover)> {
    let (text, byte) = (&source.text, Span::new(at, at + 1));
    let declared = outline.declarations.iter().find(|declaration| declaration.variable.span.contains(byte));
    let site = outline.around(byte).or_else(|| outline.result(declared?.pipeline))?;
    let span = declared.map_or(site.operand.span, |declaration| declaration.variable.span);
    let name = site.operand.term_span().of(text);
    let function =
        dialect.listed(name).filter(|_| declared.is_none()).map(|listed| reference::describe(dialect, listed));
    let own = site.argument.and_then(|_| Some(sample(span.of(text), &record.value(site.operand)?)));
    let commands = site.pipeline.commands.iter();
    let stages = own
        .into_iter()
        .chain(commands.filter_map(|command| Some(sample(command.span.of(text), &record.value(&command.head)?))));
    let hover = Hover { place: Default::default(), function, stages: stages.collect() };
    Some((source.locate(span)?, hover)).filter(|(_, hover)| hover.function.is_some() || !hover.stages.is_empty())
}

/// For an action that does not parse or does not run in a task, the word itself still tells.
fn function_by_name(scenario: &Scenario, file: &str, offset: usize) -> Option<(Location, Hover)> {
    let text = scenario.files.get(file)?;
    let (before, after) = text.split_at_checked(offset)?;
    let span = Span::new(
        before.trim_end_matches(is_name_char).len(),
        text.len() - after.trim_start_matches(is_name_char).len(),
    );
    let is_open = |left: &str, right: &str| before.rfind(left) > before.rfind(right);
    let mode = match scenario.mode {
        _ if is_open("{{", "}}") => Mode::Template,
        mode if is_open("[[", "]]") => mode,
        _ => return None,
    };
    let is_word = !text[..span.start].ends_with(['.', '$', '"', '/']);
    let function = functions_on(Target::of(scenario)?, mode)
        .into_iter()
        .find(|function| is_word && function.name == span.of(text))?;
    let hover = Hover { place: Default::default(), function: Some(function), stages: Vec::new() };
    Some((Location { file: file.into(), span }, hover))
}
