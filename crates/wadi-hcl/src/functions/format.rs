//! `format` and `formatlist`.

use unicode_segmentation::UnicodeSegmentation;

use super::Want::{Nullable, Str};
use super::{Arguments, CallResult, Fault, Function, encode_json, variadic};
use crate::text::TextBuilder;
use crate::{Number, Text, Type, Value};

pub(super) const FUNCTIONS: &[Function] = &[
    variadic("format", &[("format", Str)], ("args", Nullable), |args| format(args, &args.values[1..])),
    variadic("formatlist", &[("format", Str)], ("args", Nullable), formatlist),
];

fn formatlist(args: &Arguments) -> CallResult {
    let mut lists = args.values.iter().enumerate().filter(|(_, value)| matches!(value, Value::Sequence(_)));
    let (first, rows) = lists.next().map_or((0, 1), |(index, list)| (index, list.items().len()));
    if let Some((index, list)) = lists.find(|(_, list)| list.items().len() != rows) {
        let length = list.items().len();
        let why = format!(
            "argument {index} has length {length}, which is inconsistent with argument {first} of length {rows}"
        );
        return Err(Fault::Argument(index, why));
    }
    let row = |row: usize| {
        args.spend(args.values.len() + args.values[0].weight())?;
        let values: Vec<Value> =
            args.values[1..].iter().map(|value| value.items().get(row).unwrap_or(value).clone()).collect();
        format(args, &values).map_err(|fault| match fault {
            Fault::Failed(why) | Fault::Argument(_, why) if !values.is_empty() => {
                Fault::Failed(format!("error on format iteration {row}: {why}"))
            }
            fault => fault,
        })
    };
    Ok(Value::list(Type::String, (0..rows).map(row).collect::<CallResult<_>>()?))
}

fn format(args: &Arguments, values: &[Value]) -> CallResult {
    let pattern = args.text(0);
    let (mut out, mut at) = (TextBuilder::default(), 0);
    let (mut next, mut highest) = (1, 0);
    while let Some(start) = pattern[at..].find('%').map(|found| at + found) {
        if pattern[start..].starts_with("%%") {
            out.push_slice(&pattern, at..start + 1);
            at = start + 2;
            continue;
        }
        out.push_slice(&pattern, at..start);
        let verb = Verb::parse(&pattern, start)?;
        at = start + verb.written.len();
        let position = verb.position.unwrap_or(next);
        let value = values.get(position - 1).ok_or_else(|| {
            format!(
                "not enough arguments for \"{}\" at {start}: need index {position} but have {} total",
                verb.written,
                values.len()
            )
        })?;
        args.spend(2 + value.weight())?;
        args.spend_bytes(verb.width.max(verb.precision.unwrap_or(0)), 4)?;
        out.push_text(&verb.apply(value, start)?);
        (next, highest) = (position + 1, highest.max(position));
    }
    out.push_slice(&pattern, at..pattern.len());
    match highest {
        _ if highest >= values.len() => Ok(out.finish().into()),
        0 => Err(Fault::Argument(1, "too many arguments; no verbs in format string".to_owned())),
        _ => Err(Fault::Argument(highest + 1, format!("too many arguments; only {highest} used by format string"))),
    }
}

/// `%` flags width `.`precision `[`position`]` letter.
struct Verb<'a> {
    written: &'a str,
    flags: &'a str,
    width: usize,
    precision: Option<usize>,
    position: Option<usize>,
    letter: char,
}

