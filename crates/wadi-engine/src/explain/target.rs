//! Problems of the scenario's target.

use wadi_scenario::{Diagnostic, Fix, PatchOperation, Scenario, Target};

use super::problem::problems;
use super::problem::words::{code, did_you_mean, listed, nearest};
use crate::dialect::Dialect;

problems! {
    /// The scenario's `target` is none that this version of Wadi knows, so it cannot tell what would happen.
    UNKNOWN_TARGET = "unknown-target", plain_with(r#""target": "nomad-1.6""#);

    /// Vault Agent renders lone templates, and the scenario is a job or a pack.
    NO_JOBS = "target-runs-no-jobs", on("vault-agent", job_template("a"));

    /// The scenario has a setting that only a Nomad task has, and its target is Vault Agent.
    NO_EFFECT = "setting-needs-a-task", on("vault-agent", env_template("A=1"));
}

fn about_target(mut diagnostic: Diagnostic, better: Option<Target>) -> Diagnostic {
    diagnostic.pointer = Some("/target".into());
    diagnostic.fixes.extend(better.map(|target| Fix {
        title: format!("Run as {target}"),
        patch: vec![PatchOperation::Add { path: "/target".into(), value: target.name().into() }],
        ..Fix::default()
    }));
    diagnostic
}

pub(super) fn unknown(name: &str) -> Diagnostic {
    let names = || Target::ALL.iter().map(|target| target.name());
    let version = name.trim_start_matches(|next: char| !next.is_ascii_digit());
    let line = format!("nomad-{}", version.split('.').take(2).collect::<Vec<_>>().join("."));
    // A near number is another release, and no slip.
    let meant = names().find(|known| *known == line).or_else(|| nearest(name, names()).filter(|_| version.is_empty()));
    let help = format!("The targets are {}.{}", names().map(code).collect::<Vec<_>>().join(", "), did_you_mean(meant));
    let diagnostic = UNKNOWN_TARGET.diagnostic(format!("There is no target {}", code(name)), help);
    about_target(diagnostic, meant.and_then(Target::named))
}

pub(super) fn no_jobs(target: Target) -> Diagnostic {
    let help = "It renders lone templates. Choose a version of Nomad, or switch to template mode.";
    about_target(NO_JOBS.diagnostic(format!("{target} runs no jobs"), help), Some(Target::default()))
}

/// Puts the problems of a tool that has no tasks in its own words, and adds the settings that mean nothing to it.
#[inline(never)]
pub(super) fn without_tasks(scenario: &Scenario, dialect: &Dialect, found: &mut Vec<Diagnostic>) {
    for Diagnostic { title, help, fixes, .. } in found.iter_mut() {
        let texts = fixes.iter_mut().map(|fix| &mut fix.title).chain([title, help]);
        texts.for_each(|text| dialect.words.rephrase(text));
    }
    let settings = [
        ("/options/env", scenario.options.env),
        ("/options/change_mode", !scenario.options.change_mode().is_empty()),
        ("/steps", !scenario.steps().is_empty()),
    ];
    for (pointer, _) in settings.into_iter().filter(|(_, is_set)| *is_set) {
        let title = format!("{} has no effect for {}", listed(pointer.rsplit('/').take(1)), dialect.target);
        let mut diagnostic = NO_EFFECT.diagnostic(title, "Wadi shows only the file that it first writes.");
        diagnostic.pointer = Some(pointer.into());
        found.push(diagnostic);
    }
}
