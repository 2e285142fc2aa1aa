//! JSON as Go's `json.Decoder` hands it out: piece by piece, without a look at what follows the last piece asked for.

use wadi_functions::json;
use wadi_template::{Budget, CallError, Value};

/// What reading a value costs, beside a step for each byte.
const STEPS_PER_VALUE: u64 = 20;

pub(super) struct Stream<'t> {
    pub(super) rest: &'t [u8],
    /// Whether an element or member has been read, so that a comma comes before the next.
    after_first: bool,
}

impl<'t> Stream<'t> {
    pub(super) fn new(text: &'t [u8]) -> Self {
        Self { rest: text, after_first: false }
    }

    /// The next byte that is not white space.
    pub(super) fn peek(&mut self) -> Result<u8, CallError> {
        let blank = self.rest.iter().take_while(|byte| b" \t\r\n".contains(byte)).count();
        self.rest = &self.rest[blank..];
        self.rest.first().copied().ok_or_else(|| "EOF".into())
    }

    pub(super) fn eat(&mut self, mark: u8) -> Result<bool, CallError> {
        Ok(self.peek()? == mark && self.rest.split_off_first().is_some())
    }

    /// The next whole value, and its text.
    pub(super) fn value(&mut self, budget: &mut Budget) -> Result<(Value, &'t [u8]), CallError> {
        self.peek()?;
        let (value, length) = json::first_value(self.rest, budget)?;
        budget.spend(STEPS_PER_VALUE + length as u64)?;
        let (text, rest) = self.rest.split_at(length);
        self.rest = rest;
        Ok((value, text))
    }

    /// Whether the open array or object goes on.
    pub(super) fn has_more(&mut self) -> bool {
        self.peek().is_ok_and(|byte| byte != b']' && byte != b'}')
    }

    pub(super) fn element(&mut self, budget: &mut Budget) -> Result<&'t [u8], CallError> {
        if std::mem::replace(&mut self.after_first, true) && !self.eat(b',')? {
            return Err("expected comma after array element".into());
        }
        Ok(self.value(budget)?.1)
    }

    pub(super) fn key(&mut self, budget: &mut Budget) -> Result<String, CallError> {
        if self.after_first && !self.eat(b',')? {
            return Err(self.unexpected(" after object key:value pair"));
        }
        if self.peek()? != b'"' {
            let context = if self.after_first { " looking for beginning of object key string" } else { "" };
            return Err(self.unexpected(context));
        }
        self.after_first = true;
        Ok(String::from_utf8_lossy(self.value(budget)?.0.bytes()).into_owned())
    }

    /// The value that follows a key.
    pub(super) fn member(&mut self, budget: &mut Budget) -> Result<&'t [u8], CallError> {
        if !self.eat(b':')? {
            return Err("expected colon after object key".into());
        }
        Ok(self.value(budget)?.1)
    }

    pub(super) fn close(&mut self, mark: u8) -> Result<(), CallError> {
        if self.eat(mark)? {
            return Ok(());
        }
        Err(self.unexpected(match (mark, self.after_first) {
            (b']', true) => " after array element",
            (b']', false) => " looking for beginning of value",
            (_, true) => " after object key:value pair",
            (_, false) => "",
        }))
    }

    fn unexpected(&self, context: &str) -> CallError {
        (json::invalid_character(self.rest.first().copied().unwrap_or_default()) + context).into()
    }
}
