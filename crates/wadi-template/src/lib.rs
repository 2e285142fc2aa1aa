//! Go's `text/template`: syntax, typed values, execution and `fmt`. It knows nothing of Nomad.

#![allow(dead_code, unused_imports)]
pub mod format;
mod function;
pub mod limits;
mod span;
pub mod strconv;
pub mod types;
mod value;

pub use function::{Call, CallError, CallResult, Function, Param, States};
pub use limits::{Budget, Limit};
pub use span::Span;
pub use types::{Field, Kind, Ty, Type};
pub use value::{Channel, List, Map, Object, Str, Value, release_cycles};
