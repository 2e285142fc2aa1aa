//! cty's numbers: binary floating point with a 512-bit mantissa, so that decimals print as they were typed.

mod digits;

use std::cmp::Ordering;
use std::fmt;
use std::rc::Rc;

use num_bigint::{BigInt, BigUint, Sign};
use num_traits::{ToPrimitive, Zero};

use crate::limits::NUMBER_BITS;

const LITERAL_PRECISION: u64 = 512;

/// A number or an infinity. A result has the greater precision of its operands.
#[derive(Clone)]
pub struct Number(Rc<Float>);

/// `mantissa` times two to the power of `exponent`. The mantissa is odd or zero.
#[derive(Clone)]
struct Float {
    negative: bool,
    infinite: bool,
    mantissa: BigUint,
    exponent: i64,
    precision: u64,
}

impl Number {
    /// Rounds to the nearest, and to even at a tie.
    fn rounded(negative: bool, mut mantissa: BigUint, mut exponent: i64, precision: u64) -> Self {
        if let Some(excess @ 1..) = mantissa.bits().checked_sub(precision) {
            let is_tie = mantissa.trailing_zeros() == Some(excess - 1);
            let rounds_up = mantissa.bit(excess - 1) && (!is_tie || mantissa.bit(excess));
            mantissa = (mantissa >> excess) + u32::from(rounds_up);
            exponent += excess as i64;
        }
        match mantissa.trailing_zeros() {
            Some(zeros) => (mantissa, exponent) = (mantissa >> zeros, exponent + zeros as i64),
            None => exponent = 0,
        }
        Self(Rc::new(Float { negative, infinite: false, mantissa, exponent, precision }))
    }

    fn quotient(negative: bool, dividend: &BigUint, divisor: &BigUint, exponent: i64, precision: u64) -> Self {
        let shift = (precision + 2 + divisor.bits()).saturating_sub(dividend.bits());
        let scaled = dividend << shift;
        let whole = &scaled / divisor;
        // One more bit says whether anything was left over, which is all that rounding needs to know.
        let inexact = &whole * divisor != scaled;
        Self::rounded(negative, (whole << 1u64) + u32::from(inexact), exponent - shift as i64 - 1, precision)
    }

    pub(crate) fn infinity(negative: bool) -> Self {
        Self(Rc::new(Float { negative, infinite: true, mantissa: BigUint::ZERO, exponent: 0, precision: 0 }))
    }

    /// Reads decimal text as cty does when it converts a string. Nothing comes of a number past the limits.
    pub fn parse(text: &str) -> Option<Self> {
        let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
        let negative = text.starts_with('-');
        if matches!(unsigned, "Inf" | "inf") {
            return Some(Self::infinity(negative));
        }
        let (digits, power) = unsigned.split_once(['e', 'E', 'p', 'P']).unwrap_or((unsigned, "0"));
        let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
        let digits = [whole, fraction].concat();
        let power = i64::from(power.parse::<i32>().ok()?);
        if !digits.bytes().all(|byte| byte.is_ascii_digit()) || power.abs().max(digits.len() as i64) > NUMBER_BITS {
            return None;
        }
        let mantissa = BigUint::parse_bytes(digits.as_bytes(), 10)?;
        let twos = power - fraction.len() as i64;
        let fives = if unsigned.contains(['p', 'P']) { twos - power } else { twos };
        let scale = BigUint::from(5u32).pow(fives.unsigned_abs() as u32);
        let number = match fives {
            0.. => Self::rounded(negative, mantissa * scale, twos, LITERAL_PRECISION),
            _ => Self::quotient(negative, &mantissa, &scale, twos, LITERAL_PRECISION),
        };
        number.is_within_limits().then_some(number)
    }

    /// Nothing comes of a NaN.
    pub(crate) fn from_f64(float: f64) -> Option<Self> {
        if !float.is_finite() {
            return float.is_infinite().then(|| Self::infinity(float < 0.0));
        }
        let (mantissa, exponent, sign) = num_traits::float::FloatCore::integer_decode(float);
        Some(Self::rounded(sign < 0, mantissa.into(), exponent.into(), f64::MANTISSA_DIGITS.into()))
    }

    pub(crate) fn from_integer(negative: bool, magnitude: BigUint) -> Self {
        let precision = magnitude.bits().max(64);
        Self::rounded(negative && !magnitude.is_zero(), magnitude, 0, precision)
    }

    pub fn to_f64(&self) -> f64 {
        self.format('e', None).parse().unwrap_or(f64::NAN)
    }

    /// The number, if it is whole and fits.
    pub fn to_i64(&self) -> Option<i64> {
        let magnitude = self.magnitude()?.to_i128()?;
        i64::try_from(if self.0.negative { -magnitude } else { magnitude }).ok()
    }

    /// The absolute value, if it is whole.
    pub(crate) fn magnitude(&self) -> Option<BigUint> {
        self.is_whole().then(|| &self.0.mantissa << self.0.exponent.unsigned_abs())
    }

    pub(crate) fn is_whole(&self) -> bool {
        !self.0.infinite && self.0.exponent >= 0
    }

    pub(crate) fn is_infinite(&self) -> bool {
        self.0.infinite
    }

