//! The blocks and arguments that only some releases have.

use std::borrow::Cow;
use std::fmt;

use wadi_hcl::{BlockType, Schema};
use wadi_scenario::{Release, Target};

use super::{LAYOUTS, Layout};

/// The release in which a block or an argument changed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Dating {
    Added(Release),
    Removed(Release),
    MadeRequired(Release),
}

impl Dating {
    /// Reads what follows the `@` in a table.
    pub(super) fn parse(text: &str) -> Option<Self> {
        match text.split_at_checked(1)? {
            ("-", release) => Release::parse(release).map(Self::Removed),
            ("!", release) => Release::parse(release).map(Self::MadeRequired),
            _ => Release::parse(text).map(Self::Added),
        }
    }
}

/// What a sentence says of the block or argument: `needs Nomad 1.10.2`.
impl fmt::Display for Dating {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Added(release) => write!(f, "needs Nomad {release}"),
            Self::Removed(release) => write!(f, "was removed in Nomad {release}"),
            Self::MadeRequired(release) => write!(f, "is required since Nomad {release}"),
        }
    }
}

/// The names that one target takes in a block.
pub(crate) struct Names<'a> {
    pub(super) arguments: Cow<'a, [&'static str]>,
    pub(super) required: Cow<'a, [&'static str]>,
    /// Ends with `dynamic`.
    blocks: Cow<'a, [BlockType]>,
}

impl Names<'_> {
    pub(crate) fn schema(&self) -> Schema<'_> {
        Schema { arguments: &self.arguments, required: &self.required, blocks: &self.blocks }
    }

    /// The blocks that a `dynamic` block may make.
    pub(crate) fn block_types(&self) -> &[BlockType] {
        &self.blocks[..self.blocks.len() - 1]
    }
}

impl Layout {
    pub(crate) fn names_on(&self, target: Target) -> Names<'_> {
        let (arguments, required, blocks) = (&self.arguments[..], &self.required[..], &self.blocks[..]);
        let mut names = Names { arguments: arguments.into(), required: required.into(), blocks: blocks.into() };
        for (name, dating) in &self.datings {
            let list = match *dating {
                Dating::Added(release) if target.release() < release => &mut names.arguments,
                Dating::Removed(release) if target.release() >= release => &mut names.arguments,
                Dating::MadeRequired(release) if target.release() < release => &mut names.required,
                _ => continue,
            };
            match self.rule(name) {
                Some(_) => list.to_mut().retain(|other| other != name),
                None => names.blocks.to_mut().retain(|(other, _)| other != name),
            }
        }
        names
    }

    pub(crate) fn dating(&self, name: &str) -> Option<Dating> {
        self.datings.iter().find(|(dated, _)| *dated == name).map(|(_, dating)| *dating)
    }
}

/// The dating of a name that a block refused, when the names of its sort that the block could still take are `known`.
pub fn dating_of(name: &str, is_block: bool, known: &[&str]) -> Option<Dating> {
    let fits = |layout: &&Layout| {
        let is_known = |other: &str| layout.dating(other).is_some() || known.contains(&other);
        let has_all_blocks = || layout.block_types().iter().all(|(other, _)| is_known(other));
        layout.child(name).is_some() == is_block
            && known.iter().all(|other| layout.has(other) || *other == "dynamic")
            && (!is_block || has_all_blocks())
    };
    LAYOUTS.values().filter(fits).find_map(|layout| layout.dating(name))
}
