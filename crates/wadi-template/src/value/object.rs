use std::any::Any;

use super::Value;
use crate::types::Ty;

/// A Go struct.
pub trait Object: Any {
    fn ty(&self) -> Ty;

    /// The field at this place in the type's list of fields.
    fn field(&self, index: usize) -> Value;
}

/// A struct that holds its fields ready.
pub(super) struct Record {
    pub(super) ty: Ty,
    pub(super) fields: Vec<Value>,
}

impl Object for Record {
    fn ty(&self) -> Ty {
        self.ty
    }

    fn field(&self, index: usize) -> Value {
        self.fields.get(index).cloned().unwrap_or_default()
    }
}
