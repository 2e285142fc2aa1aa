//! Output that is not what the program that reads it needs.

pub(crate) mod env_file;
pub(crate) mod format;
pub(crate) mod printing;
