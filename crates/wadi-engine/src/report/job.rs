//! The report of one job.

use std::collections::BTreeMap;

use wadi_hcl::{Span, Value};
use wadi_jobspec::{Problem, SetBy, Task, TaskFile, Variable};
use wadi_scenario::{
    EnvOrigin, EnvVariable, JobReport, JobVariable, Place, Report, Status, TaskPath, TaskReport, TemplateReport,
};

use super::outputs;
use crate::run::job::{BlockRun, JobRun, Obstacle, TaskRun};

/// Where a span of the jobspec was typed.
type PlaceOf<'a> = &'a dyn Fn(&Span) -> Option<Place>;

pub(super) fn draw(run: &mut JobRun, place: PlaceOf<'_>) -> Report {
    let (mut report, mut described) = (Report::default(), JobReport::default());
    described.variables = run.parsed.variables.iter().map(|variable| describe_variable(variable, place)).collect();
    match &run.parsed.job {
        Ok(job) => {
            outputs::set_result(&mut report, run.result(), &run.dialect);
            (described.id, described.namespace) = (job.id.clone(), job.namespace.clone());
            described.placement = std::mem::take(&mut run.placement);
            described.tasks = run.task_runs().map(|(_, task, run)| describe_task(task, run, place)).collect();
        }
        Err(rejection) => {
            let gave_up = rejection.problems.iter().any(Problem::is_limit);
            report.status = if gave_up { Status::Unknown } else { Status::Invalid };
            report.message = Some(rejection.message.trim_end().to_owned());
        }
    }
    for (task, TaskRun { blocks, stopped, .. }) in described.tasks.iter().zip(&mut run.tasks) {
        let name = format!("{}/{}", task.group, task.task);
        for run in blocks.iter_mut().filter_map(|block| block.run.as_mut()) {
            outputs::add(&mut report, &name, run, stopped.is_none());
        }
    }
    report.job = Some(described);
    report
}

fn describe_variable(variable: &Variable, place: PlaceOf<'_>) -> JobVariable {
    let as_typed = |value: &Value| match value {
        Value::String(text) if variable.takes_text() => text.to_string(),
        _ => value.to_string(),
    };
    JobVariable {
        name: variable.name.clone(),
        type_name: variable.ty.as_ref().map_or_else(|| "any".to_owned(), ToString::to_string),
        description: variable.description.clone(),
        default: variable.default.as_ref().map(as_typed),
        value: variable.value().map(as_typed),
        set_by: variable.set_by().map(|set_by| match set_by {
            SetBy::Default => "default".to_owned(),
            SetBy::VarFile(path) => path.clone(),
            SetBy::Flag => "vars".to_owned(),
        }),
        place: place(&variable.span).unwrap_or_default(),
    }
}

fn describe_task(task: &Task, run: &TaskRun, place: PlaceOf<'_>) -> TaskReport {
    let mut templates: Vec<_> = run.blocks.iter().map(|block| describe_block(block, place)).collect();
    for failure in &run.failures {
        if let Obstacle::Block { block, .. } = failure.obstacle
            && run.blocks[block].run.is_none()
        {
            templates[block].status = failure.result.status();
        }
    }
    TaskReport {
        group: run.group.clone(),
        task: task.name.clone(),
        driver: task.driver.clone(),
        status: run.result().status(),
        place: place(&task.section.block.header).unwrap_or_default(),
        environment: describe_environment(run, &templates, place),
        templates,
    }
}

fn describe_block(BlockRun { section, destination, source, run, .. }: &BlockRun, place: PlaceOf<'_>) -> TemplateReport {
    let path = |file: &TaskFile| TaskPath {
        written: file.written.to_string(),
        resolved: if file.visible { &file.seen } else { &file.host }.clone(),
        visible: file.visible,
    };
    TemplateReport {
        destination: path(destination),
        source: source.as_ref().map(path),
        output: run.as_ref().map(|run| run.block.output.clone()),
        env: section.flag("env") == Some(true),
        status: run.as_ref().map_or(Status::Unknown, |run| run.result().status()),
        place: place(&section.block.header).unwrap_or_default(),
    }
}

/// What the task's process starts with: its environment, and over that what its templates set.
fn describe_environment(run: &TaskRun, templates: &[TemplateReport], place: PlaceOf<'_>) -> Vec<EnvVariable> {
    let mut variables = BTreeMap::new();
    for (name, setting) in run.environment.iter().flat_map(|environment| &environment.variables) {
        variables.insert(name, (setting.value.as_bytes(), setting.origin, setting.span.as_ref().and_then(place)));
    }
    for (block, template) in run.blocks.iter().zip(templates) {
        for assignment in block.run.iter().filter(|run| run.sets_env()).flat_map(|run| &run.assignments) {
            variables.insert(&assignment.key, (&assignment.value, EnvOrigin::Template, Some(template.place.clone())));
        }
    }
    let describe = |(name, (value, origin, place)): (&String, (&[u8], _, _))| EnvVariable {
        name: name.clone(),
        value: value.to_vec().into(),
        origin,
        place,
    };
    variables.into_iter().map(describe).collect()
}
