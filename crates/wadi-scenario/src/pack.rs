//! The parts of a report that describe a pack.

use serde::{Deserialize, Serialize};

use crate::{Content, Place};

/// A pack as nomad-pack understood it. Of a rejected one, it holds what could be worked out.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default)]
pub struct PackReport {
    pub name: String,
    /// The pack's own in the order of their declarations, then those of each dependency.
    pub variables: Vec<PackVariable>,
    /// One for each of the scenario's `var_sources`.
    pub sources: Vec<SourceReport>,
    /// What `outputs.tpl` renders, which nomad-pack prints after `run`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub outputs: Option<Content>,
}

/// A `variable` block and how it got its value.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct PackVariable {
    /// The pack that declares it, such as `shop`, or `shop.cache` for a dependency.
    pub pack: String,
    /// Its key in `vars`, such as `port`, or `cache.port` for a dependency's.
    pub name: String,
    /// Such as `map(string)`; none where the block declares no type.
    #[serde(rename = "type")]
    pub type_name: Option<String>,
    pub description: String,
    /// As HCL; none when no layer offers a value.
    pub value: Option<String>,
    /// Every layer that offered a value, lowest precedence first.
    pub layers: Vec<Layer>,
    pub place: Place,
}

/// One offer of a value for a variable.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Layer {
    pub kind: LayerKind,
    /// `default`, the source's URL, the environment variable's name, the var file's path, or `--var NAME`.
    pub label: String,
    /// Whether the variable has this layer's value.
    pub won: bool,
    /// For a store, the value as its API sends it: base64 for Consul, JSON for Vault and Nomad.
    pub wire: Option<String>,
    /// The string that nomad-pack gets, which only the declared type decodes. A default or a var file has none.
    pub text: Option<String>,
    /// The typed value, as HCL; none where there is an `error`.
    pub value: Option<String>,
    /// The type of `value`.
    #[serde(rename = "type")]
    pub type_name: Option<String>,
    /// Why nomad-pack refuses or skips the offer.
    pub error: Option<String>,
    /// A JSON Pointer to the store entry, or to the entry of `env` or `vars`.
    pub pointer: Option<String>,
    /// The expression of a default or in a var file.
    pub place: Option<Place>,
}

/// The kinds of layer. All stores rank alike, in the order of their sources; the rest rank as listed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub enum LayerKind {
    Default,
    Consul,
    Vault,
    Nomad,
    Env,
    VarFile,
    Var,
}

/// What one variable source found.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct SourceReport {
    pub url: String,
    /// JSON Pointers to the store entries that it read.
    pub pointers: Vec<String>,
}
