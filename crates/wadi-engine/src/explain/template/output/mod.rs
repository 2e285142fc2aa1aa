//! Output that is not what the program that reads it needs.

pub(crate) mod empty_blocks;
pub(crate) mod env_file;
pub(crate) mod env_references;
pub(crate) mod format;
pub(crate) mod printing;
