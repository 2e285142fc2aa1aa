//! Nomad's passes: the first with nothing fetched, then again until nothing is missing.

use wadi_functions::Host;
use wadi_reads::{Read, ReadState, Reads};
use wadi_template::limits::MAX_STEPS;
use wadi_template::{
    Budget, CallError, ExecError, Execution, Fault, Options, ParseError, Record, States, Templates, Value,
};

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

impl From<Execution> for Pass {
    fn from(Execution { output, error, record }: Execution) -> Self {
        Self { output, error, record, reads: Vec::new() }
    }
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
    Unanswered,
    /// Every pass asks for something new.
    Unsettled,
}

/// Runs the passes of one template.
pub(super) struct Passes<'a> {
    pub(super) templates: &'a Templates,
    pub(super) options: Options,
    /// The clock, seed and address that each pass starts from.
    pub(super) host: &'a Host,
    /// Holds the [`Reads`] and the client, which outlast a pass.
    pub(super) states: States,
    /// Where wanted, what the passes before the last asked for and wrote.
    pub(super) earlier: Option<Vec<Pass>>,
}

impl Passes<'_> {
    fn reads(&mut self) -> &mut Reads {
        self.states.get()
    }

    fn pass(&mut self, budget: &mut Budget) -> Pass {
        self.states.start_afresh();
        self.states.set(self.host.clone());
        self.reads().start_pass();
        self.templates.execute("", Value::Nil, self.options, &mut self.states, budget).into()
    }

    /// Adds its reads to the pass that has just run.
    fn keep(&mut self, pass: Pass) -> Pass {
        Pass { reads: self.reads().asked().to_vec(), ..pass }
    }

    /// Runs passes until one is the last.
    pub(super) fn settle(&mut self, budget: &mut Budget) -> (Pass, Ending) {
        let mut number = 0;
        loop {
            number += 1;
            let pass = self.pass(budget);
            let ending = match &pass.error {
                Some(error) => Ending::Failed { redacted: self.reads().redact(&error.to_string()) },
                None if self.reads().is_complete() => Ending::Rendered,
                None if !self.reads().fetch() => Ending::Unanswered,
                None if number == MAX_PASSES => Ending::Unsettled,
                None if self.earlier.is_some() => {
                    let output = opening(&pass.output, KEPT_OUTPUT).into();
                    let kept = self.keep(Pass { output, ..Pass::default() });
                    self.earlier.get_or_insert_default().push(kept);
                    continue;
                }
                None => continue,
            };
            return (self.keep(pass), ending);
        }
    }

    /// The passes that Nomad would have gone on to, had it not stopped at an error.
    #[inline(never)]
    pub(super) fn go_on(&mut self, whole: &mut Budget) -> Option<Pass> {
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

/// Whether the error is one that Nomad would not have: a limit of Wadi's, or something that it lacks.
pub(crate) fn is_wadis_own(error: &ExecError) -> bool {
    matches!(error.fault, Fault::Limit(_) | Fault::Call { error: CallError::MockMissing { .. }, .. })
}

/// At most the first `length` bytes of an output, cut between characters so that text stays text.
pub(crate) fn opening(output: &[u8], length: usize) -> &[u8] {
    let is_boundary = |end: &usize| output.get(*end).is_none_or(|byte| byte & 0xc0 != 0x80);
    &output[..(length.saturating_sub(3)..=length).rfind(is_boundary).unwrap_or(length).min(output.len())]
}
