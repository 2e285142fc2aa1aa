//! Template mode: `main.tpl` as the one template of a fixed task.

use std::rc::Rc;

use wadi_jobspec::Job;
use wadi_reads::Access;
use wadi_scenario::{Placement, Scenario, TEMPLATE_FILE};
use wadi_template::Budget;

use super::template::{Runner, TaskContext, TemplateBlock, TemplateRun};
use crate::dialect::Variables;
use crate::source::MappedText;

pub(super) fn run(runner: &mut Runner<'_>, scenario: &Scenario, text: &str) -> TemplateRun {
    let others = scenario.files.iter().filter(|(name, _)| *name != TEMPLATE_FILE);
    let files = others.map(|(name, text)| (name.trim_start_matches('/').to_owned(), text.into())).collect();
    let (placement, added) = (scenario.placement.clone(), scenario.env.clone());
    let env = move || example_environment(&placement, &added).unwrap_or(added);
    let task = TaskContext::new(env, Access::default(), Rc::new(files));
    let block = TemplateBlock {
        left_delimiter: scenario.options.left_delimiter.clone(),
        right_delimiter: scenario.options.right_delimiter.clone(),
        error_on_missing_key: scenario.options.error_on_missing_key,
        env: scenario.options.env,
        ..TemplateBlock::new(MappedText::file(TEMPLATE_FILE, text), "/local/out".into(), "out".into())
    };
    runner.run(&task, block)
}

fn example_environment(placement: &Placement, added: &Variables) -> Option<Variables> {
    let job = Job::example();
    let placement = job.place(placement);
    let allocation = job.allocations(&placement).next()?;
    let task = allocation.group.tasks.first()?;
    let folders = allocation.folders(task).as_seen();
    let environment = allocation.environment(task, &folders, added, &Variables::new(), &mut Budget::default()).ok()?;
    Some(environment.for_templates())
}
