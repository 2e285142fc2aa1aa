//! Where Go says that a node is, and how it writes the node out in an error.

use super::{Action, Command, Operand, Pipeline, TemplateCall, Term};
use crate::Span;
use crate::strconv::quote;

/// A node that an error can be `at`.
#[derive(Clone, Copy)]
pub(crate) enum Spot<'t> {
    /// Text, or a tag that Go never blames.
    Plain(&'t Span),
    Action(&'t Action),
    Call(&'t TemplateCall),
    Pipeline(&'t Pipeline),
    Command(&'t Command),
    Operand(&'t Operand),
    /// An operand's term, without the fields after it.
    Term(&'t Operand),
}

impl Spot<'_> {
    pub(crate) fn span(self) -> Span {
        match self {
            Self::Plain(span) => *span,
            Self::Action(action) => action.pipeline.span,
            Self::Call(call) => call.name_span,
            Self::Pipeline(pipeline) => pipeline.span,
            Self::Command(command) => command.span,
            Self::Operand(operand) => operand.span,
            Self::Term(operand) => operand.term_span(),
        }
    }

    /// The byte that Go gives the line and column of. For a chain of fields, that is its second link.
    pub(crate) fn position(self) -> usize {
        let Self::Operand(operand) = self else { return self.span().start };
        let second_link = operand.fields.get(usize::from(matches!(operand.term, Term::Dot)));
        second_link.map_or(operand.span.start, |field| field.span.start)
    }

    /// The node with Go's own spacing.
    pub(crate) fn spelling(self, text: &str) -> String {
        match self {
            Self::Plain(_) | Self::Term(_) => self.span().of(text).into(),
            Self::Action(action) => format!("{{{{{}}}}}", pipeline(&action.pipeline, text)),
            Self::Call(call) => {
                let data = call.pipeline.as_ref().map(|data| format!(" {}", pipeline(data, text)));
                format!("{{{{template {}{}}}}}", quote(&call.name), data.unwrap_or_default())
            }
            Self::Pipeline(inner) => pipeline(inner, text),
            Self::Operand(Operand { term: Term::Group(inner), fields, .. }) if fields.is_empty() => {
                pipeline(inner, text)
            }
            Self::Command(inner) => command(inner, text),
            Self::Operand(inner) => operand(inner, text),
        }
    }
}

fn pipeline(pipeline: &Pipeline, text: &str) -> String {
    let variables: Vec<_> = pipeline.variables.iter().map(|variable| variable.span.of(text)).collect();
    let commands: Vec<_> = pipeline.commands.iter().map(|inner| command(inner, text)).collect();
    let sign = match (variables.is_empty(), pipeline.assigns) {
        (true, _) => "",
        (_, true) => " = ",
        (_, false) => " := ",
    };
    variables.join(", ") + sign + &commands.join(" | ")
}

fn command(command: &Command, text: &str) -> String {
    command.operands().map(|inner| operand(inner, text)).collect::<Vec<_>>().join(" ")
}

fn operand(operand: &Operand, text: &str) -> String {
    let Term::Group(inner) = &operand.term else { return operand.span.of(text).into() };
    format!("({}){}", pipeline(inner, text), Span::new(operand.term_span().end, operand.span.end).of(text))
}
