//! The ways in which checks and assists look at a template: as text, as a tree, and with the values of a pass.

mod asked;
pub(crate) mod conversions;
pub(crate) mod flow;
mod lookup;
pub(crate) mod outline;
mod pass_view;
pub(crate) mod placeholder;
mod shape;
pub(crate) mod values;
mod writes;
mod written;

pub(crate) use asked::Asked;
pub(crate) use lookup::Lookup;
pub(crate) use outline::{Outline, Site};
pub(crate) use pass_view::PassView;
pub(crate) use written::{BlockOrigin, MAX_EXAMINED, WrittenTemplate};
