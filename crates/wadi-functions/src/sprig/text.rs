//! Sprig's functions for text.

use bstr::ByteSlice;
use wadi_template::types::STRING_MAP;
use wadi_template::{Call, CallError, CallResult, Limit, Value, functions, strconv};

use super::cast::{not_nil, printed, to_limit, to_size, to_strings, to_text};

use crate::go::strings::{self, append, join};
use crate::{Host, cost};

functions! {
    pub(super) static FUNCTIONS;

    /// Joins values with spaces, leaving out nil.
    #[example(r#"{{ sprig_cat "port" 80 }}"# => "port 80")]
    "cat"(call; values: ...any) -> string {
        call.only_copies();
        each_spaced(values, |value| Ok(printed(value, call.budget())?.to_vec()))
    }

    /// Whether a text has a part.
    #[example(r#"{{ "eu-prod-2" | sprig_contains "prod" }}"# => "true")]
    "contains"(call, part: string, text: string) -> bool {
        call.spend(cost::of_needle(part))?;
        Ok(text.contains_str(part).into())
    }

    /// Whether a text starts with a prefix.
    #[example(r#"{{ "web-1" | sprig_hasPrefix "web" }}"# => "true")]
    "hasPrefix"(_, prefix: string, text: string) -> bool {
        Ok(text.starts_with(prefix).into())
    }

    /// Whether a text ends with a suffix.
    #[example(r#"{{ "site.conf" | sprig_hasSuffix ".conf" }}"# => "true")]
    "hasSuffix"(_, suffix: string, text: string) -> bool {
        Ok(text.ends_with(suffix).into())
    }

    /// A greeting, to see that sprig is there.
    #[example("{{ sprig_hello }}" => "Hello!")]
    "hello"(_) -> string {
        Ok("Hello!".into())
    }

    /// Puts spaces before every line, even an empty one.
    #[example(r#"{{ "a: 1\nb: 2" | sprig_indent 2 }}"# => "  a: 1\n  b: 2")]
    "indent"(call, spaces: int, text: string) -> string {
        Ok(indent_on_new_line(call, spaces, text)?[1..].into())
    }

    /// Joins the items of any list, leaving out nil.
    #[example(r#"{{ sprig_list 80 443 | sprig_join "," }}"# => "80,443")]
    "join"(call, separator: string, list: any) -> string {
        let texts = to_strings(list, call.budget())?;
        Ok(join(texts.iter().map(Value::bytes), separator, call.budget())?.into())
    }

    /// Starts a new line, and puts spaces before every line.
    #[example(r#"labels:{{ "team: ops" | sprig_nindent 2 }}"# => "labels:\n  team: ops")]
    "nindent"(call, spaces: int, text: string) -> string {
        Ok(indent_on_new_line(call, spaces, text)?.into())
    }

    /// Removes all white space. It garbles letters outside ASCII if it removes any.
    #[example(r#"{{ "a b\tc" | sprig_nospace }}"# => "abc")]
    "nospace"(call, text: string) -> string {
        call.spend(text.len() as u64 / 2)?;
        let kept: String = text.iter().map(|byte| char::from(*byte)).filter(|c| !c.is_whitespace()).collect();
        Ok(if kept.chars().count() == text.len() { text.into() } else { kept.into() })
    }

    /// The first word for a count of 1, else the second.
    #[example(r#"{{ 3 | sprig_plural "node" "nodes" }}"# => "nodes")]
    "plural"(_, one: string, many: string, count: int) -> string {
        Ok(if count == 1 { one } else { many }.into())
    }

    /// Each value in double quotes, with Go's escapes. Nil is left out.
    #[example(r#"{{ "say \"hi\"" | sprig_quote }}"# => r#""say \"hi\"""#)]
    "quote"(call; values: ...any) -> string {
        each_spaced(values, |value| {
            let text = to_text(value, call.budget())?;
            call.spend(text.len() as u64 / 2 + cost::of_characters(&text))?;
            Ok(strconv::quote(text))
        })
    }

    /// A text several times over.
    #[example(r#"{{ "=-" | sprig_repeat 3 }}"# => "=-=-=-")]
    "repeat"(_, count: int, text: string) -> string {
        Ok(repeat(text, count)?.into())
    }

    /// Replaces every occurrence of one text with another.
    #[example(r#"{{ "db.example.com" | sprig_replace "." "_" }}"# => "db_example_com")]
    "replace"(call, old: string, new: string, text: string) -> string {
        Ok(strings::replace(text, old, new, call.budget())?.into())
    }

    /// The characters in a random order.
    #[example(r#"{{ "abc" | sprig_shuffle | len }}"# => "3")]
    "shuffle"(call, text: string) -> string {
        call.spend(50 * text.len() as u64)?;
        let mut characters: Vec<char> = strings::runes(text).collect();
        for last in 1..characters.len() {
            characters.swap(last, call.state::<Host>().chance.below(last as u64 + 1) as usize);
        }
        Ok(String::from_iter(characters).into())
    }

    /// Splits a text into a map with the keys `_0`, `_1` and so on. For a list, use `splitList`.
    #[example(r#"{{ ("db:5432" | sprig_split ":")._1 }}"# => "5432")]
    "split"(call, separator: string, text: string) -> STRING_MAP {
        numbered(call, text, separator, usize::MAX)
    }

    /// Splits a text into a list.
    #[example(r#"{{ "a,b" | sprig_splitList "," }}"# => "[a b]")]
    "splitList"(call, separator: string, text: string) -> strings {
        Ok(Value::strings(strings::split(text, separator, call.budget())?))
    }

    /// Splits a text into a map of at most so many parts, with the keys `_0`, `_1` and so on.
    #[example(r#"{{ ("a=b=c" | sprig_splitn "=" 2)._1 }}"# => "b=c")]
    "splitn"(call, separator: string, count: int, text: string) -> STRING_MAP {
        numbered(call, text, separator, to_limit(count))
    }

    /// Each value in single quotes, with nothing escaped. Nil is left out.
    #[example(r#"{{ "a b" | sprig_squote }}"# => "'a b'")]
    "squote"(call; values: ...any) -> string {
        each_spaced(values, |value| Ok([b"'", &printed(value, call.budget())?[..], b"'"].concat()))
    }

    /// The bytes from a start up to an end. A negative end means the text's end.
    #[example(r#"{{ "release-2031" | sprig_substr 8 -1 }}"# => "2031")]
    "substr"(_, start: int, end: int, text: string) -> string {
        let length = text.len() as i64;
        let (start, end) = if start < 0 { (0, end) } else { (start, if end < 0 { length } else { end.min(length) }) };
        let bounds = match end {
            ..0 => format!("[:{end}]"),
            _ if end > length => format!("[:{end}] with length {length}"),
            _ if start > end => format!("[{start}:{end}]"),
            _ => return Ok(text[to_size(start)..to_size(end)].into()),
        };
        Err(format!("runtime error: slice bounds out of range {bounds}").into())
    }

    /// Removes white space from both ends.
    #[example(r#"[{{ " a b\n" | sprig_trim }}]"# => "[a b]")]
    "trim"(_, text: string) -> string {
        Ok(strings::trim_space(text).into())
    }

    /// Removes the given characters from both ends.
    #[example(r#"{{ "/api/v1/" | sprig_trimAll "/" }}"# => "api/v1")]
    "trimAll"(call, characters: string, text: string) -> string {
        Ok(strings::trim(text, characters, call.budget())?.into())
    }

    /// An older name of `trimAll`.
    #[example(r#"{{ "/api/v1/" | sprig_trimall "/" }}"# => "api/v1")]
    "trimall"(call, characters: string, text: string) -> string {
        Ok(strings::trim(text, characters, call.budget())?.into())
    }

    /// Removes a prefix, if the text has it.
    #[example(r#"{{ "v1.4" | sprig_trimPrefix "v" }}"# => "1.4")]
    "trimPrefix"(_, prefix: string, text: string) -> string {
        Ok(text.strip_prefix(&prefix[..]).unwrap_or(text).into())
    }

    /// Removes a suffix, if the text has it.
    #[example(r#"{{ "site.conf" | sprig_trimSuffix ".conf" }}"# => "site")]
    "trimSuffix"(_, suffix: string, text: string) -> string {
        Ok(text.strip_suffix(&suffix[..]).unwrap_or(text).into())
    }

    /// The first so many bytes, or with a negative count the last.
    #[example(r#"{{ "9f3c2ab17d44" | sprig_trunc 7 }}"# => "9f3c2ab")]
    "trunc"(_, count: int, text: string) -> string {
        let kept = count.unsigned_abs().min(text.len() as u64) as usize;
        Ok(if count < 0 { &text[text.len() - kept..] } else { &text[..kept] }.into())
    }
}

