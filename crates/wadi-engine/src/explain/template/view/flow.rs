//! Where a value comes from, and where it goes.

use wadi_template::syntax::{Keyword, Pipeline, Term};
use wadi_template::{Record, Value};

use super::outline::{Declaration, Purpose, extent};
use super::values::first_element;
use super::{Outline, Site};

/// How far a search for a value's sources goes.
const MAX_UPSTREAM: usize = 64;
/// Through how many parentheses, variables and dots a value is followed back.
const MAX_GIVERS: usize = 8;

/// What takes a site's value.
#[derive(Clone, Copy)]
pub(crate) enum Consumer<'t> {
    /// A command, by its head, as the argument at this index.
    Command(Site<'t>, usize),
    /// The fields after the parentheses that the site ends.
    Fields(Site<'t>),
    /// The action itself. Never a group.
    Action(Purpose),
}

impl<'t> Outline<'t> {
    /// The site that gives a pipeline's value.
    pub(crate) fn result(&self, pipeline: &Pipeline) -> Option<Site<'t>> {
        self.site(pipeline.last().head.id)
    }

    /// A command's arguments, the piped one last. Any other site has none.
    pub(crate) fn inputs(&self, head: Site<'t>) -> Vec<Site<'t>> {
        let piped = head.stage.checked_sub(1).map(|previous| &head.pipeline.commands[previous].head);
        let operands = head.command().arguments.iter().chain(piped).filter(|_| head.argument.is_none());
        operands.filter_map(|operand| self.site(operand.id)).collect()
    }

    /// The site that gave the value of an operand's term: that of its parentheses, its variable or its dot.
    pub(crate) fn giver(&self, site: Site<'t>) -> Option<Site<'t>> {
        match &site.operand.term {
            Term::Group(inner) => self.result(inner),
            Term::Variable(_) => self.result(self.declarations[site.declaration?].pipeline),
            Term::Dot => self.result(&self.dot_setters(site.body).next()?.1.head.pipeline),
            _ => None,
        }
    }

    /// Whether the site's term is what its template was given: `$`, or the dot outside any `with` and `range`.
    pub(crate) fn reads_root(&self, site: Site<'_>) -> bool {
        match site.operand.term {
            Term::Dot => self.dot_setters(site.body).next().is_none(),
            Term::Variable(_) => site.declaration.is_none(),
            _ => false,
        }
    }

    /// The site, its giver, and so on.
    pub(crate) fn givers(&self, site: Site<'t>) -> impl Iterator<Item = Site<'t>> {
        std::iter::successors(Some(site), |site| self.giver(*site)).take(MAX_GIVERS)
    }

    /// Whether a declaration's variable can be used at a site.
    pub(crate) fn is_in_sight(&self, declaration: &Declaration<'_>, site: Site<'_>) -> bool {
        let holder = self.bodies[declaration.body].nodes;
        let is_within = match declaration.purpose {
            Purpose::Block(_) => extent(&holder[declaration.node]).contains(site.tag),
            _ => self.outwards(site.body).any(|body| std::ptr::eq(body.nodes, holder)),
        };
        is_within && declaration.tag.end <= site.tag.start
    }

    /// What a declaration gave its variable; in a loop, on the first turn.
    pub(crate) fn variable_value(&self, declaration: &Declaration<'_>, record: &Record) -> Option<Value> {
        let value = record.value(&declaration.pipeline.last().head)?;
        match declaration.pipeline.variables[..] {
            _ if declaration.purpose != Purpose::Block(Keyword::Range) => Some(value),
            [index, _] if index.span == declaration.variable.span => {
                value.indirect().as_map().map_or(Some(Value::int(0)), |map| map.keys().into_iter().next())
            }
            _ => first_element(&value),
        }
    }

    /// The site and all that its value is made from, nearest first.
    pub(crate) fn upstream(&self, site: Site<'t>) -> Vec<Site<'t>> {
        let (mut found, mut next) = (vec![site], 0);
        while let Some(&site) = found.get(next).filter(|_| next < MAX_UPSTREAM) {
            found.extend(self.giver(site).into_iter().chain(self.inputs(site).into_iter().rev()));
            next += 1;
        }
        found
    }

    pub(crate) fn consumer(&self, site: Site<'t>) -> Option<Consumer<'t>> {
        let head_at = |stage: usize| self.site(site.pipeline.commands[stage].head.id);
        Some(match (site.argument, site.purpose) {
            (Some(index), _) => Consumer::Command(head_at(site.stage)?, index),
            _ if !site.is_last() => {
                Consumer::Command(head_at(site.stage + 1)?, site.pipeline.commands[site.stage + 1].arguments.len())
            }
            (_, Purpose::Group(group)) if self.sites[group].operand.fields.is_empty() => {
                self.consumer(self.sites[group])?
            }
            (_, Purpose::Group(group)) => Consumer::Fields(self.sites[group]),
            (_, purpose) => Consumer::Action(purpose),
        })
    }

    /// The head of the command that takes the site's value, and the place of that value among its arguments.
    pub(crate) fn consuming_command(&self, site: Site<'t>) -> Option<(Site<'t>, usize)> {
        if let Consumer::Command(head, index) = self.consumer(site)? { Some((head, index)) } else { None }
    }

    /// The declared name of the function that takes the site's value.
    pub(crate) fn consuming_function(&self, site: Site<'t>) -> Option<&'static str> {
        let (head, _) = self.consuming_command(site)?;
        Some(head.command().callee()?.function.name)
    }

    /// Whether the template allows for the site's value being empty: it tests it, or has a fallback for it.
    pub(crate) fn is_tested(&self, site: Site<'t>) -> bool {
        const TESTS: [&str; 14] = [
            "len", "and", "or", "not", "eq", "ne", "default", "empty", "coalesce", "ternary", "all", "any", "kindIs",
            "typeIs",
        ];
        match self.consumer(site) {
            Some(Consumer::Action(Purpose::Block(_))) => true,
            Some(Consumer::Action(Purpose::Variable)) => {
                let is_use = |other: &&Site<'t>| {
                    other
                        .declaration
                        .is_some_and(|index| std::ptr::eq(self.declarations[index].pipeline, site.pipeline))
                };
                let is_test = |other: &Site<'t>| {
                    !matches!(self.consumer(*other), Some(Consumer::Action(Purpose::Variable)))
                        && self.is_tested(*other)
                };
                self.sites.iter().filter(is_use).any(is_test)
            }
            _ => self.consuming_function(site).is_some_and(|name| TESTS.contains(&name)),
        }
    }
}
