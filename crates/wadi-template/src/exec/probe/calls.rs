//! Calls in a probe. A function's body runs only where that can show a true fault, or give a real value.

use super::known::{Grade, Known, TYPE_TEST};
use super::operands::literal;
use super::{Nature, Prober};
use crate::builtins::Evaluation;
use crate::exec::call::{Target, build_cost, scan_cost};
use crate::exec::{Evaluated, ExecError, Fault};
use crate::syntax::Operand;
use crate::{Call, CallError, Span, Ty, Value, types};

/// What follows a command's head.
pub(super) struct Given<'t> {
    pub(super) written: &'t [Operand],
    /// With the stages that made it.
    pub(super) piped: Option<(Known, Span)>,
    pub(super) span: Span,
}

impl Given<'_> {
    pub(super) fn none(operand: &Operand) -> Self {
        Self { written: &[], piped: None, span: operand.span }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.written.is_empty() && self.piped.is_none()
    }
}

impl<'t> Prober<'t, '_> {
    /// `holder` is what a method is called on.
    pub(super) fn call(
        &mut self,
        target: &Target<'t, '_>,
        evaluation: Evaluation,
        holder: Option<&Known>,
        dot: &Known,
        given: Given<'t>,
    ) -> Evaluated<Known> {
        let (function, written, span) = (target.function, given.written, given.span);
        let count = written.len() + usize::from(given.piped.is_some());
        if count < function.params.len() || count > function.params.len() && function.variadic.is_none() {
            let name = self.machine.name_of(target);
            let fault = Fault::ArgumentCount { name, function, given: count, written: written.len() };
            return self.blame(target.head, self.machine.fail(fault, span));
        }
        let (faults, mut arguments) = (self.faults.len(), self.arguments(target, evaluation, dot, given)?);
        let (mut grade, mut sources) = holder.map_or((Grade::Constant, 0), |it| (it.grade, it.sources));
        for argument in &arguments {
            (grade, sources) = (grade.max(argument.grade), sources | argument.sources);
        }
        if let Evaluation::StopsAt(decisive) = evaluation {
            return Ok(Known { sources, ..chosen(&arguments, decisive, grade) });
        }

        let nature = if holder.is_some() { Nature::Pure } else { (self.probe.nature)(function) };
        let (mut declared, mut is_called) = (function.result, self.faults.len() == faults);
        match nature {
            Nature::Pure => {}
            Nature::TypeTest => sources |= TYPE_TEST,
            Nature::Reading(ty) => (declared, is_called) = (ty, is_called && grade <= Grade::Data),
            Nature::Opaque(ty) => (declared, is_called, grade) = (ty, false, Grade::Sample),
            Nature::Mutating => is_called = false,
            Nature::Arithmetic => {
                // One operand that is no number fails, whatever the other is.
                for unknown in arguments.iter_mut().filter(|it| it.grade == Grade::Unknown) {
                    *unknown = Known::constant(Value::int(1), 0);
                }
            }
        }
        // With made-up values, only a parameter that takes any type has more to tell than the signature.
        let takes_any = function.params.iter().chain(&function.variadic).any(|param| param.ty.is_any());
        is_called &= arguments.iter().all(|it| it.grade != Grade::Unknown) && (grade <= Grade::Data || takes_any);
        let is_last = target.name.end == target.head.span.end;
        let value = match self.probe.coverage.value(target.head).filter(|_| is_last) {
            Some(recorded) => {
                grade = grade.max(Grade::Data);
                Some(recorded.clone())
            }
            None if is_called => match self.invoke(target, evaluation, &arguments, (written, span)) {
                Ok(value) => Some(value),
                Err(error) if is_certain(&error, grade) => return self.blame(target.head, error),
                Err(_) => None,
            },
            None => None,
        };

        let is_read = matches!(nature, Nature::Reading(_));
        let is_fixed = arguments.iter().all(|it| !it.is_dynamic) && grade != Grade::Unknown;
        let ty = match function.name {
            _ if !declared.is_interface() => Some(declared),
            "index" => indexed(&arguments),
            "slice" => arguments[0].static_type(),
            _ => value.as_ref().and_then(Value::ty).filter(|_| nature == Nature::Arithmetic && is_fixed),
        };
        Ok(match value.filter(|value| grade <= Grade::Data && (!is_read || value.is_true())) {
            Some(value) => {
                let mut known = Known { is_dynamic: ty.is_none(), ..Known::constant(value, sources) };
                known.grade = if is_read { Grade::Data } else { grade };
                known.slot.boxed = function.result.is_interface();
                known
            }
            None => Known::sample(ty, sources),
        })
    }

    /// Each as its parameter takes it. One that does not fit is unknown.
    fn arguments(
        &mut self,
        target: &Target<'t, '_>,
        evaluation: Evaluation,
        dot: &Known,
        Given { written, mut piped, .. }: Given<'t>,
    ) -> Evaluated<Vec<Known>> {
        let (mut arguments, outer) = (Vec::new(), self.guard);
        let (mut conditions, mut is_open) = (0, true);
        for index in 0..written.len() + usize::from(piped.is_some()) {
            let ty = target.function.param(index).map_or(&types::ANY, |param| param.ty);
            let fitted = match written.get(index) {
                Some(operand) if operand.is_literal() => self.machine.literal(operand, ty).map(literal),
                Some(operand) => {
                    let known = self.operand(operand, dot, Given::none(operand))?;
                    self.fit(known, ty, operand.span)
                }
                None => piped.take().map_or(Ok(Known::default()), |(known, span)| self.fit(known, ty, span)),
            };
            let known = fitted.or_else(|error| self.blame(target.head, error))?;
            if let Evaluation::StopsAt(decisive) = evaluation {
                conditions |= known.sources;
                is_open &= known.is_real() && known.slot.value.is_true() != decisive && !self.may_repeat;
                self.guard |= if is_open { 0 } else { conditions };
            }
            arguments.push(known);
        }
        self.guard = outer;
        Ok(arguments)
    }

    fn fit(&self, mut known: Known, ty: Ty, span: Span) -> Evaluated<Known> {
        if known.grade != Grade::Unknown {
            self.machine.convert(&mut known.slot, ty, span)?;
        }
        Ok(known)
    }

    fn invoke(
        &mut self,
        target: &Target<'t, '_>,
        evaluation: Evaluation,
        arguments: &[Known],
        command @ (_, span): (&[Operand], Span),
    ) -> Evaluated<Value> {
        let (mut values, mut boxed) = (Vec::new(), 0);
        for (index, Known { slot, .. }) in arguments.iter().enumerate() {
            self.machine.spend(scan_cost(&slot.value))?;
            boxed |= u8::from(slot.boxed) << index.min(7);
            values.push(slot.value.clone());
        }
        let (runtime, receiver) = (&mut self.machine, target.receiver);
        let mut call = Call { runtime, receiver, span, boxed, origin: None, only_copies: false, note: None };
        let (result, note) = ((target.function.body)(&mut call, &values), call.note);
        if let Some(note) = note {
            self.machine.record.note(target.head.id, *note);
        }
        let value = result.map_err(|error| self.machine.call_failed(target, evaluation, command, values, error))?;
        let steps = build_cost(&value).map_err(|limit| self.machine.exceed(limit))?;
        self.machine.spend(steps).map(|()| value)
    }
}

