//! Runs a parsed template.

mod call;
mod coverage;
mod error;
mod evaluate;
mod field;
mod probe;
mod record;
mod variables;
mod walk;

pub use coverage::Coverage;
pub use error::{ExecError, Fault};
pub(crate) use field::Member;
pub use probe::{Nature, Probe};
use record::OriginId;
pub use record::{Note, Origin, Record, Write};
use variables::Variables;

use crate::function::Runtime;
use crate::limits::deeper;
use crate::strconv::quote;
use crate::syntax::{Spot, Template};
use crate::{Budget, CallError, CallResult, Limit, Span, States, Templates, Value};

/// What a field gives when the map lacks that key: Go's `missingkey` option.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum MissingKey {
    #[default]
    NoValue,
    Zero,
    Error,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    pub missing_key: MissingKey,
    /// Whether to record which node wrote which bytes, and from what.
    pub trace: bool,
}

/// What one run of a template left behind.
#[derive(Default)]
pub struct Execution {
    /// After an error, what was written up to it.
    pub output: Vec<u8>,
    pub error: Option<Box<ExecError>>,
    pub record: Record,
}

type Evaluated<T = Slot> = Result<T, Box<ExecError>>;

/// A value on its way through a template.
#[derive(Clone, Default)]
struct Slot {
    value: Value,
    /// It came out of an `interface {}`, which Go names in errors instead of the type inside.
    boxed: bool,
    origin: OriginId,
}

impl From<Value> for Slot {
    #[inline]
    fn from(value: Value) -> Self {
        Self { value, boxed: false, origin: OriginId::NONE }
    }
}

impl Slot {
    fn type_name(&self) -> &'static str {
        let is_any = self.boxed && !self.value.ty().is_some_and(|ty| ty.is_interface());
        if is_any { crate::types::ANY.name } else { self.value.type_name() }
    }
}

pub(crate) struct Machine<'t, 'h> {
    templates: &'t Templates,
    /// The template that is running.
    template: &'t Template,
    /// The node that Go would blame now: the last one that it began to evaluate.
    spot: Spot<'t>,
    options: Options,
    states: &'h mut States,
    budget: Budget,
    variables: Variables,
    /// Levels of evaluation that use the host's stack.
    depth: usize,
    output: Vec<u8>,
    record: Record,
}

impl<'t, 'h> Machine<'t, 'h> {
    pub(crate) fn execute(
        templates: &'t Templates,
        template: &'t Template,
        data: Value,
        options: Options,
        states: &'h mut States,
        budget: &mut Budget,
    ) -> Execution {
        Self::new(templates, template, options, states, budget).finish(data, budget)
    }

    fn new(
        templates: &'t Templates,
        template: &'t Template,
        options: Options,
        states: &'h mut States,
        budget: &Budget,
    ) -> Self {
        Self {
            templates,
            template,
            spot: Spot::Plain(&Span { start: 0, end: 0 }),
            options,
            states,
            budget: budget.clone(),
            variables: Variables::new(templates.numbering.variables.len()),
            depth: 0,
            output: Vec::with_capacity(template.source.text.len()),
            record: Record::new(templates.numbering.nodes),
        }
    }

    fn finish(mut self, data: Value, budget: &mut Budget) -> Execution {
        let error = self.run(self.template, data.into()).err();
        *budget = self.budget;
        Execution { output: self.output, error, record: self.record }
    }

    /// An error that Go reports at the current spot, and whose cause is at `span`.
    #[cold]
    fn fail(&self, fault: Fault, span: Span) -> Box<ExecError> {
        Box::new(ExecError::new(fault, span, self.spot, self.template))
    }

    #[cold]
    fn exceed(&self, limit: Limit) -> Box<ExecError> {
        self.fail(Fault::Limit(limit), self.spot.span())
    }

    #[inline]
    fn spend(&mut self, steps: usize) -> Evaluated<()> {
        self.budget.spend(steps as u64).map_err(|limit| self.exceed(limit))
    }

    fn text(&self, span: Span) -> &'t str {
        span.of(&self.template.source.text)
    }

    fn spelling(&self, spot: Spot<'_>) -> String {
        spot.spelling(&self.template.source.text)
    }
}

impl Runtime for Machine<'_, '_> {
    fn states(&mut self) -> &mut States {
        self.states
    }

    fn budget(&mut self) -> &mut Budget {
        &mut self.budget
    }

    fn execute_template(&mut self, name: &[u8], data: Value) -> CallResult {
        let Some(template) = self.templates.get(name) else {
            let (name, root) = (quote(name), quote(&self.template.source.name));
            return Err(format!("template: no template {name} associated with template {root}").into());
        };
        let caller = (self.template, self.spot, self.options, self.depth);
        self.depth = deeper(self.depth)?;
        // Its text goes into a value, not into the output that a trace describes.
        self.options.trace = false;
        let start = self.output.len();
        let outcome = self.run(template, data.into());
        (self.template, self.spot, self.options, self.depth) = caller;
        let output = self.output.split_off(start);
        outcome.map(|()| output.into()).map_err(|error| inner_error(*error))
    }

    fn execute_in(&mut self, templates: &Templates, name: &str, data: Value) -> CallResult {
        let Some(template) = templates.get(name) else { return Ok("".into()) };
        let options = Options { trace: false, ..self.options };
        let inner = Machine::new(templates, template, options, self.states, &self.budget);
        let run = Machine { depth: deeper(self.depth)?, ..inner }.finish(data, &mut self.budget);
        run.error.map_or(Ok(run.output.into()), |error| Err(inner_error(*error)))
    }
}

/// The error of a template that a function ran. Wadi's own errors pass through as they are.
fn inner_error(error: ExecError) -> CallError {
    match error.fault {
        Fault::Limit(limit) => limit.into(),
        Fault::Call { error: cause @ (CallError::MockMissing { .. } | CallError::EngineIncomplete), .. } => cause,
        _ => error.to_string().into(),
    }
}
