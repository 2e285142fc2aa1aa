//! The operations of a JSON Patch.

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize};

/// One step of a JSON Patch (RFC 6902).
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(tag = "op", rename_all = "lowercase")]
pub enum PatchOperation {
    Add { path: String, value: serde_json::Value },
    Replace { path: String, value: serde_json::Value },
    Remove { path: String },
}

impl PatchOperation {
    /// The JSON Pointer that it changes.
    pub fn path(&self) -> &str {
        let (Self::Add { path, .. } | Self::Replace { path, .. } | Self::Remove { path }) = self;
        path
    }
}

/// A derived reader would buffer each operation until it has seen its `op`, which adds 14 KiB to the page's download.
impl<'de> Deserialize<'de> for PatchOperation {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let Written { op, path, value } = Written::deserialize(deserializer)?;
        let value = value.ok_or_else(|| Error::missing_field("value"));
        match op.as_str() {
            "add" => Ok(Self::Add { path, value: value? }),
            "replace" => Ok(Self::Replace { path, value: value? }),
            "remove" => Ok(Self::Remove { path }),
            other => Err(Error::unknown_variant(other, &["add", "replace", "remove"])),
        }
    }
}

#[derive(Deserialize)]
#[serde(expecting = "an operation with `op` and `path`")]
struct Written {
    op: String,
    path: String,
    #[serde(default, deserialize_with = "even_if_null")]
    value: Option<serde_json::Value>,
}

fn even_if_null<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<serde_json::Value>, D::Error> {
    Deserialize::deserialize(deserializer).map(Some)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> Result<PatchOperation, String> {
        serde_json::from_str(text).map_err(|error| error.to_string())
    }

    #[test]
    fn the_fields_may_come_in_any_order_and_a_value_may_be_null() {
        let added = PatchOperation::Add { path: "/a".into(), value: serde_json::Value::Null };
        assert_eq!(read(r#"{"value": null, "note": 1, "path": "/a", "op": "add"}"#), Ok(added));
        assert_eq!(read(r#"{"op": "remove", "path": "/a"}"#), Ok(PatchOperation::Remove { path: "/a".into() }));
    }

    #[test]
    fn a_faulty_operation_is_refused_with_its_cause() {
        for (text, cause) in [
            (r#"{"op": "replace", "path": "/a"}"#, "missing field `value`"),
            (r#"{"op": "remove"}"#, "missing field `path`"),
            (r#"{"op": "move", "path": "/a"}"#, "unknown variant `move`, expected one of `add`, `replace`, `remove`"),
        ] {
            assert!(read(text).unwrap_err().starts_with(cause), "{text}");
        }
    }
}
