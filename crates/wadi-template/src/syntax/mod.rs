//! From text to a tree in which every node knows its bytes.

mod error;
mod expression;
mod lexer;
mod number;
mod parser;
mod scope;
mod spelling;
mod token;
mod tree;

pub use error::{Mistake, ParseError};
pub(crate) use expression::ROOT_VARIABLE;
pub use lexer::{is_name_char, tokens};
pub use number::Number;
pub use parser::FunctionLookup;
pub(crate) use parser::Parser;
pub(crate) use spelling::Spot;
pub use token::{Delimiters, Keyword, Token, TokenKind};
pub use tree::*;
