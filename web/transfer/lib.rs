//! The work of taking a scenario out of the page and store data into it.
//!
//! Most visits need none of it, so it is a WebAssembly module of its own, which the worker loads on first use. The page
//! takes from here only the types of the answers, and the small [`embed`] module.

mod comparison;
pub mod data;
pub mod embed;
pub mod sharing;
