//! `json.Unmarshal` into an interface. People search for Go's error texts, which no other parser gives.

use bstr::ByteVec;
use wadi_template::types::{DICT, LIST};
use wadi_template::{Budget, CallError, CallResult, Map, Str, Value, limits, strconv};

use crate::formats::{Fault, SyntaxError, verdict};
use crate::go::strings::{eat, take_while};

const STEPS_PER_VALUE: u64 = 6;

/// Objects become `map[string]interface {}`, and every number a `float64`.
pub fn parse(text: &[u8], budget: &mut Budget) -> CallResult {
    let mut reader = Reader { length: text.len(), rest: text, budget, overflow: None };
    let value = reader.document()?;
    match reader.overflow {
        Some(number) => Err(format!("json: cannot unmarshal number {number} into Go value of type float64").into()),
        None => Ok(value),
    }
}

pub fn check(text: &[u8]) -> Result<(), SyntaxError> {
    verdict(Reader { length: text.len(), rest: text, budget: &mut Budget::default(), overflow: None }.document())
}

/// The value that a text begins with and where it ends, as a `json.Decoder` reads it: what follows is not looked at.
pub fn first_value(text: &[u8], budget: &mut Budget) -> Result<(Value, usize), CallError> {
    let mut reader = Reader { length: text.len(), rest: text, budget, overflow: None };
    let is_blank = reader.peek().is_none();
    match reader.value(0) {
        Ok(value) => Ok((value, text.len() - reader.rest.len())),
        Err(Fault::Syntax(_)) if reader.rest.is_empty() => Err(if is_blank { "EOF" } else { "unexpected EOF" }.into()),
        Err(fault) => Err(fault.into()),
    }
}

/// How Go begins its error for a byte that cannot stand where it does.
pub fn invalid_character(byte: u8) -> String {
    let shown = match byte {
        b'\'' => r"\'".into(),
        b'"' => "\"".into(),
        byte => strconv::quote(char::from(byte).to_string()).replace('"', ""),
    };
    format!("invalid character '{shown}'")
}

struct Reader<'r> {
    length: usize,
    rest: &'r [u8],
    budget: &'r mut Budget,
    /// The first number too large for a float. Go reports it only if the syntax is sound.
    overflow: Option<Str>,
}

