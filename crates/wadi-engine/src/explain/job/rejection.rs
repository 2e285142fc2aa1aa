//! Why Nomad rejects a jobspec.

use wadi_jobspec::{Problem, ProblemKind, Rejection, Submission, Variable};
use wadi_scenario::{Diagnostic, Severity};

use super::{hcl, syntax, variables};
use crate::explain::problem::Finding;
use crate::source::Locator;

pub(super) fn explain(
    rejection: &Rejection,
    submission: &Submission,
    declared: &[Variable],
    locator: &Locator<'_>,
) -> Vec<Diagnostic> {
    let mut errors = Vec::new();
    for problem in &rejection.problems {
        let Some(cause) = cause(problem, submission, declared) else { continue };
        let aftermath =
            if let ProblemKind::Hcl(error) = &problem.kind { syntax::aftermath(error, &cause) } else { None };
        for finding in [cause].into_iter().chain(aftermath) {
            let mut error = finding.severity(Severity::Error).locate(locator);
            error.message = Some(problem.message.clone()).filter(|_| !problem.is_limit());
            // Each turn of a `dynamic` block finds the same problem again.
            if !errors.contains(&error) {
                errors.push(error);
            }
        }
    }
    errors
}

/// None for a problem that comes with an objection, which says more.
fn cause(problem: &Problem, submission: &Submission, declared: &[Variable]) -> Option<Finding> {
    Some(match &problem.kind {
        ProblemKind::Hcl(error) => hcl::explain_at(error, problem.span.as_ref(), submission.files),
        ProblemKind::MissingJob => hcl::missing_job(submission),
        ProblemKind::Server { .. } => return None,
        ProblemKind::Variable { name, flaw } => {
            variables::explain(name, flaw, problem.span.as_ref(), submission, declared)
        }
        ProblemKind::MissingVarFile(index) => variables::missing_file(*index, submission.var_files, submission.files),
        ProblemKind::LocalCycle { name } => variables::cycle(name, problem.span.as_ref()),
    })
}
