//! Parsing JSON into expressions, with places and HCL's words for its errors.

use super::{Expr, Node};
use crate::error::{did_you_mean, quote};
use crate::limits::{DEPTH, TOKENS};
use crate::text::TextBuilder;
use crate::{Error, Number, Origin, Quoting, Result, Source, Span, Value};

const VALUE_START: &str = "A JSON value must start with a brace, a bracket, a number, a string, or a keyword.";
const MISSING_COMMA: &str = "Missing attribute seperator comma";

pub(crate) fn parse_json(source: &Source) -> Result<Expr> {
    let mut reader = Reader { source, at: 0, values: 0 };
    let root = reader.value(0)?;
    match reader.peek() {
        None => Ok(root),
        Some(_) => Err(reader.refuse("Extraneous data after value", "Extra characters appear after the JSON value.")),
    }
}

struct Reader<'a> {
    source: &'a Source,
    at: usize,
    values: usize,
}

impl<'a> Reader<'a> {
    fn rest(&self) -> &'a str {
        &self.source.text()[self.at..]
    }

    fn peek(&mut self) -> Option<u8> {
        self.at += self.rest().len() - self.rest().trim_start_matches([' ', '\t', '\r', '\n']).len();
        self.rest().bytes().next()
    }

    fn skip(&mut self, mark: u8) -> bool {
        let is_next = self.peek() == Some(mark);
        self.at += usize::from(is_next);
        is_next
    }

    fn here(&self) -> Span {
        self.source.span(self.at..self.source.text().len()).first()
    }

    fn refuse(&self, summary: &str, detail: &str) -> Error {
        Error::syntax(&self.here(), summary, detail)
    }

    fn value(&mut self, depth: usize) -> Result<Expr> {
        let first = self.peek();
        self.values += 1;
        if depth > DEPTH {
            return Err(Error::too_deep(&self.here()));
        } else if self.values > TOKENS {
            return Err(Error::limit(&self.here(), &format!("This JSON has more than {TOKENS} values.")));
        }
        let start = self.at;
        let node = match first {
            Some(b'{') => self.object(depth + 1)?,
            Some(b'[') => self.array(depth + 1)?,
            Some(b'"') => self.string()?,
            Some(b'-' | b'+' | b'.' | b'0'..=b'9') => self.number()?,
            Some(letter) if letter.is_ascii_alphabetic() => self.keyword()?,
            Some(b'}') => return Err(self.refuse("Missing JSON value", VALUE_START)),
            Some(b']') => return Err(self.refuse("Missing array element value", VALUE_START)),
            Some(_) => return Err(self.refuse("Invalid start of value", VALUE_START)),
            None => return Err(self.refuse("Missing value", "The JSON data ends prematurely.")),
        };
        Ok(Expr::new(node, self.source.span(start..self.at)))
    }

    fn object(&mut self, depth: usize) -> Result<Node> {
        let (open, mut pairs) = (self.here(), Vec::new());
        self.at += 1;
        while !self.skip(b'}') {
            let key = self.value(depth)?;
            if key.as_string().is_none() {
                let detail = "A JSON object property name must be a string";
                return Err(Error::syntax(&key.start_span(), "Invalid object property name", detail));
            }
            if !self.skip(b':') {
                return Err(self.missing_colon());
            }
            pairs.push((key, self.value(depth)?));
            let (summary, detail) = match self.peek() {
                Some(b'}') => continue,
                Some(b',') => {
                    self.comma(b'}', "object", "property in an object")?;
                    continue;
                }
                Some(b']') => ("Mismatched braces", "A JSON object must be closed with a brace, not a bracket."),
                Some(_) => (MISSING_COMMA, "A comma must appear between each property definition in an object."),
                None => return Err(unclosed(&open, "brace", "object")),
            };
            return Err(self.refuse(summary, detail));
        }
        Ok(Node::Object(pairs))
    }

    fn missing_colon(&mut self) -> Error {
        let (summary, detail) = match self.peek() {
            Some(b'}' | b',') => {
                ("Missing object value", "A JSON object attribute must have a value, introduced by a colon.")
            }
            Some(b'=') => {
                ("Missing property value colon", "JSON uses a colon as its name/value delimiter, not an equals sign.")
            }
            _ => {
                ("Missing property value colon", "A colon must appear between an object property's name and its value.")
            }
        };
        self.refuse(summary, detail)
    }

    fn array(&mut self, depth: usize) -> Result<Node> {
        let (open, mut items) = (self.here(), Vec::new());
        self.at += 1;
        while !self.skip(b']') {
            items.push(self.value(depth)?);
            let (summary, detail) = match self.peek() {
                Some(b']') => continue,
                Some(b',') => {
                    self.comma(b']', "array", "value in an array")?;
                    continue;
                }
                Some(b':') => ("Invalid array value", "A colon is not used to introduce values in a JSON array."),
                Some(b'}') => ("Mismatched brackets", "A JSON array must be closed with a bracket, not a brace."),
                Some(_) => (MISSING_COMMA, "A comma must appear between each value in an array."),
                None => return Err(unclosed(&open, "bracket", "array")),
            };
            return Err(self.refuse(summary, detail));
        }
        Ok(Node::Tuple(items))
    }

    fn comma(&mut self, closer: u8, container: &str, item: &str) -> Result<()> {
        let comma = self.here();
        self.at += 1;
        if self.peek() != Some(closer) {
            return Ok(());
        }
        let detail = format!("JSON does not permit a trailing comma after the final {item}.");
        Err(Error::syntax(&comma, &format!("Trailing comma in {container}"), &detail))
    }

    fn run(&mut self, belongs: fn(char) -> bool) -> Span {
        let start = self.at;
        self.at += self.rest().find(|c| !belongs(c)).unwrap_or(self.rest().len());
        self.source.span(start..self.at)
    }

    fn number(&mut self) -> Result<Node> {
        let span = self.run(|c| c.is_ascii_digit() || matches!(c, '-' | '+' | '.' | 'e' | 'E'));
        if !is_json_number(span.text()) {
            let detail = "There is a syntax error in the given JSON number.";
            return Err(Error::syntax(&span, "Invalid JSON number", detail));
        }
        let number = Number::parse(span.text()).ok_or_else(|| Error::number_out_of_range(&span))?;
        Ok(Node::Literal(number.into()))
    }

    fn keyword(&mut self) -> Result<Node> {
        let span = self.run(|c| c.is_ascii_alphabetic() || c == '_');
        let detail = match span.text() {
            "null" => return Ok(Node::Literal(Value::NULL)),
            word @ ("true" | "false") => return Ok(Node::Literal(Value::Bool(word == "true"))),
            word @ ("undefined" | "NaN" | "Infinity") => {
                format!("The JavaScript identifier \"{word}\" cannot be used in JSON.")
            }
            word => {
                format!("{} is not a valid JSON keyword.{}", quote(word), did_you_mean(word, ["false", "true", "null"]))
            }
        };
        Err(Error::syntax(&span, "Invalid JSON keyword", &detail))
    }

    fn string(&mut self) -> Result<Node> {
        let mut text = TextBuilder::default();
        self.at += 1;
        loop {
            let plain = self.run(|c| c >= ' ' && c != '"' && c != '\\');
            text.push(plain.text(), plain.clone(), Quoting::Quoted, Origin::Verbatim);
            if self.rest().starts_with('"') {
                self.at += 1;
                return Ok(Node::JsonString(text.into_exact()));
            }
            let Some((meaning, length)) = unescape(self.rest()) else {
                return Err(self.refuse("Invalid JSON string", "There is a syntax error in the given JSON string."));
            };
            let span = self.source.span(self.at..self.at + length);
            text.push(meaning.encode_utf8(&mut [0; 4]), span, Quoting::Quoted, Origin::Escape);
            self.at += length;
        }
    }
}

