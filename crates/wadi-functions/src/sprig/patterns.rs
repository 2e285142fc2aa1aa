//! Sprig's regular expressions and versions.

use std::rc::Rc;

use wadi_template::types::STRINGS;
use wadi_template::{Call, CallError, CallResult, List, Str, Value, functions};

use super::cast::to_limit;
use crate::go::strings;
use crate::regexp::{Error, Regex};
use crate::semver::{Constraint, VERSION_POINTER, Version};

functions! {
    pub(super) static FUNCTIONS;

    /// Like `regexFind`, with a plainer error for a bad pattern.
    #[example(r#"{{ "app-2.14.tgz" | sprig_mustRegexFind `\d+\.\d+` }}"# => "2.14")]
    "mustRegexFind"(call, pattern: string, text: string) -> string {
        find(Regex::cached(call, pattern)?, text, call)
    }

    /// Like `regexFindAll`, with a plainer error for a bad pattern.
    #[example(r#"{{ sprig_mustRegexFindAll `\d+` "a1b22" -1 }}"# => "[1 22]")]
    "mustRegexFindAll"(call, pattern: string, text: string, count: int) -> strings {
        find_all(Regex::cached(call, pattern)?, text, count, call)
    }

    /// Like `regexMatch`, but a bad pattern is an error.
    #[example(r#"{{ "Production" | sprig_mustRegexMatch "(?i)^prod" }}"# => "true")]
    "mustRegexMatch"(call, pattern: string, text: string) -> bool {
        Ok(Regex::cached(call, pattern)?.is_match(text, call.budget())?.into())
    }

    /// Like `regexReplaceAll`, with a plainer error for a bad pattern.
    #[example(r#"{{ sprig_mustRegexReplaceAll `(\d+)` "web-12" "[${1}]" }}"# => "web-[12]")]
    "mustRegexReplaceAll"(call, pattern: string, text: string, replacement: string) -> string {
        Ok(Regex::cached(call, pattern)?.replace_all(text, replacement, call.budget())?.into())
    }

    /// Like `regexReplaceAllLiteral`, with a plainer error for a bad pattern.
    #[example(r#"{{ sprig_mustRegexReplaceAllLiteral `\d+` "web-12" "$N" }}"# => "web-$N")]
    "mustRegexReplaceAllLiteral"(call, pattern: string, text: string, replacement: string) -> string {
        replace_literally(Regex::cached(call, pattern)?, text, replacement, call)
    }

    /// Like `regexSplit`, with a plainer error for a bad pattern.
    #[example(r#"{{ sprig_mustRegexSplit `[,;] *` "a, b;c" -1 }}"# => "[a b c]")]
    "mustRegexSplit"(call, pattern: string, text: string, count: int) -> strings {
        split(Regex::cached(call, pattern)?, pattern, text, count, call)
    }

    /// The first match of a regular expression, or an empty text.
    #[example(r#"{{ "app-2.14.tgz" | sprig_regexFind `\d+\.\d+` }}"# => "2.14")]
    "regexFind"(call, pattern: string, text: string) -> string {
        find(compile_or_panic(call, pattern)?, text, call)
    }

    /// The first so many matches of a regular expression, or all for -1.
    #[example(r#"{{ sprig_regexFindAll `\d+` "a1b22" -1 }}"# => "[1 22]")]
    "regexFindAll"(call, pattern: string, text: string, count: int) -> strings {
        find_all(compile_or_panic(call, pattern)?, text, count, call)
    }

    /// Whether a regular expression matches any part of the text. A bad pattern matches nothing.
    #[example(r#"{{ "web-12" | sprig_regexMatch `^web-\d+$` }}"# => "true")]
    "regexMatch"(call, pattern: string, text: string) -> bool {
        match Regex::cached(call, pattern) {
            Err(Error::Syntax(_)) => Ok(false.into()),
            regex => Ok(regex?.is_match(text, call.budget())?.into()),
        }
    }

    /// Escapes a text, so that a regular expression matches it literally.
    #[example(r#"{{ "*.example.com" | sprig_regexQuoteMeta }}"# => r"\*\.example\.com")]
    "regexQuoteMeta"(call, text: string) -> string {
        call.spend(text.len() as u64)?;
        let escaped = text.iter().flat_map(|byte| br"\.+*?()|[]{}^$".contains(byte).then_some(b'\\').into_iter().chain([*byte]));
        Ok(escaped.collect::<Vec<_>>().into())
    }

    /// Replaces each match. `${1}` stands for its first group. The text comes second, so it cannot be piped in.
    #[example(r#"{{ sprig_regexReplaceAll `(\d+)` "web-12" "[${1}]" }}"# => "web-[12]")]
    "regexReplaceAll"(call, pattern: string, text: string, replacement: string) -> string {
        Ok(compile_or_panic(call, pattern)?.replace_all(text, replacement, call.budget())?.into())
    }

    /// Replaces each match with a text in which `$` is not special.
    #[example(r#"{{ sprig_regexReplaceAllLiteral `\d+` "web-12" "$N" }}"# => "web-$N")]
    "regexReplaceAllLiteral"(call, pattern: string, text: string, replacement: string) -> string {
        replace_literally(compile_or_panic(call, pattern)?, text, replacement, call)
    }

    /// Splits a text at the matches, into at most so many parts, or any number for -1.
    #[example(r#"{{ sprig_regexSplit `[,;] *` "a, b;c" -1 }}"# => "[a b c]")]
    "regexSplit"(call, pattern: string, text: string, count: int) -> strings {
        split(compile_or_panic(call, pattern)?, pattern, text, count, call)
    }

    /// Reads a version, which has `.Major`, `.Minor`, `.Patch`, `.Prerelease` and `.Compare`.
    #[example(r#"{{ (sprig_semver "v2.14.3").Minor }}"# => "14")]
    "semver"(call, version: string) -> VERSION_POINTER {
        call.spend(version.len() as u64)?;
        Ok(Value::pointer(&VERSION_POINTER, Value::object(Version::parse(version)?)))
    }

    /// Whether a version meets a constraint such as `^1.4` or `>= 1.2, < 2`.
    #[example(r#"{{ "1.4.9" | sprig_semverCompare "~1.4" }}"# => "true")]
    "semverCompare"(call, constraint: string, version: string) -> bool {
        call.spend((1 + constraint.len() as u64) * (10 + version.len() as u64))?;
        Ok(Constraint::parse(constraint)?.allows(&Version::parse(version)?).into())
    }
}