impl<'a> Verb<'a> {
    fn parse(pattern: &'a str, start: usize) -> Result<Self, String> {
        fn take<'t>(rest: &mut &'t str, belongs: &str) -> &'t str {
            let taken;
            (taken, *rest) = rest.split_at(rest.find(|c| !belongs.contains(c)).unwrap_or(rest.len()));
            taken
        }
        let number = |rest: &mut &str| match take(rest, "0123456789") {
            "" => 0,
            digits => digits.parse().unwrap_or(usize::MAX),
        };
        let skip = |rest: &mut &str, mark: char| rest.strip_prefix(mark).map(|after| *rest = after).is_some();
        let refuse = |rest: &str| match rest.chars().next() {
            Some(found) => format!("unrecognized format character {found:?} at offset {}", pattern.len() - rest.len()),
            None => format!("invalid format string starting at offset {}", pattern.len()),
        };
        let rest = &mut &pattern[start + 1..];
        let (flags, width) = (take(rest, "0#-+ "), number(rest));
        let precision = skip(rest, '.').then(|| number(rest));
        let mut position = None;
        if skip(rest, '[') {
            position = rest.starts_with(|c| ('1'..='9').contains(&c)).then(|| number(rest));
            if position.is_none() || !skip(rest, ']') {
                return Err(refuse(rest));
            }
        }
        let letter = rest.chars().next().filter(char::is_ascii_alphabetic).ok_or_else(|| refuse(rest))?;
        Ok(Self { written: &pattern[start..=pattern.len() - rest.len()], flags, width, precision, position, letter })
    }

    fn has(&self, flag: char) -> bool {
        self.flags.contains(flag)
    }

    fn apply(&self, value: &Value, offset: usize) -> Result<Text, String> {
        let unsupported = |why: String| format!("unsupported value for \"{}\" at {offset}: {why}", self.written);
        let ty = match self.letter {
            'v' => Type::Any,
            _ if value.is_null() => return Err(unsupported("null value cannot be formatted".to_owned())),
            't' => Type::Bool,
            's' | 'q' => Type::String,
            'b' | 'd' | 'o' | 'x' | 'X' | 'e' | 'E' | 'f' | 'g' | 'G' => Type::Number,
            letter => {
                return Err(format!("unsupported format verb '{letter}' in \"{}\" at offset {offset}", self.written));
            }
        };
        let json = |value: &Value| encode_json(value).map(Text::from).map_err(unsupported);
        Ok(match (self.letter, value.convert(&ty).map_err(unsupported)?) {
            ('t', flag) => flag.to_string().into(),
            ('v', Value::String(text)) if !self.has('#') => self.pad(text),
            ('v', Value::Number(number)) if !self.has('#') => self.pad(number.format('g', None).into()),
            ('s', Value::String(text)) => self.pad(self.cut(text)),
            ('q', Value::String(text)) => self.pad(json(&self.cut(text).into())?),
            ('e' | 'E' | 'f' | 'g' | 'G', Value::Number(number)) => self.float(&number).into(),
            ('b' | 'd' | 'o' | 'x' | 'X', Value::Number(number)) => {
                self.integer(&number).ok_or_else(|| unsupported("an integer is required".to_owned()))?.into()
            }
            (_, value) => self.pad(json(&value)?),
        })
    }

    fn cut(&self, text: Text) -> Text {
        match self.precision.filter(|precision| *precision > 0).and_then(|kept| text.grapheme_indices(true).nth(kept)) {
            Some((end, _)) => text.keep(&text[..end]),
            None => text,
        }
    }

    fn pad(&self, text: Text) -> Text {
        let missing = self.width - text.graphemes(true).take(self.width).count();
        let padding = if self.has('0') { "0" } else { " " }.repeat(missing);
        match missing {
            0 => text,
            _ if self.has('-') => format!("{text}{padding}").into(),
            _ => format!("{padding}{text}").into(),
        }
    }

    /// Puts a sign, `prefix` and `digits` in the width. Zeros go after the sign.
    fn lay_out(&self, negative: bool, prefix: &str, digits: &str, with_zeros: bool) -> String {
        let sign =
            if negative { "-" } else { ["+", " "].into_iter().find(|sign| self.flags.contains(sign)).unwrap_or("") };
        let missing = self.width.saturating_sub(sign.len() + prefix.len() + digits.len());
        match (with_zeros, self.has('-')) {
            (true, _) => [sign, prefix, &"0".repeat(missing), digits].concat(),
            (false, true) => [sign, prefix, digits, &" ".repeat(missing)].concat(),
            (false, false) => [&" ".repeat(missing), sign, prefix, digits].concat(),
        }
    }

    fn float(&self, number: &Number) -> String {
        let verb = self.letter.to_ascii_lowercase();
        let text = number.format(verb, self.precision.or((verb != 'g').then_some(6)));
        let text = if verb == self.letter { text } else { text.replace('e', "E") };
        self.lay_out(text.starts_with('-'), "", text.trim_start_matches('-'), self.has('0') && !number.is_infinite())
    }

    fn integer(&self, number: &Number) -> Option<String> {
        let (radix, prefix) = match self.letter {
            'b' => (2, "0b"),
            'o' => (8, "0"),
            'x' => (16, "0x"),
            'X' => (16, "0X"),
            _ => (10, ""),
        };
        let digits = number.magnitude()?.to_str_radix(radix);
        if self.precision == Some(0) && number.is_zero() {
            return Some(String::new());
        }
        let digits = "0".repeat(self.precision.unwrap_or(0).saturating_sub(digits.len())) + &digits;
        let digits = if self.letter == 'X' { digits.to_ascii_uppercase() } else { digits };
        let with_zeros = self.has('0') && !self.has('-') && self.precision.is_none();
        Some(self.lay_out(number.is_negative(), if self.has('#') { prefix } else { "" }, &digits, with_zeros))
    }
}
