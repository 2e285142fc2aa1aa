//! The server's checks that bear on templates, on names and on the environment. docs/jobs.md lists those left out.

mod job;
mod task;
mod template;

use std::collections::BTreeMap;

use wadi_hcl::Span;

use crate::{Job, Problem, ProblemKind, Rejection, Rule};

pub(crate) fn check(job: &Job) -> Result<(), Rejection> {
    let mut checker = Checker::default();
    checker.job(job);
    if checker.problems.is_empty() {
        return Ok(());
    }
    Err(Rejection { message: listed(&checker.lines), problems: checker.problems })
}

/// Errors as go-multierror lists them.
fn listed(lines: &[String]) -> String {
    let points: String = lines.iter().map(|line| format!("\t* {line}\n")).collect();
    format!("{} error{} occurred:\n{points}\n", lines.len(), if lines.len() == 1 { "" } else { "s" })
}

#[derive(Default)]
struct Checker {
    problems: Vec<Problem>,
    /// The errors of the innermost level.
    lines: Vec<String>,
    group: Option<String>,
    task: Option<String>,
    template: Option<String>,
}

/// Names that must not repeat, with the position and the place at which each came first.
#[derive(Default)]
struct Seen<'a> {
    firsts: BTreeMap<&'a str, (usize, &'a Span)>,
    /// That of the last name, counted from 1.
    position: usize,
}

impl<'a> Seen<'a> {
    /// Adds the next name. If it is not new, gives its first position and place.
    fn add(&mut self, name: &'a str, span: &'a Span) -> Option<(usize, Span)> {
        self.position += 1;
        let (first, place) = *self.firsts.entry(name).or_insert((self.position, span));
        (first != self.position).then(|| (first, place.clone()))
    }
}

impl Checker {
    fn refuse(&mut self, rule: Rule, span: &Span, message: impl Into<String>) {
        if self.problems.len() < Rejection::MOST_PROBLEMS {
            let (group, task, template) = (self.group.clone(), self.task.clone(), self.template.clone());
            let message = message.into();
            self.lines.push(message.clone());
            self.problems.push(Problem {
                kind: ProblemKind::Server { rule, group, task, template },
                message,
                span: Some(span.clone()),
            });
        }
    }

    fn refuse_if(&mut self, is_wrong: bool, span: &Span, message: &str) {
        if is_wrong {
            self.refuse(Rule::Other, span, message);
        }
    }

    /// Lists the errors that `check` finds under a heading.
    fn under(&mut self, heading: std::fmt::Arguments, check: &dyn Fn(&mut Self)) {
        self.as_one_line(format_args!("{heading}: "), check);
    }

    /// Makes one line of the list of errors that `check` finds.
    fn as_one_line(&mut self, lead: std::fmt::Arguments, check: &dyn Fn(&mut Self)) {
        let outer = std::mem::take(&mut self.lines);
        check(self);
        let inner = std::mem::replace(&mut self.lines, outer);
        if !inner.is_empty() {
            self.lines.push(format!("{lead}{}", listed(&inner)));
        }
    }
}