fn each_spaced<T: Into<Vec<u8>>>(values: &[Value], mut show: impl FnMut(&Value) -> Result<T, Limit>) -> CallResult {
    let mut values = not_nil(values);
    let mut out = values.next().map(&mut show).transpose()?.map_or_else(Vec::new, T::into);
    for value in values {
        append(&mut out, b" ")?;
        append(&mut out, &show(value)?.into())?;
    }
    Ok(out.into())
}

fn repeat(text: &[u8], count: i64) -> Result<Vec<u8>, CallError> {
    Ok(strings::repeat(text, count.try_into().or(Err("strings: negative Repeat count"))?)?)
}

fn indent_on_new_line(call: &mut Call<'_>, spaces: i64, text: &[u8]) -> Result<Vec<u8>, CallError> {
    let line_start = [b"\n", &repeat(b" ", spaces)?[..]].concat();
    Ok(join([&b""[..]].into_iter().chain(text.split_str("\n")), &line_start, call.budget())?)
}

/// At most `limit` parts of a text, under the keys `_0`, `_1` and so on.
fn numbered(call: &mut Call<'_>, text: &[u8], separator: &[u8], limit: usize) -> CallResult {
    let parts = strings::split_n(text, separator, limit, call.budget())?;
    call.spend(parts.len() as u64 * 40)?;
    Ok(Value::map(&STRING_MAP, parts.into_iter().enumerate().map(|(index, part)| (format!("_{index}"), part))))
}