    pub(crate) fn is_zero(&self) -> bool {
        !self.0.infinite && self.0.mantissa.is_zero()
    }

    pub(crate) fn is_negative(&self) -> bool {
        self.0.negative && !self.is_zero()
    }

    pub(crate) fn is_within_limits(&self) -> bool {
        (self.0.exponent + self.0.mantissa.bits() as i64).abs() <= NUMBER_BITS
    }

    /// The steps that printing or comparing this number costs.
    pub(crate) fn weight(&self) -> usize {
        let words = (self.0.mantissa.bits() + 2 * self.0.exponent.unsigned_abs()) as usize / 128;
        1 + words * words
    }

    fn with_sign(&self, negative: bool) -> Self {
        Self(Rc::new(Float { negative, ..Float::clone(&self.0) }))
    }

    pub(crate) fn negate(&self) -> Self {
        self.with_sign(!self.0.negative)
    }

    pub(crate) fn abs(&self) -> Self {
        self.with_sign(false)
    }

    /// The signed mantissa for an exponent that is not above this number's.
    fn scaled_to(&self, exponent: i64) -> BigInt {
        let sign = if self.0.negative { Sign::Minus } else { Sign::Plus };
        BigInt::from_biguint(sign, &self.0.mantissa << self.0.exponent.abs_diff(exponent))
    }

    /// Like the other operations, this gives nothing where floating point gives a NaN.
    pub(crate) fn add(&self, other: &Self) -> Option<Self> {
        let (a, b) = (&*self.0, &*other.0);
        if a.infinite || b.infinite {
            let opposed = a.infinite && b.infinite && a.negative != b.negative;
            return (!opposed).then(|| if a.infinite { self.clone() } else { other.clone() });
        }
        let exponent = a.exponent.min(b.exponent);
        let (sign, sum) = (self.scaled_to(exponent) + other.scaled_to(exponent)).into_parts();
        let negative = sign == Sign::Minus || a.negative && b.negative;
        Some(Self::rounded(negative, sum, exponent, a.precision.max(b.precision)))
    }

    pub(crate) fn multiply(&self, other: &Self) -> Option<Self> {
        let (a, b) = (&*self.0, &*other.0);
        let negative = a.negative != b.negative;
        if a.infinite || b.infinite {
            return (!self.is_zero() && !other.is_zero()).then(|| Self::infinity(negative));
        }
        // A product takes as many bits as it needs, up to a literal's.
        let product = &a.mantissa * &b.mantissa;
        let precision = product.bits().min(LITERAL_PRECISION).max(a.precision).max(b.precision);
        Some(Self::rounded(negative, product, a.exponent + b.exponent, precision))
    }

    pub(crate) fn divide(&self, other: &Self) -> Option<Self> {
        let (a, b) = (&*self.0, &*other.0);
        let (negative, precision) = (a.negative != b.negative, a.precision.max(b.precision));
        if a.infinite && b.infinite || self.is_zero() && other.is_zero() {
            None
        } else if a.infinite || other.is_zero() {
            Some(Self::infinity(negative))
        } else if b.infinite {
            Some(Self::rounded(negative, BigUint::ZERO, 0, precision))
        } else {
            Some(Self::quotient(negative, &a.mantissa, &b.mantissa, a.exponent - b.exponent, precision))
        }
    }

    pub(crate) fn remainder(&self, other: &Self) -> Option<Self> {
        if other.is_zero() {
            return Some(self.clone());
        }
        if self.0.infinite {
            return None;
        }
        let times = self.divide(other)?.round_to_whole(false);
        let product = times.multiply(other)?.at_precision(self.0.precision);
        Some(self.add(&product.negate())?.at_precision(self.0.precision))
    }

    fn at_precision(&self, precision: u64) -> Self {
        Self::rounded(self.0.negative, self.0.mantissa.clone(), self.0.exponent, precision)
    }

    /// Drops the fraction, or completes it when `away` from zero.
    pub(crate) fn round_to_whole(&self, away: bool) -> Self {
        if self.0.infinite || self.is_whole() {
            return self.with_sign(self.is_negative());
        }
        let whole = (&self.0.mantissa >> self.0.exponent.unsigned_abs()) + u32::from(away);
        Self::rounded(self.0.negative && !whole.is_zero(), whole, 0, self.0.precision)
    }

    pub(crate) fn compare(&self, other: &Self) -> Ordering {
        if self.0.infinite || other.0.infinite {
            let side = |float: &Float| i8::from(float.infinite) * if float.negative { -1 } else { 1 };
            return side(&self.0).cmp(&side(&other.0));
        }
        let exponent = self.0.exponent.min(other.0.exponent);
        self.scaled_to(exponent).cmp(&other.scaled_to(exponent))
    }
}

/// Fractions of different precisions are equal when they print alike.
impl PartialEq for Number {
    fn eq(&self, other: &Self) -> bool {
        self.compare(other).is_eq() || !self.is_whole() && !other.is_whole() && self.to_string() == other.to_string()
    }
}

impl From<i64> for Number {
    fn from(integer: i64) -> Self {
        Self::from_integer(integer < 0, integer.unsigned_abs().into())
    }
}

impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.format('f', None))
    }
}

impl fmt::Debug for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
