//! Tries the branches of a template that its data did not lead to.

use wadi_reads::Reads;
use wadi_reads::types::SECRET_POINTER;
use wadi_template::{Budget, ExecError, Function, MissingKey, Nature, Options, Probe, States};

use super::{Pass, TemplateRun};
use crate::dialect::reads_store;

/// A read whose path comes from another read takes one more round.
const MAX_ROUNDS: usize = 4;

const ARITHMETIC: &str = "add subtract multiply divide modulo minimum maximum";
const TYPE_TESTS: &str = "kindIs kindOf typeIs typeIsLike typeOf";
const MUTATING: &str = "set unset merge mergeOverwrite mustMerge mustMergeOverwrite mergeMap mergeMapWithOverride";
const OPAQUE: &str = "fail env envOrDefault mustEnv expandenv file fileContents fileRelative packPath plugin writeToFile \
    sockaddr getHostByName executeTemplate tpl bcrypt htpasswd derivePassword nomadVariable nomadVariables \
    nomadNamespace nomadNamespaces";

/// What would fail, and the values that it would fail with.
pub(crate) struct Probed {
    pub(crate) faults: Vec<ExecError>,
    pub(crate) pass: Pass,
}

pub(crate) fn nature(function: &Function) -> Nature {
    let is_among = |names: &str| names.split(' ').any(|name| name == function.name);
    match function.name {
        "secret" => Nature::Reading(&SECRET_POINTER),
        name if name.starts_with("gen") || is_among(OPAQUE) => Nature::Opaque(function.result),
        _ if reads_store(function) => Nature::Reading(function.result),
        _ if is_among(ARITHMETIC) => Nature::Arithmetic,
        _ if is_among(TYPE_TESTS) => Nature::TypeTest,
        _ if is_among(MUTATING) => Nature::Mutating,
        _ => Nature::Pure,
    }
}

/// Where the stores may hold placeholders, whose values say nothing.
pub(crate) fn nature_without_data(function: &Function) -> Nature {
    match nature(function) {
        Nature::Reading(ty) => Nature::Opaque(ty),
        other => other,
    }
}

impl Probed {
    /// A probe of templates that read no store.
    pub(crate) fn alone(probe: Probe<'_>, budget: &mut Budget) -> Self {
        Self::once(probe, false, &mut States::default(), budget)
    }

    /// It fetches for itself, so that nothing that it asks for becomes a part of the run.
    pub(crate) fn in_task(probe: Probe<'_>, run: &TemplateRun, budget: &mut Budget) -> Self {
        let ((host, servers), task, mut states) = (&run.surroundings, &run.task, States::default());
        states.set(host.clone());
        states.set(Reads::new(servers.clone(), task.files.clone(), task.access.clone(), &run.block.destination));
        let mut rounds = 0;
        loop {
            let mut probed = Self::once(probe, run.block.error_on_missing_key, &mut states, budget);
            let reads = states.get::<Reads>();
            rounds += 1;
            if rounds == MAX_ROUNDS || budget.remaining() == 0 || !reads.fetch() {
                if !probed.faults.is_empty() {
                    probed.pass.reads = [&run.last.reads, reads.asked()].concat();
                }
                return probed;
            }
            reads.start_pass();
        }
    }

    fn once(probe: Probe<'_>, error_on_missing_key: bool, states: &mut States, budget: &mut Budget) -> Self {
        let missing_key = if error_on_missing_key { MissingKey::Error } else { MissingKey::Zero };
        let (faults, record) = probe.run(Options { missing_key, trace: false }, states, budget);
        Self { faults, pass: Pass { record, ..Pass::default() } }
    }
}
