//! Vault's key-value mounts, and mocked replies for its other engines.

mod api;

use std::collections::BTreeMap;
use std::fmt;

use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

pub(crate) use self::api::rounded;
pub use self::api::{Mounted, ReadOptions};
use crate::record::Walk;
use crate::{Fields, record};

record! {
    /// Vault's data.
    pub struct Vault {
        required {}
        optional {
            /// Key-value engines by path, such as `secret`.
            mounts: BTreeMap<String, Mount>,
            /// What any other path answers when read or written, such as `database/creds/app` or `pki/issue/web`.
            replies: BTreeMap<String, VaultReply>,
        }
    }
}

record! {
    /// A key-value secrets engine.
    pub struct Mount {
        required {
            r#type: MountType,
        }
        optional {
            /// By path within the mount, without the `data/` of version 2's API.
            secrets: BTreeMap<String, Secret>,
        }
    }
}

/// The version of a key-value engine.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub enum MountType {
    #[serde(rename = "kv-v1")]
    KvV1,
    #[default]
    #[serde(rename = "kv-v2")]
    KvV2,
}

impl MountType {
    /// The API path at which a secret of a mount is read.
    pub(crate) fn read_path(self, mount: &str, secret: &str) -> String {
        format!("{}/{}{secret}", mount.trim_matches('/'), if self == Self::KvV2 { "data/" } else { "" })
    }
}

impl Walk for MountType {}

/// A secret. In JSON it is an object, or a list with one object or `null` for each version.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Secret {
    /// Oldest first. `None` is a deleted version. A `kv-v1` mount serves the last one alone.
    pub versions: Vec<Option<Fields>>,
}

impl Secret {
    /// The fields of the newest version, unless that is deleted.
    pub fn latest(&self) -> Option<&Fields> {
        self.versions.last()?.as_ref()
    }
}

impl From<Fields> for Secret {
    fn from(fields: Fields) -> Self {
        Self { versions: vec![Some(fields)] }
    }
}

impl Serialize for Secret {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.versions.as_slice() {
            [Some(fields)] => fields.serialize(serializer),
            versions => versions.serialize(serializer),
        }
    }
}

impl<'de> Deserialize<'de> for Secret {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(SecretVisitor)
    }
}

struct SecretVisitor;

impl<'de> de::Visitor<'de> for SecretVisitor {
    type Value = Secret;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a Vault secret: an object of fields, or a list of versions")
    }

    fn visit_map<A: de::MapAccess<'de>>(self, object: A) -> Result<Secret, A::Error> {
        Fields::deserialize(MapAccessDeserializer::new(object)).map(Secret::from)
    }

    fn visit_seq<A: de::SeqAccess<'de>>(self, list: A) -> Result<Secret, A::Error> {
        Ok(Secret { versions: Vec::deserialize(SeqAccessDeserializer::new(list))? })
    }
}

impl Walk for Secret {}

#[cfg(feature = "schema")]
impl schemars::JsonSchema for Secret {
    fn schema_name() -> std::borrow::Cow<'static, str> {
        "Secret".into()
    }

    fn json_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
        schemars::json_schema!({ "type": ["object", "array"], "items": { "type": ["object", "null"] } })
    }
}

record! {
    /// Vault's reply, with the field names of its API.
    pub struct VaultReply {
        required {}
        optional {
            data: Fields,
            lease_id: String,
            /// In seconds.
            lease_duration: u64,
            renewable: bool,
            warnings: Vec<String>,
            /// A token, as `auth/token/create` gives one.
            auth: Option<Fields>,
            wrap_info: Option<Fields>,
        }
    }
}
