//! Pipelines, commands and operands.
//!
//! Results are looked at in place rather than unwrapped with `?`, which would copy each value once for every level.

use super::{Evaluated, Fault, Machine, Slot};
use crate::limits::deeper;
use crate::syntax::{Command, Operand, Pipeline, Spot, Term, Variable};
use crate::{Span, Value, types};

/// What follows a command's head.
#[derive(Default)]
pub(super) struct Arguments<'t, 'p> {
    /// Absent where an operand stands as an argument, not as a command.
    pub(super) command: Option<&'t Command>,
    pub(super) piped: Option<Piped<'p>>,
}

/// The value of a pipeline so far, and the stages that made it.
pub(super) struct Piped<'p> {
    pub(super) slot: &'p mut Slot,
    pub(super) span: Span,
}

impl<'t> Arguments<'t, '_> {
    #[inline]
    pub(super) fn written(&self) -> &'t [Operand] {
        self.command.map_or(&[], |command| &command.arguments)
    }

    #[inline]
    pub(super) fn is_empty(&self) -> bool {
        self.piped.is_none() && self.written().is_empty()
    }
}

impl<'t> Machine<'t, '_> {
    pub(super) fn pipeline(&mut self, pipeline: &'t Pipeline, dot: &Slot) -> Evaluated {
        self.spot = Spot::Pipeline(pipeline);
        let first = &pipeline.commands[0];
        let mut result = self.operand(&first.head, dot, Arguments { command: Some(first), piped: None });
        for (stage, command) in pipeline.commands[1..].iter().enumerate() {
            let Ok(slot) = &mut result else { break };
            slot.boxed = false;
            let piped = Some(Piped { slot, span: pipeline.span_through(stage) });
            result = self.operand(&command.head, dot, Arguments { command: Some(command), piped });
        }
        if let Ok(slot) = &mut result {
            slot.boxed = false;
            if !pipeline.variables.is_empty() {
                self.set_variables(pipeline, slot)?;
            }
        }
        result
    }

    fn set_variables(&mut self, pipeline: &Pipeline, slot: &Slot) -> Evaluated<()> {
        for &variable in &pipeline.variables {
            if pipeline.assigns {
                self.assign(variable, slot.clone())?;
            } else {
                self.variables.declare(variable.symbol, slot.clone());
            }
        }
        Ok(())
    }

    #[inline]
    pub(super) fn assign(&mut self, variable: Variable, slot: Slot) -> Evaluated<()> {
        match self.variables.get(variable.symbol) {
            Some(held) => *held = slot,
            None => return Err(self.undefined(variable)),
        }
        Ok(())
    }

    #[cold]
    pub(super) fn undefined(&self, variable: Variable) -> Box<super::ExecError> {
        self.fail(Fault::UndefinedVariable { name: self.text(variable.span).into() }, variable.span)
    }

    #[inline(always)]
    pub(super) fn operand(&mut self, operand: &'t Operand, dot: &Slot, arguments: Arguments<'t, '_>) -> Evaluated {
        self.spend(3 + 3 * operand.fields.len())?;
        let result = match &operand.term {
            _ if !operand.fields.is_empty() => self.chain(operand, dot, arguments),
            Term::Function(callee) => self.call_function(operand, callee, dot, arguments),
            _ if !arguments.is_empty() => Err(self.not_a_function(operand, &arguments)),
            _ => self.term(operand, dot),
        };
        if let Ok(slot) = &result {
            self.record.remember(operand.id, &slot.value);
        }
        result
    }

    #[cold]
    fn not_a_function(&mut self, head: &'t Operand, arguments: &Arguments<'t, '_>) -> Box<super::ExecError> {
        if !matches!(head.term, Term::Group(_)) {
            self.spot = Spot::Operand(head);
        }
        let span = arguments.command.map_or(head.span, |command| command.span);
        self.fail(Fault::NotAFunction { head: self.spelling(Spot::Operand(head)) }, span)
    }

    /// The operand's term, with no arguments and before any field.
    #[inline]
    pub(super) fn term(&mut self, operand: &'t Operand, dot: &Slot) -> Evaluated {
        self.spot = Spot::Operand(operand);
        match &operand.term {
            Term::Dot => Ok(dot.clone()),
            Term::Variable(variable) => {
                self.variables.get(variable.symbol).cloned().ok_or_else(|| self.undefined(*variable))
            }
            Term::Function(callee) => self.call_function(operand, callee, dot, Arguments::default()),
            Term::Group(inner) => self.group(inner, dot),
            Term::Nil => Err(self.fail(Fault::NilCommand, operand.span)),
            Term::Bool(truth) => Ok(Value::Bool(*truth).into()),
            Term::String(text) => Ok(text.clone().into()),
            Term::Number(_) => self.literal(operand, &types::ANY).map(Slot::from),
        }
    }

    fn group(&mut self, inner: &'t Pipeline, dot: &Slot) -> Evaluated {
        self.depth = deeper(self.depth).map_err(|limit| self.exceed(limit))?;
        let slot = self.pipeline(inner, dot)?;
        self.depth -= 1;
        Ok(slot)
    }
}
