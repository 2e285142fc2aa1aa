//! A pack as nomad-pack loads, resolves and renders it. Errors are data that print in nomad-pack's words.
//!
//! ```
//! use wadi_scenario::Scenario;
//! use wadi_template::Budget;
//!
//! let scenario = Scenario::from_json(r#"{
//!     "version": 1, "mode": "pack",
//!     "files": {
//!         "metadata.hcl": "app { url = \"\" }\npack {\n name = \"shop\"\n version = \"1\"\n}",
//!         "variables.hcl": "variable \"memory\" { type = number }",
//!         "templates/shop.nomad.tpl": "memory = [[ var \"memory\" . ]]"
//!     },
//!     "var_sources": ["consul:///shop"],
//!     "stores": { "consul": { "kv": { "shop/memory": "512 MB" } } }
//! }"#).unwrap();
//! let mut budget = Budget::default();
//! let resolved = wadi_pack::resolve(&scenario, &mut budget);
//! assert!(resolved.errors.is_empty());
//! let rendered = wadi_pack::render(&resolved, &scenario, &Default::default(), &mut budget).unwrap();
//! assert_eq!(rendered.runs[0].execution.output, b"memory = 512");
//! ```

pub mod context;
mod error;
pub mod folder;
pub mod functions;
mod message;
mod metadata;
pub mod output;
mod overrides;
mod pack;
mod render;
mod resolve;
mod sources;
mod variable;

pub use error::{Error, ErrorKind};
pub use message::shortened_message;
pub use metadata::{Dependency, Metadata};
pub use overrides::{ENV_PREFIX, Ignored};
pub use pack::Pack;
pub use render::{DELIMITERS, Rendered, Run, TemplateFile, render};
pub use resolve::{Resolved, VariableId, resolve};
pub use sources::{Decoded, Fetched, Source, UrlFault, decode_stored};
pub use variable::{Offer, Origin, Refusal, Variable};
