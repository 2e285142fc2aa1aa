//! Go's conversions between text, numbers and quoted strings.

mod float;
mod number;
mod quote;

pub use float::format_float;
pub use number::{NumError, parse_bool, parse_float, parse_int, parse_uint};
pub(crate) use quote::{can_backquote, quote_with, quoting_steps, unquote_char};
pub use quote::{is_print, quote, runes, unquote};
