//! Consul's keys, catalog and service mesh.

mod bulk;
mod catalog;
mod datacenters;
mod details;
mod mesh;

use std::collections::BTreeMap;
use std::fmt;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

pub use self::catalog::{Catalog, Check, Instance, Node};
pub use self::details::{ServiceAddress, Weights};
pub use self::mesh::{CaLeaf, CaRoot, ExportedService, ImportedService, Partition, Peering};
use crate::record::Walk;
use crate::{Fields, or_default, record};

record! {
    /// Consul's data. A mock that is absent makes its read `unknown`; an empty one says that there is nothing.
    pub struct Consul {
        required {}
        optional {
            /// Values by key.
            kv: BTreeMap<String, ConsulValue> as bulk::Keys,
            services: Vec<ConsulService> as bulk::Services,
            /// What `caRoots` gives.
            ca_roots: Option<Vec<CaRoot>>,
            /// What `caLeaf` gives, by service name.
            ca_leaves: BTreeMap<String, CaLeaf>,
            /// What `partitions` gives.
            partitions: Option<Vec<Partition>>,
            /// What `peerings` gives.
            peerings: Option<Vec<Peering>>,
            /// What `exportedServices` gives.
            exported_services: Option<Vec<ExportedService>>,
            /// What `importedServices` gives.
            imported_services: Option<Vec<ImportedService>>,
        }
        added {
            /// Other datacenters. A key whose name ends in `@` and one of these is in that datacenter.
            datacenters, set_datacenters: Vec<String>,
        }
    }
}

impl Consul {
    /// The keys that start with `prefix`, in order, with their values.
    pub fn keys_under<'a>(&'a self, prefix: &'a str) -> impl Iterator<Item = (&'a String, &'a ConsulValue)> {
        crate::with_prefix(&self.kv, prefix)
    }
}

/// The bytes of a key. In JSON they are text, or `{"base64": …}` where they are not UTF-8.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ConsulValue(pub Vec<u8>);

impl ConsulValue {
    /// The value, if it is UTF-8.
    pub fn as_text(&self) -> Option<&str> {
        str::from_utf8(&self.0).ok()
    }

    pub fn to_base64(&self) -> String {
        BASE64_STANDARD.encode(&self.0)
    }

    /// Like Go's decoder, this passes over line ends.
    pub fn from_base64(text: &str) -> Result<Self, base64::DecodeError> {
        BASE64_STANDARD.decode(text.replace(['\r', '\n'], "")).map(Self)
    }
}

impl From<&str> for ConsulValue {
    fn from(text: &str) -> Self {
        Self(text.into())
    }
}

impl From<String> for ConsulValue {
    fn from(text: String) -> Self {
        Self(text.into())
    }
}

#[derive(Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
struct Binary {
    base64: String,
}

impl Serialize for ConsulValue {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.as_text() {
            Some(text) => serializer.serialize_str(text),
            None => Binary { base64: self.to_base64() }.serialize(serializer),
        }
    }
}

impl<'de> Deserialize<'de> for ConsulValue {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(ValueVisitor)
    }
}

struct ValueVisitor;

impl<'de> de::Visitor<'de> for ValueVisitor {
    type Value = ConsulValue;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(r#"a Consul value: text in quotes, or {"base64": "…"}"#)
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<ConsulValue, E> {
        Ok(text.into())
    }

    fn visit_map<A: de::MapAccess<'de>>(self, object: A) -> Result<ConsulValue, A::Error> {
        let Binary { base64 } = Binary::deserialize(de::value::MapAccessDeserializer::new(object))?;
        ConsulValue::from_base64(&base64).map_err(|error| de::Error::custom(format_args!("bad base64 ({error})")))
    }
}

impl Walk for ConsulValue {}

#[cfg(feature = "schema")]
impl schemars::JsonSchema for ConsulValue {
    fn schema_name() -> std::borrow::Cow<'static, str> {
        "ConsulValue".into()
    }

    fn json_schema(generator: &mut schemars::SchemaGenerator) -> schemars::Schema {
        schemars::json_schema!({ "anyOf": [{ "type": "string" }, generator.subschema_for::<Binary>()] })
    }
}

record! {
    /// One instance of a service in Consul's catalog.
    pub struct ConsulService {
        required {
            name: String,
            port: u16,
        }
        optional {
            /// The name, when empty.
            id: String,
            /// `node1`, when empty.
            node: String,
            /// `192.0.2.1`, when empty.
            node_address: String,
            /// When empty, templates see the node's address.
            address: String,
            tags: Vec<String>,
            meta: BTreeMap<String, String>,
            node_meta: BTreeMap<String, String>,
            status: Health,
            /// Whether the instance is in the service mesh, so that `connect` finds it.
            connect: bool,
        }
        added {
            /// The task's own, when empty.
            datacenter, set_datacenter: String,
            /// Both are 1, when absent.
            weights, set_weights: Option<Weights>,
            /// The instance's other addresses, by a tag such as `wan`.
            tagged_addresses, set_tagged_addresses: BTreeMap<String, ServiceAddress>,
            /// The node's other addresses, by a tag such as `wan`.
            node_tagged_addresses, set_node_tagged_addresses: BTreeMap<String, String>,
            enable_tag_override, set_enable_tag_override: bool,
            /// The `Proxy` of a sidecar, with the field names of Consul's API.
            proxy, set_proxy: Fields,
        }
    }
}

impl ConsulService {
    pub fn id(&self) -> &str {
        or_default(&self.id, &self.name)
    }

    pub fn node(&self) -> &str {
        or_default(&self.node, "node1")
    }

    pub fn node_address(&self) -> &str {
        or_default(&self.node_address, "192.0.2.1")
    }
}

/// The state of a service's health check.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Health {
    #[default]
    Passing,
    Warning,
    Critical,
    Maintenance,
}

impl Health {
    /// From best to worst.
    pub const ALL: [Self; 4] = [Self::Passing, Self::Warning, Self::Critical, Self::Maintenance];

    pub fn name(self) -> &'static str {
        match self {
            Self::Passing => "passing",
            Self::Warning => "warning",
            Self::Critical => "critical",
            Self::Maintenance => "maintenance",
        }
    }

    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|health| health.name() == name)
    }
}

impl Walk for Health {}
