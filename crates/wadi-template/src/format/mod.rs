//! Go's `fmt`, over [`Value`]s.

mod directive;
mod printer;
mod scalar;

pub use directive::{Directive, Flags, Operand, Piece, Pieces};
use printer::Printer;

use crate::limits::{BYTES_PER_STEP, MAX_TEXT};
use crate::strconv::quoting_steps;
use crate::{Limit, Value};

const STEPS_PER_INTRICATE_VERB: u64 = 70;
/// Printing a list, map or struct costs far more for each byte than copying a string does.
pub(crate) const STEPS_PER_FORMATTED_BYTE: usize = 5;

/// Why `printf` wrote one of its `%!` complaints.
#[derive(Clone, Debug)]
pub enum Misprint {
    /// The verb, at this byte of the format, does not suit the value.
    WrongVerb {
        verb: char,
        offset: usize,
        argument: usize,
        value: Value,
    },
    TooFewArguments,
    TooManyArguments,
    /// A bad width, precision or index, or a `%` with no verb.
    Malformed,
}

/// `fmt.Sprintf`.
pub fn sprintf(format: &[u8], arguments: &[Value]) -> Result<Vec<u8>, Limit> {
    Ok(sprintf_checked(format, arguments)?.text)
}

pub(crate) struct Formatted {
    pub(crate) text: Vec<u8>,
    /// The first thing that `fmt` complained of.
    pub(crate) misprint: Option<Misprint>,
    /// The work of reading the format, and of the directives that did more than copy a string or write an integer's digits.
    pub(crate) steps: u64,
}

pub(crate) fn sprintf_checked(format: &[u8], arguments: &[Value]) -> Result<Formatted, Limit> {
    let mut out = room_for(format.len(), arguments);
    let (mut misprint, mut steps) = (None, (format.len() / BYTES_PER_STEP) as u64);
    for piece in Pieces::new(format, arguments) {
        let complaint = match piece {
            Piece::Text(text) => {
                out.extend_from_slice(text);
                continue;
            }
            Piece::Complaint(text) => {
                out.extend_from_slice(text.as_bytes());
                Some(Misprint::Malformed)
            }
            Piece::Directive(directive) => {
                let is_plain = matches!(
                    directive,
                    Directive { verb: 's' | 'd' | 'v', flags: Flags { width: None, precision: None, .. }, .. }
                );
                let start = out.len();
                let complaint = write_directive(&mut out, &directive, arguments)?;
                steps += if is_plain { 0 } else { intricate_steps(&directive, arguments, out.len() - start) };
                steps += if directive.verb == 'q' || directive.flags.sharp { quoting_steps(&out[start..]) } else { 0 };
                complaint
            }
            Piece::Extra(extra) => {
                write_extra(&mut out, extra)?;
                Some(Misprint::TooManyArguments)
            }
        };
        misprint = misprint.or(complaint);
    }
    Ok(Formatted { text: out, misprint, steps })
}

fn intricate_steps(directive: &Directive, arguments: &[Value], written: usize) -> u64 {
    let read = if let Operand::Argument(argument) = directive.operand { arguments[argument].bytes().len() } else { 0 };
    STEPS_PER_INTRICATE_VERB + ((read + written) / BYTES_PER_STEP) as u64
}

/// A buffer that will seldom have to grow, which would copy a long argument twice.
fn room_for(text: usize, arguments: &[Value]) -> Vec<u8> {
    let bytes = arguments.iter().fold(text, |sum, value| MAX_TEXT.min(sum + 16 + value.bytes().len()));
    Vec::with_capacity(bytes)
}

fn write_directive(out: &mut Vec<u8>, directive: &Directive, arguments: &[Value]) -> Result<Option<Misprint>, Limit> {
    let &Directive { verb, offset, flags, operand } = directive;
    let (word, misprint) = match operand {
        Operand::Argument(argument) => {
            let mut printer = Printer::new(out, flags, MAX_TEXT);
            printer.argument(&arguments[argument], verb)?;
            return Ok(printer.rejected.map(|value| Misprint::WrongVerb { verb, offset, argument, value }));
        }
        Operand::Missing => ("MISSING", Misprint::TooFewArguments),
        Operand::BadIndex => ("BADINDEX", Misprint::Malformed),
    };
    out.extend_from_slice(format!("%!{verb}({word})").as_bytes());
    Ok(Some(misprint))
}

