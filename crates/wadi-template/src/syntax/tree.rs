use std::cell::Cell;
use std::rc::Rc;

use super::{Keyword, Number};
use crate::builtins::Evaluation;
use crate::exec::Member;
use crate::{Function, Span, Str, Ty, Value};

/// A text that was parsed. Spans count in it.
#[derive(Debug)]
pub struct Source {
    pub name: String,
    pub text: String,
}

impl Source {
    /// The line of a byte, from 1.
    pub fn line(&self, offset: usize) -> usize {
        1 + self.text.bytes().take(offset).filter(|&byte| byte == b'\n').count()
    }
}

/// Numbers an expression within its set of templates, for looking up what it evaluated to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct NodeId(pub(crate) usize);

impl NodeId {
    /// The numbers count up from 0 without gaps.
    pub fn index(self) -> usize {
        self.0
    }
}

pub struct Template {
    pub name: Str,
    pub source: Rc<Source>,
    pub body: Vec<Node>,
}

impl Template {
    /// Whether it holds only white space.
    pub fn is_empty(&self) -> bool {
        self.body.iter().all(|node| matches!(node, Node::Text(span) if span.of(&self.source.text).trim().is_empty()))
    }
}

pub enum Node {
    /// Plain text, less what trim markers took.
    Text(Span),
    /// Prints its pipeline, unless that sets a variable.
    Action(Action),
    Block(Box<Block>),
    Call(Box<TemplateCall>),
    Break(Span),
    Continue(Span),
}

/// A pipeline between delimiters.
pub struct Action {
    /// From delimiter to delimiter.
    pub tag: Span,
    pub pipeline: Pipeline,
}

/// An `if`, `with` or `range`, up to its `end`.
pub struct Block {
    pub keyword: Keyword,
    /// The first, then one for each `else if` or `else with`.
    pub arms: Vec<Arm>,
    /// The `else` tag and what follows it.
    pub otherwise: Option<(Span, Vec<Node>)>,
    pub end: Span,
}

pub struct Arm {
    pub head: Action,
    pub body: Vec<Node>,
}

/// A `template` action, or the call that a `block` makes.
pub struct TemplateCall {
    pub tag: Span,
    pub name: Str,
    pub name_span: Span,
    pub pipeline: Option<Pipeline>,
    pub(crate) number: usize,
}

pub struct Pipeline {
    /// Takes in the variables.
    pub span: Span,
    pub variables: Vec<Variable>,
    /// `=` rather than `:=`.
    pub assigns: bool,
    /// Never empty.
    pub commands: Vec<Command>,
}

#[derive(Clone, Copy)]
pub struct Variable {
    pub span: Span,
    /// The same for every variable of one name.
    pub symbol: usize,
}

/// One stage of a pipeline.
pub struct Command {
    pub span: Span,
    pub head: Operand,
    pub arguments: Vec<Operand>,
}

/// A term and the fields after it. A command's value is recorded under its head.
pub struct Operand {
    pub id: NodeId,
    pub span: Span,
    pub term: Term,
    pub fields: Vec<FieldName>,
}

pub enum Term {
    /// With fields, the dot is not written by itself.
    Dot,
    Nil,
    Bool(bool),
    Number(Box<Number>),
    String(Value),
    Variable(Variable),
    Function(Callee),
    /// A pipeline in parentheses.
    Group(Box<Pipeline>),
}

pub struct Callee {
    pub function: &'static Function,
    /// The name as written, which may have a prefix that the declaration lacks.
    pub span: Span,
    pub(crate) evaluation: Evaluation,
}

pub struct FieldName {
    /// Takes in the dot.
    pub span: Span,
    /// The name as a string value, ready to be a map's key.
    pub key: Value,
    /// What the name meant in the last type that it was looked up in.
    pub(crate) resolved: Cell<Option<(Ty, Member)>>,
}

impl FieldName {
    pub fn name(&self) -> &str {
        str::from_utf8(self.key.bytes()).unwrap_or_default()
    }
}

impl Pipeline {
    pub fn last(&self) -> &Command {
        &self.commands[self.commands.len() - 1]
    }

    /// The commands from the first through the one at `stage`.
    pub fn span_through(&self, stage: usize) -> Span {
        self.commands[0].span.to(self.commands[stage].span)
    }

    /// All the commands, without the variables.
    pub fn value_span(&self) -> Span {
        self.span_through(self.commands.len() - 1)
    }
}

impl Command {
    pub fn operands(&self) -> impl Iterator<Item = &Operand> {
        std::iter::once(&self.head).chain(&self.arguments)
    }

    /// The function that the command calls, unless it calls a method or nothing.
    pub fn callee(&self) -> Option<&Callee> {
        match &self.head.term {
            Term::Function(callee) if self.head.fields.is_empty() => Some(callee),
            _ => None,
        }
    }
}

impl Operand {
    /// The term without its fields. It is empty for the dot that a field implies.
    pub fn term_span(&self) -> Span {
        Span::new(self.span.start, self.fields.first().map_or(self.span.end, |field| field.span.start))
    }

    pub fn is_literal(&self) -> bool {
        matches!(self.term, Term::Nil | Term::Bool(_) | Term::Number(_) | Term::String(_))
    }
}
