//! Finds placeholders that suit a job's variables, by trying values of the usual kinds.

use wadi_scenario::{Diagnostic, Fix, PatchOperation, Scenario, Severity};
use wadi_template::Budget;

use super::{Assumed, survey};
use crate::explain::job::variables::VALUE;

/// A name, a count, a duration, a switch, a list, a map, a path, a schedule and a URL.
const KINDS: [&str; 9] =
    ["example", "128", "10s", "true", "[\"example\"]", "{}", "/example", "0 * * * *", "https://example.com/a"];
/// Of the texts in a variable's block, this many are tried too, since its validation may list what it allows.
const MAX_OWN_TEXTS: usize = 6;
const MAX_VARIABLES_TRIED: usize = 8;

/// Changes one placeholder so that the job gets further, and says whether that was possible.
pub(super) fn refit(
    working: &mut Scenario,
    assumed: &mut Assumed<'_>,
    problems: &[Diagnostic],
    budget: &mut Budget,
) -> bool {
    // A template's error is left to the placeholders of the stores.
    let Some(error) = errors(problems).find(|error| error.template.is_none()) else { return false };
    if add_named_file(working, assumed, error).is_some() {
        return true;
    }
    let mut names: Vec<_> =
        working.vars.keys().filter(|name| !assumed.original.vars.contains_key(*name)).cloned().collect();
    let names_one = names.iter().any(|name| speaks_of(working, error, name));
    names.retain(|name| !names_one || speaks_of(working, error, name));
    assumed.unfit_variables.clear();
    for name in names.into_iter().take(MAX_VARIABLES_TRIED) {
        let (mut trial, mut matters) = (working.clone(), error.code == VALUE.0 && names_one);
        for text in own_texts(working, &name).into_iter().chain(KINDS.map(String::from)) {
            trial.vars.insert(name.clone(), text.clone());
            let (_, after) = survey(&trial, budget);
            if is_progress(problems, &after) {
                let path = format!("/vars/{}", wadi_stores::pointer::Token(&name));
                assumed.patch.retain(|operation| operation.path() != path);
                assumed.patch.push(PatchOperation::Add { path, value: text.into() });
                *working = trial;
                return true;
            }
            matters |= errors(&after)
                .any(|other| (&other.code, &other.place) == (&error.code, &error.place) && other.title != error.title);
        }
        if matters {
            assumed.unfit_variables.push(name);
        }
    }
    false
}

fn errors(problems: &[Diagnostic]) -> impl Iterator<Item = &Diagnostic> {
    problems.iter().filter(|problem| problem.severity == Severity::Error)
}

/// Gives a placeholder to a file that the job lacks only because a placeholder is a part of its name.
fn add_named_file(working: &mut Scenario, assumed: &mut Assumed<'_>, error: &Diagnostic) -> Option<()> {
    let mut paths = error.fixes.iter().flat_map(|fix| &fix.patch).map(PatchOperation::path);
    let path = paths.find(|path| path.starts_with("/files/"))?;
    let is_in_name =
        |(name, value): &(&String, &String)| !assumed.original.vars.contains_key(*name) && path.contains(*value);
    let variable = working.vars.iter().find(is_in_name)?.0.clone();
    // This does for a template's text, and for `jsondecode` and `yamldecode` too.
    let file = Fix { patch: vec![PatchOperation::Add { path: path.into(), value: "{}".into() }], ..Fix::default() };
    working.apply(&file).ok().filter(|()| !assumed.patch.contains(&file.patch[0]))?;
    assumed.patch.extend(file.patch);
    assumed.file_variables.push(variable);
    Some(())
}

/// Whether a job now gets through more of its variables, its HCL and the server's checks, or has lost an error and got none.
fn is_progress(before: &[Diagnostic], after: &[Diagnostic]) -> bool {
    let stage = |error: &Diagnostic| match error {
        _ if error.code == VALUE.0 => 0,
        _ if error.code.starts_with("hcl-") => 1,
        _ if error.task.is_none() => 2,
        _ if error.template.is_none() => 3,
        _ => 4,
    };
    let reached = |problems| errors(problems).map(stage).min().unwrap_or(4);
    let is_old = |new: &Diagnostic| errors(before).any(|old| (&old.code, &old.place) == (&new.code, &new.place));
    reached(after) > reached(before) || errors(after).count() < errors(before).count() && errors(after).all(is_old)
}

/// Whether an error points at a variable, or lies on a line that names it.
pub(super) fn speaks_of(scenario: &Scenario, error: &Diagnostic, variable: &str) -> bool {
    let line = error.place.as_ref().and_then(|place| scenario.files.get(&place.file)?.lines().nth(place.line - 1));
    line.is_some_and(|line| line.contains(variable)) || error.pointer.as_ref().is_some_and(|it| it.ends_with(variable))
}

/// The quoted texts in the `condition` lines that speak of the variable.
fn own_texts(scenario: &Scenario, name: &str) -> Vec<String> {
    let reference = format!("var.{name}");
    let conditions = scenario.files.values().flat_map(|text| text.lines());
    let conditions = conditions.filter(|line| line.contains("condition") && line.contains(&reference));
    conditions.flat_map(|line| line.split('"').skip(1).step_by(2)).take(MAX_OWN_TEXTS).map(String::from).collect()
}
