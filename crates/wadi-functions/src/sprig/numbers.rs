//! Sprig's arithmetic. It converts each operand first, and what is no number becomes 0.

use wadi_template::types::INTS;
use wadi_template::{Call, CallResult, Limit, Value, functions, limits, strconv};

use super::cast::{printed, to_float, to_int};
use super::decimal::Decimal;
use crate::Host;
use crate::go::{DIVIDE_BY_ZERO, grown};

functions! {
    pub(super) static FUNCTIONS;

    /// The sum, as an integer.
    #[example(r#"{{ sprig_add 1 "20" 300 }}"# => "321")]
    "add"(_; numbers: ...any) -> int64 {
        Ok(Value::int64(numbers.iter().map(to_int).fold(0, i64::wrapping_add)))
    }

    /// One more, as an integer.
    #[example("{{ 41 | sprig_add1 }}" => "42")]
    "add1"(_, number: any) -> int64 {
        Ok(Value::int64(to_int(number).wrapping_add(1)))
    }

    /// One more, as a float.
    #[example("{{ 1.5 | sprig_add1f }}" => "2.5")]
    "add1f"(call, number: any) -> float64 {
        exactly(call, number, &[Value::int(1)], Decimal::add)
    }

    /// The sum, worked out in decimal.
    #[example("{{ sprig_addf 0.1 0.2 }}" => "0.3")]
    "addf"(call; numbers: ...any) -> float64 {
        exactly(call, &Value::Nil, numbers, Decimal::add)
    }

    /// Reads a decimal integer. Any other text is 0.
    #[example(r#"{{ "0042" | sprig_atoi }}"# => "42")]
    "atoi"(_, text: string) -> int {
        Ok(Value::int(parse_saturating(text)))
    }

    /// An older name of `max`.
    #[example("{{ sprig_biggest 3 11 7 }}" => "11")]
    "biggest"(_, first: any; others: ...any) -> int64 {
        whole(first, others, i64::max)
    }

    /// Rounds up to a whole float.
    #[example("{{ 7.1 | sprig_ceil }}" => "8")]
    "ceil"(_, number: any) -> float64 {
        Ok(to_float(number).ceil().into())
    }

    /// Divides the first integer by the second.
    #[example("{{ sprig_div 7 2 }}" => "3")]
    "div"(_, number: any, divisor: any) -> int64 {
        Ok(Value::int64(to_int(number).wrapping_div(nonzero(divisor)?)))
    }

    /// Divides the first number by the others, to 16 decimal places.
    #[example("{{ sprig_divf 7 2 }}" => "3.5")]
    "divf"(call, number: any; divisors: ...any) -> float64 {
        exactly(call, number, divisors, Decimal::divide)
    }

    /// A value as a float.
    #[example(r#"{{ "0.75" | sprig_float64 }}"# => "0.75")]
    "float64"(_, value: any) -> float64 {
        Ok(to_float(value).into())
    }

    /// Rounds down to a whole float.
    #[example("{{ 7.9 | sprig_floor }}" => "7")]
    "floor"(_, number: any) -> float64 {
        Ok(to_float(number).floor().into())
    }

    /// A value as an `int`. A text with a leading 0 is octal.
    #[example(r#"{{ "80" | sprig_int }} {{ "010" | sprig_int }}"# => "80 8")]
    "int"(_, value: any) -> int {
        Ok(Value::int(to_int(value)))
    }

    /// A value as an `int64`. A text with a leading 0 is octal.
    #[example("{{ 7.9 | sprig_int64 }}" => "7")]
    "int64"(_, value: any) -> int64 {
        Ok(Value::int64(to_int(value)))
    }

    /// The greatest, as an integer.
    #[example("{{ sprig_max 3 11 7 }}" => "11")]
    "max"(_, first: any; others: ...any) -> int64 {
        whole(first, others, i64::max)
    }

    /// The greatest, as a float.
    #[example("{{ sprig_maxf 1.5 2.5 }}" => "2.5")]
    "maxf"(_, first: any; others: ...any) -> float64 {
        Ok(others.iter().map(to_float).fold(to_float(first), greater).into())
    }

    /// The least, as an integer.
    #[example("{{ sprig_min 3 11 7 }}" => "3")]
    "min"(_, first: any; others: ...any) -> int64 {
        whole(first, others, i64::min)
    }

    /// The least, as a float.
    #[example("{{ sprig_minf 1.5 2.5 }}" => "1.5")]
    "minf"(_, first: any; others: ...any) -> float64 {
        Ok(others.iter().map(to_float).fold(to_float(first), |left, right| -greater(-left, -right)).into())
    }

    /// The remainder of dividing the first integer by the second.
    #[example("{{ sprig_mod 17 5 }}" => "2")]
    "mod"(_, number: any, divisor: any) -> int64 {
        Ok(Value::int64(to_int(number).wrapping_rem(nonzero(divisor)?)))
    }

    /// The product, as an integer.
    #[example("{{ sprig_mul 256 1024 }}" => "262144")]
    "mul"(_, first: any; others: ...any) -> int64 {
        whole(first, others, i64::wrapping_mul)
    }

    /// The product, worked out in decimal.
    #[example("{{ sprig_mulf 1024 0.8 }}" => "819.2")]
    "mulf"(call, first: any; others: ...any) -> float64 {
        exactly(call, first, others, Decimal::multiply)
    }

    /// A random integer from a minimum up to but without a maximum.
    #[example("{{ lt (sprig_randInt 0 10) 10 }}" => "true")]
    "randInt"(call, minimum: int, maximum: int) -> int {
        let span = Some(maximum.wrapping_sub(minimum)).filter(|span| *span > 0).ok_or("invalid argument to Intn")?;
        call.spend(50)?;
        Ok(Value::int(minimum.wrapping_add_unsigned(call.state::<Host>().chance.below(span.unsigned_abs()))))
    }

    /// Rounds to so many places: up from a half, or from the given fraction.
    #[example("{{ sprig_round 3.14159 2 }}" => "3.14")]
    "round"(_, number: any, places: int; threshold: ...float64) -> float64 {
        let power = 10f64.powi(places.unsigned_abs().min(400) as i32);
        let scale = if places < 0 { power.recip() } else { power };
        let scaled = scale * to_float(number);
        let rounds_up = scaled.fract() >= threshold.first().map_or(0.5, to_float);
        Ok((if rounds_up { scaled.ceil() } else { scaled.floor() } / scale).into())
    }

    /// Integers with spaces between them, as the `seq` command takes them: last, first last, or first step last.
    #[example("{{ sprig_seq 2 3 12 }}" => "2 5 8 11")]
    "seq"(call; bounds: ...int) -> string {
        let (first, step, last) = match *bounds.iter().map(to_int).collect::<Vec<_>>() {
            [last] => (1, None, last),
            [first, last] => (first, None, last),
            [first, step, last] => (first, Some(step), last),
            _ => return Ok("".into()),
        };
        let direction = if last < first { -1 } else { 1 };
        let numbers = steps(first, last.wrapping_add(direction), step.unwrap_or(direction))?;
        call.spend(8 * numbers.len() as u64)?;
        Ok(numbers.map(|number| number.to_string()).collect::<Vec<_>>().join(" ").into())
    }

    /// Takes the second integer from the first. A piped value is the second.
    #[example("{{ sprig_sub 10 3 }}" => "7")]
    "sub"(_, number: any, amount: any) -> int64 {
        Ok(Value::int64(to_int(number).wrapping_sub(to_int(amount))))
    }

    /// Takes the other numbers from the first, worked out in decimal.
    #[example("{{ sprig_subf 1.1 0.2 }}" => "0.9")]
    "subf"(call, number: any; amounts: ...any) -> float64 {
        exactly(call, number, amounts, Decimal::subtract)
    }

    /// Reads an octal number, such as a file mode.
    #[example(r#"{{ "0640" | sprig_toDecimal }}"# => "416")]
    "toDecimal"(call, octal: any) -> int64 {
        Ok(Value::int64(strconv::parse_int(&printed(octal, call.budget())?, 8).unwrap_or(0)))
    }

    /// The integers from 0 up to but without a count.
    #[example("{{ range sprig_until 3 }}{{ . }}{{ end }}" => "012")]
    "until"(_, count: int) -> INTS {
        Ok(grown(&INTS, steps(0, count, if count < 0 { -1 } else { 1 })?.map(Value::int).collect()))
    }

    /// The integers from a start, in steps, up to but without an end.
    #[example("{{ sprig_untilStep 0 10 4 }}" => "[0 4 8]")]
    "untilStep"(_, start: int, end: int, step: int) -> INTS {
        Ok(grown(&INTS, steps(start, end, step)?.map(Value::int).collect()))
    }
}

