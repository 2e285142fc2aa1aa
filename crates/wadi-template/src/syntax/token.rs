//! The words and marks of a template.

use crate::Span;

/// The marks around an action. An empty one stands for Go's default.
#[derive(Clone, Copy, Debug, Default)]
pub struct Delimiters<'a> {
    pub left: &'a str,
    pub right: &'a str,
}

impl Delimiters<'_> {
    /// With `{{` and `}}` for those that are empty.
    pub fn or_default(self) -> Self {
        Self {
            left: if self.left.is_empty() { "{{" } else { self.left },
            right: if self.right.is_empty() { "}}" } else { self.right },
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Keyword {
    Block,
    Break,
    Continue,
    Define,
    Else,
    End,
    If,
    Nil,
    Range,
    Template,
    With,
}

impl Keyword {
    pub const ALL: [Self; 11] = [
        Self::Block,
        Self::Break,
        Self::Continue,
        Self::Define,
        Self::Else,
        Self::End,
        Self::If,
        Self::Nil,
        Self::Range,
        Self::Template,
        Self::With,
    ];

    pub fn word(self) -> &'static str {
        ["block", "break", "continue", "define", "else", "end", "if", "nil", "range", "template", "with"][self as usize]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TokenKind {
    Text,
    Open,
    Close,
    Space,
    Keyword(Keyword),
    Bool,
    Identifier,
    Dot,
    Field,
    Variable,
    Number,
    Character,
    String,
    Assign,
    Declare,
    Pipe,
    LeftParen,
    RightParen,
    /// Any other printable ASCII character.
    Symbol(char),
    /// Where reading stopped for a mistake.
    Error,
    End,
}

#[derive(Clone, Copy, Debug)]
pub struct Token {
    pub kind: TokenKind,
    /// A delimiter's span leaves out its trim marker.
    pub span: Span,
}
