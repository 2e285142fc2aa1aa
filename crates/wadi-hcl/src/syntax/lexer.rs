//! Splitting native syntax into tokens.

use std::ops::Range;

use super::Operator;
use crate::limits::TOKENS;
use crate::{Error, ErrorKind, Result, Span};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Identifier,
    Number,
    /// A line's end, or a comment that runs to it.
    Newline,
    Operator(Operator),
    /// One of `( ) [ ] { } . , = ! ? :`.
    Mark(u8),
    Ellipsis,
    Arrow,
    DoubleColon,
    OpenQuote,
    CloseQuote,
    OpenHeredoc,
    CloseHeredoc,
    /// A template's text, never past the end of a line.
    Text,
    OpenInterpolation,
    OpenDirective,
    CloseSequence,
    End,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Token {
    pub(super) kind: Kind,
    pub(super) start: usize,
    pub(super) end: usize,
}

/// What the text is at its first byte.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Start {
    Code,
    Template,
}

/// Something that is open and decides how the next bytes are read.
#[derive(Clone, Copy)]
enum Open<'a> {
    Brace,
    /// `${` or `%{` at an offset.
    Sequence(usize),
    Quote,
    Heredoc(&'a str),
    BareTemplate,
}

const SYMBOLS: [(&str, Kind); 17] = [
    ("...", Kind::Ellipsis),
    ("=>", Kind::Arrow),
    ("::", Kind::DoubleColon),
    ("||", Kind::Operator(Operator::Or)),
    ("&&", Kind::Operator(Operator::And)),
    ("==", Kind::Operator(Operator::Equal)),
    ("!=", Kind::Operator(Operator::NotEqual)),
    ("<=", Kind::Operator(Operator::LessOrEqual)),
    (">=", Kind::Operator(Operator::GreaterOrEqual)),
    ("<", Kind::Operator(Operator::Less)),
    (">", Kind::Operator(Operator::Greater)),
    ("+", Kind::Operator(Operator::Add)),
    ("-", Kind::Operator(Operator::Subtract)),
    ("*", Kind::Operator(Operator::Multiply)),
    ("/", Kind::Operator(Operator::Divide)),
    ("%", Kind::Operator(Operator::Remainder)),
    ("\r\n", Kind::Newline),
];

/// Whether `text` may name a variable or an argument.
pub fn is_identifier(text: &str) -> bool {
    !text.is_empty() && identifier_length(text) == text.len()
}

fn identifier_length(text: &str) -> usize {
    if !text.starts_with(|first: char| first.is_alphabetic() || first == '_') {
        return 0;
    }
    let continues = |c: char| c.is_alphanumeric() || matches!(c, '_' | '-' | '\u{300}'..='\u{36f}');
    text.find(|c| !continues(c)).unwrap_or(text.len())
}

/// A number takes any dots and exponents that digits follow; the parser decides whether they make sense.
fn number_length(text: &[u8]) -> usize {
    let (mut at, mut length) = (0, 0);
    loop {
        match text[at..] {
            [b'.', ..] => at += 1,
            [b'0'..=b'9', ..] => (at, length) = (at + 1, at + 1),
            [b'e' | b'E', b'0'..=b'9', ..] => at += 1,
            [b'e' | b'E', b'+' | b'-', b'0'..=b'9', ..] => at += 2,
            _ => return length,
        }
    }
}

struct Lexer<'a> {
    text: &'a str,
    locate: &'a dyn Fn(Range<usize>) -> Span,
    at: usize,
    open: Vec<Open<'a>>,
    tokens: Vec<Token>,
    /// Once a search for `*/` has failed, none can succeed.
    has_comment_end: bool,
}

