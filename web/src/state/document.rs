//! One piece of a person's work: the scenario on show, and the sources of the other two modes.

use std::sync::Arc;

use wadi_scenario::{JOB_FILE, Mode, Scenario, TEMPLATE_FILE, Target};

use crate::examples;
use crate::shared::Shared;

pub(crate) const MODES: [Mode; 3] = [Mode::Template, Mode::Job, Mode::Pack];
/// The file that makes a folder a pack.
pub(crate) const PACK_METADATA: &str = "metadata.hcl";

#[derive(Clone, PartialEq)]
pub(crate) struct Document {
    pub(crate) scenario: Shared<Scenario>,
    /// Each other mode as it was left. The stores and their steps are common to all modes, so these have none.
    pub(crate) parked: Vec<Shared<Scenario>>,
    /// What the work was opened from, such as `the link`. Its identity tells which draft the work belongs to.
    pub(crate) origin: Shared<String>,
    /// The scenario before and after the last edit. Work that has had none is not worth a draft.
    pub(crate) last_edit: Option<[Shared<Scenario>; 2]>,
}

impl Document {
    pub(crate) fn new(scenario: Scenario, origin: &str) -> Self {
        let origin = Shared::new(origin.to_owned());
        Self { scenario: Shared::new(scenario), parked: Vec::new(), origin, last_edit: None }
    }

    /// Empty stores, and in every mode the least that renders.
    pub(crate) fn blank(mode: Mode) -> Self {
        let others = MODES.into_iter().filter(|other| *other != mode);
        let parked = others.map(|other| Shared::new(examples::blank(other))).collect();
        Self { parked, ..Self::new(examples::blank(mode), "a blank start") }
    }

    pub(super) fn changed(&self, change: impl FnOnce(&mut Scenario)) -> Self {
        let mut scenario = Scenario::clone(&self.scenario);
        change(&mut scenario);
        let next = self.showing(scenario);
        Self { last_edit: Some([self.scenario.clone(), next.scenario.clone()]), ..next }
    }

    /// Puts another scenario on show. If that changes the mode, the present sources are parked.
    fn showing(&self, next: Scenario) -> Self {
        let mut parked = self.parked.clone();
        if next.mode != self.scenario.mode {
            parked.retain(|parked| parked.mode != next.mode);
            let mut sources = Scenario { stores: Arc::default(), ..Scenario::clone(&self.scenario) };
            sources.set_steps(Vec::new());
            parked.push(Shared::new(sources));
        }
        Self { scenario: Shared::new(next), parked, ..self.clone() }
    }

    /// Begins new work with another scenario on show.
    pub(super) fn opening(&self, next: Scenario, origin: &str) -> Self {
        Self { origin: Shared::new(origin.to_owned()), last_edit: None, ..self.showing(next) }
    }

    /// Makes the work worth a draft as it is.
    pub(super) fn kept(self) -> Self {
        Self { last_edit: Some([self.scenario.clone(), self.scenario.clone()]), ..self }
    }

    pub(super) fn in_mode(&self, mode: Mode) -> Self {
        let sources = self.parked_in(mode).cloned().unwrap_or_else(|| examples::starter(mode));
        self.showing(self.in_same_cluster(sources))
    }

    /// Another mode's sources with these stores, and with this version of Nomad unless they name a target.
    fn in_same_cluster(&self, mut sources: Scenario) -> Scenario {
        if sources.target().is_empty() && !Target::of(&self.scenario).is_some_and(Target::is_vault_agent) {
            sources.set_target(self.scenario.target());
        }
        sources.with_stores_of(&self.scenario)
    }

    fn parked_in(&self, mode: Mode) -> Option<&Scenario> {
        self.parked.iter().map(|parked| &**parked).find(|parked| parked.mode == mode)
    }

    /// Moves a jobspec that was pasted as the template to where it belongs. If a job is there, this is new work.
    pub(super) fn with_template_as_job(&self) -> Self {
        let jobspec = self.scenario.files.get(TEMPLATE_FILE).cloned().unwrap_or_default();
        let job = Scenario { mode: Mode::Job, files: [(JOB_FILE.to_owned(), jobspec)].into(), ..Scenario::default() };
        let job = self.in_same_cluster(job);
        let emptied = self.changed(|template| template.files.extend(examples::starter(Mode::Template).files));
        match self.parked_in(Mode::Job).filter(|earlier| !examples::is_untouched(earlier)) {
            Some(_) => emptied.opening(job, "a pasted jobspec").kept(),
            None => emptied.showing(job).kept(),
        }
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
    required_file(scenario.mode).or_else(pack_template).or_else(|| names().next()).unwrap_or(PACK_METADATA)
}
