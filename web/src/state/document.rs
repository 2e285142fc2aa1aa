//! All of a person's work: the scenario on show, and the sources of the other two modes.

use std::sync::Arc;

use wadi_scenario::{JOB_FILE, Mode, Scenario, TEMPLATE_FILE};

use crate::examples;
use crate::shared::Shared;

#[derive(Clone, PartialEq)]
pub(crate) struct Document {
    pub(crate) scenario: Shared<Scenario>,
    /// Each other mode as it was left. The stores are common to all modes, so these have none.
    pub(crate) parked: Vec<Shared<Scenario>>,
    /// What this work began as. Its identity tells which draft the work belongs to.
    pub(crate) opened: Shared<Scenario>,
}

impl From<Scenario> for Document {
    fn from(scenario: Scenario) -> Self {
        let scenario = Shared::new(scenario);
        Self { opened: scenario.clone(), scenario, parked: Vec::new() }
    }
}

impl Document {
    pub(super) fn changed(&self, change: impl FnOnce(&mut Scenario)) -> Self {
        let mut scenario = Scenario::clone(&self.scenario);
        change(&mut scenario);
        self.showing(scenario)
    }

    /// Puts another scenario on show. If that changes the mode, the present sources are parked.
    pub(super) fn showing(&self, next: Scenario) -> Self {
        let mut parked = self.parked.clone();
        if next.mode != self.scenario.mode {
            parked.retain(|parked| parked.mode != next.mode);
            parked.push(Shared::new(Scenario { stores: Arc::default(), ..Scenario::clone(&self.scenario) }));
        }
        Self { scenario: Shared::new(next), parked, opened: self.opened.clone() }
    }

    /// Begins new work with another scenario on show.
    pub(super) fn opening(&self, next: Scenario) -> Self {
        let next = self.showing(next);
        Self { opened: next.scenario.clone(), ..next }
    }

    pub(super) fn in_mode(&self, mode: Mode) -> Self {
        let shown = &self.scenario;
        let sources = match self.parked.iter().chain([shown]).find(|scenario| scenario.mode == mode) {
            Some(earlier) => Scenario::clone(earlier),
            None => {
                Scenario { mode, files: examples::starter_files(mode), env: shown.env.clone(), ..Scenario::default() }
            }
        };
        self.showing(Scenario { stores: shown.stores.clone(), ..sources })
    }

    /// Moves a jobspec that was pasted as the template to where it belongs.
    pub(super) fn with_template_as_job(&self) -> Self {
        let jobspec = self.scenario.files.get(TEMPLATE_FILE).cloned().unwrap_or_default();
        self.changed(|template| template.files.extend(examples::starter_files(Mode::Template)))
            .in_mode(Mode::Job)
            .changed(|job| drop(job.files.insert(JOB_FILE.to_owned(), jobspec)))
    }
}

pub(crate) fn mode_name(mode: Mode) -> &'static str {
    match mode {
        Mode::Template => "Template",
        Mode::Job => "Job",
        Mode::Pack => "Pack",
    }
}

/// The file that a mode renders, which therefore keeps its name.
pub(crate) fn required_file(mode: Mode) -> Option<&'static str> {
    match mode {
        Mode::Template => Some(TEMPLATE_FILE),
        Mode::Job => Some(JOB_FILE),
        Mode::Pack => None,
    }
}

/// The file to show first.
pub(crate) fn main_file(scenario: &Scenario) -> &str {
    let names = || scenario.files.keys().map(String::as_str);
    let pack_template = || names().find(|name| name.starts_with("templates/") && name.ends_with(".nomad.tpl"));
    required_file(scenario.mode).or_else(pack_template).or_else(|| names().next()).unwrap_or("metadata.hcl")
}