/// What Go's parser gives beside its error, which sprig ignores: the nearest integer, or 0 for a text that is none.
pub(super) fn parse_saturating(text: &[u8]) -> i64 {
    strconv::parse_int(text, 10).unwrap_or_else(|error| match (error.out_of_range, text.starts_with(b"-")) {
        (true, true) => i64::MIN,
        (true, false) => i64::MAX,
        (false, _) => 0,
    })
}

fn nonzero(divisor: &Value) -> Result<i64, &'static str> {
    Some(to_int(divisor)).filter(|divisor| *divisor != 0).ok_or(DIVIDE_BY_ZERO)
}

fn whole(first: &Value, others: &[Value], combine: fn(i64, i64) -> i64) -> CallResult {
    Ok(Value::int64(others.iter().map(to_int).fold(to_int(first), combine)))
}

/// `math.Max`, in which NaN beats everything but infinity.
fn greater(left: f64, right: f64) -> f64 {
    let undefined = (left.is_nan() || right.is_nan()) && left.max(right) != f64::INFINITY;
    if undefined {
        f64::NAN
    } else if left == right {
        std::cmp::max_by(left, right, f64::total_cmp)
    } else {
        left.max(right)
    }
}

fn exactly(
    call: &mut Call<'_>,
    first: &Value,
    others: &[Value],
    combine: fn(&Decimal, &Decimal) -> Option<Decimal>,
) -> CallResult {
    let decimal = |value| {
        let number = to_float(value);
        Decimal::new(number)
            .ok_or_else(|| format!("Cannot create a Decimal from {}", strconv::format_float(number, 'g', None)))
    };
    let mut result = decimal(first)?;
    for other in others {
        call.spend(100 + result.size().pow(2) / 100)?;
        result = combine(&result, &decimal(other)?).ok_or("decimal division by 0")?;
    }
    Ok(result.to_float().into())
}

fn steps(start: i64, end: i64, step: i64) -> Result<impl ExactSizeIterator<Item = i64>, Limit> {
    let approaches = step != 0 && (step < 0) == (end < start);
    let count = limits::reserve_items(if approaches { start.abs_diff(end).div_ceil(step.unsigned_abs()) } else { 0 })?;
    Ok((0..count).map(move |index| start.wrapping_add(step.wrapping_mul(index as i64))))
}
