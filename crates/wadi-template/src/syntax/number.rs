use std::rc::Rc;

use super::Mistake;
use crate::Value;
use crate::strconv::{parse_float, parse_int, parse_uint, unquote_char};

/// A numeric literal. Like a Go constant, it can become any type that holds it exactly.
#[derive(Default)]
pub struct Number {
    pub int: Option<i64>,
    pub(crate) uint: Option<u64>,
    pub float: Option<f64>,
    /// The value where no type is asked for. An integer too large for `int` has none.
    pub(crate) natural: Option<Value>,
}

impl Number {
    fn whole(int: Option<i64>, uint: Option<u64>) -> Self {
        let float = int.map(|int| int as f64).or(uint.map(|uint| uint as f64));
        Self { int, uint: uint.or(int.and_then(|int| int.try_into().ok())), float, natural: int.map(Value::int) }
    }

    fn real(float: f64, natural: Value) -> Self {
        let exact = (float.fract() == 0.0).then_some(float as i128);
        let (int, uint) =
            (exact.and_then(|exact| exact.try_into().ok()), exact.and_then(|exact| exact.try_into().ok()));
        Self { int, uint, float: Some(float), natural: Some(natural) }
    }

    fn complex(text: &str) -> Result<Self, Mistake> {
        let is_split = |&(index, _): &(usize, &str)| index > 0 && !text[..index].ends_with(['e', 'E', 'p', 'P']);
        let split = text.match_indices(['+', '-']).find(is_split).map_or(0, |(index, _)| index);
        let part = |text: &str| {
            parse_float(text.as_bytes())
                .map_err(|_| if split == 0 { Mistake::IllegalNumber } else { Mistake::BadComplexNumber })
        };
        let (real, imaginary) = (if split == 0 { 0.0 } else { part(&text[..split])? }, part(&text[split..])?);
        let value = Value::Complex(Rc::new((real, imaginary)));
        Ok(if imaginary == 0.0 { Self::real(real, value) } else { Self { natural: Some(value), ..Self::default() } })
    }

    #[inline(never)]
    pub(super) fn parse(text: &str) -> Result<Self, Mistake> {
        if let Some(parts) = text.strip_suffix('i') {
            return Self::complex(parts);
        }
        let (int, uint) = (parse_int(text.as_bytes(), 0).ok(), parse_uint(text.as_bytes(), 0).ok());
        // Go takes the `e` in a signed hexadecimal number for an exponent.
        let looks_fractional = text.contains(['.', 'e', 'E', 'p', 'P']);
        match int {
            Some(int) if looks_fractional && text.starts_with(['+', '-']) => {
                Ok(Self::real(int as f64, (int as f64).into()))
            }
            _ if int.is_some() || uint.is_some() => Ok(Self::whole(int, uint)),
            _ => match parse_float(text.as_bytes()) {
                Ok(float) if looks_fractional => Ok(Self::real(float, float.into())),
                Ok(_) => Err(Mistake::IntegerOverflow),
                Err(_) => Err(Mistake::IllegalNumber),
            },
        }
    }

    /// A literal in single quotes, which is the number of its character.
    #[inline(never)]
    pub(super) fn parse_character(text: &str) -> Result<Self, Mistake> {
        match unquote_char(&text[1..], '\'') {
            Some((character, "'")) => Ok(Self::whole(Some(character.code().into()), None)),
            Some(_) => Err(Mistake::MalformedCharacter),
            None => Err(Mistake::BadEscape),
        }
    }
}
