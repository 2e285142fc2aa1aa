//! Go's `text/template`: syntax, typed values, execution and `fmt`. It knows nothing of Nomad.
//!
//! ```
//! use wadi_template::{Budget, Delimiters, Options, States, Templates, Value};
//!
//! let mut templates = Templates::default();
//! templates.parse("", r#"{{ printf "%d" . }}"#, Delimiters::default(), &|_name| None).unwrap();
//! let run = templates.execute("", Value::from("a"), Options::default(), &mut States::default(), &mut Budget::default());
//! assert_eq!(run.output, b"%!d(string=a)");
//! ```

mod builtins;
mod exec;
pub mod format;
mod function;
pub mod limits;
mod span;
mod states;
pub mod strconv;
pub mod syntax;
mod templates;
pub mod types;
mod value;

pub use builtins::{BUILTINS, query_escape};
pub use exec::{
    Coverage, ExecError, Execution, Fault, MissingKey, Nature, Note, Options, Origin, Probe, Record, Write,
};
pub use function::{Call, CallError, CallResult, Function, Param};
pub use limits::{Budget, Limit};
pub use span::Span;
pub use states::States;
pub use syntax::{Delimiters, ParseError};
pub use templates::{Language, Templates};
pub use types::{Field, Kind, Ty, Type};
pub use value::{Channel, CycleGuard, List, Map, Object, Str, Value};
