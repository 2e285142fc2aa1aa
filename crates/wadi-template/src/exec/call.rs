//! Calls: counting arguments, fitting them to their parameters, and paying for the work.

use smallvec::SmallVec;

use super::evaluate::Arguments;
use super::record::OriginId;
use super::{Evaluated, ExecError, Fault, Machine, Slot};
use crate::builtins::Evaluation;
use crate::limits::{BYTES_PER_STEP, check_memory, copying_steps, cut_short, reserve_items, reserve_text};
use crate::syntax::{Callee, Operand, Spot, Term};
use crate::{Call, CallError, Function, Kind, Limit, Span, Ty, Value, types};

const STEPS_PER_BUILTIN: usize = 8;
const STEPS_PER_FUNCTION: usize = 20;

/// What it takes to allocate and free a list or map, besides its entries.
const STEPS_PER_COLLECTION: usize = 60;

/// What is being called.
pub(super) struct Target<'t, 'a> {
    pub(super) function: &'static Function,
    /// The name as written. A method's takes in its dot.
    pub(super) name: Span,
    pub(super) receiver: &'a Value,
    pub(super) origin: OriginId,
    pub(super) head: &'t Operand,
    /// The node that Go blames when the function itself fails.
    pub(super) spot: Spot<'t>,
}

/// The steps that one pass over a value takes.
#[inline]
pub(super) fn scan_cost(value: &Value) -> usize {
    match value {
        Value::String(text, _) => text.len() / BYTES_PER_STEP,
        Value::List(list) => list.len() / 4,
        _ => 0,
    }
}

/// The steps that a result took to build, unless it is too large or was there before.
#[inline]
pub(super) fn build_cost(value: &Value) -> Result<usize, Limit> {
    let steps = match value {
        Value::String(text, _) if text.is_unique() => reserve_text(text.len())? / BYTES_PER_STEP,
        Value::List(list) if list.is_unique() => STEPS_PER_COLLECTION + reserve_items(list.len())?,
        Value::Map(map) if map.is_unique() => STEPS_PER_COLLECTION + 10 * reserve_items(map.len())?,
        _ => 0,
    };
    check_memory().map(|()| steps)
}

/// Like [`build_cost`], for a result whose text was copied together.
#[inline]
fn copy_cost(value: &Value) -> Result<usize, Limit> {
    match value {
        Value::String(text, _) if text.is_unique() => check_memory().and(reserve_text(text.len())).map(copying_steps),
        _ => build_cost(value),
    }
}

