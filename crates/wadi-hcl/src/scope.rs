//! What an expression can see, and how much work is left to it.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;

use wadi_template::Budget;

use crate::limits::{DEPTH, STEPS, TEMPLATE_STEPS_PER_STEP};
use crate::{Error, Library, Result, Span, Value};

/// The variables, functions and files in reach. Scopes derived from one another share one budget of work.
#[derive(Clone, Default)]
pub struct Scope<'a> {
    innermost: Option<Rc<Binding>>,
    pub(crate) library: Option<Library>,
    /// The only functions of the library that may be called, if not all.
    only: Option<&'static [&'static str]>,
    pub(crate) keeps_unknown_names: bool,
    pub(crate) files: Option<&'a BTreeMap<String, String>>,
    usage: Rc<Usage>,
}

struct Binding {
    name: Rc<str>,
    value: Value,
    outer: Option<Rc<Binding>>,
}

#[derive(Default)]
struct Usage {
    budget: RefCell<Budget>,
    random_draws: Cell<u64>,
}

impl<'a> Scope<'a> {
    /// A scope for constants: no variables, no functions, and a JSON string is not a template.
    pub fn new() -> Self {
        Self::default()
    }

    /// A scope for constants that continues on what is left of a budget.
    pub fn on_budget(budget: Budget) -> Self {
        Self { usage: Rc::new(Usage { budget: budget.into(), ..Usage::default() }), ..Self::default() }
    }

    /// Lends the budget to work that is counted elsewhere.
    pub fn use_budget<T>(&self, work: impl FnOnce(&mut Budget) -> T) -> T {
        work(&mut self.usage.budget.borrow_mut())
    }

    /// With the functions of a jobspec. Those that use the file system refuse until [`Self::with_files`].
    pub fn with_functions(&self) -> Self {
        self.with_library(Library::Jobspec)
    }

    pub fn with_library(&self, library: Library) -> Self {
        Self { library: Some(library), ..self.clone() }
    }

    /// With only those of a jobspec's functions that have one of these names.
    pub fn with_only_functions(&self, names: &'static [&'static str]) -> Self {
        Self { only: Some(names), ..self.with_functions() }
    }

    pub(crate) fn allows_function(&self, name: &str) -> bool {
        self.only.is_none_or(|names| names.contains(&name))
    }

    /// With the files, by relative path, that lie in the working folder.
    pub fn with_files(&self, files: &'a BTreeMap<String, String>) -> Self {
        Self { files: Some(files), ..self.clone() }
    }

    /// With Nomad's rule that an unknown name such as `${NOMAD_ALLOC_DIR}` stands for its own text.
    pub fn keeping_unknown_names(&self) -> Self {
        Self { keeps_unknown_names: true, ..self.clone() }
    }

    /// With one more variable.
    pub fn with(&self, name: impl Into<Rc<str>>, value: Value) -> Self {
        let binding = Binding { name: name.into(), value, outer: self.innermost.clone() };
        Self { innermost: Some(Rc::new(binding)), ..self.clone() }
    }

    pub(crate) fn variables(&self) -> impl Iterator<Item = (&str, &Value)> {
        std::iter::successors(self.innermost.as_deref(), |binding| binding.outer.as_deref())
            .map(|binding| (&*binding.name, &binding.value))
    }

    pub fn variable_names(&self) -> impl Iterator<Item = &str> {
        self.variables().map(|(name, _)| name)
    }

    pub(crate) fn is_for_constants(&self) -> bool {
        self.innermost.is_none() && self.library.is_none()
    }

    /// Counts work done for the text at `span`.
    pub fn spend(&self, steps: usize, span: &Span) -> Result<()> {
        let cost = (steps as u64).saturating_mul(TEMPLATE_STEPS_PER_STEP);
        self.use_budget(|budget| budget.spend(cost)).map_err(|limit| Error::past(limit, span))
    }

    /// Counts a walk over `value`.
    pub fn spend_on(&self, value: &Value, span: &Span) -> Result<()> {
        self.spend(value.weight(), span)
    }

    /// Refuses a new value that would be too costly to walk.
    pub(crate) fn admit(&self, value: Value, span: &Span) -> Result<Value> {
        let size = value.size();
        if size.depth > DEPTH {
            Err(Error::too_deep(span))
        } else if size.weight > STEPS || value.as_number().is_some_and(|number| !number.is_within_limits()) {
            Err(Error::limit(span, "This value is too large."))
        } else {
            Ok(value)
        }
    }

    /// A number that no earlier call gave, to seed what the real tool leaves to chance.
    pub(crate) fn next_seed(&self) -> u64 {
        self.usage.random_draws.replace(self.usage.random_draws.get() + 1)
    }
}
