//! Fields, map keys and methods.

use super::call::{Target, build_cost};
use super::evaluate::Arguments;
use super::{Evaluated, ExecError, Fault, Machine, MissingKey, Note, Slot};
use crate::syntax::{FieldName, Operand, Spot, Term};
use crate::{Function, Kind, Map, Ty, Value, types};

/// What a name after a dot means in a type.
#[derive(Clone, Copy)]
pub(crate) enum Member {
    PointerMethod(&'static Function),
    ValueMethod(&'static Function),
    Field { index: usize, boxed: bool },
    Unexported,
    Key,
    Absent,
}

crate::functions! {
    static STRINGER;

    /// The value as it prints.
    "String"(call) -> string {
        Ok(call.receiver().stringer().unwrap_or_default().into())
    }
}

impl crate::Type {
    /// The methods of this type itself, not of what it points to.
    pub fn own_methods(&self) -> impl Iterator<Item = &'static Function> + use<> {
        self.methods.iter().chain(self.stringer.and(STRINGER.first()))
    }
}

fn find_member(ty: Ty, name: &str) -> Member {
    let method = |ty: Ty| ty.own_methods().find(|method| method.name == name);
    let target = if let Kind::Pointer(target) = ty.kind { target } else { ty };
    if let Some(method) = method(ty).filter(|_| target != ty) {
        return Member::PointerMethod(method);
    }
    if let Some(method) = method(target) {
        return Member::ValueMethod(method);
    }
    match (target.kind, target.fields().iter().enumerate().find(|(_, field)| field.name == name)) {
        (_, Some((index, field))) if field.is_exported() => Member::Field { index, boxed: field.ty.is_interface() },
        (_, Some(_)) => Member::Unexported,
        (Kind::Map(key, _), _) if types::STRING.is_assignable_to(key) => Member::Key,
        _ => Member::Absent,
    }
}

impl FieldName {
    #[inline]
    pub(super) fn member(&self, ty: Ty) -> Member {
        match self.resolved.get() {
            Some((known, member)) if std::ptr::eq(known, ty) => member,
            _ => {
                let member = find_member(ty, self.name());
                self.resolved.set(Some((ty, member)));
                member
            }
        }
    }
}

impl<'t> Machine<'t, '_> {
    /// An operand with fields. Only the last of them gets the arguments.
    pub(super) fn chain(&mut self, operand: &'t Operand, dot: &Slot, arguments: Arguments<'t, '_>) -> Evaluated {
        let mut held = match operand.term {
            Term::Dot => {
                self.spot = Spot::Operand(operand);
                None
            }
            _ => Some(self.term(operand, dot)?),
        };
        let last = operand.fields.len() - 1;
        for index in 0..last {
            held = Some(self.field(operand, index, held.as_ref().unwrap_or(dot), dot, Arguments::default())?);
        }
        self.field(operand, last, held.as_ref().unwrap_or(dot), dot, arguments)
    }

    #[inline]
    pub(super) fn field(
        &mut self,
        operand: &'t Operand,
        index: usize,
        receiver: &Slot,
        dot: &Slot,
        arguments: Arguments<'t, '_>,
    ) -> Evaluated {
        let field = &operand.fields[index];
        let Some(ty) = receiver.value.ty() else {
            let tolerated = !receiver.boxed && self.options.missing_key != MissingKey::Error;
            return if tolerated { Ok(receiver.clone()) } else { Err(self.no_member(field, receiver, Member::Absent)) };
        };
        let origin = receiver.origin;
        let call = |this: &mut Self, function, value, arguments| {
            let target = Target {
                function,
                name: field.span,
                receiver: value,
                origin,
                head: operand,
                spot: Spot::Operand(operand),
            };
            this.call(&target, crate::builtins::Evaluation::Metered, dot, arguments)
        };
        match (field.member(ty), receiver.value.indirect()) {
            (Member::PointerMethod(method), _) => call(self, method, &receiver.value, arguments),
            (member @ Member::ValueMethod(_), Value::Pointer(None, _)) => {
                self.spot = Spot::Operand(operand);
                Err(self.no_member(field, receiver, member))
            }
            (Member::ValueMethod(method), target) => call(self, method, target, arguments),
            (Member::Field { index, boxed }, Value::Struct(object)) if arguments.is_empty() => {
                // A struct may build the field just now.
                let value = object.field(index);
                build_cost(&value).map_err(|limit| self.exceed(limit)).and_then(|steps| self.spend(steps))?;
                Ok(Slot { value, boxed, origin })
            }
            (Member::Key, Value::Map(map)) if arguments.is_empty() => {
                let boxed = map.ty().element().is_some_and(|element| element.is_interface());
                match map.get(field.key.clone()) {
                    Some(value) => Ok(Slot { value, boxed, origin }),
                    None => self.absent_key(operand, index, map, Slot { value: Value::Nil, boxed, origin }),
                }
            }
            (member, _) => Err(self.no_member(field, receiver, member)),
        }
    }

    fn absent_key(&mut self, operand: &Operand, index: usize, map: &Map, empty: Slot) -> Evaluated {
        let field = &operand.fields[index];
        self.record.note(operand.id, Note::AbsentKey { field: Some(index), key: field.key.clone(), map: map.clone() });
        match self.options.missing_key {
            MissingKey::NoValue => Ok(Slot { boxed: false, ..empty }),
            MissingKey::Zero => Ok(Slot { value: map.ty().element().map(Value::zero).unwrap_or_default(), ..empty }),
            MissingKey::Error => {
                Err(self.fail(Fault::NoEntry { name: field.name().into(), map: Some(map.clone()) }, field.span))
            }
        }
    }

    #[cold]
    pub(super) fn no_member(&self, field: &FieldName, slot: &Slot, member: Member) -> Box<ExecError> {
        let (name, type_name, receiver) = (field.name().to_owned(), slot.type_name(), slot.value.clone());
        let fault = match (member, slot.value.indirect()) {
            (_, Value::Nil) if !slot.boxed => Fault::NoEntry { name, map: None },
            (Member::ValueMethod(_), Value::Pointer(None, ty)) => {
                Fault::NilMethod { name, target: ty.element().unwrap_or(ty) }
            }
            (Member::Absent, Value::Pointer(None, ty))
                if ty.element().is_some_and(|target| matches!(target.kind, Kind::Struct(_))) =>
            {
                Fault::NoField { name, type_name, receiver }
            }
            (_, Value::Nil | Value::Pointer(None, _)) => Fault::NilReceiver { name, type_name, receiver },
            (Member::Unexported, _) => Fault::UnexportedField { name, type_name },
            (Member::Field { .. } | Member::Key, _) => {
                Fault::FieldWithArguments { name, of_map: matches!(member, Member::Key) }
            }
            _ => Fault::NoField { name, type_name, receiver },
        };
        self.fail(fault, field.span)
    }
}
