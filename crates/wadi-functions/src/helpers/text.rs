//! Helpers for text.

use bstr::{ByteSlice, ByteVec};
use wadi_template::types::STRING_MAP;
use wadi_template::{Budget, Limit, Value, functions, strconv};

use crate::go::strings::{self, append};
use crate::go::unicode;
use crate::regexp::Regex;
use crate::{Host, cost, time};

functions! {
    pub(super) static FUNCTIONS;

    /// Puts spaces before each line that is not empty.
    #[example(r#"{{ "a: 1\nb: 2" | indent 2 }}"# => "  a: 1\n  b: 2")]
    "indent"(call, spaces: int, text: string) -> string {
        let padding = strings::repeat(b" ", spaces.try_into().or(Err("indent value must be a positive integer"))?)?;
        call.spend(spaces.unsigned_abs() / 16)?;
        let mut out = Vec::new();
        for line in text.lines_with_terminator() {
            call.spend(4)?;
            append(&mut out, if line == b"\n" { b"" } else { &padding })?;
            out.push_str(line);
        }
        Ok(out.into())
    }

    /// Joins a list of strings. For a list of other values, use `sprig_join`.
    #[example(r#"{{ "a b c" | split " " | join "," }}"# => "a,b,c")]
    "join"(call, separator: string, parts: strings) -> string {
        Ok(strings::join(parts.iter().map(Value::bytes), separator, call.budget())?.into())
    }

    /// Whether a regular expression matches any part of the text.
    #[example(r#"{{ "web-12" | regexMatch `^web-\d+$` }}"# => "true")]
    "regexMatch"(call, pattern: string, text: string) -> bool {
        Ok(Regex::cached(call, pattern)?.is_match(text, call.budget())?.into())
    }

    /// Replaces each match of a regular expression. `${1}` stands for its first group.
    #[example(r#"{{ "db:5432" | regexReplaceAll `(\w+):(\d+)` "${2}@${1}" }}"# => "5432@db")]
    "regexReplaceAll"(call, pattern: string, replacement: string, text: string) -> string {
        Ok(Regex::cached(call, pattern)?.replace_all(text, replacement, call.budget())?.into())
    }

    /// Replaces every occurrence of one text with another.
    #[example(r#"{{ "a.b.c" | replaceAll "." "_" }}"# => "a_b_c")]
    "replaceAll"(call, old: string, new: string, text: string) -> string {
        Ok(strings::replace(text, old, new, call.budget())?.into())
    }

    /// Trims white space from the text's ends, then splits it. An empty text gives an empty list.
    #[example(r#"{{ range "a,b\n" | split "," }}[{{ . }}]{{ end }}"# => "[a][b]")]
    "split"(call, separator: string, text: string) -> strings {
        Ok(Value::strings(split(text, separator, call.budget())?))
    }

    /// Splits a text into entries, and each entry into a key and a value.
    #[example(r#"{{ ("a=1,b=2" | splitToMap "," "=").b }}"# => "2")]
    "splitToMap"(call, between: string, within: string, text: string) -> STRING_MAP {
        let entries = split(text, between, call.budget())?;
        call.spend(entries.len() as u64 * (20 + cost::of_needle(within)))?;
        Ok(Value::map(&STRING_MAP, entries.iter().filter_map(|entry| entry.split_once_str(within))))
    }

    /// The time now in UTC: in RFC 3339 form, in a Go layout, or as seconds with `"unix"`.
    #[example(r#"{{ timestamp }} {{ timestamp "2006" }}"# => "2026-01-01T00:00:00Z 2026")]
    "timestamp"(call; layout: ...string) -> string {
        let now = call.state::<Host>().now.clone();
        match layout {
            [] => now.format_within(time::RFC3339, call),
            [layout] if layout.bytes() == b"unix" => Ok(now.unix.to_string().into()),
            [layout] => now.format_within(layout.bytes(), call),
            _ => Err(format!("timestamp: wrong number of arguments, expected 0 or 1, but got {}", layout.len()).into()),
        }
    }

    /// The text in lower case.
    #[example(r#"{{ "EU-West" | toLower }}"# => "eu-west")]
    "toLower"(call, text: string) -> string {
        strings::recased(text, strings::to_lower, call.budget())
    }

    /// Gives each word a capital first letter.
    #[example(r#"{{ "order intake" | toTitle }}"# => "Order Intake")]
    "toTitle"(call, text: string) -> string {
        call.spend(text.len() as u64)?;
        strings::recased(text, title_words, call.budget())
    }

    /// The text in upper case.
    #[example(r#"{{ "eu-west" | toUpper }}"# => "EU-WEST")]
    "toUpper"(call, text: string) -> string {
        strings::recased(text, strings::to_upper, call.budget())
    }

    /// Removes the given characters from both ends. For white space, use `trimSpace`.
    #[example(r#"{{ "/api/v1/" | trim "/" }}"# => "api/v1")]
    "trim"(call, characters: string, text: string) -> string {
        Ok(strings::trim(text, characters, call.budget())?.into())
    }

    /// Removes a prefix, if the text has it.
    #[example(r#"{{ "v1.4" | trimPrefix "v" }}"# => "1.4")]
    "trimPrefix"(_, prefix: string, text: string) -> string {
        Ok(text.strip_prefix(&prefix[..]).unwrap_or(text).into())
    }

    /// Removes white space from both ends.
    #[example(r#"[{{ " a b\n" | trimSpace }}]"# => "[a b]")]
    "trimSpace"(_, text: string) -> string {
        Ok(strings::trim_space(text).into())
    }

    /// Removes a suffix, if the text has it.
    #[example(r#"{{ "site.conf" | trimSuffix ".conf" }}"# => "site")]
    "trimSuffix"(_, suffix: string, text: string) -> string {
        Ok(text.strip_suffix(&suffix[..]).unwrap_or(text).into())
    }
}

fn split<'t>(text: &'t [u8], separator: &[u8], budget: &mut Budget) -> Result<Vec<&'t [u8]>, Limit> {
    match strings::trim_space(text) {
        b"" => Ok(Vec::new()),
        trimmed => strings::split(trimmed, separator, budget),
    }
}

/// Title case by Unicode's word boundaries, in which one dot, colon or apostrophe does not end a word.
fn title_words(text: &[u8]) -> Vec<u8> {
    let joins = |c: char| "'.:·‘’․‧".contains(c);
    let in_word = |c: char| {
        let spaceless = unicode::is_ideograph(c) || matches!(c, '\u{3040}'..='\u{30ff}');
        ((c.is_alphabetic() || c.is_ascii_digit()) && !spaceless)
            || matches!(c, '_' | '\u{ad}' | '\u{300}'..='\u{36f}' | '\u{200c}' | '\u{200d}')
    };
    let (mut out, mut capitalized, mut before) = (Vec::new(), false, ' ');
    for (c, bytes) in strconv::runes(text) {
        let is_cased = c.is_lowercase() || c.is_uppercase() || unicode::is_title(c);
        if capitalized || !is_cased {
            out.push_str(bytes);
        } else if c.to_uppercase().len() == 1 {
            out.push_char(unicode::to_title(c));
        } else {
            // Where the capital is several letters, as for `ß`, only the first stays one.
            let mut letters = c.to_uppercase();
            out.push_str(letters.next().into_iter().chain(letters.map(unicode::to_lower)).collect::<String>());
        }
        capitalized = is_cased || (capitalized && (in_word(c) || (joins(c) && !joins(before))));
        before = c;
    }
    out
}
