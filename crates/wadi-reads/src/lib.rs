//! The template functions that read a store, with consul-template's Go types, queries and errors.
//!
//! A function never fetches. It notes what it needs in [`Reads`], and gives an empty value until that has come.
//! The host puts one `Reads` for each template in the call's states, and runs the template in passes:
//!
//! 1. [`Reads::start_pass`], then execute the template. An error ends the task, after [`Reads::redact`].
//! 2. If [`Reads::is_complete`], the output is final.
//! 3. [`Reads::fetch`]. A [`Reads::problem`] other than [`Problem::Blocked`] ends the task.
//! 4. If the fetch brought nothing new, the task is blocked. Otherwise go again.

#[macro_use]
mod go;

mod access;
mod answer;
mod consul;
mod dependency;
mod files;
mod grouping;
mod nomad;
mod query;
mod reads;
mod redact;
mod served_path;
mod servers;
mod vault;

use wadi_template::Function;

pub use access::Access;
pub use answer::{Failure, FailureKind, MissingMock, Problem};
pub use consul::scope::ConsulScope;
pub use dependency::{Dependency, HealthQuery, VariableQuery};
pub use files::{Files, Sandbox};
pub use reads::{Changes, Read, ReadState, Reads, Watched};
pub use servers::{Conduct, Servers};

/// The Go types that explanations tell apart.
pub mod types {
    pub use crate::nomad::variable_types::{
        VAR_ITEM, VAR_ITEMS, VAR_ITEMS_POINTER, VAR_META, VAR_META_POINTER, VAR_METAS,
    };
    pub use crate::vault::types::{SECRET, SECRET_POINTER};
}

/// The functions, under the headings that they are listed by.
pub static FAMILIES: &[(&str, &[Function])] = &[
    ("Consul keys", consul::keys::FUNCTIONS),
    ("Consul catalog", consul::catalog::FUNCTIONS),
    ("Consul service mesh", consul::mesh::FUNCTIONS),
    ("Vault", vault::FUNCTIONS),
    ("Nomad variables", nomad::variables::FUNCTIONS),
    ("Nomad services", nomad::services::FUNCTIONS),
    ("Grouping", grouping::FUNCTIONS),
    ("Files", files::FUNCTIONS),
];

/// A scenario's JSON with the stores and files that the functions' examples read. Its `main.tpl` is empty.
pub const EXAMPLE_SCENARIO: &str = include_str!("example.json");
