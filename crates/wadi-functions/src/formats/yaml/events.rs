//! libyaml-safer's parser, kept from the inputs that make it panic, and with go-yaml's errors.

use std::io::Cursor;

use bstr::{ByteSlice, ByteVec};
use libyaml_safer::{ErrorKind, Event, EventData, Parser, ScalarStyle};

use crate::SyntaxError;

/// Stands in for a comma that may end a tag, where the parser panics. go-yaml takes such a comma into the tag.
const HIDDEN_COMMA: &str = "%2c%2C%2c";

pub struct Events {
    parser: Parser<Cursor<Vec<u8>>>,
    /// The parser panics if a block scalar or an escape meets the end of the text, so it always gets a last line break.
    added_break: bool,
    last_line: u64,
    length: usize,
}

fn hide_commas_after_tags(text: &[u8]) -> Vec<u8> {
    let mut out = Vec::with_capacity(text.len() + 1);
    let (mut in_tag, mut in_word) = (false, false);
    for &byte in text {
        if byte == b',' && in_tag {
            out.push_str(HIDDEN_COMMA)
        } else {
            out.push(byte)
        }
        in_tag = (in_tag && byte.is_ascii_graphic() && !b"[]{}\"".contains(&byte)) || (byte == b'!' && !in_word);
        in_word = byte.is_ascii_alphanumeric() || (in_word && byte == b'!');
    }
    out
}

impl Events {
    pub fn new(text: &[u8]) -> Self {
        let mut input = hide_commas_after_tags(text);
        let added_break = !input.ends_with(b"\n");
        let last_line = input.find_iter("\n").count() as u64;
        if added_break {
            input.push(b'\n');
        }
        let mut parser = Parser::new();
        parser.set_input(Cursor::new(input));
        Self { parser, added_break, last_line, length: text.len() }
    }

    /// The next event. Do not ask for one after an error or the end of the stream.
    pub fn read(&mut self) -> Result<Event, SyntaxError> {
        self.read_raw().map_err(|error| self.describe(&error))
    }

    /// The same with the parser's own error, for a caller that words it differently.
    pub fn read_raw(&mut self) -> Result<Event, libyaml_safer::Error> {
        let mut event = self.parser.parse()?;
        if let EventData::Scalar { value, style, .. } = &mut event.data {
            let is_block = matches!(style, ScalarStyle::Literal | ScalarStyle::Folded);
            if is_block && self.added_break && event.end_mark.line > self.last_line && value.ends_with('\n') {
                value.pop();
            }
            if value.contains(HIDDEN_COMMA) {
                *value = value.replace(HIDDEN_COMMA, ",");
            }
        }
        Ok(event)
    }

    /// An error at the start of an event.
    pub(super) fn error_at(&self, event: &Event, message: String) -> SyntaxError {
        SyntaxError { message, offset: self.length.min(event.start_mark.index as usize) }
    }

    /// go-yaml counts lines from 1 in the scanner's errors and from 0 in the parser's, and never names the first.
    fn describe(&self, error: &libyaml_safer::Error) -> SyntaxError {
        let mark = error.problem_mark().unwrap_or_default();
        let line = match (error.kind(), mark.line) {
            (ErrorKind::Scanner, line) if error.problem() == "could not find expected ':'" => line + 1,
            (ErrorKind::Scanner, line) if line.min(self.last_line) > 0 => line.min(self.last_line) + 1,
            (ErrorKind::Parser, line @ 1..) => line,
            _ => error.context_mark().unwrap_or_default().line,
        };
        let place = if line > 0 { format!("line {line}: ") } else { String::new() };
        let problem = error.problem();
        SyntaxError { message: format!("yaml: {place}{problem}"), offset: self.length.min(mark.index as usize) }
    }
}
