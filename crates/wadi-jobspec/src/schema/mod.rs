//! The tables of blocks and arguments, read once.

mod dating;
mod table;
mod terms;

use std::collections::BTreeMap;
use std::sync::LazyLock;

pub use dating::{Dating, dating_of};
pub use terms::{Term, terms_in};
use wadi_hcl::{BlockType, Type};

static LAYOUTS: LazyLock<BTreeMap<&str, Layout>> =
    LazyLock::new(|| table::read([include_str!("jobspec.txt"), include_str!("drivers.txt")]));

/// The drivers whose `config` has a layout, which bears the driver's name.
pub(crate) const DRIVERS: [&str; 4] = ["docker", "exec", "java", "raw_exec"];

/// What one kind of block may hold, in any release.
#[derive(Debug, Default)]
pub(crate) struct Layout {
    help: &'static str,
    arguments: Vec<&'static str>,
    required: Vec<&'static str>,
    /// Ends with `dynamic`.
    blocks: Vec<BlockType>,
    rules: Vec<ArgumentRule>,
    children: Vec<Child>,
    datings: Vec<(&'static str, Dating)>,
}

#[derive(Debug, Default)]
pub(crate) struct ArgumentRule {
    /// As in the table, such as `int8`; empty for a string.
    pub(crate) kind: &'static str,
    pub(crate) nullable: bool,
    pub(crate) default: Option<&'static str>,
    pub(crate) choices: Vec<&'static str>,
    help: &'static str,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Child {
    /// The name of its layout, or `strings`, `lists` or `any`.
    pub(crate) layout: &'static str,
    pub(crate) repeats: bool,
    help: &'static str,
}

impl Layout {
    pub(crate) fn named(name: &str) -> Option<&'static Self> {
        LAYOUTS.get(name)
    }

    fn block_types(&self) -> &[BlockType] {
        &self.blocks[..self.children.len()]
    }

    pub(crate) fn rule(&self, name: &str) -> Option<&ArgumentRule> {
        self.arguments.binary_search(&name).ok().map(|index| &self.rules[index])
    }

    pub(crate) fn child(&self, name: &str) -> Option<Child> {
        self.block_types().iter().position(|(known, _)| *known == name).map(|index| self.children[index])
    }

    pub(crate) fn has(&self, name: &str) -> bool {
        self.rule(name).is_some() || self.child(name).is_some()
    }
}

/// The blocks in which an argument or block of this name is at home.
pub fn homes_of(name: &str) -> Vec<&'static str> {
    let is_written = |layout: &str| LAYOUTS.values().any(|parent| parent.child(layout).is_some());
    LAYOUTS.iter().filter(|(home, layout)| layout.has(name) && is_written(home)).map(|(home, _)| *home).collect()
}

impl ArgumentRule {
    pub(crate) fn of_kind(kind: &'static str) -> Self {
        Self { kind, ..Self::default() }
    }

    pub(crate) fn ty(&self) -> Type {
        match self.kind {
            "" => Type::String,
            "bool" => Type::Bool,
            "strings" => Type::list(Type::String),
            "numbers" => Type::list(Type::Number),
            "map" => Type::map(Type::String),
            "maps" => Type::list(Type::map(Type::String)),
            "number_maps" => Type::list(Type::map(Type::Number)),
            "any" | "type" => Type::Any,
            _ => Type::Number,
        }
    }

    /// The range of a whole number.
    pub(crate) fn bounds(&self) -> Option<(i128, i128)> {
        Some(match self.kind {
            "int" => (i64::MIN.into(), i64::MAX.into()),
            "int8" => (i8::MIN.into(), i8::MAX.into()),
            "uint8" => (0, u8::MAX.into()),
            "uint16" => (0, u16::MAX.into()),
            "uint32" => (0, u32::MAX.into()),
            "uint64" => (0, u64::MAX.into()),
            _ => return None,
        })
    }
}

#[cfg(test)]
mod tests {
    use wadi_scenario::Target;

    use super::*;

    #[test]
    fn every_block_has_a_layout_and_every_argument_a_type() {
        for layout in LAYOUTS.values() {
            for child in &layout.children {
                assert!(LAYOUTS.contains_key(child.layout) || ["strings", "lists", "any"].contains(&child.layout));
            }
            for rule in &layout.rules {
                let is_number = ["number", "duration"].contains(&rule.kind) || rule.bounds().is_some();
                assert_eq!(rule.ty() == Type::Number, is_number, "{}", rule.kind);
                assert!(rule.choices.is_empty() || rule.default.is_none_or(|default| rule.choices.contains(&default)));
            }
        }
    }

    #[test]
    fn every_block_and_argument_has_one_sentence_of_help() {
        for term in
            LAYOUTS.values().flat_map(|layout| Target::ALL.iter().flat_map(|target| terms::of_layout(layout, *target)))
        {
            let is_sentence = term.help.starts_with(char::is_uppercase) && term.help.ends_with('.');
            assert!(is_sentence && !term.help.contains(". "), "{}: {}", term.name, term.help);
        }
    }
}
