//! A task's variables, and Nomad's `${…}` expansion on the client.

use std::collections::BTreeMap;
use std::ops::Range;
use std::rc::Rc;

use wadi_hcl::Span;
use wadi_scenario::{Change, EnvOrigin, Target};
use wadi_template::{Budget, Limit};

use crate::node;

/// How the names begin that only newer clients set.
const DATED_NAMES: [(&str, Change); 6] = [
    ("NOMAD_ALLOC_INTERFACE_", Change::AllocationAddresses),
    ("NOMAD_ALLOC_IP_", Change::AllocationAddresses),
    ("NOMAD_ALLOC_ADDR_", Change::AllocationAddresses),
    ("NOMAD_IPv", Change::AddressFamilies),
    ("node.pool", Change::NodePool),
    ("NOMAD_UNIX_ADDR", Change::UnixAddress),
];

/// The change that a client needs to set a variable or a property of this name.
pub fn change_that_sets(name: &str) -> Option<Change> {
    DATED_NAMES.iter().find(|(start, _)| name.starts_with(start)).map(|(_, change)| *change)
}

/// Drops the names that the target does not set.
pub(crate) fn keep_known<T>(names: &mut BTreeMap<String, T>, target: Target) {
    if !DATED_NAMES.iter().all(|(_, change)| target.has(*change)) {
        names.retain(|name, _| change_that_sets(name).is_none_or(|change| target.has(change)));
    }
}

/// A variable's value and what set it.
#[derive(Clone, Debug)]
pub struct Setting {
    pub value: String,
    pub origin: EnvOrigin,
    pub span: Option<Span>,
}

/// A task's variables, and the properties of its node.
#[derive(Clone, Debug)]
pub struct Environment {
    /// What the task's process gets.
    pub variables: BTreeMap<String, Setting>,
    /// `node.*`, `attr.*` and `meta.*`.
    pub(crate) node: Rc<BTreeMap<String, String>>,
}

/// The names in `${name}` that the client would expand, each with its range, braces included.
pub fn references(text: &str) -> impl Iterator<Item = (Range<usize>, &str)> {
    text.match_indices("${").filter_map(|(start, _)| {
        let rest = &text[start + 2..];
        let length =
            rest.find(|c: char| !c.is_ascii_alphanumeric() && !"_-.".contains(c)).filter(|length| *length > 0)?;
        rest[length..].starts_with('}').then(|| (start..start + length + 3, &rest[..length]))
    })
}

/// Replaces each `${name}` that has a value, and keeps the others.
pub(crate) fn replace_names<'v>(text: &str, value_of: &dyn Fn(&str) -> Option<&'v str>) -> String {
    let (mut replaced, mut copied) = (String::new(), 0);
    for (range, value) in references(text).filter_map(|(range, name)| Some((range, value_of(name)?))) {
        replaced.extend([&text[copied..range.start], value]);
        copied = range.end;
    }
    replaced + &text[copied..]
}

/// A name with every byte that Nomad does not allow in one turned into `_`.
pub(crate) fn clean_name(name: &str) -> String {
    let is_allowed =
        |at: usize, byte: u8| byte.is_ascii_alphabetic() || byte == b'.' || at > 0 && byte.is_ascii_digit();
    name.bytes().enumerate().map(|(at, byte)| if is_allowed(at, byte) { byte.into() } else { '_' }).collect()
}

impl Environment {
    /// All that `env` reads in a template.
    pub fn for_templates(&self) -> BTreeMap<String, String> {
        let variables = self.variables.iter().map(|(name, setting)| (name, &setting.value));
        let known = variables.chain(self.node.iter()).map(|(name, value)| (name.as_str(), value.as_str()));
        let mut all = BTreeMap::new();
        all.extend(
            node::RUNNER_VARIABLES.into_iter().chain(known).map(|(name, value)| (name.to_owned(), value.to_owned())),
        );
        all
    }

    /// What `${name}` stands for.
    pub fn get(&self, name: &str) -> Option<&str> {
        self.node.get(name).or_else(|| self.variables.get(name).map(|setting| &setting.value)).map(String::as_str)
    }

    pub fn names(&self) -> impl Iterator<Item = &String> {
        self.variables.keys().chain(self.node.keys())
    }

    /// Replaces each `${name}` that is known here or in `secrets`, and keeps the others.
    pub(crate) fn expand(
        &self,
        text: &str,
        secrets: &BTreeMap<String, String>,
        budget: &mut Budget,
    ) -> Result<String, Limit> {
        let value_of = |name: &str| self.get(name).or_else(|| secrets.get(name).map(String::as_str));
        let added: usize = references(text).filter_map(|(_, name)| value_of(name)).map(str::len).sum();
        budget.spend(text.len() as u64 / 4 + added as u64)?;
        Ok(replace_names(text, &value_of))
    }

    pub(crate) fn set(
        &mut self,
        name: impl Into<String>,
        value: impl ToString,
        origin: EnvOrigin,
        span: Option<&Span>,
    ) {
        self.variables.insert(name.into(), Setting { value: value.to_string(), origin, span: span.cloned() });
    }

    /// Sets variables whose values may use those set before, but not one another.
    pub(crate) fn set_expanded(
        &mut self,
        layer: Vec<(String, Setting)>,
        secrets: &BTreeMap<String, String>,
        budget: &mut Budget,
    ) -> Result<(), Limit> {
        let expand = |(name, setting): (String, Setting)| {
            // Only the keys of metadata are expanded.
            let is_meta = matches!(setting.origin, EnvOrigin::JobMeta | EnvOrigin::GroupMeta | EnvOrigin::TaskMeta);
            let name = if is_meta { self.expand(&name, secrets, budget)? } else { name };
            Ok((name, Setting { value: self.expand(&setting.value, secrets, budget)?, ..setting }))
        };
        let expanded: Vec<_> = layer.into_iter().map(expand).collect::<Result<_, Limit>>()?;
        self.variables.extend(expanded);
        Ok(())
    }

    /// Nomad tidies the names of ports and metadata last, so `${NOMAD_PORT_a-b}` works in an `env` block and nowhere later.
    pub(crate) fn clean_names(&mut self) {
        const PREFIXES: [&str; 5] = ["NOMAD_ADDR_", "NOMAD_IP_", "NOMAD_PORT_", "NOMAD_HOST_PORT_", "NOMAD_META_"];
        let is_untidy =
            |name: &String| PREFIXES.iter().any(|prefix| name.starts_with(prefix)) && clean_name(name) != *name;
        let untidy: Vec<_> = self.variables.extract_if(.., |name, _| is_untidy(name)).collect();
        self.variables.extend(untidy.into_iter().map(|(name, setting)| (clean_name(&name), setting)));
    }
}
