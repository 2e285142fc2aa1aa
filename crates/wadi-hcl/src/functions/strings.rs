//! Functions on strings. Those that keep parts of their argument keep those parts' places too.

use unicode_segmentation::UnicodeSegmentation;
use wadi_functions::regexp::Regex;
use wadi_functions::strings;

use super::Want::{Num, Str, Strings};
use super::{Arguments, CallResult, Fault, Function, Parameter, clamp, from_bytes, function, variadic};
use crate::text::TextBuilder;
use crate::{Text, Type, Value};

const STR: Parameter = ("str", Str);

pub(super) const FUNCTIONS: &[Function] = &[
    function("chomp", &[STR], |args| keep(args, |text, _| text.trim_end_matches(['\r', '\n']))),
    function("indent", &[("spaces", Num), STR], indent),
    variadic("join", &[("separator", Str)], ("lists", Strings), join),
    function("lower", &[STR], |args| Ok(from_bytes(&strings::to_lower(args.text(0).as_bytes())))),
    function("regex_replace", &[STR, ("pattern", Str), ("replace", Str)], regex_replace),
    function("replace", &[STR, ("substr", Str), ("replace", Str)], |args| {
        replace(args, &args.text(0), &args.text(1), &args.text(2))
    }),
    function("reverse", &[STR], reverse),
    function("sort", &[("list", Strings)], sort),
    function("split", &[("separator", Str), STR], split),
    function("strlen", &[STR], |args| Ok(Value::from_count(graphemes(args, &args.text(0))?.count()))),
    function("strrev", &[STR], reverse),
    function("substr", &[STR, ("offset", Num), ("length", Num)], substr),
    function("title", &[STR], |args| Ok(from_bytes(&strings::title(args.text(0).as_bytes())))),
    function("trim", &[STR, ("cutset", Str)], |args| {
        args.spend_bytes(args.text(0).len(), 1 + args.text(1).len() / 64)?;
        keep(args, |text, cutset| text.trim_matches(|c| cutset.contains(c)))
    }),
    function("trimprefix", &[STR, ("prefix", Str)], |args| {
        keep(args, |text, end| text.strip_prefix(end).unwrap_or(text))
    }),
    function("trimspace", &[STR], |args| keep(args, |text, _| text.trim())),
    function("trimsuffix", &[STR, ("suffix", Str)], |args| {
        keep(args, |text, end| text.strip_suffix(end).unwrap_or(text))
    }),
    function("upper", &[STR], |args| Ok(from_bytes(&strings::to_upper(args.text(0).as_bytes())))),
];

/// The part of the first argument that `choose` picks, given the second.
fn keep(args: &Arguments, choose: for<'t> fn(&'t str, &str) -> &'t str) -> CallResult {
    let text = args.text(0);
    Ok(text.keep(choose(&text, &args.text(1))).into())
}

/// The characters as a reader counts them.
fn graphemes<'t>(args: &Arguments, text: &'t str) -> CallResult<unicode_segmentation::Graphemes<'t>> {
    args.spend(text.len() / 4)?;
    Ok(text.graphemes(true))
}

fn reverse(args: &Arguments) -> CallResult {
    Ok(graphemes(args, &args.text(0))?.rev().collect::<String>().into())
}

fn substr(args: &Arguments) -> CallResult {
    let (text, offset, length) = (args.text(0), args.integer(1)?, args.integer(2)?);
    let skipped = if offset < 0 { offset.saturating_add(graphemes(args, &text)?.count() as i64) } else { offset };
    // A length of zero gives nothing only when counting from the start.
    let taken = if length < 0 || length == 0 && offset < 0 { usize::MAX } else { clamp(length) };
    let start: usize = graphemes(args, &text)?.take(clamp(skipped)).map(str::len).sum();
    let bytes: usize = text[start..].graphemes(true).take(taken).map(str::len).sum();
    Ok(text.keep(&text[start..start + bytes]).into())
}

fn replace(args: &Arguments, text: &Text, old: &str, new: &Text) -> CallResult {
    let (mut out, mut copied) = (TextBuilder::default(), 0);
    let cost = Value::from(new.clone()).weight();
    for (at, _) in text.match_indices(old) {
        args.spend(cost)?;
        out.push_slice(text, copied..at);
        out.push_text(new);
        copied = at + old.len();
    }
    out.push_slice(text, copied..text.len());
    Ok(out.finish().into())
}

fn indent(args: &Arguments) -> CallResult {
    let (spaces, text) = (args.integer(0)?, args.text(1));
    if spaces < 0 {
        return Err(Fault::panic("strings: negative Repeat count"));
    }
    args.spend_bytes(clamp(spaces), 1)?;
    replace(args, &text, "\n", &format!("\n{}", " ".repeat(clamp(spaces))).into())
}

pub(super) fn regex_replace(args: &Arguments) -> CallResult {
    let (text, pattern, replacement) = (args.text(0), args.text(1), args.text(2));
    let regex = args.metered(|budget| Regex::new(pattern.as_bytes(), budget))?;
    Ok(from_bytes(&args.metered(|budget| regex.replace_all(text.as_bytes(), replacement.as_bytes(), budget))?))
}

fn join(args: &Arguments) -> CallResult {
    let (separator, lists) = (args.text(0), &args.values[1..]);
    if lists.is_empty() {
        return Err("at least one list is required".into());
    }
    let (mut out, mut is_first) = (TextBuilder::default(), true);
    for (list, position) in lists.iter().zip(1..) {
        args.spend(list.items().len().saturating_mul(args.values[0].weight()))?;
        for (index, item) in list.items().iter().enumerate() {
            let Some(text) = item.as_text() else {
                let of = if lists.len() > 1 { format!(" of list {position}") } else { String::new() };
                return Err(Fault::Argument(
                    position,
                    format!("element {index}{of} is null; cannot concatenate null values"),
                ));
            };
            if !std::mem::take(&mut is_first) {
                out.push_text(&separator);
            }
            out.push_text(text);
        }
    }
    Ok(out.finish().into())
}

fn sort(args: &Arguments) -> CallResult {
    let items = args.values[0].items();
    if let Some(index) = items.iter().position(Value::is_null) {
        return Err(format!("given list element {index} is null; a null string cannot be sorted").into());
    }
    args.spend(4 * items.len())?;
    let mut items = items.to_vec();
    items.sort_by(|a, b| a.as_text().map(Text::as_str).cmp(&b.as_text().map(Text::as_str)));
    Ok(Value::list(Type::String, items))
}

fn split(args: &Arguments) -> CallResult {
    let (separator, text) = (args.text(0), args.text(1));
    // An empty separator also matches at both ends, where Go makes no part.
    let parts = text.split(separator.as_str()).filter(|part| !(separator.is_empty() && part.is_empty()));
    let items = parts.map(|part| args.spend(3).map(|()| text.keep(part).into())).collect::<CallResult<_>>()?;
    Ok(Value::list(Type::String, items))
}