pub(super) fn tokenize(text: &str, start: Start, locate: &dyn Fn(Range<usize>) -> Span) -> Result<Vec<Token>> {
    let mut lexer = Lexer { text, locate, at: 0, open: Vec::new(), tokens: Vec::new(), has_comment_end: true };
    match start {
        Start::Template => lexer.open.push(Open::BareTemplate),
        Start::Code => lexer.at = text.len() - text.strip_prefix('\u{feff}').unwrap_or(text).len(),
    }
    while lexer.at < text.len() {
        if lexer.tokens.len() > TOKENS {
            let detail = format!("This file has more than {TOKENS} tokens.");
            return Err(Error::limit(&locate(lexer.at..lexer.at), &detail));
        }
        match lexer.open.last() {
            None | Some(Open::Brace | Open::Sequence(_)) => lexer.code(),
            Some(&open) => lexer.template(open),
        }
        .map_err(|error| lexer.add_sequence(error))?;
    }
    lexer.emit(Kind::End, 0);
    Ok(lexer.tokens)
}

impl<'a> Lexer<'a> {
    fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    fn emit(&mut self, kind: Kind, length: usize) {
        self.tokens.push(Token { kind, start: self.at, end: self.at + length });
        self.at += length;
    }

    fn enter(&mut self, open: Open<'a>, kind: Kind, length: usize) {
        self.open.push(open);
        self.emit(kind, length);
    }

    fn leave(&mut self, kind: Kind, length: usize) {
        self.open.pop();
        self.emit(kind, length);
    }

    fn add_sequence(&self, error: Error) -> Error {
        match self.open.iter().rev().find(|open| matches!(open, Open::Sequence(_))) {
            Some(&Open::Sequence(start)) => error.inside(&(self.locate)(start..start + 2)),
            _ => error,
        }
    }

    fn code(&mut self) -> Result<()> {
        let rest = self.rest();
        let in_sequence = matches!(self.open.last(), Some(Open::Sequence(_)));
        match rest.as_bytes() {
            [b' ' | b'\t', ..] => self.at += rest.len() - rest.trim_start_matches([' ', '\t']).len(),
            [b'\n', ..] => self.emit(Kind::Newline, 1),
            [b'#', ..] | [b'/', b'/', ..] => match rest.find('\n') {
                Some(end) => self.emit(Kind::Newline, end + 1),
                None => self.at = self.text.len(),
            },
            [b'/', b'*', ..] if self.has_comment_end => match rest[2..].find("*/") {
                Some(end) => self.at += end + 4,
                None => self.has_comment_end = false,
            },
            [b'0'..=b'9', ..] => self.emit(Kind::Number, number_length(rest.as_bytes())),
            [b'"', ..] => self.enter(Open::Quote, Kind::OpenQuote, 1),
            [b'{', ..] => self.enter(Open::Brace, Kind::Mark(b'{'), 1),
            [b'}', ..] => self.leave(if in_sequence { Kind::CloseSequence } else { Kind::Mark(b'}') }, 1),
            [b'~', b'}', ..] => self.leave(Kind::CloseSequence, 2),
            _ => return self.word_or_symbol(rest),
        }
        Ok(())
    }

    fn word_or_symbol(&mut self, rest: &'a str) -> Result<()> {
        if let length @ 1.. = identifier_length(rest) {
            self.emit(Kind::Identifier, length);
        } else if let Some((marker, length)) = heredoc_opener(rest) {
            self.enter(Open::Heredoc(marker), Kind::OpenHeredoc, length);
        } else if let Some((symbol, kind)) = SYMBOLS.iter().find(|(symbol, _)| rest.starts_with(symbol)) {
            self.emit(*kind, symbol.len());
        } else if let Some(mark) = rest.bytes().next().filter(|byte| b"()[].,=!?:".contains(byte)) {
            self.emit(Kind::Mark(mark), 1);
        } else {
            return Err(self.stray_character());
        }
        Ok(())
    }

