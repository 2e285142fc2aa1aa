use std::fmt;
use std::rc::Rc;

use super::{Keyword, Source, TokenKind};
use crate::strconv::{is_print, quote};
use crate::{Limit, Span};

/// Why a text is no template. It prints in Go's words.
#[derive(Clone, Debug)]
pub struct ParseError {
    pub mistake: Mistake,
    /// The bytes at fault.
    pub span: Span,
    /// The left delimiter of the action that was being read.
    pub opening: Span,
    pub source: Rc<Source>,
    /// Go gives the line of the last token that it looked at.
    pub(super) line: usize,
    /// The line on which the action began, where Go names it.
    pub(super) started_on: Option<usize>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Mistake {
    UnclosedComment,
    CommentEndsEarly,
    UnclosedAction,
    UnclosedParenthesis,
    UnopenedParenthesis,
    LoneColon,
    UnknownCharacter(char),
    /// A name runs into a character that cannot follow it. The span is the name.
    BadCharacter(char),
    /// A literal lacks this closing quote.
    Unterminated(char),
    BadNumber,
    IllegalNumber,
    BadComplexNumber,
    IntegerOverflow,
    BadEscape,
    MalformedCharacter,
    /// A token that cannot stand in this part of the grammar.
    Unexpected(TokenKind, &'static str),
    /// The text ends inside the block whose first tag is the span.
    MissingEnd,
    /// An `end` or `else` with no block around it.
    Stray(Keyword),
    SecondElse,
    /// An `else` directly inside this kind of clause.
    ElseIn(&'static str),
    OutsideRange(Keyword),
    UndefinedFunction,
    UndefinedVariable,
    MissingValue(&'static str),
    /// A literal at this stage of a pipeline, counted from 1.
    NotExecutable(usize),
    TooManyDeclarations(&'static str),
    RangeNeedsVariable,
    FieldOfLiteral,
    Redefined(String),
    Limit(Limit),
}

/// Go's `%#U`.
fn code_point(character: char) -> String {
    let code = format!("U+{:04X}", u32::from(character));
    if is_print(character) { format!("{code} '{character}'") } else { code }
}

fn describe_token(kind: TokenKind, text: &str) -> String {
    match kind {
        TokenKind::End => "EOF".into(),
        TokenKind::Keyword(_) | TokenKind::Dot => format!("<{text}>"),
        _ if text.len() > 10 => quote(text.chars().take(10).collect::<String>()) + "...",
        _ => quote(text),
    }
}

impl ParseError {
    fn reason(&self) -> String {
        let text = self.span.of(&self.source.text);
        match &self.mistake {
            Mistake::UnclosedComment => "unclosed comment".into(),
            Mistake::CommentEndsEarly => "comment ends before closing delimiter".into(),
            Mistake::UnclosedAction => "unclosed action".into(),
            Mistake::UnclosedParenthesis => "unclosed left paren".into(),
            Mistake::UnopenedParenthesis => "unexpected right paren".into(),
            Mistake::LoneColon => "expected :=".into(),
            Mistake::UnknownCharacter(found) => format!("unrecognized character in action: {}", code_point(*found)),
            Mistake::BadCharacter(found) => format!("bad character {}", code_point(*found)),
            Mistake::Unterminated('\'') => "unterminated character constant".into(),
            Mistake::Unterminated('`') => "unterminated raw quoted string".into(),
            Mistake::Unterminated(_) => "unterminated quoted string".into(),
            Mistake::BadNumber => format!("bad number syntax: {}", quote(text)),
            Mistake::IllegalNumber => format!("illegal number syntax: {}", quote(text)),
            Mistake::BadComplexNumber => "syntax error scanning complex number".into(),
            Mistake::IntegerOverflow => format!("integer overflow: {}", quote(text)),
            Mistake::BadEscape => "invalid syntax".into(),
            Mistake::MalformedCharacter => format!("malformed character constant: {text}"),
            Mistake::Unexpected(kind, context) => format!("unexpected {} in {context}", describe_token(*kind, text)),
            Mistake::MissingEnd => "unexpected EOF".into(),
            Mistake::Stray(keyword) => format!("unexpected {{{{{}}}}}", keyword.word()),
            Mistake::SecondElse => "expected end; found {{else}}".into(),
            Mistake::ElseIn(context) => format!("unexpected {{{{else}}}} in {context}"),
            Mistake::OutsideRange(keyword) => format!("{{{{{}}}}} outside {{{{range}}}}", keyword.word()),
            Mistake::UndefinedFunction => format!("function {} not defined", quote(text)),
            Mistake::UndefinedVariable => format!("undefined variable {}", quote(text)),
            Mistake::MissingValue(context) => format!("missing value for {context}"),
            Mistake::NotExecutable(stage) => format!("non executable command in pipeline stage {stage}"),
            Mistake::TooManyDeclarations(context) => format!("too many declarations in {context}"),
            Mistake::RangeNeedsVariable => "range can only initialize variables".into(),
            Mistake::FieldOfLiteral => format!("unexpected . after term {}", quote(text)),
            Mistake::Redefined(name) => format!("template: multiple definition of template {}", quote(name)),
            Mistake::Limit(limit) => limit.to_string(),
        }
    }
}

impl fmt::Display for ParseError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = &self.source.name;
        write!(f, "template: {name}:{}: {}", self.line, self.reason())?;
        match self.started_on {
            Some(line) if self.mistake == Mistake::UnclosedAction => write!(f, " started at {name}:{line}"),
            Some(line) => write!(f, " in action started at {name}:{line}"),
            None => Ok(()),
        }
    }
}

impl std::error::Error for ParseError {}
