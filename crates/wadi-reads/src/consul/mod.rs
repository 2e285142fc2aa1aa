//! Reads of Consul.

pub(crate) mod catalog;
mod check_types;
pub(crate) mod keys;
pub(crate) mod mesh;
pub(crate) mod scope;
pub(crate) mod service_types;
