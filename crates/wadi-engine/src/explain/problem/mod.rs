//! What all diagnostics share: declaring one, wording it, and building its fixes.

#[cfg(test)]
pub(crate) mod examples;
mod explainer;
mod finding;
pub(crate) mod hcl_edits;
pub(crate) mod limits;
#[cfg(test)]
mod pack_examples;
pub(crate) mod stored_paths;
pub(crate) mod words;

pub(crate) use explainer::{Effort, Explainer};
pub(crate) use finding::{Code, Finding, Repair};

/// A check of one template reports no more than this, so that a large template cannot make it slow.
pub(crate) const MAX_PER_CHECK: usize = 10;

/// A kind of problem, as `docs/problems.md` shows it.
#[cfg(test)]
pub(crate) struct Documented {
    pub(crate) code: &'static str,
    pub(crate) description: &'static [&'static str],
    pub(crate) example: wadi_scenario::Scenario,
}

/// Declares kinds of problem, beside the code that finds them.
///
/// The comment and the example of each go into `docs/problems.md`, and a test checks that the example draws it.
/// Examples can use the functions of `examples.rs`. List the module in `catalogue.rs`.
macro_rules! problems {
    ($($(#[doc = $doc:literal])+ $visibility:vis $name:ident = $code:literal, $example:expr;)+) => {
        $($(#[doc = $doc])+ $visibility const $name: $crate::explain::problem::Code = $crate::explain::problem::Code($code);)+

        #[cfg(test)]
        pub(crate) fn documented() -> Vec<$crate::explain::problem::Documented> {
            use $crate::explain::problem::{Documented, examples::*};
            vec![$(Documented { code: $code, description: &[$($doc),+], example: $example }),+]
        }
    };
}

pub(crate) use problems;
