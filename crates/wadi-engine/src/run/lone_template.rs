//! Template mode: `main.tpl` as the one template of a fixed task, or of Vault Agent.

use std::rc::Rc;

use wadi_jobspec::Job;
use wadi_reads::Access;
use wadi_scenario::{Placement, Scenario, TEMPLATE_FILE, Target};
use wadi_template::Budget;

use super::template::{Runner, TaskContext, TemplateBlock, TemplateRun};
use crate::dialect::{Variables, vault_agent};
use crate::source::MappedText;

pub(super) fn run(runner: &mut Runner<'_>, scenario: &Scenario, text: &str) -> TemplateRun {
    let others = scenario.files.iter().filter(|(name, _)| *name != TEMPLATE_FILE);
    let files = others.map(|(name, text)| (name.trim_start_matches('/').to_owned(), text.into())).collect();
    let (placement, added) = (scenario.placement.clone(), scenario.env.clone());
    let (target, has_task) = (runner.dialect.target, runner.dialect.has_tasks());
    let env = move || match has_task {
        true => example_environment(target, &placement, &added).unwrap_or(added),
        false => agent_environment(added),
    };
    let task = TaskContext::new(env, Access::default(), Rc::new(files));
    let block = TemplateBlock {
        left_delimiter: scenario.options.left_delimiter.clone(),
        right_delimiter: scenario.options.right_delimiter.clone(),
        error_on_missing_key: scenario.options.error_on_missing_key,
        env: scenario.options.env && has_task,
        ..TemplateBlock::new(MappedText::file(TEMPLATE_FILE, text), "/local/out".into(), "out".into())
    };
    runner.run(&task, block)
}

fn agent_environment(mut own: Variables) -> Variables {
    for (name, value) in vault_agent::VARIABLES {
        own.entry(name.into()).or_insert_with(|| value.into());
    }
    own
}

fn example_environment(target: Target, placement: &Placement, added: &Variables) -> Option<Variables> {
    let job = Job::example().on(target);
    let placement = job.place(placement);
    let allocation = job.allocations(&placement).next()?;
    let task = allocation.group.tasks.first()?;
    let folders = allocation.folders(task).as_seen();
    let environment = allocation.environment(task, &folders, added, &Variables::new(), &mut Budget::default()).ok()?;
    Some(environment.for_templates())
}