fn compile_or_panic(call: &mut Call<'_>, pattern: &Str) -> Result<Rc<Regex>, CallError> {
    Regex::cached(call, pattern).map_err(|error| error.as_panic(pattern))
}

fn find(regex: Rc<Regex>, text: &[u8], call: &mut Call<'_>) -> CallResult {
    Ok(text[regex.find_all(text, 1, call.budget())?.pop().unwrap_or_default()].into())
}

fn find_all(regex: Rc<Regex>, text: &[u8], count: i64, call: &mut Call<'_>) -> CallResult {
    let found: Vec<_> =
        regex.find_all(text, to_limit(count), call.budget())?.into_iter().map(|range| text[range].into()).collect();
    // Go starts the list with room for ten.
    let capacity = 10 * found.len().div_ceil(10).next_power_of_two();
    Ok(if found.is_empty() { List::nil(&STRINGS) } else { List::with_capacity(&STRINGS, found, capacity) }.into())
}

fn replace_literally(regex: Rc<Regex>, text: &[u8], replacement: &[u8], call: &mut Call<'_>) -> CallResult {
    let escaped = strings::replace(replacement, b"$", b"$$", call.budget())?;
    Ok(regex.replace_all(text, &escaped, call.budget())?.into())
}

fn split(regex: Rc<Regex>, pattern: &[u8], text: &[u8], count: i64, call: &mut Call<'_>) -> CallResult {
    if count == 0 {
        return Ok(Value::zero(&STRINGS));
    } else if text.is_empty() && !pattern.is_empty() {
        return Ok(Value::strings([""]));
    }
    let (mut parts, mut last) = (Vec::new(), 0..0);
    for found in regex.find_all(text, to_limit(count), call.budget())? {
        if parts.len() + 1 >= to_limit(count) {
            break;
        }
        // An empty match at either end of the text makes no empty part.
        if found.end > 0 {
            parts.push(&text[last.end..found.start]);
        }
        last = found;
    }
    if last.start != text.len() {
        parts.push(&text[last.end..]);
    }
    Ok(Value::strings(parts))
}