fn write_extra(out: &mut Vec<u8>, extra: &[Value]) -> Result<(), Limit> {
    for (index, value) in extra.iter().enumerate() {
        out.extend_from_slice(if index == 0 { b"%!(EXTRA " } else { b", " });
        if let Some(ty) = value.ty() {
            out.extend_from_slice(ty.name.as_bytes());
            out.push(b'=');
        }
        write_value(out, value)?;
    }
    out.push(b')');
    Ok(())
}

/// `fmt.Sprint`: a space stands between two operands when neither is a string.
pub(crate) fn sprint(arguments: &[Value]) -> Result<Vec<u8>, Limit> {
    let mut out = room_for(0, arguments);
    for (index, value) in arguments.iter().enumerate() {
        if index > 0 && value.as_str().is_none() && arguments[index - 1].as_str().is_none() {
            out.push(b' ');
        }
        write_value(&mut out, value)?;
    }
    Ok(out)
}

/// `fmt.Sprintln`.
pub(crate) fn sprintln(arguments: &[Value]) -> Result<Vec<u8>, Limit> {
    let mut out = room_for(0, arguments);
    for (index, value) in arguments.iter().enumerate() {
        if index > 0 {
            out.push(b' ');
        }
        write_value(&mut out, value)?;
    }
    out.push(b'\n');
    Ok(out)
}

/// Appends the value as `%v` prints it.
#[inline]
pub fn write_value(out: &mut Vec<u8>, value: &Value) -> Result<(), Limit> {
    match value {
        Value::String(text, ty) if ty.stringer.is_none() => out.extend_from_slice(text),
        Value::Int(number, ty) if ty.stringer.is_none() => {
            out.extend_from_slice(itoa::Buffer::new().format(*number).as_bytes());
        }
        _ => return write_with(out, value, 'v', Flags::default()),
    }
    if out.len() <= MAX_TEXT { Ok(()) } else { Err(Limit::Text) }
}

/// Appends the value as one directive of a format prints it.
pub fn write_with(out: &mut Vec<u8>, value: &Value, verb: char, flags: Flags) -> Result<(), Limit> {
    Printer::new(out, flags, MAX_TEXT).argument(value, verb)
}

/// The value under one verb, for an error message.
pub fn show(value: &Value, verb: char) -> Result<String, Limit> {
    let mut out = Vec::new();
    write_with(&mut out, value, verb, Flags::default())?;
    Ok(String::from_utf8_lossy(&out).into_owned())
}

/// The value as an action would print it, but with a string in quotes and with what each pointer points to in place of
/// its address. It is cut short after about `length` bytes.
pub fn preview(value: &Value, length: usize) -> String {
    let (value, verb) = match value.indirect() {
        Value::String(text, ty) if ty.stringer.is_none() => (&text[..text.len().min(length + 4)].into(), 'q'),
        _ if value.stringer().is_some() => (value, 'v'),
        target => (target, 'v'),
    };
    let mut out = Vec::new();
    let whole = Printer::new(&mut out, Flags::default(), length).without_addresses().argument(value, verb).is_ok();
    let mut text = String::from_utf8_lossy(&out).into_owned();
    if !whole {
        text.truncate(text.floor_char_boundary(length));
        text.push('…');
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::types::{INT, LIST};
    use crate::{Kind, Type};

    static INT_POINTER: Type = Type::new("*int", Kind::Pointer(&INT));

    #[test]
    fn a_preview_shows_values_where_output_has_addresses() {
        let pointers = [Value::pointer(&INT_POINTER, Value::int(7)), Value::zero(&INT_POINTER), Value::channel(1, 3)];
        let list = Value::list(&LIST, pointers);
        assert_eq!(preview(&list, 80), "[7 <nil> [1 2]]");
        assert_eq!(show(&list, 'v').unwrap(), "[0xc000100000 <nil> 0xc000100000]");
        assert_eq!(preview(&Value::channel(0, i64::MAX), 6), "[0 1 2…");
    }
}
