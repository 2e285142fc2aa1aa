//! What a body may hold, and HCL's errors for what it may not.

use crate::error::{did_you_mean, quote};
use crate::{Attribute, Block, Content, Error, ErrorKind};

#[derive(Clone, Copy, Debug, Default)]
pub struct Schema<'a> {
    pub arguments: &'a [&'static str],
    /// Those of `arguments` that must be set.
    pub required: &'a [&'static str],
    pub blocks: &'a [BlockType],
}

/// A block's name and the names of its labels.
pub type BlockType = (&'static str, &'static [&'static str]);

impl Schema<'_> {
    pub(super) fn labels_of(&self, name: &str) -> Option<&'static [&'static str]> {
        self.blocks.iter().find(|(known, _)| *known == name).map(|(_, labels)| *labels)
    }

    fn block_names(&self) -> Vec<&'static str> {
        self.blocks.iter().map(|(name, _)| *name).collect()
    }

    fn unset_arguments(&self, set: &Content) -> Vec<&'static str> {
        self.arguments.iter().copied().filter(|known| set.attribute(known).is_none()).collect()
    }

    pub(super) fn unknown_argument(&self, attribute: &Attribute, set: &Content) -> Error {
        let name = quote(attribute.name.as_str());
        let known = self.unset_arguments(set);
        let mut hint = did_you_mean(&attribute.name, known.iter().copied());
        let is_block = self.labels_of(&attribute.name).is_some();
        if hint.is_empty() && is_block {
            hint = format!(" Did you mean to define a block of type {name}?");
        }
        let kind = if is_block { ErrorKind::ArgumentForBlock } else { ErrorKind::UnknownName { is_block, known } };
        let detail = format!("An argument named {name} is not expected here.{hint}");
        Error::new(kind, &attribute.name_span, "Unsupported argument", detail)
    }

    pub(super) fn unknown_block(&self, block: &Block) -> Error {
        let (name, known) = (quote(block.name.as_str()), self.block_names());
        let mut hint = did_you_mean(&block.name, known.iter().copied());
        let is_block = !self.arguments.contains(&block.name.as_str());
        if hint.is_empty() && !is_block {
            hint = format!(" Did you mean to define argument {name}? If so, use the equals sign to assign it a value.");
        }
        let kind = if is_block { ErrorKind::UnknownName { is_block, known } } else { ErrorKind::BlockForArgument };
        let detail = format!("Blocks of type {name} are not expected here.{hint}");
        Error::new(kind, &block.name_span, "Unsupported block type", detail)
    }

    pub(super) fn unknown_property(&self, property: &Attribute, set: &Content) -> Error {
        let known = [self.unset_arguments(set), self.block_names()].concat();
        let hint = did_you_mean(&property.name, known.iter().copied());
        let detail = format!("No argument or block type is named {}.{hint}", quote(property.name.as_str()));
        let kind = ErrorKind::UnknownName { is_block: false, known };
        Error::new(kind, &property.name_span, "Extraneous JSON object property", detail)
    }
}
