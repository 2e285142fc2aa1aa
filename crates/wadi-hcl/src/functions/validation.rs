//! The functions that a pack's `validation` block can call: fewer than a jobspec has, and some of its own.

use wadi_functions::regexp::{self, Groups, Regex};

use super::Want::{Any, Bool, Num, Set, Str};
use super::{
    Arguments, CallResult, Fault, Function, Parameter, collections, from_bytes, function, peeking, sets, strings,
};
use crate::{Sequence, SequenceKind, Type, Value};

/// Those that are the same in a jobspec.
const SHARED: &str = "abs ceil chomp chunklist coalesce coalescelist compact concat contains csvdecode distinct \
    element flatten floor format formatlist indent index join jsondecode jsonencode keys length log lookup lower max \
    merge min parseint pow range replace setintersection setproduct setunion signum slice sort split strlen substr \
    title trim trimprefix trimspace trimsuffix upper values zipmap";

const SEARCH: &[Parameter] = &[("pattern", Str), ("string", Str)];

const OWN: &[Function] = &[
    function("and", &[("a", Bool), ("b", Bool)], |args| Ok(truths(args).all(|truth| truth).into())),
    peeking("hasindex", &[("collection", Any), ("key", Any)], has_index),
    function("int", &[("num", Num)], |args| Ok(args.number(0).round_to_whole(false).into())),
    function("not", &[("val", Bool)], |args| Ok(truths(args).all(|truth| !truth).into())),
    function("or", &[("a", Bool), ("b", Bool)], |args| Ok(truths(args).any(|truth| truth).into())),
    function("regex", SEARCH, |args| {
        let first = matches(args, 1)?.items().first().cloned();
        Ok(first.ok_or("pattern did not match any part of the given string")?)
    }),
    function("regexall", SEARCH, |args| matches(args, usize::MAX)),
    function("regexreplace", &[("str", Str), ("pattern", Str), ("replace", Str)], strings::regex_replace),
    function("reverse", &[("list", Any)], reverse),
    function("setsubtract", &[("a", Set), ("b", Set)], sets::subtract),
];

pub(super) fn all() -> impl Iterator<Item = &'static Function> {
    super::for_jobspecs().filter(|function| SHARED.split(' ').any(|name| name == function.name)).chain(OWN)
}

fn truths<'a>(args: &Arguments<'a>) -> impl Iterator<Item = bool> + use<'a> {
    args.values.iter().filter_map(Value::as_bool)
}

fn has_index(args: &Arguments) -> CallResult {
    match &args.values[0] {
        Value::Mapping(mapping) if mapping.element.is_some() => {}
        list if collections::ordered(list).is_some() => {}
        _ => return Err(collections::NOT_A_COLLECTION.into()),
    }
    Ok(collections::index(args).is_ok().into())
}

fn reverse(args: &Arguments) -> CallResult {
    let Value::Sequence(sequence) = &args.values[0] else {
        let actual = args.values[0].type_of().friendly_name();
        return Err(Fault::Argument(0, format!("can only reverse list or tuple values, not {actual}")));
    };
    let Sequence { kind, items, .. } = &**sequence;
    let items = items.iter().rev().cloned().collect();
    Ok(match kind {
        SequenceKind::Tuple => Value::tuple(items),
        SequenceKind::List(element) | SequenceKind::Set(element) => Value::list(element.clone(), items),
    })
}

/// A list of the first matches. Each is a string, or a tuple or an object of the pattern's groups.
fn matches(args: &Arguments, limit: usize) -> CallResult {
    let (pattern, text) = (args.text(0), args.text(1));
    let invalid = |why: &str| Fault::Argument(0, format!("invalid regexp pattern: {why}"));
    let regex = match args.scope.use_budget(|budget| Regex::new(pattern.as_bytes(), budget)) {
        Err(regexp::Error::Syntax(why)) => {
            let why = why.trim_start_matches("error parsing regexp: ").replacen(": `", " in ", 1);
            return Err(invalid(why.strip_suffix('`').unwrap_or(&why)));
        }
        compiled => args.metered(|_| compiled)?,
    };
    let names = regex.names().get(1..).unwrap_or_default();
    let named = names.iter().flatten().count();
    if named != 0 && named != names.len() {
        return Err(invalid("cannot mix both named and unnamed capture groups"));
    }
    let shaped = |groups: &Groups| {
        let mut parts = (0..=names.len()).map(|index| {
            let part = groups.get(index).cloned().flatten().and_then(|range| text.as_bytes().get(range));
            part.map_or(Value::Null(Type::String), from_bytes)
        });
        match parts.next() {
            Some(whole) if names.is_empty() => whole,
            _ if named == 0 => Value::tuple(parts.collect()),
            _ => Value::object(names.iter().flatten().cloned().zip(parts)),
        }
    };
    let mut found = Vec::new();
    args.metered(|budget| {
        regex.each_match(text.as_bytes(), limit, budget, |whole, groups| {
            found.push(if names.is_empty() { shaped(&[Some(whole)]) } else { shaped(groups) });
            wadi_template::limits::reserve_items(found.len()).map(drop)
        })
    })?;
    Ok(Value::list(shaped(&[]).type_of(), found))
}
