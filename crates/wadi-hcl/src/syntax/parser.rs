//! A cursor over tokens, shared by the parsers of bodies, expressions and templates.

use std::ops::Range;

use super::lexer::{Kind, Start, Token, tokenize};
use crate::limits::DEPTH;
use crate::{Error, Result, Span, Text};

pub(super) struct Parser {
    /// A file, or a string of a JSON file with its escapes decoded.
    pub(super) source: Text,
    /// The place of an empty source.
    fallback: Span,
    tokens: Vec<Token>,
    next: usize,
    newlines_matter: bool,
    depth: usize,
    /// Whether it parses as HCL 2.9 did, which blames the end of the file for anything unclosed.
    pub(super) is_early: bool,
}

impl Parser {
    pub(super) fn new(source: &Text, fallback: Span, start: Start) -> Result<Self> {
        let mut parser = Self {
            source: source.clone(),
            fallback,
            tokens: Vec::new(),
            next: 0,
            newlines_matter: true,
            depth: 0,
            is_early: false,
        };
        parser.tokens = tokenize(source, start, &|range| parser.locate(range))?;
        Ok(parser)
    }

    pub(super) fn early(mut self) -> Self {
        for token in self.tokens.iter_mut().filter(|token| token.kind == Kind::DoubleColon) {
            (token.kind, token.end) = (Kind::Mark(b':'), token.start + 1);
        }
        Self { is_early: true, ..self }
    }

    pub(super) fn depth(&self) -> usize {
        self.depth
    }

    pub(super) fn locate(&self, range: Range<usize>) -> Span {
        self.source.locate(range).unwrap_or_else(|| self.fallback.clone())
    }

    pub(super) fn span(&self, token: Token) -> Span {
        self.locate(token.start..token.end)
    }

    pub(super) fn text(&self, token: Token) -> &str {
        &self.source[token.start..token.end]
    }

    pub(super) fn peek(&mut self) -> Token {
        // The last token is `End`, which is never passed.
        while !self.newlines_matter && self.tokens[self.next].kind == Kind::Newline {
            self.next += 1;
        }
        self.tokens[self.next]
    }

    pub(super) fn take(&mut self) -> Token {
        let token = self.peek();
        self.next += usize::from(token.kind != Kind::End);
        token
    }

    pub(super) fn take_if(&mut self, kind: Kind) -> Option<Token> {
        (self.peek().kind == kind).then(|| self.take())
    }

    pub(super) fn take_mark(&mut self, mark: u8) -> Option<Token> {
        self.take_if(Kind::Mark(mark))
    }

    pub(super) fn take_keyword(&mut self, word: &str) -> bool {
        let token = self.peek();
        self.text(token) == word && self.take_if(Kind::Identifier).is_some()
    }

    /// An error at the next token.
    pub(super) fn unexpected(&mut self, summary: &str, detail: &str) -> Error {
        let token = self.peek();
        Error::syntax(&self.span(token), summary, detail)
    }

    pub(super) fn expect(&mut self, kind: Kind, summary: &str, detail: &str) -> Result<Token> {
        self.take_if(kind).ok_or_else(|| self.unexpected(summary, detail))
    }

    pub(super) fn ignoring_newlines<T>(&mut self, parse: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.nested(false, parse)
    }

    pub(super) fn heeding_newlines<T>(&mut self, parse: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.nested(true, parse)
    }

    pub(super) fn deeper<T>(&mut self, parse: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.nested(self.newlines_matter, parse)
    }

    /// Every recursion of the parser passes through here.
    fn nested<T>(&mut self, newlines_matter: bool, parse: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.depth >= DEPTH {
            let token = self.peek();
            return Err(Error::too_deep(&self.span(token)));
        }
        let outer = std::mem::replace(&mut self.newlines_matter, newlines_matter);
        self.depth += 1;
        let parsed = parse(self);
        self.depth -= 1;
        self.newlines_matter = outer;
        parsed
    }
}
