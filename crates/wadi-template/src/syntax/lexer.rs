use bstr::ByteSlice;

use super::{Delimiters, Keyword, Mistake, Token, TokenKind};
use crate::Span;

const DECIMAL: &[u8] = b"0123456789_";

/// The tokens of a text. The last is `End`, or else `Error` and its mistake comes along.
#[inline(never)]
pub fn tokens(text: &str, delimiters: Delimiters<'_>) -> (Vec<Token>, Option<Mistake>) {
    let mut lexer = Lexer {
        text,
        delimiters: delimiters.or_default(),
        start: 0,
        position: 0,
        tokens: Vec::with_capacity(text.len().min(1 << 16) / 3),
    };
    let mistake = lexer.document().err();
    lexer.emit(if mistake.is_some() { TokenKind::Error } else { TokenKind::End });
    (lexer.tokens, mistake)
}

#[inline]
pub fn is_name_char(character: char) -> bool {
    character.is_ascii_alphanumeric() || character == '_' || !character.is_ascii() && character.is_alphanumeric()
}

fn is_space(byte: &u8) -> bool {
    matches!(byte, b' ' | b'\t' | b'\r' | b'\n')
}

/// As `starts_with`, without its call of `memcmp`, which costs more than comparing a delimiter.
#[inline]
fn begins_with(text: &[u8], delimiter: &str) -> bool {
    text.len() >= delimiter.len() && text.iter().zip(delimiter.as_bytes()).all(|(left, right)| left == right)
}

struct Lexer<'a> {
    text: &'a str,
    delimiters: Delimiters<'a>,
    /// Where the token being read began.
    start: usize,
    position: usize,
    tokens: Vec<Token>,
}