impl Reader<'_> {
    fn fault(&self, message: String) -> Fault {
        SyntaxError { message, offset: self.length - self.rest.len() }.into()
    }

    /// The error inside a token, where Go takes the end of the text for a space.
    fn invalid(&self, context: &str) -> Fault {
        self.fault(format!("{} {context}", invalid_character(self.rest.first().copied().unwrap_or(b' '))))
    }

    /// The error between tokens.
    fn unexpected(&self, context: &str) -> Fault {
        if self.rest.is_empty() { self.fault("unexpected end of JSON input".into()) } else { self.invalid(context) }
    }

    fn peek(&mut self) -> Option<u8> {
        take_while(&mut self.rest, |byte| matches!(byte, b' ' | b'\t' | b'\r' | b'\n'));
        self.rest.first().copied()
    }

    fn eat(&mut self, mark: u8) -> bool {
        self.peek() == Some(mark) && self.rest.split_off_first().is_some()
    }

    fn expect(&mut self, mark: u8, context: &str) -> Result<(), Fault> {
        if self.eat(mark) { Ok(()) } else { Err(self.unexpected(context)) }
    }

    fn document(&mut self) -> Result<Value, Fault> {
        let value = self.value(0)?;
        if self.peek().is_some() { Err(self.invalid("after top-level value")) } else { Ok(value) }
    }

    fn value(&mut self, depth: usize) -> Result<Value, Fault> {
        self.budget.spend(STEPS_PER_VALUE)?;
        match self.peek() {
            Some(b'{') => self.object(limits::deeper(depth)?),
            Some(b'[') => self.array(limits::deeper(depth)?),
            Some(b'"') => self.string(),
            Some(b'-' | b'0'..=b'9') => self.number(),
            Some(b't') => self.word("true", true.into()),
            Some(b'f') => self.word("false", false.into()),
            Some(b'n') => self.word("null", Value::Nil),
            _ => Err(self.unexpected("looking for beginning of value")),
        }
    }

    /// Reads what stands between the bracket at hand and `close`.
    fn members(
        &mut self,
        close: u8,
        after_member: &str,
        mut member: impl FnMut(&mut Self) -> Result<usize, Fault>,
    ) -> Result<(), Fault> {
        self.rest.split_off_first();
        limits::check_memory()?;
        if self.eat(close) {
            return Ok(());
        }
        loop {
            limits::reserve_items(member(self)?)?;
            if !self.eat(b',') {
                return self.expect(close, after_member);
            }
        }
    }

    fn object(&mut self, depth: usize) -> Result<Value, Fault> {
        let map = Map::new(&DICT);
        self.members(b'}', "after object key:value pair", |this| {
            if this.peek() != Some(b'"') {
                return Err(this.unexpected("looking for beginning of object key string"));
            }
            let key = this.string()?;
            this.expect(b':', "after object key")?;
            map.insert(key, this.value(depth)?);
            Ok(map.len())
        })?;
        Ok(map.into())
    }

    fn array(&mut self, depth: usize) -> Result<Value, Fault> {
        let mut items = Vec::new();
        self.members(b']', "after array element", |this| {
            items.push(this.value(depth)?);
            Ok(items.len())
        })?;
        Ok(crate::go::grown(&LIST, items))
    }

    fn word(&mut self, word: &str, value: Value) -> Result<Value, Fault> {
        for letter in word.chars() {
            let rest = self.rest.strip_prefix(&[letter as u8]);
            self.rest = rest.ok_or_else(|| self.invalid(&format!("in literal {word} (expecting '{letter}')")))?;
        }
        Ok(value)
    }

    fn digits(&mut self, context: &str) -> Result<(), Fault> {
        if take_while(&mut self.rest, u8::is_ascii_digit).is_empty() { Err(self.invalid(context)) } else { Ok(()) }
    }

    fn number(&mut self) -> Result<Value, Fault> {
        let start = self.rest;
        eat(&mut self.rest, "-");
        if !eat(&mut self.rest, "0") {
            self.digits("in numeric literal")?;
        }
        if eat(&mut self.rest, ".") {
            self.digits("after decimal point in numeric literal")?;
        }
        if eat(&mut self.rest, "e") || eat(&mut self.rest, "E") {
            _ = eat(&mut self.rest, "+") || eat(&mut self.rest, "-");
            self.digits("in exponent of numeric literal")?;
        }
        let text = start.split_at(start.len() - self.rest.len()).0;
        Ok(strconv::parse_float(text).map(Value::Float).unwrap_or_else(|_| {
            self.overflow.get_or_insert_with(|| text.into());
            Value::Nil
        }))
    }

    fn string(&mut self) -> Result<Value, Fault> {
        self.rest.split_off_first();
        let mut text = Vec::new();
        loop {
            let run = take_while(&mut self.rest, |byte| !matches!(byte, b'"' | b'\\' | ..b' '));
            let ends = eat(&mut self.rest, "\"");
            if !run.is_ascii() {
                strconv::runes(run).for_each(|(c, _)| text.push_char(c));
            } else if ends && text.is_empty() {
                return Ok(run.into());
            } else {
                text.push_str(run);
            }
            if ends {
                return Ok(text.into());
            } else if !eat(&mut self.rest, "\\") {
                return Err(self.unexpected("in string literal"));
            }
            text.push_char(self.escape()?);
        }
    }

    fn escape(&mut self) -> Result<char, Fault> {
        let c = match self.rest.first() {
            Some(b'u') => return self.unicode_escape(),
            Some(b'b') => '\x08',
            Some(b'f') => '\x0c',
            Some(b'n') => '\n',
            Some(b'r') => '\r',
            Some(b't') => '\t',
            Some(byte @ (b'"' | b'\\' | b'/')) => char::from(*byte),
            _ => return Err(self.invalid("in string escape code")),
        };
        self.rest.split_off_first();
        Ok(c)
    }

    /// Reads a `u` and four hexadecimal digits.
    fn code_unit(&mut self) -> Result<u16, Fault> {
        self.rest.split_off_first();
        (0..4).try_fold(0, |unit, _| {
            let digit = self.rest.first().and_then(|byte| char::from(*byte).to_digit(16));
            let digit = digit.ok_or_else(|| self.invalid(r"in \u hexadecimal character escape"))?;
            self.rest.split_off_first();
            Ok(unit * 16 + digit as u16)
        })
    }

    fn unicode_escape(&mut self) -> Result<char, Fault> {
        let first = self.code_unit()?;
        if let Some(c) = char::from_u32(first.into()) {
            return Ok(c);
        }
        let after_first = self.rest;
        if self.rest.starts_with(br"\u") {
            self.rest.split_off_first();
            if let Some(Ok(c)) = char::decode_utf16([first, self.code_unit()?]).next() {
                return Ok(c);
            }
        }
        self.rest = after_first;
        Ok(char::REPLACEMENT_CHARACTER)
    }
}
