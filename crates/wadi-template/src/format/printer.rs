//! Walks one value for one verb.

use super::{Flags, STEPS_PER_FORMATTED_BYTE, scalar};
use crate::limits::{MAX_STEPS, deeper};
use crate::types::{self, Ty};
use crate::{Limit, List, Map, Object, Str, Value};

/// Real addresses differ from run to run, so every pointer prints as this one.
const ADDRESS: i128 = 0xc0_0010_0000;

type Printed = Result<(), Limit>;

/// Where a value stands in the argument that is being printed.
#[derive(Clone, Copy)]
struct Position {
    depth: usize,
    /// False under an unexported field, and inside a complaint.
    call_methods: bool,
}

impl Position {
    const TOP: Self = Self { depth: 0, call_methods: true };

    fn inner(self) -> Result<Self, Limit> {
        Ok(Self { depth: deeper(self.depth)?, ..self })
    }
}

pub(super) struct Printer<'a> {
    out: &'a mut Vec<u8>,
    flags: Flags,
    max_length: usize,
    /// Where the argument began in `out`.
    start: usize,
    /// `%#v`
    go_syntax: bool,
    /// `%+v`
    field_names: bool,
    shows_addresses: bool,
    /// The first value that the verb did not suit.
    pub(super) rejected: Option<Value>,
}

impl<'a> Printer<'a> {
    pub(super) fn new(out: &'a mut Vec<u8>, flags: Flags, max_length: usize) -> Self {
        Self {
            out,
            flags,
            max_length,
            start: 0,
            go_syntax: false,
            field_names: false,
            shows_addresses: true,
            rejected: None,
        }
    }

    pub(super) fn without_addresses(self) -> Self {
        Self { shows_addresses: false, ..self }
    }

    pub(super) fn argument(&mut self, value: &Value, verb: char) -> Printed {
        self.start = self.out.len();
        if matches!(verb, 'v' | 'w') {
            self.go_syntax = std::mem::take(&mut self.flags.sharp);
            self.field_names = std::mem::take(&mut self.flags.plus);
        }
        match (verb, value) {
            ('T' | 'v', Value::Nil) => scalar::pad(self.out, b"<nil>", self.flags),
            (_, Value::Nil) | ('w', _) => self.complain(value, verb, Position::TOP)?,
            ('T', _) => _ = scalar::string(self.out, value.type_name().as_bytes(), 's', self.flags),
            ('p', Value::List(_) | Value::Map(_) | Value::Pointer(..) | Value::Chan(_)) => {
                _ = self.address(value, verb)
            }
            ('p', _) => self.complain(value, verb, Position::TOP)?,
            _ => self.value(value, verb, Position::TOP)?,
        }
        self.check_length()
    }

    fn check_length(&self) -> Printed {
        if self.out.len() <= self.max_length { Ok(()) } else { Err(Limit::Text) }
    }

    fn write(&mut self, text: &str) {
        self.out.extend_from_slice(text.as_bytes());
    }

    /// Writes `%!d(string=a)`.
    fn complain(&mut self, value: &Value, verb: char, position: Position) -> Printed {
        self.rejected.get_or_insert_with(|| value.clone());
        self.write(&format!("%!{verb}({}", value.type_name()));
        if value.ty().is_some() {
            self.write("=");
            self.shape(value, 'v', Position { call_methods: false, ..position }, true)?;
        }
        self.write(")");
        Ok(())
    }

    fn value(&mut self, value: &Value, verb: char, position: Position) -> Printed {
        self.check_length()?;
        // The caller pays afterwards, so stop as soon as no budget could.
        if self.out.len() - self.start > MAX_STEPS as usize / STEPS_PER_FORMATTED_BYTE {
            return Err(Limit::Steps);
        }
        match position.call_methods.then(|| self.own_text(value, verb)).flatten() {
            Some(_) if matches!(value, Value::Pointer(None, _)) => self.write("<nil>"),
            Some(text) => _ = scalar::string(self.out, &text, verb, self.flags),
            None => self.shape(value, verb, position, position.depth == 0)?,
        }
        Ok(())
    }

    /// What the value's `String` or `GoString` method gives, where the verb uses it.
    fn own_text(&self, value: &Value, verb: char) -> Option<Str> {
        let method = |ty: Ty| if self.go_syntax { ty.go_stringer } else { ty.stringer };
        if !matches!(verb, 'v' | 's' | 'x' | 'X' | 'q') {
            return None;
        }
        match (method(value.ty()?), value) {
            (own, Value::Pointer(None, ty)) => own.or_else(|| method(ty.element()?)).map(|_| Str::default()),
            (Some(method), _) => Some(method(value)),
            (None, Value::Pointer(Some(target), _)) => self.own_text(target, verb),
            (None, _) => None,
        }
    }

