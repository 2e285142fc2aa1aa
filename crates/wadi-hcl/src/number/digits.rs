//! Numbers as decimal text.

use num_bigint::BigUint;

use super::{Float, Number};

/// Decimal digits without trailing zeros, and how many places follow from the first one to the point.
struct Digits {
    digits: Vec<u8>,
    point: i64,
}

impl Digits {
    fn exact(mantissa: &BigUint, exponent: i64) -> Self {
        let shift = exponent.unsigned_abs();
        let whole = if exponent >= 0 { mantissa << shift } else { mantissa * BigUint::from(5u32).pow(shift as u32) };
        let text = whole.to_str_radix(10);
        Self { digits: text.trim_end_matches('0').into(), point: text.len() as i64 + exponent.min(0) }
    }

    /// The fewest digits that tell the number from its neighbours at its precision.
    fn shortest(float: &Float) -> Self {
        let mut value = Self::exact(&float.mantissa, float.exponent);
        let bits = float.mantissa.bits();
        if float.exponent >= 0 && bits + float.exponent.unsigned_abs() <= float.precision {
            return value;
        }
        // With one bit more than the precision, the midpoints to the neighbours are one below and one above.
        let widening = float.precision + 1 - bits;
        let (wide, exponent) = (&float.mantissa << widening, float.exponent - widening as i64);
        let (low, high) = (Self::exact(&(&wide - 1u32), exponent), Self::exact(&(&wide + 1u32), exponent));
        let midpoints_count = !wide.bit(1);
        for kept in 1..=value.digits.len() {
            let [below, digit, above] = [&low, &value, &high].map(|number| number.digit(kept as i64 - 1));
            let may_cut = below != digit || midpoints_count && kept == low.digits.len();
            let may_raise = digit != above && (midpoints_count || digit + 1 < above || kept < high.digits.len());
            if may_cut || may_raise {
                value.cut(kept, may_raise && (!may_cut || value.is_nearer_above(kept)));
                break;
            }
        }
        value
    }

    fn digit(&self, index: i64) -> u8 {
        usize::try_from(index).ok().and_then(|index| self.digits.get(index)).copied().unwrap_or(b'0')
    }

    fn is_nearer_above(&self, kept: usize) -> bool {
        match self.digits.get(kept..) {
            Some(b"5") => self.digit(kept as i64 - 1) % 2 == 1,
            rest => rest.is_some_and(|rest| rest >= b"5".as_slice()),
        }
    }

    fn cut(&mut self, kept: usize, raise: bool) {
        if kept >= self.digits.len() {
            return;
        }
        self.digits.truncate(kept);
        let dropped = if raise { b'9' } else { b'0' };
        while self.digits.pop_if(|digit| *digit == dropped).is_some() {}
        match self.digits.last_mut() {
            Some(last) => *last += u8::from(raise),
            None if raise => (self.digits, self.point) = (vec![b'1'], self.point + 1),
            None => {}
        }
    }

    fn round(&mut self, kept: i64) {
        if let Ok(kept) = usize::try_from(kept) {
            self.cut(kept, self.is_nearer_above(kept));
        }
    }

    fn write_range(&self, out: &mut String, from: i64, point: i64, decimals: i64) {
        for index in from..point + decimals.max(0) {
            if index == point {
                out.push('.');
            }
            out.push(self.digit(index).into());
        }
    }

    fn write_fixed(&self, out: &mut String, decimals: i64) {
        self.write_range(out, (self.point - 1).min(0), self.point, decimals);
    }

    fn write_scientific(&self, out: &mut String, decimals: i64) {
        self.write_range(out, 0, 1, decimals);
        out.push_str(&format!("e{:+03}", self.point - 1));
    }
}

impl Number {
    /// Go's `%e`, `%f` or `%g`. Without a precision, it takes as many digits as the number needs.
    pub(crate) fn format(&self, verb: char, precision: Option<usize>) -> String {
        let float = &*self.0;
        let mut out = String::from(if float.negative { "-" } else { "" });
        if float.infinite {
            return if float.negative { "-Inf" } else { "+Inf" }.to_owned();
        }
        let precision = precision.map(|precision| precision as i64);
        let mut value = match precision {
            Some(_) => Digits::exact(&float.mantissa, float.exponent),
            None => Digits::shortest(float),
        };
        if let Some(precision) = precision {
            value.round(match verb {
                'e' => precision + 1,
                'f' => precision + value.point,
                _ => precision.max(1),
            });
        }
        let count = value.digits.len() as i64;
        match verb {
            'e' => value.write_scientific(&mut out, precision.unwrap_or(count - 1)),
            'f' => value.write_fixed(&mut out, precision.unwrap_or(count - value.point)),
            _ if (-4..precision.unwrap_or(6).max(1)).contains(&(value.point - 1)) => {
                value.write_fixed(&mut out, count - value.point);
            }
            _ => value.write_scientific(&mut out, count - 1),
        }
        out
    }
}
