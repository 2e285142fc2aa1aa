//! Finding the variables that an expression uses.

use std::rc::Rc;

use super::{Expr, Loop, Node, Part, Step, StepKind};
use crate::Span;

/// A use of a variable, such as `var.port`.
#[derive(Clone, Debug)]
pub struct Reference {
    pub root: String,
    /// The attribute or constant key that follows the root.
    pub name: Option<String>,
    pub span: Span,
}

impl Expr {
    /// The variables that the expression uses and does not bind itself.
    pub fn references(&self) -> Vec<Reference> {
        let mut search = Search::default();
        search.expr(self);
        search.found
    }
}

#[derive(Default)]
struct Search {
    bound: Vec<Rc<str>>,
    found: Vec<Reference>,
}

impl Search {
    fn variable(&mut self, root: &Rc<str>, span: &Span, steps: &[Step]) {
        if !self.bound.contains(root) {
            let last = steps.iter().take_while(|step| step.is_constant()).last();
            let name = steps.first().and_then(Step::name).map(str::to_owned);
            let span = span.to(last.map_or(span, |step| &step.span));
            self.found.push(Reference { root: root.to_string(), name, span });
        }
    }

    fn expr(&mut self, expr: &Expr) {
        match expr.node() {
            Node::Literal(_) => {}
            Node::JsonString(text) => expr.json_template(text).iter().for_each(|template| self.expr(template)),
            Node::Variable(name) => self.variable(name, expr.span(), &[]),
            Node::Access(root, steps) => {
                match root.node() {
                    Node::Variable(name) => self.variable(name, root.span(), steps),
                    _ => self.expr(root),
                }
                self.steps(steps);
            }
            Node::Parentheses(inner) | Node::Not(inner) | Node::Negate(inner) => self.expr(inner),
            Node::Template(parts, _) => self.parts(parts),
            Node::Tuple(items) => items.iter().for_each(|item| self.expr(item)),
            Node::Object(pairs) => {
                for (key, value) in pairs {
                    if key.as_keyword().is_none() {
                        self.expr(key);
                    }
                    self.expr(value);
                }
            }
            Node::Call(call) => call.arguments.iter().for_each(|argument| self.expr(argument)),
            Node::For(each) => self.within(&each.header, &|search| {
                each.key.iter().chain([&each.value]).chain(&each.condition).for_each(|part| search.expr(part));
            }),
            Node::Operation(first, rest) => {
                self.expr(first);
                rest.iter().for_each(|(_, operand)| self.expr(operand));
            }
            Node::Conditional { condition, yes, no } => {
                [condition, yes, no].into_iter().for_each(|part| self.expr(part))
            }
        }
    }

    fn steps(&mut self, steps: &[Step]) {
        for step in steps {
            match &step.kind {
                StepKind::Attribute(_) => {}
                StepKind::Index(key) => self.expr(key),
                StepKind::Splat(steps) => self.steps(steps),
            }
        }
    }

    fn parts(&mut self, parts: &[Part]) {
        for part in parts {
            match part {
                Part::Text(..) => {}
                Part::Interpolation(expr, _) => self.expr(expr),
                Part::If { condition, yes, no, .. } => {
                    self.expr(condition);
                    self.parts(yes);
                    self.parts(no);
                }
                Part::For { header, body, .. } => self.within(header, &|search| search.parts(body)),
            }
        }
    }

    fn within(&mut self, header: &Loop, body: &dyn Fn(&mut Self)) {
        self.expr(&header.collection);
        let outside = self.bound.len();
        self.bound.extend(header.key.iter().chain([&header.value]).cloned());
        body(self);
        self.bound.truncate(outside);
    }
}
