/// Past this many places, every digit of a float is zero.
const EXACT_PLACES: usize = 1100;

/// Go's `strconv.FormatFloat` for the verbs `b e E f g G x X`. No precision means the shortest exact text.
pub fn format_float(number: f64, verb: char, precision: Option<usize>) -> String {
    if number.is_nan() {
        return "NaN".into();
    }
    if number.is_infinite() {
        return if number > 0.0 { "+Inf" } else { "-Inf" }.into();
    }
    let size = number.abs();
    let mut text = match verb.to_ascii_lowercase() {
        'b' => {
            let (mantissa, exponent) = binary_parts(size);
            format!("{mantissa}p{:+}", exponent - 52)
        }
        'x' => hexadecimal(size, precision),
        'e' => Decimal::new(size, precision).scientific(),
        'f' => match precision {
            Some(places) => {
                format!("{size:.*}{}", places.min(EXACT_PLACES), "0".repeat(places.saturating_sub(EXACT_PLACES)))
            }
            None => size.to_string(),
        },
        _ => general(size, precision),
    };
    if verb.is_ascii_uppercase() {
        text.make_ascii_uppercase();
    }
    if number.is_sign_negative() {
        text.insert(0, '-');
    }
    text
}

/// Digits, the first of which stands before the point, and a power of ten.
struct Decimal {
    digits: String,
    exponent: i32,
}

impl Decimal {
    fn new(size: f64, places: Option<usize>) -> Self {
        let text = match places {
            Some(places) => format!("{size:.*e}", places.min(EXACT_PLACES)),
            None => format!("{size:e}"),
        };
        let (mantissa, exponent) = text.split_once('e').unwrap_or((&text, "0"));
        let zeros = "0".repeat(places.unwrap_or(0).saturating_sub(EXACT_PLACES));
        Self { digits: mantissa.replace('.', "") + &zeros, exponent: exponent.parse().unwrap_or(0) }
    }

    fn scientific(&self) -> String {
        let (first, rest) = self.digits.split_at(1);
        format!("{first}{}{rest}e{:+03}", if rest.is_empty() { "" } else { "." }, self.exponent)
    }

    fn plain(&self) -> String {
        let Ok(exponent) = usize::try_from(self.exponent) else {
            return format!("0.{}{}", "0".repeat(self.exponent.unsigned_abs() as usize - 1), self.digits);
        };
        match self.digits.split_at_checked(exponent + 1) {
            Some((whole, fraction)) if !fraction.is_empty() => format!("{whole}.{fraction}"),
            _ => format!("{:0<1$}", self.digits, exponent + 1),
        }
    }
}

fn general(size: f64, precision: Option<usize>) -> String {
    if precision.is_none() && size < 1e6 && size.fract() == 0.0 {
        return itoa::Buffer::new().format(size as u32).into();
    }
    let precision = precision.map(|digits| digits.clamp(1, EXACT_PLACES));
    let mut decimal = Decimal::new(size, precision.map(|digits| digits - 1));
    decimal.digits.truncate(decimal.digits.trim_end_matches('0').len().max(1));
    let plain_below = precision.map_or(6, |digits| digits as i32);
    if (-4..plain_below).contains(&decimal.exponent) { decimal.plain() } else { decimal.scientific() }
}

/// The 53-bit mantissa, and the power of two of its top bit.
fn binary_parts(size: f64) -> (u64, i32) {
    let fraction = size.to_bits() & ((1 << 52) - 1);
    match (size.to_bits() >> 52) as i32 {
        0 => (fraction, -1022),
        biased => (fraction | 1 << 52, biased - 1023),
    }
}

fn hexadecimal(size: f64, precision: Option<usize>) -> String {
    let (mut mantissa, mut exponent) = binary_parts(size);
    if mantissa == 0 {
        exponent = 0;
    } else {
        let shift = mantissa.leading_zeros() - 11;
        mantissa <<= shift;
        exponent -= shift as i32;
    }
    if let Some(places @ ..13) = precision {
        let dropped = 52 - 4 * places;
        let odd = mantissa >> dropped & 1;
        mantissa = (mantissa + (1 << (dropped - 1)) - 1 + odd) >> dropped << dropped;
        if mantissa >> 53 != 0 {
            mantissa >>= 1;
            exponent += 1;
        }
    }
    let mut fraction = format!("{:013x}", mantissa & ((1 << 52) - 1));
    let places = precision.unwrap_or(fraction.trim_end_matches('0').len());
    fraction.truncate(places);
    fraction += &"0".repeat(places - fraction.len());
    format!("0x{}{}{fraction}p{exponent:+03}", mantissa >> 52, if places == 0 { "" } else { "." })
}
