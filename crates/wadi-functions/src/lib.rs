//! The template functions that read no store: consul-template's helpers and sprig.
//!
//! They rest on Go's library, so the parts of it that they need are here too, for other crates to share.

mod cost;
pub mod crypto;
mod formats;
mod go;
pub mod helpers;
mod host;
mod merge;
#[doc(hidden)]
pub mod rare;
mod semver;
pub mod sprig;

pub use formats::{SyntaxError, json, spew, toml, yaml};
pub use go::{encoding, grown, path, regexp, strings, time, url};
pub use host::{Host, OldHabits};
use wadi_template::{CallError, Function};

/// Functions that belong together in a reference.
pub struct Group {
    pub title: &'static str,
    pub functions: &'static [Function],
}

/// Puts words before an error of Go's, as its callers do when they pass it on.
fn in_context<E: Into<CallError>>(context: &'static str) -> impl Fn(E) -> CallError {
    move |error| match error.into() {
        CallError::Failed(message) => format!("{context}: {message}").into(),
        other => other,
    }
}
