//! Makes random pieces of template from tests/oracle/grammar.txt, whose head explains its form.

use std::collections::BTreeMap;

use anyhow::{Context, Result};
use fastrand::Rng;

/// How deep calls nest at most, unless a sort has nothing simpler.
const DEPTH: u32 = 3;
const WRONG_TYPE_CHANCE: f64 = 0.03;
const PIPE_CHANCE: f64 = 0.25;
const SIMPLE_CHANCE: f64 = 0.45;

pub(super) struct Generator<'g> {
    sorts: BTreeMap<&'g str, Vec<&'g str>>,
    chance: Rng,
}

fn is_typed(sort: &str) -> bool {
    sort.starts_with(char::is_alphabetic)
}

/// The sorts that a production refers to.
fn references(production: &str) -> impl Iterator<Item = &str> {
    production.split('‹').skip(1).filter_map(|rest| Some(rest.split_once('›')?.0))
}

/// Whether a production has arguments, so that it needs parentheses to be one itself.
fn is_call(production: &str) -> bool {
    production.contains(' ') && !production.starts_with(['"', '`'])
}

/// Whether a production leads to no further call.
fn is_simple(sort: &str, production: &str) -> bool {
    if is_typed(sort) && is_call(production) {
        references(production).next().is_none()
    } else {
        !production.starts_with('$') && references(production).all(|name| name != sort)
    }
}

impl<'g> Generator<'g> {
    pub(super) fn new(grammar: &'g str, seed: u64) -> Result<Self> {
        let (mut sorts, mut sort) = (BTreeMap::<_, Vec<_>>::new(), "");
        for line in grammar.lines().filter(|line| !line.is_empty() && !line.starts_with('#')) {
            match line.strip_prefix("  ") {
                Some(productions) => sorts.entry(sort).or_default().extend(productions.split(" ¦ ")),
                None => sort = line.strip_suffix(':').with_context(|| format!("`{line}` is not a sort's heading"))?,
            }
        }
        let all = sorts.iter().filter(|(sort, _)| is_typed(sort)).flat_map(|(_, productions)| productions.clone());
        sorts.insert("any", all.collect());
        for name in sorts.values().flatten().flat_map(|production| references(production)).chain(["_probe"]) {
            sorts.get(name).with_context(|| format!("the grammar has no sort `{name}`"))?;
        }
        Ok(Self { sorts, chance: Rng::with_seed(seed) })
    }

    /// A few actions that print what one expression gives, inside the blocks that declare its variables.
    pub(super) fn probe(&mut self) -> String {
        let mut text = self.expand("_probe", 0);
        let variables: Vec<_> =
            self.sorts.keys().copied().filter(|sort| sort.starts_with('$') && text.contains(sort)).collect();
        for variable in variables {
            text = format!("{{{{ {} }}}}{text}{{{{ end }}}}", self.expand(variable, 0));
        }
        text
    }

    fn choose(&mut self, sort: &str, depth: u32) -> &'g str {
        let productions = &self.sorts[sort];
        let wants_simple = depth > DEPTH || (depth > 1 && self.chance.f64() < SIMPLE_CHANCE);
        let simple: Vec<_> =
            productions.iter().copied().filter(|production| wants_simple && is_simple(sort, production)).collect();
        self.chance.choice(if simple.is_empty() { productions } else { &simple }).unwrap_or(&"")
    }

    fn expand(&mut self, sort: &str, depth: u32) -> String {
        let sort = if is_typed(sort) && self.chance.f64() < WRONG_TYPE_CHANCE { "any" } else { sort };
        let production = self.choose(sort, depth);
        let depth = depth
            + u32::from(sort == "_probe" || is_call(production) || references(production).any(|name| name == sort));
        if !is_typed(sort) || !is_call(production) {
            return self.fill(production, depth);
        }
        let last_argument =
            production.rsplit_once(" ‹").filter(|(_, last)| last.find('›') == last.rfind('›') && last.ends_with('›'));
        match last_argument.filter(|_| self.chance.f64() < PIPE_CHANCE) {
            Some((call, last)) => format!("({} | {})", self.fill(&format!("‹{last}"), depth), self.fill(call, depth)),
            None => format!("({})", self.fill(production, depth)),
        }
    }

    fn fill(&mut self, production: &str, depth: u32) -> String {
        let mut pieces = production.split('‹');
        let mut text = pieces.next().unwrap_or_default().to_owned();
        for (sort, rest) in pieces.filter_map(|piece| piece.split_once('›')) {
            text = text + &self.expand(sort, depth) + rest;
        }
        text.replace('␣', " ")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const GRAMMAR: &str = include_str!("../../../../tests/oracle/grammar.txt");
    const NAMES: &str = include_str!("../../../../tests/conformance/template-functions.txt");
    /// These depend on chance, the clock or the host, or on what the oracle's servers lack, or they take seconds.
    const LEFT_OUT: &str = "caLeaf caRoots exportedServices file importedServices partitions peerings pkiCert sockaddr \
        timestamp sprig_ago sprig_bcrypt sprig_htpasswd sprig_derivePassword sprig_buildCustomCert";

    #[test]
    fn the_grammar_calls_every_function_that_the_oracle_can_judge() {
        let words: Vec<_> = GRAMMAR.split(|c: char| !c.is_alphanumeric() && c != '_').collect();
        let left_out = |name: &&str| name.starts_with("sprig_gen") || LEFT_OUT.split(' ').any(|other| other == *name);
        let missing: Vec<_> =
            NAMES.split_whitespace().filter(|name| !left_out(name) && !words.contains(name)).collect();
        assert_eq!(missing, [""; 0]);
    }

    #[test]
    fn the_seed_fixes_the_probes() {
        let probes = |seed| {
            let mut generator = Generator::new(GRAMMAR, seed).unwrap();
            (0..200).map(|_| generator.probe()).collect::<String>()
        };
        assert_eq!(probes(1), probes(1));
        assert_ne!(probes(1), probes(2));
        assert!(!probes(1).contains('‹'));
    }
}
