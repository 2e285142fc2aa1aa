//! From text to a tree in which every node knows its bytes.

mod error;
mod expression;
mod lexer;
mod number;
mod parser;
mod scope;
mod spelling;
mod tree;

pub use error::{Mistake, ParseError};
pub(crate) use expression::ROOT_VARIABLE;
pub use lexer::{Delimiters, Keyword, Token, TokenKind, is_name_char, tokens};
pub use number::Number;
pub use parser::FunctionLookup;
pub(crate) use parser::Parser;
pub(crate) use spelling::Spot;
pub use tree::*;