    fn template(&mut self, open: Open<'a>) -> Result<()> {
        let rest = self.rest();
        let is_quoted = matches!(open, Open::Quote);
        match rest.as_bytes() {
            [sign @ (b'$' | b'%'), b'{', after @ ..] => {
                let kind = if *sign == b'$' { Kind::OpenInterpolation } else { Kind::OpenDirective };
                self.enter(Open::Sequence(self.at), kind, 2 + usize::from(after.starts_with(b"~")));
            }
            [b'"', ..] if is_quoted => self.leave(Kind::CloseQuote, 1),
            [b'\r' | b'\n', ..] if is_quoted => {
                let length = rest.len() - rest.trim_start_matches(['\r', '\n']).len();
                return Err(Error::new(
                    ErrorKind::MultilineString,
                    &(self.locate)(self.at..self.at + length),
                    "Invalid multi-line string",
                    "Quoted strings may not be split over multiple lines. To produce a multi-line string, either use the \
                     \\n escape to represent a newline character or use the \"heredoc\" multi-line template syntax.",
                ));
            }
            bytes => match (text_length(bytes, open), open) {
                // HCL's scanner gives up on the rest of the file at a lone carriage return.
                (0, Open::Heredoc(_)) => {
                    let mut error = self.stray_character();
                    error.span = Some((self.locate)(self.at..self.text.len()));
                    return Err(error);
                }
                (0, _) => return Err(self.stray_character()),
                (length, Open::Heredoc(marker)) if self.is_marker_line(&rest[..length], marker) => {
                    let line = rest[..length].trim_end_matches(['\r', '\n']).len();
                    self.leave(Kind::CloseHeredoc, line);
                    self.emit(Kind::Newline, length - line);
                }
                (length, _) => self.emit(Kind::Text, length),
            },
        }
        Ok(())
    }

    fn is_marker_line(&self, line: &str, marker: &str) -> bool {
        line.ends_with('\n') && line.trim() == marker && self.text[..self.at].ends_with('\n')
    }

    fn stray_character(&self) -> Error {
        const INVALID: &str = "Invalid character";
        let character = self.rest().chars().next().unwrap_or_default();
        let span = (self.locate)(self.at..self.at + character.len_utf8());
        let bitwise = |hint: &str| {
            Error::syntax(&span, "Unsupported operator", &format!("Bitwise operators are not supported.{hint}"))
        };
        let quote = |detail: &str| Error::new(ErrorKind::ForeignQuote, &span, INVALID, detail);
        match character {
            '&' => bitwise(" Did you mean boolean AND (\"&&\")?"),
            '|' => bitwise(" Did you mean boolean OR (\"||\")?"),
            '~' => bitwise(" Did you mean boolean NOT (\"!\")?"),
            '^' => bitwise(""),
            '`' => quote(
                "The \"`\" character is not valid. To create a multi-line string, use the \"heredoc\" syntax, like \"<<EOT\".",
            ),
            '\'' => quote("Single quotes are not valid. Use double quotes (\") to enclose strings."),
            '“' | '”' => quote(
                "\"Curly quotes\" are not valid here. These can sometimes be inadvertently introduced when sharing code via \
                 documents or discussion forums. It might help to replace the character with a \"straight quote\".",
            ),
            ';' => Error::new(
                ErrorKind::Separator,
                &span,
                INVALID,
                "The \";\" character is not valid. Use newlines to separate arguments and blocks, and commas to separate \
                 items in collection values.",
            ),
            _ => Error::syntax(&span, INVALID, "This character is not used within the language."),
        }
    }
}

/// The marker of `<<EOT` or `<<-EOT`, and the length up to the end of the line, which must follow at once.
fn heredoc_opener(text: &str) -> Option<(&str, usize)> {
    let name = text.strip_prefix("<<-").or(text.strip_prefix("<<"))?;
    let (marker, after) = name.split_at(identifier_length(name));
    let body = after.strip_prefix('\n').or(after.strip_prefix("\r\n")).filter(|_| !marker.is_empty())?;
    Some((marker, text.len() - body.len()))
}

fn text_length(text: &[u8], open: Open) -> usize {
    let mut at = 0;
    loop {
        at += match (&text[at..], open) {
            ([b'$', b'$', b'{', ..] | [b'%', b'%', b'{', ..], _) => 3,
            // In a heredoc, HCL's scanner needs to see what follows a sign.
            ([] | [b'$' | b'%', b'{', ..], _) | ([b'$' | b'%'], Open::Heredoc(_)) => return at,
            ([b'"' | b'\r' | b'\n', ..] | [b'\\'] | [b'\\', b'\r' | b'\n', ..], Open::Quote) => return at,
            ([b'\\', ..], Open::Quote) => 2,
            ([b'\n', ..], _) => return at + 1,
            ([b'\r', next, ..], Open::Heredoc(_)) if *next != b'\n' => return at,
            _ => 1,
        };
    }
}
