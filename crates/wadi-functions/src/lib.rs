//! The template functions that read no store: consul-template's helpers and sprig.
//!
//! They rest on Go's library, so the parts of it that they need are here too, for other crates to share.

/// The value of `$body` in a complete build. A light build, which lacks what it needs, asks for the complete one.
macro_rules! heavy {
    ($($input:ident),* => $body:expr) => {{
        #[cfg(feature = "heavy")]
        let result = $body;
        #[cfg(not(feature = "heavy"))]
        let result = {
            _ = ($(&$input),*);
            Err(wadi_template::CallError::EngineIncomplete)
        };
        result
    }};
}

mod cost;
pub mod crypto;
mod formats;
mod go;
pub mod helpers;
mod host;
mod merge;
mod semver;
pub mod sprig;

pub use formats::{SyntaxError, json, spew, toml, yaml};
pub use go::{encoding, grown, path, regexp, strings, time, url};
pub use host::Host;
use wadi_template::{CallError, Function};

/// Functions that belong together in a reference.
pub struct Group {
    pub title: &'static str,
    pub functions: &'static [Function],
}

/// Ends a call in a light build, from which the linker then drops all that would follow.
#[inline(always)]
fn rarely_needed() -> Result<(), CallError> {
    if cfg!(feature = "heavy") { Ok(()) } else { Err(CallError::EngineIncomplete) }
}

/// Puts words before an error of Go's, as its callers do when they pass it on.
fn in_context<E: Into<CallError>>(context: &'static str) -> impl Fn(E) -> CallError {
    move |error| match error.into() {
        CallError::Failed(message) => format!("{context}: {message}").into(),
        other => other,
    }
}
