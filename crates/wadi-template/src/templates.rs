use std::collections::BTreeMap;
use std::rc::Rc;

use crate::exec::{Execution, Machine, Options};
use crate::syntax::{Delimiters, FunctionLookup, ParseError, Parser, Source, Template};
use crate::{Budget, States, Value};

/// Templates that can call each other.
#[derive(Default)]
pub struct Templates {
    /// By the number of their name. A name that is only called has none.
    defined: Vec<Option<Template>>,
    pub(crate) numbering: Numbering,
}

/// Names and nodes get numbers while they are parsed, so that execution looks nothing up by string.
#[derive(Default)]
pub(crate) struct Numbering {
    pub(crate) templates: BTreeMap<Vec<u8>, usize>,
    pub(crate) variables: BTreeMap<Vec<u8>, usize>,
    pub(crate) nodes: usize,
}

/// The number of a name in `names`, which gives the next one to a new name.
pub(crate) fn number_of(names: &mut BTreeMap<Vec<u8>, usize>, name: &[u8]) -> usize {
    names.get(name).copied().unwrap_or_else(|| {
        names.insert(name.to_vec(), names.len());
        names.len() - 1
    })
}

impl Templates {
    /// Adds the template `name` and those that its text defines. They replace earlier ones, unless they are empty.
    pub fn parse(
        &mut self,
        name: &str,
        text: &str,
        delimiters: Delimiters<'_>,
        functions: FunctionLookup<'_>,
    ) -> Result<(), Box<ParseError>> {
        let source = Rc::new(Source { name: name.to_owned(), text: text.to_owned() });
        let parsed = Parser::parse(&source, delimiters, functions, &mut self.numbering)?;
        self.defined.resize_with(self.numbering.templates.len(), || None);
        for (number, template) in parsed {
            if self.defined[number].is_none() || !template.is_empty() {
                self.defined[number] = Some(template);
            }
        }
        Ok(())
    }

    pub fn get(&self, name: impl AsRef<[u8]>) -> Option<&Template> {
        self.numbered(*self.numbering.templates.get(name.as_ref())?)
    }

    pub(crate) fn numbered(&self, number: usize) -> Option<&Template> {
        self.defined.get(number)?.as_ref()
    }

    pub fn iter(&self) -> impl Iterator<Item = &Template> {
        self.defined.iter().flatten()
    }

    /// How many operands the set has. A run's record takes room for each.
    pub fn node_count(&self) -> usize {
        self.numbering.nodes
    }

    /// Runs the template `name` on `data`. A name that was never parsed gives no output.
    pub fn execute(
        &self,
        name: &str,
        data: Value,
        options: Options,
        states: &mut States,
        budget: &mut Budget,
    ) -> Execution {
        let Some(template) = self.get(name) else { return Execution::default() };
        Machine::execute(self, template, data, options, states, budget)
    }
}
