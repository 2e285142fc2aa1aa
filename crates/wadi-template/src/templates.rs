use std::rc::Rc;

use fnv::FnvHashMap;

use crate::exec::{Execution, Machine, Options};
use crate::syntax::{Delimiters, FunctionLookup, ParseError, Parser, Source, Template};
use crate::{Budget, States, Str, Value};

/// Templates that can call each other.
#[derive(Default)]
pub struct Templates {
    /// By the number of their name. A name that is only called has none.
    defined: Vec<Option<Template>>,
    pub(crate) numbering: Numbering,
    pub(crate) language: Language,
}

/// What an older Go lacks. The default is the newest, which lacks nothing.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Language {
    pub lacks_else_with: bool,
    pub lacks_range_over_integer: bool,
}

/// Names and nodes get numbers while they are parsed, so that execution looks nothing up by string.
#[derive(Default)]
pub(crate) struct Numbering {
    pub(crate) templates: Numbers,
    pub(crate) variables: Numbers,
    pub(crate) nodes: usize,
}

#[derive(Default)]
pub(crate) struct Numbers(FnvHashMap<Str, usize>);

impl Numbers {
    /// The number of a name. A new name gets the next one.
    pub(crate) fn of(&mut self, name: &[u8]) -> usize {
        let next = self.len();
        *self.0.entry(name.into()).or_insert(next)
    }

    pub(crate) fn len(&self) -> usize {
        self.0.len()
    }
}

impl Templates {
    pub fn in_language(language: Language) -> Self {
        Self { language, ..Self::default() }
    }

    /// Adds the template `name` and those that its text defines. They replace earlier ones, unless they are empty.
    #[inline(never)]
    pub fn parse(
        &mut self,
        name: &str,
        text: &str,
        delimiters: Delimiters<'_>,
        functions: FunctionLookup<'_>,
    ) -> Result<(), Box<ParseError>> {
        let source = Rc::new(Source { name: name.to_owned(), text: text.to_owned() });
        let parsed = Parser::parse(&source, delimiters, functions, self.language, &mut self.numbering)?;
        self.defined.resize_with(self.numbering.templates.len(), || None);
        for (number, template) in parsed {
            if self.defined[number].is_none() || !template.is_empty() {
                self.defined[number] = Some(template);
            }
        }
        Ok(())
    }

    pub fn get(&self, name: impl AsRef<[u8]>) -> Option<&Template> {
        self.numbered(*self.numbering.templates.0.get(&name.as_ref().into())?)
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
