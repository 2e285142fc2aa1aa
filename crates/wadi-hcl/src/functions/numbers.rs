//! Functions on numbers.

use std::cmp::Ordering;

use num_bigint::BigUint;

use super::Want::{Any, Num};
use super::{Arguments, CallResult, Fault, Function, Parameter, function, variadic};
use crate::error::quote;
use crate::{Number, Type, Value};

const NUM: Parameter = ("num", Num);

pub(super) const FUNCTIONS: &[Function] = &[
    function("abs", &[NUM], |args| Ok(args.number(0).abs().into())),
    function("ceil", &[NUM], |args| Ok(args.number(0).round_to_whole(!args.number(0).is_negative()).into())),
    function("floor", &[NUM], |args| Ok(args.number(0).round_to_whole(args.number(0).is_negative()).into())),
    function("log", &[NUM, ("base", Num)], |args| as_floats(args, |number, base| number.ln() / base.ln())),
    variadic("max", &[], ("numbers", Num), |args| extreme(args, Ordering::Greater)),
    variadic("min", &[], ("numbers", Num), |args| extreme(args, Ordering::Less)),
    function("parseint", &[("number", Any), ("base", Num)], parseint),
    function("pow", &[NUM, ("power", Num)], |args| as_floats(args, f64::powf)),
    variadic("range", &[], ("params", Num), range),
    function("signum", &[NUM], |args| Ok(args.integer(0)?.signum().into())),
];

fn as_floats(args: &Arguments, operation: fn(f64, f64) -> f64) -> CallResult {
    let float = |number: Number| match number.to_f64() {
        float if float.is_infinite() && !number.is_infinite() => {
            Err(format!("value must be between {:.6} and {:.6} inclusive", f64::MIN, f64::MAX))
        }
        float => Ok(float),
    };
    let result = Number::from_f64(operation(float(args.number(0))?, float(args.number(1))?));
    result.map(Value::Number).ok_or_else(|| Fault::panic("Float.SetFloat64(NaN)"))
}

fn extreme(args: &Arguments, wanted: Ordering) -> CallResult {
    let numbers = args.values.iter().filter_map(Value::as_number);
    let best = numbers.reduce(|best, next| if next.compare(best) == wanted { next } else { best });
    Ok(best.ok_or("must pass at least one number")?.clone().into())
}

fn parseint(args: &Arguments) -> CallResult {
    let Some(text) = args.values[0].as_text() else {
        let actual = args.values[0].type_of().friendly_name();
        return Err(Fault::Argument(0, format!("first argument must be a string, not {actual}")));
    };
    let base = args.integer(1).map_err(|why| Fault::Argument(1, why))?;
    if !(2..=62).contains(&base) {
        return Err(Fault::Argument(1, "base must be a whole number between 2 and 62 inclusive".to_owned()));
    }
    args.spend_bytes(text.len(), text.len())?;
    // Past base 36, capitals are digits of their own, after the small letters.
    let digit = |c: char| Some(c.to_digit(36)? as u8 + if base > 36 && c.is_ascii_uppercase() { 26 } else { 0 });
    let digits: Option<Vec<u8>> = text.strip_prefix(['+', '-']).unwrap_or(text).chars().map(digit).collect();
    match digits.filter(|digits| !digits.is_empty()).and_then(|digits| BigUint::from_radix_be(&digits, base as u32)) {
        Some(magnitude) => Ok(Number::from_integer(text.starts_with('-'), magnitude).into()),
        None => Err(Fault::Argument(0, format!("cannot parse {} as a base {base} integer", quote(text)))),
    }
}

fn range(args: &Arguments) -> CallResult {
    const MOST: usize = 1024;
    let (mut next, end) = match args.values.len() {
        1 => (0.into(), args.number(0)),
        2 | 3 => (args.number(0), args.number(1)),
        _ => return Err("must have one, two, or three arguments".into()),
    };
    let implied = if end.compare(&next).is_lt() { -1 } else { 1 };
    let step = if args.values.len() == 3 { args.number(2) } else { implied.into() };
    let (onward, order) = match step.is_negative() {
        true => (Ordering::Less, "less than start when step is negative"),
        false => (Ordering::Greater, "greater than start when step is positive"),
    };
    if end.compare(&next) == onward.reverse() {
        return Err(Fault::Argument(1, format!("end must be {order}")));
    }
    let mut items = Vec::new();
    while end.compare(&next) == onward && end != next {
        if items.len() == MOST {
            let cure = "either decrease the difference between start and end or use a smaller step";
            return Err(format!("more than {MOST} values were generated; {cure}").into());
        }
        args.spend(2 * next.weight())?;
        items.push(next.clone().into());
        next = next.add(&step).ok_or_else(|| Fault::panic("addition of infinities with opposite signs"))?;
    }
    Ok(Value::list(Type::Number, items))
}
