//! Template mode: `main.tpl` as the one template of a fixed task.

use std::cell::LazyCell;
use std::rc::Rc;

use wadi_jobspec::Job;
use wadi_reads::Access;
use wadi_scenario::{Fix, PatchOperation, Placement, Report, TEMPLATE_FILE};
use wadi_template::Budget;

use crate::checks;
use crate::session::{Session, refusal};
use crate::source::MappedText;
use crate::task::{self, Task, TemplateBlock, Variables};

pub(crate) fn render(session: &mut Session<'_>) -> Report {
    let (scenario, options) = (session.scenario, &session.scenario.options);
    let Some(text) = scenario.files.get(TEMPLATE_FILE) else {
        return refusal(checks::scenario::missing_file(scenario, TEMPLATE_FILE));
    };
    let others = scenario.files.iter().filter(|(name, _)| *name != TEMPLATE_FILE);
    let (placement, added) = (scenario.placement.clone(), scenario.env.clone());
    let task = Rc::new(Task {
        env: LazyCell::new(Box::new(move || example_environment(&placement, &added).unwrap_or(added))),
        access: Access::default(),
        files: Rc::new(others.map(|(name, text)| (name.trim_start_matches('/').to_owned(), text.into())).collect()),
        grant_vault: None,
    });
    let set = |option: &str, text: &str| PatchOperation::Add { path: format!("/options/{option}"), value: text.into() };
    let template = TemplateBlock {
        left_delimiter: options.left_delimiter.clone(),
        right_delimiter: options.right_delimiter.clone(),
        error_on_missing_key: options.error_on_missing_key,
        env: options.env,
        other_delimiters: Some(Fix {
            title: "Use `[[` and `]]` as delimiters".into(),
            edits: Vec::new(),
            patch: vec![set("left_delimiter", "[["), set("right_delimiter", "]]")],
        }),
        ..TemplateBlock::new(MappedText::file(TEMPLATE_FILE, text), "/local/out".into(), "out".into())
    };
    let mut report = Report::default();
    let rendering = session.render_template(&task, template);
    task::add_to_report(&mut report, [("app/main".to_owned(), rendering)]);
    report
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
