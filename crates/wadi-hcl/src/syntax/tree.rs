//! The syntax tree of expressions.

use std::rc::Rc;

use crate::{Quoting, Span, Text, Value};

/// An expression. Cloning shares it.
#[derive(Clone, Debug)]
pub struct Expr(Rc<(Node, Span)>);

/// Chains of operators and of steps are flat, so that a tree is never deeper than its brackets.
#[derive(Debug)]
pub(crate) enum Node {
    Literal(Value),
    /// A template or plain text, depending on the scope.
    JsonString(Text),
    Variable(Rc<str>),
    Access(Expr, Vec<Step>),
    Parentheses(Expr),
    Template(Vec<Part>, Quoting),
    Tuple(Vec<Expr>),
    Object(Vec<(Expr, Expr)>),
    Call(Box<Call>),
    For(Box<For>),
    Not(Expr),
    Negate(Expr),
    /// Operators of one precedence, from left to right.
    Operation(Expr, Vec<(Operator, Expr)>),
    Conditional {
        condition: Expr,
        yes: Expr,
        no: Expr,
    },
}

#[derive(Debug)]
pub(crate) struct Step {
    pub(crate) kind: StepKind,
    pub(crate) span: Span,
}

#[derive(Debug)]
pub(crate) enum StepKind {
    Attribute(String),
    Index(Expr),
    /// The steps to take from each element.
    Splat(Vec<Step>),
}

/// A part of a template. Each span includes the part's `${` or `%{`.
#[derive(Debug)]
pub(crate) enum Part {
    Text(Text, Span),
    Interpolation(Expr, Span),
    If { condition: Expr, yes: Vec<Part>, no: Vec<Part>, span: Span },
    For { header: Loop, body: Vec<Part>, span: Span },
}

#[derive(Debug)]
pub(crate) struct Call {
    pub(crate) name: String,
    pub(crate) name_span: Span,
    pub(crate) open: Span,
    pub(crate) arguments: Vec<Expr>,
    /// Whether `...` follows the last argument.
    pub(crate) expands_last: bool,
    pub(crate) close: Span,
}

/// `for key, value in collection`.
#[derive(Debug)]
pub(crate) struct Loop {
    pub(crate) key: Option<Rc<str>>,
    pub(crate) value: Rc<str>,
    pub(crate) collection: Expr,
}

#[derive(Debug)]
pub(crate) struct For {
    pub(crate) header: Loop,
    /// Present when the result is an object.
    pub(crate) key: Option<Expr>,
    pub(crate) value: Expr,
    pub(crate) groups: bool,
    pub(crate) condition: Option<Expr>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Operator {
    Or,
    And,
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
}

impl Operator {
    pub(crate) fn precedence(self) -> u8 {
        match self {
            Self::Or => 1,
            Self::And => 2,
            Self::Equal | Self::NotEqual => 3,
            Self::Less | Self::LessOrEqual | Self::Greater | Self::GreaterOrEqual => 4,
            Self::Add | Self::Subtract => 5,
            Self::Multiply | Self::Divide | Self::Remainder => 6,
        }
    }
}

impl Step {
    /// Whether the step needs no evaluating, and so belongs to a variable's name.
    pub(crate) fn is_constant(&self) -> bool {
        match &self.kind {
            StepKind::Attribute(_) => true,
            StepKind::Index(key) => matches!(key.node(), Node::Literal(_)) || key.as_string().is_some(),
            StepKind::Splat(_) => false,
        }
    }

    pub(super) fn name(&self) -> Option<&str> {
        match &self.kind {
            StepKind::Attribute(name) => Some(name),
            StepKind::Index(key) => key.as_string(),
            StepKind::Splat(_) => None,
        }
    }
}

impl Expr {
    pub(crate) fn new(node: Node, span: Span) -> Self {
        Self(Rc::new((node, span)))
    }

    pub(crate) fn node(&self) -> &Node {
        &self.0.0
    }

    pub fn span(&self) -> &Span {
        &self.0.1
    }

    /// The opening of the expression, which HCL blames for a value of the wrong type.
    pub fn start_span(&self) -> Span {
        match self.node() {
            Node::Tuple(_) | Node::Object(_) | Node::For(_) | Node::Not(_) | Node::Negate(_) => self.span().first(),
            Node::Call(call) => call.name_span.to(&call.open),
            Node::Parentheses(first) | Node::Operation(first, _) | Node::Conditional { condition: first, .. } => {
                first.start_span()
            }
            Node::Access(_, steps) => match steps.last() {
                Some(step @ Step { kind: StepKind::Index(_), span }) if !step.is_constant() => span.first(),
                Some(Step { kind: StepKind::Splat(_), span }) => span.clone(),
                _ => self.span().clone(),
            },
            Node::Template(parts, _) => match &parts[..] {
                [Part::Text(_, span), ..] => span.clone(),
                [Part::Interpolation(first, _), _, ..] | [Part::If { condition: first, .. }, ..] => first.start_span(),
                [Part::For { span, .. }, ..] => span.clone(),
                [] => self.span().after(),
                [_] => self.span().clone(),
            },
            Node::Literal(_) | Node::JsonString(_) | Node::Variable(_) => self.span().clone(),
        }
    }

    pub(crate) fn is_null(&self) -> bool {
        matches!(self.node(), Node::Literal(Value::Null(_)))
    }

    /// The elements of `[a, b]`.
    pub fn as_tuple(&self) -> Option<&[Expr]> {
        if let Node::Tuple(items) = self.node() { Some(items) } else { None }
    }

    /// The keys and values of `{ a = b }`.
    pub fn as_object(&self) -> Option<&[(Expr, Expr)]> {
        if let Node::Object(pairs) = self.node() { Some(pairs) } else { None }
    }

    /// The text of a string that holds no `${…}` or `%{…}`, or of any string in JSON.
    pub(crate) fn as_string(&self) -> Option<&str> {
        match self.node() {
            Node::JsonString(text) => Some(text),
            Node::Template(parts, _) => match &parts[..] {
                [] => Some(""),
                [Part::Text(text, _)] => Some(text),
                _ => None,
            },
            _ => None,
        }
    }

    /// A single bare word.
    pub(crate) fn as_keyword(&self) -> Option<&str> {
        match self.node() {
            Node::Variable(name) => Some(name),
            Node::Literal(Value::Null(_) | Value::Bool(_)) => Some(self.span().text()),
            _ => None,
        }
    }

    /// The words of `a.b.c`.
    pub fn as_path(&self) -> Option<Vec<&str>> {
        match self.node() {
            Node::Access(root, steps) => {
                std::iter::once(root.as_keyword()).chain(steps.iter().map(Step::name)).collect()
            }
            _ => self.as_keyword().map(|word| vec![word]),
        }
    }
}
