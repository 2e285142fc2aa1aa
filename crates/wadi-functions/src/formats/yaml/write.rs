//! `yaml.Marshal`: which nodes a Go value becomes, and in what order.

use std::cmp::Ordering;

use base64::prelude::{BASE64_STANDARD, Engine};
use bstr::ByteSlice;
use wadi_template::{Budget, CallError, Limit, Value, strconv};

use super::emit::{Emitter, Scalar, Style};
use super::scalar::{is_sexagesimal, resolve};
use crate::formats::{decoded_number, exported_fields, own_text};
use crate::go::strings::runes;
use crate::go::unicode::is_letter;
use crate::time::TIME;

const BINARY_LINE: usize = 70;

pub fn write(value: &Value, budget: &mut Budget) -> Result<Vec<u8>, CallError> {
    let mut emitter = Emitter::new(budget);
    write_node(&mut emitter, value, 0)?;
    Ok(emitter.finish())
}

enum Node {
    Scalar(Scalar),
    Sequence(wadi_template::List),
    Mapping(Vec<(Value, Value)>),
}

fn write_node(emitter: &mut Emitter<'_>, value: &Value, depth: usize) -> Result<(), CallError> {
    let depth = emitter.out.visit(depth)?;
    emitter.out.pay_for(value)?;
    match node_of(value, emitter.out.budget)? {
        Node::Scalar(scalar) => emitter.scalar(&scalar, false)?,
        Node::Sequence(items) if items.is_empty() => emitter.empty("[]"),
        Node::Mapping(entries) if entries.is_empty() => emitter.empty("{}"),
        Node::Sequence(items) => {
            let outer = emitter.open_sequence();
            for item in items.iter() {
                emitter.start_line_with("-");
                write_node(emitter, item, depth)?;
            }
            emitter.close(outer);
        }
        Node::Mapping(entries) => {
            let outer = emitter.open_mapping();
            for (key, value) in entries {
                if let Node::Scalar(key) = node_of(&key, emitter.out.budget)? {
                    emitter.key(&key)?;
                }
                write_node(emitter, &value, depth)?;
            }
            emitter.close(outer);
        }
    }
    Ok(())
}

fn node_of(value: &Value, budget: &mut Budget) -> Result<Node, CallError> {
    let plain = |text: String| Node::Scalar(Scalar { text, style: Style::Plain, is_binary: false });
    let value = value.indirect();

    Ok(match (&own_text(value), decoded_number(value).as_ref().unwrap_or(value)) {
        (Some(text), _) if value.is(&TIME) => plain(text.to_string()),
        (Some(text), _) | (None, Value::String(text, _)) => Node::Scalar(string(text)),
        (_, Value::Nil | Value::Pointer(..)) => plain("null".into()),
        (_, Value::Bool(truth)) => plain(truth.to_string()),
        (_, Value::Int(number, _)) => plain(number.to_string()),
        (_, Value::Uint(number, _)) => plain(number.to_string()),
        (_, Value::Float(number)) => plain(
            strconv::format_float(*number, 'g', None)
                .replace("+Inf", "Inf")
                .replace("Inf", ".inf")
                .replace("NaN", ".nan"),
        ),
        (_, Value::List(items)) => Node::Sequence(items.clone()),
        (_, Value::Map(map)) => Node::Mapping(sorted(map.entries(), budget)?),
        (_, Value::Struct(object)) => {
            let fields = exported_fields(object.as_ref());
            Node::Mapping(fields.map(|(field, value)| (field.name.to_ascii_lowercase().into(), value)).collect())
        }
        (_, Value::Complex(_) | Value::Chan(_)) => {
            return Err(format!("cannot marshal type: {}", value.type_name()).into());
        }
    })
}

fn string(bytes: &[u8]) -> Scalar {
    let Ok(text) = bytes.to_str() else {
        let encoded = BASE64_STANDARD.encode(bytes);
        if encoded.len() < BINARY_LINE {
            return Scalar { text: encoded, style: Style::Plain, is_binary: true };
        }
        let lines = encoded.as_bytes().chunks(BINARY_LINE).map(|line| line.to_str_lossy() + "\n");
        return Scalar { text: lines.collect(), style: Style::Literal, is_binary: true };
    };
    let style = match resolve(text).0 {
        _ if text.contains('\n') => Style::Literal,
        "str" if !is_sexagesimal(text) => Style::Plain,
        _ => Style::DoubleQuoted,
    };
    Scalar { text: text.into(), style, is_binary: false }
}

/// A merge sort, since go-yaml's order is not a total one and the standard sorts may panic on such orders.
fn sorted(mut entries: Vec<(Value, Value)>, budget: &mut Budget) -> Result<Vec<(Value, Value)>, Limit> {
    if entries.len() < 2 {
        return Ok(entries);
    }
    budget.spend(entries.iter().map(|(key, _)| 8 + key.bytes().len() as u64 / 2).sum())?;
    let mut right = sorted(entries.split_off(entries.len() / 2), budget)?.into_iter().peekable();
    let mut merged = Vec::new();
    for entry in sorted(entries, budget)? {
        merged.extend(std::iter::from_fn(|| right.next_if(|other| compare_keys(&other.0, &entry.0).is_lt())));
        merged.push(entry);
    }
    merged.extend(right);
    Ok(merged)
}

/// Numbers and booleans by value, then nil, then strings.
fn compare_keys(left: &Value, right: &Value) -> Ordering {
    let rank = |key: &Value| match key {
        Value::Bool(truth) => (0, f64::from(*truth), 0),
        Value::Int(number, _) => (0, *number as f64, 1),
        Value::Uint(number, _) => (0, *number as f64, 2),
        Value::Float(number) => (0, *number, 3),
        Value::Nil => (1, 0.0, 0),
        _ => (2, 0.0, 0),
    };
    let by_rank = rank(left).partial_cmp(&rank(right)).unwrap_or(Ordering::Equal);
    by_rank.then_with(|| compare_naturally(left.bytes(), right.bytes()))
}

/// Puts `n2` before `n10`, and anything else before a letter.
fn compare_naturally(left: &[u8], right: &[u8]) -> Ordering {
    let (left, right): (Vec<char>, Vec<char>) = (runes(left).collect(), runes(right).collect());
    let Some(at) = left.iter().zip(&right).position(|(ours, theirs)| ours != theirs) else {
        return left.len().cmp(&right.len());
    };
    let (ours, theirs) = (left[at], right[at]);
    if is_letter(ours) || is_letter(theirs) {
        return (is_letter(ours), ours).cmp(&(is_letter(theirs), theirs));
    }
    // A zero counts as a digit of a number that has already begun.
    let begun =
        (ours == '0' || theirs == '0') && left[..at].iter().rev().map_while(|c| c.to_digit(10)).any(|digit| digit > 0);
    let number = |text: &[char]| {
        let digits = text[at..].iter().map_while(|c| c.to_digit(10));
        digits.fold((i64::from(begun), 0), |(sum, length), digit| {
            (sum.wrapping_mul(10).wrapping_add(digit.into()), length + 1)
        })
    };
    (number(&left), ours).cmp(&(number(&right), theirs))
}