    fn shape(&mut self, value: &Value, verb: char, position: Position, outermost: bool) -> Printed {
        let suits = match value {
            Value::Nil => {
                self.write(if self.go_syntax { "interface {}(nil)" } else { "<nil>" });
                true
            }
            Value::Bool(truth) if matches!(verb, 't' | 'v') => {
                scalar::pad(self.out, if *truth { b"true" } else { b"false" }, self.flags);
                true
            }
            Value::Bool(_) => false,
            Value::Int(number, _) => scalar::integer(self.out, (*number).into(), verb, self.flags),
            Value::Uint(number, _) if self.go_syntax => self.hexadecimal((*number).into(), true),
            Value::Uint(number, _) => scalar::integer(self.out, (*number).into(), verb, self.flags),
            Value::Float(number) => scalar::float(self.out, *number, verb, self.flags),
            Value::Complex(parts) => self.complex(**parts, verb),
            Value::String(text, _) => {
                scalar::string(self.out, text, if self.go_syntax { 'q' } else { verb }, self.flags)
            }
            Value::List(list) => return self.list(list, verb, position),
            Value::Map(map) => return self.map(map, verb, position.inner()?),
            Value::Struct(object) => return self.fields(object.as_ref(), verb, position.inner()?),
            Value::Pointer(Some(target), _) if !self.shows_addresses => {
                return self.value(target, verb, position.inner()?);
            }
            Value::Chan(channel) if !self.shows_addresses => {
                let numbers = channel.waiting().map(Value::int64);
                return self.enclose(("", false), ("[", "]"), numbers, |this, it| this.value(&it, verb, position));
            }
            Value::Pointer(Some(target), _)
                if outermost && matches!(**target, Value::List(_) | Value::Map(_) | Value::Struct(_)) =>
            {
                self.write("&");
                return self.value(target, verb, position.inner()?);
            }
            Value::Pointer(..) | Value::Chan(_) => self.address(value, verb),
        };
        if suits { Ok(()) } else { self.complain(value, verb, position) }
    }

    fn hexadecimal(&mut self, number: i128, marked: bool) -> bool {
        scalar::integer(self.out, number, 'x', Flags { sharp: marked, ..self.flags })
    }

    fn complex(&mut self, (real, imaginary): (f64, f64), verb: char) -> bool {
        let mut text = vec![b'('];
        let suits = scalar::float(&mut text, real, verb, self.flags)
            && scalar::float(&mut text, imaginary, verb, Flags { plus: true, ..self.flags });
        if suits {
            self.out.append(&mut text);
            self.write("i)");
        }
        suits
    }

    fn address(&mut self, value: &Value, verb: char) -> bool {
        let address = if value.is_nil() { 0 } else { ADDRESS };
        match verb {
            'v' if self.go_syntax => {
                self.write(&format!("({})(", value.type_name()));
                if address == 0 {
                    self.write("nil")
                } else {
                    _ = self.hexadecimal(address, true)
                }
                self.write(")");
            }
            'v' if address == 0 => scalar::pad(self.out, b"<nil>", self.flags),
            'v' | 'p' => return self.hexadecimal(address, !self.flags.sharp),
            'b' | 'o' | 'd' | 'x' | 'X' => return scalar::integer(self.out, address, verb, self.flags),
            _ => return false,
        }
        true
    }

    /// Writes the items of a list, map or struct between the brackets that the syntax in use gives them.
    fn enclose<T>(
        &mut self,
        (type_name, nil): (&str, bool),
        (open, close): (&str, &str),
        items: impl IntoIterator<Item = T>,
        mut write_item: impl FnMut(&mut Self, T) -> Printed,
    ) -> Printed {
        let (open, separator, close) = match (self.go_syntax, nil) {
            (true, true) => ("(nil", "", ")"),
            (true, false) => ("{", ", ", "}"),
            (false, _) => (open, " ", close),
        };
        self.write(if self.go_syntax { type_name } else { "" });
        self.write(open);
        for (index, item) in items.into_iter().enumerate() {
            self.write(if index > 0 { separator } else { "" });
            write_item(self, item)?;
        }
        self.write(close);
        Ok(())
    }

    fn list(&mut self, list: &List, verb: char, position: Position) -> Printed {
        let of_bytes = list.ty().element() == Some(&types::UINT8);
        if of_bytes && matches!(verb, 's' | 'q' | 'x' | 'X') {
            let byte = |item: &Value| if let Value::Uint(byte, _) = item { *byte as u8 } else { 0 };
            scalar::string(self.out, &list.iter().map(byte).collect::<Vec<_>>(), verb, self.flags);
            return Ok(());
        }
        let name = if list.ty() == &types::BYTES && position.depth == 0 { "[]byte" } else { list.ty().name };
        let position = position.inner()?;
        self.enclose((name, list.is_nil()), ("[", "]"), list.iter(), |this, item| this.value(item, verb, position))
    }

    fn map(&mut self, map: &Map, verb: char, position: Position) -> Printed {
        self.enclose((map.ty().name, map.is_nil()), ("map[", "]"), map.entries(), |this, (key, value)| {
            this.value(&key, verb, position)?;
            this.write(":");
            this.value(&value, verb, position)
        })
    }

    fn fields(&mut self, object: &dyn Object, verb: char, position: Position) -> Printed {
        let ty = object.ty();
        self.enclose((ty.name, false), ("{", "}"), ty.fields().iter().enumerate(), |this, (index, field)| {
            if this.go_syntax || this.field_names {
                this.write(field.name);
                this.write(":");
            }
            let call_methods = position.call_methods && field.is_exported();
            this.value(&object.field(index), verb, Position { call_methods, ..position })
        })
    }
}
