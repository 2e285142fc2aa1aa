//! `wadi what-if`.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result};
use serde_json::{Value, json};
use wadi_scenario::{Consequence, Effect, Status, Step};
use wadi_stores::Stores;

use crate::arguments::WhatIf;
use crate::discover::Survey;
use crate::disk::{self, Buffers};
use crate::input::Input;
use crate::loader::Loader;
use crate::mock_file::MockFile;
use crate::terminal::{print, printable_line};
use crate::{Verdict, diagnostics, secrets, shown, steps};

/// What one input's tasks would go through.
struct Outlook {
    label: String,
    /// That of the first render.
    status: Status,
    changes: Vec<Change>,
}

struct Change {
    title: String,
    /// The worst of its effects.
    consequence: Consequence,
    effects: Vec<Effect>,
}

pub(crate) fn run(arguments: &WhatIf) -> Result<Verdict> {
    let planned = arguments.to.as_deref().map(plan).transpose().map_err(|error| secrets::without_value(&error))?;
    let mut loader = Loader::new(&arguments.settings, Buffers::default());
    let survey = Survey::of(&arguments.paths, &mut loader)?;
    let (mut verdict, mut results, mut unusable) = (Verdict::Passed, Vec::new(), survey.unusable);
    for path in survey.inputs {
        match loader.load(&path).map(|input| Outlook::of(input, planned.as_ref())) {
            Ok(outlook) => {
                verdict = verdict.max(outlook.verdict(planned.is_some()));
                if arguments.json { results.push(outlook.json()) } else { print(outlook.text())? }
            }
            Err(error) => unusable.push((path, error)),
        }
    }
    if arguments.json {
        print(format!("{:#}\n", json!({ "results": results })))?;
    }
    diagnostics::note_skipped(&survey.skipped, false);
    unusable.iter().for_each(|(_, error)| diagnostics::print_error(&secrets::without_value(error)));
    Ok(if unusable.is_empty() { verdict } else { Verdict::Unusable })
}

/// The title of the planned change, and the stores after it.
fn plan(path: &Path) -> Result<(String, Arc<Stores>)> {
    let (label, mut stores) = (disk::label(path), Arc::default());
    let read = disk::read_text(path).and_then(|text| MockFile::parse(&text)?.add_to(&mut stores));
    read.with_context(|| format!("--to {label}"))?;
    Ok((format!("The stores become {label}"), stores))
}

impl Outlook {
    fn of(mut input: Input, planned: Option<&(String, Arc<Stores>)>) -> Self {
        // Only the difference is made, so that assumed placeholders outlast it.
        let step = planned.map(|(title, stores)| Step::between(title, &input.scenario.stores, stores));
        input.scenario.set_steps(Vec::from_iter(step));
        let mut report = input.render();
        let planned_changes: Vec<_> = report
            .steps
            .drain(..)
            .map(|step| {
                let worst = step.effects.first().map(|effect| effect.consequence).unwrap_or_default();
                let is_known = matches!(step.status, Status::Rendered | Status::Failed);
                Change {
                    title: step.title,
                    consequence: if is_known { worst } else { Consequence::Unknown },
                    effects: step.effects,
                }
            })
            .collect();
        report.jobs.values_mut().for_each(|job| job.steps.clear());
        let changes = if planned.is_some() || input.unfit.is_some() {
            planned_changes
        } else {
            let accidents = wadi_engine::what_if(&input.scenario).into_iter();
            accidents
                .map(|it| Change { title: it.step.title, consequence: it.consequence, effects: it.effects })
                .collect()
        };
        Self { label: input.label, status: shown::status(&report), changes }
    }

    /// An accident is only imagined, so it fails nothing.
    fn verdict(&self, is_planned: bool) -> Verdict {
        let is_grave = |change: &Change| matches!(change.consequence, Consequence::Killed | Consequence::Unknown);
        let fails = self.status != Status::Rendered || is_planned && self.changes.iter().any(is_grave);
        if fails { Verdict::Failed } else { Verdict::Passed }
    }

    fn text(&self) -> String {
        let mut lines = vec![self.label.clone()];
        if self.status != Status::Rendered {
            let status = shown::name_of(self.status);
            lines
                .push(format!("  Its first render ends as `{status}`, so not all tasks start; `wadi check` says why."));
        } else if self.changes.is_empty() {
            lines.push("  No running task watches an entry of the stores.".to_owned());
        }
        for Change { title, consequence, effects } in &self.changes {
            lines.push(format!("  {:9}  {title}", steps::name_of(*consequence)));
            lines.extend(effects.iter().map(|effect| format!("{:13}{}: {}", "", effect.task, steps::sentence(effect))));
        }
        lines.iter().map(|line| printable_line(line) + "\n").collect()
    }

    /// A patch is left out, since it holds the values of secrets.
    fn json(&self) -> Value {
        let changes = self.changes.iter().map(|Change { title, consequence, effects }| {
            json!({ "title": title, "consequence": consequence, "effects": steps::effects_as_json(effects) })
        });
        json!({ "path": self.label, "status": self.status, "changes": changes.collect::<Value>() })
    }
}
