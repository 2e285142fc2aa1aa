//! Evaluating expressions.

mod access;
mod call;
mod collection;
mod operators;
mod template;

use crate::limits::BYTES_PER_STEP;
use crate::syntax::Node;
use crate::{Error, ErrorKind, Expr, Result, Scope, Type, Value};

impl Expr {
    /// The expression's value, or the first reason why it has none.
    pub fn evaluate(&self, scope: &Scope) -> Result<Value> {
        let span = self.span();
        scope.spend(fixed_steps(self.node()), span)?;
        match self.node() {
            Node::Literal(value) => Ok(value.clone()),
            Node::JsonString(text) if scope.is_for_constants() => Ok(text.clone().normalized().into()),
            Node::JsonString(text) => {
                scope.spend(4 * text.len() / BYTES_PER_STEP + 8, span)?;
                self.json_template(text)?.evaluate(scope)
            }
            Node::Variable(_) => access::evaluate(self, &[], scope),
            Node::Access(root, steps) => access::evaluate(root, steps, scope),
            Node::Parentheses(inner) => inner.evaluate(scope),
            Node::Template(parts, quoting) => template::evaluate(parts, *quoting, scope),
            Node::Tuple(items) => scope.admit(collection::tuple(items, scope)?, span),
            Node::Object(pairs) => scope.admit(collection::object(pairs, scope)?, span),
            Node::For(each) => scope.admit(collection::repeat(each, scope)?, span),
            Node::Call(call) => scope.admit(call::evaluate(call, span, scope)?, span),
            Node::Not(operand) => operators::unary(operand, &Type::Bool, span, scope),
            Node::Negate(operand) => operators::unary(operand, &Type::Number, span, scope),
            Node::Operation(first, rest) => operators::chain(first, rest, scope),
            Node::Conditional { condition, yes, no } => operators::conditional(condition, yes, no, scope),
        }
    }

    /// The value converted to `ty`, as when an argument is decoded. It may be null.
    pub fn evaluate_as(&self, scope: &Scope, ty: &Type) -> Result<Value> {
        let value = self.evaluate(scope)?;
        scope.spend_on(&value, self.span())?;
        value.convert(ty).map_err(|why| self.unsuitable(ErrorKind::wrong_type(ty, &value), &why))
    }

    /// HCL's error for an argument whose value does not fit.
    pub fn unsuitable(&self, kind: ErrorKind, why: &str) -> Error {
        Error::new(kind, &self.start_span(), "Unsuitable value type", format!("Unsuitable value: {why}"))
    }

    /// HCL's error for a null where an argument needs a value.
    pub fn null_refused(&self) -> Error {
        self.unsuitable(ErrorKind::Evaluation, "null value is not allowed")
    }

    /// Converts this expression's `value`. If it cannot be, the detail is `lead` and the reason.
    fn coerce(&self, value: &Value, ty: &Type, scope: &Scope, summary: &str, lead: &str) -> Result<Value> {
        scope.spend(value.weight() - 1, self.span())?;
        scope.spend_on_typing(value, ty, self.span())?;
        value.convert(ty).map_err(|why| {
            Error::new(ErrorKind::wrong_type(ty, value), self.span(), summary, format!("{lead}: {why}."))
        })
    }
}

/// What an expression costs before its parts, which is mostly the memory of its result.
fn fixed_steps(node: &Node) -> usize {
    match node {
        Node::Object(_) => 12,
        Node::Call(_) => 6,
        Node::Template(parts, _) if parts.len() > 1 => 4,
        Node::Tuple(_) | Node::Operation(..) | Node::Conditional { .. } => 2,
        _ => 1,
    }
}

/// Sets apart the errors that an expression may swallow from a limit, which ends everything.
fn attempt(expr: &Expr, scope: &Scope) -> Result<Result<Value>> {
    const STEPS_PER_ERROR: usize = 8;
    match expr.evaluate(scope) {
        Err(error) if error.is_limit() => Err(error),
        Err(error) => {
            scope.spend(STEPS_PER_ERROR + error.detail.len() / BYTES_PER_STEP, expr.span()).map(|()| Err(error))
        }
        value => Ok(value),
    }
}
