//! HCL2 as Nomad and nomad-pack evaluate it: syntax, cty's values and conversions, and the jobspec's functions.
//!
//! Errors are data that print in HCL's own words, and every string knows where its bytes were typed.
//!
//! ```
//! use wadi_hcl::{Scope, Source, Type, Value};
//!
//! let source = Source::new("example.hcl", r#"ports = [for port in var.ports : "${port}/tcp"]"#);
//! let attributes = wadi_hcl::parse_file(&source)?.attributes()?;
//! let var = Value::object([("ports".to_owned(), Value::tuple(vec![80.into()]))]);
//! let scope = Scope::new().with_functions().with("var", var);
//! let ports = attributes[0].expr.evaluate_as(&scope, &Type::list(Type::String))?;
//! assert_eq!(ports.to_string(), r#"["80/tcp"]"#);
//! # Ok::<(), wadi_hcl::Error>(())
//! ```

mod body;
mod convert;
mod dynamic;
mod error;
mod eval;
mod functions;
pub mod limits;
mod number;
mod scope;
mod source;
mod syntax;
mod text;
mod type_expr;
mod types;
mod unify;
mod value;

pub use body::{Attribute, Block, BlockType, Body, Content, Schema};
pub use error::{Error, ErrorKind, Result};
pub use functions::{Library, decode_json, encode_json, function_names};
pub use number::Number;
pub use scope::Scope;
pub use source::{Source, Span};
pub use syntax::{Expr, Reference, early_syntax_error, is_identifier, parse_expression, parse_file, parse_json_file};
pub use text::{Origin, Piece, Quoting, Text};
pub use type_expr::TypeSyntax;
pub use types::{Field, Type};
pub use value::{Mapping, Sequence, SequenceKind, Value};
