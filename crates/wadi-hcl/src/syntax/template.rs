//! Parsing quoted strings and heredocs: escapes, `${…}`, `%{…}`, `~` and the indentation that `<<-` removes.

use std::ops::Range;

use super::lexer::{Kind, Token};
use super::nesting::{Item, Row, nest};
use super::parser::Parser;
use super::{Expr, Node};
use crate::error::{did_you_mean, quote};
use crate::text::TextBuilder;
use crate::{Error, ErrorKind, Origin, Quoting, Result, Span, Text};

impl Parser {
    /// The template after `open`, up to a token of kind `end`.
    pub(super) fn template(&mut self, open: Span, end: Kind, quoting: Quoting) -> Result<Expr> {
        let (mut row, close) = self.row(&open, end, quoting)?;
        if open.text().starts_with("<<-") {
            dedent(&mut row);
        }
        let parts = nest(row, &close, self.depth())?;
        Ok(Expr::new(Node::Template(parts, quoting), open.to(&close)))
    }

    fn row(&mut self, open: &Span, end: Kind, quoting: Quoting) -> Result<(Row, Span)> {
        let first = self.peek();
        let (mut row, mut trims_next) = (Row::new(), false);
        loop {
            let token = self.take();
            let span = self.span(token);
            match token.kind {
                kind if kind == end => return Ok((row, span)),
                Kind::Text => {
                    let text = self.unescape(token, quoting, end == Kind::CloseQuote)?;
                    let start = if trims_next { text.len() - text.trim_start().len() } else { 0 };
                    row.push((Item::Text(text.clone(), start..text.len()), span));
                    trims_next = false;
                }
                Kind::OpenInterpolation | Kind::OpenDirective => {
                    if let Some((Item::Text(text, kept), _)) = row.last_mut().filter(|_| span.text().ends_with('~')) {
                        kept.end = kept.start + text[kept.clone()].trim_end().len();
                    }
                    let opener = self.locate(token.start..token.start + 2);
                    let (item, close) = self
                        .ignoring_newlines(|parser| match token.kind {
                            Kind::OpenDirective => parser.directive(),
                            _ => parser.interpolation(first, end),
                        })
                        .map_err(|error| error.inside(&opener))?;
                    trims_next = self.text(close).starts_with('~');
                    row.push((item, span.to(&self.span(close))));
                }
                _ => {
                    let detail = "No closing marker was found for the string.";
                    let mut error = Error::syntax(&span, "Unterminated template string", detail);
                    if end == Kind::CloseHeredoc {
                        let opener = open.source.span(open.start..open.start + open.text().trim_end().len());
                        error.kind = ErrorKind::UnclosedHeredoc { opener };
                    }
                    return Err(error);
                }
            }
        }
    }

    /// `first` is the template's first token, which HCL blames for a missing brace.
    fn interpolation(&mut self, first: Token, end: Kind) -> Result<(Item, Token)> {
        const EXTRA: &str = "Extra characters after interpolation expression";
        const NO_BRACE: &str =
            "Expected a closing brace to end the interpolation expression, but found extra characters.";
        const CURE: &str = "escape it by starting with \"$${\" instead of just \"${\".";
        let expr = self.expression()?;
        let whole = match self.peek().kind {
            Kind::CloseSequence => return Ok((Item::Interpolation(expr), self.take())),
            _ if self.is_early => return Err(self.unexpected(EXTRA, NO_BRACE)),
            Kind::End => "file",
            Kind::OpenQuote if end == Kind::CloseQuote => "quoted template",
            Kind::Mark(b':') => {
                let detail = format!(
                    "Template interpolation doesn't expect a colon at this location. Did you intend this to be a literal \
                     sequence to be processed as part of another language? If so, you can {CURE}"
                );
                return Err(self.unexpected(EXTRA, &detail));
            }
            _ => {
                let detail = format!(
                    "{NO_BRACE}\n\nThis can \
                     happen when you include interpolation syntax for another language, such as shell scripting, but \
                     forget to escape the interpolation start token. If this is an embedded sequence for another language, \
                     {CURE}"
                );
                return Err(self.unexpected(EXTRA, &detail));
            }
        };
        let detail = format!(
            "There is no closing brace for this interpolation sequence before the end of the {whole}. This might be caused \
             by incorrect nesting inside the given expression."
        );
        Err(Error::syntax(&self.span(first), "Unclosed template interpolation sequence", &detail))
    }

