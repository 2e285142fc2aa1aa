//! Go's `encoding/json`.

mod read;
mod write;

pub use read::{check, first_value, invalid_character, parse};
pub use write::{RAW, Style, quote, write};