/// Whether a call fails with any data: it was given only literals, or its complaint is about types or a count.
fn is_certain(error: &ExecError, grade: Grade) -> bool {
    let Fault::Call { function, error: CallError::Failed(complaint), .. } = &error.fault else { return false };
    // A function's own error has nothing but Go's words. One that takes only text may be quoting that text.
    let checks_itself = function.variadic.is_some() || function.params.iter().any(|param| param.ty.is_any());
    grade == Grade::Constant || checks_itself && [" type", "argument"].iter().any(|word| complaint.contains(word))
}

/// What `and` or `or` gives.
fn chosen(arguments: &[Known], decisive: bool, grade: Grade) -> Known {
    let common = arguments[0].static_type().filter(|ty| arguments.iter().all(|it| it.static_type() == Some(ty)));
    let first = arguments.iter().find(|it| it.slot.value.is_true() == decisive).or(arguments.last());
    match first.filter(|_| grade <= Grade::Data) {
        Some(first) => Known { grade, is_dynamic: common.is_none(), ..first.clone() },
        None => Known::sample(common, 0),
    }
}

/// The type that `index` gives with any data.
fn indexed(arguments: &[Known]) -> Option<Ty> {
    let collection = arguments[0].static_type().and(arguments[0].slot.value.indirect().ty());
    arguments[1..].iter().try_fold(collection?, |ty, _| ty.element()).filter(|ty| !ty.is_interface())
}
