//! The table of blocks and arguments in `schema.txt`, read once.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use wadi_hcl::{Block, BlockType, Schema, Type};

static LAYOUTS: LazyLock<BTreeMap<&str, Layout>> = LazyLock::new(read_table);

/// What one kind of block may hold.
#[derive(Default)]
pub(crate) struct Layout {
    arguments: Vec<&'static str>,
    required: Vec<&'static str>,
    /// Ends with `dynamic`.
    blocks: Vec<BlockType>,
    rules: Vec<ArgumentRule>,
    children: Vec<Child>,
}

#[derive(Clone, Copy)]
pub(crate) struct ArgumentRule {
    /// As in the table, such as `int8`; empty for a string.
    pub(crate) kind: &'static str,
    pub(crate) nullable: bool,
}

#[derive(Clone, Copy)]
pub(crate) struct Child {
    /// The name of its layout, or `strings`, `lists` or `any`.
    pub(crate) layout: &'static str,
    pub(crate) repeats: bool,
}

impl Layout {
    pub(crate) fn named(name: &str) -> Option<&'static Self> {
        LAYOUTS.get(name)
    }

    pub(crate) fn schema(&self) -> Schema<'_> {
        Schema { arguments: &self.arguments, required: &self.required, blocks: &self.blocks }
    }

    /// The blocks that a `dynamic` block may make.
    pub(crate) fn block_types(&self) -> &[BlockType] {
        &self.blocks[..self.children.len()]
    }

    pub(crate) fn rule(&self, name: &str) -> Option<ArgumentRule> {
        self.arguments.iter().position(|known| *known == name).map(|index| self.rules[index])
    }

    pub(crate) fn child(&self, name: &str) -> Option<Child> {
        self.block_types().iter().position(|(known, _)| *known == name).map(|index| self.children[index])
    }
}

/// The blocks in which an argument or block of this name is at home.
pub fn homes_of(name: &str) -> Vec<&'static str> {
    let is_written = |layout: &str| layout == "job" || LAYOUTS.values().any(|parent| parent.child(layout).is_some());
    let has_it = |layout: &Layout| layout.rule(name).is_some() || layout.child(name).is_some();
    LAYOUTS.iter().filter(|(home, layout)| has_it(layout) && is_written(home)).map(|(home, _)| *home).collect()
}

impl ArgumentRule {
    pub(crate) fn ty(self) -> Type {
        match self.kind {
            "" => Type::String,
            "bool" => Type::Bool,
            "strings" => Type::list(Type::String),
            "numbers" => Type::list(Type::Number),
            "map" => Type::map(Type::String),
            _ => Type::Number,
        }
    }

    /// The range of a whole number.
    pub(crate) fn bounds(self) -> Option<(i128, i128)> {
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

fn read_table() -> BTreeMap<&'static str, Layout> {
    let mut entries: Vec<(&str, &[&str], Vec<&str>)> = Vec::new();
    for word in include_str!("schema.txt").lines().filter(|line| !line.starts_with('#')).flat_map(str::split_whitespace)
    {
        match word.strip_suffix(':').map(|head| head.split_once('(').unwrap_or((head, ""))) {
            Some((name, "")) => entries.push((name, &[], Vec::new())),
            Some((name, ")")) => entries.push((name, &[""], Vec::new())),
            Some((name, _)) => entries.push((name, &["name"], Vec::new())),
            None => entries.last_mut().into_iter().for_each(|(.., words)| words.push(word)),
        }
    }
    let labels_of =
        |layout: &str| entries.iter().find(|(name, ..)| *name == layout).map_or(&[][..], |(_, labels, _)| labels);
    let mut layouts = BTreeMap::new();
    for (name, _, words) in &entries {
        let mut layout = Layout::default();
        // Nomad suggests the first near name in alphabetical order.
        let mut words = words.clone();
        words.sort_by_key(|word| word.split(['?', '!', ':', '{', '[']).next());
        for word in words {
            if let Some((block, inner)) = word.trim_end_matches(['}', ']']).split_once(['{', '[']) {
                let child =
                    Child { layout: if inner.is_empty() { block } else { inner }, repeats: word.ends_with(']') };
                layout.blocks.push((block, labels_of(child.layout)));
                layout.children.push(child);
            } else {
                let (marked, kind) = word.split_once(':').unwrap_or((word, ""));
                layout.arguments.push(marked.trim_end_matches(['?', '!']));
                layout.required.extend(marked.strip_suffix('!'));
                layout.rules.push(ArgumentRule { kind, nullable: marked.ends_with('?') });
            }
        }
        layout.blocks.push(Block::DYNAMIC);
        layouts.insert(*name, layout);
    }
    layouts
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_block_has_a_layout_and_every_argument_a_type() {
        let layouts = super::read_table();
        for layout in layouts.values() {
            for child in &layout.children {
                assert!(layouts.contains_key(child.layout) || ["strings", "lists", "any"].contains(&child.layout));
            }
            for rule in &layout.rules {
                let plain = ["", "bool", "strings", "numbers", "map", "number", "duration"];
                assert!(plain.contains(&rule.kind) || rule.bounds().is_some(), "{}", rule.kind);
            }
        }
    }
}
