//! The exact decimal arithmetic behind `addf` and its kin, in which 0.1 + 0.2 is 0.3.

use num_bigint::BigInt;

/// Places that a quotient keeps.
const QUOTIENT_PLACES: i32 = 16;

/// `digits` times ten to the `exponent`.
pub(super) struct Decimal {
    digits: BigInt,
    exponent: i32,
}

impl Decimal {
    /// The shortest decimal that reads back as `number`, which must be finite.
    pub(super) fn new(number: f64) -> Option<Self> {
        let text = format!("{number:e}");
        let (mantissa, exponent) = text.split_once('e')?;
        let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
        let exponent = exponent.parse::<i32>().ok()? - fraction.len() as i32;
        Some(Self { digits: format!("{whole}{fraction}").parse().ok()?, exponent })
    }

    pub(super) fn to_float(&self) -> f64 {
        format!("{}e{}", self.digits, self.exponent).parse().unwrap_or(f64::NAN)
    }

    /// About how many digits it takes to write out.
    pub(super) fn size(&self) -> u64 {
        self.digits.bits() / 3 + u64::from(self.exponent.unsigned_abs())
    }

    /// The digits that the number has with an `exponent` no greater than its own.
    fn digits_at(&self, exponent: i32) -> BigInt {
        &self.digits * BigInt::from(10).pow(self.exponent.abs_diff(exponent))
    }

    pub(super) fn add(&self, other: &Self) -> Option<Self> {
        let exponent = self.exponent.min(other.exponent);
        Some(Self { digits: self.digits_at(exponent) + other.digits_at(exponent), exponent })
    }

    pub(super) fn subtract(&self, other: &Self) -> Option<Self> {
        self.add(&Self { digits: -&other.digits, ..*other })
    }

    pub(super) fn multiply(&self, other: &Self) -> Option<Self> {
        Some(Self { digits: &self.digits * &other.digits, exponent: self.exponent + other.exponent })
    }

    /// Rounds halves away from zero. There is no quotient by zero.
    pub(super) fn divide(&self, other: &Self) -> Option<Self> {
        let exponent = (self.exponent + QUOTIENT_PLACES).min(other.exponent);
        let dividend = self.digits_at(exponent - QUOTIENT_PLACES);
        let halves = (dividend * 2u8).checked_div(&other.digits_at(exponent))?;
        Some(Self { digits: &halves / 2 + &halves % 2, exponent: -QUOTIENT_PLACES })
    }
}
