//! Go's `encoding/json`.

mod read;
mod write;

pub use read::{check, parse};
pub use write::{RAW, Style, quote, write};
