//! One quick walk that picks out what deserves a closer look. For most templates that is nothing, and no check runs.

use wadi_reads::Dependency;
use wadi_reads::types::{VAR_ITEM, VAR_ITEMS, VAR_ITEMS_POINTER};
use wadi_template::syntax::{Command, Node, NodeId, Operand, Pipeline, Term};
use wadi_template::{Record, Value};

use super::absent_data::empty_results;
use super::output::{format, printing};
use super::view::WrittenTemplate;
use crate::run::template::TemplateRun;

/// What may be wrong with an operand. Each has its check in [`super::warnings`].
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Suspicion {
    PlaceholderInString,
    ItemMisread,
    TextAsFlag,
    TextOrdered,
    WrongWhole,
    UnsetVariable,
    Exponent,
    HtmlEscapes,
    StoredActions,
    KeysDropped,
}

#[derive(Default)]
pub(super) struct Suspects {
    pub(super) operands: Vec<(NodeId, Suspicion)>,
    /// Whether a check of something other than an operand could find anything.
    elsewhere: bool,
}

impl Suspects {
    pub(super) fn of(template: WrittenTemplate<'_>, run: &TemplateRun) -> Self {
        let pass = run.best_informed();
        let elsewhere = run.block.env
            || format::is_checked(&run.block.destination)
            || template.text().split('$').skip(1).any(|rest| rest.starts_with('{'))
            || !pass.record.notes.is_empty()
            || pass.reads.iter().any(|read| {
                empty_results::found_nothing(template, read) || matches!(*read.dependency, Dependency::File { .. })
            });
        let mut screen = Screen {
            record: pass.is_informed().then_some(&pass.record),
            delimiter: template.delimiters().left.bytes().next(),
            highest_symbol: None,
            found: Self { operands: Vec::new(), elsewhere },
        };
        run.templates.iter().for_each(|template| screen.nodes(&template.body, false));
        screen.found
    }

    pub(super) fn is_empty(&self) -> bool {
        self.operands.is_empty() && !self.elsewhere
    }
}

struct Screen<'a> {
    /// Values tell nothing in a pass that lacked its data.
    record: Option<&'a Record>,
    /// The first byte of the left delimiter.
    delimiter: Option<u8>,
    /// Of the variables declared so far. A higher symbol is a new name, which hides no other.
    highest_symbol: Option<usize>,
    found: Suspects,
}

impl Screen<'_> {
    fn nodes(&mut self, nodes: &[Node], in_block: bool) {
        for node in nodes {
            match node {
                Node::Action(action) => {
                    let Pipeline { variables, assigns, .. } = &action.pipeline;
                    let may_hide = variables.iter().any(|variable| Some(variable.symbol) <= self.highest_symbol);
                    self.found.elsewhere |= in_block && may_hide && !assigns;
                    self.pipeline(&action.pipeline, variables.is_empty());
                }
                Node::Call(call) => call.pipeline.iter().for_each(|data| self.pipeline(data, false)),
                Node::Block(block) => {
                    for arm in &block.arms {
                        self.pipeline(&arm.head.pipeline, false);
                        self.nodes(&arm.body, true);
                    }
                    block.otherwise.iter().for_each(|(_, nodes)| self.nodes(nodes, true));
                }
                Node::Text(_) | Node::Break(_) | Node::Continue(_) => {}
            }
        }
    }

    fn pipeline(&mut self, pipeline: &Pipeline, prints: bool) {
        for command in &pipeline.commands {
            self.operand(&command.head, prints && std::ptr::eq(command, pipeline.last()));
            command.arguments.iter().for_each(|argument| self.operand(argument, false));
            if let Some(suspicion) = self.record.and_then(|record| of_call(record, command)) {
                self.suspect(&command.head, suspicion);
            }
        }
        for variable in &pipeline.variables {
            self.highest_symbol = self.highest_symbol.max(Some(variable.symbol));
        }
    }

    fn operand(&mut self, operand: &Operand, is_printed: bool) {
        let suspicion = match &operand.term {
            Term::String(text) => {
                let may_open = |byte: &u8| *byte == b'$' || Some(*byte) == self.delimiter;
                text.bytes().iter().any(may_open).then_some(Suspicion::PlaceholderInString)
            }
            _ if operand.is_literal() => None,
            _ => match self.record.and_then(|record| record.value(operand)) {
                Some(value) if is_printed => of_printed(&value),
                Some(value) => of_passed(operand, &value),
                None => None,
            },
        };
        if let Some(suspicion) = suspicion {
            self.suspect(operand, suspicion);
        }
        if let Term::Group(inner) = &operand.term {
            self.pipeline(inner, false);
        }
    }

    #[cold]
    fn suspect(&mut self, operand: &Operand, suspicion: Suspicion) {
        self.found.operands.push((operand.id, suspicion));
    }
}

fn holds(text: &[u8], pair: &[u8; 2]) -> bool {
    text.array_windows().any(|window| window == pair)
}

fn of_call(record: &Record, command: &Command) -> Option<Suspicion> {
    let given = || record.value(&command.head);
    match command.callee()?.function.name {
        "env" if given()?.bytes().is_empty() => Some(Suspicion::UnsetVariable),
        "toJSON" if holds(given()?.bytes(), br"\u") => Some(Suspicion::HtmlEscapes),
        "byKey" if !given()?.is_true() => Some(Suspicion::KeysDropped),
        "lt" | "le" | "gt" | "ge" => {
            record.value(command.arguments.first()?)?.as_str().and(given()).map(|_| Suspicion::TextOrdered)
        }
        _ => None,
    }
}

fn of_printed(value: &Value) -> Option<Suspicion> {
    match value {
        _ if printing::prints_with_exponent(value) => Some(Suspicion::Exponent),
        Value::String(text, _) if holds(text, b"{{") => Some(Suspicion::StoredActions),
        Value::Struct(_) if value.is(&VAR_ITEM) && holds(&value.stringer()?, b"{{") => Some(Suspicion::StoredActions),
        _ => None,
    }
}

/// A value that a function, a block or a variable takes.
fn of_passed(operand: &Operand, value: &Value) -> Option<Suspicion> {
    let last_field = operand.fields.last();
    match value {
        Value::String(text, _) => {
            matches!(&**text, b"false" | b"False" | b"FALSE" | b"f" | b"F" | b"0").then_some(Suspicion::TextAsFlag)
        }
        Value::Nil => last_field.map(|_| Suspicion::WrongWhole),
        Value::Map(_) if last_field?.name() == "Data" => Some(Suspicion::WrongWhole),
        _ => (value.is(&VAR_ITEM) || value.is(&VAR_ITEMS) || value.is(&VAR_ITEMS_POINTER))
            .then_some(Suspicion::ItemMisread),
    }
}

#[cfg(test)]
#[path = "screen_tests.rs"]
mod tests;
