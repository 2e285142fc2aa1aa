//! What stands under the cursor.

use wadi_scenario::assist::{FunctionInfo, Hover};
use wadi_scenario::{Mode, Scenario};
use wadi_template::syntax::is_name_char;
use wadi_template::{Record, Span};

use super::{functions, reference, sample, take_run_at, traced};
use crate::checks::outline::Outline;
use crate::session::KeptRun;
use crate::source::{Location, MappedText};

/// The function at a byte of a file, and the value at each stage of the pipeline there.
pub fn hover(scenario: &Scenario, file: &str, offset: usize) -> Option<Hover> {
    let mut session = traced(scenario);
    let in_run = take_run_at(&mut session, file, offset).and_then(|(kept, at)| in_run(&kept, at));
    let in_pack = || session.pack.as_ref().filter(|_| crate::IS_COMPLETE)?.hover(file, offset);
    let (location, mut hover) = in_run.or_else(in_pack).or_else(|| function_by_name(scenario, file, offset))?;
    hover.place = session.locator.place(&location)?;
    Some(hover)
}

fn in_run(KeptRun { template, run, .. }: &KeptRun, at: usize) -> Option<(Location, Hover)> {
    let describe =
        |name: &str| crate::library::all().iter().find(|listed| listed.name == name).map(reference::describe);
    hover_in(&Outline::new(&run.templates), &template.source, &run.best_informed().record, at, describe)
}

/// `at` is a byte of the outlined text, and `describe` knows its functions.
pub(crate) fn hover_in(
    outline: &Outline<'_>,
    source: &MappedText,
    record: &Record,
    at: usize,
    describe: impl Fn(&str) -> Option<FunctionInfo>,
) -> Option<(Location, Hover)> {
    let (text, byte) = (&source.text, Span::new(at, at + 1));
    let declared = outline.declarations.iter().find(|declaration| declaration.variable.span.contains(byte));
    let site = outline.around(byte).or_else(|| outline.result(declared?.pipeline))?;
    let span = declared.map_or(site.operand.span, |declaration| declaration.variable.span);
    let name = site.operand.term_span().of(text);
    let function = describe(name).filter(|_| declared.is_none());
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
    let function = functions(mode).into_iter().find(|function| is_word && function.name == span.of(text))?;
    let hover = Hover { place: Default::default(), function: Some(function), stages: Vec::new() };
    Some((Location { file: file.into(), span }, hover))
}
