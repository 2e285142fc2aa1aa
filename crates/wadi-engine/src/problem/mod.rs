//! What all diagnostics share: declaring one, building it, and trying its fixes.

#[cfg(test)]
pub(crate) mod catalogue;
mod finding;
mod verify;
pub(crate) mod words;

pub(crate) use finding::{Code, Finding, Repair};
pub(crate) use verify::keep_working_fixes;

/// Declares kinds of problem, beside the code that finds them.
///
/// The comment and the example of each go into `docs/problems.md`, and a test checks that the example draws it.
/// Examples can use the functions of [`catalogue::examples`]. List the module in [`catalogue`].
macro_rules! problems {
    ($($(#[doc = $doc:literal])+ $visibility:vis $name:ident = $code:literal, $example:expr;)+) => {
        $($(#[doc = $doc])+ $visibility const $name: $crate::problem::Code = $crate::problem::Code($code);)+

        #[cfg(test)]
        pub(crate) fn documented() -> Vec<$crate::problem::catalogue::Documented> {
            use $crate::problem::catalogue::{Documented, examples::*};
            vec![$(Documented { code: $code, description: &[$($doc),+], example: $example }),+]
        }
    };
}

pub(crate) use problems;
