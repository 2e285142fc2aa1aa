//! Hover and completion for the blocks and arguments of a jobspec. Neither needs the file to parse.

use wadi_jobspec::{Term, terms_in};
use wadi_scenario::assist::{Completion, CompletionKind, Completions, FunctionInfo, Hover};
use wadi_scenario::{JOB_FILE, Mode, Scenario, Target};
use wadi_template::Span;

use super::complete::choice;
use super::skim::{Position, is_word_char, position_at};
use crate::source::Location;

/// The word around an offset of a jobspec, and what may stand there.
struct Cursor<'t> {
    text: &'t str,
    word: Span,
    position: Position<'t>,
    terms: Vec<Term>,
}

impl<'t> Cursor<'t> {
    fn at(scenario: &'t Scenario, file: &str, offset: usize) -> Option<Self> {
        let is_jobspec = match scenario.mode {
            Mode::Job => file == JOB_FILE,
            Mode::Pack => file.ends_with(".nomad.tpl"),
            Mode::Template => false,
        };
        let text = scenario.files.get(file).filter(|text| is_jobspec && !wadi_jobspec::is_json(text))?;
        let (before, after) = text.split_at_checked(offset)?;
        let end = text.len() - after.trim_start_matches(is_word_char).len();
        let word = Span::new(before.trim_end_matches(is_word_char).len(), end);
        let position = position_at(text, word.start, scenario.mode == Mode::Pack)?;
        Some(Self {
            text,
            word,
            terms: terms_in(&position.blocks, position.driver, Target::of(scenario).unwrap_or_default()),
            position,
        })
    }

    /// `meta` and `env` are both an argument and a block.
    fn term(&self, name: &str, is_argument: bool) -> Option<&Term> {
        self.terms.iter().filter(|term| term.name == name).max_by_key(|term| term.ty.is_some() == is_argument)
    }
}

fn signature(term: &Term) -> String {
    match &term.ty {
        Some(ty) => format!("{} = {ty}", term.name),
        None => format!("{} {}{{ … }}", term.name, if term.has_label { "\"…\" " } else { "" }),
    }
}

fn help(term: &Term) -> String {
    let choices = (!term.choices.is_empty()).then(|| format!(" Its values are `{}`.", term.choices.join("`, `")));
    let default = term.default.map(|default| format!(" The default is `{default}`."));
    let required = term.is_required.then(|| " It is required.".to_owned());
    [Some(term.help.to_owned()), choices, default, required].into_iter().flatten().collect()
}

pub(super) fn hover(scenario: &Scenario, file: &str, offset: usize) -> Option<(Location, Hover)> {
    let cursor = Cursor::at(scenario, file, offset).filter(|cursor| cursor.position.lead.trim().is_empty())?;
    let term =
        cursor.term(cursor.word.of(cursor.text), cursor.text[cursor.word.end..].trim_start().starts_with('='))?;
    let described = FunctionInfo {
        name: term.name.to_owned(),
        family: "Jobspec".to_owned(),
        signature: signature(term),
        help: help(term),
        example: String::new(),
        output: String::new(),
    };
    let hover = Hover { place: Default::default(), function: Some(described), stages: Vec::new() };
    Some((Location { file: file.into(), span: cursor.word }, hover))
}

pub(super) fn complete(scenario: &Scenario, file: &str, offset: usize) -> Option<Completions> {
    let cursor = Cursor::at(scenario, file, offset)?;
    let choices = match cursor.position.lead.split_once('=') {
        Some((name, rest)) => values(cursor.term(name.trim(), true)?, rest.trim_start()),
        None if cursor.position.lead.trim().is_empty() => names(&cursor),
        None => Vec::new(),
    };
    (!choices.is_empty()).then_some(Completions { start: cursor.word.start, end: cursor.word.end, choices })
}

/// What the block does not have yet.
fn names(Cursor { terms, position, .. }: &Cursor) -> Vec<Completion> {
    let is_open = |term: &&Term| term.repeats || !position.others.contains(&term.name);
    let is_shadowed = |term: &Term| term.ty.is_some() && terms.iter().any(|it| it.name == term.name && it.ty.is_none());
    let offer = |term: &Term| {
        let kind = if term.ty.is_some() { CompletionKind::Field } else { CompletionKind::Keyword };
        choice(term.name, kind, term.ty.as_deref().unwrap_or("block"), help(term))
    };
    terms.iter().filter(is_open).filter(|term| !is_shadowed(term)).map(offer).collect()
}

/// `opening` is what stands between the `=` and the word.
fn values(term: &Term, opening: &str) -> Vec<Completion> {
    let (values, quote) = match (term.ty.as_deref(), opening) {
        (Some("bool"), "") => (&["true", "false"][..], ""),
        (_, "") => (term.choices, "\""),
        (_, "\"") => (term.choices, ""),
        _ => return Vec::new(),
    };
    let detail = |value| if term.default == Some(value) { "default" } else { "" };
    values
        .iter()
        .map(|value| choice([quote, value, quote].concat(), CompletionKind::Variable, detail(*value), term.help))
        .collect()
}