/// HCL's summary speaks of an object even where it is an array.
fn unclosed(open: &Span, closer: &str, container: &str) -> Error {
    Error::syntax(open, "Unclosed object", &format!("No closing {closer} was found for this JSON {container}."))
}

/// JSON allows no leading zero or plus, and wants digits on both sides of a point.
fn is_json_number(text: &str) -> bool {
    let unsigned = text.strip_prefix('-').unwrap_or(text);
    let digits = unsigned.split(['e', 'E']).next().unwrap_or_default();
    let starts_well = matches!(digits.as_bytes(), [b'0'] | [b'0', b'.', ..] | [b'1'..=b'9', ..]);
    starts_well && !digits.ends_with('.') && text.parse::<f64>().is_ok()
}

/// The meaning and length of the escape at the start of `text`.
fn unescape(text: &str) -> Option<(char, usize)> {
    let unit = |at: usize| {
        let digits = text.get(at..at + 6)?.strip_prefix("\\u").filter(|digits| !digits.starts_with('+'))?;
        u16::from_str_radix(digits, 16).ok()
    };
    if let Some(first) = unit(0) {
        let character =
            char::decode_utf16([first].into_iter().chain(unit(6))).next()?.unwrap_or(char::REPLACEMENT_CHARACTER);
        return Some((character, 6 * character.len_utf16()));
    }
    let index = "\"\\/bfnrt".find(text.strip_prefix('\\')?.chars().next()?)?;
    Some((b"\"\\/\x08\x0c\n\r\t"[index].into(), 2))
}
