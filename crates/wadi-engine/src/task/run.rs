//! Nomad's passes: the first with nothing fetched, then again until nothing is missing.

use std::collections::BTreeMap;
use std::rc::Rc;

use wadi_reads::{Problem, Read, ReadState, Reads};
use wadi_template::limits::MAX_STEPS;
use wadi_template::{
    Budget, CallError, ExecError, Execution, Fault, MissingKey, Options, ParseError, Record, States, Templates, Value,
};

use super::client::Client;
use super::{Task, TemplateBlock};
use crate::library;
use crate::session::{Purpose, Session};

pub(crate) const MAX_PASSES: usize = 100;
/// Nomad stops at an error. Going on is only for explaining it, and gets this many steps.
const AFTER_ERROR_STEPS: u64 = MAX_STEPS / 10;
/// An assist shows this much of each pass's output.
pub(crate) const KEPT_OUTPUT: usize = 20_000;

#[derive(Default)]
pub(crate) struct Pass {
    pub(crate) output: Vec<u8>,
    pub(crate) error: Option<Box<ExecError>>,
    pub(crate) record: Record,
    pub(crate) reads: Vec<Read>,
}

impl Pass {
    /// Whether it had all the data that it asked for.
    pub(crate) fn is_informed(&self) -> bool {
        self.reads.iter().all(|read| read.state == ReadState::Received)
    }
}

pub(crate) enum Ending {
    Unparsed(Box<ParseError>),
    /// The last pass has an error, which Nomad words so once it has taken secrets out.
    Failed {
        redacted: String,
    },
    Rendered,
    /// Some read of the last pass will never get its data.
    Starved,
    /// Every pass asks for something new.
    Unsettled,
}

/// Everything that happened to one template.
pub(crate) struct Run {
    pub(crate) templates: Rc<Templates>,
    pub(crate) ending: Ending,
    /// Only for an assist.
    pub(crate) earlier: Vec<Pass>,
    pub(crate) last: Pass,
    /// Where the last pass failed while it still waited for data: what a later one would have done.
    pub(crate) later: Option<Pass>,
    pub(crate) reads: Reads,
    /// The files of `writeToFile`.
    pub(crate) written: BTreeMap<String, Vec<u8>>,
}

struct Runner<'a, 's> {
    session: &'a Session<'s>,
    templates: &'a Templates,
    options: Options,
    /// Holds the [`Reads`] and the [`Client`], which outlast a pass.
    states: States,
}

impl Runner<'_, '_> {
    fn reads(&mut self) -> &mut Reads {
        self.states.get()
    }

    fn pass(&mut self, budget: &mut Budget) -> Pass {
        self.states.start_afresh();
        self.states.set(self.session.host.clone());
        self.reads().start_pass();
        let Execution { output, error, record } =
            self.templates.execute("", Value::Nil, self.options, &mut self.states, budget);
        Pass { output, error, record, reads: Vec::new() }
    }

    /// Adds its reads to the pass that has just run.
    fn keep(&mut self, pass: Pass) -> Pass {
        Pass { reads: self.reads().asked().to_vec(), ..pass }
    }

    /// Runs passes until one is the last. For an assist, what the others asked for and wrote goes to `earlier`.
    fn settle(&mut self, budget: &mut Budget, earlier: &mut Vec<Pass>) -> (Pass, Ending) {
        let mut number = 0;
        loop {
            number += 1;
            let pass = self.pass(budget);
            let ending = match &pass.error {
                Some(error) => Ending::Failed { redacted: self.reads().redact(&error.to_string()) },
                None if self.reads().is_complete() => Ending::Rendered,
                None if !self.reads().fetch() => Ending::Starved,
                None if number == MAX_PASSES => Ending::Unsettled,
                None if self.session.purpose == Purpose::Assist => {
                    let output = opening(&pass.output, KEPT_OUTPUT).into();
                    earlier.push(self.keep(Pass { output, ..Pass::default() }));
                    continue;
                }
                None => continue,
            };
            return (self.keep(pass), ending);
        }
    }

    /// The passes that Nomad would have gone on to, had it not stopped at an error.
    #[inline(never)]
    fn go_on(&mut self, whole: &mut Budget) -> Option<Pass> {
        // Half of what is left, so that the templates after this one always get to run.
        let allowance = AFTER_ERROR_STEPS.min(whole.remaining() / 2);
        let (mut budget, mut latest) = (Budget::new(allowance), None);
        for _ in 0..MAX_PASSES {
            if self.reads().is_complete() || !self.reads().fetch() {
                break;
            }
            let pass = self.pass(&mut budget);
            latest = Some(self.keep(pass));
        }
        whole.spend(allowance - budget.remaining()).ok()?;
        latest
    }
}

impl Run {
    pub(crate) fn new(session: &mut Session<'_>, task: &Rc<Task>, template: &TemplateBlock) -> Self {
        let (scenario, assists) = (session.scenario, session.purpose == Purpose::Assist);
        let mut templates = Templates::default();
        let functions = |name: &str| library::find_allowed(name, scenario.options.function_denylist.as_deref());
        if let Err(error) = templates.parse("", &template.source.text, template.delimiters(), &functions) {
            let (earlier, last, later, reads, written) = Default::default();
            return Self {
                templates: templates.into(),
                ending: Ending::Unparsed(error),
                earlier,
                last,
                later,
                reads,
                written,
            };
        }
        let mut budget = session.budget.clone();
        let mut states = States::default();
        states.set(Reads::new(session.servers.clone(), task.files.clone(), task.access.clone(), &template.destination));
        states.set(Client { task: Some(task.clone()), plugins: session.plugins.clone(), written: BTreeMap::new() });
        let mut runner = Runner {
            session,
            templates: &templates,
            options: Options {
                missing_key: if template.error_on_missing_key { MissingKey::Error } else { MissingKey::Zero },
                trace: assists || template.env || crate::checks::output_format::is_checked(&template.destination),
            },
            states,
        };
        let mut earlier = Vec::new();
        let (last, ending) = runner.settle(&mut budget, &mut earlier);
        let written = std::mem::take(&mut runner.states.get::<Client>().written);
        let later = last.error.as_ref().filter(|error| !is_wadis_own(error)).and_then(|_| runner.go_on(&mut budget));
        let reads = runner.states.take();
        session.budget = budget;
        Self { templates: templates.into(), ending, earlier, last, later, reads, written }
    }

    /// The pass that knew the most.
    pub(crate) fn best_informed(&self) -> &Pass {
        self.later.as_ref().unwrap_or(&self.last)
    }

    /// The reads of a pass that will never get their data.
    pub(crate) fn starved<'a>(&'a self, pass: &'a Pass) -> impl Iterator<Item = (&'a Read, &'a Problem)> {
        pass.reads.iter().filter_map(|read| Some((read, self.reads.problem(read)?)))
    }
}

/// Whether the error is one that Nomad would not have: a limit of Wadi's, or something that it lacks.
pub(crate) fn is_wadis_own(error: &ExecError) -> bool {
    matches!(
        error.fault,
        Fault::Limit(_) | Fault::Call { error: CallError::MockMissing { .. } | CallError::EngineIncomplete, .. }
    )
}

/// At most the first `length` bytes of an output, cut between characters so that text stays text.
pub(crate) fn opening(output: &[u8], length: usize) -> &[u8] {
    let is_boundary = |end: &usize| output.get(*end).is_none_or(|byte| byte & 0xc0 != 0x80);
    &output[..(length.saturating_sub(3)..=length).rfind(is_boundary).unwrap_or(length).min(output.len())]
}