impl<'t> Machine<'t, '_> {
    #[inline]
    pub(super) fn call_function(
        &mut self,
        head: &'t Operand,
        callee: &Callee,
        dot: &Slot,
        arguments: Arguments<'t, '_>,
    ) -> Evaluated {
        self.spot = Spot::Term(head);
        let spot = arguments.command.map_or(self.spot, Spot::Command);
        let target = Target {
            function: callee.function,
            name: callee.span,
            receiver: &Value::Nil,
            origin: OriginId::NONE,
            head,
            spot,
        };
        self.call(&target, callee.evaluation, dot, arguments)
    }

    pub(super) fn call(
        &mut self,
        target: &Target<'t, '_>,
        evaluation: Evaluation,
        dot: &Slot,
        arguments: Arguments<'t, '_>,
    ) -> Evaluated {
        let (function, written) = (target.function, arguments.written());
        let span = arguments.command.map_or(target.spot.span(), |command| command.span);
        let given = written.len() + usize::from(arguments.piped.is_some());
        if given < function.params.len() || given > function.params.len() && function.variadic.is_none() {
            return Err(self.fail(
                Fault::ArgumentCount { name: self.name_of(target), function, given, written: written.len() },
                span,
            ));
        }
        if let Evaluation::StopsAt(decisive) = evaluation {
            return self.short_circuit(decisive, dot, arguments);
        }

        let mut values = SmallVec::<[Value; 4]>::new();
        let (mut origin, mut boxed, mut scanned) = (target.origin, 0, 0);
        let mut piped = arguments.piped;
        for index in 0..given {
            let ty = function.param(index).map_or(&types::ANY, |param| param.ty);
            let mut evaluated;
            let slot = match (written.get(index), &mut piped) {
                (Some(operand), _) => {
                    evaluated = self.argument(operand, ty, dot);
                    let Ok(slot) = &mut evaluated else { return evaluated };
                    slot
                }
                (None, Some(piped)) => {
                    self.fit(piped.slot, ty, piped.span)?;
                    &mut *piped.slot
                }
                (None, None) => break,
            };
            origin = self.record.joined(origin, slot.origin);
            boxed |= u8::from(slot.boxed) << index.min(7);
            scanned += scan_cost(&slot.value);
            values.push(std::mem::take(&mut slot.value));
        }
        self.spend(if evaluation == Evaluation::Metered { STEPS_PER_FUNCTION + scanned } else { STEPS_PER_BUILTIN })?;

        let mut call = Call {
            runtime: self,
            receiver: target.receiver,
            span,
            boxed,
            origin: None,
            only_copies: false,
            note: None,
        };
        let result = (function.body)(&mut call, &values);
        let Call { origin: mark, only_copies, note, .. } = call;
        let value = match result {
            Ok(value) => value,
            Err(error) => return Err(self.call_failed(target, evaluation, (written, span), values.into_vec(), error)),
        };
        if only_copies {
            self.budget.refund(scanned as u64);
        }
        (if only_copies { copy_cost(&value) } else { build_cost(&value) })
            .and_then(|steps| self.budget.spend(steps as u64))
            .map_err(|limit| self.fail(Fault::Limit(limit), span))?;
        if let Some(note) = note {
            self.record.note(target.head.id, *note);
        }
        if let Some(mark) = mark.filter(|_| self.options.trace) {
            origin = self.record.marked(mark);
        }
        Ok(Slot { value, boxed: function.result.is_interface(), origin })
    }

    pub(super) fn name_of(&self, target: &Target<'_, '_>) -> String {
        self.text(target.name).trim_start_matches('.').into()
    }

    #[cold]
    pub(super) fn call_failed(
        &mut self,
        target: &Target<'t, '_>,
        evaluation: Evaluation,
        (written, span): (&[Operand], Span),
        arguments: Vec<Value>,
        mut error: CallError,
    ) -> Box<ExecError> {
        self.spot = target.spot;
        if let (Evaluation::NamesCallee, Some(callee), Some(ty)) =
            (evaluation, written.first(), arguments.first().and_then(Value::ty))
        {
            error = format!("non-function {} of type {ty}", self.spelling(Spot::Operand(callee))).into();
        }
        let error = match error {
            CallError::Limit(limit) => return self.fail(Fault::Limit(limit), span),
            CallError::Failed(message) => cut_short(message).into(),
            other => other,
        };
        self.fail(Fault::Call { name: self.name_of(target), function: target.function, arguments, error }, span)
    }

    /// `and` and `or`, which evaluate only as far as the first decisive argument.
    #[inline(never)]
    fn short_circuit(&mut self, decisive: bool, dot: &Slot, arguments: Arguments<'t, '_>) -> Evaluated {
        let mut last = Slot::default();
        for operand in arguments.written() {
            last = self.argument(operand, &types::ANY, dot)?;
            if last.value.is_true() == decisive {
                return Ok(last);
            }
        }
        Ok(arguments.piped.map_or(last, |piped| std::mem::take(piped.slot)))
    }

    #[inline(always)]
    fn argument(&mut self, operand: &'t Operand, ty: Ty, dot: &Slot) -> Evaluated {
        if operand.is_literal() {
            self.spot = Spot::Operand(operand);
            self.spend(1)?;
            return match &operand.term {
                Term::String(Value::String(text, own)) if std::ptr::eq(*own, ty) || ty.is_any() => {
                    Ok(Value::String(text.clone(), own).into())
                }
                _ => self.literal(operand, ty).map(Slot::from),
            };
        }
        let mut result = self.operand(operand, dot, Arguments::default());
        if let Ok(slot) = &mut result {
            self.fit(slot, ty, operand.span)?;
        }
        result
    }

    /// A literal as the type that its parameter asks for.
    pub(super) fn literal(&self, operand: &Operand, ty: Ty) -> Evaluated<Value> {
        let literal = || self.text(operand.span).to_owned();
        let value = match (&operand.term, ty.kind) {
            (Term::Nil, _) => ty.can_be_nil().then(|| Value::zero(ty)),
            (_, Kind::Interface) if !ty.is_any() => None,
            (Term::String(text), Kind::Interface) => Some(text.clone()),
            (Term::String(Value::String(text, _)), Kind::String) => Some(Value::String(text.clone(), ty)),
            (Term::Number(number), Kind::Interface) => {
                return number
                    .natural
                    .clone()
                    .ok_or_else(|| self.fail(Fault::Overflow { literal: literal() }, operand.span));
            }
            (Term::Number(number), Kind::Int(_)) => number.int.map(|int| Value::Int(int, ty)),
            (Term::Number(number), Kind::Uint(_)) => number.uint.map(|uint| Value::Uint(uint, ty)),
            (Term::Number(number), Kind::Float) => number.float.map(Value::Float),
            (Term::Bool(truth), Kind::Bool | Kind::Interface) => Some(Value::Bool(*truth)),
            _ => None,
        };
        value.ok_or_else(|| self.fail(Fault::WrongLiteral { expected: ty, literal: literal() }, operand.span))
    }

    #[inline(always)]
    fn fit(&self, slot: &mut Slot, expected: Ty, span: Span) -> Evaluated<()> {
        match slot.value {
            Value::String(_, ty) | Value::Int(_, ty) if std::ptr::eq(ty, expected) || expected.is_any() => Ok(()),
            _ => self.convert(slot, expected, span),
        }
    }

    pub(super) fn convert(&self, slot: &mut Slot, expected: Ty, span: Span) -> Evaluated<()> {
        let converted = match (&slot.value, slot.value.ty()) {
            (Value::Pointer(None, ty), _) if ty.is_interface() && expected.is_any() => Ok(Value::Nil),
            _ if expected.is_any() => return Ok(()),
            (_, Some(ty)) if ty.is_assignable_to(expected) => return Ok(()),
            (Value::Pointer(target, ty), _) if ty.element().is_some_and(|target| target.is_assignable_to(expected)) => {
                target.as_deref().cloned().ok_or(Fault::NilPointerArgument { expected })
            }
            (value, Some(ty)) => Err(Fault::WrongType { expected, actual: ty.name, value: value.clone() }),
            _ if slot.boxed => Err(Fault::WrongType { expected, actual: types::ANY.name, value: Value::Nil }),
            _ if expected.can_be_nil() => Ok(Value::zero(expected)),
            _ => Err(Fault::NoValue { expected }),
        };
        slot.value = converted.map_err(|fault| self.fail(fault, span))?;
        Ok(())
    }
}
