//! One evaluation of a scenario, and what all its templates share.

use std::collections::BTreeMap;
use std::rc::Rc;

use wadi_functions::Host;
use wadi_reads::Servers;
use wadi_scenario::{Diagnostic, Mode, Report, Scenario, Severity, Status};
use wadi_template::{Budget, CycleGuard};

use crate::source::Locator;
use crate::task::{Run, Task, TemplateBlock};
use crate::{checks, template_mode};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Purpose {
    Render,
    /// Traces every pass and keeps every run, but looks for no problems.
    Assist,
}

pub(crate) struct Session<'s> {
    pub(crate) scenario: &'s Scenario,
    pub(crate) purpose: Purpose,
    pub(crate) budget: Budget,
    pub(crate) locator: Locator<'s>,
    pub(crate) servers: Servers,
    pub(crate) plugins: Rc<BTreeMap<String, String>>,
    /// The clock, seed and address that each pass starts from.
    pub(crate) host: Host,
    /// Only for an assist.
    pub(crate) kept: Vec<KeptRun>,
    /// Only for an assist.
    pub(crate) pack: Option<crate::pack::Outcome>,
    /// Last, so that it runs when every value of the session is gone.
    _cycles: CycleGuard,
}

pub(crate) struct KeptRun {
    pub(crate) task: Rc<Task>,
    pub(crate) template: TemplateBlock,
    pub(crate) run: Run,
    /// In pack mode, the rendered jobspec that holds the template.
    pub(crate) job: Option<String>,
}

impl<'s> Session<'s> {
    pub(crate) fn new(scenario: &'s Scenario, purpose: Purpose, budget: Budget) -> Self {
        let (locator, servers) = (Locator::new(&scenario.files), Servers::new(scenario.stores.clone()));
        Self {
            scenario,
            purpose,
            budget,
            locator,
            servers,
            plugins: scenario.plugins.clone().into(),
            host: Host::default(),
            kept: Vec::new(),
            pack: None,
            _cycles: CycleGuard::default(),
        }
    }

    /// The report, with fixes that have not been tried yet.
    pub(crate) fn evaluate(&mut self) -> Report {
        let scenario = self.scenario;
        let mut report = match Host::new(scenario.clock.as_deref(), scenario.seed) {
            Ok(host) => {
                self.host = host;
                self.host.address.clone_from(&scenario.sockaddr);
                match scenario.mode {
                    Mode::Job | Mode::Pack if !crate::IS_COMPLETE => incomplete(),
                    Mode::Job => crate::job::render(self),
                    Mode::Pack => crate::pack::render(self),
                    Mode::Template => template_mode::render(self),
                }
            }
            Err(reason) => refusal(checks::scenario::bad_clock(&reason)),
        };
        report.diagnostics.extend(checks::scenario::unknown_fields(scenario));
        report.diagnostics.sort_by_key(|diagnostic| diagnostic.severity);
        report
    }
}

/// The report of a scenario that cannot be rendered at all.
pub(crate) fn refusal(mut reason: Diagnostic) -> Report {
    let mut report = Report::default();
    report.status = Status::Invalid;
    report.message = reason.message.clone().or_else(|| Some(reason.title.replace('`', "")));
    reason.severity = Severity::Error;
    report.diagnostics.push(reason);
    report
}

/// The report that makes the page's worker load the complete engine.
pub(crate) fn incomplete() -> Report {
    let mut report = refusal(checks::limits::needs_complete_engine(Default::default()).diagnostic);
    report.status = Status::Unknown;
    report
}
