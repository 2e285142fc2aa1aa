//! Pipelines, variables and fields in a probe. After a fault, the value is unknown and the walk goes on.

use super::Prober;
use super::calls::Given;
use super::known::{Grade, Known, TYPE_TEST, source_at, source_named};
use crate::builtins::Evaluation;
use crate::exec::call::Target;
use crate::exec::evaluate::Arguments;
use crate::exec::record::OriginId;
use crate::exec::{Evaluated, ExecError, Fault, Member};
use crate::syntax::{Operand, Pipeline, Spot, Term, Variable};
use crate::{Value, types};

const STEPS_PER_OPERAND: usize = 20;

impl<'t> Prober<'t, '_> {
    pub(super) fn pipeline(&mut self, pipeline: &'t Pipeline, dot: &Known) -> Evaluated<Known> {
        let mut known = Known::default();
        for (stage, command) in pipeline.commands.iter().enumerate() {
            let piped = stage.checked_sub(1).map(|before| (known, pipeline.span_through(before)));
            known =
                self.operand(&command.head, dot, Given { written: &command.arguments, piped, span: command.span })?;
            known.slot.boxed = false;
        }
        for &variable in &pipeline.variables {
            known.sources |= source_at(variable.span.start);
            if !pipeline.assigns {
                self.variables.push((variable.symbol, known.clone()));
            } else if !self.probe.coverage.began(pipeline) {
                self.variable(variable)?;
            }
        }
        Ok(known)
    }

    fn variable(&mut self, variable: Variable) -> Evaluated<Known> {
        self.machine.spend(self.variables.len() / 8)?;
        Ok(match self.variables.iter().rfind(|(symbol, _)| *symbol == variable.symbol) {
            Some(_) if self.is_assigned[variable.symbol] => Known::unknown(!TYPE_TEST),
            Some((_, known)) => known.clone(),
            None => {
                self.keep(*self.machine.undefined(variable));
                Known::default()
            }
        })
    }

    /// Keeps a fault, unless the operand ran without it.
    pub(super) fn blame(&mut self, operand: &Operand, error: Box<ExecError>) -> Evaluated<Known> {
        if let Fault::Limit(_) = error.fault {
            return Err(error);
        }
        if self.probe.coverage.value(operand).is_none() {
            self.keep(*error);
        }
        Ok(Known::default())
    }

    pub(super) fn operand(&mut self, operand: &'t Operand, dot: &Known, given: Given<'t>) -> Evaluated<Known> {
        self.machine.spot = Spot::Operand(operand);
        self.machine.spend(STEPS_PER_OPERAND * (1 + operand.fields.len()))?;
        // Only the last part of an operand gets the arguments.
        let mut given = Some(given);
        let mut given_to =
            |part: usize| given.take_if(|_| part == operand.fields.len()).unwrap_or(Given::none(operand));
        let (first, span) = (given_to(0), operand.span);
        let mut known = match &operand.term {
            Term::Function(callee) => {
                let target = target(operand, callee.function, callee.span, &Value::Nil);
                self.call(&target, callee.evaluation, None, dot, first)?
            }
            _ if !first.is_empty() => {
                let fault = Fault::NotAFunction { head: self.machine.text(span).into() };
                self.blame(operand, self.machine.fail(fault, first.span))?
            }
            Term::Dot => dot.clone(),
            Term::Variable(variable) => self.variable(*variable)?,
            Term::Group(inner) => {
                self.descend()?;
                let known = self.pipeline(inner, dot)?;
                self.machine.depth -= 1;
                known
            }
            Term::Nil => self.blame(operand, self.machine.fail(Fault::NilCommand, span))?,
            _ => match self.machine.literal(operand, &types::ANY) {
                Ok(value) => return Ok(literal(value)),
                Err(error) => self.blame(operand, error)?,
            },
        };
        known = self.under_guard(known);
        for index in 0..operand.fields.len() {
            // A nil pointer is data that the mocks lack, such as the `.Node` of a node that is not there.
            if known.grade == Grade::Data && matches!(known.slot.value, Value::Pointer(None, _)) {
                known = known.doubted();
            }
            let member = self.field(operand, index, &known, dot, given_to(index + 1))?;
            known = self.under_guard(Known { sources: known.sources | member.sources, ..member });
        }
        if known.grade != Grade::Unknown {
            self.machine.record.remember(operand.id, &known.slot.value);
        }
        Ok(known)
    }

    fn field(
        &mut self,
        operand: &'t Operand,
        index: usize,
        holder: &Known,
        dot: &Known,
        given: Given<'t>,
    ) -> Evaluated<Known> {
        let (field, slot) = (&operand.fields[index], &holder.slot);
        let member = slot.value.ty().map(|ty| field.member(ty));
        let (method, receiver) = match (member, slot.value.indirect()) {
            (Some(Member::PointerMethod(method)), _) => (Some(method), &slot.value),
            (Some(Member::ValueMethod(method)), target) if !matches!(target, Value::Pointer(None, _)) => {
                (Some(method), target)
            }
            (_, target) => (None, target),
        };
        if let Some(method) = method {
            let target = target(operand, method, field.span, receiver);
            return self.call(&target, Evaluation::Metered, Some(holder), dot, given);
        }
        let found = match member {
            _ if holder.grade == Grade::Unknown => {
                for argument in given.written.iter().filter(|argument| !argument.is_literal()) {
                    self.operand(argument, dot, Given::none(argument))?;
                }
                return Ok(Known::default());
            }
            Some(member) if !given.is_empty() => Err(self.machine.no_member(field, slot, member)),
            Some(Member::Key) if !holder.is_real() => {
                return Ok(Known::sample(receiver.ty().and_then(|ty| ty.element()), 0));
            }
            _ => self.machine.field(operand, index, slot, slot, Arguments::default()),
        };
        match found {
            Ok(slot) => {
                let known = Known { is_dynamic: holder.is_dynamic || slot.boxed, slot, ..*holder };
                Ok(if holder.is_real() { known } else { known.doubted() })
            }
            Err(error) => self.blame(operand, error),
        }
    }
}

fn target<'t, 'a>(
    head: &'t Operand,
    function: &'static crate::Function,
    name: crate::Span,
    receiver: &'a Value,
) -> Target<'t, 'a> {
    Target { function, name, receiver, origin: OriginId::NONE, head, spot: Spot::Operand(head) }
}

/// Equal strings are one source, so that `keyExists "a"` guards `key "a"`.
pub(super) fn literal(value: Value) -> Known {
    let sources = match value.bytes() {
        b"" => 0,
        b"%T" => TYPE_TEST,
        text => source_named(text),
    };
    Known::constant(value, sources)
}
