//! The actions that the data never led to.

use wadi_scenario::Place;
use wadi_template::syntax::Template;
use wadi_template::{Coverage, Span};

use crate::explain::template::view::MAX_EXAMINED;
use crate::run::{Evaluation, TaskTemplate};
use crate::source::{Locator, MappedText};

/// A report lists no more than this.
const MAX_LISTED: usize = 5_000;

/// Each with the name of the pack's job that holds it, if one does.
pub(super) fn find(evaluation: &Evaluation, locator: &Locator<'_>) -> Vec<(Option<String>, Place)> {
    let mut found = Vec::new();
    let mut add = |job: Option<&String>, source: &MappedText, tags: Vec<Span>| {
        let places = tags.into_iter().filter_map(|tag| locator.place_in(source, tag));
        found.extend(places.take(MAX_LISTED - found.len()).map(|place| (job.cloned(), place)));
        found.len() < MAX_LISTED
    };
    if let Some(rendered) =
        evaluation.pack().and_then(|pack| pack.rendered().filter(|it| it.failure(&pack.dialect).is_none()))
    {
        let records: Vec<_> = rendered.runs.iter().map(|run| &run.pass.record).collect();
        for file in rendered.files.iter().filter(|file| file.text.len() <= MAX_EXAMINED && !file.is_after_run()) {
            add(None, &file.source, tags(&mut rendered.templates_of(file), Coverage(&records)));
        }
    }
    let mut all = evaluation.task_templates();
    all.retain(|it| it.run.has_output() && it.run.block.source.text.len() <= MAX_EXAMINED);
    for (index, own) in all.iter().enumerate() {
        if tags(&mut own.run.templates.iter(), Coverage(&[&own.run.last.record])).is_empty() {
            continue;
        }
        // One text may be the template of several tasks, and an action counts as run if any of them ran it.
        let is_twin = |other: &&TaskTemplate<'_>| is_same_text(*own, **other);
        if all[..index].iter().rev().any(|other| is_twin(&other)) {
            continue;
        }
        let records: Vec<_> = all[index..].iter().filter(is_twin).map(|twin| &twin.run.last.record).collect();
        if !add(own.job.map(|job| &job.name), &own.source(), tags(&mut own.run.templates.iter(), Coverage(&records))) {
            break;
        }
    }
    found
}

/// In the order of the text.
fn tags(templates: &mut dyn Iterator<Item = &Template>, coverage: Coverage<'_>) -> Vec<Span> {
    let mut tags: Vec<_> = templates.flat_map(|template| coverage.never_ran(template)).collect();
    tags.sort();
    tags
}

fn is_same_text(one: TaskTemplate<'_>, other: TaskTemplate<'_>) -> bool {
    let (ours, theirs) = (&one.run.block, &other.run.block);
    let typed = |template: TaskTemplate<'_>| template.source().locate(Span::default());
    ours.source.text == theirs.source.text
        && (&ours.left_delimiter, &ours.right_delimiter) == (&theirs.left_delimiter, &theirs.right_delimiter)
        && one.job.map(|job| &job.name) == other.job.map(|job| &job.name)
        && typed(one) == typed(other)
}