    fn directive(&mut self) -> Result<(Item, Token)> {
        const KEYWORDS: [&str; 5] = ["if", "for", "else", "endif", "endfor"];
        let detail =
            "A template directive keyword (\"if\", \"for\", etc) is expected at the beginning of a %{ sequence.";
        let token = self.expect(Kind::Identifier, "Invalid template directive", detail)?;
        let word = self.text(token);
        let Some(keyword) = KEYWORDS.into_iter().find(|keyword| *keyword == word) else {
            let detail =
                format!("{} is not a valid template control keyword.{}", quote(word), did_you_mean(word, KEYWORDS));
            return Err(Error::syntax(&self.span(token), "Invalid template control keyword", &detail));
        };
        let item = match keyword {
            "if" => Item::If(self.expression()?),
            "for" => Item::For(self.loop_header("directive")?),
            closer => Item::Closer(closer),
        };
        let detail = "Expected a closing brace to end the sequence, but found extra characters.";
        Ok((item, self.expect(Kind::CloseSequence, &format!("Extra characters in {keyword} marker"), detail)?))
    }

    /// The text that a token stands for. A heredoc has no backslash escapes, and a JSON string's are gone already.
    pub(super) fn unescape(&self, token: Token, quoting: Quoting, has_backslashes: bool) -> Result<Text> {
        let mut text = TextBuilder::default();
        let (mut copied, mut at) = (token.start, token.start);
        while at < token.end {
            let (meaning, length) = match &self.source.as_bytes()[at..token.end] {
                [b'$', b'$', b'{', ..] | [b'%', b'%', b'{', ..] => (self.source[at + 1..at + 3].to_owned(), 3),
                [b'\\', ..] if has_backslashes => self.backslash(at..token.end)?,
                _ => {
                    at += 1;
                    continue;
                }
            };
            text.push_quoted(&self.source, copied..at, quoting);
            text.push(&meaning, self.locate(at..at + length), quoting, Origin::Escape);
            at += length;
            copied = at;
        }
        text.push_quoted(&self.source, copied..token.end, quoting);
        Ok(text.into_exact())
    }

    /// The meaning and length of the escape at the start of `rest`.
    fn backslash(&self, rest: Range<usize>) -> Result<(String, usize)> {
        let after = &self.source[rest.start + 1..rest.end];
        let selector = after.chars().next().unwrap_or_default();
        let refuse = |length: usize, detail: String| {
            let span = self.locate(rest.start..rest.start + length);
            Error::new(ErrorKind::Escape, &span, "Invalid escape sequence", detail)
        };
        let (wanted, in_words) = match selector {
            'n' => return Ok(("\n".to_owned(), 2)),
            'r' => return Ok(("\r".to_owned(), 2)),
            't' => return Ok(("\t".to_owned(), 2)),
            '"' | '\\' => return Ok((selector.to_string(), 2)),
            'u' => (4, "four"),
            'U' => (8, "eight"),
            _ => {
                let symbol = quote(selector.to_string());
                let detail = format!("The symbol {symbol} is not a valid escape sequence selector.");
                return Err(refuse(1 + selector.len_utf8(), detail));
            }
        };
        let digits = after[1..].bytes().take(wanted).take_while(u8::is_ascii_hexdigit).count();
        let Some(code) = u32::from_str_radix(&after[1..=digits], 16).ok().filter(|_| digits == wanted) else {
            let detail = format!("The \\{selector} escape sequence must be followed by {in_words} hexadecimal digits.");
            return Err(refuse(2 + digits, detail));
        };
        match char::from_u32(code) {
            Some(character) => Ok((character.to_string(), 2 + digits)),
            None => Err(refuse(2 + digits, format!("Cannot encode character U+{code:04x} in UTF-8."))),
        }
    }
}

/// Removes the indentation that all lines share. Blank lines neither count nor change.
fn dedent(row: &mut Row) {
    let (mut shared, mut at_line_start) = (usize::MAX, true);
    let mut lines = Vec::new();
    for (item, span) in row {
        let starts_line = std::mem::replace(&mut at_line_start, false);
        match item {
            Item::Text(text, kept) => {
                let line = &text[kept.clone()];
                at_line_start = line.ends_with('\n');
                if starts_line && !(at_line_start && line.trim_start().is_empty()) {
                    shared = shared.min(line.chars().take_while(|c| c.is_whitespace()).count());
                    lines.push((&*text, kept, span));
                }
            }
            _ if starts_line => shared = 0,
            _ => {}
        }
    }
    for (text, kept, span) in lines {
        let bytes: usize = text[kept.clone()].chars().take(shared).map(char::len_utf8).sum();
        kept.start += bytes;
        span.start += bytes;
    }
}
