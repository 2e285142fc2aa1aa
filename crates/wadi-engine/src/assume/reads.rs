//! The entries that would give every read something to find.

use wadi_reads::{Dependency, Read};
use wadi_scenario::{PatchOperation, Scenario};
use wadi_stores::Health;

use crate::explain::Effort;
use crate::explain::problem::Explainer;
use crate::explain::template::view::{BlockOrigin, Outline, PassView, WrittenTemplate, placeholder};
use crate::run::Evaluation;
use crate::source::Locator;

/// Working out a placeholder's shape takes a pass over the template, so one round makes no more than this many.
const MAX_PER_ROUND: usize = 300;

pub(super) fn lacking(scenario: &Scenario, evaluation: &Evaluation) -> Vec<PatchOperation> {
    let explainer = Explainer { scenario, locator: &Locator::new(&scenario.files), effort: &Effort::for_dry_run() };
    let (mut particular, mut plain) = (Vec::new(), Vec::new());
    for run in evaluation.task_templates().into_iter().map(|template| template.run) {
        let (template, outline) =
            (WrittenTemplate::of_task(explainer, run, BlockOrigin::Options), Outline::new(&run.templates));
        let view = PassView { template, outline: &outline, templates: &run.templates, pass: run.best_informed() };
        let room = MAX_PER_ROUND.saturating_sub(particular.len() + plain.len());
        for read in view.pass.reads.iter().filter(|read| is_in_vain(view, read)).take(room) {
            let entry = placeholder::entry(view, read);
            let tells_little =
                placeholder::is_plain_text(&entry) || matches!(*read.dependency, Dependency::VaultList { .. });
            if tells_little { &mut plain } else { &mut particular }.extend(entry);
        }
    }
    // Of two placeholders for one key or mount, the first is used, so those that were shaped by a use go first.
    particular.extend(plain);
    particular
}

fn is_in_vain(view: PassView<'_>, read: &Read) -> bool {
    if view.problem(read).is_some() {
        return true;
    }
    let services = &view.template.scenario().stores.consul.services;
    match &*read.dependency {
        // Consul lists itself.
        Dependency::Services(_) => services.is_empty(),
        _ if read.value.is_true() || !view.entries(read).is_empty() || !view.pass.is_informed() => false,
        // Someone has said that these instances are unhealthy.
        Dependency::Health(query) if query.filters == ["passing"] => {
            services.iter().all(|service| service.name != query.name || service.status == Health::Passing)
        }
        _ => true,
    }
}
