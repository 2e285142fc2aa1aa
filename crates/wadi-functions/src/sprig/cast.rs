//! Sprig's conversions, which never fail: what they do not know becomes zero.

use wadi_template::types::{JSON_NUMBER, STRING, STRINGS};
use wadi_template::{Budget, Limit, List, Str, Ty, Value, format, limits, strconv};

use crate::formats::byte_slice;

/// spf13/cast goes by the exact type, so it knows hardly any named one.
fn is_known(ty: Ty) -> bool {
    ty.name.bytes().all(|byte| byte != b'.') || matches!(ty.name, "time.Month" | "time.Weekday")
}

fn number_text(value: &Value) -> Option<&[u8]> {
    (value.is(&STRING) || value.is(&JSON_NUMBER)).then(|| value.bytes())
}

/// As on amd64, where a float that is out of range becomes the lowest integer.
fn truncate(number: f64) -> i64 {
    if number < i64::MAX as f64 { number as i64 } else { i64::MIN }
}

#[inline]
pub(super) fn to_int(value: &Value) -> i64 {
    match value.indirect() {
        Value::Int(number, ty) if is_known(ty) => *number,
        Value::Uint(number, ty) if is_known(ty) => *number as i64,
        Value::Float(number) => truncate(*number),
        Value::Bool(truth) => i64::from(*truth),
        other => {
            number_text(other).and_then(|text| strconv::parse_int(without_zero_fraction(text), 0).ok()).unwrap_or(0)
        }
    }
}

fn without_zero_fraction(text: &[u8]) -> &[u8] {
    let digits = text.split_at(text.iter().rposition(|byte| *byte != b'0').map_or(0, |last| last + 1));
    digits.0.strip_suffix(b".").filter(|_| !digits.1.is_empty()).unwrap_or(text)
}

pub(super) fn to_float(value: &Value) -> f64 {
    match value.indirect() {
        Value::Float(number) => *number,
        Value::Uint(number, ty) if is_known(ty) => *number as f64,
        text @ Value::String(..) => number_text(text).and_then(|text| strconv::parse_float(text).ok()).unwrap_or(0.0),
        other => to_int(other) as f64,
    }
}

/// The value as `%v` prints it. The printing is paid for here, since the text may never be part of a result.
pub(super) fn printed(value: &Value, budget: &mut Budget) -> Result<Str, Limit> {
    if let Value::String(text, ty) = value
        && ty.stringer.is_none()
    {
        return Ok(text.clone());
    }
    let mut text = Vec::new();
    format::write_value(&mut text, value)?;
    budget.spend(4 + 4 * text.len() as u64)?;
    limits::check_memory()?;
    Ok(text.into())
}

pub(super) fn to_text(value: &Value, budget: &mut Budget) -> Result<Str, Limit> {
    byte_slice(value).map_or_else(|| printed(value, budget), |bytes| Ok(bytes.into()))
}

pub(super) fn not_nil(values: &[Value]) -> impl Iterator<Item = &Value> {
    values.iter().filter(|value| !matches!(value, Value::Nil))
}

/// A list's items as text, or any other value as a list of one. A `[]string` stays the very same list.
pub(super) fn to_strings(value: &Value, budget: &mut Budget) -> Result<List, Limit> {
    let items = match value {
        Value::List(list) if list.ty() == &STRINGS => return Ok(list.clone()),
        Value::List(list) => list,
        single => std::slice::from_ref(single),
    };
    let texts = not_nil(items).map(|item| to_text(item, budget).map(Value::from)).collect::<Result<_, _>>()?;
    Ok(List::with_capacity(&STRINGS, texts, if matches!(value, Value::Nil) { 0 } else { items.len() }))
}

/// A count in which a negative number means no limit.
pub(super) fn to_limit(count: i64) -> usize {
    count.try_into().unwrap_or(usize::MAX)
}

/// A size in which a negative number means none.
pub(super) fn to_size(count: i64) -> usize {
    to_limit(count.max(0))
}