impl<'a> Lexer<'a> {
    #[inline]
    fn rest(&self) -> &'a [u8] {
        &self.text.as_bytes()[self.position..]
    }

    #[inline]
    fn next_char(&self) -> Option<char> {
        match *self.rest().first()? {
            ascii @ ..0x80 => Some(ascii.into()),
            _ => self.text[self.position..].chars().next(),
        }
    }

    fn emit(&mut self, kind: TokenKind) {
        self.tokens.push(Token { kind, span: Span::new(self.start, self.position) });
        self.start = self.position;
    }

    fn skip(&mut self, bytes: usize) {
        self.position += bytes;
        self.start = self.position;
    }

    fn take_one_of(&mut self, bytes: &[u8]) -> bool {
        let found = self.rest().first().is_some_and(|next| bytes.iter().any(|byte| byte == next));
        self.position += usize::from(found);
        found
    }

    fn document(&mut self) -> Result<(), Mistake> {
        let left = self.delimiters.left;
        let finder = bstr::Finder::new(left);
        // Most texts between actions are too short for a substring search to pay.
        let next_opening = |rest: &[u8]| match rest.iter().take(64).position(|byte| *byte == left.as_bytes()[0]) {
            Some(at) if begins_with(&rest[at..], left) => Some(at),
            _ => finder.find(rest),
        };
        while let Some(length) = next_opening(self.rest()) {
            let (text, inside) = (&self.rest()[..length], &self.rest()[length + left.len()..]);
            let trims = matches!(inside, [b'-', next, ..] if is_space(next));
            let kept = length - if trims { text.iter().rev().take_while(|byte| is_space(byte)).count() } else { 0 };
            self.text_of(kept);
            self.skip(length - kept);
            let marker = if trims { 2 } else { 0 };
            if inside[marker..].starts_with(b"/*") {
                self.skip(left.len() + marker);
                self.comment()?;
            } else {
                self.position += left.len();
                self.emit(TokenKind::Open);
                self.skip(marker);
                self.action()?;
            }
        }
        self.text_of(self.rest().len());
        Ok(())
    }

    fn text_of(&mut self, length: usize) {
        if length > 0 {
            self.position += length;
            self.emit(TokenKind::Text);
        }
    }

    fn comment(&mut self) -> Result<(), Mistake> {
        self.position += 2;
        self.position += self.rest().find("*/").ok_or(Mistake::UnclosedComment)? + 2;
        self.close(self.closing().ok_or(Mistake::CommentEndsEarly)?);
        self.tokens.pop();
        Ok(())
    }

    /// Whether a right delimiter comes next, and if so whether with a trim marker.
    #[inline]
    fn closing(&self) -> Option<bool> {
        let right = self.delimiters.right;
        match self.rest() {
            [space, b'-', after @ ..] if is_space(space) && begins_with(after, right) => Some(true),
            rest => begins_with(rest, right).then_some(false),
        }
    }

    fn close(&mut self, trims: bool) {
        self.skip(if trims { 2 } else { 0 });
        self.position += self.delimiters.right.len();
        self.emit(TokenKind::Close);
        if trims {
            self.skip(self.rest().iter().take_while(|byte| is_space(byte)).count());
        }
    }

    fn action(&mut self) -> Result<(), Mistake> {
        let mut parentheses = 0usize;
        loop {
            match self.closing() {
                Some(_) if parentheses > 0 => return Err(Mistake::UnclosedParenthesis),
                Some(trims) => break self.close(trims),
                None => {}
            }
            let kind = self.token()?;
            match kind {
                TokenKind::LeftParen => parentheses += 1,
                TokenKind::RightParen => {
                    parentheses = parentheses.checked_sub(1).ok_or(Mistake::UnopenedParenthesis)?
                }
                _ => {}
            }
            self.emit(kind);
        }
        Ok(())
    }

    fn token(&mut self) -> Result<TokenKind, Mistake> {
        let first = self.next_char().ok_or(Mistake::UnclosedAction)?;
        self.position += first.len_utf8();
        Ok(match first {
            ' ' | '\t' | '\r' | '\n' => {
                while self.rest().first().is_some_and(is_space) && self.closing() != Some(true) {
                    self.position += 1;
                }
                TokenKind::Space
            }
            '=' => TokenKind::Assign,
            ':' if self.take_one_of(b"=") => TokenKind::Declare,
            ':' => return Err(Mistake::LoneColon),
            '|' => TokenKind::Pipe,
            '(' => TokenKind::LeftParen,
            ')' => TokenKind::RightParen,
            '"' | '\'' | '`' => self.quoted(first)?,
            '$' => self.name().map(|_| TokenKind::Variable)?,
            '.' if self.rest().first().is_some_and(|next| !next.is_ascii_digit()) => {
                if self.name()?.len() == 1 {
                    TokenKind::Dot
                } else {
                    TokenKind::Field
                }
            }
            '.' | '+' | '-' | '0'..='9' => self.number()?,
            _ if is_name_char(first) => match self.name()? {
                "true" | "false" => TokenKind::Bool,
                word => Keyword::ALL
                    .into_iter()
                    .find(|known| known.word().as_bytes()[0] == first as u8 && known.word() == word)
                    .map_or(TokenKind::Identifier, TokenKind::Keyword),
            },
            '!'..='~' => TokenKind::Symbol(first),
            _ => return Err(Mistake::UnknownCharacter(first)),
        })
    }

    fn name(&mut self) -> Result<&'a str, Mistake> {
        self.position += self.rest().iter().take_while(|byte| byte.is_ascii_alphanumeric()).count();
        while let Some(next) = self.next_char().filter(|&next| is_name_char(next)) {
            self.position += next.len_utf8();
        }
        match self.next_char() {
            None | Some(' ' | '\t' | '\r' | '\n' | '.' | ',' | '|' | ':' | '(' | ')') => {}
            Some(_) if self.closing().is_some() => {}
            Some(other) => return Err(Mistake::BadCharacter(other)),
        }
        Ok(&self.text[self.start..self.position])
    }

    fn quoted(&mut self, quote: char) -> Result<TokenKind, Mistake> {
        let raw = quote == '`';
        let mut escaped = false;
        let length = self.rest().iter().position(|&byte| {
            let ends = byte == quote as u8 && !escaped || byte == b'\n' && !raw;
            escaped = byte == b'\\' && !escaped && !raw;
            ends
        });
        self.position += length.unwrap_or(self.rest().len());
        if !self.take_one_of(&[quote as u8]) {
            return Err(Mistake::Unterminated(quote));
        }
        Ok(if quote == '\'' { TokenKind::Character } else { TokenKind::String })
    }

    /// A number, or two that make a complex one such as `1+2i`.
    #[inline(never)]
    fn number(&mut self) -> Result<TokenKind, Mistake> {
        self.position = self.start;
        self.numeral()?;
        if matches!(self.next_char(), Some('+' | '-')) {
            self.numeral()?;
            if !self.text[..self.position].ends_with('i') {
                return Err(Mistake::BadNumber);
            }
        }
        Ok(TokenKind::Number)
    }

    fn numeral(&mut self) -> Result<(), Mistake> {
        self.take_one_of(b"+-");
        let zero = self.take_one_of(b"0");
        let (digits, exponent_marks): (&[u8], &[u8]) = match () {
            () if zero && self.take_one_of(b"xX") => (b"0123456789abcdefABCDEF_", b"pP"),
            () if zero && self.take_one_of(b"oO") => (b"01234567_", b""),
            () if zero && self.take_one_of(b"bB") => (b"01_", b""),
            () => (DECIMAL, b"eE"),
        };
        while self.take_one_of(digits) {}
        if self.take_one_of(b".") {
            while self.take_one_of(digits) {}
        }
        if self.take_one_of(exponent_marks) {
            self.take_one_of(b"+-");
            while self.take_one_of(DECIMAL) {}
        }
        self.take_one_of(b"i");
        let Some(stray) = self.next_char().filter(|&next| is_name_char(next)) else { return Ok(()) };
        self.position += stray.len_utf8();
        Err(Mistake::BadNumber)
    }
}
