//! Data that a template asks for and does not get, or does not have yet.

pub(crate) mod access;
pub(crate) mod empty_results;
pub(crate) mod environment;
pub(crate) mod files;
pub(crate) mod first_pass;
pub(crate) mod stored_names;
pub(crate) mod unanswered;
pub(crate) mod vault;
