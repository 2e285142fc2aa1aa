//! The last lines of a check: how many inputs failed and why, and what was not checked.

use std::collections::{BTreeMap, BTreeSet};

use wadi_scenario::Target;

use wadi_scenario::{Diagnostic, Report, Severity};

use super::{Checked, fix};
use crate::Verdict;
use crate::shown::{self, counted};
use crate::terminal::say;

/// A habit of a whole repository draws the same hint in every job, which would bury the errors.
const HINTS_SHOWN: usize = 3;

/// Why an input failed.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Cause {
    Fault,
    AbsentData,
    Warnings,
    Undecided,
    Unusable,
}

impl Cause {
    /// Its name in JSON.
    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Fault => "fault",
            Self::AbsentData => "absent-data",
            Self::Warnings => "warnings",
            Self::Undecided => "undecided",
            Self::Unusable => "unusable",
        }
    }

    fn words(self, has_vault_agent: bool) -> &'static str {
        match self {
            Self::Fault if has_vault_agent => "would fail; where Nomad kills a task, Vault Agent retries for ever",
            Self::Fault => "would fail in Nomad",
            Self::AbsentData => "failed only for lack of mock data; --assume-data fills in placeholders",
            Self::Warnings => "failed only for warnings",
            Self::Undecided => "could not be judged",
            Self::Unusable => "could not be read, or held nothing to check",
        }
    }
}

#[derive(Default)]
pub(super) struct Summary {
    passed: usize,
    /// Those that inputs were run as, by their labels.
    targets: BTreeSet<String>,
    has_vault_agent: bool,
    failed: BTreeMap<Cause, usize>,
    /// Inputs that were given placeholders.
    assumed: usize,
    never_ran: usize,
    /// By code.
    hints: BTreeMap<String, usize>,
    safely_fixable: usize,
    unsafely_fixable: usize,
}

impl Summary {
    pub(super) fn add(&mut self, checked: &Checked) {
        match checked.cause {
            Some(cause) => self.fail(cause),
            None => self.passed += 1,
        }
        if let Some(target) = Target::of(&checked.input.scenario) {
            self.targets.insert(shown::label(target));
            self.has_vault_agent |= target.is_vault_agent();
        }
        self.assumed += usize::from(!checked.report.assumed.is_empty());
        self.never_ran += checked.never_ran().count();
        for problem in shown::problems(&checked.report) {
            if fix::best(problem.diagnostic, false).is_some() {
                self.safely_fixable += 1;
            } else if fix::best(problem.diagnostic, true).is_some() {
                self.unsafely_fixable += 1;
            }
        }
    }

    /// Takes out the hints whose code has been shown often enough.
    pub(super) fn fold_hints(&mut self, report: &mut Report) {
        let mut is_shown = |found: &Diagnostic| {
            found.severity != Severity::Hint
                || *self.hints.entry(found.code.clone()).and_modify(|count| *count += 1).or_insert(1) <= HINTS_SHOWN
        };
        report.diagnostics.retain(&mut is_shown);
        report.jobs.values_mut().for_each(|job| job.diagnostics.retain(&mut is_shown));
    }

    pub(super) fn fail(&mut self, cause: Cause) {
        *self.failed.entry(cause).or_default() += 1;
    }

    pub(super) fn has(&self, cause: Cause) -> bool {
        self.failed.contains_key(&cause)
    }

    pub(super) fn verdict(&self) -> Verdict {
        match self.failed.keys().next_back() {
            None => Verdict::Passed,
            Some(Cause::Unusable) => Verdict::Unusable,
            Some(_) => Verdict::Failed,
        }
    }

    pub(super) fn print(&self, skipped: usize, is_verbose: bool) {
        let line = |count: usize, text: String| {
            if count > 0 {
                say(&format!("  {text}"));
            }
        };
        let skipped_part = if skipped > 0 { format!(", {skipped} skipped") } else { String::new() };
        say(&format!("{} passed, {} failed{skipped_part}", self.passed, self.failed.values().sum::<usize>()));
        self.failed
            .iter()
            .for_each(|(cause, count)| line(*count, format!("{count} {}", cause.words(self.has_vault_agent))));
        line(self.targets.len(), format!("checked as {}", Vec::from_iter(self.targets.iter().cloned()).join(" and ")));
        line(
            self.assumed,
            format!("{} placeholders for absent data", counted(self.assumed, "input got", "inputs got")),
        );
        line(self.never_ran, format!("{} never ran", counted(self.never_ran, "action", "actions")));
        for (code, count) in &self.hints {
            let more = count.saturating_sub(HINTS_SHOWN);
            line(
                more,
                format!("{more} more of the hint `{code}`; --verbose shows them, and `allow` in wadi.toml ends them"),
            );
        }
        let (safe, others) = (self.safely_fixable, self.unsafely_fixable);
        line(safe, format!("{} a safe fix, which --fix applies", counted(safe, "problem has", "problems have")));
        line(
            others,
            format!(
                "{} a fix to review, which --unsafe-fixes applies",
                counted(others, "problem has", "problems have")
            ),
        );
        if !is_verbose {
            line(
                skipped + self.assumed + self.never_ran,
                "--verbose lists what was skipped, assumed or never run".into(),
            );
        }
    }
}
